"""What a person, or a program standing in for one, can tell the runner."""

from collections.abc import Mapping
from typing import Any

import msgspec

from kibitz.agents.memory.amendment import Amendment
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, straighten
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Message

MAX_HINT = 500


class Command(msgspec.Struct):
    pass


class Interrupting(Command):
    """It drops the decision being made."""


class Travel(Interrupting):
    """It pauses the game too."""


class Pause(Interrupting):
    """At once: a reply that is being written is dropped, and the game gets nothing of it."""


class Resume(Command):
    """Let the agent play. It also ends a takeover."""


class Step(Command):
    """Let the agent play one turn, then pause."""


class Pace(Command):
    seconds: float
    """The least time from one of the agent's turns to the next."""


class TakeOver(Interrupting):
    pass


class Play(Interrupting):
    """A person's turn."""

    text: str
    in_passing: bool = False
    """It does not take the controls: an agent that was playing plays on."""


class Hint(Interrupting):
    text: str


class Undo(Interrupting):
    """Take back the edits that a brief has made, or put them back."""

    text: str


class Force(Interrupting):
    tactic: str


class Configure(Interrupting):
    changes: Mapping[str, Any]
    """Fields of `Options`."""


class EditMemory(Command):
    text: str
    original: Memory | None
    """What the editor held before the edit, so that what the agent has written since is kept.

    With None, the text replaces the memory.
    """


class Amend(Interrupting):
    change: Amendment


class EditPlaybook(Interrupting):
    text: str


class StepInside(Command):
    """Go on to the next of: the built prompt, the chosen action, the end of the turn."""


class SetApproval(Command):
    on: bool


class Approve(Command):
    """Let the prompt or the action that waits go ahead."""


class SendPrompt(Command):
    sections: tuple[Message, ...] | None
    """In place of the prompt that waits, for this turn only."""


class Reject(Command):
    """Stop the action that waits. The agent hears why, and chooses again unless `instead` says."""

    reason: str
    instead: str | None = None


class SetBreakpoints(Command):
    texts: tuple[str, ...]


class Bookmark(Command):
    number: int
    note: str | None
    """None removes the bookmark."""


class Rewind(Travel):
    """Start a branch after this turn. The old future stays as it is."""

    number: int
    name: str = ""
    keep_learned: bool = False
    keep_options: bool = False


class Switch(Travel):
    branch: str


class Rename(Command):
    old: str
    new: str


class WhatIf(Travel):
    number: int
    tries: int
    changes: Mapping[str, Any] = {}
    playbook: str | None = None
    memory: str | None = None


class Adopt(Travel):
    """Start a branch on which one of the last what-if's tries is played."""

    at: int
    name: str = ""


class Weigh(Travel):
    """Ask for the model's odds at a stored turn."""

    number: int


class StopScout(Command):
    """End the search that is under way. What it has found is used, and the scout rests a while."""


class Stop(Interrupting):
    pass


def short(text: str) -> str:
    """A hint or a reason, as the agent hears it."""
    line = one_line(straighten(text))
    if len(line) > MAX_HINT:
        raise BadInput(
            "That is too long",
            f"The limit is {MAX_HINT} characters. Pin longer advice in the memory.",
        )
    return line
