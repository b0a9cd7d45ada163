"""What the user asked a bench for: the flags, laid over a file, laid over config.toml."""

import re
from argparse import Namespace
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from kibitz.agents.options import MODEL_LEADS, Options
from kibitz.app.bench.group import Group, read_settings, whole
from kibitz.app.flags import flags_given
from kibitz.app.toml_file import TomlFile
from kibitz.core.errors import BadInput
from kibitz.screens.results.runs import MODEL_LED, NO_VARIABLES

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
    if arguments.no_variables or arguments.lead == MODEL_LEADS:
        swap = {Options.agent: NO_VARIABLES if arguments.no_variables else MODEL_LED}
        made = [replace(g, agents=tuple(swap.get(each, each) for each in g.agents)) for g in made]
    name = name if arguments.name is None else arguments.name
    return BenchRequest(tuple(made), name, jobs_of(arguments))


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
