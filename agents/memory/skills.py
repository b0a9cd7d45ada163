"""Procedural memory. A skill is a list of the world's own actions: data, and never code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import Mind, Skill
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import (
    BadReply,
    list_schema,
    object_schema,
    one_of,
    text_of,
    text_schema,
)
from kibitz.agents.prompts import render
from kibitz.core.plaintext import one_line
from kibitz.saves.turn import Message

PUBLIC, OWN, MODEL, SEARCH = "public", "own", "model", "search"
MOST_STEPS, _MOST_SUBTASKS, _REPLY_TOKENS = 8, 4, 140


class TaskDomain(Protocol):
    """A world, as one who wants to get something done in it has it."""

    def situation(self, task: str) -> str: ...

    def pieces(self, task: str) -> list[str]:
        """The task, split where its own words split it."""

    def aim(self, task: str) -> str:
        """The same for tasks that ask for the same thing. Empty if none can be told."""

    def public(self, task: str) -> list[list[str]]:
        """What the library that everyone shares has for it. With no steps: it may be done."""

    def ways(self, task: str) -> list[list[str]]:
        """Those that code has found and that pass a dry run, the likeliest first."""

    def dry_run(self, task: str, steps: Sequence[str]) -> str:
        """In the world as it is believed to be. Returns why it fails, if it does."""

    def obstacle(self, task: str) -> str:
        """Why there is no way to do it. Empty if there is one."""

    def anchored(self, steps: Sequence[str]) -> list[str]:
        """The steps, made to work from other places than this one."""


@dataclass(frozen=True)
class Plan:
    steps: tuple[str, ...]
    source: str


@dataclass
class SkillPlanner:
    mind: Mind
    domain: TaskDomain
    model: Asker | None
    start: Sequence[Message]
    failed: Callable[[str], None]
    """Takes a failure to reflection."""

    async def _ask(self, purpose: str, text: str, items: Mapping[str, Any], most: int) -> list[str]:
        assert self.model
        field = "subtasks" if purpose == "split" else "steps"
        listed = list_schema(items, most, least=1)

        def read(reply: dict[str, Any]) -> list[str]:
            given = reply.get(field)
            if not isinstance(given, list) or not given:
                raise BadReply(f'"{field}" must be a list')
            return [text for each in given[:most] if (text := text_of(each, 80))]

        sections = [*self.start, Message("user", text, purpose)]
        try:
            return await self.model.ask(
                purpose, sections, object_schema({field: listed}), _REPLY_TOKENS, read
            )
        except BadReply:
            return []

    async def split(self, task: str) -> list[str]:
        """Into ordered subtasks. A split is remembered, and so is that none was found."""
        subtasks: list[str] = []
        for piece in self.domain.pieces(task):
            key = one_line(piece.lower())
            if self.domain.aim(piece) or self.domain.public(piece):
                subtasks.append(piece)
                continue
            if key not in self.mind.splits and self.model:
                text = render("memory/split", task=piece, situation=self.domain.situation(piece))
                given = await self._ask("split", text, text_schema(50), _MOST_SUBTASKS)
                self.mind.splits[key] = [*dict.fromkeys(filter(self.domain.aim, given))]
            subtasks += self.mind.splits.get(key, ())
        return subtasks

    def _fitting(self, task: str) -> list[Skill]:
        gist = self.domain.aim if self.domain.aim(task) else content_words
        return [skill for skill in self.mind.skills.values() if gist(skill.task) == gist(task)]

    async def plan(self, task: str, turn: int) -> Plan | None:
        """A skill that fits costs no call. Otherwise one is composed, tried and kept."""
        public = self.domain.public(task)
        if [] in public and not self.domain.dry_run(task, ()):
            return Plan((), PUBLIC)
        for skill in self._fitting(task):
            if not self.domain.dry_run(task, skill.steps):
                skill.uses += 1
                return Plan(tuple(skill.steps), OWN)
        for steps in public:
            if not self.domain.dry_run(task, steps):
                return Plan(tuple(steps), PUBLIC)
        if (plan := await self._composed(task)) is None:
            self.failed(f"I found no way to {task}. {self.domain.obstacle(task)}")
            return None
        steps = self.domain.anchored(plan.steps)
        self.mind.add_skill(Skill(task, steps, plan.source, turn, uses=1))
        return plan

    async def _composed(self, task: str) -> Plan | None:
        """The model is asked once, and only where there is a choice. Code mends what fails."""
        ways = self.domain.ways(task)
        if len(ways) < 2 or not self.model:
            return Plan(tuple(ways[0]), SEARCH) if ways else None
        offered, situation = (
            sorted({step for way in ways for step in way}),
            self.domain.situation(task),
        )
        text = render("memory/compose", task=task, situation=situation, steps=offered)
        given = await self._ask("compose", text, one_of(offered), MOST_STEPS)
        steps, why = [step for step in given if step in offered], ""
        # What a model adds after the task is done is no part of the skill.
        for count in range(1, len(steps) + 1):
            if not (why := self.domain.dry_run(task, steps[:count])):
                return Plan(tuple(steps[:count]), MODEL)
        if why:
            self.failed(f"To {task}, I thought to {'; '.join(steps)}. It failed: {why}")
        return Plan(tuple(max(ways, key=lambda way: len({*way} & {*steps}))), SEARCH)
