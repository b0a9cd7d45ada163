"""Where things go: bases, buildings, warp-ins and the army's post."""

from collections.abc import Sequence
from itertools import product
from math import cos, radians, sin

from s2clientprotocol.error_pb2 import Success
from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import MOVE, SHOWN_AS, Bot, orders_of
from kibitz.games.starcraft.bot.layout import POWER, SAME_LEVEL, Layout, Slot

_BATCH = 24
_FRONT = 8
_TURNS = sorted(range(-180, 180, 15), key=abs)
_NUDGES = sorted(product((-1, 0, 1), repeat=2), key=lambda step: abs(step[0]) + abs(step[1]))
_SMALL = ("pylon", "photon cannon", "shield battery")


class Placement:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.bases: list[Point2] = []
        """Every place for a Nexus, the nearest by ground first."""
        self.claimed: list[Point2] = []
        """In this step."""
        self._layout = Layout(bot)

    async def survey(self) -> None:
        bot = self._bot
        estimates: list[Point2] = sorted(bot.expansion_locations_list)
        bases = [await self._nudged(base) for base in estimates]
        start = bot.home.towards(bot.map_center, 4)
        ways = await bot.connection.query_pathings([(start, b) for b in bases]) if bases else []
        lengths = dict(zip(bases, ways, strict=False))

        def remoteness(base: Point2) -> tuple[bool, float]:
            # No way is found onto an island, nor into a building, the player's own Nexus included.
            way, straight = lengths.get(base), base.distance_to(bot.home)
            return not way and straight > 4, way or straight

        self.bases = sorted(bases, key=remoteness)
        self._layout.survey(self.bases)

    async def _nudged(self, base: Point2) -> Point2:
        """burnysc2 only estimates how near to the minerals the game allows a Nexus."""
        nexus = next(kind for kind in self._bot.rules.units if kind.name == "Nexus")
        points = [base + Point2(step) for step in _NUDGES]
        return await self._first_that_fits(nexus.ability_id, points) or base

    def front_of(self, base: Point2) -> Point2:
        """Towards the middle of the map, or as nearly so as the base's own ground allows."""
        info, ahead = self._bot.game_info, base.towards(self._bot.map_center, _FRONT)
        grid, heights, (x, y) = info.pathing_grid, info.terrain_height, ahead - base
        for angle in map(radians, _TURNS):
            turned = Point2((x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)))
            point = base + turned if angle else ahead
            is_open = (
                0 <= point.x < grid.width and 0 <= point.y < grid.height and grid[point.rounded]
            )
            if is_open and abs(heights[point.rounded] - heights[base.rounded]) < SAME_LEVEL:
                return point
        return ahead

    @property
    def rally(self) -> Point2:
        """In front of the natural expansion, or of the main."""
        bot = self._bot
        homes = sorted(bot.own["nexus"], key=lambda nexus: nexus.distance_to(bot.home))
        natural = [n for n in homes if any(n.distance_to(base) < 4 for base in self.bases[1:2])]
        base = (natural or homes)[0].position if homes else bot.home
        return self.front_of(base)

    def _taken(self) -> list[Point2]:
        bot = self._bot
        planned = [
            Point2.from_proto(order.target_world_space_pos)
            for worker in bot.own["probe"]
            for order in orders_of(worker)
            if order.HasField("target_world_space_pos") and order.ability_id not in SHOWN_AS[MOVE]
        ]
        standing = [each.position for each in (*bot.structures, *bot.enemy_structures)]
        return [*standing, *planned, *self.claimed]

    def free_bases(self) -> list[Point2]:
        taken, patches = self._taken(), self._bot.mineral_field
        free = (base for base in self.bases if not taken or base.distance_to_closest(taken) > 4)
        return [base for base in free if patches and base.distance_to_closest(patches) < 10]

    def free_geysers(self) -> list[Unit]:
        bot, taken = self._bot, self._taken()
        targets = {order.target_unit_tag for unit in bot.own["probe"] for order in orders_of(unit)}
        by_base = (bot.vespene_geyser.closer_than(10, nexus) for nexus in bot.ready("nexus"))
        return [
            geyser
            for geysers in by_base
            for geyser in sorted(geysers, key=lambda each: each.position)
            if geyser.tag not in targets and geyser.position.distance_to_closest(taken) > 1
        ]

    def _free_slots(self) -> list[Slot]:
        bot, taken = self._bot, {point.rounded for point in self._taken()}
        bases = [nexus.position for nexus in bot.own["nexus"]] or [bot.home]
        return [
            slot
            for base in bases
            for slot in self._layout.around(base)
            if slot.place.rounded not in taken and slot.small_place.rounded not in taken
        ]

    def _candidates(self, name: str) -> list[Point2]:
        free = self._free_slots()
        if name == "pylon":
            free.sort(key=lambda slot: not slot.for_pylon)
            if self._layout.is_cramped:
                dark = self._unpowered(free)
                free.sort(
                    key=lambda slot: (not slot.powers(dark), not slot.for_pylon, -slot.powers(dark))
                )
            return [slot.small_place for slot in free]
        pylons = [pylon.position for pylon in self._bot.ready("pylon")]
        slots = [slot for slot in free if not slot.for_pylon]
        if self._layout.is_cramped:
            slots += [slot for slot in free if slot.for_pylon]
        points = [slot.small_place if name in _SMALL else slot.place for slot in slots]
        powered = [
            point for point in points if pylons and point.distance_to_closest(pylons) <= POWER
        ]
        return sorted(powered, key=self.rally.distance_to) if name in _SMALL else powered

    def _unpowered(self, free: list[Slot]) -> list[Slot]:
        pylons = [pylon.position for pylon in self._bot.own["pylon"]]
        sites = filter(self._layout.is_site, free)
        return [s for s in sites if all(s.place.distance_to(each) > POWER for each in pylons)]

    def a_pylon_would_make_room(self) -> bool:
        if not self._layout.is_cramped:
            return True
        dark = self._unpowered(free := self._free_slots())
        return any(slot.powers(dark) for slot in free if self._layout.takes_a_pylon(slot))

    async def find(self, name: str, ability: int) -> Point2 | Unit | None:
        if name == "assimilator":
            geysers = self.free_geysers()[:1]
            self.claimed += [geyser.position for geyser in geysers]
            return geysers[0] if geysers else None
        points = self.free_bases() if name == "nexus" else self._candidates(name)
        return await self._claim_first_that_fits(ability, points)

    async def warp_site(self, ability: int) -> Point2 | None:
        pylons = sorted(self._bot.ready("pylon"), key=lambda each: each.distance_to(self.rally))
        near = [unit.position for unit in self._bot.units] + self.claimed
        ring = [(x, y) for x, y in product((-4, -2, 0, 2, 4), repeat=2) if x or y]
        points = [pylon.position + Point2(offset) for pylon in pylons[:3] for offset in ring]
        clear = [point for point in points if not near or point.distance_to_closest(near) > 1.3]
        return await self._claim_first_that_fits(ability, clear)

    async def _claim_first_that_fits(self, ability: int, points: Sequence[Point2]) -> Point2 | None:
        if point := await self._first_that_fits(ability, points):
            self.claimed.append(point)
        return point

    async def _first_that_fits(self, ability: int, points: Sequence[Point2]) -> Point2 | None:
        for start in range(0, len(points), _BATCH):
            batch = points[start : start + _BATCH]
            asked = [{"ability_id": ability, "target_pos": point.as_Point2D} for point in batch]
            answers = (await self._bot.connection.query(placements=asked)).placements
            for point, answer in zip(batch, answers, strict=False):
                if answer.result == Success:
                    return point
        return None
