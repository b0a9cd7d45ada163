"""The commands on offer this turn, built from the game's text and its word list."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.scene import Scene
from kibitz.games.adventure.vocabulary import Vocabulary

SIZE = 12
_QUOTAS = {"move": 4, "take": 2, "look": 2, "use": 3}
_FATAL = 20.0

# Each pattern has a cost below 1: how unlikely it is, in the genre at large, to be of use.
_ON_THINGS = {
    "take {}": 0.1,
    "examine {}": 0.2,
    "open {}": 0.2,
    "enter {}": 0.55,
    "search {}": 0.6,
    "move {}": 0.5,
    "read {}": 0.65,
    "push {}": 0.7,
    "pull {}": 0.7,
    "climb {}": 0.75,
    "turn {}": 0.85,
}
_ON_HELD = {
    "examine {}": 0.15,
    "open {}": 0.3,
    "read {}": 0.35,
    "turn on {}": 0.4,
    "light {}": 0.6,
    "wear {}": 0.7,
}
_HELD_ON_THINGS = {
    "unlock {thing} with {held}": 0.7,
    "put {held} in {thing}": 0.8,
    "give {held} to {thing}": 0.85,
    "attack {thing} with {held}": 0.85,
}
_ALONE = {"in": 0.7, "out": 0.7, "look": 0.9, "inventory": 0.95, "wait": 0.97}
_LIGHTING = ("turn on {}", "light {}")


@dataclass(frozen=True, slots=True)
class Option:
    command: str
    kind: str
    cost: float
    """Below 1 it has not been tried here. The lower, the more promising."""


class Menu:
    def __init__(self, vocabulary: Vocabulary) -> None:
        def known(patterns: dict[str, float]) -> list[tuple[str, str, float]]:
            return [
                (pattern, reading.kind_of(pattern), cost)
                for pattern, cost in patterns.items()
                if all(vocabulary.knows(word) for word in pattern.split() if "{" not in word)
            ]

        self._on_things, self._on_held = known(_ON_THINGS), known(_ON_HELD)
        self._pairs, self._alone = known(_HELD_ON_THINGS), known(_ALONE)
        self._compass = [way for way in reading.COMPASS if vocabulary.knows(way)]

    def options(self, scene: Scene, text: str, *, remember: bool = True) -> list[Option]:
        """Every candidate, the best first. Without `remember`, what was tried makes no odds."""
        tried = scene.tried_held | scene.tried if remember else {}
        fatal = scene.fatal if remember else []
        options = []
        for command, kind, cost in self._candidates(scene, text):
            if kind == "move" and remember and (visits := scene.visits_beyond(command)):
                cost = 1 + visits / (
                    visits + 10
                )  # A known way, best if it leads somewhere little seen.
            elif command in tried:
                cost += 1 + tried[command]
            options.append(Option(command, kind, cost + _FATAL * (command in fatal)))
        return sorted(options, key=lambda option: option.cost) or [Option("look", "look", 1)]

    def _candidates(self, scene: Scene, text: str) -> Iterator[tuple[str, str, float]]:
        if reading.YES_OR_NO.search(text[-120:].lower()):
            yield from (("yes", "use", 0.0), ("no", "use", 0.0))
        mentioned, dark = scene.mentioned_exits, scene.facts()["dark"]
        for way in self._compass:
            yield way, "move", 0.1 if way in mentioned else 0.8 + 0.01 * len(way)
        yield from self._alone
        things, carried = [] if dark else scene.things, scene.carried[:8]
        for at, thing in enumerate(things):
            for pattern, kind, cost in self._on_things:
                yield pattern.format(thing), kind, cost + 0.012 * at
        for held in carried:
            for pattern, kind, cost in self._on_held:
                yield pattern.format(held), kind, 0.0 if dark and pattern in _LIGHTING else cost
            yield f"drop {held}", "drop", 1.95
            for at, thing in enumerate(things[:4]):
                for pattern, kind, cost in self._pairs:
                    command = pattern.format(thing=reading.noun(thing), held=reading.noun(held))
                    yield command, kind, cost + 0.02 * at


def shortlist(options: Sequence[Option], prefer: Sequence[str], may: Collection[str]) -> list[str]:
    """The best few of each kind, since the model may change tactic in the same reply."""
    allowed = [option for option in options if option.kind in may] or list(options)
    quotas = _QUOTAS | {kind: _QUOTAS.get(kind, 0) + 1 for kind in prefer[:1]}
    chosen: dict[str, Option] = {}
    for option in allowed:
        if quotas.get(option.kind, 0) > 0 and (option.cost < 2 or option.kind == "move"):
            quotas[option.kind] -= 1
            chosen.setdefault(option.command, option)
    for option in allowed:
        if len(chosen) >= SIZE:
            break
        chosen.setdefault(option.command, option)
    rank = {kind: at for at, kind in enumerate(dict.fromkeys([*prefer, *reading.ACTIONS]))}
    return sorted(chosen, key=lambda command: (rank[chosen[command].kind], chosen[command].cost))
