"""Why the agent does what it does, streamed as the model writes it."""

import re
from collections.abc import Sequence

from textual.content import Content

from kibitz.agents.models.replies import reasoning_so_far
from kibitz.agents.runner import events
from kibitz.saves.memory.text import diff
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.turn import QUESTIONS, Call, Remark, Turn
from kibitz.screens.feed import Block, Feed
from kibitz.screens.text import (
    COOL,
    GOOD,
    LIT,
    MUTED,
    ROUTINES,
    WARN,
    diff_lines,
    joined,
    lines,
    styled,
    who,
)

_THOUGHTS_SHOWN = 3000
_STEPS_SHOWN = 6
_CHOOSING = {"decide": "reading", "retry": "trying again"}
_DOING = _CHOOSING | {
    **dict.fromkeys(("plan", "split", "compose"), "planning"),
    "revise": "revising the guide",
    "compare": "comparing its tries",
    "note": "reading your note",
    "request": "reading the request",
    "ideas": "looking for ideas",
    "goal": "choosing a goal",
    "shape": "choosing a shape",
    "tactic": "judging the tactic",
    "recall": "asking itself",
    "reflect": "reflecting",
}
_SIGNS = {
    **dict.fromkeys(("fallback", "memory", "menu", "diverged"), ("•", WARN)),
    **dict.fromkeys(("refused", "invalid"), ("✗", WARN)),
    "stuck": ("!", WARN),
    "plan": ("⚑", LIT),
    "ideas": ("✦", COOL),
    "order": (ROUTINES["order"], LIT),
    "brief": (ROUTINES["order"], LIT),
    "intention": (ROUTINES["order"], LIT),
    "disagreement": ("≠", WARN),
    "skill": (ROUTINES["skill"], GOOD),
    "scout": (ROUTINES["scout"], COOL),
    "rewind": ("↶", WARN),
}


class ReasoningPane(Feed):
    BORDER_TITLE = "Reasoning"

    def __init__(self) -> None:
        super().__init__(id="reasoning", classes="pane")
        self._asking: events.Asking | None = None
        self._written = {"content": "", "thinking": ""}
        self._thoughts = ""
        """Those of the reply that is about to be played."""
        self._remarked: list[Remark] = []
        """Those shown since the last turn, which brings them again."""
        self._routine: list[Turn] = []
        """The turns of the last block, if it is a routine's."""

    def add(self, block: Block) -> None:
        self._routine = []
        super().add(block)

    def show_turns(self, turns: Sequence[Turn], thoughts: str) -> None:
        """`thoughts` are the last turn's."""
        self._asking, self._remarked, self._routine = None, [], []
        self.replace([])
        for turn in turns:
            self._thoughts = thoughts if turn is turns[-1] else ""
            self._add_turn(turn)

    def _add_turn(self, turn: Turn) -> None:
        self.set_live(None)
        for remark in turn.remarks:
            if remark.kind != "hint" and remark not in self._remarked:
                self.add(_remark(remark))
        if _continues(self._routine, turn):
            self._routine.append(turn)
            routine = tuple(self._routine)
            self.amend(lambda width: _routine_entry(routine))
        elif turn.number:
            thoughts = self._thoughts if turn.by == "model" else ""
            self.add(lambda width: _decision(turn, thoughts))  # Built only if it is looked at.
            self._routine = [turn] if turn.by in ROUTINES else []
        self._thoughts, self._remarked = "", []

    def follow(self, event: events.Event) -> None:
        match event:
            case events.Wrote(channel, text):
                self._written[channel] += text
                self.set_live(self._live_block)
            case events.Asking():
                self._asking, self._written = event, {"content": "", "thinking": ""}
                self.set_live(self._live_block)
            case events.Answered(call):
                self._answered(call)
            case events.Played(turn):
                self._add_turn(turn)
            case events.Remarked(remark) if remark.kind != "hint":
                self._remarked.append(remark)
                self.add(_remark(remark))
            case events.AtAction(number, action, _, reasoning):
                proposal = styled(f"→ {action}?", f"bold {WARN}")
                self.set_live(_entry(number, self._thoughts, styled(reasoning), proposal))
            case events.Released() if self._asking is None:
                self.set_live(None)
            case events.MemoryChanged(before, version) if version.author == AGENT:
                self.add(diff_lines(diff(before, version.memory)))

    def _live_block(self, width: int) -> Content:
        if self._asking is None:
            return Content("")
        content, thinking = self._written.values()
        purpose = self._asking.purpose
        said = reasoning_so_far(content) if purpose in _CHOOSING else ""
        doing = _DOING.get(purpose, "working")
        waiting = "" if purpose in _CHOOSING and (said or thinking) else f"{doing}…"
        parts = [
            styled(self._asking.number, MUTED),
            _thoughts(thinking) + Content("\n" if thinking and said else "") + styled(said),
            styled(waiting, f"italic {MUTED}"),
        ]
        return joined(parts, " ") + styled("▌", COOL)

    def _answered(self, call: Call) -> None:
        self._asking = None
        self.set_live(None)
        if call.fate == "used":
            self._thoughts = call.thinking if call.chose and call.reply.strip() else ""
        elif call.fate == "interrupted":
            said = reasoning_so_far(call.reply) or call.thinking[-200:]
            if said and call.purpose in _CHOOSING:
                self.add(styled(f"{said.strip()}… (stopped; not played)", f"italic {MUTED}"))
        elif call.purpose in (*_CHOOSING, *QUESTIONS):
            self.add(styled(f"✗ {call.problem}", WARN))


def _thoughts(text: str) -> Content:
    cut = "…" if len(text) > _THOUGHTS_SHOWN else ""
    return styled(cut + text[-_THOUGHTS_SHOWN:].strip(), f"italic {MUTED}")


def _remark(remark: Remark) -> Content:
    sign, style = _SIGNS.get(remark.kind, ("•", MUTED))
    return styled(f"{sign} {remark.words}", style)


def _continues(routine: Sequence[Turn], turn: Turn) -> bool:
    """A reason that only counts its steps is the same reason."""
    if not routine or routine[0].by != turn.by:
        return False
    if turn.reasoning == routine[0].reasoning:
        return True
    first, now = (re.sub(r"\d+", "", each.reasoning) for each in (routine[0], turn))
    return now in ("", first)


def _routine_entry(turns: Sequence[Turn]) -> Content:
    first, last = turns[0], turns[-1]
    numbers = f"{first.number}–{last.number}" if last is not first else first.number
    steps = ", ".join(turn.action for turn in turns[-_STEPS_SHOWN:])
    steps = f"→ {'… ' * (len(turns) > _STEPS_SHOWN)}{steps}"
    why = styled(last.reasoning or first.reasoning)
    return joined([styled(numbers, MUTED), who(first.by), why, styled(steps, COOL)], " ")


def _entry(number: int, thoughts: str, why: Content, action: Content) -> Content:
    said = joined([why, action], " ")
    return styled(f"{number} ", MUTED) + lines([_thoughts(thoughts) or None, said])


def _decision(turn: Turn, thoughts: str) -> Content:
    if turn.by in ROUTINES:
        return _routine_entry([turn])
    why = styled("You typed it.", MUTED) if turn.by == "human" else styled(turn.reasoning)
    return _entry(turn.number, thoughts, why, styled(f"→ {turn.action}", f"bold {COOL}"))
