"""memory.md as the model sees it, and the notes that the model adds to This run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from kibitz.agents.models.budget import Budget
from kibitz.agents.options import MIN_CONTEXT
from kibitz.agents.prompts import render
from kibitz.agents.protocol import Notes, Seat
from kibitz.core.errors import BadInput
from kibitz.saves.memory.text import Memory, lines_of
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.state import State
from kibitz.saves.turn import Message, Remark

MAX_NOTES = 10

_MENU_ROOM = 100
_LEFT_OUT = ("memory", "left_out")
_NOTES = ("memory", "notes")
_SHOWN = ("memory", "run_shown")
_KNOWN = ("memory", "run_known")


@dataclass(frozen=True)
class Recalled:
    text: str
    guide: tuple[str, ...]
    """The lines of the guide that are in the text, in the order of their numbers."""
    left_out: int
    reasons: tuple[tuple[str, str], ...]

    def report(self, seat: Seat) -> None:
        """Tell the user, once, when some of the guide stops reaching the model."""
        if self.left_out != seat.state.get(_LEFT_OUT, 0):
            seat.state.set(_LEFT_OUT, self.left_out)
            if self.left_out:
                text = (
                    f"The guide is too long for the context: its first {self.left_out} lines "
                    "are left out of the prompt. Shorten it, or raise the context."
                )
                seat.remark(Remark("memory", text))


def news_room(budget: Budget) -> int:
    return (budget.context - budget.thinking) // 6


def memory_room(budget: Budget, fixed: Sequence[Message], reply: int) -> int:
    """What the memory may take, leaving room for a turn and, in a large context, some history."""
    history = (budget.context - budget.thinking - MIN_CONTEXT) // 5
    return budget.spare(fixed, reply) - news_room(budget) - _MENU_ROOM - max(history, 0)


@lru_cache(maxsize=4)
def _render(pinned: str, guide: tuple[str, ...], run: str) -> str:
    lines = [line.removeprefix("- ") for line in guide]
    return render("memory/memory", pinned=pinned, guide=lines, run=run)


def recall(memory: Memory, budget: Budget, room: int) -> Recalled:
    """All of the memory if it fits in `room` tokens, else without the oldest of the guide."""
    whole = tuple(line for line in lines_of(memory.guide) if line.strip())
    guide = whole
    while (size := budget.text_tokens(text := _render(memory.pinned, guide, memory.run))) > room:
        if not guide:
            raise BadInput(
                "The memory does not fit in the context",
                f"Pinned and This run take about {size} tokens, and beside the playbook a context "
                f"of {budget.context} has room for {max(room, 0)}. "
                "Shorten them or the playbook, or raise --context.",
            )
        # Cutting by quarters keeps the cut in one place from turn to turn, and so the cache too.
        guide = guide[max(1, len(guide) // 4) :]
    left_out = len(whole) - len(guide)
    fit = f"the oldest {left_out} did not fit the context" if left_out else "all of it fits"
    parts = (
        ("Pinned", len(lines_of(memory.pinned)), "yours, and always sent whole"),
        ("Guide", len(guide), fit),
        ("This run", len(lines_of(memory.run)), "true since the last death or restart"),
    )
    reasons = tuple(
        (f"{name}, {count} line{'s' * (count > 1)}", why) for name, count, why in parts if count
    )
    return Recalled(text, guide, left_out, reasons)


def beside(
    seat: Seat, fixed: Sequence[Message], last: Message, budget: Budget, reply: int
) -> tuple[list[Message], Recalled]:
    """The start of a prompt that has no history: the fixed part, and the memory that fits."""
    # In steps, so that a question of another length does not move the cut in a long guide.
    room = budget.spare([*fixed, last], reply) // 128 * 128
    recalled = recall(seat.notebook.memory, budget, max(room, 60))
    return [*fixed, Message("system", recalled.text, "memory")], recalled


class RunNotes:
    """This run changes too often for the fixed part of the prompt.

    So the fixed part keeps an older copy, and the model reads its newer notes in the history,
    where it wrote them. The copy is renewed when the prompt changes anyway, or a person edits it.
    """

    def __init__(self, state: State, notebook: Notes) -> None:
        self._state = state
        self._notebook = notebook

    def for_prompt(self) -> Memory:
        memory = self._notebook.memory
        if memory.run != self._state.get(_KNOWN, ""):
            self.renew()
        return replace(memory, run=self._state.get(_SHOWN, ""))

    def renew(self) -> None:
        self._state.set(_SHOWN, self._notebook.memory.run)
        self._state.set(_KNOWN, self._notebook.memory.run)

    def add(self, note: str) -> None:
        memory, line = self._notebook.memory, f"- {note}"
        lines = lines_of(memory.run)
        if line in lines:
            return
        self._state.append(_NOTES, line, keep=MAX_NOTES + 1)
        own = self._state.get(_NOTES)
        # Only the agent's own oldest note makes way, never a person's line.
        oldest = own[0] if len(own) > MAX_NOTES else None
        run = "\n".join([*(each for each in lines if each != oldest), line])
        if memory.run == self._state.get(_KNOWN, ""):
            self._state.set(_KNOWN, run)
        self._notebook.change(replace(memory, run=run), AGENT, "made a note")

    def withdraw(self) -> None:
        """The agent's own notes are of a future that has been taken back. A person's stay."""
        memory, own = self._notebook.memory, self._state.get(_NOTES, ())
        run = "\n".join(line for line in lines_of(memory.run) if line not in own)
        if run != "\n".join(lines_of(memory.run)):
            self._notebook.change(replace(memory, run=run), AGENT, "took back its notes")
