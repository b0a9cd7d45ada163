"""Counting tokens without the model's tokenizer, so that no prompt exceeds the context."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from kibitz.saves.turn import Message

_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|\S|\n| {2,8}")
_PER_MESSAGE = 5
_MARGIN = 1.04


@lru_cache(maxsize=1024)
def rough_tokens(text: str) -> int:
    """A little high for English. A tokenizer may spend a token on each byte of anything else."""
    return len(_PIECE.findall(text)) + len(text.encode("utf-8", "replace")) - len(text)


def rough_prompt_tokens(messages: Iterable[Message]) -> int:
    sizes = [rough_tokens(message.content) for message in messages]
    return sum(sizes) + _PER_MESSAGE * len(sizes)


@dataclass(frozen=True)
class Budget:
    context: int
    thinking: int
    """Tokens set aside for thoughts, on top of each reply."""
    ratio: float
    """The tokens that the server counted in the last prompt, over the rough count."""
    form: int = 0
    """Tokens set aside for saying what a reply must look like."""

    def tokens(self, messages: Iterable[Message]) -> int:
        return int(rough_prompt_tokens(messages) * self.ratio * _MARGIN) + 1

    def text_tokens(self, text: str) -> int:
        return self.tokens([Message("user", text)])

    def spare(self, messages: Iterable[Message], reply: int) -> int:
        """What this prompt and its reply leave of the context; negative if they overflow."""
        return self.context - self.thinking - self.form - reply - self.tokens(messages)

    def clip(self, text: str, tokens: int) -> str:
        """The text, less as much of its middle as it takes to fit."""
        clipped, half = text, len(text) // 2
        while half and (size := self.text_tokens(clipped)) > tokens:
            half = max(0, int(half * min(0.9, tokens / size)))
            clipped = f"{text[:half]} [...] {text[len(text) - half :]}"
        return clipped
