"""What a character can turn to when it has nothing in hand. These are its playbook's actions."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random
from typing import Any

from kibitz.agents.memory.forgetting import Record
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import pursuing, secrets
from kibitz.agents.villager.perception import NEWS, news_of
from kibitz.agents.villager.tasks import Tasks
from kibitz.games.village.state import OFFERED, TAKEN
from kibitz.games.village.world import COINS, VISITOR

ACTIVITIES = ("chat", "offer", "accept", "errand", "goal", "wander", "rest")
IDLE = ("wander", "rest")
_BETWEEN_CHATS, _BETWEEN_GREETINGS, _BETWEEN_TRIES = 45, 8 * 60, 5 * 60
_KEPT_FOR_THE_VISITOR = 3 * 1440
"""Minutes, after which a quest is offered to anybody."""


@dataclass(frozen=True)
class Activity:
    about: str
    command: str = ""
    task: str = ""
    listener: str = ""
    news: tuple[str, Record] | None = None


def news_for(me: Character, listener: str) -> tuple[str, Record] | None:
    """The strongest that the listener has not heard, as far as it knows."""
    mind, name = me.mind, me.game.world.names[listener].lower()
    fresh = [
        (key, record)
        for key, record in news_of(mind)
        if not record.secret and record.importance >= NEWS and name not in record.text.lower()
        if listener not in mind.heard_by.get(record.topic, ())
        if not secrets.is_withheld(me, me.game.state.company(me.key), record.text, record.sources)
    ]
    return max(fresh, key=lambda each: each[1].strength(mind.now, mind.rate), default=None)


def _is_due(me: Character, what: str, minutes: int) -> bool:
    return me.game.state.clock - me.state.last_done.get(what, -minutes) >= minutes


def quest_for(me: Character, listener: str) -> Activity | None:
    village = me.game.state
    if listener not in (VISITOR, village.played) and village.clock < _KEPT_FOR_THE_VISITOR:
        return None
    for key, quest in me.profile.quests.items():
        standing = village.quests.get(key)
        if standing is None or (standing.status == OFFERED and standing.who != listener):
            return Activity(
                f"ask for {me.game.world.listed(quest.wants)}", f"offer {key} to {listener}"
            )
    return None


def _chat(me: Character, forbidden: Collection[tuple[str, ...]]) -> Activity | None:
    company = [each for each in me.game.state.company(me.key) if ("tell", each) not in forbidden]
    for listener in company if _is_due(me, "chat", _BETWEEN_CHATS) else ():
        if news := news_for(me, listener):
            return Activity(
                f"tell {me.game.world.names[listener]} your news", listener=listener, news=news
            )
    for listener in company if _is_due(me, "chat", 5) else ():
        if _is_due(me, f"with {listener}", _BETWEEN_GREETINGS) and VISITOR in (me.key, listener):
            return Activity(f"talk to {me.game.world.names[listener]}", listener=listener)
    return None


def _can_begin(me: Character, tasks: Tasks, task: str) -> bool:
    """A task in free words cannot be judged until a model has split it."""
    first = next(iter(tasks.pieces(task)), "")
    if tasks.aim(first) or tasks.public(first):
        return not tasks.obstacle(first)
    return bool(me.mind.splits.get(first.lower(), me.has_model))


def _quests(me: Character, tasks: Tasks) -> dict[str, Activity | None]:
    world, village, found = me.game.world, me.game.state, dict[str, Activity | None]()
    company = village.company(me.key)
    if _is_due(me, "offer", _BETWEEN_TRIES):
        offers = filter(None, (quest_for(me, each) for each in company))
        found["offer"] = next(offers, None)
    for key, standing in village.quests.items():
        giver, quest = world.quests[key]
        if (standing.who, standing.status) == (me.key, OFFERED) and giver in company:
            found["accept"] = Activity(f"agree to help {world.names[giver]}", f"accept {key}")
        elif (standing.who, standing.status) == (me.key, TAKEN):
            lacking = {item: n - standing.brought.get(item, 0) for item, n in quest.wants.items()}
            parts = (f"give {n} {item} to {giver}" for item, n in lacking.items() if n > 0)
            task = "; ".join(part for part in parts if not tasks.obstacle(part))
            if task and _is_due(me, task, _BETWEEN_TRIES // 2):
                found["errand"] = Activity(task, task=task)
    return found


def possible(me: Character, tasks: Tasks) -> dict[str, Activity]:
    """Only what can be done, as far as it knows, and leaves it in time for its intentions."""
    world, village = me.game.world, me.game.state
    found = {"chat": _chat(me, tasks.forbidden), **_quests(me, tasks)}
    for goal in (each for each in me.profile.goals if _is_due(me, each, _BETWEEN_TRIES)):
        is_met = tasks.aim(goal) and not tasks.dry_run(goal, ())
        if not is_met and _can_begin(me, tasks, goal):
            found["goal"] = Activity(goal, task=goal)
            break
    ways = [
        place
        for place in world.neighbours(me.person.place)
        if ("go", place) not in tasks.forbidden
        if pursuing.in_time(me, tasks, f"go {place}") == f"go {place}"
    ]
    Random(f"{me.runtime.seed}:{village.turn}").shuffle(ways)
    for place in sorted(ways, key=lambda each: me.state.last_done.get(f"at {each}", -1))[:1]:
        found["wander"] = Activity(f"walk to {world.names[place]}", f"go {place}")
    rest = "wait 45" if village.company(me.key) else "work 60"
    found["rest"] = Activity("stay where you are", pursuing.in_time(me, tasks, rest))
    return {name: activity for name, activity in found.items() if activity}


def facts_of(me: Character, open_now: dict[str, Activity]) -> dict[str, Any]:
    village = me.game.state
    return {
        "who": me.key,
        "place": me.person.place,
        "hour": village.clock // 60 % 24,
        "day": village.clock // 1440 + 1,
        "company": len(village.company(me.key)),
        "coins": me.person.has.get(COINS, 0),
        "mood": me.mind.slots.get("mood", "calm"),
        "has_news": "chat" in open_now and open_now["chat"].news is not None,
        "has_errand": "errand" in open_now or "accept" in open_now,
    }
