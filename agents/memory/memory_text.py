"""memory.md as the model sees it, and the notes that the model adds to This run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from kibitz.agents.models.budget import Budget
from kibitz.agents.prompts import render
from kibitz.agents.protocol import MemoryAccess
from kibitz.core.errors import BadInput
from kibitz.saves.memory.text import Memory, lines_of
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.state import Model, push
from kibitz.saves.turn import Remark

MAX_NOTES = 10


@dataclass(frozen=True)
class MemoryText:
    text: str = ""
    guide: tuple[str, ...] = ()
    """The lines of the guide that are in the text, in the order of their numbers."""
    left_out: int = 0
    reasons: tuple[tuple[str, str], ...] = ()


@lru_cache(maxsize=4)
def _render(pinned: str, guide: tuple[str, ...], run: str) -> str:
    lines = [line.removeprefix("- ") for line in guide]
    return render("memory/memory", pinned=pinned, guide=lines, run=run)


def fit_memory(memory: Memory, budget: Budget, room: int) -> MemoryText:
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
    return MemoryText(text, guide, left_out, reasons)


class MemoryStatus(Model):
    """What the model has seen of memory.md, and what it has added."""

    left_out: int = 0
    died: bool = False
    """From a death until the guide has been revised for it."""
    exchanges_since_revision: int = 0
    notes: list[str] = []
    """The lines of This run that are the agent's own."""
    run_shown: str = ""
    run_known: str = ""
    """This run, as the agent last left it."""

    def report(self, left_out: int, remark: Callable[[Remark], None]) -> None:
        """Tell the user, once, when some of the guide stops reaching the model."""
        is_news, self.left_out = left_out not in (0, self.left_out), left_out
        if is_news:
            text = (
                f"The guide is too long for the context: its first {left_out} lines "
                "are left out of the prompt. Shorten it, or raise the context."
            )
            remark(Remark("memory", text))

    def cached(self, memory: Memory) -> Memory:
        """With an older copy of This run, which changes too often for the fixed part of a prompt.

        The model reads its newer notes in the history, where it wrote them. The copy is renewed
        when the prompt changes anyway, or a person edits it.
        """
        if memory.run != self.run_known:
            self.renew(memory)
        return replace(memory, run=self.run_shown)

    def renew(self, memory: Memory) -> None:
        self.run_shown = self.run_known = memory.run

    def add_note(self, notebook: MemoryAccess, note: str) -> None:
        memory, line = notebook.memory, f"- {note}"
        if line in (lines := lines_of(memory.run)):
            return
        push(self.notes, line, MAX_NOTES + 1)
        # Only the agent's own oldest note makes way, never a person's line.
        oldest = self.notes[0] if len(self.notes) > MAX_NOTES else None
        run = "\n".join([*(each for each in lines if each != oldest), line])
        if memory.run == self.run_known:
            self.run_known = run
        notebook.change(replace(memory, run=run), AGENT, "made a note")

    def withdraw_notes(self, notebook: MemoryAccess) -> None:
        """The agent's own notes are of a future that has been taken back. A person's stay."""
        memory = notebook.memory
        run = "\n".join(line for line in lines_of(memory.run) if line not in self.notes)
        if run != "\n".join(lines_of(memory.run)):
            notebook.change(replace(memory, run=run), AGENT, "took back its notes")
