"""A character's turn: it answers, goes on with its task, or picks something to do."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from kibitz.agents.loop.agent import LoopAgent, Reply, Schema
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Line
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.intention import Intention
from kibitz.agents.memory.mind import EPISODES
from kibitz.agents.memory.reflection import reflect, reflect_with
from kibitz.agents.memory.retrieval import Retrieved
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    object_schema,
    text_of,
)
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    MODEL,
    RULE,
    Decision,
)
from kibitz.agents.villager import activities, agenda, units
from kibitz.agents.villager.activities import IDLE, Activity
from kibitz.agents.villager.agenda import Step
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import outcomes, promising, pursuing
from kibitz.agents.villager.knowledge import FORBIDDEN, RESERVED
from kibitz.agents.villager.perception import NEWS
from kibitz.agents.villager.tasks import Tasks
from kibitz.agents.villager.thought import ANSWER, CHAT, Thought
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Action, Observation
from kibitz.games.village import descriptions
from kibitz.games.village.world import VISITOR
from kibitz.saves.credit import Chooser
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Message, Remark

_PAUSE = "wait 1"
_NOTES_SHOWN = 8


@dataclass(frozen=True)
class Choice:
    """What a decision changes in its character, once it has been played."""

    who: str
    place: str
    """Where it was."""
    step: Step | None = None
    """If it is a step of a task or an intention. Otherwise it has an intent."""
    intent: str = ""
    slots: Mapping[str, str] = field(default_factory=dict)
    task: str = ""
    used: Sequence[Retrieved] = ()
    promises: Sequence[Intention] = ()


class CharacterAgent(LoopAgent[Thought]):
    """It is made anew for each use, since a character's playbook and model can change."""

    def __init__(self, me: Character, model: Asker | None = None) -> None:
        runtime = me.own_runtime(model)
        has_memory = runtime.notebook.memory != Memory()
        self.style = PromptStyle(
            memory=has_memory, hint_life=6, reply_tokens=240, reasoning_length=160
        )
        super().__init__(runtime)
        self.me, self._tasks = me, Tasks(me.game, me.mind)
        self._first_units, self._units = units.units_named(me.profile.units)

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        me, inferred = self.me, await self.me.retriever.inferred()
        forbidden = {atom.arguments for atom in inferred if atom.name == FORBIDDEN}
        self._tasks = Tasks(me.game, me.mind, forbidden | pursuing.bans(me))
        if me.game.state.answering == me.key:
            return None  # Nothing comes before an answer, not even reflection.
        if me.mind.wants_reflection:
            await self._sift_notes(keep=4)
        elif me.mind.notes and me.mind.now - me.mind.notes[-1].record.time > 5:
            await self._sift_notes(keep=0)  # Nothing stays in mind overnight.
        agenda.follow_routine(me)
        if not (step := await self._next_step(number)):
            return None
        text = pursuing.in_time(me, self._tasks, step.texts[0], but=step.intention)
        if text != step.texts[0] and len(step.texts) == 1:
            if text in self.advice.rejected:
                return None
            step = Step((text,), RULE, "There is no time for more before I must go.")
        decision = self._decision(
            step.texts, step.by, step.why, Choice(me.key, me.person.place, step)
        )
        return replace(decision, chooser=Chooser.SEARCH) if step.by == CONTROL else decision

    async def _next_step(self, number: int) -> Step | None:
        me, tasks = self.me, self._tasks
        if step := await pursuing.next_step(me, tasks, number, self.advice.rejected):
            return step
        agenda.go_back(me)
        if me.state.agenda and (step := await agenda.next_step(me, tasks, me.state.agenda, number)):
            return step
        me.state.agenda = None
        return None

    async def _sift_notes(self, *, keep: int) -> None:
        """A model is asked only if something may matter."""
        me, runtime = self.me, self.runtime
        is_weighty = any(note.record.importance >= NEWS for note in me.mind.fresh_notes)
        if is_weighty and runtime.options.has_model:
            words = await reflect_with(runtime.model, me.introduction, me.mind, RESERVED, keep=keep)
            runtime.remark(Remark("reflection", words))
        else:
            reflect(me.mind, keep=keep)

    async def perceive(self, number: int, seen: Observation) -> Thought:
        me, tactics, record = self.me, self.tactics, self._heard()
        heard, requests = record.text if record else "", []
        is_whispered = bool(heard) and any(
            (event.verb, event.other) == ("whisper", me.key) for event in me.game.state.events
        )
        if record and "plan" in me.profile.units:
            requests = await promising.requests_in(
                me, self._tasks, record, is_whispered=is_whispered
            )
        options = self._answers(bool(requests)) if heard else activities.possible(me, self._tasks)
        options = {
            name: each
            for name, each in options.items()
            if name in (ANSWER, "rest") or not self._is_rejected(each)
        }
        facts = tactics.facts(number, 0) | activities.facts_of(me, options)
        if not heard:
            may = tactics.choices(facts)
            options = {
                name: each
                for name, each in options.items()
                if name == "rest" or any(tactics.allows(tactic, name) for tactic in may)
            }
        now = Thought(
            *(number, seen, facts, list(options)),
            uses_playbook=not heard,
            me=me,
            options=options,
            tasks=self._tasks,
            judgement=Judgement(tactics, facts),
            listener=me.person.talks_to if heard else options.get(CHAT, Activity("")).listener,
            heard=heard,
            is_whispered=is_whispered,
            requests=requests,
        )
        if self._first_units:
            await self._recall(now)
        now.reasons = [Line(each.text, each.why) for each in now.recalled]
        now.reasons += [Line(now.news, "it was the news on its mind")] * bool(now.news)
        now.asked_for = list(self.schema(now)["properties"]) if self._asks(now) else []
        return now

    def _heard(self) -> Record | None:
        me = self.me
        if me.game.state.answering != me.key:
            return None
        name = me.game.world.names[me.person.talks_to]
        said = (note.record for note in reversed(me.mind.notes) if note.record.who == name)
        return next(said, Record("Hello."))

    def _is_rejected(self, activity: Activity) -> bool:
        return (activity.command or _PAUSE * bool(activity.task)) in self.advice.rejected

    def _answers(self, is_asked_a_favour: bool) -> dict[str, Activity]:
        me, listener = self.me, self.me.person.talks_to
        options = {ANSWER: Activity(f"answer {me.game.world.names[listener]}")}
        if is_asked_a_favour:
            return options
        if ("tell", listener) not in self._tasks.forbidden and (
            news := activities.news_for(me, listener)
        ):
            options[CHAT] = Activity("pass on your news", listener=listener, news=news)
        if quest := activities.quest_for(me, listener):
            options["offer"] = quest
        return options

    def _asks(self, now: Thought) -> bool:
        return self.runtime.options.has_model and not now.options.keys() <= {*IDLE}

    async def _recall(self, now: Thought) -> None:
        fields = {
            name: each for unit in self._first_units for name, each in unit.fields(now).items()
        }

        def read(reply: Reply) -> None:
            for unit in self._first_units:
                unit.read(now, reply)

        for unit in self._first_units:
            unit.by_rule(now)
        if fields and self._asks(now):
            now.asked_for = list(fields)
            sections = (await self.prompter.build(now, self.question)).sections
            with suppress(BadReply):
                schema, tokens = object_schema(fields), self.style.reply_tokens
                await self.runtime.model.ask("recall", sections, schema, tokens, read)
        await units.search_memory(now)

    def without_asking(self, now: Thought) -> Decision | None:
        return None if self._asks(now) else self.decide_by_rule(now, CONTROL)

    def rules(self, budget: Budget) -> list[Message]:
        return self.me.introduction

    def question(self, now: Thought, values: Mapping[str, Any], budget: Budget, room: int) -> str:
        me, world, village = self.me, self.me.game.world, self.me.game.state
        records = (note.record for note in me.mind.notes if note.record.text != now.heard)
        notes = [each.in_full for each in records if now.may_show(each)]
        notes, recalled = notes[-_NOTES_SHOWN:], list(now.recalled)
        while (notes or recalled) and room < budget.text_tokens(
            " ".join([*notes, *(each.text for each in recalled)])
        ):
            notes, recalled = notes[1:], recalled[: None if notes else -1]
        text = render(
            "villager/turn",
            around=descriptions.surroundings(world, village, me.key),
            belongings=descriptions.belongings(world, village, me.key),
            quests=[] if now.requests else descriptions.quest_lines(world, village, me.key),
            intentions=[] if now.requests else outcomes.in_mind(me, now.listener),
            names=world.names,
            notes=notes,
            recalled=recalled,
            mood=now.slots.get("mood") or now.facts["mood"],
            thought=now,
            listener=world.names.get(now.listener, ""),
            fields=now.asked_for,
            **values,
        )
        known = (each.content for each in self.prompter.fixed(budget))
        now.prompt = " ".join([*known, self.runtime.notebook.memory.markdown(), text])
        return text

    def fields(self, now: Thought, shared: Schema) -> Schema:
        return shared | {name: each for u in self._units for name, each in u.fields(now).items()}

    def ground(self, now: Thought, reply: Reply, judgement: Judgement) -> Decision:
        now.judgement = judgement
        now.slots |= {
            "reasoning": one_line(judgement.reasoning, 600),
            "intent": units.usual_intent(now),
        }
        for unit in self._units:
            unit.read(now, reply)
        words_stand = units.bind_words(now)
        decision = self._acted_out(now, MODEL)
        self.advice.check(decision.action)
        is_own = now.slots.get("say") or text_of(reply.get("intent"), 20).lower() == now.intent
        return decision if is_own and words_stand else replace(decision, chooser=Chooser.RULE)

    def choose(self, now: Thought, judgement: Judgement, by: str) -> Decision:
        now.judgement = judgement
        now.slots.pop("reasoning", None)
        now.promises = []
        now.slots["intent"] = units.usual_intent(now)
        for unit in self._units:
            unit.by_rule(now)
        decision, rejected = self._acted_out(now, by), self.advice.rejected
        if decision.action not in rejected:
            return replace(decision, recalled=tuple(now.reasons))
        if now.intent in (ANSWER, "rest"):
            now.promises = []
            silence = (Action(f"wait {len(rejected) + 1}", "wait"),)
            return replace(self._acted_out(now, by), actions=silence)
        del now.options[now.intent]
        return self.choose(now, judgement, by)

    def _acted_out(self, now: Thought, by: str) -> Decision:
        slots, activity = now.slots, now.options[now.intent]
        verb = "whisper" if now.is_whispered else "say"
        texts = [f"{verb} to {now.listener}: {slots['say']}"] if slots.get("say") else []
        used = list(now.recalled) if texts else []
        texts += [f"give {slots['give']} to {now.listener}"] if slots.get("give") else []
        texts += pursuing.first_moves(self.me, now.tasks, now.promises) if now.heard else []
        texts += [activity.command] if activity.command else []
        if now.intent == CHAT and activity.news and activity.news[0]:
            why = "it was the news on its mind"
            used.append(Retrieved(now.news, why, EPISODES, activity.news[0]))
        why = slots.get("reasoning") or f"{activity.about[:1].upper()}{activity.about[1:]}."
        changes = now.intent, slots, activity.task, used, now.promises
        choice = Choice(self.me.key, self.me.person.place, None, *changes)
        return self._decision(texts or [_PAUSE], by, why, choice)

    def _decision(self, texts: Sequence[str], by: str, why: str, choice: Choice) -> Decision:
        actions = tuple(Action(text, text.split()[0].lower()) for text in texts)
        has_own_playbook = self.me.key != VISITOR
        return Decision(
            actions,
            by,
            f"{self.me.mind.title}: {why}",
            follow_up=choice,
            has_own_playbook=has_own_playbook,
        )
