"""Moving the army as one body: to its post, against raiders, to the attack, or home."""

from statistics import median

from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import ATTACK, MOVE, Bot
from kibitz.games.starcraft.bot.event_log import EventLog
from kibitz.games.starcraft.bot.intel import TOWN_HALLS, Intel
from kibitz.games.starcraft.bot.placement import Placement
from kibitz.games.starcraft.names import SUPPORT, UNITS
from kibitz.games.starcraft.report import MINUTE

_AT_POST = 7
_LEAD = 5
_SQUAD = 12
"""The supply that gathers at home before it follows an attack."""
_SWEEP = ((0, 0), (12, 12), (-12, -12), (12, -12), (-12, 12))
_SEARCH_TIMEOUT = 2 * MINUTE


class Army:
    def __init__(self, bot: Bot, placement: Placement, intel: Intel, log: EventLog) -> None:
        self._bot, self._placement, self._intel, self._log = bot, placement, intel, log
        self.stance, self.target = "defend", ""
        self._out: set[int] = set()
        """Those that have left for the attack."""
        self._searched = self._search_began = 0
        self.fighters: list[Unit] = []
        self.centre: Point2 | None = None

    def order(self, stance: str, target: str) -> None:
        if stance != self.stance:
            self._out = {unit.tag for unit in self.fighters} if stance == "attack" else set()
            self._searched, self._search_began = 0, self._bot.loop
        self.stance, self.target = stance, target

    def update(self) -> None:
        bot = self._bot
        units = (unit for name in UNITS if name not in SUPPORT for unit in bot.ready(name))
        self.fighters = [unit for unit in units if not unit.is_hallucination]
        body = [unit for unit in self.fighters if unit.tag in self._out]
        if self.stance == "attack" and not body:
            self.order("defend", "")
            self._log.add("The attack is over: none of its units is left.", alarm=True)
        places = [unit.position for unit in body or self.fighters]
        middle = places and Point2((median(p.x for p in places), median(p.y for p in places)))
        self.centre = middle.closest(places) if middle else None
        if self.stance == "retreat" and (
            not self.centre or self.centre.distance_to(self._placement.rally) < 10
        ):
            self.order("defend", "")

    @property
    def supply(self) -> int:
        return round(self._bot.supply_of(self.fighters))

    def act(self, scouts: set[int]) -> None:
        bot, rally, raiders = self._bot, self._placement.rally, self._intel.raiders
        at_home, move = [u for u in self.fighters if u.tag not in self._out], bot.move
        if self.stance == "attack":
            if not raiders and bot.supply_of(at_home) >= _SQUAD:
                self._out.update(unit.tag for unit in at_home)
                at_home = []
            self._attack([unit for unit in self.fighters if unit.tag in self._out])
        if raiders and self.stance != "retreat":
            move(at_home, ATTACK, min(raiders, key=lambda u: u.distance_to(bot.home)).position)
        else:
            move(at_home, MOVE if self.stance == "retreat" else ATTACK, rally, _AT_POST)
        escorts = [u for name in SUPPORT[1:] for u in bot.ready(name) if u.tag not in scouts]
        move(escorts, MOVE, self.centre or rally, 3)

    def _attack(self, units: list[Unit]) -> None:
        centre, move = self.centre, self._bot.move
        assert centre is not None
        if facing := [unit for unit in self._intel.facing if unit.can_be_attacked]:
            move(units, ATTACK, min(facing, key=lambda u: u.distance_to(centre)).position)
            return
        goal = self._goal(centre)
        lead = centre.distance_to(goal) - _LEAD
        ahead = [u for u in units if not u.weapon_cooldown and u.distance_to(goal) < lead]
        move(ahead, ATTACK, centre)
        move([unit for unit in units if unit not in ahead], ATTACK, goal)

    def _goal(self, centre: Point2) -> Point2:
        bot, starts = self._bot, self._bot.enemy_starts
        known = sorted(bot.enemy_structures, key=lambda u: (u.is_flying, u.distance_to(centre)))
        halls = [each.position for each in known if bot.name_of(each) in TOWN_HALLS]
        outlying = [hall for hall in halls if hall.distance_to_closest(starts) > 8]
        if self.target == "expansion" and outlying:
            return outlying[0]
        if known and (self.target != "main" or self._searched):
            return known[0].position
        bases = [*starts, *sorted(self._placement.bases, key=starts[0].distance_to)]
        rounds, at = divmod(self._searched, len(bases))
        area, (across, up) = bot.game_info.playable_area, _SWEEP[rounds % len(_SWEEP)]
        x = min(max(bases[at].x + across, area.x), area.right - 1)
        goal = Point2((x, min(max(bases[at].y + up, area.y), area.top - 1)))
        if centre.distance_to(goal) < 7 or bot.loop - self._search_began > _SEARCH_TIMEOUT:
            self._searched, self._search_began = self._searched + 1, bot.loop
        return goal
