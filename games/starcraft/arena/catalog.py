"""The arena's units, buildings and upgrades, with the ids and figures of StarCraft II 5.0.

Times are in game loops. Speeds and weapon periods are per 16 loops, as the game's data has them.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

LIGHT, ARMORED, BIOLOGICAL, MECHANICAL, PSIONIC, MASSIVE, STRUCTURE = 1, 2, 3, 4, 6, 7, 8
GROUND, AIR, ANY = 1, 2, 3
MOST_SUPPLY = 200
POWER_RADIUS = 6.5


class Ability(IntEnum):
    """Those that make nothing."""

    SMART = 1
    STOP = 4
    MOVE = 16
    HOLD = 18
    ATTACK = 23
    GUARDIAN_SHIELD = 76
    FEEDBACK = 140
    RALLY = 195
    RALLY_NEXUS = 207
    GATHER = 298
    RETURN = 299
    STORM = 1036
    BLINK = 1442
    TO_WARP_GATE = 1518
    MERGE = 1766
    MERGING = 1767
    ALIGNMENT = 2393
    CHRONO = 3755


GENERAL = {
    3665: Ability.STOP,
    3666: Ability.GATHER,
    3667: Ability.RETURN,
    3673: Ability.RALLY,
    3674: Ability.ATTACK,
    3687: Ability.BLINK,
    3690: Ability.RALLY_NEXUS,
    3793: Ability.HOLD,
    3794: Ability.MOVE,
}
"""The ids that bots send, whatever the unit."""


@dataclass(frozen=True)
class Weapon:
    targets: int
    damage: float
    attacks: int
    range: float
    period: float
    bonus: tuple[int, float] = (0, 0)
    per_upgrade: float = 1
    splash: float = 0


@dataclass(frozen=True, eq=False)
class Kind:
    id: int
    name: str
    ability: int = 0
    made_by: str = ""
    needs: str = ""
    minerals: int = 0
    gas: int = 0
    supply: int = 0
    loops: int = 0
    health: int = 0
    shield: int = 0
    armor: int = 0
    radius: float = 0
    sight: float = 0
    speed: float = 0
    traits: tuple[int, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    flies: bool = False
    size: int = 0
    """The side of a building's footprint."""
    provides: int = 0
    warp_ability: int = 0

    @property
    def needs_power(self) -> bool:
        return bool(self.size) and self.name not in ("Nexus", "Pylon", "Assimilator")

    @cached_property
    def has_energy(self) -> bool:
        return self.name in ("Nexus", "Sentry", "HighTemplar", "Phoenix")

    @property
    def layer(self) -> int:
        """What can hit it. A Colossus is tall enough for both."""
        return ANY if self.name == "Colossus" else AIR if self.flies else GROUND

    @property
    def hits(self) -> int:
        return sum({weapon.targets for weapon in self.weapons})


def _building(
    id: int,
    name: str,
    ability: int,
    needs: str,
    cost: tuple[int, int, int],
    health: int,
    size: int = 3,
    provides: int = 0,
    weapons: tuple[Weapon, ...] = (),
) -> Kind:
    radius, sight = {2: 1.125, 3: 1.8125, 5: 2.75}[size], 11 if size == 5 or weapons else 9
    (minerals, gas, loops), traits = cost, (ARMORED, STRUCTURE)
    fields = id, name, ability, "Probe", needs, minerals, gas, 0, loops, health, health, 1
    return Kind(*fields, radius, sight, 0, traits, weapons, size=size, provides=provides)


def _unit(
    ids: tuple[int, int, int],
    name: str,
    source: tuple[str, str],
    cost: tuple[int, int, int, int],
    body: tuple[int, int, int, float, float, float],
    traits: tuple[int, ...],
    *weapons: Weapon,
) -> Kind:
    """`ids`: type, train, warp in. `body`: health, shield, armour, radius, sight, speed."""
    flies = source[0] == "Stargate" or name == "Observer"
    fields = ids[0], name, ids[1], *source, *cost, *body, traits, weapons, flies
    return Kind(*fields, warp_ability=ids[2])


_CORE, _ROBO = "CyberneticsCore", "RoboticsFacility"
_BIO, _LIGHT, _MECH = (LIGHT, BIOLOGICAL), (LIGHT, MECHANICAL), (ARMORED, MECHANICAL)
_HUGE = (*_MECH, MASSIVE)

