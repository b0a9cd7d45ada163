"""Any text game as standing orders see it. All that is known of it comes from its answers."""

import re
from collections import deque
from collections.abc import Collection

from kibitz.agents.general.experience import Experience
from kibitz.agents.general.phrases import NO_SUCH_WORD, Language, starts_afresh
from kibitz.agents.loop.dialogs import dialog_in
from kibitz.agents.orders.commands import (
    VERBS,
    Command,
    noun_of,
    parse,
    same_name,
    singulars,
    words_in,
)
from kibitz.agents.orders.surroundings import Effect
from kibitz.games.protocol import Game

_LIGHTS = ("light", "lamp", "lantern", "torch")


class TextSurroundings:
    has_dictionary = False

    def __init__(self, game: Game, known: Experience, language: Language | None) -> None:
        self._game, self._known, self._language = game, known, language

    def knows(self, word: str) -> bool:
        return word not in self._known.unknown

    def is_verb(self, word: str) -> bool:
        own = f"{self._language.verbs} {self._language.ways}" if self._language else ""
        listed = (each.lower().partition(" ")[0] for each in self._known.scene.listed)
        return word in VERBS or word in own.split() or word in listed

    def is_unusual_verb(self, word: str) -> bool:
        return False

    def is_play(self, command: str) -> bool:
        leaving = self._language.leaving.split() if self._language else ()
        return not starts_afresh(command) and command not in leaving

    @property
    def here(self) -> str:
        return self._known.scene.key

    @property
    def is_busy(self) -> bool:
        scene = self._known.scene
        dialog = dialog_in(scene.last) if scene.is_open else None
        return self._game.observe().done or bool(dialog and not dialog.answers)

    @property
    def effect(self) -> Effect:
        scene = self._known.scene
        if scene.was_refused and NO_SUCH_WORD.search(scene.last.lower()):
            return Effect.ABSENT
        return Effect.NOTHING if scene.was_refused else Effect.WORKED

    def forget_ways(self) -> None:
        pass

    def places(self, name: str, *, by_name: bool = False) -> list[str]:
        """A scene's first sentence is taken for its name."""
        known, wanted = self._known, singulars(name)
        now = " ".join([known.scene.last * (not known.scene.was_refused), *known.scene.listed])
        texts = known.texts | {self.here: f"{known.scene.described} {now}"}
        texts = {key: re.split(r"[.\n]", t)[0] for key, t in texts.items()} if by_name else texts
        return [key for key, text in texts.items() if wanted and wanted <= singulars(text)]

    def is_called(self, spot: str, name: str) -> bool:
        return spot in self.places(name, by_name=True)

    def sightings(self, name: str, *, sure: bool = False) -> list[str]:
        return self.places(name) or ([] if sure else self.places(noun_of(name)))

    def at_hand(self) -> list[str]:
        return list(self._known.scene.held)

    def holds(self, name: str) -> bool:
        return any(self.is_same(name, each) for each in self._known.scene.held)

    def is_same(self, name: str, other: str) -> bool:
        return same_name(name, other) or {name, other} <= {*_LIGHTS}

    def leads_to(self, command: str, spot: str, name: str) -> bool:
        there = self._known.ways.get(spot, {}).get(command.lower())
        return there in (named := self.places(name, by_name=True)) and spot not in named

    def way_to(self, spots: Collection[str]) -> str:
        queue, seen = deque([(self.here, "")]), {self.here}
        while queue:
            key, first = queue.popleft()
            if first and key in spots:
                return first
            for command, to in self._known.ways.get(key, {}).items():
                if to not in seen and (first or self.typed(parse(command))):
                    seen.add(to)
                    queue.append((to, first or command))
        return ""

    def way_on(self, words: Collection[str], only_from: str = "") -> str:
        known, ways = self._known, self._language.ways.split() if self._language else ()
        tried, named = known.tried.get(self.here, {}), words_in(known.scene.described)
        fresh = (way for way in ways if way in named and way not in tried)
        return next(fresh, "") if known.scene.is_open and only_from in ("", self.here) else ""

    def typed(self, command: Command) -> str:
        """A listed command is meant if it has all the words."""
        scene = self._known.scene
        same = (each for each in scene.listed if parse(each) == command)
        wider = (each for each in scene.listed if singulars(str(command)) <= singulars(each))
        return next(same, "") or (str(command) if scene.is_open else next(wider, ""))
