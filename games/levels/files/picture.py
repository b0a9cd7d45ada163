"""A level as a PNG."""

from io import BytesIO

from PIL import Image, ImageDraw

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tile_styles import floor_colour, tile_styles

_SIDE, _OVERSAMPLING = 24, 4
_PLAYER = ("ellipse 8 2 16 10", "polygon 12 8 19 22 5 22")
_CRATE = ("line 2 2 22 2 22 22 2 22 2 2 22 22", "line 2 22 22 2")
_BLOCK = ("line 8 9 9 5 15 5 16 10 12 12 12 15", "ellipse 10 17 14 21")
_RING = "line 12 4 20 12 12 20 4 12 12 4"
_SHAPES = {
    "player": _PLAYER,
    "player_on_goal": (*_PLAYER, "line 1 23 23 23"),
    "door": ("rectangle 5 9 19 24", "ellipse 5 2 19 16"),
    "key": ("ellipse 2 7 11 16", "line 9 12 21 12 21 17", "line 17 12 17 16"),
    "enemy": ("polygon 3 22 3 4 8 9 16 9 21 4 21 22 16 18 12 22 8 18",),
    "crate": _CRATE,
    "crate_on_goal": _CRATE,
    "goal": (_RING,),
    "brick": ("line 0 0 24 0", "line 0 12 24 12", "line 6 0 6 12", "line 18 12 18 24"),
    "ladder": ("line 4 0 4 24", "line 20 0 20 24", "line 4 6 20 6", "line 4 18 20 18"),
    "rope": ("line 0 5 24 5",),
    "gold": ("polygon 3 23 7 13 17 13 21 23",),
    "ground": ("ellipse 4 5 8 8", "ellipse 15 14 20 18"),
    "question": _BLOCK,
    "coin_block": _BLOCK,
    "coin": ("ellipse 7 4 17 20",),
    "pipe_top_left": ("line 24 1 1 1 1 23 24 23",),
    "pipe_top_right": ("line 0 1 23 1 23 23 0 23",),
    "pipe_left": ("line 3 0 3 24",),
    "pipe_right": ("line 21 0 21 24",),
    "cannon_top": ("ellipse 7 7 17 17",),
    "cannon": ("line 8 0 8 24", "line 16 0 16 24"),
}
"""In a square of 24."""


def _sprite(name: str, foreground: str, background: str) -> Image.Image:
    """Drawn larger and then shrunk, which smooths its edges."""
    image = Image.new("RGB", (_SIDE * _OVERSAMPLING,) * 2, background)
    pen = ImageDraw.Draw(image)
    for shape, *numbers in map(str.split, _SHAPES.get(name, ())):
        points = [int(number) * _OVERSAMPLING for number in numbers]
        stroke = {"width": 2 * _OVERSAMPLING} if shape == "line" else {}
        getattr(pen, shape)(points, fill=foreground, **stroke)
    return image.reduce(_OVERSAMPLING)


def picture(grid: Grid, domain: Domain) -> bytes:
    looks = tile_styles(domain)
    sprites = {
        tile: _sprite(name, looks[tile].foreground, looks[tile].background or floor_colour(domain))
        for name, tile in domain.tiles.items()
    }
    image = Image.new("RGB", (grid.width * _SIDE, grid.height * _SIDE))
    for cell, tile in enumerate(grid.tiles):
        image.paste(sprites[tile], (cell % grid.width * _SIDE, cell // grid.width * _SIDE))
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
