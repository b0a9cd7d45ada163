"""What the player knows at one moment of a match. Nothing in it is from under the fog."""

from msgspec import Struct, field

LOOPS_A_SECOND = 22.4
MINUTE = 1344
SHARE_MINUTE = 7
SAMPLE_LOOPS = 448
MINIMAP_CELLS = 56
"""The minimap's cells along the longer side of the map."""

Counts = dict[str, int]


def clock(loop: int) -> str:
    minutes, seconds = divmod(round(loop / LOOPS_A_SECOND), 60)
    return f"{minutes}:{seconds:02}"


class Offer(Struct):
    """Something that can be trained, built or researched in this game."""

    minerals: int
    gas: int
    supply: int
    maker: str
    needs: str = ""
    lacks: str = ""
    """Why it cannot be made now, whatever the money."""
    most: int = 99


class Maker(Struct):
    room: int
    """How many more orders its kind will take."""
    idle: int
    """How many it could begin before the next decision."""


class Enemy(Struct):
    race: str = ""
    army: Counts = {}
    buildings: Counts = {}
    supply: int = 0
    air_supply: int = 0
    bases: int = 0
    seen_at: int | None = None
    """The loop at which anything of theirs was last in sight."""
    at_our_bases: int = 0
    at_our_army: int = 0
    """These two are supply in sight now."""
    reinforced: bool = False


class OrderResults(Struct):
    """What became of the last orders."""

    taken: list[str] = []
    refused: list[str] = []
    invalid: list[str] = []
    notes: list[str] = []
    """Why, for each that was not taken whole."""


class Report(Struct):
    loop: int = 0
    result: str = ""
    due: bool = True
    """It is time for a decision."""
    minerals: int = 0
    gas: int = 0
    """These two, and the supply, allow for orders that wait their turn."""
    mineral_rate: int = 0
    gas_rate: int = 0
    supply_used: int = 0
    supply_cap: int = 0
    workers: int = 0
    worker_places: int = 0
    worker_limit: int = 0
    bases: int = 0
    """Those that have minerals left, finished or not."""
    buildings: Counts = {}
    making: Counts = {}
    upgrades: Counts = {}
    army: Counts = {}
    army_supply: int = 0
    stance: str = "defend"
    target: str = ""
    priority: str = ""
    saving: bool = False
    """The priority unit waits only for money."""
    boosts: int = 0
    boostable: list[str] = []
    scouting: bool = False
    enemy: Enemy = field(default_factory=Enemy)
    events: list[str] = []
    alarms: list[str] = []
    """Those of the events that call for a decision at once."""
    made: Counts = {}
    cast: Counts = {}
    """How often the army has used each of its abilities."""
    advanced_share: float | None = None
    """Combat units other than Zealots, among all units made by the seventh minute."""
    destroyed: int = 0
    lost: int = 0
    """These two are minerals plus gas."""
    rejected: int = 0
    """Commands that the game answered with an error."""
    series: list[tuple[int, int, int, int]] = []
    """Every 20 seconds: army supply, the enemy's as known, minerals and gas a minute."""
    marks: list[tuple[str, int, int]] = []
    """For the minimap: a sign, a column and a row."""
    lit: str = ""
    """The minimap's cells that are in sight, as bits in Base64."""
    offers: dict[str, Offer] = {}
    makers: dict[str, Maker] = {}
