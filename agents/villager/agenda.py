"""A character's task in hand: its routine's, a goal's or a quest's, done a step at a time."""

from collections.abc import Collection
from typing import Any

from kibitz.agents.memory import procedures
from kibitz.agents.memory.procedures import Procedures
from kibitz.agents.protocol import CONTROL, MODEL, RULE, SKILL
from kibitz.agents.villager.character import Character
from kibitz.games.village.deeds import WAKES_AT
from kibitz.games.village.parsing import Deed, parse_deed
from kibitz.games.village.world import minutes_of
from kibitz.saves.turn import Remark

_BY = {
    procedures.MODEL: MODEL,
    procedures.SEARCH: CONTROL,
    procedures.OWN: SKILL,
    procedures.PUBLIC: RULE,
}


def take_on(me: Character, task: str, due: int | None = None) -> None:
    me.set("agenda", {"task": task, "due": me.game.life.clock if due is None else due})
    me.seat.state.set(me.mind.at("last", task), me.game.life.clock)


def follow_routine(me: Character) -> None:
    """Its latest entry puts aside whatever is in hand."""
    clock, routine = me.game.life.clock, me.written.routine
    times = {clock - (clock - minutes_of(time)) % 1440: task for time, task in routine.items()}
    if times and (latest := max(times)) > me.mind.get("routine", default=-1):
        me.set("routine", latest)
        take_on(me, times[latest], latest)


def _destination(me: Character, deed: Deed) -> str:
    if deed.verb == "find":
        return me.game.life.people[deed.person].place
    return deed.thing if deed.verb == "go" else ""


def _is_needless(me: Character, step: str, due: int) -> bool:
    deed = parse_deed(me.game.world, step)
    if deed.verb == "sleep":  # Once the night is over, it would last through the next bedtime.
        return (me.game.life.clock - WAKES_AT) // 1440 > (due - WAKES_AT) // 1440
    return _destination(me, deed) == me.body.place


def _objection(me: Character, step: str, forbidden: Collection[tuple[str, ...]]) -> str:
    if why := me.chores.rehearse("", [step]):
        return why
    deed = parse_deed(me.game.world, step)
    deeds = {(deed.verb, deed.person or deed.thing)}
    if (place := _destination(me, deed)) != me.body.place:
        deeds.add(("go", place))
    return "I know better than to." * any(each in forbidden for each in deeds)


async def next_step(
    me: Character, turn: int, forbidden: Collection[tuple[str, ...]]
) -> tuple[str, str, str] | None:
    """The step, who chose it, and why. The agenda is whole at every `await`."""
    agenda: dict[str, Any]
    while agenda := dict(me.mind.part("agenda")):
        steps, subtasks = agenda.get("steps"), agenda.get("subtasks")
        if steps and (why := _objection(me, steps[0], forbidden)):
            me.think(turn, f"I could not {steps[0]}. {why}", 0.2)
            again = [] if agenda.get("retried") else [agenda["subtask"]]
            me.set(
                "agenda",
                agenda | {"steps": [], "subtasks": [*again, *agenda["subtasks"]], "retried": True},
            )
        elif steps and _is_needless(me, steps[0], agenda["due"]):
            me.set("agenda", agenda | {"steps": steps[1:]})
        elif steps:
            return steps[0], agenda["by"], f"To {agenda['subtask']}."
        elif subtasks == []:
            me.set("agenda", None)
        else:
            me.set("agenda", agenda | await _planned(me, turn, agenda["task"], subtasks))
    return None


async def _planned(
    me: Character, turn: int, task: str, subtasks: list[str] | None
) -> dict[str, Any]:
    model = await me.model()
    start = me.start(await model.budget())[:2] if model else []
    skills = Procedures(me.mind, me.chores, model, start, lambda text: me.think(turn, text, 0.25))
    if subtasks is None:
        return {"subtasks": await skills.split(task)}
    if (way := await skills.way(subtasks[0], turn)) is None:
        return {"subtasks": subtasks[1:]}
    if way.source in (procedures.MODEL, procedures.SEARCH):
        me.seat.remark(
            Remark("skill", f"{me.mind.title} learns to {subtasks[0]}: {'; '.join(way.steps)}.")
        )
    return {
        "subtask": subtasks[0],
        "subtasks": subtasks[1:],
        "steps": way.steps,
        "by": _BY[way.source],
    }


def step_taken(me: Character) -> None:
    """Only the first step of a new skill is the model's own choice."""
    if agenda := dict(me.mind.part("agenda")):
        by = SKILL if agenda["by"] in (MODEL, CONTROL) else agenda["by"]
        me.set("agenda", agenda | {"steps": agenda["steps"][1:], "by": by})
