"""Reading one part of a brief by rule: which figure, amount and place goes with which thing."""

from kibitz.agents.designer.briefs import vocabulary as words
from kibitz.agents.designer.briefs.figures import TYPED, rest_of, target_of
from kibitz.agents.designer.briefs.phrase import Phrase
from kibitz.agents.designer.briefs.sizes import size_in
from kibitz.agents.designer.briefs.styles import read_style
from kibitz.agents.designer.briefs.vocabulary import FEW, FLOOR, MANY, NONE, PIECES, ROUTE, SOME
from kibitz.agents.designer.briefs.wishes import Found, Setting, Weight, Wish
from kibitz.games.errors import BadGame
from kibitz.games.levels.metrics import LENGTHS, metric_named, placeable
from kibitz.games.levels.targets import Bounds, Target, ends, parse_targets

_BEYOND_ANY_METRIC = (
    r"(?:times|twice|half) as|per|ratio|(?<!of )each(?! other)|every \d+|(?:in|on) every"
    r"|\d+x\d+|(?:left|right) of (?:the )?(?:key|door|player|exit)|(?:in|on) (?:the )?corners"
    r"|1 (?:solution|route|path)|had|was|were"
)
_CHANGES_THE_SENSE = {"except", "outside", "unless", "instead", "high", "tall", "wide", "deep"}
_OPPOSITES = {FEW: MANY, MANY: FEW, words.MORE: words.LESS, words.LESS: words.MORE}


def read_plainly(part: str, setting: Setting) -> Found:
    """A part gives no wish at all if a word that could turn its sense is left over."""
    if TYPED.fullmatch(part):
        if typed := _typed(part, setting):
            return Found(typed)
        return Found(is_beyond=True)
    size, part = size_in(part, setting.domain)
    phrase = Phrase(part, setting)
    is_of_each_pit = setting.domain.name == "mario" and phrase.says("each .*(?:wide|across)")
    if phrase.says(_BEYOND_ANY_METRIC) and not is_of_each_pit:
        return Found(is_beyond=True)
    phrase.use("each")
    for at in phrase.all("style"):
        if phrase.tokens[at].value == "symmetric":
            read_style(phrase, at)
    for kind, read in (("figure", _figure), ("style", read_style), ("amount", _amount)):
        for at in phrase.all(kind):
            if at not in phrase.used:
                read(phrase, at)
    _ban(phrase)
    _places(phrase)
    _bare_names(phrase)
    found = _found(phrase)
    found.wishes[:0] = [Wish(name, Bounds(n, n)) for name, n in size.items()]
    return found


def _typed(part: str, setting: Setting) -> list[Wish]:
    try:
        targets = parse_targets([part]).items()
    except BadGame:
        return []
    return [Wish(name, each) for name, each in targets if metric_named(setting.domain.name, name)]


def _found(phrase: Phrase) -> Found:
    if things := [each for each in phrase.values(phrase.all("noun")) if each != FLOOR]:
        phrase.setting.things = sorted(things, key=lambda each: each == ROUTE)
    rest = [each for at, each in enumerate(phrase.tokens) if at not in phrase.used]
    rest = [each for each in rest if each.kind != "noun"]
    turning = (t.kind == "not" or t.text in _CHANGES_THE_SENSE or "percent" in t.text for t in rest)
    if phrase.wishes and any(turning):
        return Found(is_beyond=True)
    settled = {*PIECES, *(each.subject for each in phrase.wishes)}
    settled |= {ROUTE} if settled & {*LENGTHS, "min_pushes"} else set()
    settled |= {FLOOR} if "walls" in settled else set()
    unsettled = [each for each in phrase.values(phrase.free("noun")) if each not in settled]
    return Found(phrase.wishes, [*dict.fromkeys(unsettled)], rest, phrase.pieces)


def _share(phrase: Phrase, at: int, target: Target) -> None:
    if {*phrase.values(phrase.free("noun"))} <= {"walls", "bricks", FLOOR}:
        is_floor = phrase.says("open|floor|empty|air|walkable") and not phrase.says(
            "walls?|bricks?"
        )
        phrase.use(f"open|empty|walkable|solid|walls|bricks|{FLOOR}")
        phrase.used.add(at)
        phrase.wishes.append(Wish("walls", rest_of(100, target) if is_floor else target))


def _figure(phrase: Phrase, at: int) -> None:
    text, setting, noun = phrase.tokens[at].text, phrase.setting, phrase.noun_for(at)
    target, following = target_of(text), phrase.tokens[at + 1 : at + 2]
    after = " ".join(each.text for each in phrase.tokens[at + 1 : at + 3])
    is_unknown = at + 1 in phrase.free("word")
    if "percent" in text:
        _share(phrase, at, target)
        return
    if phrase.domain.name == "door" and text == "1" and phrase.all("place"):
        phrase.used.add(at)
        return
    if following and following[0].value in PIECES:
        piece = following[0].value
        phrase.wishes += [Wish("crates", target)] * (piece == "goals")
        if piece == "goals" or ends(target)[0] == (2 if piece == "doors" else 1):
            phrase.used.add(at)
        return
    of_pits = "pits" in [*phrase.values(phrase.all("noun")), *setting.things[-1:]]
    if of_pits and after.startswith(("wide", "tiles wide", "blocks wide", "tiles across")):
        if following[0].text != "wide" or noun is None or noun < at:
            names = ["widest_pit"] * phrase.use("wide|across")
            names += ["narrowest_pit"] * phrase.says("each|all")
            phrase.use("pits")
        else:
            names, phrase.used = ["pits"], phrase.used | {noun}
    elif noun is not None and (at < noun <= at + 3 or not is_unknown):
        names, phrase.used = (
            [phrase.metric(phrase.tokens[noun].value, target)],
            phrase.used | {noun},
        )
        if names == ["walls"]:
            names, area = ["wall_tiles"], setting.width * setting.height
            target = rest_of(area, target) if phrase.tokens[noun].value == FLOOR else target
    elif is_unknown:
        return
    elif len(phrase.pieces) > (phrase.domain.name == "sokoban") or phrase.says(
        "tiles? (?:long|away)|end to end|\\d of it"
    ):
        names = [phrase.route()] * (phrase.domain.name != "mario")
    else:
        things = setting.things[0 if phrase.says("of each") else -1 :]
        names = [phrase.metric(each, target) for each in things if each not in PIECES[:4]]
    for name in (each for each in dict.fromkeys(names) if metric_named(phrase.domain.name, each)):
        phrase.used |= {
            at,
            *(n for n in phrase.all("amount") if n > at and phrase.tokens[n].text == "long"),
        }
        phrase.wishes.append(Wish(name, _from_now(phrase, name, target)))


