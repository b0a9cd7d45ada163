"""One part of a brief as known words: nouns, figures, amounts, styles and places."""

import re
from collections.abc import Iterable
from functools import cache

from kibitz.agents.designer.briefs import vocabulary as words
from kibitz.agents.designer.briefs.figures import FIGURE, NEGATION
from kibitz.agents.designer.briefs.vocabulary import FLOOR, LESS, MORE, NONE, PIECES, ROUTE, SOME
from kibitz.agents.designer.briefs.wishes import Setting, Token, Weight, Wish
from kibitz.games.levels.targets import Bounds, Target, ends

_MOST_WHOLE = 8
"""More ladders than this are taken for tiles of ladder."""
_OF_THE_RUN = {
    "coins_placed": ("coins", r"(?:collect|grab|pick|gather)\w*"),
    "enemies": ("kills", r"(?:stomp|kill|squash)\w*"),
}


@cache
def _scanner(domain_name: str, side_view: bool) -> tuple[re.Pattern[str], list[tuple[str, str]]]:
    only_mario = () if domain_name == "mario" else ("flat", "safe", "wide")
    styles = {name: each for name, each in words.STYLES.items() if name not in only_mario}
    kinds = [
        ("style", "enclosed", styles.pop("enclosed")),
        ("place", "", words.PLACE + f"|{words.ENDS}" * side_view),
        ("figure", "", FIGURE),
        *(("noun", name, each) for name, each in words.nouns(domain_name).items()),
        *(("amount", name, each) for name, each in words.AMOUNTS.items()),
        ("not", "", NEGATION),
        *(("style", name, each) for name, each in styles.items()),
        ("word", "", r"\w+"),
    ]
    pattern = re.compile(rf"\b(?:{'|'.join(f'({each})' for *_, each in kinds)})\b")
    return pattern, [each[:2] for each in kinds]


class Phrase:
    """A token is known by its index, and is used once a wish accounts for it."""

    def __init__(self, text: str, setting: Setting) -> None:
        self.text, self.setting, self.domain = text, setting, setting.domain
        pattern, kinds = _scanner(self.domain.name, self.domain.side_view)
        found = pattern.finditer(text)
        self.tokens = [Token(*kinds[(each.lastindex or 0) - 1], each[0]) for each in found]
        for at in self.all("noun")[1:]:  # As in "the crates start on the left".
            if re.match("start|begin", self.tokens[at].text) and self.tokens[at - 1].text not in (
                "the",
                "from",
                "to",
                "i",
            ):
                self.tokens[at] = Token("word", "", "is")
        self.used = {at for at in self.all("word") if self.tokens[at].text in words.FILLER}
        self.pieces = [each for each in self.values(self.all("noun")) if each in PIECES]
        self.wishes: list[Wish] = []

    def all(self, kind: str) -> list[int]:
        return [at for at, each in enumerate(self.tokens) if each.kind == kind]

    def free(self, kind: str) -> list[int]:
        return [at for at in self.all(kind) if at not in self.used]

    def values(self, indexes: Iterable[int]) -> list[str]:
        return [self.tokens[at].value for at in indexes]

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def use(self, pattern: str) -> bool:
        """The tokens whose text or meaning is that. Returns whether there are any."""
        found = {
            at
            for at, each in enumerate(self.tokens)
            if re.fullmatch(pattern, each.text) or re.fullmatch(pattern, each.value)
        }
        self.used |= found
        return bool(found)

    def negated(self, at: int) -> bool:
        """It takes the negation that stands before a token, if there is one."""
        before = [each for each in self.free("not") if each < at][-1:]
        self.used.update(before)
        return bool(before)

    def noun_for(self, at: int) -> int | None:
        """The next one that can have an amount, unless it is far off, and otherwise the last."""
        nouns = [each for each in self.free("noun") if self.tokens[each].value not in PIECES]
        before, after = [n for n in nouns if n < at], [n for n in nouns if n > at]
        between = self.tokens[at + 1 : after[0]] if after else []
        is_near = len(between) <= 3 and all(t.kind != "figure" and t.text != "to" for t in between)
        is_listed = at - 1 in before and after and after[0] + 1 in self.all("figure")
        return next(iter(after[: is_near and not is_listed] + before[-1:] + after), None)

    def route(self) -> str:
        """The metric that a length is of."""
        named, setting = {*self.pieces}, self.setting
        if self.domain.name == "sokoban" and not self.says("moves?|steps?"):
            return "min_pushes"
        if self.domain.name != "zelda":
            return "path" if "path" in self.domain.targets else "moves"
        if len(named) == 3 or self.says("whole|total|overall|entire|full|in all|altogether"):
            return "moves"
        if "key" in named and "door" not in named:
            setting.has_led_to_key = True
            return "player_key"
        is_onward = setting.has_led_to_key or "key" in setting.things or self.says("back")
        if named == {"door", "key"} or (named == {"door"} and is_onward):
            return "key_door"
        if not named and setting.things == ["door"] and setting.has_led_to_key:
            return "key_door"
        return "moves"

    def metric(self, noun: str, figure: Target | None = None) -> str:
        if noun == ROUTE:
            return self.route()
        if self.domain.name == "mario" and noun in _OF_THE_RUN and self.use(_OF_THE_RUN[noun][1]):
            return _OF_THE_RUN[noun][0]
        if noun in ("ladders", "ropes") and figure and not self.says("tiles?|rungs?|segments?"):
            least, most = ends(figure)
            is_few = 0 < (most if most < 1e9 else least) <= _MOST_WHOLE
            return f"whole_{noun}" if is_few else noun
        is_terrain = noun == "bricks" and figure is None and self.domain.name == "loderunner"
        return "walls" if is_terrain or noun == FLOOR else "crates" if noun == "goals" else noun

    def loosely(self, subject: str, amount: str, weight: Weight = Weight.LOOSE) -> Wish:
        setting, now = self.setting, self.setting.now.get(subject) or 0
        if amount in (MORE, LESS) and now > 0:
            step = max(round(now * 0.4), 1)
            bounds = (
                Bounds(least=int(now) + step) if amount == MORE else Bounds(most=int(now) - step)
            )
            return Wish(subject, bounds, weight)
        target = words.loosely(amount, subject, self.domain, setting.width, setting.height)
        return Wish(subject, target, {NONE: Weight.FIGURE, SOME: Weight.TONE}.get(amount, weight))
