"""Reading a playbook, and saying at which line and why if it is broken."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from kibitz.agents.expression import Expression, suggestion
from kibitz.agents.kinds import KINDS, Kind, kind_named
from kibitz.agents.playbook.format import ANY_STATE, Playbook, Tactic, Variable, Way
from kibitz.saves.errors import BadInput
from kibitz.saves.plaintext import straighten
from kibitz.saves.textfile import read_text

MAX_BYTES = 64 * 1024

Place = Sequence[str | int]
_PARTS: dict[str, type[BaseModel]] = {"states": Tactic, "transitions": Way, "variables": Variable}


class BrokenPlaybook(BadInput):
    def __init__(self, origin: str, faults: Sequence[tuple[int, str]]) -> None:
        lines = (f"{origin}, line {line}: {cause}" for line, cause in sorted(faults)[:10])
        super().__init__("The playbook is broken", "\n".join(lines))


def read_playbook(path: Path) -> str:
    return read_text(path, "playbook", MAX_BYTES)


def fact_samples(playbook: Playbook, kind: Kind) -> dict[str, Any]:
    """A value of the right type for every name that a guard may use."""
    general = {"turn": 0, "score": 0, "tactic": "", "turns_in_tactic": 0}
    return dict.fromkeys(playbook.variables, "") | general | dict(kind.facts)


def fact_choices(playbook: Playbook) -> dict[str, list[str]]:
    """All that a name can be, where that is known."""
    variables = {name: [*each.choices] for name, each in playbook.variables.items() if each.choices}
    return variables | {"tactic": list(playbook.states)}


@lru_cache(maxsize=16)
def parse_playbook(text: str, origin: str, game: str | None = None) -> Playbook:
    root = _compose(text, origin)
    try:
        playbook = Playbook.model_validate(_data(root, origin, [0]))
    except ValidationError as error:
        faults = [(fault["loc"], _explain(fault)) for fault in error.errors()]
        raise BrokenPlaybook(origin, [(_line(root, at), why) for at, why in faults]) from None
    if found := [(_line(root, place), cause) for place, cause in _faults(playbook, game)]:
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
        part = Playbook if len(place) == 1 else _PARTS[place[0]]
        keys = [field.alias or name for name, field in part.model_fields.items()]
        return f"unknown key {key}. {suggestion(key, keys)}"
    if key == "[key]":
        return f"{place[-2]!r} is not a name: use up to 30 letters, digits, spaces, - and _."
    if fault["type"] in ("model_type", "dict_type"):
        return f"{key} needs indented `key: value` lines."
    if fault["type"] == "string_type":
        return f"{key} must be text. If it holds a colon, put it in quotes."
    return f"{key}: {fault['msg'][0].lower()}{fault['msg'][1:]}."


def _faults(playbook: Playbook, game: str | None) -> Iterator[tuple[Place, str]]:
    if playbook.game not in ([game] if game else KINDS):
        yield ["game"], f"it is for {playbook.game}, not for {game or ' or '.join(KINDS)}."
        return
    kind = kind_named(playbook.game)
    mistakes = [*_unknown_names(playbook, kind), *_bad_guards(playbook, kind)]
    yield from mistakes or _unreachable(playbook)


def _unknown_names(playbook: Playbook, kind: Kind) -> Iterator[tuple[Place, str]]:
    states = list(playbook.states)
    uses: list[tuple[Place, str, str, Sequence[str]]] = [
        (["start"], playbook.start, "state", states)
    ]
    for name, tactic in playbook.states.items():
        for key, actions in (("prefer", tactic.prefer), ("may", tactic.may)):
            uses += [(["states", name, key], each, "action", kind.actions) for each in actions]
    for at, way in enumerate(playbook.transitions):
        uses.append((["transitions", at, "to"], way.to, "state", states))
        sources = [*states, ANY_STATE]
        uses += [(["transitions", at, "from"], each, "state", sources) for each in way.sources]
    for name, variable in playbook.variables.items():
        if variable.choices and variable.start:
            uses.append((["variables", name, "start"], variable.start, "choice", variable.choices))
    for place, word, what, known in uses:
        if word not in known:
            yield place, f"there is no {what} {word}. {suggestion(word, known)}"
    if ANY_STATE in states:
        yield ["states", ANY_STATE], f"{ANY_STATE} means every state, so it cannot name one."


def _bad_guards(playbook: Playbook, kind: Kind) -> Iterator[tuple[Place, str]]:
    samples, choices = fact_samples(playbook, kind), fact_choices(playbook)
    for at, way in enumerate(playbook.transitions):
        if way.guard:
            try:
                Expression(way.guard, samples).check_choices(choices)
            except ValueError as error:
                yield ["transitions", at, "guard"], f"bad guard: {error}"
        elif way.hard:
            yield ["transitions", at, "hard"], "only a transition with a guard can be hard."


def _unreachable(playbook: Playbook) -> Iterator[tuple[Place, str]]:
    reached = [playbook.start]
    for state in reached:
        reached += {way.to for way in playbook.transitions if way.leaves(state)} - set(reached)
    for state in playbook.states:
        if state not in reached:
            yield ["states", state], f"no transition leads from {playbook.start} to {state}."
