"""The record of one turn: all that is needed to show it, explain it and play on from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Message:
    role: str
    content: str
    section: str = ""
    """What part of the prompt this is, for people who inspect it. The model never sees it."""


@dataclass(frozen=True)
class Call:
    """One request to a model, exactly as it was sent and answered."""

    purpose: str
    """`decide`, `retry` or `revise`."""
    model: str
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None
    options: Mapping[str, Any]
    reply: str = ""
    thinking: str = ""
    problem: str = ""
    """Why the reply was not used; empty if it was."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0.0
    prompt_seconds: float = 0.0
    reply_seconds: float = 0.0


@dataclass(frozen=True)
class Transition:
    source: str
    target: str
    by: str
    """`model`, `guard` or `human`."""
    reason: str
    condition: str = ""
    """The playbook's words for when this transition is taken."""


@dataclass(frozen=True)
class Remark:
    """Something that happened on the way to a turn, such as a hint or a fallback."""

    kind: str
    text: str


@dataclass(frozen=True)
class Turn:
    """Turn 0 is the game's opening. Every later turn has a parent and at least one action."""

    number: int
    by: str
    """`model`, `human`, or the part of the agent that chose."""
    observation: Mapping[str, Any]
    """The game's answer: the fields of `kibitz.games.protocol.Observation`."""
    actions: tuple[Mapping[str, Any], ...] = ()
    """Each has the fields of `kibitz.games.protocol.Action`."""
    actor: str = "player"
    seen: Mapping[str, Any] | None = None
    """What the actor saw before acting, if the game had moved on since the parent turn."""
    reasoning: str = ""
    tactic: str = ""
    variables: Mapping[str, Any] = field(default_factory=dict)
    transitions: tuple[Transition, ...] = ()
    remarks: tuple[Remark, ...] = ()
    timings: Mapping[str, float] = field(default_factory=dict)
    """Seconds spent in the `model`, the `game` and the `agent`."""
    memory: int = 0
    """The version of memory.md after this turn."""
    id: int = 0
    parent: int | None = None
    branch: int = 0
    """The branch that it was played on. Later branches may share it."""

    @property
    def action(self) -> str:
        return "; ".join(action["text"] for action in self.actions)

    @property
    def text(self) -> str:
        return str(self.observation["text"])

    @property
    def score(self) -> int:
        return int(self.observation["score"])

    @property
    def done(self) -> bool:
        return bool(self.observation["done"])

    @property
    def outcome(self) -> str:
        return str(self.observation["outcome"])
