"""The bookkeeping that a small model cannot do: what is here, what is held, what was tried."""

import re
import zlib
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation
from kibitz.saves.plaintext import one_line
from kibitz.saves.state import State

MOST_THINGS = 12
_ANSWERS_KEPT = 40
_TRIES_KEPT = 120

_NOW = ("scene",)


class Scene:
    def __init__(self, state: State, vocabulary: Vocabulary) -> None:
        self._state = state
        self._vocabulary = vocabulary

    def _now(self, key: str, default: Any) -> Any:
        return self._state.get((*_NOW, key), default)

    def _of_room(self, key: str, default: Any, room: str | None = None) -> Any:
        return self._state.get(("rooms", self.room if room is None else room, key), default)

    @property
    def room(self) -> str:
        return str(self._now("room", ""))

    @property
    def description(self) -> str:
        return str(self._of_room("description", ""))

    @property
    def carried(self) -> list[str]:
        return list(self._now("carried", ()))

    @property
    def things(self) -> dict[str, bool]:
        """What is in sight and not in hand, and whether each seems to lie loose."""
        held = {word for thing in self.carried for word in thing.split()}
        seen = self._of_room("things", {})
        return {thing: loose for thing, loose in seen.items() if reading.noun(thing) not in held}

    @property
    def tried(self) -> dict[str, int]:
        """How often each command was given here, since the last restart."""
        return dict(self._state.get(("tried", self.room), {}))

    @property
    def tried_held(self) -> dict[str, int]:
        """The same for commands about one held thing, which do the same anywhere."""
        return dict(self._state.get(("tried_held",), {}))

    @property
    def fatal(self) -> list[str]:
        return list(self._of_room("fatal", ()))

    def known_ways(self) -> dict[str, int]:
        """The commands that have led out of here, each with the visits to where it led."""
        exits = self._of_room("exits", {})
        return {command: self._of_room("visits", 0, room) for command, room in exits.items()}

    def facts(self) -> dict[str, Any]:
        return {
            "dark": self._now("dark", False),
            "died": self._now("died", False),
            "stale_turns": self._now("stale", 0),
            "same_answers": self._now("same", 0),
            "carrying": len(self.carried),
        }

    def learn(self, command: str, result: Observation) -> None:
        command, before = reading.normal(command), self.room
        if command and not result.restarted:
            self._count_try(command)
        if result.refused:
            self._state.add((*_NOW, "stale"))
            return
        if result.outcome == "death" and command not in self.fatal:
            self._state.append(("rooms", before, "fatal"), command, keep=20)
        if result.restarted or result.outcome == "death":
            for key in ("tried", "tried_held"):
                self._state.delete((key,))
            self._state.delete((*_NOW, "carried"))
        new_room = self._arrive(command, result)
        self._look(command, result, moved=self.room != before or result.restarted)
        self._take_stock(command, result)
        self._watch_for_ruts(result, new_room)

    def _count_try(self, command: str) -> None:
        words = command.split()
        held = len(words) > 1 and any(reading.noun(each) == words[-1] for each in self.carried)
        alone = not {"with", "to", "in"} & set(words[2:])
        address = ("tried_held",) if held and alone else ("tried", self.room)
        tried = self._state.get(address, {})
        if command not in tried and len(tried) >= _TRIES_KEPT:
            self._state.delete((*address, next(iter(tried))))
        self._state.add((*address, command))

    def _arrive(self, command: str, result: Observation) -> bool:
        number, before = result.state.get("room"), self.room
        room = f"#{number}" if number else result.place
        if room == before and command:
            return False
        if command and not result.restarted and not result.outcome:
            self._state.set(("rooms", before, "exits", command), room)
        self._state.set((*_NOW, "room"), room)
        self._state.add(("rooms", room, "visits"))
        return bool(self._of_room("visits", 0) == 1)

    def _look(self, command: str, result: Observation, *, moved: bool) -> None:
        text, verb = result.text, command.partition(" ")[0]
        title = re.search(rf"^{re.escape(result.place)}\b.*$", text, re.M) if result.place else None
        if moved or title or command in ("look", "l"):
            text = text[title.end() :] if title else text
            self._state.set((*_NOW, "dark"), bool(reading.DARK.search(result.text)))
            if len(text) > len(self.description) // 2:  # A short answer is a return visit.
                self._state.set(("rooms", self.room, "description"), one_line(text, 600))
            if not result.done:
                self._notice(reading.things_in(text, self._vocabulary))
        elif reading.NOT_HERE.search(text):
            named = [each for each in self.things if reading.noun(each) in command.split()]
            kept = {each: loose for each, loose in self.things.items() if each not in named[:1]}
            self._state.set(("rooms", self.room, "things"), kept)
        elif verb != "read":
            # Answers mention much in passing. Only what they list or reveal is really here.
            found = reading.things_in(text, self._vocabulary)
            self._notice({thing: True for thing, loose in found.items() if loose})
        if not moved and result.state.get("changed", command.startswith(("open", "unlock"))):
            # A door may have opened.
            for way in sorted(self.tried.keys() & set(reading.COMPASS) - self.known_ways().keys()):
                self._state.delete(("tried", self.room, way))

    def _notice(self, found: dict[str, bool]) -> None:
        known = self._of_room("things", {})
        nouns = {reading.noun(thing) for thing in known}
        things = {k: v for k, v in found.items() if reading.noun(k) not in nouns} | known
        loose_first = sorted(things.items(), key=lambda item: not item[1])
        self._state.set(("rooms", self.room, "things"), dict(loose_first[:MOST_THINGS]))

    def _take_stock(self, command: str, result: Observation) -> None:
        verb, _, thing = command.partition(" ")
        if result.state.get("inventory") is not None:
            names = (name.lower().split() for name in result.state["inventory"])
            named = (self._name(words) for words in names)
            carried = [name for name in named if name]
        elif thing and reading.kind_of(verb) == "take" and reading.TAKEN.search(result.text):
            carried = reading.distinct([*self.carried, thing.removeprefix("up ")])
        elif verb in ("drop", "put", "give", "throw", "eat"):
            first = re.split(r" (?:in|on|to|at) ", thing)[0]
            carried = [each for each in self.carried if reading.noun(each) != reading.noun(first)]
        else:
            return
        if verb == "drop" and (dropped := [each for each in self.carried if each not in carried]):
            self._notice(dict.fromkeys(dropped, True))
        self._state.set((*_NOW, "carried"), carried)

    def _name(self, words: list[str]) -> str:
        starts = (reading.phrase(words[at:], self._vocabulary) for at in range(len(words)))
        return next(filter(None, starts), "")

    def _watch_for_ruts(self, result: Observation, new_room: bool) -> None:
        answer = zlib.crc32(result.text.encode("utf-8", "replace"))
        answers = self._now("answers", [])
        complaint = reading.NOT_HERE.search(result.text) or reading.NOT_UNDERSTOOD.search(
            result.text
        )
        fresh = answer not in answers and not complaint and len(result.text) > 80
        gained = result.score > self._now("score", 0) or len(self.carried) > self._now("held", 0)
        alike = bool(answers) and answers[-1] == answer
        values = {
            "stale": 0 if new_room or fresh or gained else self._now("stale", 0) + 1,
            "same": self._now("same", 0) + 1 if alike else 1,
            "died": result.outcome == "death",
            "score": result.score,
            "held": len(self.carried),
        }
        for key, value in values.items():
            self._state.set((*_NOW, key), value)
        self._state.append((*_NOW, "answers"), answer, keep=_ANSWERS_KEPT)
