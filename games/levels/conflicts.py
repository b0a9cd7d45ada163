"""Why a set of targets cannot be met. It finds only what is certain, so others may fail too."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.metrics import FIXED, limits, metric_named
from kibitz.games.levels.targets import Target, ends, targets_in_words

_NEEDS = (
    ("kills", "enemies"),
    ("crates_on_goals", "crates"),
    ("whole_ladders", "ladders"),
    ("whole_ropes", "ropes"),
    ("loops", "wall_tiles"),
    ("narrowest_pit", "widest_pit"),
    ("bends", "path"),
    ("min_pushes", "moves"),
)
"""The first of each is at most the second."""
_GO_TOGETHER = (("whole_ladders", "ladders"), ("whole_ropes", "ropes"), ("pits", "widest_pit"))
_PIECES = ("enemies", "crates", "gold", "ladders", "ropes", "coins_placed")
_SPREAD = ("pits", "platforms", "whole_ladders", "whole_ropes")
"""One of these can lie in two areas."""
_MOST_DETOUR = 8
"""The moves that one wall can add to a path."""


def impossibility(domain: Domain, targets: Mapping[str, Target], width: int, height: int) -> str:
    level = f"{width}x{height} {domain.name} level"
    for name, target in targets.items():
        least, most = limits(domain, name, width, height)
        if ends(target)[1] < least or ends(target)[0] > most:
            span = f"from {least} to {most:,}" if least < most else f"{least}"
            return f"No {level} has {targets_in_words({name: target})}. It must be {span}."
    for names in _clashes(domain, targets, width, height):
        asked = [targets_in_words({name: targets[name]}) for name in names if name in targets]
        return f"No {level} has {' together with '.join(asked)}."
    return ""


def _clashes(
    domain: Domain, targets: Mapping[str, Target], width: int, height: int
) -> Iterator[tuple[str, ...]]:
    def least(name: str) -> float:
        return ends(targets.get(name))[0]

    def most(name: str) -> float:
        return ends(targets.get(name))[1]

    yield from (pair for pair in _NEEDS if least(pair[0]) > most(pair[1]))
    for one, other in _GO_TOGETHER:
        if (least(one) and not most(other)) or (least(other) and not most(one)):
            yield one, other
    if not most("crates_on_goals") and least("crates") > most("min_pushes"):
        yield "crates", "crates_on_goals", "min_pushes"
    if not most("walls"):
        of_walls = (name for name in targets if name.startswith(("wall", "loops", "dead_ends")))
        yield from ((name, "walls") for name in of_walls if least(name))
    for sides, length in ((("left", "right"), width), (("top", "bottom"), height)):
        doors = [f"doors_in_{side}_edge" for side in sides]
        if all(map(least, doors)) and most("path") < length - 1:
            yield *doors, "path"
    if least("doors_in_middle") or not most("doors_outside_middle"):
        yield "doors_in_middle", "doors_outside_middle"
    legs = "player_key", "key_door"
    if sum(map(least, legs)) > most("moves") or sum(map(most, legs)) < least("moves"):
        yield *legs, "moves"
    # A bare number is given the usual tolerance, since a share can seldom be hit exactly.
    slack = 0.1 * isinstance(targets.get("walls"), int)
    floor = width * height * (1 - least("walls") * (1 - slack) / 100)
    if sum(map(least, _PIECES)) > floor:
        yield *_PIECES, "walls"
    for name in ("path", *legs):
        detours = _MOST_DETOUR * (
            width * height * most("walls") * (1 + slack) / 100 + (name in legs)
        )
        if least(name) >= floor or least(name) > width + height - 2 + detours:
            yield name, "walls"
    metrics = {name: metric_named(domain.name, name) for name in targets}
    for thing in domain.things:
        places = {
            name: {*each.cells(domain, width, height)}
            for name, each in metrics.items()
            if each and each.subject == thing
        }
        for one, other in combinations(places, 2):
            total = limits(domain, one, width, height)[1] if thing in FIXED else most(thing)
            if (
                places[one].isdisjoint(places[other])
                and thing not in _SPREAD
                and least(one) + least(other) > total
            ):
                yield one, other, thing
            for inner, outer in ((one, other), (other, one)):
                if places[inner] <= places[outer] and least(inner) > most(outer):
                    yield inner, outer
        is_needed = least(thing) or domain.things[thing][0] in domain.needed
        barred = [name for name in places if not most(name)]
        if is_needed and len(set().union(*map(places.__getitem__, barred))) == width * height:
            yield (*dict.fromkeys([thing, *barred]),)
