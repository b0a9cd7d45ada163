"""What a mind holds, as lines to list and as the details of one."""

from collections.abc import Iterator
from dataclasses import dataclass

from textual.content import Content

from kibitz.agents.adventure.world.world import Skill as Route
from kibitz.agents.memory.forgetting import DETAILS, OUT_OF_REACH, Record
from kibitz.agents.memory.intention import Intention, Origin, Status
from kibitz.agents.memory.mind import EPISODES, FACTS, INTENTIONS, MINDS, SKILLS, Mind, Skill
from kibitz.agents.playbook.tactics import Position
from kibitz.agents.protocol import RULE
from kibitz.agents.villager.state import Agenda, state_of
from kibitz.games.village.world import time_in_words
from kibitz.screens.curve import bar, curve
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, lines, styled

NOW = "now"
TITLES = {EPISODES: "Episodes", FACTS: "Facts", SKILLS: "Skills", NOW: "Now", INTENTIONS: "To do"}
_DAYS_AHEAD = 7
_SIGNS = {
    Status.UNREAD: ("…", MUTED),
    Status.WAITING: ("○", COOL),
    Status.UNDER_WAY: ("▸", LIT),
    Status.STANDING: ("◆", LIT),
    Status.KEPT: ("✓", GOOD),
    Status.DROPPED: ("✗", BAD),
    Status.REFUSED: ("≠", WARN),
    Status.CANCELLED: ("–", MUTED),
    Status.NOT_UNDERSTOOD: ("?", MUTED),
}
_ORIGINS = {Origin.NOTE: "From your note", Origin.HINT: "From your hint", Origin.TYPED: "You typed"}


@dataclass(frozen=True)
class Entry:
    key: str
    words: str
    sign: Content
    source: str = ""
    """What an edit starts from. Empty if it cannot be changed."""
    about: str = ""
    record: Record | None = None
    status: Content | None = None


def parts_of(mind: Mind) -> list[str]:
    """Only a character has intentions."""
    return [part for part in TITLES if part != INTENTIONS or state_of(mind).persona]


def _status(mind: Mind, record: Record) -> tuple[str, str]:
    if record.pinned:
        return "pinned", LIT
    if not mind.remembers(record):
        return "out of reach", BAD
    lost = [name for name, _ in DETAILS[: mind.details_lost(record)]]
    return (f"fading: it has lost {', '.join(lost)}", WARN) if lost else ("clear", GOOD)


def _records(mind: Mind, part: str, wanted: list[str]) -> Iterator[Entry]:
    for key, record in reversed(mind.records(part).items()):
        if all(word in f"{key} {record.who} {record.text}".lower() for word in wanted):
            strength = bar(record.strength(mind.now, mind.rate) ** 0.5, 3).replace(" ", "·")
            gauge = styled("◆  " if record.pinned else strength, _status(mind, record)[1])
            source = key if part == FACTS else record.text
            yield Entry(key, record.in_full, gauge, source, record=record)


def _skill(key: str, skill: Skill) -> Entry:
    text = f"{skill.task}: {'; '.join(skill.steps)}"
    by = {"model": "the model", "search": "a search by code"}.get(skill.by, skill.by)
    about = f"Composed by {by}, at turn {skill.turn}."
    return Entry(key, text, styled(f"{skill.uses:>2}×", COOL), text, about)


def _intention(mind: Mind, key: str, intention: Intention) -> Entry:
    (sign, style), words = _SIGNS[intention.status], intention.words or intention.said
    names = mind.shared.wording[-1] if mind.shared.wording else {}
    origin = _ORIGINS.get(intention.origin) or f"In talk with {names.get(intention.to)}"
    about = f'{origin}, {time_in_words(intention.made).lower()}: "{intention.said}"'
    about += f" Read by {intention.reader}." * (intention.reader != RULE)
    status = styled(intention.status.value, style) + styled(
        f" · {intention.why}" * bool(intention.why)
    )
    return Entry(
        key, words, styled(sign, style), words, about * bool(intention.deed), status=status
    )


