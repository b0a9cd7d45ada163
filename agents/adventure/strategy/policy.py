"""The rule-based player. It is the control, the fallback, and the source of the model's menu."""

from collections.abc import Collection, Sequence
from random import Random

from msgspec.structs import replace

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.menu.ranking import Menu
from kibitz.agents.adventure.menu.urgent import URGENT
from kibitz.agents.adventure.strategy import macros, skills
from kibitz.agents.adventure.strategy.archive import Archive
from kibitz.agents.adventure.strategy.goals import Goal, Goals
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.tracking.tracker import Tracker
from kibitz.agents.adventure.world.routes import Router
from kibitz.agents.adventure.world.scene import Macro
from kibitz.agents.adventure.world.world import World
from kibitz.agents.playbook.format import Tactic
from kibitz.agents.protocol import CONTROL, FALLBACK, RULE, SCOUT, SKILL, Back, Decision, RunInfo
from kibitz.games.adventure.game import RESTART
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Action, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.state import State, count
from kibitz.saves.turn import Remark

STALL = 12
"""Turns with nothing new."""
_NOISE, _LIKING = 0.3, 1.3
_STAYING = 2.0
"""What is left undone in a room costs a walk back."""
_STICKING = 1.3
"""How much better another room must be, to leave this one."""
_MOST_OFFERS = 3


def best_of(options: Sequence[Option], prefer: Sequence[str], dice: Random) -> Option:
    """The most promising, leaning to the kinds that the tactic prefers."""

    def appeal(option: Option) -> float:
        liking = _LIKING if option.kind in prefer else 1
        staying = 1 if option.kind == "move" else _STAYING
        return option.worth * liking * staying * (1 + _NOISE * dice.random())

    return max(options[:12], key=appeal)


