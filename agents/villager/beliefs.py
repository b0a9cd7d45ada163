"""The village as one character believes it to be. All its planning is done in this picture."""

import re
from collections.abc import Iterator

from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.mind import Mind
from kibitz.games.village.parsing import Command, mentioned
from kibitz.games.village.state import Person, VillageState
from kibitz.games.village.world import COINS, World

_PLENTY = 10_000
"""What it takes a dealer or a place to have, until it finds otherwise."""
_SHORTAGE_HOURS = 3
_IMPORTANCE = {"at": 0.15, "lies": 0.3, "has_only": 0.15}
_LOST_ITS_PLACE = 2
_IS_AT = re.compile(
    r"(?i)('s| is| was| has gone| went)( (?:last seen|over|up|down|out|off|now|still|waiting))*"
    r" (at|in|on|by|to) (the )?$"
)
_LIES_AT = re.compile(
    r"(?i)('s| is| are|\b(lying|lies|left|dropped|lost|saw|hid|hidden))\b.* (at|in|on|by) (the )?$"
)
_DOUBTFUL = re.compile(r"(?i)\?|\b(no|not|never|if|made|making|work)\b|n't\b")


def known(mind: Mind, predicate: str) -> list[tuple[str, ...]]:
    """The arguments of each such fact that it remembers, with its place."""
    return [
        parse_atom(key).arguments
        for key, fact in mind.facts.items()
        if key.startswith(f"{predicate}(") and mind.details_lost(fact) < _LOST_ITS_PLACE
    ]


def _believe(mind: Mind, turn: int, predicate: str, *arguments: str) -> None:
    atom = Atom(predicate, arguments)
    words = atom.in_words(*mind.shared.wording)
    mind.believe(atom, Record(words, mind.now, _IMPORTANCE[predicate], [turn]))


def _forget(mind: Mind, key: str) -> None:
    if key in mind.facts and not mind.facts[key].pinned:
        del mind.facts[key]


def see_person(mind: Mind, who: str, place: str, turn: int) -> None:
    _believe(mind, turn, "at", who, place)


def look_around(mind: Mind, village: VillageState, place: str, turn: int) -> None:
    """It also drops its belief in whoever and whatever it sees is not there."""
    for who, person in village.people.items():
        if who != mind.name and person.place == place:
            see_person(mind, who, place, turn)
        else:
            _forget(mind, f"at({who},{place})")
    lying = [item for item, count in village.lying[place].items() if count]
    for item in lying:
        _believe(mind, turn, "lies", item, place)
    for item, *where in known(mind, "lies"):
        if where == [place] and item not in lying:
            _forget(mind, f"lies({item},{place})")


def take_word(mind: Mind, world: World, words: str, turn: int) -> None:
    """It believes what it is told of where somebody or something is, true or not."""
    others = [who for who in world.characters if who != mind.name]
    for sentence in re.findall(r"[^.!?;]+\??", words):
        for place, at in (
            () if _DOUBTFUL.search(sentence) else mentioned(world, world.places, sentence)
        ):
            before = sentence[: at.start()]
            for who, name in mentioned(world, others, before):
                if _IS_AT.match(before[name.end() :]):
                    see_person(mind, who, place, turn)
            for item, _ in mentioned(world, world.items, before)[-1:]:
                if _LIES_AT.search(before) and world.items[item].made_at != place:
                    _believe(mind, turn, "lies", item, place)


def note_shortage(mind: Mind, village: VillageState, failed: Command, turn: int) -> None:
    """A trade that fails face to face shows what the other lacks."""
    here, holder = village.people[mind.name].place, failed.person
    item = COINS if failed.verb == "sell" else failed.thing
    if failed.verb == "take":
        holder, count = here, village.lying[here].get(item, 0)
    elif failed.verb in ("buy", "sell") and holder in village.company(mind.name):
        count = village.people[holder].has.get(item, 0)
    else:
        return
    for key in [key for key in mind.facts if key.startswith(f"has_only({holder},{item},")]:
        _forget(mind, key)
    _believe(mind, turn, "has_only", holder, item, str(count))


def likely_places(mind: Mind, world: World, here: str, who: str, hint: str = "") -> list[str]:
    """Where to look for somebody who is not here: last seen, usual, and then the nearest."""
    believed = [
        each[-1] for name in ("at", "usually_at") for each in known(mind, name) if each[0] == who
    ]
    places = dict.fromkeys([hint, *believed, *world.distances(here)])
    return [place for place in places if place in world.places and place != here]


def _shortages(mind: Mind) -> Iterator[tuple[str, str, int]]:
    for key, fact in mind.facts.items():
        if key.startswith("has_only(") and mind.now - fact.time < _SHORTAGE_HOURS:
            match parse_atom(key).arguments:
                case holder, item, count if count.isdigit():
                    yield holder, item, int(count)


def imagined(mind: Mind, world: World, village: VillageState) -> VillageState:
    """Of the real village it reads only itself and its place. Wares are on show; purses are not."""
    me, clock = village.people[mind.name], village.clock
    present = {key: each for key, each in village.people.items() if each.place == me.place}
    stores: dict[str, dict[str, int]] = {place: {} for place in world.places}
    for key, character in world.characters.items():
        stores[key] = dict.fromkeys([COINS, *character.sells], _PLENTY)
    for item, *place in known(mind, "lies"):
        stores.get("".join(place), {})[item] = _PLENTY
    for holder, item, count in _shortages(mind):
        if item in stores.get(holder, ()):
            stores[holder][item] = count
    people = {}
    for key, character in world.characters.items():
        if key == mind.name:
            people[key] = me
        elif key in present:
            wares = {item: present[key].has.get(item, 0) for item in character.sells}
            people[key] = Person(me.place, stores[key] | wares, clock, present[key].asleep)
        else:
            people[key] = Person(likely_places(mind, world, me.place, key)[0], stores[key], clock)
    lying = {place: stores[place] for place in world.places} | {me.place: village.lying[me.place]}
    quests = {
        key: progress
        for key, progress in village.quests.items()
        if mind.name in (progress.who, world.quests[key][0])
    }
    return VillageState(clock, people, lying, played="", quests=quests).copy()