# fmt: off
_ALL = (
    _building(59, "Nexus", 880, "", (400, 0, 1600), 1000, 5, 15),
    _building(60, "Pylon", 881, "", (100, 0, 400), 200, 2, 8),
    _building(61, "Assimilator", 882, "", (75, 0, 480), 300),
    _building(62, "Gateway", 883, "Nexus", (150, 0, 1040), 500),
    _building(63, "Forge", 884, "Nexus", (150, 0, 720), 400),
    _building(64, "FleetBeacon", 885, "Stargate", (300, 200, 960), 500),
    _building(65, "TwilightCouncil", 886, _CORE, (150, 100, 800), 500),
    _building(66, "PhotonCannon", 887, "Forge", (150, 0, 640), 150, 2, 0,
              (Weapon(ANY, 20, 1, 7, 1.25, per_upgrade=0),)),
    _building(67, "Stargate", 889, _CORE, (150, 150, 960), 600),
    _building(68, "TemplarArchive", 890, "TwilightCouncil", (150, 200, 800), 500),
    _building(70, "RoboticsBay", 892, _ROBO, (150, 150, 1040), 500),
    _building(71, _ROBO, 893, _CORE, (150, 100, 1040), 450),
    _building(72, _CORE, 894, "Gateway", (150, 0, 800), 550),
    _building(133, "WarpGate", Ability.TO_WARP_GATE, "", (150, 0, 160), 500),
    _unit((84, 1006, 0), "Probe", ("Nexus", ""), (50, 0, 1, 272),
          (20, 20, 0, 0.375, 8, 2.8125), _LIGHT, Weapon(GROUND, 5, 1, 0.1, 1.5, per_upgrade=0)),
    _unit((73, 916, 1413), "Zealot", ("Gateway", ""), (100, 0, 2, 608),
          (100, 50, 1, 0.5, 9, 2.25), _BIO, Weapon(GROUND, 8, 2, 0.1, 1.2)),
    _unit((74, 917, 1414), "Stalker", ("Gateway", _CORE), (125, 50, 2, 672),
          (80, 80, 1, 0.625, 10, 2.953125), _MECH, Weapon(ANY, 13, 1, 6, 1.87, (ARMORED, 5))),
    _unit((311, 922, 1419), "Adept", ("Gateway", _CORE), (100, 25, 2, 672),
          (70, 70, 1, 0.5, 9, 2.5), _BIO, Weapon(GROUND, 10, 1, 4, 2.25, (LIGHT, 12))),
    _unit((77, 921, 1418), "Sentry", ("Gateway", _CORE), (50, 100, 2, 592),
          (40, 40, 1, 0.5, 10, 2.25), (*_LIGHT, PSIONIC), Weapon(ANY, 6, 1, 5, 1)),
    _unit((75, 919, 1416), "HighTemplar", ("Gateway", "TemplarArchive"), (50, 150, 2, 880),
          (40, 40, 0, 0.375, 10, 1.875), (*_BIO, PSIONIC), Weapon(GROUND, 4, 1, 6, 1.75)),
    _unit((141, 0, 0), "Archon", ("", ""), (175, 275, 4, 192),
          (10, 350, 0, 1, 9, 2.8125), (PSIONIC, MASSIVE),
          Weapon(ANY, 25, 1, 3, 1.75, (BIOLOGICAL, 10), 3, splash=0.5)),
    _unit((82, 977, 0), "Observer", (_ROBO, ""), (25, 75, 1, 480),
          (40, 20, 0, 0.5, 11, 1.875), _LIGHT),
    _unit((83, 979, 0), "Immortal", (_ROBO, ""), (275, 100, 4, 880),
          (200, 100, 1, 0.75, 9, 2.25), _MECH, Weapon(GROUND, 20, 1, 6, 1.45, (ARMORED, 30), 2)),
    _unit((4, 978, 0), "Colossus", (_ROBO, "RoboticsBay"), (300, 200, 6, 1200),
          (200, 150, 1, 1, 10, 2.25), _HUGE, Weapon(GROUND, 10, 2, 7, 1.5, (LIGHT, 5), splash=0.6)),
    _unit((78, 946, 0), "Phoenix", ("Stargate", ""), (150, 100, 2, 560),
          (120, 60, 0, 0.75, 10, 4.25), _LIGHT, Weapon(AIR, 5, 2, 5, 1.1, (LIGHT, 5))),
    _unit((80, 950, 0), "VoidRay", ("Stargate", ""), (200, 150, 4, 832),
          (150, 100, 0, 1, 10, 2.75), _MECH, Weapon(ANY, 6, 1, 6, 0.5, (ARMORED, 4))),
    # Its eight interceptors are one weapon here.
    _unit((79, 948, 0), "Carrier", ("Stargate", "FleetBeacon"), (350, 250, 6, 1440),
          (300, 150, 2, 1.25, 12, 1.875), _HUGE, Weapon(ANY, 5, 16, 8, 3)),
    _unit((496, 955, 0), "Tempest", ("Stargate", "FleetBeacon"), (250, 175, 5, 960),
          (200, 100, 2, 1.25, 12, 2.25), _HUGE,
          Weapon(AIR, 30, 1, 14, 3.3, (MASSIVE, 22), 3), Weapon(GROUND, 40, 1, 10, 3.3, (0, 0), 4)),
    Kind(341, "MineralField", radius=1.125, traits=(STRUCTURE,)),
    Kind(342, "VespeneGeyser", radius=1.5, traits=(STRUCTURE,)),
)
# fmt: on

