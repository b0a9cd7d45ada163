"""Procedural memory. A skill is a list of the world's own actions: data, and never code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import SKILLS, Mind
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, object_schema, text_of, text_schema
from kibitz.agents.prompts import render
from kibitz.core.plaintext import one_line
from kibitz.saves.turn import Message

PUBLIC, OWN, MODEL, SEARCH = "public", "own", "model", "search"
MOST_STEPS, _MOST_SUBTASKS, _TRIES, _REPLY_TOKENS = 8, 4, 2, 140


class Workbench(Protocol):
    """A world, as one who wants to get something done in it has it."""

    def situation(self, task: str) -> str: ...

    def pieces(self, task: str) -> list[str]:
        """The task, split where its own words split it."""

    def aim(self, task: str) -> str:
        """The same for tasks that ask for the same thing. Empty if none can be told."""

    def public(self, task: str) -> list[list[str]]:
        """What the library that everyone shares has for it. With no steps: it may be done."""

    def steps(self, task: str) -> list[str]:
        """The actions to compose a skill from."""

    def rehearse(self, task: str, steps: Sequence[str]) -> str:
        """A dry run on a snapshot. Returns why it fails, if it does."""

    def search(self, task: str) -> list[str]:
        """A way that code has found, or none."""

    def anchored(self, steps: Sequence[str]) -> tuple[str, ...]:
        """The steps, made to work from other places than this one."""


@dataclass(frozen=True)
class Way:
    steps: tuple[str, ...]
    source: str


@dataclass
class Procedures:
    mind: Mind
    bench: Workbench
    model: Asker | None
    start: Sequence[Message]
    failed: Callable[[str], None]
    """Takes a failure to reflection."""

    async def _ask(self, purpose: str, text: str, items: Mapping[str, Any], most: int) -> list[str]:
        assert self.model
        field = "subtasks" if purpose == "split" else "steps"
        listed = {"type": "array", "items": items, "minItems": 1, "maxItems": most}

        def read(reply: dict[str, Any]) -> list[str]:
            given = reply.get(field)
            if not isinstance(given, list) or not (
                found := [text_of(each, 80) for each in given[:most]]
            ):
                raise BadReply(f'"{field}" must be a list')
            return list(filter(None, found))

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
        for piece in self.bench.pieces(task):
            address = self.mind.at("splits", one_line(piece.lower()))
            if self.bench.aim(piece) or self.bench.public(piece):
                subtasks.append(piece)
                continue
            if (known := self.mind.state.get(address)) is None and self.model:
                text = render("memory/split", task=piece, situation=self.bench.situation(piece))
                given = await self._ask("split", text, text_schema(50), _MOST_SUBTASKS)
                known = [*dict.fromkeys(each for each in given if self.bench.aim(each))]
                self.mind.state.set(address, known)
            subtasks += known or ()
        return subtasks

    def _fitting(self, task: str) -> list[str]:
        aim, words = self.bench.aim(task), content_words(task)
        return [
            key
            for key, skill in self.mind.part(SKILLS).items()
            if (
                self.bench.aim(skill["task"]) == aim
                if aim
                else content_words(skill["task"]) == words
            )
        ]

    async def way(self, task: str, turn: int) -> Way | None:
        """A skill that fits costs no call. Otherwise one is composed, tried and kept."""
        public = self.bench.public(task)
        if [] in public and not self.bench.rehearse(task, ()):
            return Way((), PUBLIC)
        for key in self._fitting(task):
            if not self.bench.rehearse(task, steps := self.mind.part(SKILLS)[key]["steps"]):
                self.mind.state.add(self.mind.at(SKILLS, key, "uses"))
                return Way(tuple(steps), OWN)
        for steps in public:
            if not self.bench.rehearse(task, steps):
                return Way(tuple(steps), PUBLIC)
        if (way := await self._composed(task)) is None:
            self.failed(f"I found no way to {task}.")
            return None
        skill = {
            "task": task,
            "steps": self.bench.anchored(way.steps),
            "by": way.source,
            "turn": turn,
            "uses": 1,
        }
        self.mind.state.add(self.mind.at("learned"))
        self.mind.state.set(self.mind.at(SKILLS, str(self.mind.get("learned"))), skill)
        return way

    async def _composed(self, task: str) -> Way | None:
        offered, failures = self.bench.steps(task), list[str]()
        for _ in range(_TRIES if self.model and offered else 0):
            situation = self.bench.situation(task)
            text = render(
                "memory/compose", task=task, situation=situation, steps=offered, failures=failures
            )
            steps = await self._ask(
                "compose", text, {"type": "string", "enum": offered}, MOST_STEPS
            )
            if not (steps := [step for step in steps if step in offered]):
                continue
            # What a model adds after the task is done is no part of the skill.
            for count in range(1, len(steps) + 1):
                if not (why := self.bench.rehearse(task, steps[:count])):
                    return Way(tuple(steps[:count]), MODEL)
            failures.append(f"{'; '.join(steps)}. It failed: {why}")
            self.failed(f"To {task}, I thought to {failures[-1]}")
        steps = self.bench.search(task)
        return Way(tuple(steps), SEARCH) if steps and not self.bench.rehearse(task, steps) else None
