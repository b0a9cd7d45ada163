"""Reading a screen with Tesseract, and telling which of its lines are new."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from difflib import SequenceMatcher
from io import BytesIO

from PIL import Image, ImageOps, ImageStat

from kibitz.games.errors import BadGame, GameError

_WIDTH = 1500
"""Tesseract wants letters about 30 pixels high, and a game's screen has some 80 in a line."""
_CURSOR = re.compile(r"(?:(?<=[>?:\n]) ?[iIlJB|\[\]_]{1,2}|(?<=\n)[>\]] ?\S{1,2})\Z")
"""What a cursor after a prompt is read as."""
_ALIKE, _STATUS_LINES, _SECONDS = 0.75, 2, 60


def _tesseract(*arguments: str, picture: bytes = b"") -> str:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # The model needs the cores.
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError) as error:
        raise GameError("Tesseract failed", str(error)) from None


def check_language(language: str) -> None:
    if not shutil.which("tesseract"):
        raise BadGame("Tesseract is not installed", "On Debian: apt install tesseract-ocr")
    known = _tesseract("--list-langs").split("\n")[1:]
    for name in {*language.split("+")} - {*known}:
        raise BadGame(
            f"Tesseract cannot read {name}",
            f"It has {', '.join(filter(None, known))}. On Debian: apt install tesseract-ocr-{name}",
        )


def lines_on(picture: Image.Image, language: str) -> list[str]:
    """Those with a letter or a digit. A bare prompt or a cursor is read differently each time."""
    grey, file = ImageOps.autocontrast(picture.convert("L")), BytesIO()
    grey = ImageOps.invert(grey) if ImageStat.Stat(grey).median[0] < 128 else grey
    grey = ImageOps.scale(grey, min(max(_WIDTH / grey.width, 1), 4), Image.Resampling.BICUBIC)
    ImageOps.expand(grey, 20, 255).save(file, "PPM")
    text = _tesseract("-", "-", "-l", language, "--psm", "6", picture=file.getvalue())
    lines = _CURSOR.sub("", text.strip()).split("\n")
    return [line.strip() for line in lines if _letters(line)]


def _letters(line: str) -> str:
    return "".join(filter(str.isalnum, line.lower()))


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, _letters(one), _letters(other)).ratio() >= _ALIKE


def _overlap(old: Sequence[str], now: Sequence[str]) -> int:
    """How many of the old screen's last lines the new one begins with. A few may be misread."""
    for size in range(min(len(old), len(now)), 0, -1):
        same = [_alike(*pair) for pair in zip(old[-size:], now, strict=False)]
        if same[-1] and same.count(False) <= size // 5:
            return size
    return 0


def new_lines(old: Sequence[str], typed: str, now: Sequence[str]) -> list[str]:
    """The screen may have scrolled, under a status line or not, or been cleared."""
    echoed = [[*old, typed], [*old[:-1], " ".join([*old[-1:], typed])]] if _letters(typed) else []
    # The echo is tried first: a screen full of one answer looks the same after another.
    for screens in (echoed, [list(old)], [list(old[:-1])]):
        found = [
            (_overlap(screen[top:], now[top:]), top)
            for screen in screens
            for top in range(_STATUS_LINES + 1)
        ]
        if ends := [size + top for size, top in found if size]:
            return list(now[max(ends) :])
    return list(now)
