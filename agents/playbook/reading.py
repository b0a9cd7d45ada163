"""Reading a playbook, and saying at which line and why if it is broken."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from kibitz.agents.expression import suggestion
from kibitz.agents.playbook.checking import Place, faults
from kibitz.agents.playbook.format import COMPOSITES, Node, Playbook, Tactic, Variable, Way
from kibitz.saves.errors import BadInput
from kibitz.saves.plaintext import straighten
from kibitz.saves.textfile import read_text

MAX_BYTES = 64 * 1024

_PARTS: dict[str, type[BaseModel]] = {"states": Tactic, "transitions": Way, "variables": Variable}


class BrokenPlaybook(BadInput):
    def __init__(self, origin: str, faults: Sequence[tuple[int, str]]) -> None:
        lines = (f"{origin}, line {line}: {cause}" for line, cause in sorted(set(faults))[:10])
        super().__init__("The playbook is broken", "\n".join(lines))


def read_playbook(path: Path) -> str:
    return read_text(path, "playbook", MAX_BYTES)


@lru_cache(maxsize=16)
def parse_playbook(text: str, origin: str, game: str | None = None) -> Playbook:
    root = _compose(text, origin)
    try:
        playbook = Playbook.model_validate(_data(root, origin, [0]))
    except ValidationError as error:
        wrong = [(fault["loc"], _explain(fault)) for fault in error.errors()]
        raise BrokenPlaybook(origin, [(_line(root, at), why) for at, why in wrong]) from None
    if found := [(_line(root, place), cause) for place, cause in faults(playbook, game)]:
        raise BrokenPlaybook(origin, found)
    return playbook


def _compose(text: str, origin: str) -> yaml.Node:
    # The plain loader leaves every value as text, so `no` and `on` stay words.
    # Curly quotes may be YAML's own quotes, or may stand inside them; try both readings.
    for attempt in (straighten(text), text):
        try:
            root: yaml.Node | None = yaml.compose(attempt, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            began = error.context_mark
            context = f" ({error.context} from line {began.line + 1})" if began else ""
            fault = (mark.line + 1 if mark else 1, f"not valid YAML: {error.problem}{context}.")
        except yaml.reader.ReaderError as error:
            fault = (attempt.count("\n", 0, error.position) + 1, "it holds a control character.")
        except RecursionError:
            fault = (1, "it is nested too deeply.")
        else:
            if isinstance(root, yaml.MappingNode):
                return root
            fault = (1, "a playbook is YAML with the keys name, start and states.")
    raise BrokenPlaybook(origin, [fault])


def _data(node: yaml.Node, origin: str, seen: list[int], depth: int = 0) -> Any:
    seen[0] += 1
    if seen[0] > MAX_BYTES or depth > 40:
        raise BrokenPlaybook(origin, [(node.start_mark.line + 1, "it is nested too deeply.")])
    if isinstance(node, yaml.SequenceNode):
        return [_data(item, origin, seen, depth + 1) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return straighten(node.value)
    found = {}
    for key, value in node.value:
        name = str(_data(key, origin, seen, depth + 1))
        if name in found:
            raise BrokenPlaybook(origin, [(key.start_mark.line + 1, f"{name} is given twice.")])
        found[name] = _data(value, origin, seen, depth + 1)
    # A key with nothing after it is as good as left out.
    return {name: value for name, value in found.items() if value != ""}


def _line(node: yaml.Node, place: Place) -> int:
    line = node.start_mark.line
    for step in place:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == step:
                    node, line = value, key.start_mark.line
                    break
    return int(line) + 1


def _explain(fault: Mapping[str, Any]) -> str:
    place = fault["loc"]
    key = next(step for step in reversed(place) if isinstance(step, str))
    if fault["type"] == "missing":
        return f"{key} is missing."
    if fault["type"] == "extra_forbidden":
        in_tree = "tree" in (place[0], *place[2:-1]) and len(place) > 1
        part = Node if in_tree else Playbook if len(place) == 1 else _PARTS[place[0]]
        keys = [field.alias or name for name, field in part.model_fields.items()]
        return f"unknown key {key}. {suggestion(key, keys)}"
    if key == "[key]":
        return f"{place[-2]!r} is not a name: use up to 30 letters, digits, spaces, - and _."
    if fault["type"] in ("model_type", "dict_type"):
        return f"{key} needs indented `key: value` lines."
    if fault["type"] == "list_type" and key in COMPOSITES:
        return f"{key} needs a list of nodes, each beginning with a dash."
    if fault["type"] == "string_type":
        return f"{key} must be text. If it holds a colon, put it in quotes."
    return f"{key}: {fault['msg'][0].lower()}{fault['msg'][1:]}."
