"""YAML that a person has written, and saying at which line and why if it is broken."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from kibitz.core.errors import BadInput
from kibitz.core.plaintext import straighten, suggestion

M = TypeVar("M", bound=BaseModel)
Place = Sequence[str | int]
Fault = tuple[Place, str]
_MOST_NODES, _DEEPEST = 64 * 1024, 40


class YamlFile:
    def __init__(self, text: str, origin: str, what: str, keys: str) -> None:
        """`keys` names the main ones, for a file that has none."""
        self._origin, self._title, self._nodes = origin, f"The {what} is broken", 0
        self._root = self._compose(text, f"a {what} is YAML with the keys {keys}.")
        self.data: dict[str, Any] = self._data(self._root)

    def at_lines(self, faults: Iterable[tuple[int, str]]) -> BadInput:
        lines = (
            f"{self._origin}, line {line}: {cause}" for line, cause in sorted(set(faults))[:10]
        )
        return BadInput(self._title, "\n".join(lines))

    def check(self, faults: Iterable[Fault]) -> None:
        if found := [(self.line(place), cause) for place, cause in faults]:
            raise self.at_lines(found)

    def validated(
        self, model: type[M], explain: Callable[[Mapping[str, Any]], str] = lambda fault: ""
    ) -> M:
        """`explain` may have better words for one of pydantic's faults."""
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            wrong = [
                (self.line(f["loc"]), explain(f) or _explain(f, model)) for f in error.errors()
            ]
            raise self.at_lines(wrong) from None

    def _compose(self, text: str, expected: str) -> yaml.Node:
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
                fault = (
                    attempt.count("\n", 0, error.position) + 1,
                    "it holds a control character.",
                )
            except RecursionError:
                fault = (1, "it is nested too deeply.")
            else:
                if isinstance(root, yaml.MappingNode):
                    return root
                fault = (1, expected)
        raise self.at_lines([fault])

    def _data(self, node: yaml.Node, depth: int = 0) -> Any:
        self._nodes += 1
        if self._nodes > _MOST_NODES or depth > _DEEPEST:
            raise self.at_lines([(node.start_mark.line + 1, "it is nested too deeply.")])
        if isinstance(node, yaml.SequenceNode):
            return [self._data(item, depth + 1) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return straighten(node.value)
        found = {}
        for key, value in node.value:
            name = str(self._data(key, depth + 1))
            if name in found:
                raise self.at_lines([(key.start_mark.line + 1, f"{name} is given twice.")])
            found[name] = self._data(value, depth + 1)
        # A key with nothing after it is as good as left out.
        return {name: value for name, value in found.items() if value != ""}

    def line(self, place: Place) -> int:
        node, line = self._root, self._root.start_mark.line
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


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _keys_at(model: type[BaseModel], place: Place) -> list[str]:
    steps = iter(place)
    for step in steps:
        field = model.model_fields.get(str(step))
        if field and (inner := _model_in(field.annotation)):
            model = inner
            if getattr(field.annotation, "__origin__", None) is dict:
                next(steps, None)
    return [field.alias or name for name, field in model.model_fields.items()]


def _explain(fault: Mapping[str, Any], model: type[BaseModel]) -> str:
    place = fault["loc"]
    key = next(step for step in reversed(place) if isinstance(step, str))
    if fault["type"] == "missing":
        return f"{key} is missing."
    if fault["type"] == "extra_forbidden":
        return f"unknown key {key}. {suggestion(key, _keys_at(model, place[:-1]))}"
    if fault["type"] in ("model_type", "dict_type"):
        return f"{key} needs indented `key: value` lines."
    if fault["type"] == "string_type":
        return f"{key} must be text. If it holds a colon, put it in quotes."
    return f"{key}: {fault['msg'][0].lower()}{fault['msg'][1:]}."
