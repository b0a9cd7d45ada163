"""What a character takes in: only what it saw, or was told."""

import re
from collections.abc import Iterator

from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.forgetting import Trace
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import EPISODES, FACTS, Mind
from kibitz.agents.memory.recollecting import Lore
from kibitz.agents.memory.reflecting import reflect
from kibitz.agents.memory.working import Note, Working
from kibitz.agents.villager.lore import common_knowledge
from kibitz.games.village.life import Event, Life
from kibitz.games.village.world import World, time_in_words

NEWS = 0.45
"""From this importance on, a thing is worth passing on."""
_SEEN = {"go": 0.1, "leave": 0.1, "give": 0.4, "reward": 0.5, "offer": 0.4, "accept": 0.3}
_TO_ONESELF = 0.25
_PRESSING = re.compile(
    r"(?i)\b(remember|secret|important|have you heard|promise|danger\w*|stole\w*|dead|died|kill\w*"
    r"|fire|treasure|gold|my name)\b"
)
_SECRET = re.compile(r"(?i)\b(secret|between us|(do not|don't|never) tell|tell no(body| one))\b")
_SMALL_TALK, _RETOLD = 0.2, 0.95


def conveys(line: str, text: str, share: float = 0.6) -> bool:
    words = content_words(re.sub(r"(?i)have you heard|this is a secret|remember this", "", text))
    return len(words & content_words(line)) >= max(2, share * len(words))


def news_of(mind: Mind) -> Iterator[tuple[str, Trace]]:
    """What it could pass on, secrets too. One still in working memory has no key."""
    yield from (("", note.trace) for note in Working(mind).fresh if note.trace.topic)
    for key, stored in mind.part(EPISODES).items():
        if "topic" in stored and (trace := mind.trace(EPISODES, key)).is_in_reach(
            mind.now, mind.rate
        ):
            yield key, trace


def seed(mind: Mind, world: World, lore: Lore) -> None:
    character, now = world.characters[mind.name], mind.now
    for key, value in (("title", character.name), ("rate", character.forgetting)):
        mind.state.set(mind.at(key), value)
    for atom in common_knowledge(world):
        mind.believe(
            atom, Trace(atom.in_words(lore.wording, lore.names), now, pinned=True, sources=[0])
        )
    for at, known in enumerate(character.knows):
        secret = known.secret
        trace = Trace(
            known.says,
            now,
            known.importance,
            [0],
            pinned=secret,
            secret=secret,
            topic=f"{mind.name}.{at}",
        )
        mind.keep(trace)
        if known.fact:
            mind.believe(parse_atom(known.fact), trace)


def note(mind: Mind, noted: Note) -> None:
    if (working := Working(mind)).is_full:
        reflect(working)
    working.add(noted)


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
    for _, trace in news_of(speaker):
        if conveys(line, trace.text):
            return round(max(trace.importance * _RETOLD, NEWS), 2), trace.topic, facts
    if not is_a_persons or len(content_words(line)) < 2:
        return _SMALL_TALK, "", facts
    importance = 0.85 if _PRESSING.search(line) else 0.6 if len(content_words(line)) > 3 else 0.4
    return importance, f"turn.{turn}" * (importance >= NEWS), facts


def _seen_facts(event: Event, life: Life, who: str) -> Iterator[Atom]:
    if event.verb in ("go", "leave") and event.actor != who:
        yield Atom("at", (event.actor, event.thing))
    elif event.verb == "go":
        yield from (Atom("at", (other, event.place)) for other in life.company(who))
    if (event.verb in ("go", "drop") and event.actor == who) or event.verb == "drop":
        yield from (
            Atom("lies", (item, event.place)) for item, n in life.lying[event.place].items() if n
        )


def take_in(minds: dict[str, Mind], world: World, lore: Lore, life: Life, turn: int) -> None:
    for event in life.events:
        if event.verb in ("wait", "work", "sleep", "stay") or not event.witnesses:
            continue
        is_speech, actor = event.verb in ("say", "whisper"), minds[event.actor]
        importance, topic, told = _SEEN.get(event.verb, 0.2), "", dict[str, str]()
        if is_speech:
            importance, topic, told = _said(event, actor, turn, event.actor == life.played)
        when = time_in_words(life.clock).partition(",")[0]
        for who in event.witnesses:
            mind, is_mine = minds[who], who in (event.actor, event.other)
            where = f" (at {world.names[event.place]})" * (
                not is_speech and event.verb not in ("go", "leave")
            )
            trace = Trace(
                event.words if is_speech else event.text + where,
                mind.now,
                importance
                + _TO_ONESELF * (is_mine and event.verb in ("give", "reward", "offer", "accept")),
                [turn],
                who=world.names[event.actor] * is_speech,
                scene=f"{event.place} {life.clock // 120}",
                when=when,
                secret=is_speech and bool(_SECRET.search(event.words)),
                topic=topic or f"turn.{turn}" * (event.verb == "reward"),
            )
            facts = told | {
                str(a): a.in_words(lore.wording, lore.names) for a in _seen_facts(event, life, who)
            }
            if event.verb == "take":
                mind.state.delete(mind.at(FACTS, f"lies({event.thing},{event.place})"))
            note(mind, Note(trace, facts))
            if trace.topic:
                heard = mind.get("heard_by", trace.topic, default=[])
                mind.state.set(mind.at("heard_by", trace.topic), sorted({*heard, *event.witnesses}))
