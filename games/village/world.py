"""What a world's YAML may say. docs/worlds.md explains each key."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

KIND, VISITOR, COINS = "village", "visitor", "coins"
DAY = 24 * 60
UNITS = ("recall", "mood", "intent", "plan", "reply", "check")

Id = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,29}$")]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
Time = Annotated[str, StringConstraints(pattern=r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$")]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Goods = dict[Id, Count]


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Ids = Annotated[list[Id], BeforeValidator(_as_list)]
Lines = Annotated[list[Words], BeforeValidator(_as_list)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Place(Section):
    name: Words
    about: Words
    leads: Ids = []
    """The way back is there too."""
    has: Goods = {}


class Item(Section):
    price: Count = 1
    made_at: Id | None = None
    made_of: Goods = {}
    minutes: Annotated[int, Field(ge=1, le=600)] = 30
    plural: Words | None = None
    edible: bool = False


class Knowledge(Section):
    says: Words
    fact: Words | None = None
    secret: bool = False
    importance: Annotated[float, Field(gt=0, le=1)] = 0.7


class Quest(Section):
    says: Words
    wants: Goods = Field(min_length=1)
    pays: Goods = {}


class Character(Section):
    name: Annotated[Words, StringConstraints(max_length=40)]
    role: Words
    persona: Words
    voice: Words = "Plain words."
    sayings: Lines = []
    at: Id
    coins: Count = 10
    has: Goods = {}
    sells: Ids = []
    buys: Ids = []
    routine: dict[Time, Words] = {}
    goals: Lines = []
    knows: list[Knowledge] = []
    quests: dict[Id, Quest] = {}
    forgetting: Annotated[float, Field(ge=0, le=2)] = 0.3
    model: str = ""
    playbook: str = "villager"
    """A shipped one's name, or a file's. In a save it is the text."""
    memory: str = ""
    units: Ids = list(UNITS)


class World(Section):
    name: Annotated[Words, StringConstraints(max_length=60)]
    about: Words
    starts: Time = "08:00"
    places: dict[Id, Place] = Field(min_length=1, max_length=30)
    items: dict[Id, Item] = Field({}, max_length=60)
    characters: dict[Id, Character] = Field(min_length=1, max_length=20)
    """One is the `visitor`, whom a person plays at first."""
    facts: Lines = []
    rules: str = ""
    wording: dict[Id, Words] = {}
    skills: dict[Words, Lines] = {}

    @cached_property
    def names(self) -> dict[str, str]:
        """What everything is called, by its id."""
        items = {key: key.replace("_", " ") for key in self.items}
        return items | {key: each.name for key, each in (self.places | self.characters).items()}

    @cached_property
    def quests(self) -> dict[str, tuple[str, Quest]]:
        """Each with its giver."""
        return {
            key: (who, quest)
            for who, each in self.characters.items()
            for key, quest in each.quests.items()
        }

    def neighbours(self, place: str) -> list[str]:
        own = self.places[place].leads
        return [key for key, each in self.places.items() if key in own or place in each.leads]

    def distances(self, start: str) -> dict[str, int]:
        steps, order = {start: 0}, [start]
        for place in order:
            order += (ahead := [each for each in self.neighbours(place) if each not in steps])
            steps |= dict.fromkeys(ahead, steps[place] + 1)
        return steps

    def counted(self, item: str, count: int) -> str:
        if item == COINS:
            return f"{count} coin{'s' * (count != 1)}"
        return f"{count} {(count != 1 and self.items[item].plural) or self.names[item]}"

    def listed(self, goods: dict[str, int]) -> str:
        parts = (self.counted(item, count) for item, count in goods.items() if count)
        return ", ".join(parts) or "nothing"


def minutes_of(time: str) -> int:
    hours, minutes = time.split(":")
    return int(hours) * 60 + int(minutes)


def time_in_words(clock: int) -> str:
    return f"Day {clock // DAY + 1}, {clock // 60 % 24:02}:{clock % 60:02}"
