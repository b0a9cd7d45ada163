"""The edits so far, each with what became of it."""

from textual.content import Content

from kibitz.core.plaintext import one_line
from kibitz.games.levels.game import FOR_BRIEF
from kibitz.games.levels.state import KEPT, REJECTED
from kibitz.saves.turn import Turn
from kibitz.screens.panes.game_view import TurnLog, unusual_player
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, joined, lines, styled

_FATES = {KEPT: ("✓", GOOD), REJECTED: ("✗", BAD)}


class Log(TurnLog, can_focus=False):
    def blocks(self, turn: Turn, before: Turn | None) -> list[Content]:
        says, refused = turn.text.partition("\n")[0], turn.observation["refused"]
        if not turn.number:
            return [styled(says, MUTED)]
        sign = _FATES.get(REJECTED if refused else turn.observation["state"]["fate"], ("•", MUTED))
        for_brief = any(action["args"].get(FOR_BRIEF) for action in turn.actions)
        heading = [
            styled(*sign),
            unusual_player(turn),
            styled(one_line(turn.action, 100), f"bold {LIT}" if turn.by == "human" else "bold"),
            styled("for the brief", COOL) if for_brief else None,
        ]
        invalid = (each.text for each in turn.remarks if each.kind == "invalid")
        rows = [
            *self.preamble(turn),
            joined(heading, " "),
            *(styled(text, f"italic {WARN}") for text in invalid),
            styled(says, WARN if refused else MUTED),
        ]
        return [lines(rows)]
