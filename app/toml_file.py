"""A TOML file that a person wrote, and the line to blame when something in it is wrong."""

import re
import tomllib
from pathlib import Path
from typing import Any

from kibitz.core.errors import BadInput
from kibitz.core.plaintext import straighten
from kibitz.saves.textfile import read_text

MAX_BYTES = 64 * 1024


class TomlFile:
    def __init__(self, path: Path, what: str, title: str) -> None:
        """`title` heads the error for a file that is not TOML."""
        self.path = path
        self.text = text = straighten(read_text(path, what, MAX_BYTES))
        try:
            self.values: dict[str, Any] = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            found = re.search(r"\d+", place)
            line = int(found[0]) if found else text.rstrip().count("\n") + 1
            windows = "\\" in text.split("\n")[line - 1]
            hint = " Put a Windows path in 'single quotes'." if windows else ""
            raise BadInput(title, f"{path}, line {line}: not valid TOML: {cause}.{hint}") from None

    def place(self, key: str, start: int = 0) -> str:
        """The file and the line of the first such key, from a character on."""
        pattern = re.compile(rf"^[ \t\[\"']*{re.escape(key)}\b", re.MULTILINE)
        found = pattern.search(self.text, start)
        line = self.text.count("\n", 0, found.start() if found else start) + 1
        return f"{self.path}, line {line}"
