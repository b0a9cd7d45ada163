"""The record of one turn: all that is needed to show it, explain it and play on from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

REOPENED = "reopened"
"""The kind of remark at a turn before which the program was started afresh."""
QUESTIONS = ("note", "request", "ideas", "goal", "tactic", "shape")
"""The purposes of the small questions."""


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
    """`decide` and `retry` choose an action; others are `QUESTIONS`, or side requests."""
    model: str
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None
    options: Mapping[str, Any]
    reply: str = ""
    thinking: str = ""
    fate: str = "used"
    """Or `invalid`, `interrupted` or `failed`."""
    problem: str = ""
    """Why an invalid or failed reply was not used."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0.0
    prompt_seconds: float = 0.0
    reply_seconds: float = 0.0

    @property
    def answer(self) -> str:
        """Some servers deliver the whole reply as thoughts."""
        return self.thinking if self.fate == "used" and not self.reply.strip() else self.reply

    @property
    def chose(self) -> bool:
        return self.purpose in ("decide", "retry") and self.fate == "used"


@dataclass(frozen=True)
class Transition:
    source: str
    target: str
    by: str
    """`model`, `guard`, `human`, or `order` for a brief."""
    reason: str
    condition: str = ""
    """The playbook's words for when this transition is taken."""


@dataclass(frozen=True)
class Remark:
    """Something that happened on the way to a turn, such as a hint or a fallback."""

    kind: str
    text: str
    action: str = ""
    """The agent's action that a person `rejected` or `edited`; `text` is then their reason."""

    @property
    def words(self) -> str:
        if not self.action:
            return self.text
        return f'You {self.kind} "{self.action}"' + (f": {self.text}" if self.text else ".")

    @property
    def labelled(self) -> str:
        label = f"{self.kind}: "
        return self.words if self.words.lower().startswith(label) else label + self.words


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
    memory_seen: int = 0
    """The version that the choice was made with."""
    recalled: tuple[tuple[str, str], ...] = ()
    """What the agent brought to mind for the model, each with why."""
    id: int = 0
    parent: int | None = None
    branch: int = 0
    """The branch that it was played on. Later branches may share it."""
    path: Mapping[str, str] = field(default_factory=dict)
    """The nodes of the behaviour tree that were visited: `yes`, `no`, `unable` or `saving`."""
    edition: int = 1
    """Of the rules that the game answered by."""
    chosen_by: str = ""
    """A `Chooser`: who really chose the command."""
    points: Mapping[str, int] | None = None
    """The score by who earned it. A turn of format 1 has None: see `Timeline.points_by`."""

    @property
    def action(self) -> str:
        return "; ".join(action["text"] for action in self.actions)

    @property
    def text(self) -> str:
        return str(self.observation["text"])

    @property
    def said(self) -> tuple[str, str]:
        """The command and the answer."""
        return self.action, self.text

    @property
    def score(self) -> int:
        return int(self.observation["score"])

    @property
    def done(self) -> bool:
        return bool(self.observation["done"])

    @property
    def outcome(self) -> str:
        return str(self.observation["outcome"])
