"""When code leads: what the model is asked, when, and which of its ideas are worth a turn."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from kibitz.agents.adventure.language import patterns, prose, verbs
from kibitz.agents.adventure.language.affordances import suits
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.menu.urgent import URGENT
from kibitz.agents.adventure.strategy.goals import Goal
from kibitz.agents.adventure.strategy.policy import STALL, Policy
from kibitz.agents.adventure.strategy.surroundings import StorySurroundings
from kibitz.agents.loop.questions import Puzzle, Questions
from kibitz.agents.orders.commands import WAYS, Command, noun_of
from kibitz.agents.protocol import Runtime
from kibitz.core.plaintext import one_line
from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model, add_once, push

_BUSY = 0.1
"""While a command that stays in the room is worth this much, the rules need no help."""
_ASKS_A_ROOM = 3
_MOST_HELD, _MOST_IDEAS = 8, 200
_TEXT_LENGTH = 320
_FEW_VERBS = 25
_BETWEEN_GOALS = 40
_CLUE = re.compile(r"read|ask|talk|listen")
_SPELLS_OUT = re.compile(r'["“]|\d\d|\b[A-Z]{3,}\b')
_LEFT_TO_RULES = ("go to", "examine", "look", "inventory", "drop", "wait", *WAYS)


class _Asked(Model):
    rooms: dict[str, list[str]] = {}
    """For each time that a room was asked about, what was held."""
    obstacles: dict[str, list[str]] = {}
    clues: list[int] = []
    goal_at: int = 0
    prompted: list[str] = []
    """Ideas that it had with a person's note before it."""


