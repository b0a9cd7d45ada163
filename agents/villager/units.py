"""A villager's decision units: recall, mood, intent, plan, reply and check.

Each reads working memory and writes to it. Units that follow each other share one request: a model
writes their fields in order, so each sees those before it.
"""

import re
from collections.abc import Sequence
from random import Random

from kibitz.agents.loop.agent import Reply, Schema
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import EPISODES
from kibitz.agents.models.replies import (
    BadReply,
    list_schema,
    one_of,
    sentence_schema,
    text_of,
    text_schema,
)
from kibitz.agents.villager import speech
from kibitz.agents.villager.intentions import promising
from kibitz.agents.villager.thought import ANSWER, CHAT, Thought
from kibitz.games.village.actions import capitalized
from kibitz.games.village.parsing import mentioned

MOODS = ("calm", "cheerful", "curious", "wary", "annoyed", "sad")
NOTHING, YES, NO = "nothing", "yes", "no"
_TOO_MUCH, _LONGEST_BY_RULE = "That is too much to ask.", 380
_ASKS_FOR_WORK = re.compile(r"(?i)\b(quest|need|help|errand|job|favou?r)\b")
_ASKS_FOR_NEWS = re.compile(r"(?i)\b(news|new|gossip|rumou?rs?|heard)\b")


class Unit:
    def fields(self, thought: Thought) -> Schema:
        return {}

    def read(self, thought: Thought, reply: Reply) -> None:
        """May raise `BadReply`, which has the whole request made again."""

    def by_rule(self, thought: Thought) -> None:
        """In place of `read`: with no model, or after bad replies."""


class Recall(Unit):
    def fields(self, thought: Thought) -> Schema:
        is_worth_it = thought.heard and not thought.requests
        return {"questions": list_schema(text_schema(70), 2, least=1)} if is_worth_it else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        given = reply.get("questions")
        asked = [text_of(each, 100) for each in given[:2]] if isinstance(given, list) else []
        thought.slots["questions"] = "\n".join(each for each in asked if speech.is_language(each))


async def search_memory(thought: Thought) -> None:
    name = thought.me.game.world.names.get(thought.listener)
    first = thought.heard or (name and f"What do I know of {name}?")
    own = thought.slots.get("questions", "").split("\n")
    questions = list(dict.fromkeys(filter(None, [first, *own])))
    thought.slots["questions"] = "\n".join(questions)
    found = await thought.me.retriever.recall(questions) if questions else []
    thought.recalled = [
        each
        for each in found
        if not thought.heard or thought.heard not in each.text
        if thought.may_show(
            thought.me.mind.records(each.part)[each.key]
            if each.part
            else Record(each.text, secret=each.secret)
        )
    ]


def usual_intent(thought: Thought) -> str:
    """What was asked for, or else the tree's choice. It stands unless a unit has another."""
    options, judgement = thought.options, thought.judgement
    if not thought.heard:
        return judgement.first(lambda name: name in options and judgement.allows(name)) or "rest"
    asks = {"offer": _ASKS_FOR_WORK, CHAT: _ASKS_FOR_NEWS}
    wanted = (name for name in asks if name in options and asks[name].search(thought.heard))
    return next(wanted, ANSWER)


class Mood(Unit):
    def fields(self, thought: Thought) -> Schema:
        return {"mood": one_of(MOODS)}

    def read(self, thought: Thought, reply: Reply) -> None:
        if (mood := text_of(reply.get("mood"), 20).lower()) in MOODS:
            thought.slots["mood"] = mood

    def by_rule(self, thought: Thought) -> None:
        is_wary = ("give", thought.listener) in thought.tasks.forbidden
        thought.slots["mood"] = (
            "wary" if is_wary else "curious" if thought.heard.endswith("?") else "calm"
        )


class Intent(Unit):
    def fields(self, thought: Thought) -> Schema:
        return {"intent": one_of(thought.options)} if len(thought.options) > 1 else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        if (intent := text_of(reply.get("intent"), 20).lower()) not in thought.options:
            return
        judgement = thought.judgement
        if not thought.heard and intent != "rest" and not judgement.allows(intent):
            # It was on offer because the playbook can go to a tactic that allows it.
            tactics = thought.me.tactics
            allowing = (t for t in tactics.choices(thought.facts) if tactics.allows(t, intent))
            judgement.read({**reply, "tactic": next(allowing)})
        if intent != thought.slots.get("intent"):
            thought.slots["intent"], judgement.path = intent, {}


