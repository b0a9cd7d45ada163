"""The present moment as the agent knows it: where it is, what it holds, what is in sight.

All of this is true of one life only, and goes back with a rewind.
"""

from typing import Any

from kibitz.agents.adventure import belongings, reading
from kibitz.agents.adventure.affordances import suits
from kibitz.agents.adventure.atlas import Atlas
from kibitz.agents.adventure.lore import Lore
from kibitz.agents.adventure.ruts import Ruts
from kibitz.agents.adventure.tries import HANDS, Tries
from kibitz.saves.state import State

_NOW = "scene"


class Scene:
    def __init__(self, state: State) -> None:
        self.state = state
        self.atlas = Atlas(state)
        self.lore = Lore(state)
        self.ruts = Ruts(state)

    def get(self, key: str, default: Any = None) -> Any:
        return self.state.get((_NOW, key), default)

    def set(self, key: str, value: Any) -> None:
        """A false value removes the key."""
        if value:
            self.state.set((_NOW, key), value)
        else:
            self.state.delete((_NOW, key))

    def put(self, key: str, entry: str, value: Any) -> None:
        if value is None:
            self.state.delete((_NOW, key, entry))
        else:
            self.state.set((_NOW, key, entry), value)

    def begin_again(self) -> None:
        self.state.delete((_NOW,))

    @property
    def room(self) -> str:
        return str(self.get("room", ""))

    @property
    def description(self) -> str:
        return str(self.atlas.room(self.room).get("description", ""))

    @property
    def score(self) -> int:
        return int(self.get("score", 0))

    @property
    def dark(self) -> bool:
        return bool(self.get("dark"))

    @property
    def carried(self) -> list[str]:
        return list(self.get("carried", ()))

    def holds(self, thing: str) -> bool:
        return any(reading.same_thing(thing, each) for each in self.get("carried", ()))

    @property
    def lights(self) -> list[str]:
        """The held things that give light, or should if they are lit."""
        known, spent = self.lore.get("lights", {}), self.get("burnt_out", ())
        return [
            thing
            for thing in self.get("carried", ())
            if (reading.noun(thing) in known or suits(thing, "light")) and thing not in spent
        ]

    def things_in(self, room: str) -> dict[str, bool]:
        """What should be in sight there and not in hand, and whether each seems to lie loose."""
        left = self.get("left", {})
        known = self.atlas.room(room)
        seen = known.get("things", {})
        if revealed := known.get("revealed_by"):
            tries = self.tries(room)
            done = tries.named(tries.done)
            seen = {k: v for k, v in seen.items() if k not in revealed or revealed[k] in done}
        here = {thing: True for thing, where in left.items() if where == room}
        moved = (*self.get("carried", ()), *left)
        nouns = {word for thing in moved for word in thing.split()}
        return {
            thing: loose
            for thing, loose in seen.items()
            if reading.noun(thing) not in nouns
            or not any(reading.same_thing(thing, each) for each in moved)
        } | here

    @property
    def things(self) -> dict[str, bool]:
        return self.things_in(self.room)

    def tries(self, room: str | None = None) -> Tries:
        return Tries(self.state, self.room if room is None else room)

    def home_of(self, command: str) -> str:
        """Where a try is kept: a command about one held thing does the same anywhere."""
        verb, *words = command.split() or [""]
        alone = not {"with", "to", "in", "into", "at", "on", "about"} & set(words[1:-1])
        named = belongings.named_in(command, [*self.carried, *self.things])
        held = bool(named) and named[0] in self.carried
        return HANDS if held and alone and verb not in ("drop", "take") else self.room

    def facts(self) -> dict[str, Any]:
        rut = self.ruts.now
        return {
            "dark": self.dark,
            "died": self.get("died", False),
            "stale_turns": self.get("stale", 0),
            "same_answers": self.get("same", 0),
            "carrying": len(self.carried),
            "stuck": rut.kind if rut else "",
            "rooms": len(self.atlas.rooms),
        }
