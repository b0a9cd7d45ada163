"""The model's plan: open puzzles, one goal, and the steps to it. It is redone on reflection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.atlas import spoken
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.memory.guide import LINE_LENGTH, is_grounded
from kibitz.agents.models.replies import BadReply, object_schema, text_of, text_schema
from kibitz.games.adventure.vocabulary import Vocabulary

MOST_PUZZLES = 5
MOST_STEPS = 6
REPLY_TOKENS = 300
STALL = 12
"""Turns with nothing new."""
_FIRST_PLAN = 20
_SHORTEST_WAIT, _LONGEST_WAIT = 15, 120
_PATIENCE = 4
"""Decisions for which a step is offered before it is passed over."""
_PLAN = "plan"


@dataclass(frozen=True)
class Plan:
    lesson: str
    puzzles: tuple[str, ...]
    goal: str
    steps: tuple[str, ...]


def schema() -> dict[str, Any]:
    def listed(length: int, most: int) -> dict[str, Any]:
        return {"type": "array", "items": text_schema(length), "maxItems": most}

    return object_schema(
        {
            "lesson": text_schema(LINE_LENGTH),
            "puzzles": listed(80, MOST_PUZZLES),
            "goal": text_schema(60),
            "steps": listed(50, MOST_STEPS),
        }
    )


def destination(scene: Scene, command: str) -> list[str]:
    """The rooms that "go to the kitchen" could mean. None, for any other command."""
    place = _walked_to(command)
    return scene.atlas.meant_by(place) if place else []


def _walked_to(command: str) -> str:
    verb, _, place = spoken(command).partition(" to ")
    return place if verb in ("go", "walk", "return", "go back", "run", "head") else ""


class Planner:
    def __init__(self, scene: Scene, vocabulary: Vocabulary) -> None:
        self._scene = scene
        self._state = scene.state
        self._vocabulary = vocabulary

    def _get(self, key: str, default: Any) -> Any:
        return self._state.get((_PLAN, key), default)

    @property
    def now(self) -> Mapping[str, Any]:
        return {key: self._get(key, "") for key in ("puzzles", "goal")} | {"steps": self.steps}

    @property
    def steps(self) -> list[str]:
        """Those still to take."""
        return list(self._get("steps", ())[self._get("done", 0) :])

    def occasion(self, *, died: bool) -> str:
        """Why it is time to plan: `death`, `stall` or `start`. Empty if it is not."""
        scene = self._scene
        waited = scene.lore.clock - self._get("made_at", 0)
        if died:
            return "death"
        if waited < self._get("wait", _SHORTEST_WAIT):
            return ""
        if scene.get("stale", 0) >= STALL or scene.ruts.now:
            return "stall"
        return "start" if not self.steps and waited >= self._get("wait", _FIRST_PLAN) + 10 else ""

    def read(self, reply: dict[str, Any], seen: set[str]) -> Plan:
        """A lesson or puzzle must be about what the game has said. A step may be a guess."""
        puzzles, steps = reply.get("puzzles"), reply.get("steps")
        if not isinstance(puzzles, list) or not isinstance(steps, list):
            raise BadReply('"puzzles" and "steps" must be lists')

        def grounded(value: object, length: int) -> str:
            line = text_of(value, length)
            return line if is_grounded(line, seen) else ""

        return Plan(
            grounded(reply.get("lesson"), LINE_LENGTH),
            tuple(dict.fromkeys(filter(None, (grounded(p, 80) for p in puzzles))))[:MOST_PUZZLES],
            text_of(reply.get("goal"), 60),
            tuple(filter(self._can_be_taken, map(_command, steps)))[:MOST_STEPS],
        )

    def _can_be_taken(self, step: str) -> bool:
        if destination(self._scene, step):
            return True
        known = self._vocabulary
        noun = _walked_to(step).rpartition(" ")[2]
        if noun and (noun in reading.OPPOSITE or not known.is_noun(noun)):
            return False
        starts_well = step in reading.OPPOSITE or known.is_verb(step.partition(" ")[0])
        return starts_well and not known.unknown_words(step) and not known.is_meta(step)

    def adopt(self, plan: Plan | None) -> None:
        """With None, the old plan stands. Planning that leads nowhere is done ever less often."""
        lore = self._scene.lore
        fruitful = plan and plan.steps and lore.discoveries > self._get("discoveries", -1)
        wait = _SHORTEST_WAIT if fruitful else min(2 * self._get("wait", 15), _LONGEST_WAIT)
        values: dict[str, Any] = {"made_at": lore.clock, "wait": wait}
        values["discoveries"] = lore.discoveries
        if plan:
            values |= {"puzzles": plan.puzzles, "goal": plan.goal, "steps": plan.steps}
            values |= {"done": 0, "passed": 0, "played": []}
        for key, value in values.items():
            self._state.set((_PLAN, key), value)

    def follow(self, chosen: str) -> None:
        """Take in what the model has chosen."""
        steps: Sequence[str] = self.steps
        if not steps:
            return
        same = [_same(self._scene, step, chosen) for step in steps]
        at = self._get("done", 0)
        if any(same):
            at += same.index(True)
            self._state.append((_PLAN, "played"), at)
        elif self._get("passed", 0) + 1 < _PATIENCE:
            self._state.add((_PLAN, "passed"))
            return
        self._state.set((_PLAN, "done"), at + 1)
        self._state.set((_PLAN, "passed"), 0)


def _command(value: object) -> str:
    return reading.normal(text_of(value, 50).lstrip("0123456789.)->* ").rstrip(".!"))


def _same(scene: Scene, step: str, chosen: str) -> bool:
    rooms = destination(scene, step)
    return rooms == destination(scene, chosen) if rooms else step == reading.normal(chosen)
