"""A game that exists only in a window: it is read from its pixels, and typed into."""

import time

from PIL import Image, ImageChops

from kibitz.games.adventure.prose import tidy
from kibitz.games.errors import BadGame
from kibitz.games.outside.game import ExternalGame
from kibitz.games.outside.ocr import check_language, lines_on, new_lines
from kibitz.games.outside.settings import ProgramSettings
from kibitz.games.protocol import GameSpec, Observation

_LOOK_EVERY, _LONGEST_SECONDS = 0.05, 15.0
_CURSOR = 1 / 25, 1 / 12
"""Of the window's width and height. A change that is no larger is a cursor's blinking."""


class Window(ExternalGame):
    def __init__(self, spec: GameSpec) -> None:
        check_language(ProgramSettings.of(spec).language)
        try:
            from kibitz.games.outside.x11 import X11Window
        except ImportError:
            raise BadGame("A window needs kibitz[window]", "Install that extra.") from None
        self._window = X11Window(spec.source)
        super().__init__(spec, spec.source, "in a window")
        try:
            self._lines = self._read()
            self._observe_text(tidy("\n".join(self._lines)), 0)
        except BaseException:
            self.close()
            raise

    def _read(self) -> list[str]:
        """Once the picture has stood still."""
        still, began = self._window.picture(), time.monotonic()
        since = began
        while (now := time.monotonic()) - since < self.settings.quiet:
            time.sleep(_LOOK_EVERY)
            if _differ(picture := self._window.picture(), still) and now - began < _LONGEST_SECONDS:
                still, since = picture, time.monotonic()
        return lines_on(self._window.picture(), self.settings.language)

    def _answer(self, line: str) -> str:
        self._window.enter(line)
        old, self._lines = self._lines, self._read()
        return tidy("\n".join(new_lines(old, line, self._lines)))

    def _play(self, line: str) -> Observation:
        text = self._answer(line)
        return self._observe_text(text, self._seen.moves + 1, also="\n".join(self._lines))

    def restore(self, snapshot: bytes) -> None:
        raise BadGame("Cannot go back", "A window cannot be put back as it was.")

    def close(self) -> None:
        self._window.close()


def _differ(one: Image.Image, other: Image.Image) -> bool:
    if one.size != other.size:
        return True
    left, top, right, bottom = ImageChops.difference(one, other).getbbox() or (0, 0, 0, 0)
    return right - left > _CURSOR[0] * one.width or bottom - top > _CURSOR[1] * one.height