def _working_memory(mind: Mind) -> Iterator[Entry]:
    character = state_of(mind)
    agenda = character.intended or character.agenda or Agenda("", 0)
    slots = {
        "persona": character.persona,
        "tactic": mind.state.model(Position, MINDS, mind.name).tactic.now,
        "task": agenda.task,
        "steps": "; ".join([*agenda.steps, *(agenda.subtasks or ())]),
        **mind.slots,
    }
    for part, text in mind.files.items():
        if text:
            yield Entry(part, f"Its {part} file", styled(" ✎ ", LIT), text, text)
    for name, value in slots.items():
        if value:
            yield Entry(name, f"{name}: {' | '.join(value.splitlines())}", styled(" • ", COOL))
    for at, note in enumerate(reversed(mind.notes)):
        importance = f"Importance {note.record.importance:g}."
        about = "It has been reflected on." if note.stored else importance
        yield Entry(f"note {at}", note.record.in_full, styled(" ~ ", MUTED), about=about)


def _others(mind: Mind, part: str) -> Iterator[Entry]:
    """Those that do not fade."""
    if part == FACTS:
        for key, words in mind.inferred.items():
            about = f"{key} follows from the world's rules and what it knows."
            yield Entry(key, words, styled(" ∴ ", COOL), about=about)
    elif part == SKILLS:
        yield from (_skill(key, skill) for key, skill in reversed(mind.skills.items()))
        # Not through `World`: other kinds of game use some of its keys in their own way.
        for key in mind.state.get((SKILLS,), {}):
            route = mind.state.model(Route, SKILLS, key)
            yield Entry(key, route.name, styled(" ↻ ", COOL), about="A route that scored.")
    elif part == INTENTIONS:
        latest = reversed(mind.intentions.items())
        open_first = sorted(latest, key=lambda each: (not each[1].is_open, not each[1].deed))
        yield from (_intention(mind, key, each) for key, each in open_first)
    elif part == NOW:
        yield from _working_memory(mind)


def entries(mind: Mind, part: str, query: str) -> Iterator[Entry]:
    """The latest first. Each has all the query's words."""
    wanted = query.lower().split()
    yield from (
        each for each in _others(mind, part) if all(w in each.words.lower() for w in wanted)
    )
    if part in (EPISODES, FACTS):
        yield from _records(mind, part, wanted)


def _forgetting(mind: Mind, record: Record, width: int, rows: int) -> Iterator[Content]:
    """From the last retrieval to a week from now, with the past lit."""
    start = record.time if record.retrieved is None else record.retrieved
    span = max(mind.now - start, 0) + 24 * _DAYS_AHEAD
    hours = [start + span * at / max(width - 1, 1) for at in range(width)]
    values = [record.strength(hour, mind.rate) for hour in hours]
    past = sum(hour <= mind.now for hour in hours)
    for row in curve([value**0.5 for value in values], 0, max(values) ** 0.5, rows):
        yield styled(row[:past], LIT) + styled(row[past:], MUTED)
    gone = next((hour for hour in hours if record.strength(hour, mind.rate) < OUT_OF_REACH), None)
    if gone is None:
        yield styled("Left alone, it is in reach for a week yet.", MUTED)
    elif gone > mind.now:
        yield styled(f"Left alone, it is out of reach in {gone - mind.now:.0f} h.", MUTED)


def details(mind: Mind, part: str, entry: Entry, width: int, *, roomy: bool) -> Content:
    if (record := entry.record) is None:
        about = styled(entry.about, MUTED) if entry.about else None
        return lines([entry.status, styled(entry.words), about])
    (words, style), believed = _status(mind, record), mind.blurred(record, entry.words)
    is_blurred = believed != entry.words and mind.remembers(record)
    figures = [
        f"strength {record.strength(mind.now, mind.rate):.2f}",
        f"λ {record.importance:g}, N {record.retrievals}, ψ {mind.rate:g}",
        *filter(None, [entry.key * (part == FACTS), record.when, "secret" * record.secret]),
        *[f"from turn {', '.join(map(str, record.sources))}"] * bool(record.sources),
    ]
    why = mind.why_recalled.get(f"{part} {entry.key}")
    said = [
        styled(entry.words),
        styled(f"As it remembers it: {believed}", WARN) if is_blurred else None,
        styled(words, style) + styled(f" · {' · '.join(figures)}", MUTED),
        styled(f"Recalled: {why[0].lower()}{why[1:]}", COOL) if why else None,
    ]
    if not record.pinned:
        said += _forgetting(mind, record, min(width, 60), 3 if roomy else 1)
    return lines(said)
