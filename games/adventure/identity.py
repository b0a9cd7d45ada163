"""What to call a story, and the key under which all its releases share one memory."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from kibitz.core.plaintext import one_line
from kibitz.games.adventure import bundled
from kibitz.games.adventure.story import Story, read_story
from kibitz.games.adventure.titles import PUBLISHED

RELEASE_LINE = re.compile(r"\b(?:release|revision|version) \d+\b.*\bserial\b", re.IGNORECASE)
NOT_A_TITLE = re.compile(r'.{121}|\btype "|[a-z"]\.$|^\[|^\W*$', re.IGNORECASE)
IFID = re.compile(rb"UUID://([0-9A-Fa-f-]{36})//")
LONGEST_TITLE = 80


@dataclass(frozen=True)
class Identity:
    key: str
    title: str


def quick_title(story: Story, path: Path) -> str:
    """The best title that the header and the file's name can give."""
    if published := _published(story):
        return published.title
    return one_line(story.stated_title or path.stem)[:LONGEST_TITLE]


def identify(story: Story, path: Path, opening: str, version: str) -> Identity:
    """The banner is looked for in the answer to `version`, then in the opening's paragraphs."""
    if published := _published(story):
        return published
    if any(read_story(release).code == story.code for release in bundled.releases()):
        return Identity(bundled.BUNDLED, bundled.TITLE)
    banner = next(filter(None, map(_banner, [version, *opening.split("\n\n")])), [])
    if banner and (published := _other_infocom_release(banner)):
        return published
    name = banner[0] if banner else ""
    title = one_line(story.stated_title or name or path.stem)[:LONGEST_TITLE]
    # An IFID, or a title with its byline, outlives a release. Failing both, each file stands alone.
    ifid = IFID.search(story.code)
    signature = re.sub(r"[\W\d]", "", "".join(banner[:3])) if banner[1:] else ""
    mark = ifid[1].decode().upper() if ifid else signature
    digest = hashlib.sha256(mark.encode()).hexdigest() if mark else story.fingerprint
    return Identity(f"{_slug(name) or 'story'}-{digest[:8]}", title)


def _published(story: Story) -> Identity | None:
    header = story.header
    for key, (title, *releases) in PUBLISHED.items():
        if f"{header.number}.{header.serial}.{header.checksum:04x}" in releases:
            return Identity(key, title)
    return None


def _other_infocom_release(banner: list[str]) -> Identity | None:
    if "infocom" in " ".join(banner[1:]).lower():
        name = _slug(banner[0].partition(":")[0])
        for key, (title, *_) in PUBLISHED.items():
            if _slug(title) == name:
                return Identity(key, title)
    return None


def _banner(text: str) -> list[str]:
    """The lines above "Release 1 / Serial number ...": the title, then the headline and author."""
    lines = [one_line(line) for line in text.splitlines() if line.strip()]
    end = next((index for index, line in enumerate(lines) if RELEASE_LINE.search(line)), 0)
    # A sentence of advice may stand right above the title.
    return list(dropwhile(NOT_A_TITLE.search, lines[:end]))


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:40].rstrip("-")
