"""Requests in talk: what is asked, whether it can be promised, and what a reply has promised."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.intention import Deed, Intention, Origin, Status, Verb
from kibitz.agents.protocol import RULE
from kibitz.agents.villager.character import Character
from kibitz.agents.villager.intentions import outcomes, pursuing, reading, wording
from kibitz.agents.villager.tasks import Tasks
from kibitz.games.village.world import COINS

_MOST_OPEN, _SMALL_FAVOUR, _MEETING_LASTS = 8, 5, 30
_CONSENTS = re.compile(
    r"(?i)\b(?<!not )(yes|aye|of course(?! not)|certainly(?! not)|gladly|very well|all ?right|sure"
    r"|no problem|here you (are|go)|i('ll| will| shall)(?! not| never| think| have to))\b"
)
_REFUSES = re.compile(
    r"(?i)^\W*(no|nay|never)[,.!]|\b(certainly not|of course not|i'd rather not"
    r"|i (can ?not|can't|won't|will not|shall not|refuse|must (decline|refuse))"
    r"(?! (be late|forget|let you|fail|wait|say no|refuse)))\b"
)


@dataclass(frozen=True)
class Request:
    intention: Intention
    """As it is if it is agreed to."""
    deed: Deed
    obstacle: str
    """Why it cannot be promised."""


def _setting(me: Character, other: str, **how: bool) -> wording.Setting:
    clock, here = me.game.state.clock, me.person.place
    return wording.Setting(me.game.world, me.key, other, clock, here, **how)


async def requests_in(
    me: Character, tasks: Tasks, heard: Record, *, is_whispered: bool
) -> list[Request]:
    """Only a person's line is worth a request to the model. What an agent retells asks nothing."""
    speaker = me.person.talks_to
    is_persons = me.state.heard_a_person
    text = (
        heard.text
        if is_persons
        else re.sub(r'(?s)(Have you heard\?|A message from|").*', "", heard.text)
    )
    model = await me.model() if is_persons else None
    setting = _setting(me, speaker, is_whispered=is_whispered)
    deeds, by_model = await reading.read(text, setting, model)
    hearers = [] if is_whispered else me.game.state.company(me.key)
    reader = me.model_name if by_model else RULE
    asked = Intention(
        heard.text, Origin.PROMISE, speaker, reader=reader, sources=heard.sources, hearers=hearers
    )
    requests = []
    for deed in deeds:
        like = asked
        if deed.verb is Verb.SECRET:
            deed, like = _with_earlier_lines(me, deed, asked, heard)
        why = _clash(me, deed) or pursuing.obstacle(me, tasks, deed)
        requests.append(Request(outcomes.formed(me, deed, like), deed, why))
    return requests


def _with_earlier_lines(
    me: Character, secret: Deed, asked: Intention, heard: Record
) -> tuple[Deed, Intention]:
    """A lone "keep that quiet" is about what came before, "keep a secret?" what follows."""
    has_content = len(content_words(secret.words)) > 1
    if re.search(r"(?i)\bkeep a secret\?", heard.text):
        return secret if has_content else replace(secret, words=""), asked
    if has_content and (wording.PLEA.search(heard.text) or len(wording.sentences(heard.text)) > 1):
        return secret, asked
    said = (note.record for note in me.mind.notes if note.record.who == heard.who)
    earlier = [each for each in said if each is not heard and each.time > heard.time - 1][-2:]
    words = " ".join([*(each.text for each in earlier), secret.words * has_content]).strip()
    turns = {
        turn + later for each in (*earlier, heard) for turn in each.sources for later in (0, 1)
    }
    hearers = [
        who
        for who in asked.hearers
        if all(who in me.mind.heard_by.get(e.topic, ()) for e in earlier)
    ]
    return replace(secret, words=words), replace(asked, sources=sorted(turns), hearers=hearers)


def _clash(me: Character, deed: Deed) -> str:
    others = [
        other for *_, other in outcomes.open_ones(me) if not other.is_standing and other != deed
    ]
    if len(others) >= _MOST_OPEN and not deed.is_standing:
        return "I have too much to do already."
    if not deed.is_appointment or deed.at is None:
        return ""
    free_at = me.game.state.clock if me.person.is_idle else me.person.free_at
    if free_at + pursuing.walk(me, me.person.place, deed.place) > deed.at + outcomes.EARLY:
        return "I cannot be there so soon."
    for other in others:
        if other.is_appointment and other.at is not None and other.place != deed.place:
            between = _MEETING_LASTS + pursuing.walk(me, other.place, deed.place)
            if abs(other.at - deed.at) < between:
                return "I am to be elsewhere then."
    return ""


def is_small_favour(me: Character, deed: Deed) -> bool:
    """What a character with no model agrees to."""
    if deed.verb not in (Verb.BRING, Verb.GET):
        return True
    price = 1 if deed.thing == COINS else me.game.world.items[deed.thing].price
    return price * deed.count <= max(_SMALL_FAVOUR, me.person.has.get(COINS, 0) // 4)


def plain_answer(line: str) -> bool | None:
    """Whether the words agree, if they plainly do or plainly do not."""
    consents, refuses = (bool(each.search(line)) for each in (_CONSENTS, _REFUSES))
    return None if consents == refuses else consents


def answered(request: Request, agrees: bool, why_not: str) -> Intention:
    if agrees and not request.obstacle:
        return request.intention
    return replace(request.intention, status=Status.REFUSED, why=request.obstacle or why_not)


def line_for(me: Character, intentions: list[Intention]) -> str:
    """What code says for it. A secret is not repeated."""
    lines = []
    for each in intentions:
        assert each.deed
        if each.status is Status.REFUSED:
            lines.append(f"I will not. {each.why}")
        elif each.deed.verb is Verb.SECRET:
            lines.append("I will tell nobody.")
        elif each.deed.verb is Verb.TELL:
            lines.append(f"I will tell {me.game.world.names[each.deed.person]}.")
        else:
            lines.append(f"I will {outcomes.in_words(me, each.deed, each.to)}.")
    return " ".join(dict.fromkeys(lines))


def volunteered(me: Character, line: str, listener: str) -> list[Intention]:
    """What its own words promise unasked, such as "I'll bring you an eel"."""
    known = {(d.verb, d.person, d.thing, d.place) for *_, d in outcomes.open_ones(me)}
    like = Intention(line, Origin.PROMISE, listener, reader=RULE)
    return [
        outcomes.formed(me, deed, like)
        for deed in wording.plain_deeds(line, _setting(me, listener, is_own=True))
        if (deed.verb, deed.person, deed.thing, deed.place) not in known
    ]


def record(me: Character, asker: Character, promise: Intention, turn: int) -> None:
    """Once the reply has been played. A meeting binds whoever asked for it too."""
    deed, asked_at = promise.deed, promise.sources
    assert deed
    if deed.verb is not Verb.SECRET:  # A request is no news to pass on.
        me.mind.notes = [
            replace(note, record=replace(note.record, topic=""))
            if note.record.sources == asked_at
            else note
            for note in me.mind.notes
        ]
    promise.sources = sorted({*asked_at, turn})
    outcomes.take_on(me, promise)
    if promise.is_open and deed.is_appointment and deed.person == asker.key:
        meeting = replace(deed, person=me.key)
        outcomes.take_on(asker, outcomes.formed(asker, meeting, replace(promise, to=me.key)))
