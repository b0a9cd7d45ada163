"""The minimap, two cells to a character. It has the game's own colours in either theme."""

import base64
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from textual.color import Color
from textual.content import Content
from textual.style import Style

from kibitz.games.starcraft.report import Report
from kibitz.screens.text import lines

_FOGGED = {"0": "#0b0d11", "1": "#20252d", "2": "#2b313b", "3": "#363d49"}
_LIT = {"0": "#14171d", "1": "#4a5462", "2": "#5a6575", "3": "#6b7788"}
_SIGNS = {
    "m": "#3f9fd0",
    "g": "#7468b8",
    "w": "#4f9f68",
    "W": "#c9705f",
    "b": "#2f8f4f",
    "B": "#a83636",
    "?": "#8f5570",
    "n": "#37d46b",
    "N": "#e23c3c",
    "a": "#c8ffb0",
    "A": "#ff9d5c",
}
"""Where several fall in one cell, the last shows."""


@cache
def _style(upper: str, lower: str) -> Style:
    return Style(foreground=Color.parse(upper), background=Color.parse(lower))


class Minimap:
    def __init__(self, terrain: Sequence[str]) -> None:
        self._terrain = terrain or ["0"]
        self._wide, self._high = len(self._terrain[0]), len(self._terrain)

    def fit(self, width: int, height: int) -> tuple[int, int]:
        """Its cells across and down in so many characters."""
        scale = min(width / self._wide, 2 * height / self._high, 1)
        return max(1, round(self._wide * scale)), max(1, round(self._high * scale / 2)) * 2

    def draw(self, report: Report, width: int, height: int) -> Content:
        across, down = self.fit(width - 1, height)
        size = self._wide * self._high
        lit = "".join(f"{byte:08b}" for byte in base64.b64decode(report.lit)).ljust(size, "0")
        columns = [int((x + 0.5) * self._wide / across) for x in range(across)]
        cells = [
            [
                (_LIT if lit[row * self._wide + x] == "1" else _FOGGED)[self._terrain[row][x]]
                for x in columns
            ]
            for row in (int((y + 0.5) * self._high / down) for y in range(down))
        ]
        for sign, colour in _SIGNS.items():
            for _, x, y in (mark for mark in report.marks if mark[0] == sign):
                if 0 <= x < self._wide and 0 <= y < self._high:
                    cells[y * down // self._high][x * across // self._wide] = colour
        return lines(
            Content("").join(
                Content.styled("▀" * len([*run]), _style(*pair))
                for pair, run in groupby(zip(upper, lower, strict=True))
            )
            for upper, lower in zip(cells[::2], cells[1::2], strict=True)
        )
