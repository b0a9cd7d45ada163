"""Joining two edits of the same memory."""

from collections.abc import Sequence
from difflib import get_close_matches

from merge3 import Merge3

from kibitz.saves.memory.text import Memory, lines_of


def merge(original: Memory, winner: Memory, other: Memory) -> Memory:
    """Both edits of `original`. Where both changed one line, the winner's stands."""
    sides = (vars(each).values() for each in (original, winner, other))
    return Memory(*map(_merge_part, *sides))


def _merge_part(original: str, winner: str, other: str) -> str:
    if other in (original, winner):
        return winner
    if winner == original:
        return other
    base, ours = lines_of(original), lines_of(winner)
    merged: list[str] = []
    merger = Merge3(base, ours, lines_of(other))
    for region in merger.merge_regions():
        if region[0] == "conflict":
            _, start, end, our_start, our_end, their_start, their_end = region
            old, theirs = base[start:end], merger.b[their_start:their_end]
            merged += _settle(old, ours[our_start:our_end], theirs, ours)
        elif region[0] == "b":
            theirs = merger.b[region[1] : region[2]]
            merged += [line for line in theirs if not line or line in base or line not in ours]
        else:
            merged += (base if region[0] == "unchanged" else ours)[region[1] : region[2]]
    return "\n".join(merged).strip("\n")


def _settle(
    old: Sequence[str], ours: list[str], theirs: Sequence[str], all_ours: list[str]
) -> list[str]:
    """Edits that touch, such as two additions at the end, are settled line by line."""
    dropped = [line for line in old if line and line not in theirs]
    contested = [line for line in dropped if line not in ours]
    added = [
        line
        for line in theirs
        if line and line not in old and line not in all_ours
        if not set(get_close_matches(line, dropped, n=1)) & set(contested)
    ]
    if ours[: len(old)] == list(old):  # The winner only added lines. They count as the later ones.
        return [line for line in old if line not in dropped] + added + ours[len(old) :]
    return [line for line in ours if line not in dropped] + added
