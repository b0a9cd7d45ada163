"""Carrying out one order: fetch what a step needs, go where it can be done, and do it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.agents.orders.commands import WAYS, Command, parse, rewordings
from kibitz.agents.orders.order import Attempt, Order, Status
from kibitz.agents.orders.surroundings import Effect, Surroundings
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation

MOST_TURNS = 80
"""For one attempt, walking included."""
MOST_PLACES = 3
_MOST_PUT_OFF = 2
_REVEALING = ("look under", "look behind", "search", "move", "open", "lift")
_LOOKING = ("examine", "read", "look", "wait", "listen", "smell", "ask", "talk to", "inventory")


class Next(NamedTuple):
    purpose: str
    """A `Move.purpose`, or `wait`."""
    text: str
    """The command, or what the order waits for."""


@dataclass
class Steps:
    order: Order
    around: Surroundings
    is_forbidden: Callable[[str, str], bool]
    """Of a command, at a spot."""

    def next(self) -> Next | None:
        """Passes over the steps that need no turn. None if there is no more to do."""
        order = self.order
        while not order.is_over:
            attempt = order.attempt
            if attempt.turns >= MOST_TURNS + attempt.at:
                self.fail(f"it was not done in {MOST_TURNS} turns")
            elif attempt.at == len(order.steps):
                self._finish()
            elif self._is_done(step := parse(order.steps[attempt.at])):
                self._advance(worked=True)
            elif found := self._for(step):
                return found
            else:
                self._advance(worked=False)
        return None

    def _is_done(self, step: Command) -> bool:
        around, attempt = self.around, self.order.attempt
        later = (parse(each).target for each in self.order.steps[attempt.at + 1 :])
        goal = next(filter(None, later), "")
        if step.verb == "take":
            return around.holds(step.first) and not self.order.always
        if step.verb == "go to":
            if is_there := around.here in around.places(step.first):
                attempt.spot = around.here
            return is_there or bool(goal and self._seen_at(goal))
        if step.verb in WAYS:  # The map is a better guide than directions from who knows where.
            return bool(goal and not attempt.spot and around.way_to(self._seen_at(goal)))
        if step.verb in _REVEALING and attempt.at + 1 < len(self.order.steps):
            then = parse(self.order.steps[attempt.at + 1])
            is_out = attempt.tried and around.here in around.sightings(then.first)
            return then.verb == "take" and bool(is_out or around.holds(then.first))
        return False

    def _seen_at(self, thing: str) -> set[str]:
        passed = {*self.order.spots, *self.order.attempt.absent}
        return set(self.around.sightings(thing)) - passed

    def _for(self, step: Command) -> Next | None:
        """None if every wording has been tried."""
        around, attempt = self.around, self.order.attempt
        if attempt.barred and self.is_forbidden(*attempt.barred):  # So it is no use going back.
            return Next("wait", f'another order forbids "{attempt.barred[0]}" now')
        if step.verb == "take" and step.second and self._seen_at(step.first):
            step = Command("take", step.first)
        for tool in step.tools:
            taking = around.typed(Command("take", tool))
            if not around.holds(tool) and taking and taking not in attempt.tried:
                return self._reach(tool) or self._give("fetch", taking)
        if step.verb == "go to":
            return self._walk(around.places(step.first), step.first)
        if not attempt.tried[len(step.tools) :] and (away := self._get_in_place(step)):
            return away
        wordings = [text for each in rewordings(step) if (text := around.typed(each))]
        if not wordings:
            return Next("wait", f'the game does not offer "{step}" now')
        if self.is_forbidden(wordings[0], around.here):
            return self._give("step", wordings[0])
        fresh = (text for text in wordings if text not in attempt.tried)
        allowed = (text for text in fresh if not self.is_forbidden(text, around.here))
        return next((Next("step", text) for text in allowed), None)

    def _give(self, purpose: str, command: str) -> Next:
        if self.is_forbidden(command, self.around.here):
            self.order.attempt.barred = command, self.around.here
            return Next("wait", f'another order forbids "{command}" now')
        return Next(purpose, command)

    def _get_in_place(self, step: Command) -> Next | None:
        order, around, attempt = self.order, self.around, self.order.attempt
        places = around.places(order.where) if order.where else [order.start] * bool(order.start)
        places = [spot for spot in places if spot not in order.spots]
        is_there = around.here in places
        attempt.arrived |= is_there
        if not step.target or around.holds(step.target):
            if order.always and around.here in order.spots:
                return Next("wait", "")
            if attempt.ended and (step.verb in WAYS or order.where):
                is_still_there = around.here == attempt.ended
                return None if is_still_there else self._walk([attempt.ended], "")
            is_anywhere = not (order.where or order.start) or attempt.ended
            return None if is_anywhere or is_there else self._walk(places, order.where)
        seen = self._seen_at(step.target)
        if not attempt.arrived and step.verb != "take" and (way := around.way_to(places)):
            return Next("walk", way)
        if order.always:
            return None if around.here in seen else Next("wait", "")
        # The game may know a thing that it has not mentioned, where the note says that it is.
        is_likely = (is_there or attempt.spot == around.here) and around.here not in attempt.absent
        if is_likely and not seen:
            return None
        if not seen and not attempt.arrived and (way := around.way_to(places)):
            return Next("walk", way)
        if step.verb == "enter" and not seen and (way := around.way_to(around.places(step.first))):
            return Next("walk", way)
        return self._reach(step.target)

    def _reach(self, thing: str) -> Next | None:
        seen = self._seen_at(thing)
        return None if self.around.here in seen else self._walk(seen, thing)

    def _walk(self, spots: Collection[str], name: str) -> Next:
        if way := self.around.way_to(spots):
            return Next("walk", way)
        name = f"the {name}" if name else "where it left off"
        return Next("wait", f"no way to {name} is known" if spots else f"has not found {name}")

    def learn(self, number: int, played: Next, spot: str, result: Observation, points: int) -> None:
        """Take in the answer to a command of its own, which was given at `spot`."""
        order, attempt, effect = self.order, self.order.attempt, self.around.effect
        order.status, order.turn, order.why = Status.FIRED, number, ""
        attempt.turns += 1
        attempt.points += points * (played.purpose != "walk")
        if result.outcome in ("death", "defeat") and played.purpose != "walk":
            self.fail(f'"{played.text}" was fatal')
        if played.purpose == "walk" or order.is_over:
            return
        step = parse(order.steps[attempt.at])
        if effect is Effect.PUT_OFF and not points and attempt.put_off < _MOST_PUT_OFF:
            attempt.put_off += 1
            return
        if effect is Effect.ABSENT and (played.purpose == "fetch" or not attempt.tried):
            is_elsewhere = played.purpose == "fetch" or not self._has_other_thing(step)
            if is_elsewhere and step.things and spot not in attempt.absent:
                attempt.absent.append(spot)
                return
        attempt.tried.append(played.text)
        if played.purpose == "fetch":
            return
        if not attempt.spot and step.verb in WAYS and not order.where:
            order.start = spot
        attempt.spot = spot
        attempt.ended = self.around.here if attempt.ended or self.around.here != spot else ""
        only_looks = step.verb in _LOOKING and effect is not Effect.ABSENT and not result.refused
        is_aside = step.verb == "take" and not played.text.startswith("take")
        if is_aside and effect is Effect.WORKED:
            attempt.tried[:] = [played.text]  # It may be within reach now.
        elif points > 0 or only_looks or effect is Effect.WORKED:
            self._advance(worked=True)
        elif not attempt.answer:
            attempt.answer = f'{played.text}: "{one_line(result.text, 70)}"'

    def _has_other_thing(self, step: Command) -> bool:
        """Whether it can be put so that it names something else, as a shed's door for the shed."""
        others = {thing for each in rewordings(step) for thing in each.things} - {*step.things}
        return any(self.around.here in self.around.sightings(thing) for thing in others)

    def _advance(self, *, worked: bool) -> None:
        attempt = self.order.attempt
        if not worked and attempt.failed_at is None:
            attempt.failed_at, attempt.failed_spot = attempt.at, attempt.spot
        elif attempt.failed_at is None:
            attempt.answer = ""
        attempt.at, attempt.worked, attempt.tried, attempt.absent = attempt.at + 1, worked, [], []

    def _finish(self) -> None:
        order, attempt = self.order, self.order.attempt
        worked, again = attempt.worked or attempt.points > 0, attempt.failed_at or 0
        order.status = Status.WORKED if worked else Status.FAILED
        gain = f"{attempt.points:+d} points" if attempt.points else "" if order.turn else "no need"
        slip = f"but {attempt.answer}" * bool(attempt.failed_at is not None and not attempt.points)
        order.why = (gain or slip) if worked else attempt.answer
        spot = attempt.failed_spot or attempt.spot or self.around.here
        is_new, names_a_thing = spot not in order.spots, parse(order.steps[again]).target
        order.spots.append(spot)
        # Another place may have a thing of the same name.
        astray = order.where and not attempt.arrived and attempt.spot and attempt.points <= 0
        may_be_elsewhere = names_a_thing and not self.around.holds(names_a_thing)
        goes_on = (astray or not worked) and may_be_elsewhere and len(order.spots) < MOST_PLACES
        order.is_over = not (is_new and (goes_on or order.always))
        order.attempt = Attempt(at=0 if order.always else again)

    def fail(self, why: str) -> None:
        self.order.status, self.order.why, self.order.is_over = Status.FAILED, why, True
