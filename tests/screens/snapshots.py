"""Snapshots of the screen as rows of text. `pytest --snapshot-update` rewrites them."""

import asyncio
import re
import time
from collections import defaultdict
from difflib import unified_diff
from pathlib import Path

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from kibitz.screens.dialogs.dialog import Dialog

_MASKS = {
    r"\d\d-\d\d \d\d:\d\d": "MM-DD hh:mm",
    r"127\.0\.0\.1:\d+": "127.0.0.1:PORT",
    r"\d+% cached": "NN% cached",
}


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


def _strips(screen):
    """Of a dialog, only its box: so a change of the screen behind it shows in one place."""
    strips = screen._compositor.render_strips()
    if not isinstance(screen, Dialog):
        return strips
    box = screen.query_one(".box").region
    return [strip.crop(box.x, box.right) for strip in strips[box.y : box.bottom]]


def as_text(screen):
    heading = f"{type(screen).__name__} {screen.size.width}x{screen.size.height}"
    text = "\n".join([heading, *(strip.text.rstrip() for strip in _strips(screen))])
    for pattern, mask in _MASKS.items():
        text = re.sub(pattern, mask, text)
    return f"{text}\n"


def as_colours(screen):
    """A line for each style on the screen, with the first words that have it, if any do."""
    words = defaultdict(list)
    for strip in _strips(screen):
        for text, style, _ in strip:
            words[str(style.clear_meta_and_links()) if style else ""] += re.findall(r"\w+", text)
    return "".join(" ".join([f"{style}:", *found[:8]]) + "\n" for style, found in words.items())


class Snapshots:
    def __init__(self, snapshot, updating):
        self._snapshot = snapshot.use_extension(TextFile)
        self._seconds = 1.5 if updating else 15

    async def check(self, window, name, form=as_text):
        """Panes fill in from other threads and from timers, so this waits: until the screen is
        as stored, or else until it has long stopped changing."""
        path = Path(TextFile.get_location(test_location=self._snapshot.test_location, index=name))
        stored = path.read_text(encoding="utf-8") if path.exists() else None
        shown, changed_at = None, time.monotonic()
        while time.monotonic() - changed_at < self._seconds:
            await window.pilot.pause()
            if (now := form(window.app.screen)) != shown:
                shown, changed_at = now, time.monotonic()
            if shown == stored:
                break
            await asyncio.sleep(0.02)
        changes = unified_diff((stored or "").split("\n"), shown.split("\n"), lineterm="")
        assert shown == self._snapshot(name=name), "\n".join([f"{path.name} differs", *changes])