KINDS = {kind.name: kind for kind in _ALL}
PROBE, NEXUS, PYLON = KINDS["Probe"], KINDS["Nexus"], KINDS["Pylon"]
ASSIMILATOR, GATEWAY, WARP_GATE = KINDS["Assimilator"], KINDS["Gateway"], KINDS["WarpGate"]
MINERALS, GEYSER = KINDS["MineralField"], KINDS["VespeneGeyser"]
MADE_BY_ABILITY = {k.ability: k for k in _ALL if k.ability and k is not WARP_GATE}
WARPED_BY_ABILITY = {kind.warp_ability: kind for kind in _ALL if kind.warp_ability}


@dataclass(frozen=True, eq=False)
class Upgrade:
    id: int
    name: str
    ability: int
    made_by: str
    minerals: int
    gas: int
    loops: int
    needs: str = ""
    line: str = ""
    level: int = 1
    general: int = 0
    """The ability that asks for the next level of its line."""


def _line(
    name: str, ids: tuple[int, int, int], place: tuple[str, str], costs: tuple[int, int, int]
) -> list[Upgrade]:
    return [
        Upgrade(
            *(ids[0] + at, f"Protoss{name}Level{at + 1}", ids[1] + at, place[0], cost, cost),
            *(2880 + 560 * at, place[1] if at else "", name, at + 1, ids[2]),
        )
        for at, cost in enumerate(costs)
    ]


_FORGE, _AIR = ("Forge", "TwilightCouncil"), (_CORE, "FleetBeacon")
UPGRADES = (
    *_line("GroundWeapons", (39, 1062, 3695), _FORGE, (100, 150, 200)),
    *_line("GroundArmors", (42, 1065, 3694), _FORGE, (100, 150, 200)),
    *_line("Shields", (45, 1068, 3696), _FORGE, (150, 225, 300)),
    *_line("AirWeapons", (78, 1562, 3693), _AIR, (100, 175, 250)),
    *_line("AirArmors", (81, 1565, 3692), _AIR, (150, 225, 300)),
    Upgrade(84, "WarpGateResearch", 1568, _CORE, 50, 50, 2240, line="WarpGate"),
    Upgrade(86, "Charge", 1592, "TwilightCouncil", 100, 100, 2240, line="Charge"),
    Upgrade(50, "ExtendedThermalLance", 1097, "RoboticsBay", 150, 150, 2240, line="Lance"),
    Upgrade(87, "BlinkTech", 1593, "TwilightCouncil", 150, 150, 2720, line="Blink"),
    Upgrade(52, "PsiStormTech", 1126, "TemplarArchive", 200, 200, 1760, line="Storm"),
)
RESEARCHED_BY_ABILITY = {upgrade.ability: upgrade for upgrade in UPGRADES}