def _from_now(phrase: Phrase, name: str, target: Target) -> Target:
    """As in "add 3 enemies", of a level that has some."""
    now, (least, most) = int(max(phrase.setting.now.get(name) or 0, 0)), ends(target)
    is_less = phrase.use(f"remove|delete|drop|{words.LESS}")
    is_more = phrase.use(f"add|extra|{words.MORE}")
    if least != most or not now or not (is_less or is_more):
        return target
    number = max(now - int(least), 0) if is_less else now + int(least)
    return Bounds(number, number)


def _amount(phrase: Phrase, at: int) -> None:
    token, noun = phrase.tokens[at], phrase.noun_for(at)
    is_length = token.text in ("long", "short", "longer", "shorter")
    name = phrase.tokens[noun].value if noun is not None else ROUTE if is_length else ""
    if is_length and name not in (ROUTE, "ladders", "ropes", "widest_pit"):
        return
    if not name or (name == ROUTE and phrase.domain.name == "mario"):
        return
    amount = token.value
    if phrase.negated(at):
        amount = FEW if amount in (MANY, words.MORE) else SOME
    amount = _OPPOSITES.get(amount, amount) if name == FLOOR else amount
    phrase.used.update([at], [] if noun is None else [noun])
    if all(each.subject != phrase.metric(name) for each in phrase.wishes):
        phrase.wishes.append(phrase.loosely(phrase.metric(name), amount))


def _ban(phrase: Phrase) -> None:
    """Only a bare one: "no small rooms" and "no enemies near the key" allow others."""
    nots, nouns = phrase.free("not"), phrase.free("noun")
    if len(nots) != 1 or not nouns or {*phrase.values(nouns)} & {*PIECES, ROUTE, FLOOR}:
        return
    others = [*phrase.free("word"), *phrase.free("style"), *phrase.free("amount")]
    between = (phrase.tokens[at].text for at in range(nouns[0], nouns[-1]) if at not in nouns)
    if not others and {*between} <= {"or", "nor", "any"}:
        phrase.wishes += [
            phrase.loosely(phrase.metric(each), NONE) for each in phrase.values(nouns)
        ]
        phrase.used.update(nots, nouns)


def _places(phrase: Phrase) -> None:
    """A place goes with the thing before it. With none, it goes with all that is wished."""
    things, setting = placeable(phrase.domain), phrase.setting
    nouns = [at for at in phrase.all("noun") if phrase.tokens[at].value in things]
    here = [each for each in phrase.wishes if not each.area and each.subject in things]
    points_back = not phrase.free("word") or phrase.says("them|those|all|both")
    earlier = [each for each in setting.things if each in things][-1:] * points_back
    earlier = earlier or ["doors"] * (phrase.domain.name == "door")
    for at in phrase.free("place"):
        place = phrase.tokens[at].text
        is_pair, is_not = "opposite" in place or "same" in place, bool(phrase.free("not"))
        is_shared = is_pair or (phrase.says("or") and len(phrase.all("place")) == 1)
        near = nouns if is_shared else [n for n in nouns if n < at][-1:] or nouns[:1]
        subjects = phrase.values(near) or [each.subject for each in here] or earlier
        for number, subject in enumerate([] if is_pair and is_not else subjects):
            areas = words.areas_of(place, subject, setting.width)
            wish = next((each for each in here if each.subject == subject), None)
            phrase.wishes = [each for each in phrase.wishes if each is not wish]
            if is_not:
                phrase.wishes += [wish] if wish else []
                wish, phrase.used = Wish(subject, Bounds(0, 0)), phrase.used | {*phrase.free("not")}
            for area in areas[number % 2 :][:1] if len(subjects) > 1 < len(areas) else areas:
                phrase.wishes.append((wish or Wish(subject, None))._replace(area=area))
            phrase.used |= {at, *near}


def _bare_names(phrase: Phrase) -> None:
    """As in "with ladders", or "a cannon"."""
    uncounted = (*PIECES, ROUTE, FLOOR, "walls")
    nouns = [at for at in phrase.free("noun") if phrase.tokens[at].value not in uncounted]
    phrase.use("add")
    is_bare = len(phrase.used) + len(nouns) >= len(phrase.tokens) and not phrase.says(
        "out|off|away"
    )
    if phrase.wishes or not is_bare:
        return
    for at in nouns:
        name = phrase.metric(phrase.tokens[at].value)
        is_one = (
            at and phrase.tokens[at - 1].text in ("a", "an") and name not in ("ladders", "ropes")
        )
        one = Wish(name, _from_now(phrase, name, Bounds(1, 1)), Weight.TONE)
        phrase.wishes.append(one if is_one else phrase.loosely(name, SOME))
        phrase.used.add(at)