class Consultant:
    def __init__(
        self,
        runtime: Runtime,
        policy: Policy,
        around: StorySurroundings,
        tips: Callable[[str], list[str]],
    ) -> None:
        self._policy, self._world, self._around, self._tips = policy, policy.world, around, tips
        self._vocabulary, self._questions = around.vocabulary, Questions(runtime, around)
        self._asked = runtime.state.model(_Asked, "consulted")

    @property
    def _held(self) -> list[str]:
        return self._world.scene.carried[-_MOST_HELD:]

    async def consult(self, best: Option) -> bool:
        """Asks a question if one is due, and returns whether it has. Rules would play `best`."""
        world, scene, asked = self._world, self._world.scene, self._asked
        # A story's opening tells much, and a server that does not work is found at once.
        if not asked.rooms and not scene.dark:
            await self.ask(self._puzzle(self._described(_TEXT_LENGTH)))
            asked.rooms[scene.room] = [" ".join(world.story.held[-1:])]
            return True
        if scene.dark or best.worth >= URGENT or not self._questions.is_allowed:
            return False
        if (clue := self._clue()) and (sign := zlib.crc32(clue.encode())) not in asked.clues:
            await self.ask(self._puzzle(clue))
            push(asked.clues, sign, 100)
            return True
        if tips := self._tips(f"{world.here.description} {' '.join(world.things)}"):
            sign = zlib.crc32(repr((scene.room, tips)).encode())
            if sign not in asked.clues:
                here = self._puzzle(self._described(_TEXT_LENGTH))
                for idea in await self.ask(replace(here, tips=tips)):
                    add_once(asked.prompted, idea, 60)
                push(asked.clues, sign, 100)
                return True
        if best.kind != "move" and best.worth >= _BUSY:
            return False
        for record, puzzle in (asked.obstacles, self._obstacle()), (asked.rooms, self._room()):
            if puzzle and self._is_due(record.get(scene.room, [])):
                await self.ask(puzzle)
                record.setdefault(scene.room, []).append(" ".join(world.story.held[-1:]))
                return True
        return False

    def author_of(self, idea: str) -> Chooser:
        """An idea that a note has prompted, or that the rules have too, is not the model's."""
        if self._policy.menu.has_by_itself(idea):
            return Chooser.RULE
        return Chooser.ORDER if idea in self._asked.prompted else Chooser.MODEL

    def _is_due(self, earlier: list[str]) -> bool:
        """Again only when play has stalled, and something new is in hand."""
        world = self._world
        has_more = " ".join(world.story.held[-1:]) not in earlier
        is_stalled = world.scene.stale >= STALL // 2 * len(earlier)
        return len(earlier) < _ASKS_A_ROOM and has_more and is_stalled

    def _clue(self) -> str:
        scene = self._world.scene
        command = scene.recent[-1].command if scene.recent else ""
        is_told = command.startswith("examine") and _SPELLS_OUT.search(scene.text)
        is_clue = len(scene.text) > 40 and (is_told or _CLUE.match(command))
        return f"> {command}\n{one_line(scene.text, _TEXT_LENGTH)}" if is_clue else ""

    def _things(self) -> list[str]:
        room = self._world.here
        return [
            thing
            for thing, loose in self._world.things.items()
            if thing not in room.absent and (loose or not suits(thing, "scenery"))
        ]

    def _puzzle(self, text: str, *, is_obstacle: bool = False) -> Puzzle:
        known, story = self._vocabulary, self._world.story
        usual = (
            verb for verb in patterns.PUZZLE_VERBS.split(", ") if not known.unknown_words(verb)
        )
        unusual = list(verbs.unusual(known).values())
        own = [*story.own_verbs, *(unusual if len(unusual) <= _FEW_VERBS else ())]
        return Puzzle(text, self._held, is_obstacle, [*usual, *own])

    def puzzle(self) -> Puzzle:
        """What there is to ask about here, whether or not a question is due."""
        return self._obstacle() or self._puzzle(self._described(_TEXT_LENGTH))

    def _obstacle(self) -> Puzzle | None:
        room, world = self._world.here, self._world
        command = room.refusal.removeprefix("> ").partition("\n")[0]
        if not room.refusal or world.tries().has_worked(command) or room.alike > 1:
            return None
        return self._puzzle(
            f"{self._described(_TEXT_LENGTH // 2)}\n{room.refusal}", is_obstacle=True
        )

    def _room(self) -> Puzzle | None:
        """Not for a room in which the parser has yet to know of anything."""
        room = self._world.here
        real = [thing for thing in self._things() if noun_of(thing) in room.real]
        is_apart = room.alike == 1 or self._world.scene.room.startswith("#")
        return self._puzzle(self._described(_TEXT_LENGTH)) if real and is_apart else None

    def _described(self, length: int) -> str:
        """Only its sentences that name a thing, since reading is what takes a model's time."""
        world, things = self._world, self._things()
        nouns = {noun_of(thing) for thing in things}
        sentences = re.split(r"(?<=[.!?]) ", world.here.description)
        text = " ".join(each for each in sentences if nouns & set(prose.words_of(each)))
        text = one_line(text, length)
        unsaid = [thing for thing in things if noun_of(thing) not in text.lower()][-6:]
        also = f" Also here: {', '.join(unsaid)}." * bool(unsaid)
        return f"{world.name(world.scene.room)}. {text}{also}".lstrip(". ")

    async def ask(self, puzzle: Puzzle) -> list[str]:
        """Returns the ideas that are kept."""
        ideas, story = await self._questions.ideas(puzzle), self._world.story
        around = self._around
        kept = {idea: around.typed(around.as_shown(idea)) for idea in ideas.values() if idea}
        kept = {
            idea: text for idea, text in kept.items() if self._is_worth_a_try(idea, text, puzzle)
        }
        for text in kept.values():
            story.ideas[text] = self._world.scene.room
        for text in list(story.ideas)[:-_MOST_IDEAS]:
            del story.ideas[text]
        self._questions.report(ideas, list(kept))
        return list(kept.values())

    def _is_worth_a_try(self, idea: Command, text: str, puzzle: Puzzle) -> bool:
        world, around = self._world, self._around
        if not text or idea.verb in _LEFT_TO_RULES or text in world.tries_for(text).all:
            return False
        if idea.first and idea.first == idea.second:
            return False
        said = puzzle.text.lower()
        return all(around.holds(n) or around.sightings(n) or n in said for n in idea.things)

    async def goal(self, goals: Sequence[Goal]) -> Goal | None:
        """Of walks that the rules rate alike, when play has stalled."""
        world, clock = self._world, self._world.story.clock
        is_due = world.scene.stale >= STALL and clock >= self._asked.goal_at + _BETWEEN_GOALS
        walks = {
            world.label(goal.macro.to): goal
            for goal in goals
            if goal.macro and not goal.macro.skill and goal.worth > goals[0].worth / 3
        }
        if not is_due or len(walks) < 2 or not self._questions.is_allowed:
            return None
        weights = world.story.weights()
        about = {
            name: ", ".join(
                o.command for o in self._policy.menu.elsewhere(goal.macro.to, weights)[:3]
            )
            for name, goal in walks.items()
            if goal.macro
        }
        chosen = await self._questions.goal(about, self._held)
        self._asked.goal_at = clock
        return walks.get(chosen or "")
