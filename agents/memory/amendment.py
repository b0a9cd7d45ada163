"""One change that a person makes to a mind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Amendment:
    mind: str
    part: str
    verb: str
    key: str = ""
    text: str = ""
    """An episode's words, a fact's predicate, or a skill as `task: step; step`."""
