"""What the designer remembers of its edits, and the lessons that can be read off them."""

from kibitz.agents.memory.guide import keep_lessons
from kibitz.agents.protocol import HUMAN, Decision, Notes
from kibitz.core.plaintext import one_line
from kibitz.games.levels.commission import targets_in_words
from kibitz.games.levels.sheet import KEPT, Sheet
from kibitz.saves.state import State

TOOLS = ("tools",)
_LINES = ("logbook",)
_MOST_LINES = 12


class Logbook:
    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def lines(self) -> list[str]:
        return list(self._state.get(_LINES, ()))

    def note(self, text: str) -> None:
        self._state.append(_LINES, one_line(text, 600), _MOST_LINES)

    def take_in(self, decision: Decision, sheet: Sheet) -> None:
        action = one_line(decision.action, 120)
        if decision.by == HUMAN:
            # A person's brush strokes must not push the designer's own edits out.
            start = "The person watching did: "
            if (lines := self.lines)[-2:] and all(line.startswith(start) for line in lines[-2:]):
                self._state.set(_LINES, lines[:-1])
            self.note(f"{start}{action}. {sheet.says}")
            return
        faults = " ".join(remark.text for remark in decision.remarks)
        self.note(f"Step {sheet.step}: {action}. {faults} {sheet.says}")
        for tool in {action.kind for action in decision.actions} - {"pass", "finish"}:
            self._state.add((*TOOLS, tool, "tried"))
            self._state.add((*TOOLS, tool, "kept"), sheet.fate == KEPT)

    def keep_lessons(self, sheet: Sheet, notes: Notes) -> None:
        grid, targets = sheet.draft.grid, targets_in_words(sheet.commission.targets)
        ended = f"{'met' if sheet.met else 'missed'} after {sheet.step} steps"
        lessons = {
            "The last design": f"{grid.width}x{grid.height}, {targets or 'no targets'}, {ended}"
        }
        tools = self._state.get(TOOLS, {}).items()
        # Under a change budget, what is rejected says nothing of the next design.
        if tools and sheet.commission.changes is None:
            counts = (f"{tool} {each.get('kept', 0)} of {each['tried']}" for tool, each in tools)
            lessons["Edits that were kept, by tool"] = ", ".join(counts)
        keep_lessons(notes, lessons, "kept the lessons of a design")
