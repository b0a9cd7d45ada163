"""The commands on offer this turn, built from the game's text and its word list."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple, TypeVar

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.affordances import suits
from kibitz.agents.adventure.scene import Scene
from kibitz.games.adventure.vocabulary import Vocabulary

T = TypeVar("T")

SIZE = 10
PROMISING = 0.5
"""A cost below this is worth a try now."""
_QUOTAS = {"move": 3, "take": 2, "look": 1, "use": 2}
_FATAL = 20.0

# Each pattern: what use a thing must have to suit it, and the pattern's cost when the thing does
# and when it does not. The cost is how unlikely, in the genre at large, it is to lead anywhere.
_ON_THINGS = {
    "take {}": ("loose", 0.05, 0.6),
    "open {}": ("open", 0.1, 0.85),
    "enter {}": ("enter", 0.3, 0.9),
    "climb {}": ("climb", 0.35, 0.92),
    "read {}": ("read", 0.35, 0.92),
    "move {}": ("move", 0.2, 0.85),
    "push {}": ("push", 0.25, 0.88),
    "pull {}": ("pull", 0.25, 0.88),
    "turn {}": ("turn", 0.25, 0.93),
    "examine {}": ("loose", 0.45, 0.62),
    "search {}": ("move", 0.4, 0.8),
}
_ON_HELD = {
    "open {}": ("open", 0.2, 0.88),
    "read {}": ("read", 0.25, 0.9),
    "turn on {}": ("light", 0.2, 0.9),
    "light {}": ("light", 0.3, 0.95),
    "wear {}": ("wear", 0.25, 0.9),
    "examine {}": ("", 0.5, 0.5),
}
_HELD_ON_THINGS = {
    "unlock {thing} with {held}": ("key", "lock", 0.1, 0.97),
    "put {held} in {thing}": ("", "open", 0.75, 0.95),
    "attack {thing} with {held}": ("weapon", "loose", 0.7, 0.97),
    "give {held} to {thing}": ("", "loose", 0.85, 0.97),
}
_ALONE = {"in": 0.7, "out": 0.7, "look": 0.9, "inventory": 0.95, "wait": 0.97}


class Option(NamedTuple):
    command: str
    kind: str
    cost: float
    """The lower, the more promising. Trying it here adds more than 1."""


class Menu:
    def __init__(self, vocabulary: Vocabulary) -> None:
        def known(patterns: Mapping[str, T]) -> list[tuple[str, str, T]]:
            return [
                (pattern, reading.kind_of(pattern), costs)
                for pattern, costs in patterns.items()
                if all(vocabulary.knows(word) for word in pattern.split() if "{" not in word)
            ]

        self._on_things, self._on_held = known(_ON_THINGS), known(_ON_HELD)
        self._pairs, self._alone = known(_HELD_ON_THINGS), known(_ALONE)
        self._compass = [way for way in reading.COMPASS if vocabulary.knows(way)]
        self._candidates = lru_cache(maxsize=128)(self._make_candidates)

    def options(self, scene: Scene, text: str, *, remember: bool = True) -> list[Option]:
        """Every candidate, the best first. Without `remember`, what was tried makes no odds."""
        tried = scene.tried_held | scene.tried if remember else {}
        fatal = scene.fatal if remember else []
        ways = scene.known_ways() if remember else {}
        asked = bool(reading.YES_OR_NO.search(text[-120:].lower()))
        things = () if scene.facts()["dark"] else tuple(scene.things.items())
        options = []
        for option in self._candidates(scene.description, things, tuple(scene.carried), asked):
            command = option.command
            if command in ways or command in tried or command in fatal:
                cost = option.cost
                if option.kind == "move" and (visits := ways.get(command)):
                    cost = 0.5 + visits / (visits + 12)  # Best if it leads somewhere little seen.
                elif command in tried:
                    cost += 1 + tried[command]
                option = Option(command, option.kind, cost + _FATAL * (command in fatal))
            options.append(option)
        return sorted(options, key=attrgetter("cost")) or [Option("look", "look", 1)]

    def _make_candidates(
        self,
        description: str,
        things: tuple[tuple[str, bool], ...],
        carried: tuple[str, ...],
        asked: bool,
    ) -> list[Option]:
        found = [("yes", "use", 0.0), ("no", "use", 0.0)] if asked else []
        found += self._patterns(reading.exits_in(description), dict(things), carried)
        return [Option(*each) for each in found]

    def _patterns(
        self, mentioned: list[str], things: dict[str, bool], carried: Sequence[str]
    ) -> Iterator[tuple[str, str, float]]:
        for way in self._compass:
            yield way, "move", 0.1 if way in mentioned else 0.5 + 0.01 * len(way)
        yield from self._alone

        def fits(thing: str, use: str) -> bool:
            if use == "loose":
                return things[thing] and not suits(thing, "scenery")
            return not use or suits(thing, use)

        for thing in things:
            dull = suits(thing, "scenery")
            for pattern, kind, (use, low, high) in self._on_things:
                yield (
                    pattern.format(thing),
                    kind,
                    low if fits(thing, use) else 0.98 if dull else high,
                )
        near = [thing for thing in things if not suits(thing, "scenery")][:5]
        for held in carried[:10]:
            for pattern, kind, (use, low, high) in self._on_held:
                yield pattern.format(held), kind, low if fits(held, use) else high
            yield f"drop {held}", "drop", 0.99
            for pattern, kind, (tool, use, low, high) in self._pairs:
                for thing in near if fits(held, tool) else ():
                    command = pattern.format(thing=reading.noun(thing), held=reading.noun(held))
                    yield command, kind, low if fits(thing, use) else high


def shortlist(options: Sequence[Option], prefer: Sequence[str], may: Collection[str]) -> list[str]:
    """The best few of each kind, since the model may change tactic in the same reply."""
    allowed = [option for option in options if option.kind in may] or list(options)
    quotas = _QUOTAS | {kind: _QUOTAS.get(kind, 0) + 1 for kind in prefer[:1]}
    chosen: dict[str, Option] = {}
    for option in allowed:
        if quotas.get(option.kind, 0) > 0 and (option.cost < 0.8 or option.kind == "move"):
            quotas[option.kind] -= 1
            chosen.setdefault(option.command, option)
    for option in allowed:
        if len(chosen) >= SIZE:
            break
        chosen.setdefault(option.command, option)
    rank = {kind: at for at, kind in enumerate(dict.fromkeys([*prefer, *reading.ACTIONS]))}
    return sorted(chosen, key=lambda command: (rank[chosen[command].kind], chosen[command].cost))
