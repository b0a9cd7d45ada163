"""The commands on offer in a room, each with what it seems worth after all that was tried."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter

from msgspec.structs import astuple, replace

from kibitz.agents.adventure.language import patterns, prose
from kibitz.agents.adventure.language.affordances import is_handy, suits, uses_of
from kibitz.agents.adventure.language.answers import ATTACKS, Verdict
from kibitz.agents.adventure.menu.candidates import (
    Candidate,
    Option,
    OwnVerbs,
    Thing,
    candidates_for,
)
from kibitz.agents.adventure.menu.urgent import URGENT, urgent
from kibitz.agents.adventure.world.routes import Router
from kibitz.agents.adventure.world.scene import Loop
from kibitz.agents.adventure.world.story import HELD, THING
from kibitz.agents.adventure.world.tries import HANDS, Tries
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of, parse
from kibitz.games.adventure.vocabulary import Vocabulary

SIZE, LONG = 10, 15
"""Of a baseline's menu, and of that of a model that leads."""
PROMISING = 0.2
"""What is worth this much is worth a try now."""
_QUOTAS = {"move": 3, "take": 2, "look": 1, "use": 2}
_FLOOR = 0.0005
_ROUNDS = 12
_FOCUS = 2.5
_SOON = 0.02
_NEVER_THERE = 2
"""Rooms in which the parser has not seen a noun, after which it is taken for a mere word."""
_SPENDING = ("put", "give", "throw", "eat", "drink", "pour", "burn", "break", "feed", "turn off")
IDEA = "The model has thought of it."
"""Both the pattern of its ideas, and the reason that is given for one."""
_EARLIER = "It worked in an earlier life."
_OWN_VERB = "The story knows this verb, and it has not been tried."
_FROM_AFAR = 0.01
"""Odds below this are no reason to walk anywhere."""
_worth_of = attrgetter("worth")


