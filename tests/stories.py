"""Story files that tests may use but the repository may not hold, found under $KIBITZ_STORIES."""

import os
from functools import cache
from pathlib import Path

import pytest

from kibitz.games.adventure.story import read_story
from kibitz.games.adventure.titles import PUBLISHED
from kibitz.games.errors import BadGame

SUITE = tuple(PUBLISHED)
"""The names of the Jericho suite's 57 games."""
MIT_RELEASES = {"zork1": "119.880429.bf44", "zork2": "63.860811.4492", "zork3": "25.860811.f645"}


def suite_story(name: str) -> Path:
    """The Jericho suite's release of a game. Skips the test if it is absent."""
    return _find(PUBLISHED[name][1], f"the Jericho suite's {name}")


def mit_story(name: str) -> Path:
    """The MIT-licensed release of a Zork. Skips the test if it is absent."""
    return _find(MIT_RELEASES[name], f"the MIT-licensed {name}")


def praxix() -> Path:
    """Andrew Plotkin's test of interpreters. Skips the test if it is absent."""
    return _find("1.180329.64ea", "praxix.z5")


def dialog_cloak(name: str) -> Path:
    """Cloak of Darkness, by its file's name, for its serial number is the day it was compiled."""
    path = Path(os.environ.get("KIBITZ_STORIES", ""), "dialog", name).resolve()
    if not path.is_file():
        pytest.skip(f"needs dialog/{name} under KIBITZ_STORIES")
    return path


def _find(release: str, description: str) -> Path:
    if not (folder := os.environ.get("KIBITZ_STORIES")):
        pytest.skip(f"needs {description}: set KIBITZ_STORIES to a folder that holds it")
    if release not in _releases(folder):
        pytest.skip(f"needs {description}, which is not under KIBITZ_STORIES")
    return _releases(folder)[release]


@cache
def _releases(folder: str) -> dict[str, Path]:
    found = {}
    for path in sorted(Path(folder).resolve().rglob("*")):
        try:
            header = read_story(path, header_only=True).header
        except BadGame:
            continue
        found[f"{header.number}.{header.serial}.{header.checksum:04x}"] = path
    return found
