"""A prompt with the reply to learn, and a dataset of them in the usual chat formats."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from kibitz.agents.models.asker import FORM, collate
from kibitz.agents.models.replies import as_json, first_object
from kibitz.saves.turn import Call, Message

TAKEOVERS, CORRECTIONS, POINTS, ROUTES, SKILLS, LINES = SOURCES = (
    "takeovers",
    "corrections",
    "points",
    "routes",
    "skills",
    "lines",
)
Said = dict[str, Any]
"""`role` and `content`. An assistant's also has `weight`: 1 if it is to be learned, else 0."""


@dataclass(frozen=True)
class Example:
    source: str
    prompt: tuple[Message, ...]
    reply: str
    rejected: str = ""
    """A worse reply to the same prompt."""

    @classmethod
    def of(cls, source: str, call: Call, reply: str = "", rejected: str = "") -> "Example":
        """A retry is learned as if it had been right the first time."""
        sections = [each for each in call.messages if each.section not in ("retry", FORM)]
        prompt = tuple(Message(each.role, each.content) for each in collate(sections))
        return cls(source, prompt, reply or tidy(call.answer), rejected)


def fields_of(reply: str) -> dict[str, Any]:
    """Empty unless it has a JSON object."""
    return first_object(reply) or {}


def tidy(reply: str) -> str:
    """Without a small model's padding."""
    return as_json(fields) if (fields := fields_of(reply)) else reply.strip()


def _said(message: Message, weight: int = 0) -> Said:
    weighed = {"weight": weight} if message.role == "assistant" else {}
    return {"role": message.role, "content": message.content, **weighed}


@dataclass
class Dataset:
    chats: list[list[Said]] = field(default_factory=list)
    pairs: list[dict[str, list[Said]]] = field(default_factory=list)
    """Each has a `prompt`, and a `chosen` and a `rejected` reply."""
    counts: Counter[str] = field(default_factory=Counter)
    """Of the replies to learn, by their source."""

    def add(self, examples: Iterable[Example]) -> None:
        """One whose prompt goes on from the last joins its chat, so a history is read once."""
        last: Example | None = None
        for example in examples:
            self.counts[example.source] += 1
            learned = _said(Message("assistant", example.reply), 1)
            chat = [*map(_said, example.prompt), learned]
            if last and _goes_on(example, last):
                for new, old in zip(chat, self.chats.pop(), strict=False):
                    new |= {"weight": 1} if old.get("weight") else {}
            self.chats.append(chat)
            last = example
            if example.rejected:
                prompt = [{"role": each.role, "content": each.content} for each in example.prompt]
                chosen, rejected = (
                    [{"role": "assistant", "content": text}]
                    for text in (example.reply, example.rejected)
                )
                self.pairs.append({"prompt": prompt, "chosen": chosen, "rejected": rejected})

    def chat_lines(self) -> str:
        return "".join(as_json({"messages": chat}) + "\n" for chat in self.chats)

    def pair_lines(self) -> str:
        return "".join(as_json(pair) + "\n" for pair in self.pairs)


def _goes_on(example: Example, last: Example) -> bool:
    size = len(last.prompt)
    if len(example.prompt) <= size or example.prompt[:size] != last.prompt:
        return False
    kept, given = fields_of(example.prompt[size].content), fields_of(last.reply)
    return kept.get("action") == given.get("action")
