"""One group of a bench's settings, read the same way from flags and from a file."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kibitz.agents.options import AIDS, MOST_SCOUT_STEPS, NO_MODEL, Options, parse_aids
from kibitz.agents.runner.loading import check_agent
from kibitz.app.bench.flags import SEEDS
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import suggestion
from kibitz.games.starcraft.rules import CLIENT_LEVELS, INTERVALS, MatchRules
from kibitz.screens.results.runs import VARIANTS

MOST_RUNS = 10_000
SHIPPED, EMPTY, GAMES_OWN = "shipped", "none", "game"
OF_DESIGNS = ("briefs", "domain", "size", "targets", "expect")
_SINGULAR = ("game", "agent", "model", "playbook", "level", "brief", "target")
_SEEDS = re.compile(r"(-?\d{1,10})(?:(?:-|–|\.\.)(-?\d{1,10}))?")


@dataclass(frozen=True)
class Group:
    agents: tuple[str, ...]
    models: tuple[str, ...]
    aids: tuple[tuple[str, ...], ...]
    context: int
    temperature: float
    think: bool
    games: tuple[str, ...] = ("",)
    seeds: tuple[int, ...] = tuple(range(1, SEEDS + 1))
    playbooks: tuple[str, ...] = (SHIPPED,)
    memory: str = EMPTY
    turns: int = 0
    seconds: float = 0.0
    scout_steps: int = 0
    levels: tuple[int, ...] = (MatchRules.level,)
    map: str = MatchRules.map
    opponent_race: str = MatchRules.opponent_race
    interval: int = MatchRules.interval
    arena: bool = False
    briefs: tuple[str, ...] = ()
    domain: str = ""
    size: str = ""
    targets: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()

    @property
    def asks_for_designs(self) -> bool:
        return any(getattr(self, name) for name in OF_DESIGNS)

    @classmethod
    def usual(cls, options: Options) -> "Group":
        axes = (options.agent,), _models(options.model or NO_MODEL), (options.aids,)
        return cls(*axes, options.context, float(options.temperature), options.think)


def read_settings(
    given: Mapping[str, Any], folder: Path, place: Callable[[str], str]
) -> dict[str, Any]:
    """Fields of a `Group`. Paths start from `folder`, and `place` says where a key was written."""
    found: dict[str, Any] = {}
    for written, value in given.items():
        key = written.lower().replace("-", "_")
        key = f"{key}s" if key in _SINGULAR else key
        try:
            if key in found:
                raise BadInput("", f"{key} is given twice.")
            found[key] = _read(key, value, folder)
        except BadInput as problem:
            raise BadInput("Bad bench settings", f"{place(written)}: {problem.message}") from None
    if "seed" in found:
        found["seeds"] = tuple(dict.fromkeys(found.get("seeds", ()) + found.pop("seed")))
    return found


def _read(key: str, value: Any, folder: Path) -> Any:
    readers: dict[str, Callable[[], Any]] = {
        "games": lambda: _files(value, folder),
        "agents": lambda: _agents(value),
        "models": lambda: _models(value),
        "aids": lambda: tuple(map(_aids, _items(value))),
        "seeds": lambda: _seeds(value, may_count=True),
        "seed": lambda: _seeds(value, may_count=False),
        "playbooks": lambda: _files(value, folder, SHIPPED),
        "memory": lambda: _file(_text(value), folder, EMPTY, GAMES_OWN),
        "turns": lambda: whole(value, 1, 10**9),
        "seconds": lambda: _seconds(value),
        "scout_steps": lambda: whole(value, 0, MOST_SCOUT_STEPS),
        "context": lambda: Options(context=whole(value, 0, 10**9)).context,
        "temperature": lambda: _temperature(value),
        "think": lambda: _truth(value),
        "levels": lambda: _levels(value),
        "map": lambda: _text(value),
        "opponent_race": lambda: _text(value).lower(),
        "interval": lambda: whole(value, *INTERVALS),
        "arena": lambda: _truth(value),
        "briefs": lambda: tuple(_items(value)),
        "domain": lambda: _text(value),
        "size": lambda: _text(value),
        "targets": lambda: tuple(_items(value)),
        "expect": lambda: tuple(_items(value)),
    }
    if key not in readers:
        raise BadInput("", f"unknown setting {key}. {suggestion(key, readers)}")
    return readers[key]()


def _text(value: Any) -> str:
    if type(value) not in (str, int, float):
        raise BadInput("", f"expected one name or number, not {value!r}.")
    if not (text := str(value).strip()):
        raise BadInput("", "a value is empty.")
    return text


def _items(value: Any) -> list[str]:
    if value == []:
        raise BadInput("", "the list is empty.")
    return [_text(each) for each in (value if isinstance(value, list) else [value])]


def _names(value: Any) -> list[str]:
    return _items([name for item in _items(value) for name in item.split(",") if name.strip()])


def _file(name: str, folder: Path, *words: str) -> str:
    """Each of `words` stands for itself. So does a name with no file, which may be a game's."""
    if name.lower() in words:
        return name.lower()
    path = folder.absolute() / os.path.expanduser(name)  # noqa: PTH111 (Path raises on ~nobody)
    return str(path) if os.path.isfile(path) or "/" in name else name  # noqa: PTH113


