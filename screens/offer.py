"""A download that has been sized up and waits for the user's yes."""

from collections.abc import Callable
from dataclasses import dataclass

from kibitz.core.errors import KibitzError

Progress = Callable[[str, int, int | None], None]
"""Called with what is happening, the bytes done, and the bytes in all if that is known.

It cancels the download by raising; the exception comes out of `Offer.accept` unchanged.
"""


@dataclass(frozen=True)
class Offer:
    what: str
    source: str
    size: int
    """Bytes to download."""
    accept: Callable[[Progress], None]
    """Does the download, and blocks until it is done."""
    warning: str = ""


class Declined(KibitzError):
    """The user said no to a download, or stopped it."""


Agree = Callable[[Offer], None]
"""Puts an offer to the user and does the download, or raises `Declined`. It blocks."""


def size_in_words(size: int) -> str:
    if size >= 10**9:
        return f"{size / 10**9:.1f} GB"
    return f"{size / 10**6:.0f} MB" if size >= 10**6 else f"{size / 10**3:.0f} KB"
