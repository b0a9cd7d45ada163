"""The `kibitz` agent. With a model, the model decides and map, skills, plan and scout advise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kibitz.agents.adventure import advice, reading
from kibitz.agents.adventure.entries import write_down
from kibitz.agents.adventure.free_commands import as_typed
from kibitz.agents.adventure.menu import Option, shortlist
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.planning import STALL, destination
from kibitz.agents.adventure.player import Situation
from kibitz.agents.adventure.prompted import Prompted
from kibitz.agents.adventure.prospects import Prospect
from kibitz.agents.adventure.reflection import advise_by_rule
from kibitz.agents.adventure.scouting import Scouting
from kibitz.agents.adventure.steering import Steering
from kibitz.agents.adventure.treading import Trodden, tread
from kibitz.agents.adventure.tries import HANDS
from kibitz.agents.memory.diary import Diary
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import NO_MODEL
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, MODEL, RULE, SCOUT, Decision, Seat
from kibitz.games.adventure.scout.findings import Probe
from kibitz.games.protocol import Action, Observation
from kibitz.saves.turn import Remark

_WORTH_SHOWING = 1 / 4
"""Of the best entry's worth. Small models choose near chance, so a weak entry costs them dear."""
_DAWDLING = 2
"""Fruitless turns after which a model that is kept to the menu gets no weak entry to fill it."""
_PROBED = 40
_STALLED_EFFORT = 5
_IDEAS = ("scouting", "ideas")
_SCORE = ("history", "score")


