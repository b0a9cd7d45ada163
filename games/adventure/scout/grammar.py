"""Finding which sentences a parser takes, by trying its own verbs with common prepositions."""

import re

from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.walker import Walker

COMPLAINT = re.compile(
    rb"underst(?:oo|an)d|recogni[sz]e|can'?t see|don't see|too many nouns|noun missing|no verb"
    rb"|don't know|missing|\?",
    re.IGNORECASE,
)
VERBS_AT_ONCE = 6
STAND_IN = "me"
"""The one noun that is always at hand."""


def study(walker: Walker, spot: Spot) -> None:
    """Learn the patterns of a few more verbs, if any are left."""
    book, lore, lesson = walker.outpost.phrasebook, walker.lore, walker.lesson
    if len(lore.studied) == len(book.verbs) or lesson.studied:
        return
    verbs = [verb for verb in book.verbs if verb not in lore.studied]
    for verb in walker.random.sample(verbs, min(len(verbs), VERBS_AT_ONCE)):
        for pattern in book.patterns_of(verb):
            command = pattern.format(a=STAND_IN, b=STAND_IN)
            printed = walker.outpost.stepper.step(spot.position, command)
            if not COMPLAINT.search(printed.lstrip().partition(b"\n")[0]):
                (lesson.with_two if "{b}" in pattern else lesson.with_one)[pattern] = None
        lesson.studied[verb] = None