class Policy:
    def __init__(
        self, state: State, vocabulary: Vocabulary, run: RunInfo, *, may_rewind: bool
    ) -> None:
        world = self.world = state.model(World)
        self.tracker, self.router = Tracker(world, vocabulary), Router(world)
        self.menu = Menu(world, self.router, vocabulary)
        self.archive = Archive(world, state, run) if may_rewind else None
        self.goals = Goals(world, self.menu, self.router, self.archive, run)
        self._run = run

    def go_on(self) -> Decision | None:
        """The next turn of the macro that is under way."""
        macro = self.world.scene.macro
        if macro is None or (command := self._next_command(macro)) is None:
            return None
        return Decision((Action(command),), macro.by, macro.why)

    def _next_command(self, macro: Macro) -> str | None:
        command = macros.next_command(self.world, self.router, macro)
        return None if command and self.router.forbids(command, self.world.scene.room) else command

    def after_the_end(self, number: int) -> Decision:
        if self.archive and (found := self.archive.undoing(number - 1)):
            return Decision((), RULE, found[1], back=found[0])
        return Decision((RESTART,), RULE, "The story is over, so it starts again.")

    def _ways_out(self, number: int) -> list[Goal]:
        """After a death, a loss or a try that found nothing."""
        if self.archive and (found := self.archive.undoing(number - 1) or self.archive.next_try()):
            back, why = found
            return [Goal(f"go back to turn {back.number}", URGENT, why, back=back)]
        if self.world.scene.revived and not self._run.undo_limit.blocks_restart:
            return [Goal(RESTART.text, URGENT, "After a death, a new life loses less.")]
        return []

    def take(self, goal: Goal, by: str, why: str = "") -> Decision | None:
        """None if it turns out to have no first step."""
        why, macro = why or goal.why, goal.macro
        if goal.back:
            return Decision((), by, why, back=goal.back)
        if macro is None:
            return Decision((Action(goal.label),), by, why)
        if (command := self._next_command(macro)) is None:
            return None
        by = macro.by if by in (CONTROL, RULE) and macro.by in (SKILL, SCOUT) else by
        macro = replace(macro, label=goal.label)
        # Whoever picked the goal, code has found the command.
        return Decision((Action(command),), by, why, follow_up=macro, chooser=Chooser.of(macro.by))

    def walk(self, command: str) -> Goal | None:
        """What "go to the kitchen" means, if that is a room to which a way is known."""
        world, rooms = self.world, self.world.destination(command)
        for room, way in self.router.ways.items() if rooms else ():
            if room in rooms and way.turns:
                label = f"go to {prose.spoken(world.label(room))}"
                return Goal(label, 0, "", macros.walk_to(world, room))
        return None

    def offers(self, number: int, best_here: float) -> list[Goal]:
        """For a model's menu. With lesser walks on it, a small model paces between two rooms."""
        scene = self.world.scene
        return [
            goal
            for goal in (*self._ways_out(number), *self.goals.all())
            if goal.worth >= best_here
            if goal.macro or goal.worth > (best_here if scene.stale >= STALL else URGENT / 2)
            if (first := self.take(goal, CONTROL))
            if not (scene.loop and first.action in scene.loop.avoid)
        ][:_MOST_OFFERS]

    def choose(
        self,
        number: int,
        options: Sequence[Option],
        tactic: Tactic,
        dice: Random,
        by: str,
        rejected: Collection[str],
    ) -> Decision:
        may = tactic.may or prose.ACTIONS
        option = best_of([o for o in options if o.kind in may] or options, tactic.prefer, dice)
        found = self._ways_out(number) if by != FALLBACK else []
        if option.worth < URGENT and "move" in may and not found:
            to_beat = option.worth * _STICKING
            found = [each for each in self.goals.all(to_beat) if each.worth > to_beat]
        # A model's slip must not cost it the game in hand.
        for goal in (each for each in found if by != FALLBACK or each.macro):
            if (decision := self.take(goal, by)) and decision.action not in rejected:
                return decision
        return Decision((Action(option.command),), by, option.why)

    def learn(
        self, number: int, decision: Decision | None, result: Observation, awaits_key: bool = False
    ) -> tuple[Outcome, list[Remark]]:
        world, scene = self.world, self.world.scene
        command, macro = (decision.action, decision.follow_up) if decision else ("", None)
        if decision and not macro and scene.macro and scene.macro.by == decision.by:
            macro = scene.macro
        at = macros.position(world, macro) if macro else 0
        guess = self.menu.guess(prose.normal(command)) if scene.room else None
        if result.restarted:
            self._end_life()
        turn = self.tracker.learn(command, result, guess, awaits_key=awaits_key)
        if turn.moved and not turn.new and scene.walked_to == turn.room:
            count(scene.repeats, turn.room)  # It had gone there for nothing.
        self._take_stock(number, turn, result)
        news = [skills.learn(world, turn, macro.skill if macro else "")]
        world.scene.macro = macro and macros.after(macro, at, turn)
        world.scene.walked_to = macro.to if macro and not macro.skill and turn.moved else ""
        if world.scene.macro and self._next_command(world.scene.macro) is None:
            news.append(self._end(world.scene.macro))
        remarks = [Remark("skill", text) for text in news if text]
        if turn.loop and not (macro and macro.commands is not None):
            remarks.append(Remark("stuck", turn.loop.why))
        if self.archive:
            self.archive.learn(number, turn)
        return turn, remarks

    def returned(self, back: Back) -> None:
        scene = self.world.scene
        scene.macro, scene.came_back = back.then if isinstance(back.then, Macro) else None, True
        if self.archive and not scene.macro:
            self.archive.returned((back.branch, back.number), back.then)

    def _end_life(self) -> None:
        world, story = self.world, self.world.story
        known = len(world.rooms) + len(world.skills)
        story.idle_lives = story.idle_lives + 1 if known <= story.known else 0
        story.known, story.aimed_at = known, skills.total_points(world)

    def _take_stock(self, number: int, turn: Outcome, result: Observation) -> None:
        world, scene, story = self.world, self.world.scene, self.world.story
        if turn.began:
            story.first_score, scene.began = result.score, number
        story.best = max(result.score, story.best)
        parted = not all(map(world.holds, turn.used))
        wasted = parted and not turn.points and turn.command.startswith(("put", "eat", "throw"))
        scene.setback = turn.verdict is not Verdict.KILLED and (turn.points < 0 or wasted)
        scene.culprit, scene.avoid = turn.command if scene.setback or scene.died else "", ""
        scene.came_back = turn.moved and world.here.visits > 1

    def _end(self, macro: Macro) -> str:
        """Returns news for the user, if there is any."""
        world, failed = self.world, self.world.scene.failed_walks
        world.scene.macro, arrived = None, macros.position(world, macro) == len(macro.steps)
        if macro.skill:
            return skills.ended(world, macro.skill, arrived=arrived)
        if macro.to and not arrived:
            count(failed, macro.to)
        return ""
