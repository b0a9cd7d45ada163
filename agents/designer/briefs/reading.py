"""Reading a brief into targets. What is not plain goes to the model, a few words at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kibitz.agents.designer.briefs.asking import MOOD, PLACED, TO_DRAW, ask, label_of
from kibitz.agents.designer.briefs.figures import parts_of
from kibitz.agents.designer.briefs.plain import read_plainly
from kibitz.agents.designer.briefs.vocabulary import PIECES, ROUTE, USUAL
from kibitz.agents.designer.briefs.wishes import Found, Setting, Weight, Wish
from kibitz.agents.models.asker import Asker
from kibitz.games.levels.conflicts import impossibility
from kibitz.games.levels.metrics import metric_named, subject_of
from kibitz.games.levels.readings import Part, targets_of
from kibitz.games.levels.targets import Bounds, Target, Targets, ends, overlap, targets_in_words

_MOST_QUESTIONS = 12
_UNMEASURED = "no metric measures it"
_NOWHERE, _SOMEWHERE = Bounds(0, 0), Bounds(least=1)


@dataclass
class _Draft:
    text: str
    wishes: list[Wish]
    by_model: bool = False
    problem: str = ""
    is_fault: bool = False
    is_aside: bool = False
    is_whole: bool = False
    """The rules have read every word of it."""
    targets: Targets = field(default_factory=dict)


def read_by_rule(brief: str, setting: Setting, others: Targets) -> list[Part]:
    """`others` are targets that it must be able to stand beside."""
    drafts = []
    for draft, found, rest in _plain_parts(brief, setting):
        drafts.append(draft)
        if rest:
            why = _UNMEASURED if found.is_beyond else "it takes a model to read that"
            drafts.append(_Draft(rest, [], problem=why, is_aside=rest != draft.text))
    return _settled(drafts, setting, others)


async def read_with(model: Asker, brief: str, setting: Setting, others: Targets) -> list[Part]:
    drafts, asked = [], 0
    for draft, found, rest in _plain_parts(brief, setting):
        drafts.append(draft)
        if rest:
            questions = [*_questions(found)][: _MOST_QUESTIONS - asked]
            answers = [await ask(model, rest, setting.domain, *each) for each in questions]
            drafts.append(_answered(rest, found, answers, setting))
            asked += len(questions)
    return _settled(drafts, setting, others)


def _plain_parts(brief: str, setting: Setting) -> Iterator[tuple[_Draft, Found, str]]:
    """One at a time, since a part can point back to what the model made of the last."""
    for text in parts_of(brief):
        found = read_plainly(text, setting)
        rest = _rest(text, found)
        yield _Draft(text, found.wishes, is_whole=not rest), found, rest


def _answered(text: str, found: Found, answers: list[str], setting: Setting) -> _Draft:
    """The model's answers are plain words, which the rules put together with the part's place."""
    said, wishes = {each.kind: each.text for each in found.loose_ends}, []
    place = f"{'not ' * ('not' in said)}{said['place']}" if "place" in said else ""
    for plain in (each for each in answers if each and each != TO_DRAW):
        pieces = " to ".join(found.pieces) * ("route" in plain)
        # Stray words are no subject for the next part to point back to.
        scene = replace(setting) if found.wishes else setting
        wishes += read_plainly(f"{plain} {pieces} {place}", scene).wishes
    if found.wishes and "figure" not in said:
        wishes = [each._replace(weight=Weight.TONE) for each in wishes]
    is_aside = not found.is_beyond and (bool(found.wishes) or TO_DRAW not in answers)
    return _Draft(text, wishes, bool(answers), "" if wishes else _UNMEASURED, is_aside=is_aside)


def _rest(text: str, found: Found) -> str:
    """What the rules have left unread: all of it, unless that is only some words."""
    if found.is_beyond or found.unsettled or (found.loose_ends and not found.wishes):
        return text
    return " ".join(each.text for each in found.loose_ends)


def _questions(found: Found) -> Iterator[tuple[str, str]]:
    """Each has a subject, an amount or neither."""
    kinds = {each.kind: each for each in found.loose_ends}
    if figures := [each.text for each in found.loose_ends if each.kind == "figure"]:
        noun = "" if "word" in kinds else ROUTE
        yield from ((noun, each) for each in figures if "percent" not in each)
    elif nouns := {label_of(each): each for each in found.unsettled if label_of(each)}:
        # The model would take "no enemies near the key" for no enemies.
        is_qualified = "not" in kinds and (found.pieces or "style" in kinds or len(nouns) > 1)
        yield from ((each, "") for each in nouns.values() if not is_qualified)
    elif found.wishes:
        yield MOOD, ""
    elif "place" in kinds:
        yield PLACED, ""
    elif kinds:
        is_plain = "amount" in kinds and "word" in kinds and "not" not in kinds
        yield "", kinds["amount"].value if is_plain else ""


def _located(wish: Wish, wishes: list[Wish]) -> Iterator[tuple[str, Target, Weight]]:
    """A thing that has one place is all there. Else its figure is of those in that place."""
    subject, target, weight, area = wish
    if not area:
        assert target is not None
        yield subject, target, weight
        return
    same = [each for each in wishes if each.subject == subject and each.target != _NOWHERE]
    is_alone = len({each.area for each in same if each.area}) == 1
    has_total = any(not each.area for each in same)
    is_count = subject not in ("walls", "relief") and target is not None and ends(target)[0] > 0
    if target is None and is_alone and subject not in ("walls", "relief"):
        yield f"{subject}_outside_{area}", _NOWHERE, weight
        if subject not in PIECES and not has_total:
            yield subject, Bounds(least=2), Weight.TONE
    elif target is not None and is_count and is_alone and not has_total:
        yield subject, target, weight
        yield f"{subject}_outside_{area}", _NOWHERE, weight
    else:
        yield f"{subject}_in_{area}", _SOMEWHERE if target is None else target, weight


def _settled(drafts: list[_Draft], setting: Setting, others: Targets) -> list[Part]:
    """Figures go first, and the person's own words ahead of the model's reading."""
    everything = [wish for draft in drafts for wish in draft.wishes]
    asked = [
        (weight, not draft.by_model, draft, name, target)
        for draft in drafts
        for wish in draft.wishes
        for name, target, weight in _located(wish, everything)
        if metric_named(setting.domain.name, name)
    ]
    held: dict[str, tuple[_Draft, Weight]] = {}
    for weight, _, draft, name, target in sorted(asked, key=lambda each: each[:2], reverse=True):
        why, clash = "", held.get(name)
        if clash and (both := _combined(name, clash, (draft, weight), target)) is not None:
            clash[0].targets[name] = draft.targets[name] = both
            continue
        if clash:
            read = f"the model read it as {targets_in_words({name: target})}, which"
            why = f'{read if draft.by_model else "it"} contradicts "{clash[0].text}"'
        else:
            kept = {each: holder.targets[each] for each, (holder, _) in held.items()}
            size = setting.width, setting.height
            why = impossibility(setting.domain, others | kept | {name: target}, *size).rstrip(".")
        if not why:
            draft.targets[name], held[name] = target, (draft, weight)
        elif weight > Weight.TONE or (clash and _grades(draft) and _grades(clash[0])):
            draft.problem = why[0].lower() + why[1:]
            is_firm = clash[1] == weight and clash[0].is_whole if clash else weight == Weight.FIGURE
            draft.is_fault = is_firm and draft.is_whole and (not clash or clash[0] is not draft)
    for draft in drafts:
        if draft.wishes and not (draft.targets or draft.problem or draft.by_model):
            draft.problem, draft.is_aside = "other parts settle all that it could mean", True
    return [
        Part(
            each.text,
            {n: held[n][0].targets[n] for n in each.targets},
            each.by_model,
            each.problem,
            each.is_fault,
            each.is_aside,
        )
        for each in drafts
        if each.targets or each.problem
    ]


def _combined(
    name: str, held: tuple[_Draft, Weight], later: tuple[_Draft, Weight], target: Target
) -> Target | None:
    """The one target that two parts give a metric. None if they contradict each other."""
    (first, first_weight), (second, weight) = held, later
    standing = first.targets[name]
    if name == "enemies" and (total := _sum(first, second, target)):
        return total
    if (both := overlap(standing, target)) is None:
        rough, other = (target, standing) if isinstance(target, int) else (standing, target)
        if not isinstance(rough, int) or first_weight != weight:
            return None
        near = overlap(Bounds(round(rough * 0.9), round(rough * 1.1)), other)
        return near or None
    if first_weight == weight and first.by_model == second.by_model:
        return both
    if ends(both)[0] and not ends(standing)[0]:  # As in "some enemies, but at most 4".
        return overlap(standing, _SOMEWHERE) or both
    return standing


def _grades(draft: _Draft) -> bool:
    """Whether it says, in the person's own word, how hard the level is."""
    graded = r"(?:\w+ ){0,3}(?:easy|medium|hard|difficult)(?: \w+)?"
    return not draft.by_model and bool(re.fullmatch(graded, draft.text))


