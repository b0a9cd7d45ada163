"""A character's turn: it answers, goes on with its task, or picks something to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from kibitz.agents.memory.mind import EPISODES
from kibitz.agents.memory.reflection import reflect, reflect_with
from kibitz.agents.memory.retrieval import Retrieved
from kibitz.agents.memory.units import REPLY_TOKENS, Fields, think
from kibitz.agents.models.asker import RETRY_ROOM, Asker
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, MODEL, Decision
from kibitz.agents.villager import activities, agenda
from kibitz.agents.villager.activities import IDLE, Activity
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.knowledge import FORBIDDEN
from kibitz.agents.villager.perception import NEWS
from kibitz.agents.villager.thought import ANSWER, CHAT, Thought
from kibitz.agents.villager.units import units_named
from kibitz.games.protocol import Action
from kibitz.games.village import looking
from kibitz.games.village.world import VISITOR
from kibitz.saves.turn import Message, Remark, Transition

_RESERVED = (FORBIDDEN, "me", "hour", "day", "at", "lies", "sells", "buys", "made_at", "needs")
_NOTES_SHOWN, _HINT_LIFE = 8, 6


@dataclass(frozen=True)
class Choice:
    """What a decision changes in its character, once it has been played."""

    who: str
    intent: str = ""
    """Empty for a step of its agenda."""
    slots: Mapping[str, str] = field(default_factory=dict)
    task: str = ""
    used: Sequence[Retrieved] = ()
    transition: Transition | None = None
    variables: Mapping[str, str] = field(default_factory=dict)


async def _forbidden(me: Character) -> set[tuple[str, ...]]:
    return {atom.arguments for atom in await me.retriever.inferred() if atom.name == FORBIDDEN}


async def _reflect(me: Character, *, keep: int) -> None:
    """A model is asked only if something may matter."""
    is_weighty = any(note.record.importance >= NEWS for note in me.mind.fresh_notes)
    if is_weighty and (model := await me.model()):
        words = await reflect_with(
            model, me.prompt_start(await model.budget())[:2], me.mind, _RESERVED, keep=keep
        )
        me.seat.remark(Remark("reflection", words))
    else:
        reflect(me.mind, keep=keep)


def _decision(me: Character, texts: Sequence[str], by: str, why: str, choice: Choice) -> Decision:
    actions = tuple(Action(text, text.split()[0].lower()) for text in texts)
    return Decision(
        actions,
        by,
        f"{me.mind.title}: {why}",
        errand=choice,
        aside=me.key != VISITOR,
    )


async def decide(me: Character, turn: int) -> Decision:
    life, forbidden = me.game.life, await _forbidden(me)
    if life.answering == me.key:
        return await _answer(me, turn, forbidden)
    if me.mind.wants_reflection:
        await _reflect(me, keep=4)
    elif me.mind.notes and me.mind.now - me.mind.notes[-1].record.time > 5:
        await _reflect(me, keep=0)  # Nothing stays in mind overnight.
    agenda.follow_routine(me)
    if step := await agenda.next_step(me, turn, forbidden):
        return _decision(me, step[:1], *step[1:], Choice(me.key))
    open_now, tactics = activities.possible(me, forbidden), me.tactics
    facts = tactics.facts(turn, 0) | activities.facts_of(me, open_now)
    allowed = {
        name: each
        for name, each in open_now.items()
        if name == "rest" or any(tactics.allows(tactic, name) for tactic in tactics.choices(facts))
    }
    thought = Thought(
        me, turn, allowed, facts, forbidden, allowed[CHAT].listener if CHAT in allowed else ""
    )
    return await _thought_out(thought, await me.model() if allowed.keys() - {*IDLE} else None)


async def _answer(me: Character, turn: int, forbidden: set[tuple[str, ...]]) -> Decision:
    """Nothing comes first, not even reflection."""
    listener = me.person.talks_to
    name = me.game.world.names[listener]
    heard = next(
        (note.record.text for note in reversed(me.mind.notes) if note.record.who == name), "Hello."
    )
    options = {ANSWER: Activity(f"answer {name}")}
    if ("tell", listener) not in forbidden and (news := activities.news_for(me, listener)):
        options[CHAT] = Activity("pass on your news", listener=listener, news=news)
    if quest := activities.quest_for(me, listener):
        options["offer"] = quest
    facts = me.tactics.facts(turn, 0) | activities.facts_of(me, options)
    return await _thought_out(
        Thought(me, turn, options, facts, forbidden, listener, heard), await me.model()
    )


async def _prompt(thought: Thought, model: Asker, fields: Fields) -> list[Message]:
    me, world, life = thought.me, thought.me.game.world, thought.me.game.life
    start = me.prompt_start(budget := await model.budget())
    notes = [note.record.in_full for note in me.mind.notes if note.record.text != thought.heard][
        -_NOTES_SHOWN:
    ]
    hint = me.state.hint
    while True:
        text = render(
            "villager/turn",
            around=looking.surroundings(world, life, me.key),
            belongings=looking.belongings(world, life, me.key),
            quests=looking.quest_lines(world, life, me.key),
            notes=notes,
            mood=thought.slots.get("mood") or thought.facts["mood"],
            tactic=me.tactics.name,
            variables=me.tactics.recalled,
            advice=None if thought.heard else me.tactics.advised(thought.facts),
            hint=hint.text if hint.age < _HINT_LIFE else "",
            thought=thought,
            listener=world.names.get(thought.listener, ""),
            fields={name: words for name, (_, words) in fields.items()},
        )
        sections = [*start, Message("user", text, "turn")]
        if budget.spare(sections, REPLY_TOKENS + RETRY_ROOM) >= 0 or not (
            notes or thought.recalled
        ):
            thought.prompt = " ".join(each.content for each in sections)
            return sections
        notes, thought.recalled = notes[1:], thought.recalled[: None if notes else -1]


async def _thought_out(thought: Thought, model: Asker | None) -> Decision:
    me, slots = thought.me, thought.slots

    async def prompt(fields: Fields) -> list[Message]:
        assert model
        return await _prompt(thought, model, fields)

    answered, problem = await think(units_named(me.profile.units), thought, model, prompt)
    by, activity = (
        MODEL if answered else FALLBACK if problem else CONTROL,
        thought.options[thought.intent],
    )
    texts = [f"say to {thought.listener}: {slots['say']}"] if slots.get("say") else []
    texts += [f"give {slots['give']} to {thought.listener}"] if slots.get("give") else []
    texts += [activity.command] if activity.command else []
    at, rejected = me.state.rejected
    if at == thought.turn and "; ".join(texts or ["wait 1"]) in rejected:
        if thought.intent not in (ANSWER, "rest"):
            rest = {name: each for name, each in thought.options.items() if name != thought.intent}
            listener = thought.listener if thought.heard or CHAT in rest else ""
            again = replace(thought, options=rest, listener=listener, slots={}, recalled=[])
            return await _thought_out(again, model)
        texts = [f"wait {len(rejected) + 1}"]
    used = list(thought.recalled) if texts and texts[0].startswith("say") else []
    if thought.intent == CHAT and activity.news and activity.news[0]:
        used.append(
            Retrieved(thought.news, "it was the news on its mind", EPISODES, activity.news[0])
        )
    why = slots.get("reasoning") or f"{activity.about[:1].upper()}{activity.about[1:]}."
    choice = Choice(
        me.key,
        slots=slots,
        task=slots.get("plan") or activity.task,
        intent=thought.intent,
        used=used,
        transition=thought.transition,
        variables=thought.variables,
    )
    decision = _decision(me, texts or ["wait 1"], by, why, choice)
    if not decision.aside:
        decision = replace(
            decision, transition=thought.transition, variables=thought.variables, path=thought.path
        )
    return replace(
        decision,
        remarks=(Remark("fallback", f"Two bad replies ({problem}), so code decided."),)
        * bool(problem),
        recalled=tuple(
            (each.text, each.why) for each in (*thought.recalled, *used[len(thought.recalled) :])
        ),
        offered=tuple(thought.options),
    )
