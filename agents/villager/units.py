"""A villager's decision units: recall, mood, intent, plan, reply and check."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import EPISODES
from kibitz.agents.memory.units import Fields, Unit
from kibitz.agents.models.replies import BadReply, sentence_schema, text_of, text_schema
from kibitz.agents.playbook import tree
from kibitz.agents.villager import speech
from kibitz.agents.villager.thought import ANSWER, CHAT, Thought
from kibitz.games.village.deeds import capital
from kibitz.games.village.parsing import mentioned
from kibitz.games.village.world import COINS

MOODS = ("calm", "cheerful", "curious", "wary", "annoyed", "sad")
NOTHING = "nothing"
_ASKS_FOR_WORK = re.compile(r"(?i)\b(quest|need|help|errand|job|favou?r)\b")
_ASKS_FOR_NEWS = re.compile(r"(?i)\b(news|new|gossip|rumou?rs?|heard)\b")
Reply = Mapping[str, Any]


def _one_of(choices: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


class Recall(Unit[Thought]):
    ends_a_request = True

    def fields(self, thought: Thought) -> Fields:
        listed = {"type": "array", "items": text_schema(70), "minItems": 1, "maxItems": 2}
        words = "one or two short questions to your own memory, whose answers you need now"
        return {"questions": (listed, words)} if thought.heard else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        given = reply.get("questions")
        asked = [text_of(each, 100) for each in given[:2]] if isinstance(given, list) else []
        thought.slots["questions"] = "\n".join(each for each in asked if speech.is_language(each))

    async def then(self, thought: Thought) -> None:
        about = (
            f"What do I know of {thought.me.game.world.names[thought.listener]}?"
            if thought.listener
            else ""
        )
        own = thought.slots.get("questions", "").split("\n")
        questions = list(dict.fromkeys(filter(None, [thought.heard or about, *own])))
        thought.slots["questions"] = "\n".join(questions)
        found = await thought.me.retriever.recall(questions) if questions else []
        thought.recalled = [
            each for each in found if not thought.heard or thought.heard not in each.text
        ]


class Reason(Unit[Thought]):
    """Always there: it reasons over what was recalled, and judges the playbook's transitions."""

    def fields(self, thought: Thought) -> Fields:
        tactics, words = (
            thought.me.tactics,
            {"holds": "the playbook's conditions", "variables": "those to change"},
        )
        schema = {} if thought.heard else tactics.schema(thought.facts)
        schema = {
            key: each for key, each in schema.items() if key != "variables" or each["properties"]
        }
        return {
            "reasoning": (
                sentence_schema(160),
                "one short sentence, to yourself: what you know that matters now",
            ),
            **{
                key: (each, words.get(key, "your tactic from now on"))
                for key, each in schema.items()
            },
        }

    def read(self, thought: Thought, reply: Reply) -> None:
        tactics, reasoning = thought.me.tactics, text_of(reply.get("reasoning"), 600)
        thought.slots["reasoning"] = reasoning
        if not thought.heard:
            thought.transition = tactics.read_transition(
                reply.get("tactic"), reasoning, thought.facts
            )
            thought.variables = tactics.read_variables(reply.get("variables"))
        self._walk(thought, reply.get("holds"))

    def by_rule(self, thought: Thought) -> None:
        thought.slots.pop("reasoning", None)
        thought.variables = {}
        thought.transition = None if thought.heard else thought.me.tactics.by_guards(thought.facts)
        self._walk(thought, None)

    def _walk(self, thought: Thought, holds: object) -> None:
        """The tree's choice is the intent, unless a later unit has another."""
        if thought.heard:
            asks = {"offer": _ASKS_FOR_WORK, CHAT: _ASKS_FOR_NEWS}
            wanted = (
                name
                for name, words in asks.items()
                if name in thought.options and words.search(thought.heard)
            )
            thought.slots["intent"] = next(wanted, ANSWER)
            return
        tactics, chosen = thought.me.tactics, list[str]()

        def attempt(name: str, save: bool) -> str:
            if chosen or name not in thought.options or not tactics.allows(thought.tactic, name):
                return tree.UNABLE
            chosen.append(name)
            return tree.YES

        walk = tactics.walk(
            thought.tactic,
            {**thought.facts, **thought.variables},
            attempt,
            holds,
            thought.variables,
        )
        thought.path, thought.variables = (
            walk.path,
            tactics.changed(walk.variables | thought.variables),
        )
        thought.slots["intent"] = [*chosen, "rest"][0]


