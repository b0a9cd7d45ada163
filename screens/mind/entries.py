"""What a mind holds, as lines to list and as the details of one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from textual.content import Content

from kibitz.agents.memory.forgetting import DETAILS, OUT_OF_REACH, Trace
from kibitz.agents.memory.mind import EPISODES, FACTS, SKILLS, Mind, in_full
from kibitz.agents.memory.working import Working
from kibitz.screens.curve import bar, curve
from kibitz.screens.ink import BAD, COOL, GOOD, LIT, MUTED, WARN, ink, lines

NOW = "now"
PARTS = (EPISODES, FACTS, SKILLS, NOW)
_DAYS_AHEAD = 7


@dataclass(frozen=True)
class Entry:
    key: str
    words: str
    sign: Content
    source: str = ""
    """What an edit starts from. Empty if it cannot be changed."""
    about: str = ""
    trace: Trace | None = None


def _standing(mind: Mind, trace: Trace) -> tuple[str, str]:
    if trace.pinned:
        return "pinned", LIT
    if not trace.is_in_reach(mind.now, mind.rate):
        return "out of reach", BAD
    lost = [name for name, _ in DETAILS[: trace.details_lost(mind.now, mind.rate)]]
    return (f"fading: it has lost {', '.join(lost)}", WARN) if lost else ("clear", GOOD)


def _traces(mind: Mind, part: str, wanted: list[str]) -> Iterator[Entry]:
    for key, stored in reversed(list(mind.part(part).items())):
        if all(
            word in f"{key} {stored.get('who', '')} {stored['text']}".lower() for word in wanted
        ):
            trace = mind.trace(part, key)
            gauge = (
                "◆  "
                if trace.pinned
                else bar(trace.strength(mind.now, mind.rate) ** 0.5, 3).replace(" ", "·")
            )
            source = key if part == FACTS else trace.text
            yield Entry(
                key, in_full(trace), ink(gauge, _standing(mind, trace)[1]), source, trace=trace
            )


def _skill(key: str, skill: Mapping[str, Any]) -> Entry:
    text = f"{skill['task']}: {'; '.join(skill['steps'])}"
    by = {"model": "the model", "search": "a search by code"}.get(skill["by"], skill["by"])
    return Entry(
        key,
        text,
        ink(f"{skill['uses']:>2}×", COOL),
        text,
        f"Composed by {by}, at turn {skill['turn']}.",
    )


def _of_the_moment(mind: Mind) -> Iterator[Entry]:
    agenda, working = mind.part("agenda"), Working(mind)
    slots = {
        "persona": mind.get("persona"),
        "tactic": mind.get("tactic", "now"),
        "task": agenda.get("task"),
        "steps": "; ".join([*agenda.get("steps", ()), *agenda.get("subtasks", ())]),
        **working.slots,
    }
    for part in ("memory", "playbook"):
        if text := mind.get(part):
            yield Entry(part, f"Its {part} file", ink(" ✎ ", LIT), text, text)
    for name, value in slots.items():
        if value:
            yield Entry(name, f"{name}: {' | '.join(value.splitlines())}", ink(" • ", COOL))
    for at, note in enumerate(reversed(working.notes)):
        about = (
            "It has been reflected on." if note.stored else f"Importance {note.trace.importance:g}."
        )
        yield Entry(f"note {at}", in_full(note.trace), ink(" ~ ", MUTED), about=about)


def entries(mind: Mind, part: str, query: str) -> Iterator[Entry]:
    """The latest first. Each has all the query's words."""
    wanted = query.lower().split()
    others: list[Entry] = []
    if part == FACTS:
        about = "follows from the world's rules and what it knows."
        others = [
            Entry(k, words, ink(" ∴ ", COOL), about=f"{k} {about}")
            for k, words in mind.part("inferred").items()
        ]
    elif part == SKILLS:
        others = [_skill(key, skill) for key, skill in reversed(list(mind.part(SKILLS).items()))]
        routes = mind.state.get((SKILLS,), {}).items()
        others += [
            Entry(k, each["name"], ink(" ↻ ", COOL), about="A route that scored.")
            for k, each in routes
        ]
    elif part == NOW:
        others = list(_of_the_moment(mind))
    yield from (each for each in others if all(word in each.words.lower() for word in wanted))
    yield from _traces(mind, part, wanted) if part in (EPISODES, FACTS) else ()


def _forgetting(mind: Mind, trace: Trace, width: int, rows: int) -> Iterator[Content]:
    """From the last retrieval to a week from now, with the past lit."""
    start = trace.time if trace.retrieved is None else trace.retrieved
    span = max(mind.now - start, 0) + 24 * _DAYS_AHEAD
    hours = [start + span * at / max(width - 1, 1) for at in range(width)]
    values, past = (
        [trace.strength(hour, mind.rate) for hour in hours],
        sum(h <= mind.now for h in hours),
    )
    for row in curve([value**0.5 for value in values], 0, max(values) ** 0.5, rows):
        yield ink(row[:past], LIT) + ink(row[past:], MUTED)
    gone = next(
        (hour for hour, value in zip(hours, values, strict=True) if value < OUT_OF_REACH), None
    )
    if gone is None or gone > mind.now:
        end = (
            "in reach for a week yet"
            if gone is None
            else f"out of reach in {gone - mind.now:.0f} h"
        )
        yield ink(f"Left alone, it is {end}.", MUTED)


def details(mind: Mind, part: str, entry: Entry, width: int, *, roomy: bool) -> Content:
    if (trace := entry.trace) is None:
        return lines([ink(entry.words), ink(entry.about, MUTED) if entry.about else None])
    (words, style), believed = _standing(mind, trace), mind.blurred(trace, entry.words)
    is_blurred = believed != entry.words and trace.is_in_reach(mind.now, mind.rate)
    figures = [
        f"strength {trace.strength(mind.now, mind.rate):.2f}",
        f"λ {trace.importance:g}, N {trace.retrievals}, ψ {mind.rate:g}",
        *filter(None, [entry.key * (part == FACTS), trace.when, "secret" * trace.secret]),
        *[f"from turn {', '.join(map(str, trace.sources))}"] * bool(trace.sources),
    ]
    why = mind.get("why", f"{part} {entry.key}")
    return lines(
        [
            ink(entry.words),
            ink(f"As it remembers it: {believed}", WARN) if is_blurred else None,
            ink(words, style) + ink(f" · {' · '.join(figures)}", MUTED),
            ink(f"Recalled: {why[0].lower()}{why[1:]}", COOL) if why else None,
            *(() if trace.pinned else _forgetting(mind, trace, min(width, 60), 3 if roomy else 1)),
        ]
    )
