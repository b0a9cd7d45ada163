"""Acting on intentions. They go ahead of a character's routine and its own goals."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kibitz.agents.memory.intention import Deed, Intention, Origin, Status, Verb
from kibitz.agents.protocol import ORDER, RULE
from kibitz.agents.villager import agenda
from kibitz.agents.villager.agenda import Step
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import outcomes, secrets
from kibitz.agents.villager.state import Agenda
from kibitz.agents.villager.tasks import KNOWS_BETTER, Tasks
from kibitz.games.village.actions import WALK_MINUTES, capitalized
from kibitz.games.village.parsing import LONGEST_LINE, Impossible, parse_command
from kibitz.games.village.world import DAY

_PATIENCE = 60
"""Minutes that it waits for somebody, and before it tries again what has failed."""
_TRIES, _STAY, _SLACK = 3, 30, 5


def bans(me: Character) -> set[tuple[str, ...]]:
    """In the form of the world's `forbidden`."""
    prohibitions = (deed for *_, deed in outcomes.open_ones(me) if deed.verb is Verb.NEVER)
    return {(deed.words, deed.person or deed.place or deed.thing) for deed in prohibitions}


def walk(me: Character, start: str, goal: str) -> int:
    """In minutes. Somebody who is to be found may be a walk or two away."""
    return WALK_MINUTES * (me.game.world.distances(start)[goal] if goal else 2)


def task_for(deed: Deed, handed_over: int = 0) -> str:
    goods = f"{deed.count - handed_over} {deed.thing}"
    to = f" to {deed.person}" * bool(deed.person)
    if deed.verb in (Verb.BRING, Verb.SELL, Verb.GET):
        return f"{'give' if deed.verb is Verb.BRING else deed.verb} {goods}{to}"
    return f"go to {deed.place}" if deed.is_appointment else f"find {deed.person}"


def obstacle(me: Character, tasks: Tasks, deed: Deed) -> str:
    """Why it cannot be done, as far as the character knows."""
    if deed.is_standing:
        return ""
    reason = _reason_to_keep_quiet(me, tasks, deed) if deed.verb is Verb.TELL else ""
    return reason or tasks.obstacle(task_for(deed))


def _reason_to_keep_quiet(me: Character, tasks: Tasks, message: Deed) -> str:
    is_secret = secrets.is_withheld(me, [message.person], message.words)
    return tasks.scruple("tell", message.person) or "That is a secret." * is_secret


def first_moves(me: Character, tasks: Tasks, promises: Sequence[Intention]) -> list[str]:
    """With its answer it hands over what is at hand, and leaves off idling for the rest."""
    gifts: list[str] = []
    deeds = [each.deed for each in promises if each.deed and each.status is Status.WAITING]
    for deed in deeds:
        is_for_now = deed.verb is Verb.BRING and deed.at is None
        if is_for_now and not tasks.dry_run("", [*gifts, task_for(deed)]):
            gifts.append(task_for(deed))
    is_held_up = me.person.is_idle and me.person.free_at > me.game.state.clock
    return gifts + ["wait 1"] * (len(gifts) < len(deeds) and is_held_up)


def _sets_out(me: Character, deed: Deed, start: str) -> int:
    if deed.at is None:
        return 0
    return deed.at if deed.verb is Verb.GET else deed.at - walk(me, start, deed.place)


def _lapses(intention: Intention, deed: Deed) -> int:
    if deed.is_appointment:
        return (intention.made + _PATIENCE if deed.at is None else deed.at) + _PATIENCE
    return deed.by + _PATIENCE if deed.by else max(intention.made, deed.at or 0) + DAY


def in_time(me: Character, tasks: Tasks, text: str, but: str = "") -> str:
    """The command, or a wait in its place if it would make the character late for an intention."""
    clock = me.game.state.clock
    coming = [
        deed
        for key, each, deed in outcomes.open_ones(me)
        if key != but and each.put_off_to <= clock < _sets_out(me, deed, me.person.place)
    ]
    try:
        then = tasks.after([text]).people[me.key] if coming else me.person
    except Impossible:
        return text
    busy = then.free_at - tasks.believed.people[me.key].free_at if coming else 0
    if all(clock + busy <= _sets_out(me, deed, then.place) + _SLACK for deed in coming):
        return text
    left = min(_sets_out(me, deed, me.person.place) for deed in coming) - clock
    verb = "work" if parse_command(me.game.world, text).verb == "work" else "wait"
    return f"{verb} {min(left, DAY)}"


async def next_step(
    me: Character, tasks: Tasks, turn: int, rejected: Collection[str]
) -> Step | None:
    """What has a time comes first, and then the oldest. `rejected` are the person's vetoes."""
    clock = me.game.state.clock
    pending = [each for each in outcomes.open_ones(me) if not each[2].is_standing]
    if me.state.intention not in [key for key, *_ in pending]:
        me.state.intended = None
    for key, intention, deed in sorted(pending, key=lambda each: _urgency(me, each[2])):
        if clock > _lapses(intention, deed):
            outcomes.close(me, intention, turn, _why_too_late(me, intention, deed))
        elif clock >= intention.put_off_to and (step := await _step(me, tasks, key, deed, turn)):
            if step.texts[0] not in rejected:
                is_ordered = intention.origin is not Origin.PROMISE and step.by == RULE
                return replace(step, by=ORDER if is_ordered else step.by, intention=key)
            set_back(me, key, turn, "Something held me back.")
    return _apology(me, rejected)