class Mood(Unit[Thought]):
    def fields(self, thought: Thought) -> Fields:
        return {"mood": (_one_of(MOODS), "how you feel now")}

    def read(self, thought: Thought, reply: Reply) -> None:
        if (mood := text_of(reply.get("mood"), 20).lower()) in MOODS:
            thought.slots["mood"] = mood

    def by_rule(self, thought: Thought) -> None:
        is_wary = ("give", thought.listener) in thought.forbidden
        thought.slots["mood"] = (
            "wary" if is_wary else "curious" if thought.heard.endswith("?") else "calm"
        )


class Intent(Unit[Thought]):
    def fields(self, thought: Thought) -> Fields:
        words = "; ".join(f"{name}: {each.about}" for name, each in thought.options.items())
        return (
            {"intent": (_one_of(list(thought.options)), words)} if len(thought.options) > 1 else {}
        )

    def read(self, thought: Thought, reply: Reply) -> None:
        if (intent := text_of(reply.get("intent"), 20).lower()) not in thought.options:
            return
        if (
            not thought.heard
            and intent != "rest"
            and not thought.me.tactics.allows(thought.tactic, intent)
        ):
            raise BadReply(f"the tactic {thought.tactic} does not allow {intent}")
        if intent != thought.slots.get("intent"):
            thought.slots["intent"], thought.path = intent, {}


class Plan(Unit[Thought]):
    """A character can be talked into something."""

    def fields(self, thought: Thought) -> Fields:
        world = thought.me.game.world
        is_about_something = mentioned(world, [*world.places, *world.items], thought.heard)
        words = (
            'what you now decide to do afterwards, such as "go to the inn" or "get 2 ore", or ""'
        )
        return {"plan": (text_schema(60), words)} if is_about_something else {}

    def read(self, thought: Thought, reply: Reply) -> None:
        plan, tasks = text_of(reply.get("plan"), 120), thought.me.tasks
        pieces = tasks.pieces(plan) if speech.is_language(plan) else []
        thought.slots["plan"] = "; ".join(piece for piece in pieces if tasks.aim(piece))

    def by_rule(self, thought: Thought) -> None:
        thought.slots["plan"] = ""


class Answer(Unit[Thought]):
    def _giftable(self, thought: Thought) -> list[str]:
        has = [item for item, count in thought.me.person.has.items() if count and item != COINS]
        return [key for key, _ in mentioned(thought.me.game.world, has, thought.heard)]

    def fields(self, thought: Thought) -> Fields:
        if not thought.listener:
            return {}
        name, gifts = thought.me.game.world.names[thought.listener], self._giftable(thought)
        when = "" if thought.heard else "if you chat: "
        fields: Fields = {
            "say": (sentence_schema(220), f"{when}your own words to {name}, in your voice")
        }
        if gifts:
            fields["give"] = (
                _one_of([NOTHING, *gifts]),
                "what you hand over for free. Mostly nothing",
            )
        return fields

    def read(self, thought: Thought, reply: Reply) -> None:
        gift = text_of(reply.get("give"), 40).lower().replace(" ", "_")
        if gift not in ("", NOTHING, "none") and not thought.me.person.has.get(gift):
            raise BadReply(f"you have no {gift} to give")
        thought.slots["give"] = gift if thought.me.person.has.get(gift) and thought.heard else ""
        thought.slots["say"] = speech.as_spoken(thought, reply.get("say")) if thought.speaks else ""

    def by_rule(self, thought: Thought) -> None:
        thought.slots["give"], thought.slots["say"] = (
            "",
            self._line(thought) if thought.speaks else "",
        )

    def _line(self, thought: Thought) -> str:
        if thought.intent == CHAT and thought.news:
            return f"Have you heard? {capital(thought.news)}"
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
            return capital(best)[:380]
        sayings = me.profile.sayings or ["Is that so?" if thought.heard else "Good day to you."]
        return Random(f"{me.seat.seed}:{thought.turn}").choice(sayings)[:380]


class Check(Unit[Thought]):
    def read(self, thought: Thought, reply: Reply) -> None:
        if why := speech.objection(thought):
            raise BadReply(why)


_UNITS = {
    "recall": Recall,
    "mood": Mood,
    "intent": Intent,
    "plan": Plan,
    "reply": Answer,
    "check": Check,
}


def units_named(names: Sequence[str]) -> list[Unit[Thought]]:
    """The reasoning follows recall, or comes first."""
    units: list[Unit[Thought]] = [_UNITS[name]() for name in names]
    units.insert(names.index("recall") + 1 if "recall" in names else 0, Reason())
    return units
