"""The words that are a wish in themselves, such as symmetric, open or hard."""

from kibitz.agents.designer.briefs import vocabulary as words
from kibitz.agents.designer.briefs.figures import target_of
from kibitz.agents.designer.briefs.phrase import Phrase
from kibitz.agents.designer.briefs.vocabulary import FEW, LESS, MANY, MORE, NONE, SOME
from kibitz.agents.designer.briefs.wishes import Weight, Wish
from kibitz.games.levels.metrics import meanings
from kibitz.games.levels.targets import Bounds, Target

_GRADES = {"easy": FEW, "medium": SOME, "hard": MANY, "easier": LESS, "harder": MORE}


def read_style(phrase: Phrase, at: int) -> None:
    used = {*phrase.used}
    if wishes := _wishes(phrase, at, phrase.tokens[at].value, is_not=phrase.negated(at)):
        phrase.wishes += wishes
        phrase.used.add(at)
    else:
        phrase.used = used


def _wishes(phrase: Phrase, at: int, style: str, *, is_not: bool) -> list[Wish]:
    domain, nouns = phrase.domain, phrase.values(phrase.all("noun"))
    if style == "symmetric":
        return _symmetry(phrase, is_not=is_not or phrase.tokens[at].text.startswith("asym"))
    if style == "wide" and "pits" in nouns:
        return [phrase.loosely("widest_pit", FEW if is_not else MANY)] * phrase.use("pits")
    if style in ("far", "near"):
        amount = MANY if (style == "far") != is_not else FEW
        is_of_pieces = nouns and nouns == phrase.pieces and not phrase.all("place")
        is_walked = domain.name in ("door", "zelda")
        return [phrase.loosely(phrase.route(), amount)] if is_of_pieces and is_walked else []
    if is_not and at + 1 in phrase.all("noun") and nouns != [words.FLOOR]:
        return []  # As in "no hard jumps".
    if style in _GRADES:
        amount = SOME if is_not else _GRADES[style]
        return [phrase.loosely(name, amount, Weight.TONE) for name in words.DIFFICULTY[domain.name]]
    if style in ("open", "dense"):
        return [phrase.loosely("walls", SOME if is_not else FEW if style == "open" else MANY)]
    if style == "flat":
        return [phrase.loosely("relief", MANY if is_not else NONE)]
    if is_not:
        return []
    if style == "safe":
        return [phrase.loosely(name, NONE) for name in ("enemies", "pits")]
    if style == "connected" and "regions" in meanings(domain):
        return [Wish("regions", Bounds(1, 1))]
    is_enclosed = style == "enclosed" and not domain.side_view
    return [Wish("walls", Bounds(100, 100), area="border")] * is_enclosed


def _symmetry(phrase: Phrase, *, is_not: bool) -> list[Wish]:
    """Its words of direction name no place, unless there is a thing to put there."""
    target: Target = Bounds(most=80) if is_not else Bounds(100, 100)
    for at in phrase.free("figure"):
        if "percent" in (text := phrase.tokens[at].text):
            target, phrase.used = target_of(text), phrase.used | {at}
    said = phrase.text
    if {*phrase.values(phrase.all("noun"))} <= {"walls", "bricks", words.FLOOR}:
        phrase.used.update(phrase.all("place"), phrase.all("noun"))
    else:
        phrase.text = " ".join(each.text for each in phrase.tokens if each.kind != "place")
    across = phrase.says("left|right|east|west|horizontal(?:ly| symmetry)|vertical (?:axis|line)")
    down = phrase.says("top|bottom|north|up down|vertical(?:ly| symmetry)|horizontal (?:axis|line)")
    is_both = phrase.says("both|4 (?:way|fold)|all (?:directions|sides)") or (across and down)
    phrase.text = said
    phrase.use(r"(?:horizontal|vertical|perfect)\w*|ax[ei]s|ways?|directions?|line|4|fold|halves")
    names = [f"symmetry_{axis}" for axis in ("xy" if is_both else "y" if down else "x")]
    return [Wish(name, target) for name in names if name in meanings(phrase.domain)]
