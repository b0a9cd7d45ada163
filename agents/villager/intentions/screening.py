"""Which lines and notes are worth a request to the model, to find what they ask for."""

import re

from kibitz.agents.villager.intentions import wording
from kibitz.agents.villager.intentions.wording import Setting

_ASKS_NOTHING = re.compile(
    r"(?i)\W*(?:(?:and|so|but|well|hey),? )?(?!(how|what) about|why (not|don'?t)|when (you|it))"
    r"(who|what|where|when|why|how|which|is|are|was|were|did|does|have you (heard|seen)|do you know"
    r"|tell me|any news|thanks?|would you like (an?|some)|do you (want|need) (an?|some|anything)"
    r"|(can|may|shall) i (buy|sell|(get|give|offer|bring) you)|.*\bsell (me|you)"
    r"|i(?:'d| would)? (like|want) to (buy|sell)|wish me)\b"
)
_REPORT = re.compile(
    r"(?i)\w+ (was|were|had|saw|met|went|told|said|bought|sold|gave|found|heard|\w{3,}ed)\b"
    r"(?!.*(\?|\b(you|could|would|need|please)\b))"
)
_STATEMENT = re.compile(
    r"(?i)\W*(i|you|your|my|he|she|it|we|they|the|th[ae]t|these|those|there|\w+'s"
    r"|\w+ (is|are|has|says|likes|loves|hates|makes|sells|owes|keeps|thinks))\b"
)
_WISHFUL = re.compile(
    r"(?i)\?|'d\b|\b(please|pls|need|want|wish|hope|fancy|beg|ask|expect|[cw]ould|should|ought|must"
    r"|let'?s|(?:have|has|are|is) to|had better|you (?:can|will)|you'll|secret|between|private"
    r"|nobody|anyone)(?:s|ing)?\b"
)
_ADDRESSED = re.compile(
    r"(?i)\?|\b(you|your\w*|u|me|us|we|please|pls|need|want|like|let'?s|must|[cw]ould|i'd)\b"
)


def may_ask(text: str, setting: Setting) -> bool:
    """Greetings, reports, offers and questions of fact are not."""
    said = [each for each in wording.sentences(text) if not wording.RELEASE.search(each)]
    if not setting.is_whispered and all(_is_remark(each, setting) for each in said):
        return False
    if setting.is_note:
        return _names_something(" ".join(said), setting)
    rest = " ".join(s for s in said if not _ASKS_NOTHING.match(s) and not _REPORT.match(s))
    is_long = len(said) > 1 and len(rest.split()) > 3
    return len(rest.split()) > 2 and bool(
        is_long or _names_something(rest, setting) or _ADDRESSED.search(rest)
    )


def _is_remark(sentence: str, setting: Setting) -> bool:
    """A small model takes any that names a thing for a request for it."""
    if setting.is_note and re.search(r"(?i)\b(you|i)\b", sentence):
        return False
    is_statement = _STATEMENT.match(sentence) and not _WISHFUL.search(sentence)
    return bool(is_statement or ("?" not in sentence and _ASKS_NOTHING.match(sentence)))


def _names_something(text: str, setting: Setting) -> bool:
    return bool(setting.things(text) or setting.places(text) or setting.people(text))
