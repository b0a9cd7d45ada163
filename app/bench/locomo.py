"""`kibitz bench recall`: how often recall finds the turns that answer LoCoMo's questions."""

import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import mean, median
from typing import Any

from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.index import hours_of
from kibitz.agents.memory.mind import Mind, mind_in
from kibitz.agents.memory.search import EpisodeSearch
from kibitz.agents.models.chat import Embedder
from kibitz.app.terminal import say
from kibitz.core.errors import BadInput, KibitzError
from kibitz.saves.state import State
from kibitz.saves.textfile import read_text

CATEGORIES, TOP = (1, 2, 3, 4), 10
_MOST_BYTES = 256 * 1024 * 1024


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    evidence: frozenset[str]
    """The keys of episodes."""


@dataclass(frozen=True)
class Conversation:
    mind: Mind
    questions: Sequence[Question]


def _moment(text: object) -> float:
    try:
        return hours_of(datetime.strptime(str(text).strip(), "%I:%M %p on %d %B, %Y"))
    except ValueError:
        return 0


def _turns(talk: Mapping[str, Any]) -> Iterator[tuple[str, Record]]:
    sessions = (key for key in talk if re.fullmatch(r"session_\d+", key))
    for session in sorted(sessions, key=lambda key: int(key.removeprefix("session_"))):
        moment = _moment(talk.get(f"{session}_date_time"))
        for turn in talk[session]:
            shown = f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            record = Record(turn["text"] + shown, moment, who=turn["speaker"] + "", scene=session)
            yield turn["dia_id"], record


def _conversation(sample: Mapping[str, Any]) -> Conversation:
    """Evidence that names no turn is left out, and so is a question that has no other."""
    mind = mind_in(State())
    mind.rate = 0
    keys = {name: mind.add_episode(record) for name, record in _turns(sample["conversation"])}
    questions = []
    for each in sample["qa"]:
        named = re.findall(r"D\d+:\d+", str(each.get("evidence")))
        evidence = frozenset(keys[name] for name in named if name in keys)
        if each["category"] in CATEGORIES and evidence:
            questions.append(Question(each["question"] + "", each["category"], evidence))
    return Conversation(mind, questions)


def read_locomo(path: Path) -> list[Conversation]:
    title = "That is not a LoCoMo file"
    try:
        samples = json.loads(read_text(path, "LoCoMo file", _MOST_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInput(title, f"{path} is not JSON: {error}.") from None
    found = []
    for number, sample in enumerate(samples if isinstance(samples, list) else [samples], 1):
        try:
            found.append(_conversation(sample))
        except (KeyError, TypeError, AttributeError) as error:
            why = (
                f"has no {error}" if isinstance(error, KeyError) else "has a part of the wrong type"
            )
            raise BadInput(title, f"{path}: conversation {number} {why}.") from None
    if not any(each.questions for each in found):
        raise BadInput(
            title, f"{path} has no question of categories 1 to 4 whose evidence names a turn."
        )
    return found


def _stop(words: str) -> None:
    raise KibitzError("The embedder failed", words.partition("alone. ")[2])


async def measure(
    conversations: Sequence[Conversation], embedder: Embedder | None
) -> dict[str, Any]:
    results, seconds = [], []
    for number, conversation in enumerate(conversations, 1):
        say(f"Conversation {number} of {len(conversations)}")
        episodes = EpisodeSearch(conversation.mind, _stop)
        await episodes.catch_up(embedder)
        for question in conversation.questions:
            asked, began = await episodes.asked(question.text, embedder), time.perf_counter()
            found = episodes.best(*asked, TOP)
            seconds.append(time.perf_counter() - began)
            hits = len(found.keys() & question.evidence)
            results.append((question.category, hits, len(question.evidence)))
    shares = {c: [hits / of for category, hits, of in results if category == c] for c in CATEGORIES}
    return {
        "recall_at_10": round(mean(hits / of for _, hits, of in results), 4),
        "pooled": round(sum(hits for _, hits, _ in results) / sum(of for *_, of in results), 4),
        "by_category": {str(c): round(mean(each), 4) for c, each in shares.items() if each},
        "questions": len(results),
        "conversations": len(conversations),
        "embedder": embedder.name if embedder else None,
        "milliseconds": round(1000 * median(seconds), 2),
    }
