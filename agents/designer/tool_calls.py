"""Tool calls as a model makes them: their schema, and reading them."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from kibitz.agents.models.replies import list_schema, object_schema, one_of
from kibitz.core.plaintext import one_line
from kibitz.games.levels.calls import AUTOMATIC, BadCall
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Grid

PLAYBOOK = "playbook"
MOST_OWN_CALLS = 3
_PATCH = 16, 8
_CORNERS = ("x1", "y1", "x2", "y2")
_ARGUMENTS: dict[str, Sequence[str]] = {
    "place": ("x", "y", "tile"),
    **dict.fromkeys(("line", "fill"), (*_CORNERS, "tile")),
    "paste": ("x", "y", "rows"),
    **dict.fromkeys(AUTOMATIC, _CORNERS),
    **dict.fromkeys(("finish", PLAYBOOK), ()),
}


def _pattern(tiles: Collection[str], most: int) -> str:
    """In hexadecimal, which both a regular expression and a server's grammar take in a class."""
    return "^[" + "".join(f"\\x{ord(tile):02x}" for tile in tiles) + f"]{{1,{most}}}$"


def calls_schema(tools: Collection[str], domain: Domain, grid: Grid) -> dict[str, Any]:
    wide, high = min(grid.width, _PATCH[0]), min(grid.height, _PATCH[1])
    row = {"type": "string", "pattern": _pattern(domain.tiles.values(), wide)}
    kinds = {
        "x": {"type": "integer", "minimum": 0, "maximum": grid.width - 1},
        "y": {"type": "integer", "minimum": 0, "maximum": grid.height - 1},
        "tile": one_of(domain.tiles),
        "rows": list_schema(row, high, least=1),
    }
    forms = [
        object_schema(
            {"tool": one_of(names)} | {name: kinds[name.rstrip("12")] for name in arguments}
        )
        for arguments in dict.fromkeys(_ARGUMENTS.values())
        if (names := [tool for tool in tools if _ARGUMENTS[tool] == arguments])
    ]
    return list_schema({"anyOf": forms}, MOST_OWN_CALLS, least=1)


def spelled(call: object) -> str:
    """As a person would type it. A model that ignores the schema may have done so itself."""
    if isinstance(call, str):
        return one_line(call)
    if not isinstance(call, dict) or not isinstance(
        tool := call.get("tool", call.get("name")), str
    ):
        raise BadCall('each call must be an object with a "tool".')
    nested = call.get("arguments", call.get("args"))
    given, tool = nested if isinstance(nested, dict) else call, one_line(tool, 30).lower()
    names = _ARGUMENTS.get(tool, ())
    if tool in AUTOMATIC and not given.keys() - {"tool", "name", "arguments", "args"}:
        return tool
    return " ".join([tool, *(_argument(tool, name, given.get(name)) for name in names)])


def calls_reply(texts: Sequence[str]) -> dict[str, Any] | None:
    """The other way round. None unless each is a tool's call with all its arguments."""
    calls = []
    for tool, *words in filter(None, (each.split() for text in texts for each in text.split(";"))):
        if tool not in _ARGUMENTS or len(words) != len(_ARGUMENTS[tool]):
            return None
        call: dict[str, Any] = {"tool": tool}
        for name, word in zip(_ARGUMENTS[tool], words, strict=True):
            call[name] = (
                word.split("/") if name == "rows" else int(word) if word.isdecimal() else word
            )
        calls.append(call)
    return {"calls": calls} if calls else None


def _argument(tool: str, name: str, value: object) -> str:
    if name == "rows":
        rows = value.split() if isinstance(value, str) else value
        if isinstance(rows, list) and rows and all(isinstance(row, str) for row in rows):
            return "/".join(row.replace(" ", "") for row in rows)
        raise BadCall(f'{tool} needs "rows": a list of rows of tile characters.')
    if name == "tile":
        if isinstance(value, str) and value.strip():
            return "_".join(value.split())
        raise BadCall(f'{tool} needs "tile": the name of a tile.')
    if type(value) in (int, float, str) and re.fullmatch(r"-?[0-9]{1,9}(\.0)?", str(value)):
        return str(value).removesuffix(".0")
    raise BadCall(f'{tool} needs "{name}": a whole number inside the level.')
