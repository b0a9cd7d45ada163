"""A villager's tasks: what they aim at, the steps for them, and whether those get there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import islice

from kibitz.agents.memory.mind import FACTS, Mind
from kibitz.games.village.game import Village
from kibitz.games.village.parsing import Impossible, count_in, mentioned, parse_command
from kibitz.games.village.state import VillageState
from kibitz.games.village.world import COINS

_THEN = re.compile(r"(?i)\s*(?:;|,? (?:and )?then )\s*")
_VERBS = {
    "give": "give|bring|deliver|pay|return|hand",
    "sell": "sell",
    "eat": "eat|drink",
    "get": "get|fetch|buy|make|take|find|catch|gather|brew|cook|bake|forge|mine|pick",
    "go": "go|walk|visit|head|find|see|meet",
}
_NO_STEPS = ("say", "whisper", "become", "look", "inventory", "quests", "help")
_DEEPEST, _WIDEST = 4, 8


@dataclass(frozen=True)
class Aim:
    verb: str
    thing: str = ""
    person: str = ""
    count: int = 1
    """To get so many is to end up with at least so many."""


class Tasks:
    """The `TaskDomain` of one character. It plans with common knowledge and its own."""

    def __init__(self, game: Village, mind: Mind) -> None:
        self._game, self._mind, self._world, self._who = game, mind, game.world, mind.name
        self._aim = lru_cache(maxsize=64)(self._parse_aim)

    def _parse_aim(self, task: str) -> Aim | None:
        world, others = self._world, self._world.characters.keys() - {self._who}
        verbs = [
            verb
            for verb, words in _VERBS.items()
            if re.match(rf"(?i)\W*(i will |i |to )?({words})\b", task)
        ]
        item, person, place = (
            next((key for key, _ in mentioned(world, keys, task)), "")
            for keys in ((*world.items, COINS), sorted(others), world.places)
        )
        count = count_in(task)[0] or 1
        for verb in verbs:
            if (
                item
                and (verb == "give") <= bool(person)
                and verb != "go"
                and (item != COINS or verb == "give")
            ):
                return Aim(verb, item, person * (verb in ("give", "sell")), count)
        if "go" in verbs and (place or person):
            return Aim("go", place) if place else Aim("find", person=person)
        return None

    def aim(self, task: str) -> str:
        return " ".join(map(str, astuple(aim))) if (aim := self._aim(task)) else ""

    def pieces(self, task: str) -> list[str]:
        return [piece for piece in _THEN.split(task.strip().rstrip(".")) if piece]

    def public(self, task: str) -> list[list[str]]:
        """The world's skills, and the task itself if it is one action."""
        found = [
            steps for name, steps in self._world.skills.items() if name.lower() == task.lower()
        ]
        if (aim := self._aim(task)) and aim.verb in ("go", "find"):
            return [*found, [], [f"{aim.verb} {aim.thing or aim.person}"]]
        found += [[]] * bool(aim and aim.verb == "get")
        try:
            return found + [[task]] * (parse_command(self._world, task).verb not in _NO_STEPS)
        except Impossible:
            return found

    def _lying(self, item: str) -> list[str]:
        known = [
            *self._mind.in_reach(FACTS),
            *(key for n in self._mind.fresh_notes for key in n.facts),
        ]
        return [place for place in self._world.places if f"lies({item},{place})" in known]

    def _dealers(self, item: str, trade: str) -> list[str]:
        return [
            k
            for k, each in self._world.characters.items()
            if item in getattr(each, trade) and k != self._who
        ]

    def _ingredients(self, item: str, count: int, depth: int = 0) -> Iterator[tuple[str, int]]:
        yield item, count
        for part, needed in (
            self._world.items[item].made_of.items() if item != COINS and depth < _DEEPEST else ()
        ):
            yield from self._ingredients(part, needed * count, depth + 1)

    def situation(self, task: str) -> str:
        world, me, aim = self._world, self._game.state.people[self._who], self._aim(task)
        lines = [f"You are at {world.names[me.place]}, and have {world.listed(me.has)}."]
        if aim is None:
            parts = ("Places", world.places), ("People", world.characters), ("Things", world.items)
            return "\n".join(
                [*lines, *(f"{n}: {', '.join(world.names[k] for k in keys)}." for n, keys in parts)]
            )
        for key in dict(self._ingredients(aim.thing, 1)) if aim.thing in world.items else ():
            item, name = world.items[key], world.names[key]
            parts_of = f", from {world.listed(item.made_of)}" * bool(item.made_of)
            lines += [f"{name} is made at {item.made_at}{parts_of}."] * bool(item.made_at)
            lines += [
                f"{who} sells {name} for {item.price}." for who in self._dealers(key, "sells")
            ]
            lines += [f"{name} is lying at {place}." for place in self._lying(key)]
        return "\n".join(lines)

    def _ways_to_get(self, item: str, count: int) -> list[list[str]]:
        ways = [[f"go {place}", f"take {count} {item}"] for place in self._lying(item)]
        bought = [
            [f"find {who}", f"buy {count} {item} from {who}"]
            for who in self._dealers(item, "sells")
        ]
        place = self._world.items[item].made_at if item != COINS else None
        made = [[f"go {place}", f"make {count} {item}"]] * bool(place)
        is_own_trade = item in self._world.characters[self._who].sells
        return ways + (made + bought if is_own_trade else bought + made)

    def _endings(self, aim: Aim) -> list[list[str]]:
        goods = f"{aim.count} {aim.thing}"
        if aim.verb in ("give", "sell"):
            people = [aim.person] if aim.person else self._dealers(aim.thing, "buys")
            return [[f"find {who}", f"{aim.verb} {goods} to {who}"] for who in people]
        return [[f"eat {goods}"] * (aim.verb == "eat")]

    def steps(self, task: str) -> list[str]:
        if (aim := self._aim(task)) is None or aim.verb in ("go", "find"):
            return []
        ways = [
            way
            for each in self._ingredients(aim.thing, aim.count)
            for way in self._ways_to_get(*each)
        ]
        return sorted({step for way in (*ways, *self._endings(aim)) for step in way})

    def _getting(self, item: str, count: int, depth: int = 0) -> Iterator[list[str]]:
        """The whole count is tried first, since that works again whatever is in hand by then."""
        if (lacking := count - self._game.state.people[self._who].has.get(item, 0)) <= 0:
            yield []
            return
        for amount in dict.fromkeys((count, lacking)) if depth < _DEEPEST else ():
            for way in self._ways_to_get(item, amount):
                starts: list[list[str]] = [[]]
                parts = self._world.items[item].made_of if way[-1].startswith("make") else {}
                for part, needed in parts.items():
                    ways = list(islice(self._getting(part, needed * amount, depth + 1), _WIDEST))
                    starts = [start + more for start in starts for more in ways][:_WIDEST]
                yield from (start + way for start in starts)

    def search(self, task: str) -> list[str]:
        if (aim := self._aim(task)) is None or aim.verb in ("go", "find"):
            return []
        plans = (
            start + end
            for start in self._getting(aim.thing, aim.count)
            for end in self._endings(aim)
        )
        return next((plan for plan in plans if not self.dry_run(task, plan)), [])

    def anchored(self, steps: Sequence[str]) -> list[str]:
        here = self._game.state.people[self._who].place
        return [*steps] if steps[0].startswith(("go ", "find ")) else [f"go {here}", *steps]

    def dry_run(self, task: str, steps: Sequence[str]) -> str:
        try:
            if any(parse_command(self._world, step).verb in ("become", "help") for step in steps):
                return "Only a person can do that."
            after = self._game.simulate(self._who, steps)
        except Impossible as fault:
            return str(fault)
        aim = self._aim(task)
        return "" if aim is None or self._is_reached(aim, after) else "The task is still not done."

    def _is_reached(self, aim: Aim, after: VillageState) -> bool:
        me = after.people[self._who]
        if aim.verb in ("go", "find"):
            return me.place == (aim.thing or after.people[aim.person].place)
        if aim.verb == "get":
            return me.has.get(aim.thing, 0) >= aim.count
        return any(
            (e.verb, e.thing) == (aim.verb, aim.thing) and aim.person in ("", e.other)
            for e in after.events
        )
