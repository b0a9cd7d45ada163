"""The story that ships with Kibitz. Every release stays, so that old saves keep working."""

import re
from pathlib import Path

BUNDLED = "tidewater"
TITLE = "The Tidewater Light"
FOLDER = Path(__file__).with_name("stories")


def releases() -> list[Path]:
    """Newest first."""
    paths = (p for p in FOLDER.glob("*.z5") if re.fullmatch(rf"{BUNDLED}-r\d+", p.stem))
    return sorted(paths, key=lambda path: -int(path.stem.rpartition("-r")[2]))