def _sum(first: _Draft, second: _Draft, target: Target) -> Target | None:
    """Of two kinds, as in "5 goombas and 3 koopas"."""
    counts = [ends(each) for each in (first.targets["enemies"], target)]
    kinds = [re.findall(r"\d+ ([a-z]+)", each.text) for each in (first, second)]
    names = {*kinds[0], *kinds[1]} - {"enemies", "enemy"}
    if len(names) < 2 or any(least != most or not least for least, most in counts):
        return None
    return Bounds(*[int(counts[0][0] + counts[1][0])] * 2)


def usual_part(parts: list[Part], setting: Setting) -> list[Part]:
    """What a level of this domain needs to be worth playing, where the brief leaves it open."""
    asked = targets_of(parts)
    named, usual = {*map(subject_of, asked)}, Targets()
    named |= {"moves", "min_pushes"} if named & {"moves", "player_key", "key_door"} else set()
    is_small = setting.width * setting.height * 2 < setting.domain.size[0] * setting.domain.size[1]
    for name, target in USUAL.get(setting.domain.name, {}).items():
        is_odd = is_small or (name == "crates" and ends(asked.get("min_pushes"))[1] < 4)
        if name not in named and not is_odd:
            usual[name] = target
    is_possible = not impossibility(setting.domain, asked | usual, setting.width, setting.height)
    return [Part("", usual)] if usual and is_possible else []
