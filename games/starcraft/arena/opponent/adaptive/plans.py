"""The opponent's plans, and which of them answers what it has scouted."""

from dataclasses import dataclass

from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel


@dataclass(frozen=True)
class Plan:
    name: str
    guard: float
    """The share of its level's standing army that it makes before anything but workers."""
    head_start: int = 0
    """Seconds by which it expands early."""
    grows: bool = True
    """It spends on bases, technology and research."""
    attacks_with: int | None = None
    """Supply, in place of its level's wave."""


STANDARD = Plan("standard", 1)
DEFEND = Plan("defend", 10, grows=False)
GREED = Plan("greed", 0.5, head_start=80)
ALL_IN = Plan("all-in", 10, grows=False, attacks_with=26)
_ALL_IN_SECONDS = 150


class Planner:
    def __init__(self, intel: Intel) -> None:
        self._intel = intel
        self.plan = STANDARD
        self._all_in_began: float | None = None

    def update(self, now: float, army: int) -> None:
        """`army` is its own supply."""
        self.plan = self._choose(now, army)
        if self.plan is ALL_IN and self._all_in_began is None:
            self._all_in_began = now

    def _choose(self, now: float, army: int) -> Plan:
        intel, began = self._intel, self._all_in_began
        theirs, bases, buildings = intel.army.total(), len(intel.bases), intel.buildings
        is_rush = buildings["Gateway"] >= 1 + 2 * max(bases, 1) and now < 360
        if theirs > 1.1 * army + 4 or (is_rush and army < theirs + 12):
            return DEFEND
        if began is not None and now < began + _ALL_IN_SECONDS:
            return ALL_IN
        if buildings["PhotonCannon"] >= 2 * max(bases, 1):
            return GREED
        # It gambles once, and only on what it has just seen.
        is_greedy = bases >= 2 and intel.is_fresh and theirs < 4 * (bases - 1) + (now - 240) / 20
        if is_greedy and began is None and 230 < now < 480 and army >= theirs + 8:
            return ALL_IN
        if bases == 1 and intel.is_fresh and now > 330:
            return GREED
        return STANDARD
