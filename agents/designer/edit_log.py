"""What the designer remembers of its edits, and the lessons that can be read off them."""

import msgspec

from kibitz.agents.memory.guide import keep_lessons
from kibitz.agents.protocol import HUMAN, Decision, MemoryAccess
from kibitz.core.plaintext import one_line
from kibitz.games.levels.game import AIM
from kibitz.games.levels.state import KEPT, DesignState
from kibitz.games.levels.targets import targets_in_words
from kibitz.saves.state import Model, State, push

_MOST_LINES = 12
LESSONS = _LAST, _BY_TOOL = "The last design", "Edits that were kept, by tool"


class ToolRecord(Model):
    tried: int = 0
    kept: int = 0


class EditCounts(Model):
    edits: dict[str, int] = {}
    """By their fate."""
    calls: dict[str, int] = {}
    """By who made them."""

    @classmethod
    def of(cls, state: State) -> "EditCounts":
        return state.model(cls, "totals")


class EditLog(Model):
    lines: list[str] = msgspec.field(default_factory=list, name="logbook")
    tools: dict[str, ToolRecord] = {}
    plan: str = ""
    to_review: bool = msgspec.field(default=False, name="unconcluded")
    hints: list[str] = []
    """Those that are still to be read."""
    free_steps: int = 0
    """The model's steps with the whole prompt, since words were last read."""

    def take_in(self, decision: Decision, design: DesignState) -> None:
        action = one_line(decision.action, 120)
        if decision.by == HUMAN:
            # A person's brush strokes must not push the designer's own edits out.
            start = "The person watching did: "
            if self.lines and all(line.startswith(start) for line in self.lines[-2:]):
                self.lines.pop()
            line = f"{start}{action}. {design.says}"
        elif [each.kind for each in decision.actions] == [AIM]:
            line, self.free_steps = f"The words were read. {design.says}", 0
            self.hints = [
                text for text in self.hints if all(text != each.text for each in design.readings)
            ]
        else:
            self.free_steps += bool(decision.question)
            faults = " ".join(remark.text for remark in decision.remarks)
            line = f"Step {design.step}: {action}. {faults} {design.says}"
            for tool in sorted({action.kind for action in decision.actions} - {"pass", "finish"}):
                record = self.tools.setdefault(tool, ToolRecord())
                record.tried += 1
                record.kept += design.fate == KEPT
        push(self.lines, one_line(line, 600), _MOST_LINES)

    def keep_lessons(self, design: DesignState, notes: MemoryAccess) -> None:
        grid, targets = design.draft.grid, targets_in_words(design.requirements.targets)
        ended = f"{'met' if design.met else 'missed'} after {design.step} steps"
        lessons = {_LAST: f"{grid.width}x{grid.height}, {targets or 'no targets'}, {ended}"}
        # Under a change budget, what is rejected says nothing of the next design.
        if self.tools and design.requirements.changes is None:
            counts = (f"{tool} {each.kept} of {each.tried}" for tool, each in self.tools.items())
            lessons[_BY_TOOL] = ", ".join(counts)
        keep_lessons(notes, lessons, "kept the lessons of a design")
