"""Telling when a game waits for an answer and not for a command, and what to answer."""

import re
from typing import NamedTuple

_YES_OR_NO = re.compile(
    r"\by(?:es)? ?(?:/|or) ?no?\b|\bare you sure\b[^.]*\?"
    r"|\b(?:do|would) you (?:really )?(?:wish|want|like|care|need)\b[^.?\n]{0,90}\?\W*$"
)
_WANTS_A_WORD = re.compile(r"\b(?:what|which|whom?|where|how|why)\b[^.?!]*\?\W*$")
_ABOUT_THE_PROGRAM = re.compile(
    r"\b(?:help|hints?|instructions|tutorial|quit|restart|restore|saved?|undo|transcript|credits)\b"
)
_NUMBERED = re.compile(r"(?m)^\W{0,4}(\d{1,2}) ?[.)\]:-] *\S")
_ASKS_FOR_A_NUMBER = re.compile(
    r"\b(?:select|choose|pick|enter|type)\b[^.\n]{0,30}\b(?:option|number|choice|topic|item)\b"
)
_LEAVING = re.compile(
    r"\b([a-z]|\d{1,2})\b\W{0,3}(?: ?= ?| ?- ?| to |[.)\]:] +)"
    r"(resume|return|(?:go )?back|say nothing|leave|(?:exit|quit|close)(?: (?:the |this )?"
    r"(?:menu|help|hints))?|end (?:the )?conversation|done)\b"
)
_PAUSE = re.compile(
    r"(?:\b(?:press|hit) (?:any key|a key|(?:the )?<?(?:space|enter|return))[^\n]{0,40}"
    r"|[-\[<(] ?more ?[-\]>)])\W*$"
)
_TAIL = 200
LONGEST = 8
"""Turns in one dialog, after which the way out comes first."""


class Dialog(NamedTuple):
    answers: list[str]
    """Each may lead somewhere, so the next one is given when the same is asked again."""
    ways_out: list[str]
    why: str

    def answer(self, times_seen: int, turns_in: int) -> list[str]:
        """The best first."""
        shift = times_seen % max(len(self.answers), 1)
        answers = self.answers[shift:] + self.answers[:shift]
        shift = turns_in % max(len(self.ways_out), 1)
        ways_out = self.ways_out[shift:] + self.ways_out[:shift]
        both = [*answers, *ways_out] if turns_in < LONGEST else [*ways_out, *answers]
        return list(dict.fromkeys(both))


def dialog_in(text: str, *, awaits_key: bool = False) -> Dialog | None:
    """A game's help is left at once: its hints would give the game away."""
    text = text.lower().rstrip()
    tail, numbers = text[-_TAIL:], _NUMBERED.findall(text)
    exits = _LEAVING.findall(text) if numbers or "\n" in text or awaits_key else []
    is_help = bool(_ABOUT_THE_PROGRAM.search(text[:_TAIL]) or "next subject" in text)
    # Where more is on offer, a bare "quit" may be the end of the program.
    ways_out = [key for key, label in exits if label not in ("quit", "exit")]
    if (asked := _YES_OR_NO.search(tail)) and not _WANTS_A_WORD.search(tail):
        yes, no = ("y", "n") if awaits_key else ("yes", "no")
        if _ABOUT_THE_PROGRAM.search(tail[max(0, asked.start() - 60) :]):
            return Dialog([], [no], "The game's offer is about the program, so it is declined.")
        return Dialog([yes, no], [no, yes], "The game has asked a question.")
    is_menu = len(numbers) > 1 and (awaits_key or tail.endswith(("?", ":")) or bool(ways_out))
    if is_menu or _ASKS_FOR_A_NUMBER.search(tail[-90:]):
        ways_out = ways_out or [key for key, _ in _LEAVING.findall(tail) if key.isdigit()]
        if is_help and (ways_out or awaits_key or "enter" in tail):
            return Dialog([], ways_out or ["q", ""][not awaits_key :], "It leaves the help.")
        choices = [each for each in numbers or "123" if each not in dict(exits)]
        return Dialog(choices, ways_out or ["0", ""], "The game has offered a choice.")
    if awaits_key:
        keys = [*ways_out, "q", "", "0", "x", "1"]
        return Dialog([], list(dict.fromkeys(keys)), "The game is in a menu, or waits for a key.")
    if ways_out and is_help and "=" in text:
        return Dialog([], ways_out, "It leaves the help.")
    return Dialog([], [""], "The game waits for a key.") if _PAUSE.search(tail) else None
