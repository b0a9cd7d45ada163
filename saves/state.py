"""An agent's state: typed models over a JSON tree, whose changes are stored as events.

Events branch with the turns, so a save can put any agent back at any turn.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any, TypeVar, cast

import msgspec

from kibitz.core.errors import BadInput
from kibitz.saves.jsontext import from_json, to_json

Address = tuple[str, ...]
_MOST_APPENDED = 4
_LARGE = 2000
_SCALARS = frozenset((str, int, float, bool, type(None)))


class Model(msgspec.Struct, omit_defaults=True):
    """A part of the state. Change it in place: `State` finds the differences, and records them.

    A field's name is its key in saves, so a renamed one keeps it: `msgspec.field(name="old")`.
    A dict's keys are text, and a value that is typed `Any` must be replaced to be changed.
    """


M = TypeVar("M", bound=Model)


@dataclass(slots=True)
class _Recorded:
    """How a value was when its changes were last recorded, so that most of it can be skipped."""

    packed: bytes | None = None
    is_busy: bool = False
    """It is large, and had changed. Packing it whole would most likely be for nothing."""
    parts: dict[str, "_Recorded"] = field(default_factory=dict)


class State:
    def __init__(self, tree: dict[str, Any] | None = None) -> None:
        self._tree: dict[str, Any] = tree or {}
        self._events: list[str] = []
        self._models: dict[tuple[type[Model], Address], tuple[Model, _Recorded]] = {}

    def model(self, kind: type[M], *address: str) -> M:
        """The one object for what lies there. From now on, only it may change those keys."""
        if (kind, address) not in self._models:
            try:
                model = msgspec.convert(self.get(address, {}), kind)
            except (msgspec.ValidationError, TypeError) as error:
                raise BadInput("The save is damaged", f"In the agent's state: {error}.") from None
            self._models[kind, address] = model, _Recorded(_packed(model))
        return cast(M, self._models[kind, address][0])

    @property
    def tree(self) -> dict[str, Any]:
        self._record_models()
        return self._tree

    @property
    def events(self) -> list[str]:
        """The changes since the last stored turn, each as JSON."""
        self._record_models()
        return self._events

    @property
    def recorded(self) -> int:
        """How many `events` there were at the last look."""
        return len(self._events)

    def stored(self) -> None:
        """Its events have just gone into a turn."""
        self._events = []

    def get(self, address: Address, default: Any = None) -> Any:
        """For what no model holds. It is not to be changed in place."""
        node: Any = self._tree
        for key in address:
            if key not in node:
                return default
            node = node[key]
        return node

    def set(self, address: Address, value: Any) -> None:
        """For what no model holds. None deletes."""
        if value is not None:
            self._differ(address, value, self.get(address), _Recorded())
        elif self.get(address) is not None:
            self._record("delete", address)

    def _record_models(self) -> None:
        for (_, address), (model, recorded) in self._models.items():
            self._differ(address, model, self.get(address, {}), recorded)

    def _differ(self, address: Address, new: Any, old: Any, recorded: _Recorded) -> None:
        has_parts = isinstance(new, Model | dict) and isinstance(old, dict)
        if not (recorded.is_busy and has_parts):
            before, recorded.packed = recorded.packed or _packed(old), _packed(new)
            if before and before == recorded.packed:
                return
        if not has_parts:
            recorded.parts.clear()
            recorded.is_busy = False
            self._replace(address, msgspec.to_builtins(new), old)
            return
        events = len(self._events)
        self._differ_in_parts(address, new, old, recorded.parts)
        was_busy, has_changed = recorded.is_busy, len(self._events) > events
        recorded.is_busy = has_changed and (was_busy or len(recorded.packed or b"") > _LARGE)
        if was_busy and not has_changed:
            recorded.packed = _packed(new)

    def _differ_in_parts(
        self, address: Address, new: Any, old: dict[str, Any], recorded: dict[str, _Recorded]
    ) -> None:
        if isinstance(new, Model):
            keys, defaults = _fields(type(new))
            values = zip(keys, msgspec.structs.astuple(new), defaults, strict=True)
            parts = {key: value for key, value, default in values if value != default}
            gone = [key for key in keys if key in old and key not in parts]
        elif list(old) == list(islice(parts := new, len(old))):
            gone = []
        else:
            kept, gone = [key for key in old if key in new], [key for key in old if key not in new]
            if kept != list(new)[: len(kept)]:  # The order of keys is part of the state.
                gone = list(old)
        for key in gone:
            recorded.pop(key, None)
            self._record("delete", (*address, key))
        for key, value in parts.items():
            if key not in old:
                self._record("set", (*address, key), msgspec.to_builtins(value))
            elif type(value) in _SCALARS:
                if value != old[key]:
                    recorded.pop(key, None)
                    self._replace((*address, key), value, old[key])
            elif (part := recorded.get(key)) is None:
                self._differ(
                    (*address, key), value, old[key], recorded.setdefault(key, _Recorded())
                )
            elif part.is_busy or part.packed is None or part.packed != _packed(value):
                self._differ((*address, key), value, old[key], part)

    def _replace(self, address: Address, new: Any, old: Any) -> None:
        new = from_json(to_json(new))
        if new == old:
            return
        # A list that has only grown at its end, and perhaps lost its start, is not stored again.
        for added in range(1, _MOST_APPENDED + 1) if type(new) is type(old) is list else ():
            if len(new) > added and new[:-added] == old[added - len(new) :]:
                for item in new[-added:]:
                    self._record("append", address, item, len(new))
                return
        self._record("set", address, new)

    def _record(self, *event: Any) -> None:
        # Going through JSON now makes the live state the very thing that a replay builds.
        self.apply(from_json(text := to_json(event)))
        self._events.append(text)

    def redo(self, events: Iterable[str]) -> None:
        """Apply events that belong to the turn being made, before any model is asked for."""
        for event in events:
            self.apply(from_json(event))
            self._events.append(event)

    def apply(self, event: list[Any]) -> None:
        verb, (*parents, key), *arguments = event
        node = self._tree
        for parent in parents:
            node = node.setdefault(parent, {})
        if verb == "set":
            node[key] = arguments[0]
        elif verb == "append":
            value, keep = arguments
            items = node.setdefault(key, [])
            items.append(value)
            if keep:
                del items[:-keep]
        elif verb == "delete":
            node.pop(key, None)
        else:
            raise ValueError(f"unknown event {verb!r}")


def _packed(value: Any) -> bytes | None:
    try:
        return msgspec.msgpack.encode(value)
    except (UnicodeEncodeError, OverflowError):  # Half a character, or a huge number.
        return None


@cache
def _fields(kind: type[Model]) -> tuple[list[str], list[Any]]:
    """Their keys, and their defaults."""
    fields = msgspec.structs.fields(kind)
    defaults = [
        each.default if each.default_factory is msgspec.NODEFAULT else each.default_factory()
        for each in fields
    ]
    return [each.encode_name for each in fields], defaults


def push(items: list[Any], item: Any, keep: int) -> None:
    """Append, and keep only the newest."""
    items.append(item)
    del items[:-keep]


def add_once(items: list[Any], item: Any, keep: int = 20) -> None:
    if item not in items:
        push(items, item, keep)


def count(counts: dict[str, int], key: str, amount: int = 1) -> None:
    counts[key] = counts.get(key, 0) + amount
