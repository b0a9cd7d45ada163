"""A story as standing orders see it: its words, its map, and what lies where."""

import re
from collections.abc import Collection

from kibitz.agents.adventure.language import prose, verbs
from kibitz.agents.adventure.language.affordances import is_like
from kibitz.agents.adventure.language.answers import Verdict, head, refuses
from kibitz.agents.adventure.menu.urgent import URGENT, urgent
from kibitz.agents.adventure.strategy.policy import Policy
from kibitz.agents.orders.commands import (
    WAYS,
    Command,
    noun_of,
    same_name,
    singular,
    singulars,
    way_in,
    words_in,
)
from kibitz.agents.orders.grounding import known_verb
from kibitz.agents.orders.surroundings import Effect
from kibitz.agents.protocol import SCOUT
from kibitz.games.adventure.game import Adventure

_TOLD = re.compile(r"(?:^|, )[Yy]ou (?!find|see|are|have|feel|hear)|\b(?:now|turns|becomes)\b")
_WORTH_A_LOOK, _IN_THE_TEXT = 0.06, 0.2
_MENTIONED, _POINTED_AT = 2.0, 6.0
"""How much likelier an exit is for each word of the note in its room, and in its sentence."""


class StorySurroundings:
    has_dictionary = True

    def __init__(self, game: Adventure, policy: Policy) -> None:
        self._game, self.vocabulary, self._policy = game, game.vocabulary, policy
        self._world = policy.world

    def knows(self, word: str) -> bool:
        return not self.vocabulary.unknown_words(word)

    def is_verb(self, word: str) -> bool:
        return self.vocabulary.is_verb(word)

    def is_unusual_verb(self, word: str) -> bool:
        return self.vocabulary.meaning(word) in verbs.unusual(self.vocabulary)

    def is_play(self, command: str) -> bool:
        is_help = command.partition(" ")[0] in prose.ABOUT_THE_GAME and " " not in command
        return not is_help and not any(self._game.meta_commands.kinds(command))

    @property
    def here(self) -> str:
        return self._world.scene.room

    @property
    def is_busy(self) -> bool:
        """Also while a scout's route is played, since that works only as it stands."""
        scene = self._world.scene
        if self._game.observe().done or (scene.macro and scene.macro.by == SCOUT):
            return True
        pressing = urgent(self._world, self._policy.router)
        return any(self._policy.menu.worn(each).worth > 4 * URGENT for each in pressing)

    @property
    def effect(self) -> Effect:
        verdict = self._world.scene.verdict
        if verdict is Verdict.ABSENT:
            return Effect.ABSENT
        if self._world.scene.asked or self._world.scene.demands:
            return Effect.PUT_OFF
        if verdict is Verdict.UNPARSED:
            return Effect.REFUSED
        # Not every change shows in the world, such as a dial that is set.
        text, recent = self._world.scene.text, self._world.scene.recent
        is_deed = (
            verdict is Verdict.NOTHING and recent and prose.kind_of(recent[-1].command) == "use"
        )
        is_told = is_deed and _TOLD.search(head(text)) and not refuses(text)
        return Effect.WORKED if verdict is Verdict.WORKED or is_told else Effect.NOTHING

    def forget_ways(self) -> None:
        self._policy.router.forget()

    def places(self, name: str, *, by_name: bool = False) -> list[str]:
        world, wanted = self._world, _content(name)
        shares = {key: _content(world.label(key)) for key in world.rooms}
        exact = [key for key, words in shares.items() if words == wanted]
        named = exact or [key for key, words in shares.items() if wanted and wanted <= words]
        if named or by_name:
            return named
        # What a room names beside an exit lies beyond that.
        return [
            key
            for key, room in world.rooms.items()
            if self._match(name, world.things_in(key))
            if not any(wanted <= _content(each) for each in _pointing(room.description))
        ]

    def is_called(self, spot: str, name: str) -> bool:
        return _content(self._world.label(spot)) == _content(name)

    def sightings(self, name: str, *, sure: bool = False) -> list[str]:
        world, noun = self._world, singular(noun_of(name))
        moved = [*world.scene.carried, *world.scene.left]

        def has(key: str) -> bool:
            room = world.rooms[key]
            if thing := self._match(name, world.things_in(key)):
                return thing not in room.absent or bool(world.tries(key).done & ~room.absent[thing])
            text = f"{room.description} {world.scene.text * (key == self.here)}".lower()
            is_named = noun in text and noun in singulars(text)
            return is_named and not self._match(name, [*moved, *room.things])

        def surely_has(key: str) -> bool:
            room = world.rooms[key]
            return any(
                (is_loose or noun in map(singular, room.real)) and thing not in room.absent
                for thing, is_loose in world.things_in(key).items()
                if _content(name) <= _content(thing) and singular(noun_of(thing)) == noun
            )

        found = list(filter(surely_has if sure else has, world.rooms)) if name else []
        # A dresser drawer is likely to be where the dresser is.
        return found or (self.sightings(name.rpartition(" ")[0]) if name and not sure else [])

    def at_hand(self) -> list[str]:
        return [*self._world.scene.carried, *self._world.things]

    def holds(self, name: str) -> bool:
        scene = self._world.scene
        working = [thing for thing in scene.carried if thing not in scene.burnt_out]
        return bool(self._match(name, working) or (name == "light" and self._world.lights))

    def is_same(self, name: str, other: str) -> bool:
        return bool(self._match(name, [other]) or self._match(other, [name]))

    def _match(self, name: str, things: Collection[str]) -> str:
        stems = " ".join(map(self.vocabulary.stem, name.split()))
        things = [each for each in things if each not in name.split()[:-1]]
        for is_same in (
            lambda thing: same_name(name, thing),
            lambda thing: same_name(stems, " ".join(map(self.vocabulary.stem, thing.split()))),
            lambda thing: name.replace(" ", "") == "".join(thing.split()[-2:]),
            lambda thing: is_like(name, thing),
        ):
            if found := next(filter(is_same, things), ""):
                return found
        return ""

    def leads_to(self, command: str, spot: str, name: str) -> bool:
        room, command, wanted = self._world.room(spot), prose.normal(command), _content(name)
        if to := room.exits.get(command) or room.back.get(command):
            is_inside = wanted <= _content(self._world.name(spot))
            return wanted <= _content(self._world.name(to)) and not is_inside
        return any(wanted <= _content(each) for each in _sentences_with(command, room.description))

    def way_to(self, spots: Collection[str]) -> str:
        router = self._policy.router
        nearest = (key for key, way in router.ways.items() if key in spots and way.turns)
        return router.step_to(goal) if spots and (goal := next(nearest, "")) else ""

    def way_on(self, words: Collection[str], only_from: str = "") -> str:
        world, router, wanted = self._world, self._policy.router, _content(" ".join(words))
        weights, best, command = world.story.weights(), 0.0, ""
        ways = set(map(way_in, words)) - {"in", "out"}
        least = _IN_THE_TEXT if only_from else _WORTH_A_LOOK
        for key, way in router.ways.items():
            if only_from and (key != only_from or way.turns > 1):
                continue
            room = world.room(key)
            mentions = 3 * len(wanted & _content(world.name(key)))
            mentions += len(wanted & _content(room.description))
            for option in self._policy.menu.elsewhere(key, weights):
                is_gate = option.command.removeprefix("open ") in room.obstacles
                if option.worth < least or not (option.command in WAYS or is_gate):
                    continue
                said = " ".join(_sentences_with(option.command, room.description))
                if re.search(rf"\bYou\b.* {option.command} (side )?of\b", said):
                    continue  # It says where the player is.
                appeal = 1 + _MENTIONED * mentions + _POINTED_AT * len(wanted & _content(said))
                appeal *= _MENTIONED**2 if option.command in ways else 1
                if (rate := option.worth * appeal / (1 + way.cost)) > best:
                    best, command = rate, router.step_to(key) if way.turns else option.command
        return command

    def as_shown(self, command: Command) -> Command:
        """With each thing by the name under which the story has shown it."""
        return command.renamed(lambda thing: self._match(thing, self.at_hand()) or thing)

    def typed(self, command: Command) -> str:
        if command.verb in WAYS:
            return command.verb
        verb = known_verb(command.verb, self)
        return text if verb and self.knows(text := str(command._replace(verb=verb))) else ""


_EMPTY = frozenset(words_in("a an the of in on at to is it and you can with there be or by for"))


def _content(text: str) -> set[str]:
    return singulars(text) - _EMPTY


def _pointing(description: str) -> list[str]:
    return [each for way in prose.COMPASS for each in _sentences_with(way, description)]


def _sentences_with(way: str, description: str) -> list[str]:
    parts = re.split(r"[.;]|, and\b| and (?=an? |the |to )", description)
    return [part for part in parts if way in (*prose.exits_in(part), *prose.exits_implied(part))]
