"""What a character takes in: only what it saw, or was told."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kibitz.agents.memory.atoms import parse_atom
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import FACTS, Mind, Note
from kibitz.agents.memory.reflection import add_note
from kibitz.agents.memory.retrieval import WorldRules
from kibitz.agents.villager import beliefs
from kibitz.agents.villager.knowledge import common_knowledge
from kibitz.games.village.actions import capitalized
from kibitz.games.village.state import Event, VillageState
from kibitz.games.village.world import World, time_in_words

NEWS = 0.45
"""From this importance on, a thing is worth passing on."""
_SEEN = {"go": 0.1, "leave": 0.1, "give": 0.4, "reward": 0.5, "offer": 0.4, "accept": 0.3}
_PERSONAL, _TO_ONESELF = ("give", "reward", "offer", "accept"), 0.25
_PRESSING = re.compile(
    r"(?i)\b(remember|secret|important|have you heard|promise|danger\w*|stole\w*|dead|died|kill\w*"
    r"|fire|treasure|gold|my name)\b"
)
_SECRET = re.compile(r"(?i)\b(secret|between us|(do not|don't|never) tell|tell no(body| one))\b")
_SMALL_TALK, _RETOLD = 0.2, 0.95


def _carried(line: str, text: str) -> float:
    """The share of the text's words that the line has."""
    words = content_words(re.sub(r"(?i)have you heard|this is a secret|remember this", "", text))
    shared = len(words & content_words(line))
    return shared / len(words) if shared > 1 else 0


def conveys(line: str, text: str, share: float = 0.6) -> bool:
    return _carried(line, text) >= share


def news_of(mind: Mind) -> Iterator[tuple[str, Record]]:
    """What it could pass on, secrets too. One still in working memory has no key."""
    yield from (("", note.record) for note in mind.fresh_notes if note.record.topic)
    for key, record in mind.episodes.items():
        if record.topic and mind.remembers(record):
            yield key, record


def seed(mind: Mind, world: World, rules: WorldRules) -> None:
    character, now = world.characters[mind.name], mind.now
    mind.title, mind.rate = capitalized(character.name), character.forgetting
    for atom in common_knowledge(world):
        mind.believe(atom, Record(rules.in_words(atom), now, pinned=True, sources=[0]))
    for at, known in enumerate(character.knows):
        secret = known.secret
        record = Record(
            known.says,
            now,
            known.importance,
            [0],
            pinned=secret,
            secret=secret,
            topic=f"{mind.name}.{at}",
        )
        mind.add_episode(record)
        if known.fact:
            mind.believe(parse_atom(known.fact), record)


def _said(
    event: Event, speaker: Mind, turn: int, is_a_persons: bool
) -> tuple[float, str, dict[str, str]]:
    """Its importance, topic and facts. A character's chatter is news only if it retells some."""
    line, numbers = event.words, set(re.findall(r"\d+", event.words))
    facts = {
        key: fact.text
        for key, fact in speaker.in_reach(FACTS).items()
        if fact.topic
        and conveys(line, fact.text, 0.8)
        and numbers >= {*re.findall(r"\d+", fact.text)}
    }
    if line.rstrip().endswith("?") and not re.search(r"[.!]", line):
        return _SMALL_TALK, "", {}
    known = (record for _, record in news_of(speaker))
    source = max(
        known, key=lambda record: _carried(line, speaker.blurred(record, record.text)), default=None
    )
    if source and conveys(line, speaker.blurred(source, source.text)):
        return round(max(source.importance * _RETOLD, NEWS), 2), source.topic, facts
    if not is_a_persons or len(content_words(line)) < 2:
        return _SMALL_TALK, "", facts
    importance = 0.85 if _PRESSING.search(line) else 0.6 if len(content_words(line)) > 3 else 0.4
    return importance, f"turn.{turn}" * (importance >= NEWS), facts


def _sight(event: Event, world: World, village: VillageState, mind: Mind, turn: int) -> None:
    """What a witness learns of where people and things are."""
    is_own = event.actor == mind.name
    if event.verb in ("take", "drop") or (event.verb == "go" and is_own):
        beliefs.look_around(mind, village, event.place, turn)
    elif event.verb in ("go", "leave"):
        beliefs.see_person(mind, event.actor, event.thing, turn)
    elif event.words and not is_own:
        beliefs.take_word(mind, world, event.words, turn)


def _record_of(event: Event, actor: Mind, world: World, village: VillageState, turn: int) -> Note:
    """As a bystander has it."""
    when, scene = (
        time_in_words(village.began).partition(",")[0],
        f"{event.place} {village.began // 120}",
    )
    record = Record(
        event.text, actor.now, _SEEN.get(event.verb, 0.2), [turn], scene=scene, when=when
    )
    if event.verb in ("say", "whisper"):
        importance, topic, facts = _said(event, actor, turn, event.actor == village.played)
        secret, who = bool(_SECRET.search(event.words)), world.names[event.actor]
        said = replace(
            record, text=event.words, importance=importance, who=who, secret=secret, topic=topic
        )
        return Note(said, facts)
    if event.verb not in ("go", "leave"):
        record = replace(
            record,
            text=f"At {world.names[event.place]}, {event.text}".replace(", The ", ", the ", 1),
        )
    return Note(replace(record, topic=f"turn.{turn}" * (event.verb == "reward")))


def take_in(minds: dict[str, Mind], world: World, village: VillageState, turn: int) -> None:
    for event in village.events:
        if event.verb == "leave":
            beliefs.look_around(minds[event.actor], village, event.place, turn)
        if event.verb in ("wait", "work", "sleep", "stay") or not event.witnesses:
            continue
        noted = _record_of(event, minds[event.actor], world, village, turn)
        for mind in (minds[who] for who in event.witnesses):
            record = noted.record
            _sight(event, world, village, mind, turn)
            if mind.name in (event.actor, event.other) and event.verb in _PERSONAL:
                record = replace(record, importance=record.importance + _TO_ONESELF)
            add_note(mind, Note(record, noted.facts))
            if record.topic:
                heard = mind.heard_by.get(record.topic, ())
                mind.heard_by[record.topic] = sorted({*heard, *event.witnesses})
