"""All that the agent knows of a story: the map, the present moment, its skills and its plan."""

from itertools import repeat

import msgspec

from kibitz.agents.adventure.language import inventory, prose
from kibitz.agents.adventure.language.affordances import suits
from kibitz.agents.adventure.world.room import Room
from kibitz.agents.adventure.world.scene import Deed, Scene
from kibitz.agents.adventure.world.story import Story
from kibitz.agents.adventure.world.tries import HANDS, Tries
from kibitz.agents.orders.commands import noun_of
from kibitz.saves.state import Model


class Skill(Model):
    name: str
    room: str
    steps: list[Deed]
    points: int = 0
    long: list[Deed] = []
    """Every deed since the points before it."""
    taken: list[str] = []
    failures: int = 0
    deaths: int = 0


class Plan(Model):
    puzzles: list[str] = []
    goal: str = ""
    steps: list[str] = []
    done: int = 0
    """How many steps lie behind, played or passed over."""
    played: list[int] = []
    passed: int = 0
    """How often the next step has been passed over."""
    made_at: int = 0
    discoveries: int = -1
    wait: int = 0
    """Turns until the next plan. With 0, none has been made."""

    @property
    def remaining(self) -> list[str]:
        return self.steps[self.done :]


class World(Model):
    rooms: dict[str, Room] = {}
    hands: Room = msgspec.field(default_factory=Room)
    story: Story = msgspec.field(default_factory=Story, name="lore")
    scene: Scene = msgspec.field(default_factory=Scene)
    skills: dict[str, Skill] = {}
    fetches: dict[str, Skill] = {}
    """For each noun, how to get hold of it."""
    plan: Plan = msgspec.field(default_factory=Plan)

    def room(self, key: str) -> Room:
        """A blank one for a key that is not on the map."""
        return self.rooms.get(key) or Room()

    @property
    def here(self) -> Room:
        return self.room(self.scene.room)

    def name(self, key: str) -> str:
        return key if (name := self.room(key).name) is None else name

    def label(self, key: str) -> str:
        """Look-alikes are numbered: Forest, Forest 2."""
        room = self.room(key)
        name = room.name or ("" if key.startswith("#") else key) or "Unnamed place"
        return f"{name} {room.twin}" if room.twin > 1 else name

    def called(self, name: str) -> list[str]:
        return [key for key in self.rooms if self.name(key) == name]

    def look_alikes(self, key: str) -> list[str]:
        """The rooms with this one's name and description, itself among them."""
        signs = self.room(key).signs
        return [each for each in self.called(self.name(key)) if self.rooms[each].signs == signs]

    def destination(self, command: str) -> list[str]:
        """The rooms that "go to the kitchen" could mean: by their label, else by their name."""
        if not (place := prose.walked_to(command)):
            return []
        exact = [key for key in self.rooms if prose.spoken(self.label(key)) == place]
        return exact or [k for k, r in self.rooms.items() if prose.spoken(r.name or "") == place]

    def add_room(self, name: str, number: int | None = None) -> str:
        key = f"#{number}" if number else f"{name}/{len(self.rooms)}"
        self.rooms[key] = Room(name, len(self.called(name)) + 1)
        return key

    def link(self, source: str, command: str, to: str) -> None:
        exits, back = self.room(source).exits, prose.OPPOSITE.get(command)
        old, exits[command] = exits.get(command), to
        if back and old and old != to and self.room(old).back.get(back) == source:
            del self.rooms[old].back[back]
        if back and to != source:
            self.room(to).back[back] = source

    def holds(self, thing: str) -> bool:
        return any(map(prose.same_thing, repeat(thing), self.scene.carried))

    @property
    def lights(self) -> list[str]:
        """The held things that give light, or should if they are lit."""
        return [
            thing
            for thing in self.scene.carried
            if noun_of(thing) in self.story.lights or suits(thing, "light")
            if thing not in self.scene.burnt_out
        ]

    def things_in(self, key: str) -> dict[str, bool]:
        """What should be in sight there and not in hand, and whether each seems to lie loose."""
        left, room = self.scene.left, self.room(key)
        seen = room.things
        if revealed := room.revealed_by:
            tries = self.tries(key)
            done = tries.named(tries.done)
            seen = {k: v for k, v in seen.items() if k not in revealed or revealed[k] in done}
        moved = (*self.scene.carried, *left)
        nouns = set(" ".join(moved).split())
        return {
            thing: loose
            for thing, loose in seen.items()
            if noun_of(thing) not in nouns or not any(map(prose.same_thing, repeat(thing), moved))
        } | {thing: True for thing, where in left.items() if where == key}

    @property
    def things(self) -> dict[str, bool]:
        return self.things_in(self.scene.room)

    def things_named(self, command: str) -> list[str]:
        return inventory.named_in(command, list(self.things))

    def tries(self, key: str | None = None) -> Tries:
        key = self.scene.room if key is None else key
        return Tries(key, self.hands if key == HANDS else self.room(key), self.scene)

    def tries_for(self, command: str) -> Tries:
        """Where its try is kept: a command about one held thing does the same anywhere."""
        verb, *words = command.split() or [""]
        alone = not {"with", "to", "in", "into", "at", "on", "about"} & set(words[1:-1])
        if verb == "ask":  # People go about.
            return self.tries(HANDS)
        named = inventory.named_in(command, [*self.scene.carried, *self.things])
        held = bool(named) and named[0] in self.scene.carried
        alone = alone or (len(named) == 2 and all(each in self.scene.carried for each in named))
        return self.tries(HANDS if held and alone and verb not in ("drop", "take") else None)
