"""The village at one moment. It is each observation's `state`, and the snapshot."""

import msgspec

from kibitz.games.village.world import COINS, VISITOR, World, minutes_of

OFFERED, TAKEN, DONE = "offered", "taken", "done"


class Person(msgspec.Struct):
    place: str
    has: dict[str, int]
    """Coins too."""
    free_at: int
    asleep: bool = False
    talks_to: str = ""
    is_idle: bool = False
    """It is only waiting, or at work that it can leave."""


class QuestProgress(msgspec.Struct):
    status: str
    who: str
    brought: dict[str, int] = {}


class Event(msgspec.Struct, omit_defaults=True):
    verb: str
    actor: str
    text: str
    """As a bystander would tell it."""
    place: str
    witnesses: list[str]
    other: str = ""
    thing: str = ""
    words: str = ""
    count: int = 0
    """Where the command gave one."""


class VillageState(msgspec.Struct):
    clock: int
    """In minutes, from the first midnight."""
    people: dict[str, Person]
    lying: dict[str, dict[str, int]]
    played: str = VISITOR
    """Whom a person's commands are for."""
    answering: str = ""
    """Who has been spoken to, and so moves next."""
    quests: dict[str, QuestProgress] = {}
    turn: int = 0
    began: int = 0
    """The clock when the last turn was played."""
    events: list[Event] = []
    text: str = ""

    @classmethod
    def initial(cls, world: World) -> "VillageState":
        clock = minutes_of(world.starts)
        people = {
            key: Person(each.at, {COINS: each.coins, **each.has}, clock)
            for key, each in world.characters.items()
        }
        return cls(clock, people, {key: dict(each.has) for key, each in world.places.items()})

    def copy(self) -> "VillageState":
        return msgspec.json.decode(msgspec.json.encode(self), type=VillageState)

    @property
    def next(self) -> str:
        """Whose move it is: whoever has been spoken to, or else whoever is free first."""
        return self.answering or min(
            self.people, key=lambda k: (self.people[k].free_at, k != self.played)
        )

    def company(self, who: str) -> list[str]:
        """The others who are there, and awake."""
        place = self.people[who].place
        return [k for k, p in self.people.items() if p.place == place and k != who and not p.asleep]
