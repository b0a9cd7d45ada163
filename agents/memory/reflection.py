"""Reflection: working memory is sifted into episodes and facts, each with its source turns."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from kibitz.agents.memory.atoms import Atom, parse_atom, term_for
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.mind import EPISODES, Mind, Note
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, list_schema, object_schema, text_of, text_schema
from kibitz.agents.prompts import render
from kibitz.saves.turn import Message

_WORTH_KEEPING, _MOST_NOTES, _NOTES_KEPT = 0.2, 16, 4
_RAISED, _LOWERED, _SURELY_MATTERS = 0.2, 0.6, 0.5
_MOST_FACTS, _REPLY_TOKENS, _LATEST = 2, 160, 200
_TRIPLE = ("subject", "relation", "object")


def add_note(mind: Mind, note: Note) -> None:
    """If working memory is full, it reflects first."""
    if len(mind.notes) >= _MOST_NOTES:
        reflect(mind, keep=_NOTES_KEPT)
    mind.notes.append(note)


def reflect(mind: Mind, notes: Sequence[Note] | None = None, *, keep: int) -> str:
    """By rule. `notes` are the fresh ones as a model has weighed them. Returns what came of it."""
    notes, last = mind.fresh_notes if notes is None else notes, mind.last_episode
    latest = map(str, range(max(last - _LATEST, 0) + 1, last + 1))
    known = {each.topic or each.text: key for key in latest if (each := mind.episodes.get(key))}
    episodes = facts = 0
    for note in notes:
        record = note.record
        for atom, words in note.facts.items():
            mind.believe(parse_atom(atom), replace(record, text=words, who="", scene="", topic=""))
            facts += 1
        twin = known.get(record.topic or record.text)
        if twin and mind.remembers(mind.episodes[twin]):
            mind.strengthen(EPISODES, twin)
        elif record.importance >= _WORTH_KEEPING:
            known[record.topic or record.text] = mind.add_episode(record)
            episodes += 1
    mind.notes = [Note(note.record, stored=True) for note in mind.notes[-keep:]] if keep else []
    return f"{mind.title} reflects on {len(notes)} notes. Kept: episodes {episodes}, facts {facts}."


def _fact_in(
    given: object, notes: Sequence[Note], reserved: Collection[str]
) -> tuple[int, Atom] | None:
    """With the note that it comes from. One that no note bears out is passed over."""
    if not isinstance(given, dict):
        return None
    subject, relation, thing = (text_of(given.get(key), 40) for key in _TRIPLE)
    name, first, second = terms = [term_for(each) for each in (relation, subject, thing)]
    about = content_words(f"{subject} {thing}")
    if not all(terms) or len({*terms}) < 3 or len(about) < 2:
        return None
    if not name[0].isalpha() or name in reserved:
        return None
    for at, note in enumerate(notes):
        if about <= content_words(note.record.in_full) and not note.record.text.endswith("?"):
            return at, Atom(name, (first, second))
    return None


def _weighed(
    reply: Mapping[str, Any], notes: Sequence[Note], reserved: Collection[str]
) -> list[Note]:
    """The model moves an importance, but cannot drop what plainly matters."""
    matter, facts = reply.get("matter"), reply.get("facts") or []
    if not isinstance(matter, list) or not isinstance(facts, list):
        raise BadReply('"matter" and "facts" must be lists')
    weighed = []
    for number, note in enumerate(notes, 1):
        importance = note.record.importance
        if number in matter:
            importance = min(importance + _RAISED, 1.0)
        elif importance < _SURELY_MATTERS:
            importance *= _LOWERED
        weighed.append(replace(note, record=replace(note.record, importance=round(importance, 2))))
    for at, atom in filter(None, (_fact_in(each, notes, reserved) for each in facts[:_MOST_FACTS])):
        weighed[at] = replace(weighed[at], facts=weighed[at].facts | {str(atom): atom.in_words()})
    return weighed


async def reflect_with(
    model: Asker, start: Sequence[Message], mind: Mind, reserved: Collection[str], *, keep: int
) -> str:
    """`reserved` predicates are not the model's to state. After a bad reply, rule decides."""
    notes, budget = mind.fresh_notes, await model.budget()
    room = max(budget.spare(start, _REPLY_TOKENS + 200) // len(notes), 12)
    lines = [budget.clip(note.record.in_full, min(room, 80)) for note in notes]
    numbers = {"type": "integer", "enum": list(range(1, len(notes) + 1))}
    fact = object_schema(dict.fromkeys(_TRIPLE, text_schema(24)))
    schema = object_schema(
        {
            "matter": list_schema(numbers, 4),
            "facts": list_schema(fact, _MOST_FACTS),
        }
    )
    request = Message("user", render("memory/reflect", notes=lines, most=_MOST_FACTS), "reflect")
    read = partial(_weighed, notes=notes, reserved=reserved)
    try:
        weighed = await model.ask("reflect", [*start, request], schema, _REPLY_TOKENS, read)
    except BadReply:
        weighed = notes
    return reflect(mind, weighed, keep=keep)
