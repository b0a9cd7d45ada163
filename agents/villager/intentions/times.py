"""The time that a request names, as a time on the village's clock."""

import re
from typing import NamedTuple

from kibitz.games.village.world import DAY

_HOURS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_HOUR = rf"(?P<hour>[01]?\d|2[0-3]|{'|'.join(_HOURS)})"
_SPANS = {"a": 1, "an": 1, "a couple of": 2, "a few": 3, "half an": 0.5, "fifteen": 15}
_SPANS |= {"twenty": 20, "thirty": 30, "forty": 40} | {w: n for n, w in enumerate(_HOURS, 1)}
_NAMED = {
    "dawn|sunrise|daybreak|first thing": 6.5,
    "breakfast": 8,
    "noon|midday|lunch(?:time)?": 12,
    "supper(?:time)?|dinner(?:time)?": 18.5,
    "dusk|sunset|sundown|nightfall|dark": 19,
    "midnight": 24,
}
_PARTS = {"morning": 9, "afternoon": 14, "evening": 19, "tonight|night": 20}
_IN_A_WHILE = re.compile(rf"\bin (?:about )?(\d{{1,3}}|{'|'.join(_SPANS)}) (hour|min)\w*")
_ON_THE_CLOCK = re.compile(
    r"(?:\b(?P<lead>at|by|before|around|about|after|for|say|make it) )?"
    r"(?:\b(?:a )?(?P<part>half past|half|quarter past|quarter to) )?"
    rf"\b{_HOUR}(?:[:.](?P<minutes>[0-5]\d)|[ -](?P<thirty>thirty))?"
    r"(?: ?(?P<mark>[ap]\.?m\b|o'? ?clock|-?ish|sharp))?(?!\w)"
)
_ENDS_A_TIME = re.compile(
    r"\s*($|[^\w\s]|(this|that|to\w*|in|at|on|and|or|then|please|pls|if|so|for|with|every|each"
    r"|by|down|up|over|near|ok\w*|will|would)\b)"
)
_OFFSETS = {"half past": 30, "half": 30, "quarter past": 15, "quarter to": -15}
_DAILY = re.compile(r"\b((every|each) (day|morning|afternoon|evening|night)|daily|nightly)\b")
_FIRST_WAKING_HOUR, _GRACE = 7, 10


class When(NamedTuple):
    clock: int | None
    is_deadline: bool
    is_daily: bool
    rest: str
    """The text without the time's numbers, in lower case."""


def when_in(text: str, now: int) -> When:
    """A time of day is its next coming."""
    text = text.lower()
    is_daily, today = bool(_DAILY.search(text)), now - now % DAY
    if found := _IN_A_WHILE.search(text):
        count = int(found[1]) if found[1].isdigit() else _SPANS[found[1]]
        clock = now + int(count * (60 if found[2] == "hour" else 1))
        return When(clock, False, False, text.replace(found[0], ""))
    day = today + DAY if re.search(r"(?<!till )(?<!until )\btomorrow\b", text) else None
    if found := re.search(r"\bon day (\d{1,3})\b", text):
        day, text = max((int(found[1]) - 1) * DAY, today), text.replace(found[0], "")
    minutes, found = _time_of_day(text)
    if not minutes and day is None and not is_daily:
        return When(None, False, False, text)
    minutes = minutes or [_PARTS["morning"] * 60]
    coming = [(day or today) + each for each in minutes]
    clock = next((each for each in coming if each >= now - _GRACE), coming[0] + DAY)
    if not found:
        return When(clock, bool(re.search(r"\b(by|before) tomorrow", text)), is_daily, text)
    if found.re is not _ON_THE_CLOCK and clock - DAY >= now - 240 and day is None:
        clock = now if re.search(r"\b(this|tonight)\b", found[0]) else clock  # It has begun.
    is_deadline = found[0].startswith(("by ", "before "))
    return When(clock, is_deadline, is_daily, text.replace(found[0], ""))


def _time_of_day(text: str) -> tuple[list[int], re.Match[str] | None]:
    """The minutes from midnight that it may mean, the earliest first."""
    part, usual = None, 0.0
    leads = "at|by|before|around|about|after|for|this|every|each|in the|tomorrow"
    for words, hour in (_NAMED | _PARTS).items():
        lead = rf"(?:(?:{leads}) )" + "?" * bool(re.match("noon|midnight|dawn", words))
        if found := re.search(
            rf"\b(?:{lead}(?:{words})" + r"|tonight" * (hour == 20) + r")\b", text
        ):
            part, usual = found, hour
            break
    for found in _ON_THE_CLOCK.finditer(text):
        is_plain = any(found.group("mark", "minutes", "thirty")) or " " in (found["part"] or "")
        is_led = (found["lead"] or found["part"]) and _ENDS_A_TIME.match(text, found.end())
        if is_plain or (is_led and found["lead"] != "for"):
            return _readings(found, usual), found
    return [int(usual * 60)] * bool(part), part


def _readings(found: re.Match[str], near: float) -> list[int]:
    word, mark = found["hour"], (found["mark"] or "").replace(".", "")
    hour = int(word) if word.isdigit() else _HOURS.index(word) + 1
    if hour > 12 or word.startswith("0"):
        hours = [hour]
    elif mark in ("am", "pm"):
        hours = [hour % 12 + 12 * (mark == "pm")]
    elif near:
        hours = [
            min(hour % 12, hour % 12 + 12, 24 if hour == 12 else hour, key=lambda h: abs(h - near))
        ]
    else:
        hours = [h for h in (hour % 12, hour % 12 + 12) if h >= _FIRST_WAKING_HOUR]
    minutes = (
        int(found["minutes"] or 0) + 30 * bool(found["thirty"]) + _OFFSETS.get(found["part"], 0)
    )
    return [each * 60 + minutes for each in hours]
