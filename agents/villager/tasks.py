"""A villager's tasks: what they aim at, the steps for them, and whether those get there."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from itertools import islice

from kibitz.agents.memory.mind import Mind
from kibitz.agents.villager import beliefs
from kibitz.games.village.actions import played_out
from kibitz.games.village.game import Village
from kibitz.games.village.parsing import Impossible, count_in, mentioned, parse_command, spelled_out
from kibitz.games.village.state import VillageState
from kibitz.games.village.world import COINS

KNOWS_BETTER = "I know better than to"
_THEN = re.compile(r"(?i)\s*(?:;|,? (?:and )?then )\s*")
_VERBS = {
    "give": "give|bring|deliver|pay|return|hand",
    "sell": "sell",
    "eat": "eat|drink",
    "get": "get|fetch|buy|make|take|find|catch|gather|brew|cook|bake|forge|mine|pick",
    "go": "go|walk|visit|head|find|see|meet",
}
_WITH_ITS_OBJECT = {
    "go": "go to",
    "give": "give anything to",
    "tell": "gossip to",
    "buy": "buy from",
    "sell": "sell to",
}
_NO_STEPS = ("say", "whisper", "become", "look", "inventory", "quests", "help")
_DEEPEST, _WIDEST, _MOST_TRIED = 4, 8, 40


@dataclass(frozen=True)
class Aim:
    verb: str
    thing: str = ""
    person: str = ""
    count: int = 1
    """To get so many is to end up with at least so many."""


class Tasks:
    """The `TaskDomain` of one character, for one decision. It plans with its beliefs alone."""

    def __init__(
        self, game: Village, mind: Mind, forbidden: Collection[tuple[str, ...]] = ()
    ) -> None:
        self._game, self._mind, self._world, self._who = game, mind, game.world, mind.name
        self.forbidden = forbidden
        self._aim = lru_cache(maxsize=64)(self._parse_aim)

    @cached_property
    def believed(self) -> VillageState:
        return beliefs.imagined(self._mind, self._world, self._game.state)

    def _parse_aim(self, task: str) -> Aim | None:
        world, others = self._world, self._world.characters.keys() - {self._who}
        task = spelled_out(world, task)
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
        return [place for place, goods in self.believed.lying.items() if goods.get(item)]

    def _dealers(self, item: str, trade: str) -> list[str]:
        known = {each[:2] for each in beliefs.known(self._mind, trade)}
        return [who for who in self._world.characters if (who, item) in known and who != self._who]

    def _made_at(self, item: str) -> str:
        known = beliefs.known(self._mind, "made_at")
        return next((place for place in self._world.places if (item, place) in known), "")

    def _ingredients(self, item: str, count: int, depth: int = 0) -> Iterator[tuple[str, int]]:
        yield item, count
        for part, needed in (
            self._world.items[item].made_of.items() if item != COINS and depth < _DEEPEST else ()
        ):
            yield from self._ingredients(part, needed * count, depth + 1)

    def situation(self, task: str) -> str:
        world, me, aim = self._world, self.believed.people[self._who], self._aim(task)
        lines = [f"You are at {world.names[me.place]}, and have {world.listed(me.has)}."]
        if aim is None:
            parts = ("Places", world.places), ("People", world.characters), ("Things", world.items)
            return "\n".join(
                [*lines, *(f"{n}: {', '.join(world.names[k] for k in keys)}." for n, keys in parts)]
            )
        for key in dict(self._ingredients(aim.thing, 1)) if aim.thing in world.items else ():
            item, name = world.items[key], world.names[key]
            parts_of = f", from {world.listed(item.made_of)}" * bool(item.made_of)
            lines += [
                f"{name} is made at {place}{parts_of}." for place in [self._made_at(key)] if place
            ]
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
        place = self._made_at(item) if item != COINS else ""
        made = [[f"go {place}", f"make {count} {item}"]] * bool(place)
        is_own_trade = item in self._world.characters[self._who].sells
        return ways + (made + bought if is_own_trade else bought + made)

    def _endings(self, aim: Aim) -> list[list[str]]:
        goods = f"{aim.count} {aim.thing}"
        if aim.verb in ("give", "sell"):
            people = [aim.person] if aim.person else self._dealers(aim.thing, "buys")
            return [[f"find {who}", f"{aim.verb} {goods} to {who}"] for who in people]
        return [[f"eat {goods}"] * (aim.verb == "eat")]

    def _getting(self, item: str, count: int, depth: int = 0) -> Iterator[list[str]]:
        """The whole count is tried first, since that works again whatever is in hand by then."""
        if (lacking := count - self.believed.people[self._who].has.get(item, 0)) <= 0:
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

    def _candidates(self, task: str) -> list[list[str]]:
        if (aim := self._aim(task)) is None or aim.verb in ("go", "find"):
            return []
        starts = self._getting(aim.thing, aim.count)
        plans = (tuple(start + end) for start in starts for end in self._endings(aim))
        return [[*plan] for plan in dict.fromkeys(islice(plans, _MOST_TRIED)) if plan]

    def ways(self, task: str) -> list[list[str]]:
        """Of those that differ only in their counts, the first."""
        found: dict[str, list[str]] = {}
        for plan in self._candidates(task):
            gist = re.sub(r" \d+ ", " ", "; ".join(plan))
            if gist not in found and len(found) < _WIDEST and not self.dry_run(task, plan):
                found[gist] = plan
        return list(found.values())

    def obstacle(self, task: str) -> str:
        gist, candidates = self.aim(task), self._candidates(task)
        own = [s.steps for s in self._mind.skills.values() if gist and self.aim(s.task) == gist]
        tried = [*candidates, *reversed(self.public(task)), *own]
        if any(not self.dry_run(task, steps) for steps in tried):
            return ""
        if (aim := self._aim(task)) and aim.verb not in ("go", "find") and not candidates:
            has = self.believed.people[self._who].has.get(aim.thing, 0)
            if has >= aim.count:
                return "I know of nobody who would buy it."
            if has or aim.thing == COINS:
                return f"I have only {self._world.counted(aim.thing, has)}."
            return f"I do not know where to get any {self._world.names[aim.thing]}."
        return self.dry_run(task, tried[0]) if tried else "I do not know how."

    def anchored(self, steps: Sequence[str]) -> list[str]:
        here = self.believed.people[self._who].place
        return [*steps] if steps[0].startswith(("go ", "find ")) else [f"go {here}", *steps]

    def scruple(self, verb: str, key: str) -> str:
        """What it says of a deed that a rule or a promise forbids. Empty for any other."""
        if (verb, key) not in self.forbidden:
            return ""
        is_goods = key in self._world.items or key == COINS
        words = verb if is_goods else _WITH_ITS_OBJECT.get(verb, verb)
        return f"{KNOWS_BETTER} {words} {self._world.names.get(key, key)}."

    def after(self, steps: Sequence[str]) -> VillageState:
        """How it expects things to stand then. It raises `Impossible`."""
        if any(parse_command(self._world, step).verb in ("become", "help") for step in steps):
            raise Impossible("Only a person can do that.")
        after = played_out(self._world, self.believed, self._who, steps)
        for event in (each for each in after.events if each.actor == self._who):
            if why := self.scruple(event.verb, event.other) or self.scruple(
                event.verb, event.thing
            ):
                raise Impossible(why)
        return after

    def dry_run(self, task: str, steps: Sequence[str]) -> str:
        try:
            after = self.after(steps)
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
