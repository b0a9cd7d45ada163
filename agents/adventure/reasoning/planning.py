"""The model's plan: open puzzles, one goal, and the steps to it. It is redone after a stall."""

from dataclasses import dataclass

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.strategy.policy import STALL
from kibitz.agents.adventure.world.chart import places_of
from kibitz.agents.adventure.world.world import Plan, World
from kibitz.agents.loop.agent import Reply
from kibitz.agents.loop.prompter import Prompter
from kibitz.agents.memory.guide import LINE_LENGTH, content_words, is_grounded
from kibitz.agents.models.replies import BadReply, list_schema, object_schema, text_of, text_schema
from kibitz.agents.orders.commands import noun_of
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    Runtime,
)
from kibitz.core.plaintext import one_line
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.saves.turn import Remark

MOST_PUZZLES = 5
MOST_STEPS = 6
_REPLY_TOKENS = 300
_FIRST_PLAN = 20
_SHORTEST_WAIT, _LONGEST_WAIT = 15, 120
_PATIENCE = 4
"""Decisions for which a step is offered before it is passed over."""
_MOST_PLACES = 14
_SCHEMA = object_schema(
    {
        "lesson": text_schema(LINE_LENGTH),
        "puzzles": list_schema(text_schema(80), MOST_PUZZLES),
        "goal": text_schema(60),
        "steps": list_schema(text_schema(50), MOST_STEPS),
    }
)


@dataclass(frozen=True)
class _Proposal:
    lesson: str
    puzzles: list[str]
    goal: str
    steps: list[str]


def map_lines(world: World, most: int) -> list[str]:
    """A line a room: first those with something left to do."""
    lines = []
    for place in reversed(places_of(world).values()):
        parts = {
            "things": place.things[:4],
            "untried": place.untried,
            "blocked": place.blocked,
            "fatal": [command for command, end in place.tries.items() if end == "killed"][:2],
        }
        said = [f"{name}: {', '.join(listed)}" for name, listed in parts.items() if listed]
        said += ["dark"] * place.dark
        lines.append((not said, f"- {place.name}" + (f" ({'; '.join(said)})" if said else "")))
    return [line for _, line in sorted(lines, key=lambda line: line[0])[:most]]


@dataclass(frozen=True)
class Planner:
    runtime: Runtime
    world: World
    prompter: Prompter
    vocabulary: Vocabulary

    def occasion(self) -> str:
        """Why it is time to plan: `stall` or `start`. Empty if it is not."""
        scene, plan = self.world.scene, self.world.plan
        waited = self.world.story.clock - plan.made_at
        if waited < (plan.wait or _SHORTEST_WAIT):
            return ""
        if scene.stale >= STALL or scene.loop:
            return "stall"
        return "start" if not plan.remaining and waited >= (plan.wait or _FIRST_PLAN) + 10 else ""

    async def ask(self, occasion: str) -> str:
        """Returns the lesson that the model drew, if it did."""
        world, history, budget = (
            self.world,
            self.prompter.history,
            await self.runtime.model.budget(),
        )
        request = render(
            "adventure/plan",
            occasion=occasion,
            loop=world.scene.loop,
            places=map_lines(world, min(_MOST_PLACES, budget.context // 400)),
            plan=world.plan,
            puzzles=MOST_PUZZLES,
            steps=MOST_STEPS,
        )
        seen = content_words(
            " ".join([*history.questions, request, *(n.text for n in history.news)])
        )
        made = await self.prompter.side_request(
            "plan", request, _SCHEMA, _REPLY_TOKENS, lambda reply: self._read(reply, seen)
        )
        self._adopt(made)
        if made is None:
            self.runtime.remark(Remark("plan", "The model made no usable plan."))
            return ""
        news = render("adventure/planned", plan=world.plan, lesson=made.lesson)
        history.tell(news)
        why = "" if occasion == "start" else f" after a {occasion}"
        self.runtime.remark(Remark("plan", f"Planned{why}. {one_line(news)}"))
        return made.lesson if why else ""

    def _read(self, reply: Reply, seen: set[str]) -> _Proposal:
        """A lesson or puzzle must be about what the game has said. A step may be a guess."""
        puzzles, steps = reply.get("puzzles"), reply.get("steps")
        if not isinstance(puzzles, list) or not isinstance(steps, list):
            raise BadReply('"puzzles" and "steps" must be lists')

        def grounded(value: object, length: int) -> str:
            line = text_of(value, length)
            return line if is_grounded(line, seen) else ""

        commands = (text_of(step, 50).lstrip("0123456789.)->* ").rstrip(".!") for step in steps)
        return _Proposal(
            grounded(reply.get("lesson"), LINE_LENGTH),
            list(dict.fromkeys(filter(None, (grounded(p, 80) for p in puzzles))))[:MOST_PUZZLES],
            text_of(reply.get("goal"), 60),
            list(filter(self._can_be_taken, map(prose.normal, commands)))[:MOST_STEPS],
        )

    def _can_be_taken(self, step: str) -> bool:
        if self.world.destination(step):
            return True
        known, noun = self.vocabulary, noun_of(prose.walked_to(step))
        if noun and (noun in prose.OPPOSITE or not known.is_noun(noun)):
            return False
        starts_well = step in prose.OPPOSITE or known.is_verb(step.partition(" ")[0])
        return starts_well and not known.unknown_words(step) and not known.is_meta(step)

    def _adopt(self, made: _Proposal | None) -> None:
        """With None, the old plan stands. Planning that leads nowhere is done ever less often."""
        plan, story = self.world.plan, self.world.story
        longer = min(2 * (plan.wait or _SHORTEST_WAIT), _LONGEST_WAIT)
        fruitful = made and made.steps and story.discoveries > plan.discoveries
        if made:
            plan = self.world.plan = Plan(made.puzzles, made.goal, made.steps)
        plan.made_at, plan.discoveries = story.clock, story.discoveries
        plan.wait = _SHORTEST_WAIT if fruitful else longer

    def follow(self, chosen: str) -> None:
        """Take in what the model has chosen."""
        world, plan = self.world, self.world.plan
        if not plan.remaining:
            return
        same = [
            rooms == world.destination(chosen)
            if (rooms := world.destination(step))
            else step == prose.normal(chosen)
            for step in plan.remaining
        ]
        plan.passed += 1
        if any(same):
            plan.done += same.index(True)
            plan.played.append(plan.done)
        if any(same) or plan.passed >= _PATIENCE:
            plan.done, plan.passed = plan.done + 1, 0
