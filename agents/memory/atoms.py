"""Facts as predicates: `owes(finn,mara,12)`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

_NAME = r"(?!not\b)[a-z][a-z0-9_]{0,39}"
_TERM = rf"(?:{_NAME}|0|-?[1-9][0-9]{{0,8}})"
_ATOM = re.compile(rf"\s*({_NAME})\s*\(\s*({_TERM}(?:\s*,\s*{_TERM}){{0,5}})\s*\)\s*\.?\s*")


class Atom(NamedTuple):
    name: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}({','.join(self.arguments)})"

    def in_words(self, wording: Mapping[str, str] = {}, names: Mapping[str, str] = {}) -> str:
        """`wording` has sentences for some predicates, with `{1}` for the first argument."""
        terms = [names.get(each, each.replace("_", " ")) for each in self.arguments]
        plain = " ".join([terms[0], self.name.replace("_", " "), *terms[1:]])
        places = {str(at): term for at, term in enumerate(terms, 1)}
        text = (
            re.sub(r"\{(\d)\}", lambda n: places.get(n[1], ""), wording.get(self.name, "")) or plain
        )
        return f"{text[:1].upper()}{text[1:].rstrip('.')}."


@lru_cache(maxsize=4096)  # A villager reasons from all its facts at every turn.
def parse_atom(text: str) -> Atom:
    if not (found := _ATOM.fullmatch(text)):
        raise ValueError(
            f"{text[:60]!r} is not a fact like owes(finn, mara, 12): "
            "small letters, digits and _, with one to six arguments."
        )
    return Atom(found[1], tuple(each.strip() for each in found[2].split(",")))


def term_for(words: str) -> str:
    """Any words as a name that logic takes. Empty if nothing of them is left."""
    term = "_".join(
        w for w in re.findall(r"[a-z0-9]+", words.lower()) if w not in ("the", "a", "an")
    )[:40]
    return term if not term or re.fullmatch(_TERM, term) else f"n_{term}"[:40]
