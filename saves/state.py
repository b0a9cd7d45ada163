"""An agent's state: a JSON tree that changes only by events, so that it branches with the turns."""

from collections.abc import Iterable
from typing import Any

from kibitz.saves.jsontext import from_json, to_json

Address = tuple[str, ...]


class State:
    """What `get` returns is not to be changed in place: only events are saved."""

    def __init__(self, tree: dict[str, Any] | None = None) -> None:
        self.tree: dict[str, Any] = tree or {}
        self.events: list[str] = []
        """The changes since the last stored turn, each as JSON."""
        self.revision = 0
        """Grows with every change, so that what is worked out from the state can be kept."""

    def get(self, address: Address, default: Any = None) -> Any:
        node: Any = self.tree
        for key in address:
            if key not in node:
                return default
            node = node[key]
        return node

    def set(self, address: Address, value: Any) -> None:
        if value is None or self.get(address) != value:
            self._record("set", address, value)

    def add(self, address: Address, amount: float = 1) -> None:
        if amount:
            self._record("set", address, self.get(address, 0) + amount)

    def append(self, address: Address, value: Any, keep: int = 0) -> None:
        """Add to a list; with `keep`, only that many of the newest items stay."""
        self._record("append", address, value, keep)

    def delete(self, address: Address) -> None:
        if self.get(address) is not None:
            self._record("delete", address)

    def become(self, address: Address, value: Any) -> None:
        """As `set`, but only the differences are recorded. None deletes."""
        old = self.get(address)
        if value is None:
            self.delete(address)
        elif not (isinstance(old, dict) and isinstance(value, dict)):
            self.set(address, value)
        elif old != value or list(old) != list(value):
            kept = [key for key in old if key in value]
            if kept != list(value)[: len(kept)]:  # The order of keys is part of the state.
                self._record("set", address, value)
                return
            for key in [*(key for key in old if key not in value), *value]:
                self.become((*address, key), value.get(key))

    def _record(self, *event: Any) -> None:
        # Going through JSON now makes the live state the very thing that a replay builds.
        self.redo([to_json(event)])

    def redo(self, events: Iterable[str]) -> None:
        """Apply events that belong to the turn being made."""
        for event in events:
            self.apply(from_json(event))
            self.events.append(event)

    def apply(self, event: list[Any]) -> None:
        verb, (*parents, key), *arguments = event
        self.revision += 1
        node = self.tree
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