class Planning(Unit):
    """It agrees to what it is asked, or refuses. What it cannot do is not put to it."""

    def fields(self, thought: Thought) -> Schema:
        is_open = any(not each.obstacle for each in thought.requests)
        return {"agree": one_of((YES, NO))} if is_open else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        agrees = reply.get("agree") is True or text_of(reply.get("agree"), 9).lower() == YES
        why = thought.slots.get("reasoning", "")
        thought.promises = [promising.answered(each, agrees, why) for each in thought.requests]

    def by_rule(self, thought: Thought) -> None:
        thought.promises = [
            promising.answered(each, promising.is_small_favour(thought.me, each.deed), _TOO_MUCH)
            for each in thought.requests
        ]


def bind_words(thought: Thought) -> bool:
    """What it says counts for more than what it has decided. False if code must speak for it."""
    me, line = thought.me, thought.slots.get("say", "")
    if not thought.requests:
        may_promise = line and not thought.slots.get("give") and "plan" in me.profile.units
        thought.promises = promising.volunteered(me, line, thought.listener) if may_promise else []
        return True
    # "I won't tell" is no refusal.
    is_to_act = not any(each.deed.is_standing for each in thought.requests)
    agrees = promising.plain_answer(line)
    if agrees or (agrees is False and is_to_act):
        thought.promises = [promising.answered(each, agrees, line) for each in thought.requests]
    if not line or (agrees is not False and any(each.obstacle for each in thought.requests)):
        thought.slots["say"] = promising.line_for(me, thought.promises)[:_LONGEST_BY_RULE]
        return False
    return True


class Answer(Unit):
    def _gifts(self, thought: Thought) -> list[str]:
        """Those spoken of that it can hand over. What is asked for goes by a promise instead."""
        world, tasks = thought.me.game.world, thought.tasks
        named = [] if thought.requests else mentioned(world, world.items, thought.heard)
        return [
            key for key, _ in named if not tasks.dry_run("", [f"give {key} to {thought.listener}"])
        ]

    def fields(self, thought: Thought) -> Schema:
        give = {"give": one_of([NOTHING, *gifts])} if (gifts := self._gifts(thought)) else {}
        return {"say": sentence_schema(220), **give} if thought.listener else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        gift = text_of(reply.get("give"), 40).lower().replace(" ", "_")
        thought.slots["give"] = gift if gift in self._gifts(thought) else ""
        thought.slots["say"] = speech.as_spoken(thought, reply.get("say")) if thought.speaks else ""

    def by_rule(self, thought: Thought) -> None:
        thought.slots |= {"give": "", "say": self._line(thought) if thought.speaks else ""}

    def _line(self, thought: Thought) -> str:
        if thought.promises:
            return promising.line_for(thought.me, thought.promises)[:_LONGEST_BY_RULE]
        if thought.intent == CHAT and thought.news:
            return f"Have you heard? {capitalized(thought.news)}"
        me, asked = thought.me, content_words(thought.heard)
        told = [
            (
                each.text.split(": ", 1)[-1]
                if each.part == EPISODES and each.text[:4] == "Day "
                else each.text
            )
            for each in thought.recalled
            if not each.secret
            and not each.text.rstrip('"').endswith("?")
            and not each.key.startswith("forbidden")
        ]
        told += [
            note.record.in_full
            for note in me.mind.fresh_notes
            if note.record.topic and not note.record.secret and note.record.text != thought.heard
            if not thought.withholds(note.record)
        ]
        best = max(told, key=lambda text: len(asked & content_words(text)), default="")
        if thought.heard.endswith("?") and thought.intent == ANSWER and asked & content_words(best):
            return capitalized(best)[:_LONGEST_BY_RULE]
        sayings = me.profile.sayings or ["Is that so?" if thought.heard else "Good day to you."]
        return Random(f"{me.runtime.seed}:{thought.number}").choice(sayings)[:_LONGEST_BY_RULE]


class Check(Unit):
    def read(self, thought: Thought, reply: Reply) -> None:
        if not (why := speech.objection(thought)):
            return
        answers = list(zip(thought.requests, thought.promises, strict=False))
        if not answers or not all(asked.obstacle or said.is_agreed for asked, said in answers):
            raise BadReply(why)
        thought.slots["say"] = ""  # Its decision stands, and code has words for that.


_UNITS = {
    "recall": Recall,
    "mood": Mood,
    "intent": Intent,
    "plan": Planning,
    "reply": Answer,
    "check": Check,
}


def units_named(names: Sequence[str]) -> tuple[list[Unit], list[Unit]]:
    """Those up to recall, which have a request of their own, and the rest."""
    units = [_UNITS[name]() for name in names]
    split = names.index("recall") + 1 if "recall" in names else 0
    return units[:split], units[split:]
