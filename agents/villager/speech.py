"""What may be a line of dialogue, and whether a character can say it."""

import re

from kibitz.agents.memory.guide import content_words
from kibitz.agents.models.replies import BadReply, text_of
from kibitz.agents.villager.intentions import secrets
from kibitz.agents.villager.perception import conveys, news_of
from kibitz.agents.villager.thought import ANSWER, CHAT, Thought
from kibitz.games.village.parsing import LONGEST_LINE, mentioned
from kibitz.games.village.world import COINS

_MACHINE_TALK = re.compile(
    r"(?i)[{}<>]|^\W*(\w*error|exception|traceback|null|none|undefined|n/a)\b\W*(:|$|\()|\bjson\b"
    r"|\b(as an ai|language model|internal server error|timed out|rate limit|status code)\b"
)
_HANDS_OVER = re.compile(
    r"(?i)\b(here(,| is|'s| are)|take (this|these|my|an?|it)|give you|have (this|my))\b"
)
_SAME = 0.8
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")


def is_language(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", text)) and not _MACHINE_TALK.search(text)


def as_spoken(thought: Thought, given: object) -> str:
    name = re.escape(thought.me.profile.name)
    line = re.sub(rf"(?i)^{name}( says| said)?: *", "", text_of(given, LONGEST_LINE - 2)).strip(
        '" '
    )
    if not is_language(line):
        raise BadReply('"say" must be words that you speak')
    if line.lower().strip(".?! ") == thought.heard.lower().strip(".?! "):
        raise BadReply("that only repeats what was said to you. Answer it")
    if re.match(rf"(?i)(as )?{name} \w+(ed|s|id)\b|your own words", line):
        raise BadReply('"say" must be your very words, and no story about you')
    if thought.heard and thought.intent == CHAT and not conveys(line, thought.news):
        thought.slots["intent"] = ANSWER  # Its news can wait.
    if thought.intent == CHAT and thought.news:
        # Or it would try again at every meeting, and the rumour would never travel.
        if not conveys(line, thought.news):
            raise BadReply(f"that does not tell your news: {thought.news}")
    elif not thought.heard.endswith("?") and not thought.requests and _is_stale(thought, line):
        raise BadReply("that has just been said. Say something new")
    return line


def _is_stale(thought: Thought, line: str) -> bool:
    said = [note.record.text for note in thought.me.mind.notes if note.record.who]
    return any(conveys(line, text, _SAME) and conveys(text, line, _SAME) for text in said)


def objection(thought: Thought) -> str:
    """Against the character's knowledge, and the world's rules as they follow for it."""
    me, line, world = thought.me, thought.slots.get("say", ""), thought.me.game.world
    if thought.slots.get("give") and ("give", thought.listener) in thought.tasks.forbidden:
        return f"you would never give anything to {world.names[thought.listener]}"
    to_fetch = {each.deed.thing for each in thought.requests if not each.obstacle}
    for sentence in re.split(r"[.!?]", line):
        for item, _ in (
            mentioned(world, [*world.items, COINS], sentence)
            if _HANDS_OVER.search(sentence)
            else ()
        ):
            if not me.person.has.get(item) and item not in to_fetch:
                return f"you have no {world.names.get(item, item)} to hand over"
    bystanders = {*thought.hearers}
    if secrets.is_withheld(me, bystanders, line):
        return "that gives away a secret"
    for _, record in news_of(me.mind):
        is_out = bystanders <= {*me.mind.heard_by.get(record.topic, ())}
        if record.secret and not is_out and conveys(line, record.text, 0.5):
            return "that gives away a secret"
    known = content_words(thought.prompt)
    strange = [name for name in _NAME.findall(line) if content_words(name) - known]
    return f"you know of no {strange[0]}. Keep to what you know" if strange else ""
