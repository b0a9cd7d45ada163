"""Matching the name that a user gives to one of the game's maps."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from kibitz.games.errors import BadGame
from kibitz.games.starcraft.names import name_key

SUFFIX = ".SC2Map"
USUAL = "Simple64"
PACKS = "https://github.com/Blizzard/s2client-proto#map-packs"
_EDITION = re.compile(r"(le|te|aie|ce)$")


class NoSuchMap(BadGame):
    pass


def map_name(path: str) -> str:
    return re.sub(r"(?i)\.sc2map$", "", re.split(r"[/\\]", path)[-1])


def where_to_get_maps(folder: str) -> str:
    return (
        f"Blizzard's map packs are listed at {PACKS} "
        f"(the Melee pack has {USUAL}). {how_to_unzip(folder)}"
    )


def how_to_unzip(folder: str) -> str:
    return (
        f"Unzip the pack into {folder} yourself: its password is on Blizzard's page, "
        "and typing it means that you agree to their licence."
    )


def choose_map(wanted: str, paths: Sequence[str], folder: str) -> str:
    """Case, spaces, punctuation and an edition such as LE do not matter; a unique part will do."""
    if not paths:
        raise NoSuchMap("StarCraft II has no maps", where_to_get_maps(folder))
    if wanted in paths:
        return wanted
    keys = {path: name_key(map_name(path)) for path in sorted(paths)}
    key = name_key(map_name(wanted or USUAL))
    for found in (
        [path for path, name in keys.items() if name == key],
        [path for path, name in keys.items() if _EDITION.sub("", name) == _EDITION.sub("", key)],
        [path for path, name in keys.items() if key and key in name],
    ):
        names = list(dict.fromkeys(map(map_name, found)))
        if len(names) == 1 or (names and not wanted):
            return found[0]
        if names:
            raise BadGame("Which map", f"{wanted!r} could be {', '.join(names)}.")
    if not wanted:
        return next(iter(keys))
    close = get_close_matches(key, keys.values(), n=1)
    names = sorted({map_name(path) for path, name in keys.items() if name in close or not close})
    advice = f"Did you mean {names[0]}?" if close else f"There are: {', '.join(names[:30])}."
    raise NoSuchMap(
        "No such map", f"There is no map {wanted!r}. {advice} {where_to_get_maps(folder)}"
    )
