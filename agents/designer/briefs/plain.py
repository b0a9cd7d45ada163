"""Reading one part of a brief by rule: which figure, amount and place goes with which thing."""

import re

from kibitz.agents.designer.briefs import vocabulary as words
from kibitz.agents.designer.briefs.figures import as_share, inverse, target_of
from kibitz.agents.designer.briefs.tokens import Token, size_in, tokens_of
from kibitz.agents.designer.briefs.vocabulary import FEW, FLOOR, MANY, NONE, PIECES, ROUTE, SOME
from kibitz.agents.designer.briefs.wishes import Found, Setting, Weight, Wish
from kibitz.games.levels.metrics import meanings, placeable
from kibitz.games.levels.targets import Bounds, Target, ends

_MOST_WHOLE = 8
"""More ladders than this are taken for tiles of ladder."""


def read_plainly(part: str, setting: Setting) -> Found:
    size, part = size_in(part, setting.domain)
    found = _Part(part, setting).read()
    found.wishes[:0] = [Wish(name, Bounds(n, n)) for name, n in size.items()]
    return found


class _Part:
    def __init__(self, text: str, setting: Setting) -> None:
        self.text, self.setting, self.domain = text, setting, setting.domain
        self.tokens = tokens_of(text, self.domain)
        self.used = {
            at
            for at, each in enumerate(self.tokens)
            if each.kind == "word" and each.text in words.FILLER
        }
        self.pieces = [
            self.tokens[at].value for at in self._all("noun") if self.tokens[at].value in PIECES
        ]
        self.wishes: list[Wish] = []

    def _all(self, kind: str) -> list[int]:
        return [at for at, each in enumerate(self.tokens) if each.kind == kind]

    def _free(self, kind: str) -> list[int]:
        return [at for at in self._all(kind) if at not in self.used]

    def _says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def _loosely(self, subject: str, amount: str, weight: Weight = Weight.LOOSE) -> Wish:
        setting = self.setting
        target = words.loosely(amount, subject, self.domain, setting.width, setting.height)
        return Wish(subject, target, {NONE: Weight.FIGURE, SOME: Weight.TONE}.get(amount, weight))

    def read(self) -> Found:
        if self._says("(?:times|twice|half) as|per|ratio"):
            return Found(loose_ends=[Token("ratio", "", self.text)])
        for at in self._free("figure"):
            self._figure(at)
        for at in self._free("style"):
            self._style(at)
        for at in self._free("amount"):
            self._amount(at)
        self._places()
        self._bare_names()
        self.setting.is_banning = any(each.target == Bounds(0, 0) for each in self.wishes)
        named = [self.tokens[at].value for at in self._all("noun")]
        if things := [each for each in named if each != FLOOR]:
            self.setting.things = sorted(things, key=lambda each: each == ROUTE)
        settled = {*PIECES, *(self._subject_said(each.subject) for each in self.wishes)}
        unsettled = [self.tokens[at].value for at in self._free("noun")]
        unsettled = [
            each for each in unsettled if {"floor": "walls"}.get(each, each) not in settled
        ]
        if self.wishes and any(each.subject.startswith("symmetry") for each in self.wishes):
            unsettled = [each for each in unsettled if each not in ("walls", FLOOR)]
        ends_ = [
            each
            for at, each in enumerate(self.tokens)
            if at not in self.used and each.kind != "noun"
        ]
        return Found(self.wishes, list(dict.fromkeys(unsettled)), ends_, self.pieces)

    def _bare_names(self) -> None:
        """As in "with ladders", "a cannon", or the end of "no pits, pipes or cannons"."""
        nouns = [
            at
            for at in self._free("noun")
            if self.tokens[at].value not in (*PIECES, ROUTE, FLOOR, "walls")
        ]
        if self.wishes or len(self.used) + len(nouns) < len(self.tokens):
            return
        is_listed = self.setting.is_banning and all(
            t.kind == "noun" or t.text == "or" for t in self.tokens
        )
        for at in nouns:
            name = self._metric(self.tokens[at].value)
            if at and self.tokens[at - 1].text in ("a", "an") and name not in ("ladders", "ropes"):
                self.wishes.append(Wish(name, Bounds(1, 1), Weight.TONE))
            else:
                self.wishes.append(self._loosely(name, NONE if is_listed else SOME))
            self.used.add(at)

    def _subject_said(self, subject: str) -> str:
        is_route = subject in ("path", "moves", "player_key", "key_door", "min_pushes")
        return ROUTE if is_route else subject

    def _noun_for(self, at: int, *, may_be_piece: bool = False) -> int | None:
        """The next one, unless it is a long way off, and otherwise the last."""
        nouns = [
            n for n in self._free("noun") if may_be_piece or self.tokens[n].value not in PIECES
        ]
        after = [n for n in nouns if n > at]
        between = self.tokens[at + 1 : after[0]] if after else []
        is_near = len(between) <= 3 and not any(
            t.kind == "figure" or t.text == "to" for t in between
        )
        before = [n for n in nouns if n < at]
        return next(iter(after[:is_near] + before[-1:] + after), None)

    def _route(self) -> str:
        """The metric that a length is of."""
        named, setting = {*self.pieces}, self.setting
        if self.domain.name != "zelda":
            is_pushes = self.domain.name == "sokoban" and not self._says("moves?|steps?")
            return (
                "min_pushes" if is_pushes else "path" if "path" in self.domain.targets else "moves"
            )
        if len(named) == 3 or self._says("whole|total|overall|entire|full|in all"):
            return "moves"
        if "key" in named and "door" not in named:
            setting.has_led_to_key = True
            return "player_key"
        is_onward = setting.has_led_to_key or "key" in setting.things or self._says("back")
        return (
            "key_door"
            if "door" in named and ("key" in named or (is_onward and "player" not in named))
            else "moves"
        )

    def _metric(self, noun: str, target: Target | None = None) -> str:
        if noun == ROUTE:
            return self._route()
        if noun in ("coins_placed", "enemies") and self.domain.name == "mario":
            deed = (
                r"(?:collect|grab|pick|gather)\w*"
                if noun != "enemies"
                else r"(?:stomp|kill|squash)\w*"
            )
            if done := [at for at in self._all("word") if re.fullmatch(deed, self.tokens[at].text)]:
                self.used.update(done)
                return "kills" if noun == "enemies" else "coins"
        if (
            noun == "pits"
            and target is not None
            and self._says(
                r"\d+ (?:tiles? |blocks? |columns? )(?:wide|across|long)|\d+ wide$|wid(?:est|th)"
            )
        ):
            return "widest_pit"
        if (
            noun in ("ladders", "ropes")
            and target is not None
            and not self._says("tiles?|rungs?|segments?")
        ):
            return (
                f"whole_{noun}"
                if 0 < max(each for each in ends(target) if each < 1e9) <= _MOST_WHOLE
                else noun
            )
        is_wall = noun == FLOOR or (
            noun == "bricks" and target is None and self.domain.name == "loderunner"
        )
        return "walls" if is_wall else "crates" if noun == "goals" else noun

    def _figure(self, at: int) -> None:
        text, following = self.tokens[at].text, self.tokens[at + 1 : at + 2]
        target, noun = target_of(text), self._noun_for(at)
        if "percent" in text:
            is_floor = self._says("open|floor|empty|air|walkable") and not self._says(
                "walls?|bricks?"
            )
            self.used |= {
                at,
                *(
                    n
                    for n, t in enumerate(self.tokens)
                    if t.value in ("open", "walls", "bricks", FLOOR)
                ),
            }
            self.wishes.append(Wish("walls", inverse(target) if is_floor else target))
            return
        is_door = self.domain.name == "door" and following and following[0].kind != "noun"
        if is_door and text == "1" and self._all("place"):
            self.used.add(at)
            return
        if following and following[0].value in PIECES:
            self.used.add(at)
            self.wishes += [Wish("crates", target)] * (following[0].value == "goals")
            return
        is_unknown = following and at + 1 not in self.used and following[0].kind == "word"
        if noun is not None and (at < noun <= at + 3 or not is_unknown):
            name = self.tokens[noun].value
            if name == ROUTE and self._says("push(?:es)?") and noun < at:
                name = "min_pushes"
            if name in ("walls", FLOOR):
                target = as_share(target, self.setting.width * self.setting.height, name == FLOOR)
            names, self.used = [self._metric(name, target)], self.used | {noun}
        elif is_unknown:
            return
        elif len(self.pieces) > (self.domain.name == "sokoban") or self._says(
            "tiles? (?:long|away)|end to end"
        ):
            names = [self._route()] if self.domain.name != "mario" else []
        else:
            things = self.setting.things[0 if self._says("each") else -1 :]
            names = [self._metric(each, target) for each in things if each not in PIECES[:4]]
        if names:
            measures = ("long", "wide") if "widest_pit" in names else ("long",)
            self.used |= {
                at,
                *(n for n, t in enumerate(self.tokens) if n > at and t.text in measures),
            }
            self.wishes += [Wish(name, target) for name in dict.fromkeys(names)]

    def _amount(self, at: int) -> None:
        amount, noun = self.tokens[at].value, self._noun_for(at)
        if (
            noun is None
            and self.tokens[at].text.endswith(("long", "short"))
            and self.domain.name != "mario"
        ):
            is_settled = any(self._subject_said(each.subject) == ROUTE for each in self.wishes)
            self.wishes += [self._loosely(self._route(), amount)] * (not is_settled)
            self.used.add(at)
        if noun is None:
            return
        others = [
            n
            for n in self._free("noun")
            if n > noun > at and self.tokens[n].value not in (*PIECES, ROUTE)
        ]
        for each in (noun, *others) if amount == NONE else (noun,):
            name = self.tokens[each].value
            if amount == NONE and name in (ROUTE, FLOOR):
                return
            meant = {FEW: MANY, MANY: FEW}.get(amount, amount) if name == FLOOR else amount
            self.wishes.append(self._loosely(self._metric(name), meant))
            self.used |= {at, each}

    def _style(self, at: int) -> None:
        style, known, wishes = self.tokens[at].value, meanings(self.domain), []
        nots = [n for n in self._free("amount") if self.tokens[n].value == NONE and 0 < at - n <= 3]
        if nots and self._free("noun") and at < self._free("noun")[-1] and style != "symmetric":
            self.used.add(at)  # As in "no wide pits".
            wishes = [self._loosely("widest_pit", FEW)] * (style == "wide")
            self.used |= {*nots, *self._free("noun")} if wishes else set()
        elif style == "symmetric":
            is_not = bool(nots) or self.tokens[at].text.startswith("a")
            target = Bounds(most=80) if is_not else Bounds(100, 100)
            wishes = [
                Wish(name, target) for axis in self._axes() if (name := f"symmetry_{axis}") in known
            ]
        elif style in ("easy", "medium", "hard"):
            amount = SOME if nots or style == "medium" else FEW if style == "easy" else MANY
            wishes = [
                self._loosely(name, amount, Weight.TONE)
                for name in words.DIFFICULTY[self.domain.name]
            ]
        elif style in ("open", "dense"):
            wishes = [self._loosely("walls", SOME if nots else FEW if style == "open" else MANY)]
        elif style in ("far", "near"):
            is_of_pieces = len(self.pieces) == len(self._all("noun")) and self.domain.name in (
                "door",
                "zelda",
            )
            amount = MANY if (style == "far") != bool(nots) else FEW
            wishes = [self._loosely(self._route(), amount)] if self.pieces and is_of_pieces else []
        elif style == "wide":
            wishes = [self._loosely("widest_pit", MANY)] * self._says(words.nouns("mario")["pits"])
        elif style == "flat":
            wishes = [self._loosely("relief", MANY if nots else NONE)]
        elif style == "safe" and not nots:
            wishes = [self._loosely(name, NONE) for name in ("enemies", "pits")]
        elif style == "connected" and not nots:
            wishes = [Wish("regions", Bounds(1, 1))] * ("regions" in known)
        elif style == "enclosed" and not nots and not self.domain.side_view:
            wishes = [Wish("walls", Bounds(100, 100), area="border")]
        if wishes:
            self.wishes += wishes
            self.used |= {at, *nots}

    def _axes(self) -> str:
        """Its words of direction name no place."""
        ways = r"(?:horizontal|vertical|perfect)\w*|ax[ei]s|ways?|directions?|line|down|fully|fold"
        ways += "|halves|matching"
        self.used |= {
            at
            for at, t in enumerate(self.tokens)
            if t.kind in ("place", "figure") or re.fullmatch(ways, t.text)
        }
        across = self._says(
            "left|right|east|west|horizontally|vertical (?:axis|line)|horizontal symmetry"
        )
        down = self._says(
            "top|bottom|north|up down|vertically|horizontal (?:axis|line)|vertical symmetry"
        )
        is_both = self._says("both|4 (?:way|fold)|all (?:directions|sides)") or (across and down)
        return "xy" if is_both else "y" if down else "x"

    def _places(self) -> None:
        """A place goes with the thing before it. With none, it goes with all that is wished."""
        things = placeable(self.domain)
        nouns = [at for at in self._all("noun") if self.tokens[at].value in things]
        here = [each for each in self.wishes if not each.area and each.subject in things]
        has_unknown = any(
            self.tokens[at].kind == "word" for at in range(len(self.tokens)) if at not in self.used
        )
        points_back = not has_unknown or self._says("them|those")
        for at in self._free("place"):
            near = [n for n in nouns if n < at][-1:] or nouns[:1]
            if "opposite" in self.tokens[at].text or (
                self._says("or") and len(self._all("place")) == 1
            ):
                near = nouns
            earlier = [each for each in self.setting.things if each in things][-1:] * points_back
            earlier = earlier or ["doors"] * (self.domain.name == "door")
            subjects = (
                [self.tokens[n].value for n in near] or [each.subject for each in here] or earlier
            )
            for number, subject in enumerate(subjects):
                areas = words.areas_of(self.tokens[at].text, subject, self.setting.width)
                wish = next((each for each in here if each.subject == subject), None)
                is_banned = [n for n in self._free("amount") if self.tokens[n].value == NONE]
                if wish is None and (is_banned or self._says("out of|away from")):
                    wish = Wish(subject, Bounds(0, 0))
                self.wishes = [each for each in self.wishes if each is not wish]
                for area in areas[number % 2 :][:1] if len(subjects) > 1 < len(areas) else areas:
                    self.wishes.append((wish or Wish(subject, None))._replace(area=area))
                self.used |= {at, *near, *is_banned}
