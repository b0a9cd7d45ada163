"""The `kibitz` agent. Code plays and consults the model, or the model leads and code advises."""

from collections.abc import Sequence
from dataclasses import replace

from kibitz.agents.adventure.baselines import GuideAgent, StorySituation
from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.menu.ranking import IDEA, LONG, shortlist
from kibitz.agents.adventure.menu.urgent import URGENT
from kibitz.agents.adventure.reasoning import advice
from kibitz.agents.adventure.reasoning.comparing import compare
from kibitz.agents.adventure.reasoning.consulting import Consultant
from kibitz.agents.adventure.reasoning.free_commands import as_typed
from kibitz.agents.adventure.reasoning.planning import Planner, map_lines
from kibitz.agents.adventure.strategy.goals import Goal
from kibitz.agents.adventure.strategy.policy import STALL
from kibitz.agents.adventure.strategy.scouting import REST_TURNS, Scouting
from kibitz.agents.adventure.strategy.surroundings import StorySurroundings
from kibitz.agents.adventure.strategy.tree_actions import TreeAction, tree_action
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Line
from kibitz.agents.memory import guide
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import MIN_CONTEXT
from kibitz.agents.orders.following import Follower
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    MODEL,
    RULE,
    SCOUT,
    Decision,
    Runtime,
)
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Action, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model, push

_PROBED = 40
_STALLED_EFFORT = 5


class _Reflection(Model):
    to_plan: bool = False
    """From a death until a plan has been made."""
    lessons: list[str] = []
    """They join the guide when it is next revised, for a change to it spoils the cache."""


