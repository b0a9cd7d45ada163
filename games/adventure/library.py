"""Finding story files: by path, by name, or all that there are."""

import difflib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kibitz.games.adventure import bundled
from kibitz.games.adventure.bundled import BUNDLED
from kibitz.games.adventure.identity import quick_title
from kibitz.games.adventure.story import Story, read_story
from kibitz.games.errors import BadGame

__all__ = ["BUNDLED", "StoryEntry", "find_again", "find_story", "list_stories", "open_source"]

DOWNLOADABLE = ("zork1", "zork2", "zork3")
DEPTH = 4
"""Levels of folders searched, the top one included."""
MOST_ENTRIES = 20_000
"""Keeps the search quick when the stories folder is, say, the home folder."""
SUFFIXES = {".zblorb", ".zlb", ".blorb", ".blb", ".zcode", ".dat", ".ulx", ".gblorb"} | {
    f".z{version}" for version in range(1, 9)
}


@dataclass(frozen=True)
class StoryEntry:
    name: str
    """What `find_story` takes."""
    title: str
    release: str
    source: str
    """For `GameSpec.source`."""
    origin: str
    """`bundled`, `stories` or `downloads`."""


def find_story(name_or_path: str, stories: Path | None, downloads: Path) -> str:
    """The `GameSpec.source` for what a user typed."""
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111 (Path raises on an unknown ~user)
    exists = bool(name_or_path) and os.path.exists(path)  # noqa: PTH110 (and on a long name)
    if exists and not path.is_dir():
        return str(path.resolve())
    name = name_or_path.casefold()
    if name == BUNDLED:
        return BUNDLED
    # A folder that happens to have a game's name does not hide the game.
    named = [
        file
        for folder in (stories, downloads)
        for file in _files(folder)
        if name in (file.stem.casefold(), file.name.casefold())
    ]
    # A broken story file is still the answer: opening it says what is wrong.
    for file in named:
        if _header(file) or file.suffix.lower() in SUFFIXES:
            return str(file.resolve())
    if exists:
        raise BadGame("Not a story file", f"{path} is a folder. Name a story file in it.")
    raise _not_found(name_or_path, stories, downloads)


def list_stories(stories: Path | None, downloads: Path) -> list[StoryEntry]:
    """What `find_story` would find for each name: the bundled story, then the rest by title."""
    first = [
        StoryEntry(BUNDLED, bundled.TITLE, read_story(path).header.release, BUNDLED, "bundled")
        for path in bundled.releases()[:1]
    ]
    found: dict[str, StoryEntry] = {}
    for origin, folder in (("stories", stories), ("downloads", downloads)):
        for file in _files(folder):
            name = file.stem.casefold()
            if name != BUNDLED and name not in found and (story := _header(file)):
                title, release = quick_title(story, file), story.header.release
                found[name] = StoryEntry(file.stem, title, release, str(file.resolve()), origin)
    return first + sorted(found.values(), key=lambda entry: (entry.title.casefold(), entry.name))


def open_source(source: str, fingerprint: str = "") -> tuple[Path, Story]:
    """Read the story that a `GameSpec` names, and hold it to the fingerprint if there is one."""
    for path in bundled.releases() if source == BUNDLED else [Path(source)]:
        story = read_story(path)
        if fingerprint in ("", story.fingerprint):
            return path, story
    if source == BUNDLED:
        cause = f"This Kibitz does not have that release of {bundled.TITLE}. A newer one may."
        raise BadGame("Release not found", cause)
    raise BadGame(
        "The story file has changed",
        f"{source} is not the file that this game was started with (it is now "
        f"{story.header.release}). Put the original back, or start a new game.",
    )


def find_again(source: str, fingerprint: str, stories: Path | None, downloads: Path) -> str:
    """Where the story of a save is now: in its old place, or under any name in the two folders."""
    try:
        open_source(source, fingerprint)
    except BadGame as problem:
        for file in (*_files(stories), *_files(downloads)):
            with suppress(BadGame):
                if _header(file) and read_story(file).fingerprint == fingerprint:
                    return str(file.resolve())
        advice = "" if source == BUNDLED else " If it has moved, name it with --story FILE."
        raise BadGame(problem.title, problem.message + advice) from None
    return source


def _files(folder: Path | None) -> Iterator[Path]:
    """Shallowest first, and by name within a level."""
    level, seen = [folder] if folder else [], 0
    for _ in range(DEPTH):
        below = []
        for parent in level:
            for entry in _entries(parent):
                if (seen := seen + 1) > MOST_ENTRIES:
                    return
                if os.path.isdir(entry):  # noqa: PTH112 (Path raises where access is denied)
                    below.append(entry)
                else:
                    yield entry
        level = below


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError:
        return []


def _header(path: Path) -> Story | None:
    try:
        return read_story(path, header_only=True)
    except BadGame:
        return None


def _not_found(name: str, stories: Path | None, downloads: Path) -> BadGame:
    path = Path(name)
    if len(path.parts) > 1:
        return BadGame("Story file not found", f"There is no file at {name}.")
    wanted = path.stem.casefold()
    if wanted in DOWNLOADABLE:
        advice = f"Run `kibitz games get {wanted}` to download it."
        return BadGame("Story not downloaded yet", advice)
    names = {entry.name for entry in list_stories(stories, downloads)} | set(DOWNLOADABLE)
    close = difflib.get_close_matches(wanted, sorted(names))
    where = f"no story of that name in {stories}" if stories else "no story of that name"
    usual = "Give the path of a story file, or set KIBITZ_STORIES to a folder of them."
    advice = f"Did you mean {' or '.join(close)}?" if close else usual
    return BadGame("Story not found", f"There is no file {name!r}, and {where}. {advice}")
