"""The map and what is on it, reduced to the minimap's grid. Its first row is the northernmost."""

import base64
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sc2.position import Point2

from kibitz.games.starcraft.bot.ai import Bot
from kibitz.games.starcraft.bot.intel import TOWN_HALLS, WORKERS, Intel
from kibitz.games.starcraft.report import MINIMAP_CELLS

_IN_SIGHT = 2
_SIGNS = dict.fromkeys(TOWN_HALLS, "n") | dict.fromkeys(WORKERS, "w")


class Minimap:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        area = self._area = bot.game_info.playable_area
        self._scale = max(area.width, area.height) / MINIMAP_CELLS
        self._columns, self._rows = (
            (start + (np.arange(round(size / self._scale)) + 0.5) * self._scale).astype(int)
            for start, size in ((area.x, area.width), (area.y, area.height))
        )

    def _sampled(self, cells: NDArray[Any]) -> NDArray[Any]:
        rows, columns = np.ix_(self._rows[::-1], self._columns)
        height, width = cells.shape
        return np.asarray(cells[np.minimum(rows, height - 1), np.minimum(columns, width - 1)])

    def terrain(self) -> list[str]:
        """0 is out of bounds or a cliff; 1 to 3 are the heights of the ground."""
        info = self._bot.game_info
        ground = self._sampled(info.pathing_grid.data_numpy | info.placement_grid.data_numpy) > 0
        height = self._sampled(info.terrain_height.data_numpy).astype(int)
        tiers = np.clip((height - height[ground].min(initial=255) + 8) // 16 + 1, 1, 3) * ground
        return ["".join(map(str, row)) for row in tiers.tolist()]

    def lit(self) -> str:
        cells = self._sampled(self._bot.state.visibility.data_numpy) == _IN_SIGHT
        return base64.b64encode(np.packbits(cells).tobytes()).decode()

    def marks(self, intel: Intel) -> list[tuple[str, int, int]]:
        """m minerals, g gas; n base, b building, w worker, a army: capitals for the enemy's."""
        bot = self._bot
        found = [("m", each.position) for each in bot.mineral_field]
        found += [("g", each.position) for each in bot.vespene_geyser]
        found += [("?", each.place) for each in intel.sightings.values() if each.loop < bot.loop]
        for unit in (*bot.all_own_units, *bot.all_enemy_units):
            sign = _SIGNS.get(bot.name_of(unit), "b" if unit.is_structure else "a")
            found.append((sign if unit.is_mine else sign.upper(), unit.position))
        return sorted({(sign, *self._cell(place)) for sign, place in found})

    def _cell(self, place: Point2) -> tuple[int, int]:
        column = int((place.x - self._area.x) / self._scale)
        return column, len(self._rows) - 1 - int((place.y - self._area.y) / self._scale)
