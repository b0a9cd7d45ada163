"""How a match is set up. It is stored in the save, as the options of its `GameSpec`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlsplit

from kibitz.games.errors import BadGame
from kibitz.games.protocol import EDITION, GameInfo, Restores

KIND = "starcraft"
ARENA = "arena"
"""As a source. The others are an install's folder and a running client's address."""
RACES = ("protoss", "terran", "zerg", "random")
CLIENT_LEVELS = 10
"""The arena has as many."""
MICRO_EDITION = 3
"""The first in which the army casts and micros, and the arena has spells."""
INTERVALS = (2, 120)


@dataclass(frozen=True)
class MatchRules:
    level: int = 3
    map: str = ""
    opponent_race: str = "protoss"
    realtime: bool = False
    interval: int = 10
    """Game seconds between decisions, when nothing calls for one sooner."""

    @classmethod
    def of(cls, options: Mapping[str, Any], source: str) -> "MatchRules":
        rules = cls(**{key: options[key] for key in asdict(cls()) if key in options})
        if fault := rules._fault(source == ARENA):
            raise BadGame("That match cannot be played", fault)
        return rules

    def _fault(self, arena: bool) -> str:
        race = self.opponent_race
        if not 1 <= self.level <= CLIENT_LEVELS:
            who = "The practice arena" if arena else "StarCraft II"
            return f"{who} has levels 1 to {CLIENT_LEVELS}, not {self.level}."
        if race not in RACES:
            return f"The opponent's race is one of {', '.join(RACES)}, not {race!r}."
        if arena and race not in ("protoss", "random"):
            return f"The practice arena has only Protoss. {race.title()} need the game."
        if not INTERVALS[0] <= self.interval <= INTERVALS[1]:
            return f"The interval is {INTERVALS[0]} to {INTERVALS[1]} s, not {self.interval}."
        return ""

    def describe(self, source: str) -> GameInfo:
        """All that is known before the match starts."""
        level = f"level {self.level}" + ", real time" * self.realtime
        if source == ARENA:
            about = "starcraft-arena", "Practice arena", f"{level}, scripted opponent"
        else:
            where = self.map.rpartition("/")[2].removesuffix(".SC2Map")
            words = ", ".join(filter(None, [f"{self.opponent_race.title()} {level}", where]))
            about = KIND, "StarCraft II", words
        return GameInfo(*about, None, Restores.REPLAY, about[0])


def opponent_name(edition: int) -> str:
    """The protocol has no field for an edition, so the computer player's name asks for one."""
    return f"edition {edition}"


def edition_named(name: str) -> int:
    return next((each for each in range(1, EDITION) if name == opponent_name(each)), EDITION)


def is_address(source: str) -> bool:
    return source.startswith(("ws://", "wss://"))


def address_of(given: str) -> str:
    """`host:port`, a port alone, or a whole URL."""
    text = given.strip()
    text = f"127.0.0.1:{text.lstrip(':')}" if text.lstrip(":").isdecimal() else text
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"ws://{text}")
        scheme = {"http": "ws", "https": "wss"}.get(url.scheme, url.scheme)
        if scheme in ("ws", "wss") and url.hostname and url.port:
            return f"{scheme}://{url.netloc}{url.path.rstrip('/') or '/sc2api'}"
    cause = f"{given!r} is not like ws://127.0.0.1:8167/sc2api or host:port."
    raise BadGame("Bad StarCraft II address", cause)
