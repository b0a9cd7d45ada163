"""A chat as a model's tokens, with the places of those that are to be learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.agents.training.examples import Said
from kibitz.core.errors import BadInput


@dataclass(frozen=True)
class Encoded:
    ids: list[int]
    learned: list[int]


def encoded(tokenizer: Any, chat: Sequence[Said]) -> Encoded:
    """A reply is learned with the token that ends it. It is found by its text, in any template."""
    plain = [{"role": each["role"], "content": each["content"]} for each in chat]
    text: str = tokenizer.apply_chat_template(plain, tokenize=False)
    spans, at = [], 0
    for said in chat:
        content = said["content"].strip()
        if (start := text.find(content, at)) < 0:
            raise BadInput("Cannot train that base", "Its chat template rewrites what is said.")
        at = start + len(content)
        spans += [(start, at)] * said.get("weight", 0)
    found = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    learned = [
        place
        for place, (first, last) in enumerate(found["offset_mapping"])
        if any(start < last and first <= end for start, end in spans)
    ]
    return Encoded(found["input_ids"][: learned[-1] + 1], learned)
