"""The commands on offer in a room, each with what it seems worth after all that was tried."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from kibitz.agents.adventure import patterns, reading
from kibitz.agents.adventure.affordances import is_handy, suits, uses_of
from kibitz.agents.adventure.answers import ATTACKS, Verdict
from kibitz.agents.adventure.candidates import Candidate, Thing, candidates_for
from kibitz.agents.adventure.lore import THING
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.tries import HANDS, Tries
from kibitz.games.adventure.vocabulary import Vocabulary

SIZE = 10
PROMISING = 0.2
"""What is worth this much is worth a try now."""
_QUOTAS = {"move": 3, "take": 2, "look": 1, "use": 2}
_FLOOR = 0.0005
_EARLIER = "It worked in an earlier life."
_OWN_VERB = "The story knows this verb, and it has not been tried."
_FROM_AFAR = 0.01
"""Odds below this are no reason to walk anywhere."""


class Option(NamedTuple):
    command: str
    kind: str
    worth: float
    """Roughly, the odds that it finds something new."""
    why: str = ""
    pattern: str = ""
    odds: float = 0.0


class Menu:
    def __init__(self, scene: Scene, vocabulary: Vocabulary) -> None:
        self._scene = scene
        self._candidates = candidates_for(vocabulary)
        self._takes_all = vocabulary.knows("all")

    def plain(self) -> list[Option]:
        """With no account of what has been tried, for the baselines."""
        scene = self._scene
        found = [*self._in_room(scene.room, 0.0, plain=True), *self._in_hand(())]
        asked = (scene.get("asked") or {}).get("choices", ())
        options = [Option(each, "use", 1) for each in asked]
        options += [Option(each.command, each.kind, each.odds) for each in found]
        return ranked(options)

    def guess(self, command: str) -> tuple[str, float] | None:
        """The pattern that a command comes from, and its odds, if the menu could hold it."""
        scene = self._scene
        found = (*self._in_room(scene.room, 0.0), *self._in_hand(self._learned))
        return next(((c.pattern, c.odds) for c in found if c.command == command), None)

    def here(self) -> list[Option]:
        scene, faith = self._scene, self._scene.lore.faith()
        options = list(self._weighed(scene.room, self._in_room(scene.room, 0.0), faith))
        if not scene.dark:
            options += self._weighed(HANDS, iter(self._in_hand(self._learned)), faith)
            if all(each.worth < patterns.BARE_VERB for each in options):
                options += self._last_resorts(faith)
        unknown = set(scene.lore.get("unknown_words", ()))
        return [each for each in options if not unknown or unknown.isdisjoint(each.command.split())]

    def _last_resorts(self, faith: Mapping[str, float]) -> list[Option]:
        """The story's own verbs: each by itself once, then on things that the parser knows."""
        scene, verbs = self._scene, self._candidates.verbs
        said, tried = scene.lore.get("said", {}), scene.tries().all
        odds = patterns.BARE_VERB
        found = [Option(verb, "use", odds, _OWN_VERB) for verb in verbs if verb not in said]
        things = [each.name for each in self._things(scene.room, False) if each.real or each.loose]
        # A verb that asked what to do it to is one that takes a thing.
        for verb in () if found else (verb for verb in verbs if said.get(verb) == "thing"):
            worth = patterns.VERB_ON_THING * faith.get(f"{verb} {THING}", 1)
            commands = (f"{verb} {thing}" for thing in things)
            found += [Option(c, "use", worth, _OWN_VERB) for c in commands if c not in tried][:1]
        shift = scene.lore.clock % max(len(found), 1)
        return (found[shift:] + found[:shift])[:4]

    def afar(self, room: str, faith: Mapping[str, float]) -> list[Option]:
        """What would be worth doing in another room, the best first."""
        options = self._weighed(room, self._in_room(room, _FROM_AFAR), faith)
        return sorted((each for each in options if each.worth > _FLOOR), key=lambda o: -o.worth)

    @property
    def _learned(self) -> tuple[str, ...]:
        return tuple(self._scene.lore.get("learned", ()))

    def _in_hand(self, learned: tuple[str, ...]) -> list[Candidate]:
        held = self._scene.carried[:16]
        found = [each for thing in held for each in self._candidates.on_held(thing, learned)]
        return found + [Candidate(f"drop {thing}", "drop", "", _FLOOR / 2, thing) for thing in held]

    def _in_room(self, key: str, least: float, *, plain: bool = False) -> Iterator[Candidate]:
        scene, made, room = self._scene, self._candidates, self._scene.atlas.room(key)
        hints = () if plain else tuple(room.get("hints", ()))
        yield from made.exits(room.get("description", ""), hints)
        if key == scene.room:
            yield from made.alone
        if scene.dark if key == scene.room else room.get("dark") and not scene.lights:
            return
        learned, carried = () if plain else self._learned, tuple(scene.carried[:12])
        prized = scene.lore.get("treasures", ())
        treasures = tuple(each for each in carried if reading.noun(each) in prized)
        things = self._things(key, plain)
        for thing in things:
            for listed in (
                made.on_thing(thing, learned),
                made.with_held(thing, carried, treasures, learned),
            ):
                for each in listed:
                    if each.odds < least:
                        break
                    yield each
        if plain:
            return
        loose = sum(t.loose and not t.fixed and not suits(t.name, "scenery") for t in things)
        if self._takes_all and loose != 1 and key not in scene.get("left", {}).values():
            odds = 0.95 if loose else 0.0 if "take all" in room.get("tries", ()) else 0.06
            yield Candidate("take all", "take", "take all" if loose else "take all blind", odds)
        for idea in room.get("ideas", ()):
            yield Candidate(idea, reading.kind_of(idea), "quoted", 0.4)
        for spot in room.get("takes", ()):
            for held in carried:
                odds = 0.9 if held in treasures else 0.05
                yield Candidate(spot.replace("{held}", held), "use", "scored", odds, held)

    def _things(self, key: str, plain: bool) -> list[Thing]:
        scene, room = self._scene, self._scene.atlas.room(key)
        absent, done = room.get("absent", {}), scene.tries(key).done
        real, fixed, obstacles = (room.get(each, ()) for each in ("real", "fixed", "obstacles"))
        return [
            Thing(name, loose)
            if plain
            else Thing(name, loose, noun in real, noun in fixed, name in obstacles)
            for name, loose in scene.things_in(key).items()
            for noun in [reading.noun(name)]
            if name not in absent or (done & ~absent[name] and (loose or noun in real))
        ]

    def _weighed(
        self, key: str, found: Iterator[Candidate], faith: Mapping[str, float]
    ) -> Iterator[Option]:
        scene, tries = self._scene, self._scene.tries(key)
        room, tried = scene.atlas.room(key), tries.all
        exits, fatal = room.get("exits", {}), room.get("fatal", ())
        back = scene.atlas.ways_back(key)
        shed, spent = scene.get("shed", {}), tries.spent
        wary = 1 / (1 + room.get("deaths", 0) / 3) if key != scene.room else 1
        unlit = scene.dark if key == scene.room else room.get("dark") and not scene.lights
        if unlit and key != scene.room:
            return
        if unlit:
            wary *= 0.02 if scene.lore.get("deaths_in_the_dark", 0) else 0.3
        maze = 1 / max(1, room.get("alike", 1) - 1)
        for command, kind, pattern, odds, thing in found:
            worth, why = odds * faith.get(pattern, 1), "It is untried here."
            if command in exits:
                visits = scene.atlas.room(exits[command]).get("visits", 0)
                worth, why = _FLOOR / (1 + visits / 20), "That way is the least worn."
                dark = scene.atlas.room(exits[command]).get("dark") and not scene.lights
                worth /= 1 + 10 * spent.get(command, 0) + 100 * bool(dark)
            elif command in tried:
                worth, why = self._again(tries, command, kind, worth, pattern == "quoted")
            elif command in back:
                worth, odds, pattern = patterns.WAY_BACK, 0.8, "way back"
            if kind != "take" and (kind != "move" or not key.startswith("#")):
                worth *= maze
            if kind == "take" and (thing in shed or scene.get("full")):
                worth *= 0.001 if thing in shed else 0.3
            if command in fatal and (command not in exits or kind != "move"):
                worth *= 0.3 if tries.has_worked(command) else 0.001
            yield Option(command, kind, worth * wary, why, pattern, odds)

    def _worth_redoing(self, tries: Tries, command: str, kind: str) -> float:
        if command.startswith(("turn on", "light")) and self._scene.lights:
            return 0.0  # A light is lit when it is needed, for it may run out.
        if kind == "take":
            heavy = self._scene.lore.get("hands_fill_up", False)
            lacking = uses_of(command).isdisjoint(
                u for t in self._scene.carried for u in uses_of(t)
            )
            return 0.5 if is_handy(command) and lacking else 0.004 if heavy else 0.15
        hides = command in tries.revealing or command.startswith(ATTACKS)
        return 0.4 if hides else 0.05

    def _again(
        self, tries: Tries, command: str, kind: str, worth: float, quoted: bool
    ) -> tuple[float, str]:
        verdict, times, deeds, discoveries = tries.all[command]
        done, spent = tries.done, tries.spent.get(command, 0)
        worn = (_FLOOR * worth / (times + spent) / 10, "Nothing is left untried here.")
        if verdict == Verdict.WORKED or tries.has_worked(command):
            undoing = command.startswith(("put", "close", "give", "drop"))
            if spent or undoing or command in tries.named(done):
                return worn
            if kind == "look" and not tries.has_worked(command):
                return worn
            failures = 0 if verdict == Verdict.WORKED else times
            return self._worth_redoing(tries, command, kind) / (1 + failures) ** 2, _EARLIER
        if verdict in (Verdict.UNPARSED, Verdict.KILLED):
            return worn
        if kind == "take" and verdict == Verdict.BLOCKED and not self._scene.get("full"):
            return (worth / (1 + times / 4) if spent < 6 else worn[0]), "There is a hand free now."
        if changed := tries.named(done & ~deeds):
            related = set(command.split()[1:]) & {reading.noun(deed) for deed in changed}
            share = 0.6 if related or quoted or kind == "move" else 0.1
            again = 0.8 if verdict == Verdict.BLOCKED else worth * share
            return again / times, f"It failed before, but that was before `{changed[-1]}`."
        since = self._scene.lore.discoveries - discoveries
        if verdict == Verdict.BLOCKED and since:
            return 0.003 * min(since, 20) / times**2, "Much has happened since it was blocked."
        return worn


def ranked(options: Sequence[Option]) -> list[Option]:
    """The best first, and each command once."""
    best: dict[str, Option] = {}
    for option in sorted(options, key=lambda each: -each.worth):
        best.setdefault(option.command, option)
    return list(best.values()) or [Option("look", "look", 0)]


def shortlist(
    options: Sequence[Option], prefer: Sequence[str], may: Collection[str], least: float = 0.0
) -> list[str]:
    """The best few of each kind, since the model may change tactic in the same reply."""
    allowed = [option for option in options if option.kind in may] or list(options)
    allowed = [each for at, each in enumerate(allowed) if each.worth >= least or at < 2]
    quotas = _QUOTAS | {kind: _QUOTAS.get(kind, 0) + 1 for kind in prefer[:1]}
    chosen: dict[str, Option] = {}
    for option in allowed:
        if quotas.get(option.kind, 0) > 0 and (option.worth > 0.03 or option.kind == "move"):
            quotas[option.kind] -= 1
            chosen.setdefault(option.command, option)
    for option in allowed:
        if len(chosen) >= SIZE:
            break
        chosen.setdefault(option.command, option)
    return sorted(chosen, key=lambda command: -chosen[command].worth)
