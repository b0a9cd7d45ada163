"""The orders that a commander gives, as a person types them: `train stalker 4; attack`."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from kibitz.core.errors import Failure
from kibitz.core.plaintext import suggestion
from kibitz.games.starcraft.names import BUILDINGS, SHORT, UNITS, UPGRADES, name_key, plural

MOST = 20
MOST_WORKERS = 80
MOST_AT_ONCE = 30
TARGETS = ("nearest", "main", "expansion")
NOTHING = "nothing"
_OBJECTS: dict[str, Collection[str]] = {
    "train": UNITS,
    "build": BUILDINGS,
    "research": UPGRADES,
    "expand": (),
    "chrono": BUILDINGS,
    "scout": (),
    "attack": TARGETS,
    "defend": (),
    "retreat": (),
    "prioritize": [*UNITS, NOTHING],
    "workers": (),
    "wait": (),
}
VERBS = tuple(_OBJECTS)
_NEED_ONE = ("train", "build", "research", "prioritize")
_OTHER_WORDS = {"prioritise": "prioritize", "chronoboost": "chrono", "scouting": "scout"}


class BadOrder(Failure, ValueError):
    """It cannot be read as an order. The text says why."""


@dataclass(frozen=True)
class Order:
    verb: str
    what: str = ""
    count: int = 1

    def __str__(self) -> str:
        number = str(self.count) if self.count != 1 or self.verb == "workers" else ""
        return " ".join(filter(None, [self.verb, self.what, number]))

    @property
    def product(self) -> str:
        """What it pays for."""
        if self.verb == "expand":
            return "nexus"
        return self.what if self.verb in ("train", "build", "research") else ""


def split_orders(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[;,\n]", text) if part.strip()]


def parse_order(text: str) -> Order:
    words = re.findall(r"-?\d[\d.]*\d|-?\d|[^\W\d_]+", text.lower())
    if not words:
        raise BadOrder(f"there is no order in it. There are: {', '.join(VERBS)}.")
    verb, *rest = words
    verb = _OTHER_WORDS.get(verb, verb)
    if verb not in VERBS:
        raise BadOrder(f"there is no order {verb[:30]}. {suggestion(verb, VERBS)}")
    numbers = [word for word in rest if not word.isalpha()]
    fillers = ("a", "an", "the", "x", "enemy", *["boost"] * (verb == "chrono"))
    name = " ".join(word for word in rest if word.isalpha() and word not in fillers)
    what = _object(verb, name)
    if (verb, what) == ("build", "nexus"):
        verb, what = "expand", ""
    return Order(verb, "" if what == "nearest" else what, _count(verb, numbers))


def _object(verb: str, name: str) -> str:
    known = _OBJECTS[verb]
    if not name:
        if verb in _NEED_ONE:
            raise BadOrder(f"{verb} what? There are: {', '.join(known)}.")
        return ""
    if not known:
        raise BadOrder(f"{verb} takes no name.")
    if found := _find(name, known):
        return found
    if other := next((each for each in _NEED_ONE if _find(name, _OBJECTS[each])), ""):
        raise BadOrder(f"there is no {name} to {verb}. Did you mean {other} {name}?")
    raise BadOrder(f"there is no {name[:30]} to {verb}. {suggestion(name, known)}")


def _find(name: str, known: Collection[str]) -> str:
    spellings = {each: each for each in known} | {a: b for a, b in SHORT.items() if b in known}
    wanted = name_key(name)
    forms = ((form, full) for each, full in spellings.items() for form in (each, plural(each)))
    return next((full for form, full in forms if name_key(form) == wanted), "")


def _count(verb: str, numbers: list[str]) -> int:
    most = {"train": MOST, "build": MOST, "workers": MOST_WORKERS}.get(verb, 1)
    if not numbers and verb != "workers":
        return 1
    given = numbers[0] if len(numbers) == 1 else ""
    if not (given.isdecimal() and len(given) < 4 and 1 <= int(given) <= most):
        raise BadOrder(f"{verb} takes {f'a number from 1 to {most}' if most > 1 else 'no number'}.")
    return int(given)
