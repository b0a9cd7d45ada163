"""Asking the parser which words it takes as verbs, and in which patterns."""

import re
import zlib

from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout

COMPLAINT = re.compile(
    rb"underst(?:oo|an)d|recogni[sz]e|can'?t see|don't see|too many nouns|noun missing|no verb"
    rb"|don't know|missing|\?",
    re.IGNORECASE,
)
VERBS_AT_ONCE = 6
WORDS_AT_ONCE = 60
ANY_NOUN = "me"
"""The one noun that is always at hand."""
NONSENSE = "xqzzy"


def study_verbs(rollout: Rollout, node: Node) -> None:
    """A few more, if any are left."""
    grammar, known, learned = rollout.grammar, rollout.known, rollout.learned
    if learned.studied or learned.words_tried:
        return
    if len(known.words_tried) < len(grammar.unmarked):
        _try_words(rollout)
    if len(known.studied) == len(grammar.verbs):
        return
    verbs = [verb for verb in grammar.verbs if verb not in known.studied]
    for verb in rollout.random.sample(verbs, min(len(verbs), VERBS_AT_ONCE)):
        for pattern in grammar.patterns_of(verb):
            printed = engine.step(node.position, pattern.format(a=ANY_NOUN, b=ANY_NOUN))
            if not COMPLAINT.search(printed.lstrip().partition(b"\n")[0]):
                (learned.with_two if "{b}" in pattern else learned.with_one)[pattern] = None
        learned.studied[verb] = None


def _try_words(rollout: Rollout) -> None:
    """Where the dictionary marks no verbs, a word is one if it has answers of its own."""
    known, learned, start = rollout.known, rollout.learned, rollout.simulator.first_prompt

    def answer(command: str) -> bytes:
        return engine.first_sentence(engine.step(start, command))

    def answers(word: str) -> tuple[bytes, bytes]:
        return answer(word), answer(f"{word} {NONSENSE}")

    refusal = answers(NONSENSE)
    words = [word for word in rollout.grammar.unmarked if word not in known.words_tried]
    for word in rollout.random.sample(words, min(len(words), WORDS_AT_ONCE)):
        # A noun alone may be taken as a wish to examine it.
        if (both := answers(word)) != refusal and both[0] != answer(f"examine {word}"):
            learned.verbs.setdefault(zlib.crc32(b"\n".join(both)), word)
        learned.words_tried[word] = None
