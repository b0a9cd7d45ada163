"""Asking the model what some words of a brief are about, and how much of it they want."""

import re
from typing import Any

from kibitz.agents.designer.briefs.vocabulary import FLOOR, PIECES, ROUTE, nouns
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, object_schema, one_of
from kibitz.agents.prompts import conversation
from kibitz.games.levels.domains.domain import Domain

OTHER = "something else"
PLACED = "placed"
"""As a noun: whatever it is that the words put somewhere."""
MOOD = "mood"
"""As a noun: the level as a whole. Shown a stray word, a small model finds any thing in it."""
TO_DRAW = "draw"
"""As a wish: something that can be seen in the level, though no metric measures it."""
_UNSCORED = {"a thing to draw": TO_DRAW, "a remark": ""}
_PLACEABLE = ("enemies", "crates", "gold", "pits", "pipes", "cannons", "coins")
_COUNTS = {
    "enemies": "enemies",
    "dead_ends": "dead ends",
    "rooms": "rooms",
    "loops": "loops",
    "crates": "crates",
    "gold": "gold",
    "ladders": "ladders",
    "ropes": "ropes",
    "pits": "pits",
    "pipes": "pipes",
    "cannons": "cannons",
    "coins_placed": "coins",
    "question_blocks": "question blocks",
    "platforms": "platforms",
    "jumps": "jumps",
}
_HOW_MANY = {"none": "no", "few": "few", "some": "some", "many": "many"}
_ALIKE = r"same|match|alike|balance|identical|sides|halves|equal|flip|butterfl|kaleido|twin"
_AS_A_LENGTH = {"few": "short", "many": "long"}
_SPACE = ("walls", FLOOR, "bricks")

Choices = dict[str, dict[str, str]]
"""For each subject, each answer with what it is in plain words."""


def _choices(domain: Domain) -> Choices:
    known = nouns(domain.name)
    choices = {
        label: {answer: f"{amount} {label}" for answer, amount in _HOW_MANY.items()}
        for name, label in _COUNTS.items()
        if name in known
    }
    if domain.name == "mario":
        choices["ground"] = {"flat": "flat", "hilly": "not flat", "unbroken": "no pits"}
    else:
        choices["space"] = {"open": "open", "cramped": "cramped"}
    if not domain.side_view:
        choices["route"] = {"short": "short route", "long": "long route"}
    choices["difficulty"] = {each: each for each in ("easy", "medium", "hard")}
    return choices | {"symmetry": {"wanted": "symmetric"}, OTHER: _UNSCORED}


def label_of(noun: str) -> str:
    return (
        "space"
        if noun in _SPACE
        else "route"
        if noun in (ROUTE, "min_pushes")
        else _COUNTS.get(noun, "")
    )


async def ask(model: Asker, text: str, domain: Domain, noun: str = "", amount: str = "") -> str:
    """The wish in plain words, if there is one. `noun` and `amount` are what is known of it."""
    everything = choices = _choices(domain)
    if amount:
        # With no noun beside it, a figure is a length, or nothing that can be counted.
        counted = (*_COUNTS.values(), "route") if noun != ROUTE else ("route",)
        answer = {"several": "some", "a few": "few"}.get(amount, amount)
        choices = {each: {answer: f"{amount} {each}"} for each in choices if each in counted}
        choices |= {} if amount[-1].isdigit() else {"space": everything.get("space", {})}
        choices = {each: some for each, some in choices.items() if some} | {OTHER: _UNSCORED}
    elif noun == MOOD:
        choices = {
            each: some
            for each, some in choices.items()
            if each not in (*_COUNTS.values(), "symmetry")
        }
    elif noun == PLACED:
        pieces = {each: {"there": each} for each in PIECES if each in nouns(domain.name)}
        choices = {each: {"there": each} for each in choices if each in _PLACEABLE}
        choices |= pieces | {OTHER: _UNSCORED}
    elif noun:
        choices = {each: answers for each, answers in choices.items() if each == label_of(noun)}
    else:  # These are what a small model says when it has found nothing.
        choices = {s: {a: each[a] for a in each if a != "some"} for s, each in choices.items()}
        if not re.search(_ALIKE, text):
            del choices["symmetry"]
    if not choices:
        return ""

    def read(reply: dict[str, Any]) -> str:
        answers, wish = choices.get(str(reply.get("about")), {}), str(reply.get("wish"))
        wish = next(iter(answers)) if len(answers) == 1 else wish
        if (plain := answers.get(wish, answers.get(_AS_A_LENGTH.get(wish, "")))) is None:
            raise BadReply('"about" and "wish" must be a pair of those listed')
        return plain

    wishes = dict.fromkeys(answer for answers in choices.values() for answer in answers)
    schema = object_schema({"about": one_of(choices), "wish": one_of(wishes)})
    prompt = conversation("designer/brief", text=text, domain=domain, choices=everything)
    try:
        return await model.cooled(0).ask("note", prompt, schema, 40, read)
    except BadReply:
        return ""
