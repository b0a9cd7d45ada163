"""What sets the levels apart, and the builds that a seed picks from."""

from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Level:
    reaction: int
    """Loops between two looks at the game."""
    workers: int
    expansions: tuple[int, ...]
    """The second at which it wants each further base."""
    producers: int
    geysers: int
    tech: int
    """0: Zealots. 1: all that a Gateway makes. 2 and 3: the build's own buildings.
    One that adapts has every building, but at 2 its Robotics Bay comes late."""
    upgrades: int
    first_attack: int
    """In seconds."""
    wave: int
    """The supply that it attacks with. Each later wave is larger."""
    largest_army: int
    guard: int = 0
    """The army supply, for each minute, that it makes before it spends on anything but workers."""
    alert: bool = False
    """It scouts, uses chrono boost, answers what it sees, steps back from Zealots between shots,
    and backs out of a lost fight."""
    adapts: bool = False
    """It picks its plan and its units by what it has scouted."""
    micro: bool = False
    """It focuses its fire and pulls back its wounded, as the player's bot does."""
    raids: bool = False
    spells: bool = False


_adaptive = partial(Level, alert=True, adapts=True)


LEVELS = {
    1: Level(96, 12, (), 1, 0, 0, 0, 420, 10, 12),
    2: Level(80, 16, (), 2, 1, 1, 0, 390, 16, 20),
    3: Level(64, 19, (), 3, 1, 2, 0, 390, 24, 30),
    4: Level(48, 28, (220,), 4, 2, 2, 0, 420, 32, 42, 8),
    5: Level(32, 32, (200,), 5, 2, 2, 1, 480, 42, 52, 9, alert=True),
    6: Level(24, 44, (180, 600), 8, 3, 3, 2, 550, 58, 72, 10, alert=True),
    7: Level(16, 58, (160, 420, 660), 14, 5, 3, 3, 560, 96, 140, 10, alert=True),
    8: _adaptive(32, 44, (100, 480, 840), 9, 4, 2, 1, 600, 80, 92, 9),
    9: _adaptive(16, 50, (90, 420, 780), 11, 5, 2, 2, 600, 88, 100, 9, micro=True),
    10: _adaptive(
        16, 62, (80, 310, 690), 12, 6, 3, 3, 560, 110, 140, 9, micro=True, raids=True, spells=True
    ),
}


@dataclass(frozen=True)
class Build:
    name: str
    buildings: tuple[str, str]
    """For tech 2 and tech 3."""
    mix: dict[str, float]
    """Shares of the army's supply."""


BUILDS = (
    Build(
        "gateway",
        ("TwilightCouncil", "RoboticsFacility"),
        {"Zealot": 4, "Stalker": 4, "Adept": 1, "Immortal": 2},
    ),
    Build(
        "robotics",
        ("RoboticsFacility", "RoboticsBay"),
        {"Zealot": 3, "Stalker": 4, "Immortal": 3, "Colossus": 1},
    ),
    Build(
        "stargate",
        ("Stargate", "FleetBeacon"),
        {"Zealot": 4, "Stalker": 3, "VoidRay": 3, "Carrier": 1},
    ),
)
