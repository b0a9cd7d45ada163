"""Carrying out one order: fetch what a step needs, go where it can be done, and do it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.agents.orders.commands import (
    WAYS,
    Command,
    noun_of,
    parse,
)
from kibitz.agents.orders.grounding import known_name
from kibitz.agents.orders.order import Attempt, Note, Order, Status
from kibitz.agents.orders.surroundings import Effect, Surroundings
from kibitz.agents.orders.wordings import last_guess, left_out, next_wording, opening, uncovering
from kibitz.agents.protocol import RULE
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation

MOST_TURNS = 80
"""For one attempt, walking included."""
MOST_PLACES = 3
_MOST_PUT_OFF = 2
_REVEALING = ("look under", "look behind", "search", "move", "open", "lift")
_LOOKING = ("examine", "read", "look", "wait", "listen", "smell", "ask", "talk to", "inventory")
_UNHEARD = (Effect.ABSENT, Effect.REFUSED)


class Next(NamedTuple):
    purpose: str
    """A `Move.purpose`, or `wait`."""
    text: str
    """The command, or what the order waits for."""


@dataclass
class Steps:
    note: Note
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
                if guess := self._guess():
                    order.steps.append(str(guess))
                else:
                    self._finish()
            elif self._is_done(step := self._step):
                self._advance(worked=True)
            elif found := self._for(step):
                return found
            else:
                self._advance(worked=False)
        return None

    @property
    def _step(self) -> Command:
        """What a thing is taken from says only where to look for it."""
        step = parse(self.order.steps[self.order.attempt.at])
        return Command("take", step.first) if step.verb == "take" else step

    @property
    def is_guessing(self) -> bool:
        """Nothing but a likeness of names says where the present step belongs."""
        around, order, step = self.around, self.order, self._step
        name = step.first if step.verb == "go to" else order.where
        places = set(around.places(name) if name else ())
        if any(around.is_called(spot, name) for spot in places):
            return False
        missing = [each for each in step.things if not around.holds(each) and step.verb != "go to"]
        seen = [self._seen_at(each) for each in missing]
        is_far = bool(name) and not order.attempt.arrived and not any(places & s for s in seen)
        return not all(seen) or (is_far and bool(places or not seen))

    def _guess(self) -> Command | None:
        """For when a model's reading has come to nothing. A person's own commands get none."""
        attempt, note = self.order.attempt, self.note
        if attempt.worked or attempt.points > 0 or note.reader == RULE:
            return None
        return last_guess(list(map(parse, self.order.steps)), note.text, self.around)

    def _is_done(self, step: Command) -> bool:
        around, attempt = self.around, self.order.attempt
        later = [parse(each) for each in self.order.steps[attempt.at + 1 :]]
        goal = next(filter(None, (each.target for each in later)), "")
        if step.verb == "take":
            return around.holds(step.first) and not self.order.always
        if step.verb == "go to":
            if is_there := around.here in around.places(step.first):
                attempt.spot = around.here
            return is_there or bool(goal and self._seen_at(goal, sure=True))
        if step.verb in WAYS:  # The map is a better guide than directions from who knows where.
            return bool(goal and not attempt.spot and around.way_to(self._seen_at(goal, sure=True)))
        if step.verb in _REVEALING and later and later[0].verb == "take":
            is_out = attempt.tried and around.here in around.sightings(later[0].first, sure=True)
            return bool(is_out or around.holds(later[0].first))
        return False

    def _seen_at(self, thing: str, *, sure: bool = False) -> set[str]:
        passed = {*self.order.spots, *self.order.attempt.absent}
        return set(self.around.sightings(thing, sure=sure)) - passed

    @property
    def _tried(self) -> dict[str, Effect]:
        attempt = self.order.attempt
        return attempt.tried if attempt.spot == self.around.here else {}

    def _for(self, step: Command) -> Next | None:
        """None if every wording has been tried."""
        around, attempt = self.around, self.order.attempt
        if attempt.barred and self.is_forbidden(*attempt.barred):  # So it is no use going back.
            return Next("wait", f'another order forbids "{attempt.barred[0]}" now')
        if step.verb == "go to":
            return self._walk(around.places(step.first), step.first)
        if attempt.first and attempt.spot == around.here:
            return self._give("help", attempt.first)
        before = None if self._tried else self._before(step)
        if before and (before.purpose == "help" or not self._may_be_here(step)):
            return before
        if (text := around.typed(step)) and self.is_forbidden(text, around.here):
            return self._give("step", text)
        if wording := self._wording(step):
            return Next("step", wording)
        if not text and not self._tried:
            return Next("wait", f'the game does not offer "{step}" now')
        return None

    def _before(self, step: Command) -> Next | None:
        for tool in step.tools:
            if taking := self._to_fetch(tool):
                return self._reach(tool) or self._give("help", taking)
        return self._get_in_place(step)

    def _to_fetch(self, tool: str) -> str:
        taking = self.around.typed(Command("take", tool))
        return "" if self.around.holds(tool) or taking in self.order.attempt.helped else taking

    def _may_be_here(self, step: Command) -> bool:
        """The parser knows better than the map does, and asking it costs one turn."""
        order, around, attempt, here = self.order, self.around, self.order.attempt, self.around.here
        if here in (*attempt.probed, *attempt.absent, *order.spots) or order.always:
            return False
        places = around.places(order.where) if order.where else ()
        is_astray = order.where and here not in places and not attempt.arrived
        missing = [each for each in step.things if not around.holds(each)]
        sure = (self._seen_at(each, sure=True) for each in missing)
        is_elsewhere = any(here not in each and around.way_to(each) for each in sure)
        is_uncovered = step.verb == "take" and attempt.worked and attempt.spot == here
        if is_astray or not missing or (is_elsewhere and not is_uncovered):
            return False
        is_likely = here in (*places, attempt.ended or attempt.spot or self.note.spot)
        is_likely = is_likely or any(here in around.sightings(each) for each in missing)
        return is_likely and bool(around.typed(step))

    def _wording(self, step: Command) -> str:
        around, earlier = self.around, self.order.steps[: self.order.attempt.at]
        others = left_out(step, list(map(parse, earlier)), self.note.text, around)
        return next_wording(
            step, others, self._tried, around, lambda text: self.is_forbidden(text, around.here)
        )

    def _give(self, purpose: str, command: str) -> Next:
        if self.is_forbidden(command, self.around.here):
            self.order.attempt.barred = command, self.around.here
            return Next("wait", f'another order forbids "{command}" now')
        return Next(purpose, command)

    def _get_in_place(self, step: Command) -> Next | None:
        order, around, attempt = self.order, self.around, self.order.attempt
        places = around.places(order.where) if order.where else [order.start] * bool(order.start)
        places = [spot for spot in places if spot not in (*order.spots, *attempt.absent)]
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
        is_due = step.verb != "take" or not seen
        if not attempt.arrived and is_due and (way := around.way_to(places)):
            return Next("walk", way)
        if order.always:
            return None if around.here in seen else Next("wait", "")
        if step.verb == "enter" and not seen and (way := around.way_to(around.places(step.first))):
            return Next("walk", way)
        return self._reach(step.target)

    def _reach(self, thing: str) -> Next | None:
        """Where it is not in sight, the note may say what it is in or under."""
        around, attempt = self.around, self.order.attempt
        seen = self._seen_at(thing)
        if around.here in seen:
            return None
        sure = self._seen_at(thing, sure=True)
        step = parse(self.order.steps[self.order.attempt.at])
        source = f"{step.first} in the {step.second}. " * (step.link == "from")
        for command in () if sure else uncovering(thing, source + self.note.text):
            cover = known_name(command.first, around)
            if around.typed(command._replace(first=cover)) in attempt.misnamed:
                cover = noun_of(cover)
            spots = [around.here] if cover and around.holds(cover) else around.sightings(cover)
            text = around.typed(command._replace(first=cover))
            if (
                not spots
                or not text
                or text in attempt.helped
                or self.is_forbidden(text, around.here)
            ):
                continue
            if around.here in spots:
                return Next("help", text)
            if not seen and (way := around.way_to(spots)):
                return Next("walk", way)
        return self._walk(sure or seen, thing)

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
        step = self._step
        if effect is Effect.PUT_OFF and not points and attempt.put_off < _MOST_PUT_OFF:
            attempt.put_off += 1
        elif played.purpose == "help":
            self._learn_from_help(played.text, spot, effect)
        else:
            self._learn_from_step(step, played.text, spot, result, points)

    def _learn_from_help(self, text: str, spot: str, effect: Effect) -> None:
        attempt, is_fetch = self.order.attempt, parse(text).verb == "take"
        if is_fetch and effect is Effect.ABSENT and spot not in attempt.absent:
            attempt.absent.append(spot)
            return
        attempt.helped.append(text)
        attempt.misnamed += [text] * (effect in _UNHEARD)
        attempt.first = ""
        if effect is Effect.WORKED:  # The step may fare better now.
            attempt.tried = dict(list(self._tried.items())[:-1])
            attempt.spot = attempt.spot if is_fetch else spot
            attempt.probed, attempt.absent = [], [each for each in attempt.absent if each != spot]

    def _learn_from_step(
        self, step: Command, text: str, spot: str, result: Observation, points: int
    ) -> None:
        order, around, attempt = self.order, self.around, self.order.attempt
        effect, before = around.effect, (attempt.spot, attempt.ended)
        if not attempt.spot and step.verb in WAYS and not order.where:
            order.start = spot
        attempt.tried = (attempt.tried if attempt.spot == spot else {}) | {text: effect}
        attempt.spot, heard = spot, attempt.tried.values()
        attempt.ended = around.here if attempt.ended or around.here != spot else ""
        is_shut = around.here == spot and effect is not Effect.WORKED and points <= 0
        opens = opening(step, result.text)
        first = around.typed(opens) if is_shut and opens else ""
        only_looks = step.verb in _LOOKING and effect not in _UNHEARD and not result.refused
        answer = f'{text}: "{one_line(result.text, 70)}"'
        if effect not in _UNHEARD:
            self._keep_names(step, text)
        if first and first not in attempt.helped:
            attempt.first = first
        elif points > 0 or only_looks or effect is Effect.WORKED:
            self._advance(worked=True)
        elif any(map(self._to_fetch, step.tools)):
            if effect is Effect.NOTHING or not self._wording(step):
                self._withdraw(attempt.probed, spot, before)
        elif not step.things or Effect.NOTHING in heard or Effect.ABSENT not in heard:
            attempt.answer = attempt.answer or answer
        elif self._wording(step):
            return
        elif self._was_to_be_revealed(step):
            attempt.answer = answer
            attempt.failed_at, attempt.failed_spot = attempt.at - 1, spot
            attempt.at, attempt.worked = len(order.steps), False
        else:
            self._withdraw(attempt.absent, spot, before)

    def _keep_names(self, step: Command, text: str) -> None:
        """The game may have taken a name only without its adjective."""
        order, said = self.order, parse(text).things
        for name in (each for each in step.things if each not in said and noun_of(each) in said):
            order.steps = [each.replace(name, noun_of(name)) for each in order.steps]

    def _withdraw(self, spots: list[str], spot: str, before: tuple[str, str]) -> None:
        """Something was not at hand, so the step is as good as untried."""
        attempt = self.order.attempt
        spots.append(spot)
        attempt.tried, (attempt.spot, attempt.ended) = {}, before

    def _was_to_be_revealed(self, step: Command) -> bool:
        """Then the step before has looked in the wrong place."""
        earlier = [parse(each) for each in self.order.steps[: self.order.attempt.at]]
        is_after = bool(earlier) and earlier[-1].verb in _REVEALING and step.verb == "take"
        return is_after and not self._seen_at(step.first, sure=True) - {self.around.here}

    def _advance(self, *, worked: bool) -> None:
        attempt = self.order.attempt
        if not worked and attempt.failed_at is None:
            attempt.failed_at, attempt.failed_spot = attempt.at, attempt.spot
        elif attempt.failed_at is None:
            attempt.answer = ""
        attempt.at, attempt.worked, attempt.first = attempt.at + 1, worked, ""
        attempt.tried, attempt.helped, attempt.probed, attempt.absent = {}, [], [], []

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
