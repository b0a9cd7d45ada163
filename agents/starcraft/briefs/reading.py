"""Reading a brief. What is not plain goes to the model, a part at a time."""

from typing import Any

from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import (
    BadReply,
    list_schema,
    object_schema,
    one_of,
    sentence_schema,
)
from kibitz.agents.prompts import conversation
from kibitz.agents.starcraft.briefs import checking, words
from kibitz.agents.starcraft.briefs.choices import (
    OF_THE_ENEMY,
    choices_for,
    has_unknown_condition,
    most_orders,
)
from kibitz.agents.starcraft.briefs.plain import plain_terms
from kibitz.agents.starcraft.briefs.sentences import LEANING, parts_of
from kibitz.agents.starcraft.briefs.terms import Term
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
                part.by_model, found = True, await _ask(model, text)
            _check(part, found or [], parts, report)
        parts.append(part)
    return parts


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


async def _ask(model: Asker, text: str) -> list[Term]:
    """It picks among orders that are made of the part's own names and numbers."""
    listed, more = choices_for(text)
    found = await _pick(model, text, listed, more)
    # A small model often stops after one order. A bare name may be the enemy's, and no order.
    is_ours = not OF_THE_ENEMY.search(text)
    missed = {name for name, counts in words.counts_in(text).items() if counts or is_ours}
    missed -= {term.what for term in found}
    left = [each for each in listed if any(t.what in missed for t in plain_terms(each) or ())]
    is_awaited = any(term.when and term.when.of in missed for term in found)
    return found + await _pick(model, text, left, []) if found and not is_awaited else found


async def _pick(model: Asker, text: str, listed: list[str], more: list[str]) -> list[Term]:
    if not (listed or more):
        return []

    def read(reply: dict[str, Any]) -> list[str]:
        said = reply.get("orders")
        if not isinstance(said, list):
            raise BadReply('"orders" must be a list')
        return [each for each in said[:most] if each in (*listed, *more)]

    most = most_orders(text)
    orders = list_schema(one_of([*listed, *more]), most)
    schema = object_schema({"wish": sentence_schema(80), "orders": orders})
    prompt = conversation("starcraft/brief", part=text, choices=listed, has_more=bool(more))
    try:
        picked = await model.cooled(0).ask("note", prompt, schema, 70, read)
    except BadReply:
        return []
    found: dict[str, Term] = {}
    for term in (term for each in picked for term in plain_terms(each) or ()):
        found.setdefault(term.what, term)  # It may pick both of two that exclude each other.
    return list(found.values())
