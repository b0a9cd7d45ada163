"""What the user asked a bench for: the flags, laid over a file, laid over config.toml."""

import re
from argparse import Namespace
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from kibitz.agents.effects import no_effect
from kibitz.agents.options import MODEL_LEADS, Options
from kibitz.app.bench.group import EMPTY, OF_DESIGNS, SHIPPED, Group, read_settings, whole
from kibitz.app.flags import flags_given
from kibitz.app.matches import is_match
from kibitz.app.toml_file import TomlFile
from kibitz.core.errors import BadInput, NoEffect
from kibitz.games import plugins
from kibitz.games.levels.state import KIND as DESIGNS
from kibitz.games.starcraft.rules import KIND as MATCH
from kibitz.screens.results.runs import MODEL_LED, NO_VARIABLES, Player

_OF_MATCHES = ("levels", "map", "opponent_race", "interval", "arena")
_OF_PLAYERS = (
    "playbooks",
    "memory",
    "aids",
    "lead",
    "variables",
    "context",
    "temperature",
    "think",
)
_BROKEN = "The bench file is broken"
_HEADER = re.compile(r"^[ \t]*\[\[", re.MULTILINE)


@dataclass(frozen=True)
class BenchRequest:
    groups: tuple[Group, ...]
    name: str | None
    jobs: int | None


def read_request(arguments: Namespace, usual: Options) -> BenchRequest:
    names = [*(field.name for field in fields(Group)), "seed"]
    given = flags_given(arguments, names)
    if len(given.get("seeds", ())) == 1:
        (given["seeds"],) = given["seeds"]
    flags = group_fields(given)
    name, groups = (None, [{}]) if arguments.file is None else _read_file(Path(arguments.file))
    made = [replace(Group.usual(usual), **(group | flags)) for group in groups]
    made = [
        replace(g, games=(DESIGNS,)) if g.asks_for_designs and g.games == Group.games else g
        for g in made
    ]
    if arguments.no_variables or arguments.lead == MODEL_LEADS:
        swap = {Options.agent: NO_VARIABLES if arguments.no_variables else MODEL_LED}
        made = [replace(g, agents=tuple(swap.get(each, each) for each in g.agents)) for g in made]
    lead = {"lead"} if arguments.lead == MODEL_LEADS else set()
    check_flags(made, given.keys() | lead | ({"variables"} if arguments.no_variables else set()))
    name = name if arguments.name is None else arguments.name
    return BenchRequest(tuple(made), name, jobs_of(arguments))


def check_flags(groups: Sequence[Group], given: Collection[str]) -> None:
    """A flag must be able to change at least one run."""
    games = {game for group in groups for game in group.games}
    if (idle := [f for f in _OF_MATCHES if f in given]) and not any(map(is_match, games)):
        flag = idle[0].replace("_", "-")
        raise NoEffect(f"--{flag}", "No game here is starcraft.")
    if (idle := [f for f in OF_DESIGNS if f in given]) and DESIGNS not in games:
        raise NoEffect(f"--{idle[0]}", f"No game here is {DESIGNS}.")
    players = [
        (_kind(game), Player(agent, model, aids, think=group.think).options)
        for group in groups
        for game, agent, model, aids in product(group.games, group.agents, group.models, group.aids)
    ]
    for flag in (each for each in _OF_PLAYERS if each in given):
        name = flag.replace("playbooks", "playbook")
        if flag == "memory" and all(group.memory == EMPTY for group in groups):
            continue
        if flag == "playbooks" and all(group.playbooks == (SHIPPED,) for group in groups):
            continue
        reasons = [no_effect(kind, options, name) for kind, options in players]
        if all(reasons):
            raise NoEffect(f"--{flag}", f"In every run, {reasons[0]}.")


def _kind(game: str) -> str:
    if game == DESIGNS:
        return DESIGNS
    return MATCH if is_match(game) else plugins.KIND if plugins.has_game(game) else "adventure"


def group_fields(given: dict[str, Any]) -> dict[str, Any]:
    """Fields of a `Group`."""
    return read_settings(given, Path(), lambda key: f"--{key.replace('_', '-')}")


def jobs_of(arguments: Namespace) -> int | None:
    try:
        return None if arguments.jobs is None else whole(arguments.jobs, 1, 4096)
    except BadInput as problem:
        raise BadInput("Bad bench settings", f"--jobs: {problem.message}") from None


def _read_file(path: Path) -> tuple[str | None, list[dict[str, Any]]]:
    """The bench's name, and each group over the settings that stand above all groups."""
    file = TomlFile(path, "bench file", _BROKEN)
    top = dict(file.values)
    if not top:
        raise BadInput(_BROKEN, f'{path} has no settings. Begin with: games = ["tidewater"]')
    name = top.pop("name", None)
    if not isinstance(name, str | None):
        raise BadInput(_BROKEN, f"{file.place('name')}: the name must be text in quotes.")
    key = "groups" if "groups" in top else "group"
    tables = top.pop(key, [{}])
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise BadInput(_BROKEN, f"{file.place(key)}: begin each group with a line [[group]].")
    shared = read_settings(top, path.parent, file.place)
    starts = [found.start() for found in _HEADER.finditer(file.text)] + [0] * len(tables)
    return name, [
        shared | read_settings(table, path.parent, partial(file.place, start=start))
        for table, start in zip(tables, starts, strict=False)
    ]
