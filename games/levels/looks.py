"""How tiles look, on the screen and in pictures. A level keeps its colours in either theme."""

from functools import cache
from typing import NamedTuple

from kibitz.games.levels.domains.domain import Domain


class Look(NamedTuple):
    glyph: str
    """Two characters wide."""
    ink: str
    paper: str = ""
    """With none, the tile is a thing that stands on the domain's floor."""


TRAIL = "#7fd4ff"
_FLOORS = {"mario": "#34579b", "loderunner": "#10131c"}
_FLOOR = "#1c212b"
_LOOKS = {
    "wall": Look("  ", "#6f7b91", "#6f7b91"),
    "player": Look("@ ", "#7dffa8"),
    "door": Look("▐▌", "#e09a52"),
    "key": Look("o╖", "#ffe066"),
    "enemy": Look("><", "#ff7a7a"),
    "crate": Look("╳╳", "#5a3a14", "#d09a52"),
    "goal": Look("()", "#ff9ed2"),
    "crate_on_goal": Look("╳╳", "#14502a", "#62c884"),
    "player_on_goal": Look("@)", "#7dffa8"),
    "brick": Look("┴┬", "#5e2a18", "#b45a36"),
    "solid": Look("  ", "#8a8f9c", "#8a8f9c"),
    "ladder": Look("├┤", "#e8e8f0"),
    "rope": Look("──", "#d8c08a"),
    "gold": Look("◆ ", "#ffd23f"),
    "ground": Look("░░", "#6b4020", "#96622f"),
    "question": Look("? ", "#6b4020", "#f2b632"),
    "coin_block": Look("? ", "#6b4020", "#d99a22"),
    "coin": Look("● ", "#ffd23f"),
    "pipe_top_left": Look("┌─", "#0f4a1c", "#4cc45a"),
    "pipe_top_right": Look("─┐", "#0f4a1c", "#4cc45a"),
    "pipe_left": Look(" │", "#0f4a1c", "#36a344"),
    "pipe_right": Look("│ ", "#0f4a1c", "#36a344"),
    "cannon_top": Look("◀▶", "#c8c8d0", "#22242b"),
    "cannon": Look("╥╥", "#c8c8d0", "#22242b"),
}
PLAYER = _LOOKS["player"]


def floor_colour(domain: Domain) -> str:
    return _FLOORS.get(domain.name, _FLOOR)


@cache
def looks_of(domain: Domain) -> dict[str, Look]:
    """By each tile's character."""
    floor = Look("  ", floor_colour(domain), floor_colour(domain))
    return {tile: _LOOKS.get(name, floor) for name, tile in domain.tiles.items()}
