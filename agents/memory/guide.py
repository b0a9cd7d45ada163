"""Revising the guide. The model proposes lines, and rules keep a bad reply harmless."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import BadReply, list_schema, object_schema, text_of, text_schema
from kibitz.agents.prompts import render
from kibitz.agents.protocol import MemoryAccess, Runtime
from kibitz.saves.memory.text import lines_of
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.turn import Message

MOST_ADDED = 4
MOST_CORRECTED = 2
LINE_LENGTH = 140
REPLY_TOKENS = 320
ROOM = 400 + REPLY_TOKENS
"""Tokens that a prompt must leave free, for a revision to follow it and its reply."""
REQUEST_TOKENS = 180
_MOST_GUIDE = 3000
"""Characters, past which no advice is added until a revision has made room."""
GUIDE_SHARE = 0.12
"""Of the context: past it the agent must drop a line to add one."""

_PASSING = re.compile(
    r"^(i|we|you)( am|'m| are|'re| have|'ve| hold| now)\b|\b(currently|right now|carrying)\b", re.I
)
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "the and you are was for with that this from have has not can there here but its into "
        "your will which when then than they them what where were been also should must",
    )
)


def content_words(text: str) -> set[str]:
    """Cut to five letters, so that `opens` and `opened` mostly count as one word."""
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", text.lower()) if word not in _COMMON}


def is_grounded(line: str, seen: set[str]) -> bool:
    """Whether a line is about what the game has said. Small models write much that is not."""
    words = content_words(line)
    return len(words) >= 2 and len(words & seen) >= max(2, len(words) / 3) and "{" not in line


def _alike(first: str, second: str) -> bool:
    one, other = content_words(first), content_words(second)
    return len(one & other) > 0.8 * len(one | other)


@dataclass(frozen=True)
class Revision:
    added: tuple[str, ...]
    corrected: tuple[tuple[str, str], ...]
    """Each line as the model saw it, with its new text; empty text drops the line."""


def _schema(lines: int) -> dict[str, Any]:
    line = text_schema(LINE_LENGTH)
    properties = {"add": list_schema(line, MOST_ADDED)}
    if lines:
        number = {"type": "integer", "enum": list(range(1, lines + 1))}
        correction = object_schema({"line": number, "text": line})
        properties["correct"] = list_schema(correction, MOST_CORRECTED)
    return object_schema(properties)


def read_revision(
    reply: dict[str, Any], guide: Sequence[str], seen: set[str], full: bool
) -> Revision:
    added, corrections = reply.get("add"), reply.get("correct") or []
    if not isinstance(added, list) or not isinstance(corrections, list):
        raise BadReply('"add" and "correct" must be lists')

    def lesson(value: object) -> str:
        line = re.sub(r"^(\[\d+\]|[-*#]+)\s*", "", text_of(value, LINE_LENGTH))
        return f"- {line}" if is_grounded(line, seen) and not _PASSING.search(line) else ""

    lessons = tuple(filter(None, map(lesson, added[:MOST_ADDED])))
    corrected = []
    for correction in corrections[:MOST_CORRECTED]:
        number = correction.get("line") if isinstance(correction, dict) else None
        if not isinstance(number, int) or not 1 <= number <= len(guide):
            continue
        old, new = guide[number - 1], lesson(correction.get("text"))
        # A line is reworded only on its own subject, and dropped only to make room for another.
        if len(content_words(old) & content_words(new)) >= 2:
            corrected.append((old, new))
        elif correction.get("text") == "" and full and len(corrected) < len(lessons):
            corrected.append((old, ""))
    return Revision(lessons, tuple(corrected))


def revised(guide: str, revision: Revision, full: bool) -> str:
    """A line that a person has changed since the model saw it no longer matches, and stands."""
    lines = lines_of(guide)
    fresh: list[str] = []
    for line in revision.added:
        if not any(_alike(line, known) for known in (*lines, *fresh)):
            fresh.append(line)
    dropped = 0
    for old, new in revision.corrected:
        if old in lines and new:
            lines[lines.index(old)] = new
        elif old in lines and dropped < len(fresh):
            lines.remove(old)
            dropped += 1
    return "\n".join(lines + (fresh[:dropped] if full else fresh)).strip("\n")


def keep_lessons(notes: MemoryAccess, lessons: Mapping[str, str], why: str) -> None:
    """Lessons that code has drawn, by subject. Each takes the place of the last on its subject."""
    starts = tuple(f"- {subject}: " for subject in lessons)
    kept = [line for line in lines_of(notes.memory.guide) if not line.startswith(starts)]
    guide = "\n".join([*kept, *(f"- {subject}: {text}." for subject, text in lessons.items())])
    notes.change(replace(notes.memory, guide=guide.strip("\n")), AGENT, why)


def add_line(notes: MemoryAccess, line: str, why: str) -> bool:
    memory = notes.memory
    guide = revised(memory.guide, Revision((f"- {line}",), ()), len(memory.guide) > _MOST_GUIDE)
    if is_new := bool(line) and guide != memory.guide:
        notes.change(replace(memory, guide=guide), AGENT, why)
    return is_new


def _is_full(notes: MemoryAccess, budget: Budget) -> bool:
    return budget.text_tokens(notes.memory.guide) > GUIDE_SHARE * budget.context


def request(notes: MemoryAccess, budget: Budget) -> str:
    return render("memory/revise", full=_is_full(notes, budget), most=MOST_ADDED)


async def revise(
    runtime: Runtime, sections: Sequence[Message], shown: Sequence[str], source: str, why: str
) -> str:
    """`shown` is the guide as the prompt has it. Returns what came of it, for the user."""
    full, seen = _is_full(runtime.notebook, await runtime.model.budget()), content_words(source)
    try:
        revision = await runtime.model.ask(
            "revise",
            sections,
            _schema(len(shown)),
            REPLY_TOKENS,
            lambda reply: read_revision(reply, shown, seen, full),
        )
    except BadReply as problem:
        return f"The guide was left as it is: {problem}."
    memory = runtime.notebook.memory
    guide = revised(memory.guide, revision, full)
    if guide == memory.guide:
        return f"The guide was reviewed {why}: nothing to keep."
    runtime.notebook.change(replace(memory, guide=guide), AGENT, f"revised the guide {why}")
    return f"The guide was revised {why}."
