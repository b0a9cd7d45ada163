"""A villager's decision units: recall, mood, intent, plan, reply and check.

Each reads working memory and writes to it. Units that follow each other share one request: a model
writes their fields in order, so each sees those before it.
"""

import re
from collections.abc import Sequence
from random import Random

from kibitz.agents.loop.agent import Reply, Schema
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
from kibitz.agents.villager.thought import ANSWER, CHAT, Thought
from kibitz.games.village.actions import capitalized
from kibitz.games.village.parsing import mentioned
from kibitz.games.village.world import COINS

MOODS = ("calm", "cheerful", "curious", "wary", "annoyed", "sad")
NOTHING = "nothing"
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
        return {"questions": list_schema(text_schema(70), 2, least=1)} if thought.heard else {}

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
        each for each in found if not thought.heard or thought.heard not in each.text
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
        is_wary = ("give", thought.listener) in thought.forbidden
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
            raise BadReply(f"the tactic {judgement.tactic} does not allow {intent}")
        if intent != thought.slots.get("intent"):
            thought.slots["intent"], judgement.path = intent, {}


class Planning(Unit):
    """A character can be talked into something."""

    def fields(self, thought: Thought) -> Schema:
        world = thought.me.game.world
        is_about_something = mentioned(world, [*world.places, *world.items], thought.heard)
        return {"plan": text_schema(60)} if is_about_something else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        plan, tasks = text_of(reply.get("plan"), 120), thought.me.tasks
        pieces = tasks.pieces(plan) if speech.is_language(plan) else []
        thought.slots["plan"] = "; ".join(piece for piece in pieces if tasks.aim(piece))

    def by_rule(self, thought: Thought) -> None:
        thought.slots["plan"] = ""


class Answer(Unit):
    def fields(self, thought: Thought) -> Schema:
        has = [item for item, count in thought.me.person.has.items() if count and item != COINS]
        gifts = [key for key, _ in mentioned(thought.me.game.world, has, thought.heard)]
        give = {"give": one_of([NOTHING, *gifts])} if gifts else {}
        return {"say": sentence_schema(220), **give} if thought.listener else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        gift = text_of(reply.get("give"), 40).lower().replace(" ", "_")
        if gift not in ("", NOTHING, "none") and not thought.me.person.has.get(gift):
            raise BadReply(f"you have no {gift} to give")
        thought.slots["give"] = gift if thought.me.person.has.get(gift) and thought.heard else ""
        thought.slots["say"] = speech.as_spoken(thought, reply.get("say")) if thought.speaks else ""

    def by_rule(self, thought: Thought) -> None:
        thought.slots |= {"give": "", "say": self._line(thought) if thought.speaks else ""}

    def _line(self, thought: Thought) -> str:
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
        ]
        best = max(told, key=lambda text: len(asked & content_words(text)), default="")
        if thought.heard.endswith("?") and thought.intent == ANSWER and asked & content_words(best):
            return capitalized(best)[:380]
        sayings = me.profile.sayings or ["Is that so?" if thought.heard else "Good day to you."]
        return Random(f"{me.runtime.seed}:{thought.number}").choice(sayings)[:380]


class Check(Unit):
    def read(self, thought: Thought, reply: Reply) -> None:
        if why := speech.objection(thought):
            raise BadReply(why)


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
