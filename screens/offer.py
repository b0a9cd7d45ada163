"""A download that has been sized up and waits for the user's yes."""

from collections.abc import Callable
from dataclasses import dataclass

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
