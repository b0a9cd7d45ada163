"""A character's task in hand: its routine's, a goal's or a quest's, done a step at a time."""

from collections.abc import Collection

from kibitz.agents.memory import skills
from kibitz.agents.protocol import CONTROL, MODEL, RULE, SKILL
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.state import Agenda
from kibitz.games.village.actions import WAKES_AT
from kibitz.games.village.parsing import Command, parse_command
from kibitz.games.village.world import minutes_of
from kibitz.saves.turn import Remark

_BY = {skills.MODEL: MODEL, skills.SEARCH: CONTROL, skills.OWN: SKILL, skills.PUBLIC: RULE}


def take_on(me: Character, task: str, due: int | None = None) -> None:
    me.state.agenda = Agenda(task, me.game.state.clock if due is None else due)
    me.state.last_done[task] = me.game.state.clock


def follow_routine(me: Character) -> None:
    """Its latest entry puts aside whatever is in hand."""
    clock, routine = me.game.state.clock, me.profile.routine
    times = {clock - (clock - minutes_of(time)) % 1440: task for time, task in routine.items()}
    if times and (latest := max(times)) > me.state.routine_due:
        me.state.routine_due = latest
        take_on(me, times[latest], latest)


def _destination(me: Character, command: Command) -> str:
    if command.verb == "find":
        return me.game.state.people[command.person].place
    return command.thing if command.verb == "go" else ""


def _is_needless(me: Character, step: str, due: int) -> bool:
    command = parse_command(me.game.world, step)
    if command.verb == "sleep":  # Once the night is over, it would last through the next bedtime.
        return (me.game.state.clock - WAKES_AT) // 1440 > (due - WAKES_AT) // 1440
    return _destination(me, command) == me.person.place


def _objection(me: Character, step: str, forbidden: Collection[tuple[str, ...]]) -> str:
    if why := me.tasks.dry_run("", [step]):
        return why
    command = parse_command(me.game.world, step)
    deeds = {(command.verb, command.person or command.thing)}
    if (place := _destination(me, command)) != me.person.place:
        deeds.add(("go", place))
    return "I know better than to." * any(each in forbidden for each in deeds)


async def next_step(
    me: Character, turn: int, forbidden: Collection[tuple[str, ...]]
) -> tuple[str, str, str] | None:
    """The step, who chose it, and why. The agenda is whole at every `await`."""
    while agenda := me.state.agenda:
        steps = agenda.steps
        if steps and (why := _objection(me, steps[0], forbidden)):
            me.note_thought(turn, f"I could not {steps[0]}. {why}", 0.2)
            if not agenda.retried:
                agenda.subtasks = [agenda.subtask, *(agenda.subtasks or ())]
            agenda.steps, agenda.retried = [], True
        elif steps and _is_needless(me, steps[0], agenda.due):
            del steps[0]
        elif steps:
            return steps[0], agenda.by, f"To {agenda.subtask}."
        elif agenda.subtasks == []:
            me.state.agenda = None
        else:
            await _plan(me, turn, agenda)
    return None


async def _plan(me: Character, turn: int, agenda: Agenda) -> None:
    """Split the task, or find the steps for its next subtask."""
    model, start = await me.model(), me.introduction
    planner = skills.SkillPlanner(
        me.mind, me.tasks, model, start, lambda text: me.note_thought(turn, text, 0.25)
    )
    if agenda.subtasks is None:
        agenda.subtasks = await planner.split(agenda.task)
        return
    subtask, *later = agenda.subtasks
    if plan := await planner.plan(subtask, turn):
        if plan.source in (skills.MODEL, skills.SEARCH):
            words = f"{me.mind.title} learns to {subtask}: {'; '.join(plan.steps)}."
            me.runtime.remark(Remark("skill", words))
        agenda.subtask, agenda.steps, agenda.by = subtask, list(plan.steps), _BY[plan.source]
    agenda.subtasks = later


def step_taken(me: Character) -> None:
    """Only the first step of a new skill is the model's own choice."""
    if agenda := me.state.agenda:
        del agenda.steps[:1]
        if agenda.by in (MODEL, CONTROL):
            agenda.by = SKILL
