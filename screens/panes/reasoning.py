"""Why the agent does what it does, streamed as the model writes it."""

from collections.abc import Sequence

from textual.content import Content

from kibitz.agents.models.replies import reasoning_so_far
from kibitz.agents.runner import events
from kibitz.saves.memory.text import diff
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.feed import Block, Feed
from kibitz.screens.ink import COOL, MUTED, WARN, diff_lines, ink, joined, lines

_THOUGHTS_SHOWN = 3000
_DOING = {"decide": "reading", "retry": "trying again", "revise": "revising the guide"}


class ReasoningPane(Feed):
    BORDER_TITLE = "Reasoning"

    def __init__(self) -> None:
        super().__init__(id="reasoning", classes="pane")
        self._asking: events.Asking | None = None
        self._written = {"content": "", "thinking": ""}
        self._thoughts = ""
        """Those of the reply that is about to be played."""

    def show_turns(self, turns: Sequence[Turn], thoughts: str) -> None:
        """`thoughts` are the last turn's."""
        blocks: list[Block | Content] = []
        for turn in turns:
            blocks += [_remark(remark) for remark in turn.remarks if remark.kind != "hint"]
            blocks += [_decision(turn, thoughts * (turn is turns[-1]))] if turn.number else []
        self._asking, self._thoughts = None, ""
        self.replace(blocks)

    def add_turn(self, turn: Turn) -> None:
        self.set_live(None)
        for remark in turn.remarks:
            if remark.kind == "fallback":
                self.add(_remark(remark))
        self.add(_decision(turn, self._thoughts if turn.by == "model" else ""))
        self._thoughts = ""

    def add_remark(self, remark: Remark) -> None:
        if remark.kind != "hint":
            self.add(_remark(remark))

    def asking(self, asking: events.Asking) -> None:
        self._asking, self._written = asking, {"content": "", "thinking": ""}
        self.set_live(self._live_block)

    def wrote(self, wrote: events.Wrote) -> None:
        self._written[wrote.channel] += wrote.text
        self.set_live(self._live_block)

    def _live_block(self, width: int) -> Content:
        if self._asking is None:
            return Content("")
        content, thinking = self._written.values()
        said = reasoning_so_far(content) if self._asking.purpose != "revise" else ""
        waiting = "" if said or thinking else f"{_DOING.get(self._asking.purpose, 'working')}…"
        parts = [
            ink(self._asking.number, MUTED),
            _thoughts(thinking) + Content("\n" if thinking and said else "") + ink(said),
            ink(waiting, f"italic {MUTED}"),
        ]
        return joined(parts, " ") + ink("▌", COOL)

    def answered(self, answered: events.Answered) -> None:
        call = answered.call
        self._asking = None
        self.set_live(None)
        if call.fate == "used":
            self._thoughts = call.thinking
        elif call.fate == "interrupted":
            if said := reasoning_so_far(call.reply) or call.thinking[-200:]:
                self.add(ink(f"{said.strip()}… (stopped; not played)", f"italic {MUTED}"))
        elif call.purpose != "revise":
            self.add(ink(f"✗ {call.problem}", WARN))

    def proposed(self, waiting: events.AtAction | None) -> None:
        if waiting is not None:
            said = joined(
                [ink(waiting.reasoning), ink(f"→ {waiting.action}?", f"bold {WARN}")], " "
            )
            thoughts = _thoughts(self._thoughts) or None
            self.set_live(ink(f"{waiting.number} ", MUTED) + lines([thoughts, said]))
        elif self._asking is None:
            self.set_live(None)

    def memory_changed(self, change: events.MemoryChanged) -> None:
        if change.version.author == AGENT:
            self.add(diff_lines(diff(change.before, change.version.memory)))


def _thoughts(text: str) -> Content:
    cut = "…" if len(text) > _THOUGHTS_SHOWN else ""
    return ink(cut + text[-_THOUGHTS_SHOWN:].strip(), f"italic {MUTED}")


def _remark(remark: Remark) -> Content:
    return ink(
        f"• {remark.words}", WARN if remark.kind in ("fallback", "memory", "menu") else MUTED
    )


def _decision(turn: Turn, thoughts: str) -> Block:
    def block(width: int) -> Content:
        why = ink("You typed it.", MUTED) if turn.by == "human" else ink(turn.reasoning)
        said = joined([why, ink(f"→ {turn.action}", f"bold {COOL}")], " ")
        return ink(f"{turn.number} ", MUTED) + lines([_thoughts(thoughts) or None, said])

    return block
