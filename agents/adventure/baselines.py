"""Three simpler agents to compare with. The `kibitz` agent builds on the last.

They have no playbook, and their menu takes no account of what has been tried.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, cast

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.menu.ranking import PROMISING, shortlist
from kibitz.agents.adventure.reasoning.free_commands import FreeCommands
from kibitz.agents.adventure.strategy.goals import Goal
from kibitz.agents.adventure.strategy.policy import Policy
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.loop.agent import LoopAgent, Reply, Schema
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Situation
from kibitz.agents.memory.guide import content_words, is_grounded
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    sentence_schema,
    text_of,
)
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    MODEL,
    Decision,
    Runtime,
)
from kibitz.games.adventure.game import Adventure
from kibitz.games.protocol import Action, Observation
from kibitz.saves.turn import Message, Remark

WINDOW = 50
NOTE_LENGTH = 90
_SAME_AGAIN = 4
"""The same command with the same answer, this often in a row, is no plan."""


@dataclass
class StorySituation(Situation):
    options: list[Option] = field(default_factory=list)
    offers: dict[str, Goal] = field(default_factory=dict)
    """The entries of the menu that stand for more than one command."""
    scoring: dict[str, int] = field(default_factory=dict)
    """The commands that the scout has seen score, with their points."""


class WindowAgent(LoopAgent[StorySituation]):
    """The last 50 messages."""

    style = PromptStyle(playbook=False, memory=False, history=WINDOW, hint_life=WINDOW // 2)
    optional_fields = ("note",)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.game = cast(Adventure, runtime.game)
        self.vocabulary, self.history = self.game.vocabulary, self.prompter.history
        may_rewind = self.follows_playbook and "rewind" in runtime.options.aids
        self.policy = Policy(runtime.state, self.vocabulary, runtime.run, may_rewind=may_rewind)
        self.world, self.free = self.policy.world, FreeCommands(runtime, self.vocabulary)
        rules = render("adventure/rules", playbook=self.follows_playbook, notes=self.style.memory)
        self._rules = Message("system", rules, "rules")

    async def decide(self, number: int, seen: Observation) -> Decision:
        decision = await super().decide(number, seen)
        return replace(decision, actions=tuple(self._typed(a.text, seen) for a in decision.actions))

    def _typed(self, command: str, seen: Observation) -> Action:
        """After "What do you want to push?" a bare direction would be taken for the answer."""
        going = "go " * (command in prose.OPPOSITE and answers.wants_more(seen.text))
        return Action(going + prose.spelled(command, self.vocabulary))

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        return None if self.game.legal().open_ended else self.policy.after_the_end(number)

    async def perceive(self, number: int, seen: Observation) -> StorySituation:
        menu = shortlist(self.policy.menu.plain(), (), prose.ACTIONS)
        return StorySituation(number, seen, {}, menu)

    def rules(self, budget: Budget) -> list[Message]:
        return [self._rules]

    def question(
        self, now: StorySituation, values: Mapping[str, Any], budget: Budget, room: int
    ) -> str:
        return render("adventure/turn", standing=self.standing(now.seen), **values)

    def standing(self, seen: Observation) -> str:
        return ""

    def fields(self, now: StorySituation, shared: Schema) -> Schema:
        note = {"note": sentence_schema(NOTE_LENGTH)} if self.style.memory else {}
        return {**shared, "action": self.free.schema(now.menu), **note}

    def ground(self, now: StorySituation, reply: Reply, judgement: Judgement) -> Decision:
        decision = self.ground_action(now, reply.get("action"), judgement)
        self.advice.check(prose.normal(decision.action))
        note = text_of(reply.get("note"), NOTE_LENGTH) if self.style.memory else ""
        seen = [now.seen.text, self.world.here.description, *self.history.recap, decision.action]
        return replace(decision, note=note * is_grounded(note, content_words(" ".join(seen))))

    def ground_action(self, now: StorySituation, action: object, judgement: Judgement) -> Decision:
        command = self.free.check(action, now.menu)
        is_restart = "restart" in self.game.meta_commands.kinds(command)
        if is_restart and self.runtime.run.undo_limit.blocks_restart:
            raise BadReply("a restart would lose what the person watching has played")
        return Decision((Action(command),), MODEL, judgement.reasoning)

    def choose(self, now: StorySituation, judgement: Judgement, by: str) -> Decision:
        allowed = [each for each in now.menu if each not in self.advice.rejected]
        command = self.dice().choice(allowed or now.menu)
        return Decision((Action(command),), by, "Picked from the menu at random.")

    def dice(self) -> Random:
        return Random(f"{self.runtime.seed}:{self.world.story.clock}")

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision and decision.note and not (result.outcome == "death" or result.restarted):
            self.prompter.memory.add_note(self.runtime.notebook, decision.note)
        turn = self.track(number, decision, result)
        is_own = decision and decision.by == MODEL and decision.offered and not decision.follow_up
        if decision and is_own and decision.action not in decision.offered:
            tried = self.world.tries(turn.room).spent.get(turn.command, 0)
            futile = self.follows_playbook and min(self.world.scene.same, tried) >= _SAME_AGAIN
            self.free.judge(decision.action, result, futile=futile)
        # Of a walk, only the end needs telling in full.
        self.history.tell_turn(decision, result, briefly=bool(self.world.scene.macro))

    def track(self, number: int, decision: Decision | None, result: Observation) -> Outcome:
        self.world.scene.macro = None
        command = decision.action if decision else ""
        return self.policy.tracker.learn(command, result, None, awaits_key=self.game.awaits_key)

    def hear(self, number: int, remark: Remark) -> None:
        super().hear(number, remark)
        self.advice.rejected[:] = map(prose.normal, self.advice.rejected)
        self.world.scene.macro = None  # A word from the person deserves a fresh decision.

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return self.facts_with(seen, self.policy.menu.options())

    def facts_with(self, seen: Observation, options: Sequence[Option]) -> dict[str, Any]:
        scene, fresh = self.world.scene, [o.kind for o in options if o.worth >= PROMISING]
        return {
            "place": seen.place,
            "dark": scene.dark,
            "died": scene.died,
            "stale_turns": scene.stale,
            "same_answers": scene.same,
            "carrying": len(scene.carried),
            "stuck": scene.loop.kind if scene.loop else "",
            "rooms": len(self.world.rooms),
            "new_exits": fresh.count("move"),
            "new_things": fresh.count("take"),
            "new_ideas": fresh.count("use") + fresh.count("look"),
        }

    def suggestions(self, seen: Observation) -> list[str]:
        if not (legal := self.game.legal()).open_ended:
            return [action.text for action in legal.actions]
        return [option.command for option in self.policy.menu.options()]

    def words(self) -> list[str]:
        # The dictionary cuts its words short, so whole ones from the prose come first.
        whole = " ".join([*self.world.things, *self.world.scene.carried, *prose.COMPASS]).split()
        return [*whole, *self.vocabulary.words]


class NaiveAgent(WindowAgent):
    """This observation only."""

    style = replace(WindowAgent.style, history=0, hint_life=1)

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        self.history.news = []
        super().update(number, decision, result)


class GuideAgent(WindowAgent):
    """The window and memory.md. It revises the guide on death, and as the window turns over."""

    style = replace(WindowAgent.style, memory=True)
