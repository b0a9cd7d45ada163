"""Side requests in which the model thinks things over. Each extends the running prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from kibitz.agents.adventure import archive, planning
from kibitz.agents.adventure.chart import chart_of
from kibitz.agents.adventure.planning import Planner
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.memory import guide
from kibitz.agents.memory.history import History
from kibitz.agents.models.asker import Reader
from kibitz.agents.models.replies import BadReply, object_schema, text_of, text_schema
from kibitz.agents.prompts import render
from kibitz.agents.protocol import Seat
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.turn import Message, Remark

T = TypeVar("T")

_MOST_PLACES = 14
_NEWS_ROOM = 200
_MOST_GUIDE = 3000
"""Characters, past which no more advice is added until a revision has made room."""


def places(scene: Scene, most: int = _MOST_PLACES) -> list[str]:
    """The map in a line a room: first those with something left to do."""
    lines = []
    for place in reversed(list(chart_of(scene.state).places.values())):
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


def add_to_guide(seat: Seat, line: str, reason: str) -> bool:
    memory = seat.notebook.memory
    full = len(memory.guide) > _MOST_GUIDE
    revised = guide.revised(memory.guide, guide.Revision((f"- {line}",), ()), full)
    if line and revised != memory.guide:
        seat.notebook.change(replace(memory, guide=revised), AGENT, reason)
    return bool(line) and revised != memory.guide


def advise_by_rule(seat: Seat, trial: Mapping[str, Any]) -> None:
    _advise(seat, trial, archive.advice(trial))


def _advise(seat: Seat, trial: Mapping[str, Any], line: str) -> None:
    count = len(trial["tries"])
    if add_to_guide(seat, line, f"compared {count} tries from one turn"):
        seat.remark(Remark("guide", f"Compared {count} tries. {line}"))


class Reflection:
    def __init__(self, seat: Seat, scene: Scene, history: History, planner: Planner) -> None:
        self._seat, self._scene = seat, scene
        self._history, self._planner = history, planner

    async def plan(self, start: Sequence[Message], occasion: str) -> str:
        """Returns the lesson that the model drew, if it did."""
        seat, planner, rut = self._seat, self._planner, self._scene.ruts.now
        budget = await seat.model.budget()
        request = render(
            "adventure/plan",
            occasion=occasion,
            rut=rut and rut.why,
            places=places(self._scene, min(_MOST_PLACES, budget.context // 400)),
            plan=planner.now,
            puzzles=planning.MOST_PUZZLES,
            steps=planning.MOST_STEPS,
        )
        told = " ".join([*(each.content for each in start if each.role == "user"), request])
        seen = guide.content_words(f"{told} {self._history.news(budget, budget.context)}")
        plan = await self._ask(
            "plan",
            start,
            request,
            planning.schema(),
            planning.REPLY_TOKENS,
            lambda reply: planner.read(reply, seen),
        )
        planner.adopt(plan)
        if plan is None:
            seat.remark(Remark("plan", "The model made no usable plan."))
            return ""
        news = render("adventure/planned", plan=planner.now, lesson=plan.lesson)
        self._history.tell(news, news)
        why = {"death": " after a death", "stall": " after a stall"}.get(occasion, "")
        seat.remark(Remark("plan", f"Planned{why}. {' '.join(news.split())}"))
        return plan.lesson if why else ""

    async def compare(self, start: Sequence[Message], trial: Mapping[str, Any]) -> None:
        request = render("adventure/compare", trial=trial)
        seen = guide.content_words(request.rpartition("\n")[0])

        def read(reply: dict[str, Any]) -> str:
            line = text_of(reply.get("advice"), guide.LINE_LENGTH)
            if not guide.is_grounded(line, seen):
                raise BadReply("the advice is not about these tries")
            return line

        schema = object_schema({"advice": text_schema(guide.LINE_LENGTH)})
        line = await self._ask("compare", start, request, schema, 80, read)
        _advise(self._seat, trial, line or archive.advice(trial))

    async def _ask(
        self,
        purpose: str,
        start: Sequence[Message],
        request: str,
        schema: Mapping[str, Any],
        tokens: int,
        read: Reader[T],
    ) -> T | None:
        budget = await self._seat.model.budget()
        news = self._history.news(budget, _NEWS_ROOM)
        sections = [*start, Message("user", f"{news}\n\n{request}".strip(), purpose)]
        if not guide.make_fit(sections, budget, tokens):
            return None
        try:
            return await self._seat.model.ask(purpose, sections, schema, tokens, read)
        except BadReply:
            return None