class Menu:
    def __init__(self, world: World, router: Router, vocabulary: Vocabulary) -> None:
        self._world, self._router = world, router
        self._candidates = candidates_for(vocabulary)
        self._takes_all = vocabulary.knows("all")
        self._offered: tuple[int, list[Candidate]] = (-1, [])
        """The candidates of the last menu, with the story's clock then."""

    def plain(self) -> list[Option]:
        """With no account of what has been tried, for the baselines."""
        scene = self._world.scene
        found = [*self._in_room(scene.room, 0.0, plain=True), *self._in_hand(())]
        options = [Option(each, "use", 1) for each in scene.choices]
        return ranked(options + [Option(each.command, each.kind, each.odds) for each in found])

    def guess(self, command: str) -> tuple[str, float] | None:
        """The pattern that a command comes from, and its odds, if the menu could hold it."""
        clock, found = self._offered
        if clock != self._world.story.clock:
            found = self._in_room(self._world.scene.room, 0.0) + self._in_hand(self._learned)
        guesses = [(c.pattern, c.odds) for c in found if c.command == command]
        return max(guesses, key=lambda guess: guess[1], default=None)

    def has_by_itself(self, command: str) -> bool:
        """Whether the rules would soon have come to a command with no model's help."""
        found = (*self._in_room(self._world.scene.room, 0.0), *self._in_hand(self._learned))
        return any(c.command == command and c.pattern != IDEA and c.odds >= _SOON for c in found)

    def options(self) -> list[Option]:
        """All that may be typed here, the best first."""
        return self.allowed(self.unfiltered())

    def allowed(self, options: list[Option]) -> list[Option]:
        return self._unforbidden(options, self._world.scene.room) or ranked(())

    def _unforbidden(self, options: list[Option], room: str) -> list[Option]:
        if not self._router.has_bans():
            return options
        return [each for each in options if not self._router.forbids(each.command, room)]

    def unfiltered(self) -> list[Option]:
        """With those that an order forbids."""
        scene = self._world.scene
        options = [*urgent(self._world, self._router), *self._here()]
        here = f"{scene.room} "
        repeated = {key.removeprefix(here) for key in scene.repeats if key.startswith(here)}
        if repeated:
            options = [self.worn(each) if each.command in repeated else each for each in options]
        if scene.avoid:
            options = [each for each in options if each.command != scene.avoid]
        if scene.loop:
            options = [_out_of(scene.loop, each) for each in options]
        return ranked(options)

    def worn(self, option: Option) -> Option:
        """Whatever the reason for a command, it gives way once it has been repeated for nothing."""
        scene = self._world.scene
        times = scene.repeats.get(f"{scene.room} {option.command}", 0)
        spare = _ROUNDS if option.command.startswith(ATTACKS) else 1 if option.worth < URGENT else 3
        is_a_way_out = option.kind == "move" and (option.worth <= _FLOOR or scene.dark)
        if times <= spare or is_a_way_out or option.command in scene.choices:
            return option
        return replace(option, worth=option.worth / 30 ** min(times - spare, 6))

    def _here(self) -> list[Option]:
        scene, story = self._world.scene, self._world.story
        weights, unknown = story.weights(), set(story.unknown_words)
        in_room, in_hand = self._in_room(scene.room, 0.0), self._in_hand(self._learned)
        self._offered = story.clock, in_room + in_hand
        options = self._weighed(scene.room, in_room, weights)
        if not scene.dark:
            options += self._weighed(HANDS, in_hand, weights)
            if all(each.worth < patterns.BARE_VERB for each in options):
                options += self._last_resorts(weights)
        focus = frozenset(scene.focus)
        notable = unknown | focus
        return [
            each if is_plain else _in_focus(each, focus)
            for each in options
            if (is_plain := notable.isdisjoint(words := _words_of(each.command)))
            or unknown.isdisjoint(words)
        ]

    def _last_resorts(self, weights: Mapping[str, float]) -> list[Option]:
        """The story's own verbs: each by itself once, then on things that the parser knows."""
        world, verbs = self._world, self._candidates.verbs
        said, tried, odds = world.story.said, world.here.tries, patterns.BARE_VERB
        found = [Option(verb, "use", odds, _OWN_VERB) for verb in verbs if verb not in said]
        things = [t.name for t in self._things(world.scene.room, False) if t.real or t.loose]
        # A verb that asked what to do it to is one that takes a thing.
        for verb in () if found else (verb for verb in verbs if said.get(verb) == "thing"):
            worth = patterns.VERB_ON_THING * weights.get(f"{verb} {THING}", 1)
            commands = (f"{verb} {thing}" for thing in things)
            found += [Option(c, "use", worth, _OWN_VERB) for c in commands if c not in tried][:1]
        shift = world.story.clock % max(len(found), 1)
        return (found[shift:] + found[:shift])[:4]

    def elsewhere(self, room: str, weights: Mapping[str, float]) -> list[Option]:
        """What would be worth doing in another room, the best first."""
        options = self._weighed(room, self._in_room(room, _FROM_AFAR), weights)
        good = self._unforbidden([each for each in options if each.worth > _FLOOR], room)
        return sorted(good, key=_worth_of, reverse=True)

    @property
    def _learned(self) -> tuple[str, ...]:
        return tuple(self._world.story.learned)

    def _is_unlit(self, key: str) -> bool:
        world = self._world
        if key == world.scene.room:
            return world.scene.dark
        return world.room(key).dark and not world.lights

    def _in_hand(self, learned: tuple[str, ...]) -> list[Candidate]:
        held = self._world.scene.carried[:16]
        found = [each for thing in held for each in self._candidates.on_held(thing, learned)]
        found += self._own_verbs().on(held, 0.0)
        for thing in held:
            found += self._candidates.between_held(thing, tuple(t for t in held if t != thing))
        return found + [Candidate(f"drop {thing}", "drop", "", _FLOOR / 2, thing) for thing in held]

    def _in_room(self, key: str, least: float, *, plain: bool = False) -> list[Candidate]:
        world, scene, made = self._world, self._world.scene, self._candidates
        room = world.room(key)
        found = [*made.exits(room.description, () if plain else tuple(room.hints))]
        if key == scene.room:
            found += made.alone
        found += made.cued(room.description)
        if self._is_unlit(key):
            return found
        learned, carried = () if plain else self._learned, tuple(scene.carried[:12])
        treasures = tuple(each for each in carried if noun_of(each) in world.story.treasures)
        things = self._things(key, plain)
        for thing in things:
            found += made.on_thing(thing, learned, least)
            found += made.with_held(thing, carried, treasures, learned, least)
        if not plain:
            found += self._take_all(key, things)
            found += self._from_the_story(key, things, least)
            found += self._suggested(key, things)
        return found

    def _take_all(self, key: str, things: list[Thing]) -> Iterator[Candidate]:
        scene, room = self._world.scene, self._world.room(key)
        loose = sum(t.loose and not t.fixed and not suits(t.name, "scenery") for t in things)
        if self._takes_all and loose != 1 and key not in scene.left.values():
            odds = 0.95 if loose else 0.0 if "take all" in room.tries else 0.06
            yield Candidate("take all", "take", "take all" if loose else "take all blind", odds)

    def _suggested(self, key: str, things: list[Thing]) -> Iterator[Candidate]:
        """By the model, by the story's words, or by what has scored here."""
        world, scene, room = self._world, self._world.scene, self._world.room(key)
        yield from self._ideas(key, things)
        for idea in room.ideas:
            yield Candidate(idea, prose.kind_of(idea), "quoted", 0.4)
        for spot in room.takes:
            for held in scene.carried[:12]:
                odds = 0.9 if noun_of(held) in world.story.treasures else 0.05
                yield Candidate(spot.replace(HELD, held), "use", "scored", odds, held)

    def _ideas(self, key: str, things: list[Thing]) -> Iterator[Candidate]:
        """The model's: where it had each, and wherever else its things come together."""
        world, names = self._world, [thing.name for thing in things]
        for text, origin in world.story.ideas.items():
            idea = parse(text)
            lacking = [each for each in idea.things if not world.holds(each)]
            is_here = bool(lacking) and all(each in names for each in lacking)
            if not (is_here or origin == key) or not all(map(world.holds, idea.tools)):
                continue
            if (tries := world.tries_for(text)).key == HANDS and text in tries.all:
                continue
            spends = idea.verb in _SPENDING and world.holds(idea.first)
            if not (spends and (is_handy(idea.first) and idea.verb not in ("put", "give"))):
                odds = patterns.IDEA * (0.2 if spends or idea.verb in ATTACKS else 1)
                yield Candidate(text, prose.kind_of(text), IDEA, odds, idea.target)

    def _own_verbs(self) -> OwnVerbs:
        story = self._world.story
        return self._candidates.own_verbs(tuple(story.own_verbs), tuple(story.said.items()))

    def _from_the_story(self, key: str, things: list[Thing], least: float) -> list[Candidate]:
        """Its own verbs, and what it has mentioned as topics for its people."""
        world, story, found = self._world, self._world.story, []
        real = [each.name for each in things if each.interest or (each.real and each.obstacle)]
        if key == world.scene.room or least <= patterns.OWN_VERB / 4:
            own = self._own_verbs()
            found = own.on(real, least) + own.alone * (key == world.scene.room)
        for person in (each for each in things if each.real and self._candidates.can_ask):
            for topic in story.topics if person.is_person else ():
                command = f"ask {person.name} about {topic}"
                found.append(Candidate(command, "use", "topic", patterns.TOPIC, person.name))
        return found

    def _things(self, key: str, plain: bool) -> list[Thing]:
        room, done, story = self._world.room(key), self._world.tries(key).done, self._world.story
        return [
            Thing(name, loose, is_person=suits(name, "person"))
            if plain
            else Thing(
                name,
                loose,
                noun in room.real,
                noun in room.fixed,
                name in room.obstacles,
                room.interest.get(noun),
                story.people.get(noun, suits(noun, "person")),
            )
            for name, loose in self._world.things_in(key).items()
            for noun in [noun_of(name)]
            if name not in room.absent
            or (done & ~room.absent[name] and (loose or noun in room.real))
            if plain or loose or story.absences.get(noun, 0) < _NEVER_THERE
        ]

    def _weighed(
        self, key: str, found: Iterable[Candidate], weights: Mapping[str, float]
    ) -> list[Option]:
        world, scene, tries = self._world, self._world.scene, self._world.tries(key)
        room, spent = tries.room, tries.spent
        wary = 1 / (1 + room.deaths / 3) if key != scene.room else 1
        if self._is_unlit(key):
            if key != scene.room:
                return []
            wary *= 0.02 if world.story.deaths_in_the_dark else 0.3
        maze = 1 / max(1, room.alike - 1, room.twin / 4 * (not key.startswith("#")))
        told = (
            {*room.hints, *room.back, *prose.exits_in(room.description)} if room.exits_told else ()
        )
        options, met = [], {*room.exits, *room.tries, *room.back, *room.fatal}
        for each in found:
            worth, why = each.odds * weights.get(each.pattern, 1), "It is untried here."
            if each.is_plain and each.command not in met:
                options.append(
                    Option(each.command, "use", worth * maze * wary, why)
                )  # As most are.
                continue
            command, kind, pattern, odds, thing, _ = astuple(each)
            why = IDEA if pattern == IDEA else why
            if pattern.startswith("examine"):  # It seldom changes anything, but it tells much.
                worth = max(worth, odds / 2)
            if command in room.exits:
                there = world.room(room.exits[command])
                worth, why = _FLOOR / (1 + there.visits / 20), "That way is the least worn."
                worth /= 1 + 10 * spent.get(command, 0) + 100 * (there.dark and not world.lights)
            elif command in room.tries:
                worth, why = self._again(
                    tries, command, kind, worth, pattern in ("quoted", command)
                )
            elif command in room.back:
                worth = patterns.WAY_BACK
            if command.startswith("ask ") and command in world.hands.tries:
                continue
            if room.exits_told and pattern.endswith("exit") and command not in told:
                worth *= 0.05 if command not in room.tries else 1
            if kind != "take" and (kind != "move" or not key.startswith("#")):
                worth *= maze
            if kind == "take" and (thing in scene.shed or scene.full):
                worth *= 0.001 if thing in scene.shed else 0.3
            if command in room.fatal and (command not in room.exits or kind != "move"):
                worth *= 0.3 if tries.has_worked(command) else 0.001
            options.append(Option(command, kind, worth * wary, why))
        return options

    def _worth_redoing(self, tries: Tries, command: str, kind: str) -> float:
        if command.startswith(("turn on", "light")) and self._world.lights:
            return 0.0  # A light is lit when it is needed, for it may run out.
        if kind == "take":
            heavy = self._world.story.hands_fill_up
            lacking = not any(uses_of(command) & uses_of(t) for t in self._world.scene.carried)
            return 0.5 if is_handy(command) and lacking else 0.004 if heavy else 0.15
        hides = command in tries.room.revealed_by.values() or command.startswith(ATTACKS)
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
        if kind == "take" and verdict == Verdict.BLOCKED and not self._world.scene.full:
            return (worth / (1 + times / 4) if spent < 6 else worn[0]), "There is a hand free now."
        if changed := tries.named(done & ~deeds):
            related = set(command.split()[1:]) & {noun_of(deed) for deed in changed}
            share = 0.6 if related or quoted or kind == "move" else 0.1
            again = 0.8 if verdict == Verdict.BLOCKED else worth * share
            return again / times, f"It failed before, but that was before `{changed[-1]}`."
        since = self._world.story.discoveries - discoveries
        if verdict == Verdict.BLOCKED and since:
            return 0.003 * min(since, 20) / times**2, "Much has happened since it was blocked."
        return worn