def _files(value: Any, folder: Path, *words: str) -> tuple[str, ...]:
    """A file's name may hold a comma."""
    return tuple(
        _file(name, folder, *words)
        for item in _items(value)
        for name in ([item] if os.path.isfile(_file(item, folder)) else _names(item))  # noqa: PTH113
    )


def _agents(value: Any) -> tuple[str, ...]:
    names = tuple(name.lower() for name in _names(value))
    for name in names:
        check_agent("adventure", Options.agent if name in VARIANTS else name)
    return names


def _models(value: Any) -> tuple[str, ...]:
    names = (name.removesuffix(":latest") for name in _names(value))
    return tuple(NO_MODEL if name.lower() == NO_MODEL else name for name in names)


def _aids(text: str) -> tuple[str, ...]:
    aids = Options(aids=parse_aids(text.replace("+", ","))).aids
    if aids and "none" in text.lower():
        raise BadInput(
            "",
            f"commas join the aids of one setting, so {text!r} is not one. "
            f"Give none and {','.join(aids)} apart.",
        )
    return tuple(aid for aid in AIDS if aid in aids)


def _seeds(value: Any, *, may_count: bool) -> tuple[int, ...]:
    """In a file, `[5]` is a list of one seed. Flags give a lone value as text."""
    if may_count and not isinstance(value, list) and _text(value).isdecimal():
        return tuple(range(1, whole(value, 1, MOST_RUNS) + 1))
    seeds: list[int] = []
    for name in _names(value):
        found = _SEEDS.fullmatch(re.sub(r"\s*(-|–|\.\.)\s*", r"\1", name))
        if not found:
            raise BadInput("", f"{name!r} is neither a seed, such as 7, nor a range, such as 1-5.")
        ends = found[1], found[2] or found[1]
        first, last = (whole(end, -(2**31), 2**31 - 1) for end in ends)
        if not 0 <= last - first < MOST_RUNS - len(seeds):
            cause = "runs backwards" if last < first else f"makes over {MOST_RUNS:,} seeds"
            raise BadInput("", f"the range {name} {cause}.")
        seeds += range(first, last + 1)
    return tuple(dict.fromkeys(seeds))


def _levels(value: Any) -> tuple[int, ...]:
    levels: list[int] = []
    for name in _names(value):
        ends = re.split(r"\s*(?:-|–|\.\.)\s*", name, maxsplit=1)
        first, last = (whole(end or name, 1, CLIENT_LEVELS) for end in (ends[0], ends[-1]))
        if last < first:
            raise BadInput("", f"the range {name} runs backwards.")
        levels += range(first, last + 1)
    return tuple(dict.fromkeys(levels))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def whole(value: Any, least: int, most: int) -> int:
    text = _text(value)
    # 1.000 may mean a thousand, and TOML hands it over as 1.0.
    if re.fullmatch(r"\d{1,3}([.,]\d+)+", text):
        raise BadInput("", f"{text!r}: write a whole number with no point or comma, as in 1000.")
    number = _number(text)
    if not (least <= number <= most and number.is_integer()):
        raise BadInput("", f"{text!r} is not a whole number from {least:,} to {most:,}.")
    return int(number)


def _seconds(value: Any) -> float:
    text = _text(value)
    number, unit = re.findall(r"(?s)^(.*?)\s*(s|m|min|h|)$", text.lower())[0]
    seconds = _number(number) * {"m": 60, "min": 60, "h": 3600}.get(unit, 1)
    if not 0 < seconds <= 10**9:
        raise BadInput("", f"{text!r} is not a time above 0, such as 90, 90s, 10m or 1h.")
    return seconds


def _temperature(value: Any) -> float:
    if math.isnan(number := _number(_text(value))):
        raise BadInput("", f"{value!r} is not a number, such as 0.7.")
    return Options(temperature=number).temperature


def _truth(value: Any) -> bool:
    if not isinstance(value, bool):
        raise BadInput("", f"expected true or false, with no quotes, not {value!r}.")
    return value
