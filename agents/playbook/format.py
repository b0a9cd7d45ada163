"""What a playbook's YAML may say. docs/playbooks.md explains each key."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

ANY_STATE = "any"

Name = Annotated[str, StringConstraints(pattern=r"^[^\W\d][\w -]{0,29}$")]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Names = Annotated[list[str], BeforeValidator(_listed)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


COMPOSITES = ("selector", "sequence", "each")
DEEDS = (*COMPOSITES, "action", "set")


class Node(_Part):
    """Of a behaviour tree. A condition may stand alone, or guard the node's one deed."""

    name: Name | None = None
    condition: Words | None = None
    guard: str = ""
    hard: bool = False
    selector: list["Node"] | None = None
    sequence: list["Node"] | None = None
    each: list["Node"] | None = None
    action: Words | None = None
    save: bool = False
    set: dict[str, str] | None = None

    @property
    def deeds(self) -> list[str]:
        return [key for key in DEEDS if getattr(self, key) is not None]

    @property
    def children(self) -> list["Node"]:
        return self.selector or self.sequence or self.each or []

    @property
    def is_judged(self) -> bool:
        """By the model. A guard that is hard, or has no words, is code's alone."""
        return self.condition is not None and not self.hard


class Tactic(_Part):
    do: Words
    prefer: Names = []
    may: Names = []
    tree: Node | None = None


class Way(_Part):
    """A transition that the playbook allows."""

    sources: Names = Field(alias="from")
    to: str
    when: Words
    guard: str = ""
    hard: bool = False
    only_if: str = ""

    def leaves(self, tactic: str) -> bool:
        return tactic != self.to and (tactic in self.sources or ANY_STATE in self.sources)


class Variable(_Part):
    about: Words
    start: str = ""
    choices: list[str] = []


class Playbook(_Part):
    name: Words
    game: str = "adventure"
    start: str
    states: dict[Name, Tactic] = Field(min_length=1, max_length=20)
    transitions: list[Way] = Field([], max_length=100)
    variables: dict[Name, Variable] = Field({}, max_length=12)
    rules: list[Words] = Field([], max_length=50)
    tree: Node | None = None
    """Walked in every state, after the state's own."""


class BriefsNode(Node):
    """One that a brief has put into a tree of the playbook's own."""


class Limit(_Part):
    of: list[str]
    most: int
    until: str = ""
    """A guard. Once it holds, the limit lapses."""


class Briefed(Playbook):
    """With the edits that a person's words have made. These three have no YAML of their own."""

    first: Node | None = None
    """Walked ahead of the state's own tree."""
    limits: list[Limit] = []
    ordered: list[Way] = []
    """Those of the transitions that are taken as soon as their guard holds, with nobody asked."""
