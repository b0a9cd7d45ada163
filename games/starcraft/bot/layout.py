"""The slots for buildings round a base: blocks of four, with lanes that any unit fits through."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from sc2.position import Point2

from kibitz.games.starcraft.bot.ai import Bot

POWER = 6.3
SAME_LEVEL = 5
_BLOCK = 8
_SLOTS = (1.5, 4.5)
_REACH = 24
_ROOMY = 20
"""Sites in a main. The arena's has more, and its saved matches need its layout to stay as it is."""


@dataclass(frozen=True)
class Slot:
    place: Point2
    for_pylon: bool

    @property
    def small_place(self) -> Point2:
        """For a building two cells wide, whose middle is a cell's corner."""
        return self.place + Point2((0.5, 0.5))

    def powers(self, sites: Sequence["Slot"]) -> int:
        pylon = self.small_place
        return sum(site != self and site.place.distance_to(pylon) <= POWER for site in sites)


class Layout:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._bases: Sequence[Point2] = ()
        self._shift = 0, 0
        self.is_cramped = False
        self.around = cache(lambda base: self._slots(base, self._shift))

    def survey(self, bases: Sequence[Point2]) -> None:
        """Where room is short, blocks stand closer in, shifted to fit the first two bases."""
        self._bases = bases

        def room(places: Sequence[Point2], shift: tuple[int, int]) -> int:
            return sum(self.is_site(slot) for base in places for slot in self._slots(base, shift))

        self.is_cramped = room([self._bot.home], self._shift) < _ROOMY
        if self.is_cramped:
            shifts = product(range(0, _BLOCK, 2), range(0, _BLOCK, 2))
            self._shift = max(shifts, key=lambda shift: room(bases[:2], shift))

    def is_site(self, slot: Slot) -> bool:
        """Whether it is meant for a building three cells wide, and the ground takes one."""
        return not slot.for_pylon and self._is_clear(slot, 3)

    def takes_a_pylon(self, slot: Slot) -> bool:
        return self._is_clear(slot, 2)

    def _is_clear(self, slot: Slot, width: int) -> bool:
        info, (x, y) = self._bot.game_info, slot.place.rounded
        cells = slice(y + 2 - width, y + 2), slice(x + 2 - width, x + 2)
        clear = info.placement_grid.data_numpy[cells] & info.pathing_grid.data_numpy[cells]
        return bool(clear.sum() == width**2)

    def _slots(self, base: Point2, shift: tuple[int, int]) -> list[Slot]:
        bot, info = self._bot, self._bot.game_info
        from_resources, from_bases = (4.5, 6.0) if self.is_cramped else (5.0, 7.0)
        resources = bot.resources.closer_than(_REACH + 6, base)
        avoided = [(each.position, from_resources) for each in resources]
        avoided += [(each, from_bases) for each in self._bases]
        for ramp in info.map_ramps:
            avoided += [(ramp.top_center, 5.5), (ramp.bottom_center, 5.5)]
        height, grid = info.terrain_height[base.rounded], info.placement_grid
        corners = product(_blocks(base.x, shift[0]), _blocks(base.y, shift[1]))
        found = [
            Slot(point, across == up == _SLOTS[1])
            for (x, y), across, up in product(corners, _SLOTS, _SLOTS)
            for point in [Point2((x + across, y + up))]
            if 0 <= point.x < grid.width and 0 <= point.y < grid.height and grid[point.rounded]
            if point.distance_to(base) < _REACH
            and abs(info.terrain_height[point.rounded] - height) < SAME_LEVEL
            if all(point.distance_to(each) > room for each, room in avoided)
        ]
        front = base.towards(bot.map_center, 4)
        return sorted(found, key=lambda slot: slot.place.distance_to(front))


def _blocks(middle: float, shift: int) -> range:
    first = int(middle - _REACH - shift) // _BLOCK * _BLOCK + shift
    return range(first, int(middle + _REACH), _BLOCK)
