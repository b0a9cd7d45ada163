"""A character's task in hand, done a step at a time."""

from dataclasses import dataclass

from kibitz.agents.memory import skills
from kibitz.agents.protocol import CONTROL, MODEL, RULE, SKILL
from kibitz.agents.villager import beliefs
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.state import Agenda
from kibitz.agents.villager.tasks import Tasks
from kibitz.games.village.actions import WAKES_AT
from kibitz.games.village.parsing import Command, parse_command
from kibitz.games.village.world import minutes_of
from kibitz.saves.turn import Remark

_BY = {skills.MODEL: MODEL, skills.SEARCH: CONTROL, skills.OWN: SKILL, skills.PUBLIC: RULE}
_MOST_WALKS = 2
"""For each place, in following somebody who keeps moving on."""


@dataclass(frozen=True)
class Step:
    texts: tuple[str, ...]
    by: str
    why: str
    agenda: Agenda | None = None
    """That whose next step it is."""
    intention: str = ""
    """The key of the one that it serves."""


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


def go_back(me: Character) -> None:
    """To where it left off for an intention, and to the start of the subtask that it was at."""
    place, me.state.left_at, agenda = me.state.left_at, "", me.state.agenda
    if place in ("", me.person.place):
        return
    back = f"go to {me.game.world.names[place]}"
    if agenda is None:
        me.state.agenda = Agenda(back, me.game.state.clock)
    elif agenda.subtasks is not None:
        agenda.subtasks = [back, *[agenda.subtask] * bool(agenda.steps), *agenda.subtasks]
        agenda.steps, agenda.searched = [], []
    elif not agenda.task.lower().startswith(("go ", "find ")):
        agenda.task = f"{back}; {agenda.task}"


def _is_needless(me: Character, command: Command, due: int) -> bool:
    if command.verb == "sleep":  # Once the night is over, it would last through the next bedtime.
        return (me.game.state.clock - WAKES_AT) // 1440 > (due - WAKES_AT) // 1440
    if command.verb == "find":
        return me.game.state.people[command.person].place == me.person.place
    return command.verb == "go" and command.thing == me.person.place


def _where_to_look(me: Character, tasks: Tasks, agenda: Agenda, who: str) -> str:
    """Somebody seen since is followed, even to a place that has been searched."""
    world, here, searched = me.game.world, me.person.place, agenda.searched
    seen = [each[-1] for each in beliefs.known(me.mind, "at") if each[0] == who]
    places = beliefs.likely_places(me.mind, world, here, who, agenda.hint * (not searched))
    untried = (
        place
        for place in places
        if searched.count(place) < (_MOST_WALKS + 1 if place in seen else 1)
        if ("go", place) not in tasks.forbidden
    )
    return next(untried, "") if len(searched) <= _MOST_WALKS * len(world.places) else ""


async def next_step(me: Character, tasks: Tasks, agenda: Agenda, turn: int) -> Step | None:
    """None when the task is done or given up. The agenda is whole at every `await`."""
    world = me.game.world
    while agenda.steps or agenda.subtasks != []:
        if not agenda.steps:
            await _plan(me, tasks, agenda, turn)
            continue
        text, why = agenda.steps[0], f"To {agenda.subtask}."
        command = parse_command(world, text)
        if _is_needless(me, command, agenda.due):
            agenda.steps, agenda.searched = agenda.steps[1:], []
        elif command.verb == "find":
            name = world.names[command.person]
            if place := _where_to_look(me, tasks, agenda, command.person):
                return Step((f"go {place}",), agenda.by, f"{why} Looking for {name}.", agenda)
            _step_failed(me, agenda, turn, f"I looked for {name} in vain.", may_retry=False)
        elif objection := tasks.dry_run("", [text]):
            if command.verb != "sell":  # Wares are on show, but a purse is not.
                beliefs.note_shortage(me.mind, me.game.state, command, turn)
            _step_failed(me, agenda, turn, objection)
        else:
            return Step((text,), agenda.by, why, agenda)
    return None


async def _plan(me: Character, tasks: Tasks, agenda: Agenda, turn: int) -> None:
    """Split the task, or find the steps for its next subtask."""
    model, start = await me.model(), me.introduction
    planner = skills.SkillPlanner(
        me.mind, tasks, model, start, lambda text: me.note_thought(turn, text, 0.25)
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
    else:
        agenda.problem = agenda.problem or tasks.obstacle(subtask)
    agenda.subtasks = later


def _step_failed(
    me: Character, agenda: Agenda, turn: int, why: str, *, may_retry: bool = True
) -> None:
    """It plans the subtask again, once, with what it has found out."""
    step = agenda.steps[0]
    me.note_thought(turn, f"I could not {step}. {why}", 0.2)
    if may_retry and not agenda.retried:
        agenda.subtasks = [agenda.subtask, *(agenda.subtasks or ())]
    agenda.steps, agenda.searched, agenda.retried, agenda.problem = [], [], True, why


def step_refused(me: Character, agenda: Agenda, turn: int, why: str) -> None:
    """By the village itself, which is how it learns that a buyer cannot pay."""
    beliefs.note_shortage(
        me.mind, me.game.state, parse_command(me.game.world, agenda.steps[0]), turn
    )
    _step_failed(me, agenda, turn, why)


def step_taken(me: Character, agenda: Agenda, set_out_from: str) -> None:
    """Only the first step of a new skill is the model's own choice."""
    if parse_command(me.game.world, agenda.steps[0]).verb == "find":
        agenda.searched = [*(agenda.searched or [set_out_from]), me.person.place]
    else:
        del agenda.steps[0]
    if agenda.by in (MODEL, CONTROL):
        agenda.by = SKILL
