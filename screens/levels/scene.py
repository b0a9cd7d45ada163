"""What the canvas shows, and how each cell of it looks."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from textual.color import Color

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tile_styles import PLAYER, TRAIL, TileStyle, floor_colour, tile_styles

KEPT, REJECTED, TROUBLE, LOCKED, SPARED = "#ffc857", "#ff5c5c", "#ff4fa3", "#3d9bff", "#b48cff"
_CURSOR = "#ffffff"
_BLANK = "  "


@cache
def _tinted(colour: str, tint: str, share: float) -> str:
    return Color.parse(colour).blend(Color.parse(tint), share).hex


@dataclass(frozen=True)
class Scene:
    domain: Domain
    grid: Grid
    trail: Collection[int] = frozenset()
    edited: Collection[int] = frozenset()
    edit_colour: str = KEPT
    troubled: Collection[int] = frozenset()
    locked: Collection[int] = frozenset()
    spared: Collection[int] = frozenset()
    player: int | None = None
    goal: int | None = None
    """Where a walk ends, if no tile says so."""
    cursor: Collection[int] = frozenset()

    def look(self, cell: int) -> tuple[str, str, str, str]:
        """Its glyph, colour and background, and one colour for where there is no room for those."""
        look = tile_styles(self.domain)[self.grid.tiles[cell]]
        floor = floor_colour(self.domain)
        background = look.background or floor
        is_open = background == floor  # A strong tint would make it look solid.
        if cell == self.player:
            look = PLAYER._replace(glyph="@)") if look.glyph == "()" else PLAYER
        elif cell == self.goal and look.glyph == _BLANK:
            look = TileStyle("⚑ ", KEPT)
        elif cell in self.trail and look.glyph == _BLANK:
            look = TileStyle("· ", TRAIL)
        glyph, colour, alone = look.glyph, look.foreground, look.background or look.foreground
        for cells, tint, share, mark in (
            (self.trail, TRAIL, 0.16, _BLANK),
            (self.spared, SPARED, 0.2, "˙˙"),
            (self.locked, LOCKED, 0.3, "╱╱"),
            (self.edited, self.edit_colour, 0.14 if is_open else 0.4, "┄┄" if is_open else _BLANK),
            (self.troubled, TROUBLE, 0.45, _BLANK),
            (self.cursor, _CURSOR, 0.5, "[]"),
        ):
            if cell in cells:
                background, alone = _tinted(background, tint, share), _tinted(alone, tint, share)
                if mark != _BLANK and look.glyph == _BLANK:
                    glyph, colour = mark, tint
        return glyph, colour, background, alone
