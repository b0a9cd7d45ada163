"""Reading a brief. What is not plain goes to the model, a part at a time."""

from typing import Any

from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, object_schema, one_of
from kibitz.agents.prompts import conversation
from kibitz.agents.starcraft.briefs import checking, words
from kibitz.agents.starcraft.briefs.choices import choices_for, has_unknown_condition
from kibitz.agents.starcraft.briefs.plain import plain_terms
from kibitz.agents.starcraft.briefs.sentences import LEANING, parts_of
from kibitz.agents.starcraft.briefs.terms import ATTACK, CAP, HOLD, Term
from kibitz.games.starcraft.report import Report
from kibitz.saves.state import Model

_MOST_PARTS = 20


class Part(Model):
    text: str
    terms: list[Term] = []
    by_model: bool = False
    problem: str = ""
    """Why it, or some of it, is not followed."""


async def read_brief(brief: str, report: Report, model: Asker | None) -> list[Part]:
    parts: list[Part] = []
    for text in parts_of(brief):
        part, found = Part(text.removesuffix(LEANING).strip()), plain_terms(text)
        if text.endswith(LEANING):
            part.problem = "it needs a time of its own, such as one count, a supply or a minute"
        elif found is None and has_unknown_condition(text):
            part.problem = "its condition is not one that a brief can have"
        else:
            if found is None and model and len(parts) < _MOST_PARTS:
                choices = choices_for(text)
                orders = [order for each in choices.values() for order in each.values()]
                part.by_model = len(orders) > len(choices) or not all(orders) or not orders
                picked = await _ask(model, text, choices) if part.by_model else orders
                found = [term for each in filter(None, picked) for term in plain_terms(each) or ()]
            _check(part, found or [], parts, report)
        parts.append(part)
    _prefer_figures(parts)
    return parts


def _prefer_figures(parts: list[Part]) -> None:
    """In "all in, go at 6:00" and "be greedy, 4 bases" the first words only set the tone."""
    about: dict[str, list[tuple[Part, Term]]] = {}
    for part in parts:
        for term in part.terms:
            subject = ATTACK if term.verb in (ATTACK, HOLD) else term.what
            about.setdefault(subject, []).append((part, term))
    for subject, found in about.items():
        exact = [term for part, term in found if _has_figure(part.text)]
        # "Make zealots" says nothing against a figure, as "go easy on zealots" does.
        found = [each for each in found if subject in (ATTACK, "nexus") or each[1].verb == CAP]
        for part, term in found:
            if exact and part.by_model and not _has_figure(part.text):
                part.terms.remove(term)
                part.problem = f'it adds nothing to "{exact[0].words}"'


def _has_figure(text: str) -> bool:
    return bool(words.numbers_in(text) or "maxed" in text)


def _check(part: Part, found: list[Term], others: list[Part], report: Report) -> None:
    earlier = [term for each in others for term in each.terms]
    # The model's reading of one part is no reason to refuse the person's own words in another.
    firm = [term for each in others if part.by_model or not each.by_model for term in each.terms]
    for term in found:
        why = checking.fault(term) or checking.fault_here(term, report)
        term = term if why else checking.fitted(term, report, earlier)
        if why := why or checking.fault(term) or checking.contradiction(term, firm):
            part.problem = why
        elif term not in part.terms:
            part.terms.append(term)
    if not found:
        race = next(filter(None, map(words.FOREIGN.get, words.names_in(part.text))), "")
        plainly = "" if part.by_model else " in words that can be read with no model"
        part.problem = f"it names a {race} unit, and no order for the Protoss" * bool(race)
        part.problem = part.problem or f"it gives no order{plainly}"


async def _ask(model: Asker, text: str, choices: dict[str, dict[str, str]]) -> list[str]:
    """It picks among orders that are made of the part's own names and numbers."""
    if not choices:
        return []

    def read(reply: dict[str, Any]) -> list[str]:
        if not reply.keys() & choices.keys():
            raise BadReply(f"it must have {', '.join(choices)}")
        return [orders.get(str(reply.get(each)), "") for each, orders in choices.items()]

    schema = object_schema({each: one_of(some) for each, some in choices.items()})
    prompt = conversation("starcraft/brief", part=text, choices=choices)
    try:
        return await model.cooled(0).ask("note", prompt, schema, 20 + 25 * len(choices), read)
    except BadReply:
        return []