def _urgency(me: Character, deed: Deed) -> tuple[bool, float]:
    is_due = deed.at is not None and me.game.state.clock >= _sets_out(me, deed, me.person.place)
    return not is_due, deed.by or deed.at or float("inf")


def _why_too_late(me: Character, intention: Intention, deed: Deed) -> str:
    if intention.setbacks:
        return intention.why
    has_waited = intention.status is Status.UNDER_WAY and me.person.place == deed.place
    if deed.verb is Verb.MEET and has_waited:
        return f"I waited, and {me.game.world.names[deed.person]} did not come."
    return "I ran out of time."


def set_back(me: Character, key: str, turn: int, why: str) -> None:
    intention, clock = me.mind.intentions[key], me.game.state.clock
    me.state.intended, intention.owes_word = None, False
    if not intention.is_open:
        return
    intention.setbacks += 1
    intention.status, intention.why, intention.put_off_to = Status.WAITING, why, clock + _PATIENCE
    if intention.setbacks >= _TRIES or why.startswith(KNOWS_BETTER):
        outcomes.close(me, intention, turn, why)


async def _step(me: Character, tasks: Tasks, key: str, deed: Deed, turn: int) -> Step | None:
    intention, state, clock = me.mind.intentions[key], me.state, me.game.state.clock
    task, why = task_for(deed, intention.handed_over), f"To {intention.words}."
    is_there = me.person.place == deed.place and intention.status is Status.UNDER_WAY
    if clock < _sets_out(me, deed, me.person.place) and not (is_there and deed.is_appointment):
        if deed.verb is not Verb.BRING or me.person.has.get(deed.thing, 0) >= deed.count:
            return None
        task = f"get {deed.count} {deed.thing}"  # To have it at hand by then.
    if deed.verb is Verb.TELL and (problem := _reason_to_keep_quiet(me, tasks, deed)):
        outcomes.close(me, intention, turn, problem)
        return None
    if texts := _on_the_spot(me, intention, deed):
        return Step(texts, RULE, why)
    if not state.intended or (state.intention, state.intended.task) != (key, task):
        state.intention, state.intended = key, Agenda(task, clock, hint=deed.place)
    intended = state.intended
    if step := await agenda.next_step(me, tasks, intended, turn):
        looking = step.why.removeprefix(f"To {intended.subtask}.")
        return replace(step, why=why + looking)
    state.intended = None
    if deed.verb is Verb.GET and not intended.problem:
        outcomes.close(me, intention, turn)
    else:
        name = capitalized(me.game.world.names.get(deed.person, "it"))
        set_back(me, key, turn, intended.problem or f"{name} is asleep.")
    return None


def _on_the_spot(me: Character, intention: Intention, deed: Deed) -> tuple[str, ...]:
    """What it does once it is where it meant to be."""
    village, names = me.game.state, me.game.world.names
    is_with = deed.person in village.company(me.key)
    if deed.verb is Verb.TELL and is_with:
        sender = f"A message from {names[intention.to]}: " if intention.to else ""
        return (f"whisper to {deed.person}: {sender}{deed.words}",)
    if deed.is_appointment and me.person.place != deed.place:
        return ()
    if deed.is_appointment and village.clock < (deed.at or 0):
        return (f"wait {(deed.at or 0) - village.clock}",)
    if deed.verb is Verb.MEET and is_with:
        words = "Here I am, as we agreed." if intention.to == deed.person else "I came to see you."
        return f"say to {deed.person}: {words}", f"wait {_STAY}"
    if deed.is_appointment:
        return (f"wait {_STAY if deed.verb is Verb.GO else WALK_MINUTES}",)
    return ()


def _apology(me: Character, rejected: Collection[str]) -> Step | None:
    company = me.game.state.company(me.key)
    for key, each in me.mind.intentions.items():
        if each.owes_word and each.deed and each.to in company:
            line = f"I could not {outcomes.in_words(me, each.deed, each.to)}. {each.why}"
            if (text := f"whisper to {each.to}: {line[:LONGEST_LINE]}") not in rejected:
                return Step((text,), RULE, "I owe a word.", intention=key)
    return None


def step_taken(me: Character, step: Step, set_out_from: str) -> None:
    intention = me.mind.intentions.get(step.intention)
    if intention and intention.is_open:
        me.state.left_at = me.state.left_at or set_out_from
        ahead = step.agenda.steps if step.agenda else []
        intention.status = Status.UNDER_WAY
        intention.why = f"Next: {'; '.join(ahead)}." * bool(ahead)
    elif intention:
        intention.owes_word = False
