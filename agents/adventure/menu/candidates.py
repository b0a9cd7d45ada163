"""Every command that could be tried in a room, with its odds before anything has been tried."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from kibitz.agents.adventure.language import patterns, prose, verbs
from kibitz.agents.adventure.language.affordances import is_handy, is_lifeless, suits
from kibitz.agents.adventure.language.patterns import Pattern
from kibitz.agents.adventure.world.story import HELD, THING
from kibitz.games.adventure.vocabulary import Vocabulary

_SCENERY = 0.25
_REAL = 2.0
"""How much likelier a thing is to matter once the parser has been seen to know it."""
_UNSEEN = 0.05
"""Examining a thing shows whether the parser knows it, so that comes before any long shot."""
_INTEREST = {None: 0.7, 0: 0.3, 1: 1.0}
_OBSTACLE = {"open": 0.5, "unlock": 0.6, "attack": 0.45, "move": 0.06, "push": 0.06, "pull": 0.04}
_OBSTACLE |= {"examine": 0.1, "give": 0.06, "break": 0.04, "knock": 0.1}
_TREASURE = 0.3
_RARE = 0.1
"""The odds that are shared among all the unusual verbs of a story."""
_odds_of = attrgetter("odds")


class Candidate(Struct, frozen=True, gc=False):
    command: str
    kind: str
    pattern: str
    odds: float
    thing: str = ""
    is_plain: bool = False
    """It uses something, and no rule of its own bears on its worth until it has been tried."""


class Option(Struct, frozen=True, gc=False):
    command: str
    kind: str
    worth: float
    """Roughly, the odds that it finds something new, after all that was tried."""
    why: str = ""


class Thing(NamedTuple):
    name: str
    loose: bool = False
    real: bool = False
    fixed: bool = False
    obstacle: bool = False
    interest: int | None = None
    """As in `Room.interest`. None until it has been examined."""
    is_person: bool = False


class OwnVerbs(NamedTuple):
    """Those of a story's verbs that the genre's usual commands do not use."""

    alone: list[Candidate]
    with_thing: list[tuple[str, float]]

    def on(self, names: Sequence[str], least: float) -> list[Candidate]:
        return [
            _with_thing(verb, name, odds)
            for verb, odds in self.with_thing
            if odds >= least
            for name in names
        ]


def _candidate(command: str, kind: str, pattern: str, odds: float, thing: str = "") -> Candidate:
    is_plain = kind == "use" and not command.startswith(("examine", "ask "))
    return Candidate(command, kind, pattern, odds, thing, is_plain)


@lru_cache(maxsize=4096)
def _with_thing(verb: str, name: str, odds: float) -> Candidate:
    return _candidate(f"{verb} {name}", "use", f"{verb} {THING}", odds, name)


def _by_odds(found: Iterable[Candidate]) -> list[Candidate]:
    return sorted(filter(_odds_of, found), key=_odds_of, reverse=True)


class Candidates:
    """Each list comes with the best odds first, and is cached."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._on_things = self._known(patterns.ON_THINGS)
        self._on_held = self._known(patterns.ON_HELD)
        self._with_held = self._known(patterns.WITH_HELD)
        self.alone = [
            Candidate(command, prose.kind_of(command), command, odds)
            for command, odds in patterns.ALONE.items()
            if vocabulary.knows(command)
        ]
        self.verbs = list(verbs.others(vocabulary).values())
        self.unusual = list(verbs.unusual(vocabulary).values())
        self.can_ask = vocabulary.knows("ask") and vocabulary.knows("about")
        self._examines = vocabulary.knows("examine")
        self.own_verbs = lru_cache(maxsize=8)(self._own_verbs)
        self.cued = lru_cache(maxsize=512)(self._cued)
        self.exits = lru_cache(maxsize=512)(self._exits)
        self.on_thing = lru_cache(maxsize=4096)(self._on_thing)
        self.on_held = lru_cache(maxsize=512)(self._on_held_thing)
        self.with_held = lru_cache(maxsize=1024)(self._with_held_things)
        self.between_held = lru_cache(maxsize=1024)(self._between_held)
        self._with_one = lru_cache(maxsize=8192)(self._with_one_held)
        self._pairings = lru_cache(maxsize=4096)(self._pairings_for)

    def _known(self, listed: Sequence[Pattern]) -> list[Pattern]:
        knows = self._vocabulary.knows
        return [p for p in listed if all(knows(w) for w in p.text.split() if "{" not in w)]

    def _own_verbs(self, used: tuple[str, ...], tried: tuple[tuple[str, str], ...]) -> OwnVerbs:
        """`used` and `tried` are `Story.own_verbs` and `Story.said`."""
        rare, said = min(patterns.OWN_VERB / 3, _RARE / (1 + len(self.unusual))), dict(tried)
        own = dict.fromkeys(self.unusual, rare) | dict.fromkeys(used, patterns.OWN_VERB)
        alone = [
            _candidate(verb, "use", verb, odds / 3)
            if verb in said
            else _candidate(verb, "use", "own verb", odds)
            for verb, odds in own.items()
            # A word that does nothing in one room may be meant for another.
            if verb not in said or (said[verb] == "alone" and verb in used)
        ]
        return OwnVerbs(alone, [(v, odds / 4) for v, odds in own.items() if said.get(v) == "thing"])

    def _exits(self, description: str, hints: tuple[str, ...]) -> list[Candidate]:
        named, implied = prose.exits_in(description), prose.exits_implied(description)

        def candidate(way: str, odds: float) -> Candidate:
            if way in hints or way in named:
                return Candidate(way, "move", "named exit", patterns.NAMED_EXIT)
            if way in implied:
                return Candidate(way, "move", "implied exit", patterns.IMPLIED_EXIT)
            # Where the text names no exit, there must be one that it does not name.
            group = "straight" if odds >= 0.1 else "diagonal" if len(way) > 5 else "other"
            return Candidate(way, "move", f"{group} exit", odds * (1 if named else 2))

        known = self._vocabulary
        return _by_odds(
            candidate(way, odds)
            for way, odds in patterns.OTHER_EXITS.items()
            if known.knows(prose.spelled(way, known))
        )

    def _cued(self, description: str) -> list[Candidate]:
        text, knows = description.lower(), self._vocabulary.is_verb
        ways = (way for way in patterns.NAMED_ONLY if self._is_way(way))
        return [
            *(
                Candidate(way, "move", "named way", patterns.IMPLIED_EXIT)
                for way in ways
                if way in prose.words_of(text)
            ),
            *(
                Candidate(verb, prose.kind_of(verb), f"cued {verb}", patterns.CUED_ODDS)
                for verb, cue in patterns.CUED.items()
                if knows(verb) and re.search(rf"\b({cue})\b", text)
            ),
        ]

    def _is_way(self, word: str) -> bool:
        return self._vocabulary.is_direction(word) or self._vocabulary.is_verb(word)

    def _distinct(self, found: Iterator[Candidate]) -> list[Candidate]:
        """Of commands that the parser takes for the same, the likeliest."""
        best: dict[tuple[bytes | str, str], Candidate] = {}
        for each in _by_odds(found):
            verb, _, rest = each.command.partition(" ")
            best.setdefault((self._vocabulary.meaning(verb), rest), each)
        return list(best.values())

    def _odds(self, pattern: Pattern, thing: Thing) -> float:
        verb, dull = pattern.text.partition(" ")[0], suits(thing.name, "scenery")
        if verb == "take" and thing.fixed:
            return 0
        loose = (thing.loose or is_handy(thing.name)) and not dull
        fits = loose if pattern.suits == "loose" else suits(thing.name, pattern.suits)
        fits = thing.is_person if pattern.suits == "person" else fits
        odds = pattern.other * (_REAL if thing.real or loose else 1)
        odds *= (_REAL * _SCENERY if thing.real else _SCENERY) if dull else 1
        if verb != "examine" and self._examines:
            odds *= _INTEREST[thing.interest] if thing.real or loose else _UNSEEN
        if thing.is_person and not fits and verb not in ("examine", "search"):
            odds *= _SCENERY
        odds = pattern.fit if fits else odds
        lifeless = is_lifeless(thing.name)
        if thing.obstacle and not (lifeless and verb in ("attack", "give")):
            alive = thing.is_person or suits(thing.name, "foe")
            alive = alive or suits(thing.name, "animal")
            unlikely = (
                alive if verb in ("open", "unlock", "knock") else verb == "attack" and not alive
            )
            unarmed = verb == "attack" and not pattern.tool
            return max(odds, _OBSTACLE.get(verb, 0) / (10 if unlikely else 1) / (1 + 2 * unarmed))
        return odds

    def _on_thing(self, thing: Thing, learned: tuple[str, ...], least: float) -> list[Candidate]:
        if least:
            return [each for each in self.on_thing(thing, learned, 0.0) if each.odds >= least]
        more = [Pattern(text, "", 0, patterns.LEARNED) for text in learned if HELD not in text]
        return self._distinct(
            _candidate(
                each.text.format(thing=thing.name),
                prose.kind_of(each.text),
                each.text,
                self._odds(each, thing),
                thing.name,
            )
            for each in (*self._on_things, *more)
        )

    def _on_held_thing(self, held: str, learned: tuple[str, ...]) -> list[Candidate]:
        more = [Pattern(text, "", patterns.LEARNED, 0) for text in learned if HELD not in text]
        return self._distinct(
            _candidate(
                each.text.format(thing=held),
                prose.kind_of(each.text),
                each.text.replace("thing", "held"),
                each.fit if not each.suits or suits(held, each.suits) else each.other,
                held,
            )
            for each in (*self._on_held, *more)
        )

    def _pairings_for(self, thing: Thing, learned: tuple[str, ...]) -> list[tuple[Pattern, float]]:
        more = [Pattern(text, "", 0, patterns.LEARNED / 4) for text in learned if HELD in text]
        # Only the right sort of tool is worth more for the thing's being in the way.
        plain = thing._replace(obstacle=False)
        rated = ((p, self._odds(p, thing if p.tool else plain)) for p in (*self._with_held, *more))
        return [(pattern, odds) for pattern, odds in rated if odds]

    def _between_held(self, thing: str, others: tuple[str, ...]) -> list[Candidate]:
        """Only a tool on what it is made for, such as a match on a candle."""
        return [
            Candidate(each.text.format(thing=thing, held=held), "use", each.text, each.fit / 2)
            for each in self._with_held
            if each.tool and suits(thing, each.suits)
            for held in others
            if suits(held, each.tool)
        ]

    def _with_held_things(
        self,
        thing: Thing,
        carried: tuple[str, ...],
        treasures: tuple[str, ...],
        learned: tuple[str, ...],
        least: float,
    ) -> list[Candidate]:
        may_stow = treasures and suits(thing.name, "vessel")
        if not may_stow and all(odds < least for _, odds in self._pairings(thing, learned)):
            return []
        columns = [self._with_one(thing, held, held in treasures, learned) for held in carried]
        found = chain.from_iterable(zip(*columns, strict=True))
        return _by_odds([each for each in found if each and each.odds >= least])

    def _with_one_held(
        self, thing: Thing, held: str, is_treasure: bool, learned: tuple[str, ...]
    ) -> list[Candidate | None]:
        """One for each of the thing's pairings, or None where the held thing is no tool for it."""
        stows = is_treasure and suits(thing.name, "vessel")
        return [
            _candidate(
                each.text.format(thing=thing.name, held=held),
                "use",
                each.text,
                _TREASURE if stows and each.suits == "vessel" else odds,
                thing.name,
            )
            if not each.tool or suits(held, each.tool)
            else None
            for each, odds in self._pairings(thing, learned)
        ]


@lru_cache(maxsize=2)
def candidates_for(vocabulary: Vocabulary) -> Candidates:
    """One for a story, since an agent is built anew at each rewind."""
    return Candidates(vocabulary)