class KibitzAgent(Prompted):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._steering = Steering(self.wits)
        self._diary = Diary(seat)
        self._scouting = Scouting(seat, self.scene) if "scout" in seat.options.aids else None

    async def _decide(self, number: int, seen: Observation) -> Decision:
        steering, alone = self._steering, self.seat.options.model == NO_MODEL
        if not self.seat.game.legal().open_ended:
            return self._by_guards(steering.after_the_end(number), number, seen)
        if decision := steering.errand():
            return self._by_guards(decision, number, seen) if alone else decision
        if alone:
            return await self._decide_alone(number, seen)
        await self._reflect()
        now = await self._situation(number, seen)
        if await self._renew(now, await self.seat.model.budget()):
            steps = self.planner.steps
            await self._reflect()
            now = now if self.planner.steps == steps else await self._situation(number, seen)
        return self._only_choice(now) or await self._choose(now)

    def _only_choice(self, now: Situation) -> Decision | None:
        """A model that has one entry to pick is not asked, and gets no credit for the turn."""
        if not self._is_confined or len(now.menu) > 1 or self._rejected:
            return None
        (entry,) = now.menu
        prospect = now.offers.get(entry) or self._steering.walk(entry)
        may = self.seat.tactics.tactic.may or reading.ACTIONS
        if ("move" if prospect else reading.kind_of(entry)) not in may:
            return None
        why = "Nothing else here seems worth a turn."
        return self._steering.take(prospect or Prospect(entry, 0, why), RULE, why)

    async def _decide_alone(self, number: int, seen: Observation) -> Decision:
        archive = self.wits.archive
        if archive and (trial := archive.take_comparison()):
            advise_by_rule(self.seat, trial)
            archive.compared()
        lead = self._scouting and await self._scouting.lead()
        if lead and (decision := self._steering.take(lead, CONTROL)):
            return self._by_guards(decision, number, seen)
        options, _ = await self._options(())
        now = Situation(number, seen, options, [], self._all_facts(number, seen, options))
        return self._without_model(now, CONTROL)

    def _all_facts(
        self, number: int, seen: Observation, options: Sequence[Option]
    ) -> dict[str, Any]:
        return self.seat.tactics.facts(number, seen.score) | self._facts(seen, options)

    def _by_guards(self, decision: Decision, number: int, seen: Observation) -> Decision:
        facts = self._all_facts(number, seen, ())
        return replace(decision, transition=self.seat.tactics.by_guards(facts))

    async def _options(self, ideas: Sequence[str]) -> tuple[list[Option], Probe | None]:
        options = self.wits.options()
        options = [each for each in options if each.command not in self._rejected] or options
        commands = list(dict.fromkeys([*ideas, *(each.command for each in options[:_PROBED])]))
        probe = await self._scouting.probe(commands) if self._scouting else None
        if probe:
            seen = advice.scouted(self.scene, options, probe)
            options = [each for each in seen if each.command not in self._rejected] or options
        return options, probe

    async def _situation(self, number: int, seen: Observation) -> Situation:
        scene, tactics = self.scene, self.seat.tactics
        typed = [step for step in self.planner.steps if not destination(scene, step)]
        ideas = [*typed, *self.seat.state.get(_IDEAS, ())]
        options, probe = await self._options(ideas)
        facts = self._all_facts(number, seen, options)
        states = (tactics.playbook.states[name] for name in tactics.choices(facts))
        may = {kind for state in states for kind in state.may or reading.ACTIONS}
        offers: list[Prospect] = []
        if "move" in may and not scene.get("asked"):
            offers = self._steering.offers(number, min(options[0].worth, 1))
            if self._scouting:
                stalled = scene.get("stale", 0) % STALL == STALL - 1
                offers += await self._scouting.advise(ideas, _STALLED_EFFORT if stalled else 1)
        worths = {each.command: each.worth for each in options}
        worths |= {each.label: each.worth for each in offers}
        least = min(max(worths.values()), 1) * _WORTH_SHOWING
        menu = shortlist(options, tactics.tactic.prefer, may, least)
        menu = sorted({*menu, *(each.label for each in offers)}, key=lambda c: (-worths[c], c))
        if self._is_confined and scene.get("stale", 0) >= _DAWDLING:
            menu = [each for each in menu if worths[each] >= least] or menu
        trodden = self._tread(tactics.name, facts, options)
        first = dict.fromkeys(filter(None, [trodden.command, *self._next_step()]))
        menu = [*first, *(each for each in menu if each not in first)]
        known = [*self._known(), *(advice.scouts_word(probe) if probe else ())]
        about = f"{seen.place}: {', '.join([*scene.things, *scene.carried][:12])}"
        self.reminders = await self._diary.recall(number, seen.text, about)
        if holding := tactics.holding(facts):
            known.append(("Conditions that seem to hold", holding))
        return Situation(number, seen, options, menu, facts, {o.label: o for o in offers}, known)

    @property
    def _is_confined(self) -> bool:
        """To the menu."""
        return not self.free.allowed(self._next_turn)

    def _next_step(self) -> list[str]:
        for step in self.planner.steps[:1]:
            walk = self._steering.walk(step)
            failed = step in self.scene.tries(self.scene.home_of(step)).spent
            if walk or not (failed or step in self._rejected or destination(self.scene, step)):
                return [walk.label if walk else step]
        return []

    def _known(self) -> Iterator[tuple[str, Sequence[str]]]:
        scene = self.scene
        if rut := scene.ruts.now:
            yield "Stuck", [rut.why]
        if scene.get("came_back"):
            yield from advice.on_return(scene).items()
        if steps := self.planner.steps:
            yield "Next in your plan", steps[:1]

    def _without_model(self, now: Situation, by: str) -> Decision:
        tactics = self.seat.tactics
        transition = tactics.by_guards(now.facts)
        name = transition.target if transition else tactics.name
        trodden = self._tread(name, now.facts, now.options)
        if trodden.command:
            decision = Decision((Action(trodden.command),), by, "The playbook's tree leads here.")
        else:
            decision = self._steering.control(
                now.number,
                now.options,
                tactics.playbook.states[name],
                self._dice(),
                by,
                self._rejected,
            )
        return trodden.onto(replace(decision, transition=transition), tactics)

    def _tread(
        self,
        tactic: str,
        facts: Mapping[str, Any],
        options: Sequence[Option],
        judgement: object = None,
    ) -> Trodden:
        spent = [*self.scene.tries().spent, *self.scene.tries(HANDS).spent, *self._rejected]
        return tread(self.seat.tactics, tactic, facts, options, spent, judgement)

    def _action(self, action: object, reasoning: str, now: Situation) -> Decision:
        worded = as_typed(action).lower() if isinstance(action, str) else ""
        prospect = now.offers.get(worded) or self._steering.walk(worded)
        if prospect and (decision := self._steering.take(prospect, MODEL, reasoning)):
            return replace(decision, worded=prospect.label)
        rooms = destination(self.scene, worded)
        here = self.scene.room in rooms
        # Some stories have a "go to" of their own.
        if here or (rooms and self._vocabulary.unknown_words(worded)):
            raise BadReply("you are there already" if here else "your map has no open way there")
        return super()._action(action, reasoning, now)

    def _read(self, reply: dict[str, Any], now: Situation) -> Decision:
        decision, tactics = super()._read(reply, now), self.seat.tactics
        transition = tactics.read_transition(reply.get("tactic"), decision.reasoning, now.facts)
        name = transition.target if transition else tactics.name
        may = tactics.playbook.states[name].may
        kind = "move" if decision.worded else reading.kind_of(decision.action)
        chosen = decision.worded or decision.action
        if may and kind not in may:
            raise BadReply(f'the tactic {name} allows only {", ".join(may)}, not "{chosen}"')
        variables = tactics.read_variables(reply.get("variables"))
        trodden = self._tread(name, {**now.facts, **variables}, now.options, reply.get("holds"))
        if trodden.command not in ("", reading.normal(chosen)) and kind != trodden.kind:
            raise BadReply(
                f'by your own answers the tree leads to "{trodden.command}", not "{chosen}"'
            )
        return trodden.onto(replace(decision, transition=transition, variables=variables), tactics)

    def _learn(self, number: int, decision: Decision | None, result: Observation) -> Lesson:
        lesson, remarks = self.wits.learn(number, decision, result)
        write_down(self._diary, self.scene, number, lesson, result)
        for remark in remarks:
            self.seat.remark(remark)
        if decision and decision.by == MODEL:
            self.planner.follow(decision.worded or decision.action)
            if self._scouting and not decision.worded and decision.action not in decision.offered:
                self.seat.state.append(_IDEAS, lesson.command, keep=8)
        return lesson

    def hear(self, number: int, remark: Remark) -> None:
        super().hear(number, remark)
        self.wits.errands.begin(None)  # A word from the person deserves a fresh decision.

    def returned(self, decision: Decision, seen: Observation) -> None:
        back, state = decision.back, self.seat.state
        assert back is not None
        self._close_question(decision)
        self.notes.withdraw()
        self.wits.errands.begin(back.then.get("errand"))
        self.scene.set("came_back", True)
        if self.wits.archive and "errand" not in back.then:
            self.wits.archive.returned(back)
        state.set(_SCORE, seen.score)
        why = "" if decision.by == MODEL else decision.reasoning
        news = render(
            "adventure/returned", why=why, number=back.number, place=seen.place, score=seen.score
        )
        self.history.tell(f"{news}\n{self.scene.description}", news)

    def stop_search(self) -> None:
        if self._scouting:
            self._scouting.stop()

    def has_spent_its_budget(self) -> bool:
        errand = self.wits.errands.now
        spent = self._scouting is not None and self._scouting.is_spent
        return (
            spent and self.seat.options.model == NO_MODEL and not (errand and errand["by"] == SCOUT)
        )
