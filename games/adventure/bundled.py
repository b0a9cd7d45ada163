"""The story that ships with Kibitz. Every release stays, so that old saves keep working."""

import re
from pathlib import Path

BUNDLED = "tidewater"
TITLE = "The Tidewater Light"
FOLDER = Path(__file__).with_name("stories")


def releases() -> list[Path]:
    """Newest first."""
    numbered = {
        int(found[1]): path
        for path in FOLDER.glob("*.z5")
        if (found := re.fullmatch(rf"{BUNDLED}-r(\d+)", path.stem))
    }
    return [numbered[number] for number in sorted(numbered, reverse=True)]
