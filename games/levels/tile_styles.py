"""How tiles look, on the screen and in pictures. A level keeps its colours in either theme."""

from functools import cache
from typing import NamedTuple

from kibitz.games.levels.domains.domain import Domain


class TileStyle(NamedTuple):
    glyph: str
    """Two characters wide."""
    foreground: str
    background: str = ""
    """With none, the tile is a thing that stands on the domain's floor."""


TRAIL = "#7fd4ff"
_FLOORS = {"mario": "#34579b", "loderunner": "#10131c"}
_FLOOR = "#1c212b"
_LOOKS = {
    "wall": TileStyle("  ", "#6f7b91", "#6f7b91"),
    "player": TileStyle("@ ", "#7dffa8"),
    "door": TileStyle("▐▌", "#e09a52"),
    "key": TileStyle("o╖", "#ffe066"),
    "enemy": TileStyle("><", "#ff7a7a"),
    "crate": TileStyle("╳╳", "#5a3a14", "#d09a52"),
    "goal": TileStyle("()", "#ff9ed2"),
    "crate_on_goal": TileStyle("╳╳", "#14502a", "#62c884"),
    "player_on_goal": TileStyle("@)", "#7dffa8"),
    "brick": TileStyle("┴┬", "#5e2a18", "#b45a36"),
    "solid": TileStyle("  ", "#8a8f9c", "#8a8f9c"),
    "ladder": TileStyle("├┤", "#e8e8f0"),
    "rope": TileStyle("──", "#d8c08a"),
    "gold": TileStyle("◆ ", "#ffd23f"),
    "ground": TileStyle("░░", "#6b4020", "#96622f"),
    "question": TileStyle("? ", "#6b4020", "#f2b632"),
    "coin_block": TileStyle("? ", "#6b4020", "#d99a22"),
    "coin": TileStyle("● ", "#ffd23f"),
    "pipe_top_left": TileStyle("┌─", "#0f4a1c", "#4cc45a"),
    "pipe_top_right": TileStyle("─┐", "#0f4a1c", "#4cc45a"),
    "pipe_left": TileStyle(" │", "#0f4a1c", "#36a344"),
    "pipe_right": TileStyle("│ ", "#0f4a1c", "#36a344"),
    "cannon_top": TileStyle("◀▶", "#c8c8d0", "#22242b"),
    "cannon": TileStyle("╥╥", "#c8c8d0", "#22242b"),
}
PLAYER = _LOOKS["player"]


def floor_colour(domain: Domain) -> str:
    return _FLOORS.get(domain.name, _FLOOR)


@cache
def tile_styles(domain: Domain) -> dict[str, TileStyle]:
    """By each tile's character."""
    floor = TileStyle("  ", floor_colour(domain), floor_colour(domain))
    return {tile: _LOOKS.get(name, floor) for name, tile in domain.tiles.items()}