class KibitzAgent(GuideAgent):
    style = PromptStyle(history=None, hint_life=40)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._planner = Planner(runtime, self.world, self.prompter, self.vocabulary)
        self._reflection = runtime.state.model(_Reflection, "memory")
        self._scouting = Scouting(runtime, self.world) if "scout" in runtime.options.aids else None
        around = StorySurroundings(self.game, self.policy)
        self._orders = self.orders = Follower(runtime, around)
        self.policy.router.forbids = self._orders.forbids
        self.policy.router.has_bans = self._orders.has_bans
        self.consultant = Consultant(runtime, self.policy, around, self._orders.unfollowed)

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        """A model that leads is asked at each step of a walk, but not along a scout's route."""
        ended, macro = await super().carry_on(number, seen), self.world.scene.macro
        goes_on = self.code_leads or (macro and macro.by == SCOUT)
        decision = ended or (self.policy.go_on() if goes_on else None)
        if not decision and self.code_leads:
            await self._compare_tries()
            lead = self._scouting and await self._scouting.lead()
            decision = self.policy.take(lead, CONTROL) if lead else None
        if decision and (ended or self.code_leads):
            facts = self.tactics.facts(number, seen.score) | self.facts_with(seen, ())
            return replace(decision, transition=self.tactics.by_guards(facts))
        return decision

    async def read_notes(self) -> None:
        if (macro := self.world.scene.macro) and macro.by == SCOUT:
            self.world.scene.macro = None  # Orders would wait for its end.
        await super().read_notes()

    async def lead(self, number: int, seen: Observation) -> Decision:
        now = await self.perceive(number, seen)
        decision = self.decide_by_rule(now, RULE)
        chosen = (each for each in now.options if each.command == decision.action)
        best = next(chosen, Option(decision.action, "move", 0))
        if not decision.back and await self.consultant.consult(best):
            decision = self.decide_by_rule(await self.perceive(number, seen), RULE)
        is_walk = decision.follow_up and not decision.follow_up.skill
        if is_walk and (goal := await self.consultant.goal(self.policy.goals.all())):
            walk = self.policy.take(goal, MODEL, f"{goal.why} The model has chosen it.")
            if walk and walk.action not in self.advice.rejected:
                return replace(walk, transition=decision.transition)
        if decision.reasoning == IDEA and decision.chooser is None:
            return replace(decision, by=MODEL, chooser=self.consultant.author_of(decision.action))
        return decision

    async def reflect(self, number: int, seen: Observation) -> None:
        reflection = self._reflection
        reflection.to_plan |= self.prompter.memory.died
        if await self.prompter.revise_if_due(number, lambda budget: self._recap(seen, budget)):
            while reflection.lessons:
                guide.add_line(self.runtime.notebook, reflection.lessons.pop(0), "kept a lesson")
        if occasion := "death" if reflection.to_plan else self._planner.occasion():
            if lesson := await self._planner.ask(occasion):
                push(reflection.lessons, lesson, guide.MOST_ADDED)
            reflection.to_plan = False
        await self._compare_tries()

    async def _compare_tries(self) -> None:
        if (archive := self.policy.archive) and archive.kept.to_compare:
            prompter = None if self.code_leads else self.prompter
            await compare(self.runtime, prompter, archive.kept.to_compare)
            archive.kept.to_compare = None

    def _recap(self, seen: Observation, budget: Budget) -> str:
        description = self.world.here.description
        return render(
            "adventure/recap",
            lines=self.history.recap,
            places=map_lines(self.world, (budget.context - MIN_CONTEXT) // 500),
            plan=render("adventure/planned", plan=self.world.plan, lesson=""),
            description="" if description[:60] in one_line(seen.text) else description,
        )

    async def perceive(self, number: int, seen: Observation) -> StorySituation:
        world, scouting, rejected = self.world, self._scouting, self.advice.rejected
        ideas = []
        if scouting and not self.code_leads:
            ideas = [step for step in world.plan.remaining if not world.destination(step)]
            ideas += scouting.schedule.ideas
        options = self.policy.menu.unfiltered()
        self._orders.withhold(number, options[0].command)
        options = self.policy.menu.allowed(options)
        if rejected:
            options = [each for each in options if each.command not in rejected] or options
        commands = list(dict.fromkeys([*ideas, *(each.command for each in options[:_PROBED])]))
        if probe := await scouting.probe(commands) if scouting else None:
            scouted = advice.scouted(world, options, probe)
            scouted = self.policy.menu.allowed(scouted)
            options = [each for each in scouted if each.command not in rejected] or options
        facts = self.tactics.facts(number, seen.score) | self.facts_with(seen, options)
        now = StorySituation(number, seen, facts, [], options=options)
        now.scoring = {
            e.command: e.points for e in (probe.effects if probe else ()) if e.points > 0
        }
        if not self.code_leads:
            await self._fill_menu(now, ideas)
            now.lines = advice.lines(world, probe)
            things = [*world.things, *world.scene.carried][:12]
            now.cues = [seen.text, f"{seen.place}: {', '.join(things)}"]
        return now

    async def _fill_menu(self, now: StorySituation, ideas: Sequence[str]) -> None:
        scene, tactics = self.world.scene, self.tactics
        states = (tactics.playbook.states[name] for name in tactics.choices(now.facts))
        may = {kind for state in states for kind in state.may or prose.ACTIONS}
        offers: list[Goal] = []
        if "move" in may and not scene.asked:
            offers = self.policy.offers(now.number, min(now.options[0].worth, 1))
            if self._scouting:
                effort = _STALLED_EFFORT if scene.stale % STALL == STALL - 1 else 1
                offers += await self._scouting.advise(ideas, effort)
        if (macro := scene.macro) and macro.label and self.policy.go_on():
            offers.append(Goal(macro.label, URGENT / 2, macro.why, macro))
        now.offers = {each.label: each for each in offers}
        now.reasons = [Line(f"The offer to {each.label}", each.why) for each in offers]
        worths = {each.command: each.worth for each in now.options}
        worths |= {each.label: each.worth for each in offers}
        menu = shortlist(now.options, tactics.tactic.prefer, may, LONG)
        menu = sorted({*menu, *now.offers}, key=lambda each: (-worths[each], each))
        first = [self._tree_action(now, Judgement(tactics, now.facts)).command, self._next_step()]
        now.menu = list(dict.fromkeys([*filter(None, first), *menu]))

    def _next_step(self) -> str:
        world = self.world
        for step in world.plan.remaining[:1]:
            if walk := self.policy.walk(step):
                return walk.label
            is_barred = step in world.tries_for(step).spent or step in self.advice.rejected
            is_barred = is_barred or self._orders.forbids(step)
            return "" if is_barred or world.destination(step) else step
        return ""

    def _tree_action(self, now: StorySituation, judgement: Judgement) -> TreeAction:
        def is_barred(command: str) -> bool:
            return command in self.advice.rejected or self._orders.forbids(command)

        return tree_action(judgement, self.world, now.options, is_barred)

    def standing(self, seen: Observation) -> str:
        """Place, score and what is held, unless the history's last word on them still holds."""
        carried = self.world.scene.carried[:12]
        line = render("adventure/standing", place=seen.place, score=seen.score, carried=carried)
        told = (each for each in reversed(self.history.questions) if f"\n{line[:4]}" in each)
        return "" if line in next(told, "") else line

    def ground_action(self, now: StorySituation, action: object, judgement: Judgement) -> Decision:
        worded = as_typed(action).lower() if isinstance(action, str) else ""
        goal, rooms = (
            now.offers.get(worded) or self.policy.walk(worded),
            self.world.destination(worded),
        )
        if goal and (taken := self.policy.take(goal, MODEL, judgement.reasoning)):
            decision, chosen, kind = replace(taken, worded=goal.label), goal.label, "move"
        elif self.world.scene.room in rooms:
            raise BadReply("you are there already")
        elif rooms and self.vocabulary.unknown_words(worded):  # Some have a "go to" of their own.
            raise BadReply("your map has no open way there")
        else:
            decision = super().ground_action(now, action, judgement)
            chosen, kind = decision.action, prose.kind_of(decision.action)
        if not judgement.allows(kind):
            may = ", ".join(self.tactics.playbook.states[judgement.tactic].may)
            raise BadReply(f'the tactic {judgement.tactic} allows only {may}, not "{chosen}"')
        led = self._tree_action(now, judgement)
        if led.command not in ("", prose.normal(chosen)) and kind != led.kind:
            raise BadReply(f'by your own answers the tree leads to "{led.command}", not "{chosen}"')
        if led.command and not led.kind:  # The model has only repeated the tree's command.
            return replace(decision, chooser=Chooser.RULE)
        return _credited(decision, now)

    def choose(self, now: StorySituation, judgement: Judgement, by: str) -> Decision:
        if command := self._tree_action(now, judgement).command:
            return Decision((Action(command),), by, "The playbook's tree leads here.")
        tactic, rejected = self.tactics.playbook.states[judgement.tactic], self.advice.rejected
        decision = self.policy.choose(now.number, now.options, tactic, self.dice(), by, rejected)
        return _credited(decision, now)

    def track(self, number: int, decision: Decision | None, result: Observation) -> Outcome:
        route = (decision and decision.follow_up) or self.world.scene.macro
        turn, remarks = self.policy.learn(number, decision, result, self.game.awaits_key)
        self._remember(number, turn, result.text)
        for remark in remarks:
            self.runtime.remark(remark)
        is_unfinished = route and route.commands and route.at + 1 < len(route.commands)
        is_cut_short = decision and decision.by == SCOUT and not self.world.scene.macro
        if self._scouting and is_unfinished and is_cut_short:
            # An order forbids its next step, and the scout would only find it again.
            self._scouting.rest(4 * REST_TURNS)
        if decision and decision.by == MODEL and not self.code_leads:
            self._planner.follow(decision.worded or decision.action)
            if self._scouting and not decision.worded and decision.action not in decision.offered:
                push(self._scouting.schedule.ideas, turn.command, 8)
        return turn

    def _remember(self, number: int, turn: Outcome, text: str) -> None:
        """For the long-term memory: only what is new, scores, kills or stands in the way."""
        died, scored = turn.verdict is Verdict.KILLED, turn.points > 0
        blocked = turn.verdict is Verdict.BLOCKED
        importance = max(0.9 * (died or scored), 0.6 * blocked, 0.4 * turn.new)
        if not importance or not turn.command or not turn.room:
            return
        place = self.world.label(turn.room)
        outcome = " I died." * died + f" ({turn.points:+d} points)" * bool(turn.points)
        facts = [("was_found_at", thing, place) for thing in turn.taken]
        facts += [("is_deadly_at", turn.command, place)] * died
        facts += [("scores_at", turn.command, place)] * scored
        episode = f'At {place}, "{turn.command}":{outcome} {text}'
        self.prompter.long_term.notice(number, episode, importance, place, facts)

    def returned(self, decision: Decision, seen: Observation) -> None:
        assert decision.back is not None
        self.prompter.close(decision)
        self.prompter.memory.withdraw_notes(self.runtime.notebook)
        self.policy.returned(decision.back)
        self._orders.take_back(decision.back.number)
        why, number = "" if decision.by == MODEL else decision.reasoning, decision.back.number
        news = render("adventure/returned", why=why, number=number, seen=seen)
        self.history.score = seen.score
        self.history.tell(f"{news}\n{self.world.here.description}", news)

    def stop_search(self) -> None:
        if self._scouting:
            self._scouting.stop()

    def has_spent_its_budget(self) -> bool:
        macro, spent = self.world.scene.macro, self._scouting and self._scouting.is_spent
        return bool(spent) and self.code_leads and not (macro and macro.by == SCOUT)


def _credited(decision: Decision, now: StorySituation) -> Decision:
    """Whoever picks a command that the scout has seen score, the search has found it."""
    is_scouts = prose.normal(decision.action) in now.scoring
    chooser = Chooser.SEARCH if is_scouts else decision.chooser
    return replace(decision, chooser=chooser, foreseen=tuple(now.scoring.values()))
