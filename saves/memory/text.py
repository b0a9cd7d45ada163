"""The three parts of memory.md, read from and written as Markdown."""

import re
from dataclasses import dataclass, replace
from difflib import unified_diff

from kibitz.core.errors import BadInput
from kibitz.core.plaintext import plain, straighten

MAX_BYTES = 256 * 1024
PARTS = {"pinned": "Pinned", "guide": "Guide", "run": "This run"}

_HEADING = re.compile(r"\s{0,3}#{1,3}\s*(pinned|guide|this\s+run)\s*:?\s*#*\s*", re.IGNORECASE)
_STAMP = re.compile(r"^[ \t]*<!-- kibitz version (\d{1,12}\.[0-9a-f]+)\b.*-->[ \t]*$\n?", re.M)


@dataclass(frozen=True)
class Memory:
    pinned: str = ""
    guide: str = ""
    run: str = ""

    @classmethod
    def parse(cls, text: str) -> "Memory":
        """Text above the first heading counts as pinned, so nothing that was typed is lost."""
        return cls().overlaid(text)

    def overlaid(self, text: str) -> "Memory":
        """With the parts that the text has, in place of its own."""
        lines: dict[str, list[str]] = {}
        part = "pinned"
        for line in _STAMP.sub("", straighten(plain(text))).split("\n"):
            if heading := _HEADING.fullmatch(line):
                lines.setdefault(part := heading[1].split()[-1].lower(), [])
            elif line.strip() or part in lines:
                lines.setdefault(part, []).append(line.rstrip())
        return replace(
            self, **{part: "\n".join(found).strip("\n") for part, found in lines.items()}
        )

    def markdown(self) -> str:
        return "\n".join(
            f"## {heading}\n" + (f"{text}\n" if (text := getattr(self, part)) else "")
            for part, heading in PARTS.items()
        )

    def persistent(self) -> "Memory":
        """What outlives a run."""
        return replace(self, run="")


def too_large(text: str) -> bool:
    return len(text.encode("utf-8", "replace")) > MAX_BYTES


def check_size(text: str) -> None:
    if too_large(text):
        raise BadInput("The memory is too large", f"The limit is {MAX_BYTES // 1024} KB.")


def lines_of(part: str) -> list[str]:
    return part.split("\n") if part else []


def added_lines(before: Memory, after: Memory) -> set[str]:
    return set(after.markdown().split("\n")) - set(before.markdown().split("\n"))


def stamp_in(text: str) -> str:
    found = _STAMP.search(text)
    return found[1] if found else ""


def stamped(memory: Memory, stamp: str) -> str:
    note = "keep this line, and your edits merge with any that the agent makes meanwhile"
    return f"<!-- kibitz version {stamp}: {note} -->\n\n{memory.markdown()}"


def changed_lines(old: list[str], new: list[str]) -> list[str]:
    """Each starts with `-` or `+`."""
    return [line for line in list(unified_diff(old, new, n=0))[2:] if not line.startswith("@@")]


def diff(before: Memory, after: Memory) -> list[str]:
    """The changed lines, starting with `+` or `-`, under the headings of their parts."""
    found = []
    for part, heading in PARTS.items():
        old, new = lines_of(getattr(before, part)), lines_of(getattr(after, part))
        if changes := changed_lines(old, new):
            found += [f"## {heading}", *changes]
    return found