@lru_cache(maxsize=20_000)
def _words_of(command: str) -> frozenset[str]:
    return frozenset(command.split())


def _in_focus(option: Option, focus: frozenset[str]) -> Option:
    """What has just been found or handled is likelier to be needed next."""
    if option.kind != "use" or not (named := len(focus.intersection(option.command.split()[1:]))):
        return option
    named = 1 if option.command.startswith("put") else named  # Or it would stow all that it takes.
    return replace(option, worth=max(option.worth, min(option.worth * _FOCUS**named, 0.7)))


def _out_of(loop: Loop, option: Option) -> Option:
    """Whatever would keep the loop going is worth much less."""
    if loop.kind == "deaf":
        goes_on = option.kind != "move"
    else:
        dwells = loop.kind == "fixation" and loop.avoid[0] in option.command.split()
        goes_on = dwells or option.command in loop.avoid
    share = 0.1 if option.worth < URGENT else 0.001
    return replace(option, worth=option.worth * share) if goes_on else option


def ranked(options: Sequence[Option]) -> list[Option]:
    """The best first, and each command once."""
    best: dict[str, Option] = {}
    for option in sorted(options, key=_worth_of, reverse=True):
        best.setdefault(option.command, option)
    return list(best.values()) or [Option("look", "look", 0)]


def shortlist(
    options: Sequence[Option], prefer: Sequence[str], may: Collection[str], size: int = SIZE
) -> list[str]:
    """The best few of each kind, since the model may change tactic in the same reply."""
    allowed = [option for option in options if option.kind in may] or list(options)
    quotas = _QUOTAS | {kind: _QUOTAS.get(kind, 0) + 1 for kind in prefer[:1]}
    quotas["use"] += size - SIZE
    chosen: dict[str, Option] = {}
    for option in allowed:
        if quotas.get(option.kind, 0) > 0 and (option.worth > 0.01 or option.kind == "move"):
            quotas[option.kind] -= 1
            chosen.setdefault(option.command, option)
    for option in allowed:
        if len(chosen) >= size:
            break
        chosen.setdefault(option.command, option)
    return sorted(chosen, key=lambda command: -chosen[command].worth)
