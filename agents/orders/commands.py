"""A command in plain English: its parts and its usual wording."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kibitz.core.plaintext import straighten


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_COMPASS = ("north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest")
WAYS = frozenset((*_COMPASS, "up", "down", "in", "out"))
_WAY_WORDS = dict(zip(("n", "s", "e", "w", "ne", "nw", "se", "sw"), _COMPASS, strict=True))
_WAY_WORDS |= {"u": "up", "upstairs": "up", "ascend": "up", "inside": "in", "outside": "out"}
_WAY_WORDS |= {"d": "down", "downstairs": "down", "descend": "down"}
_GOING = _set("go walk head run travel proceed return come continue venture wander move step")
_FILLERS = _set(
    "a an the some your my his her its their this that these those every each any please just "
    "now first again back carefully gently quickly slowly closely aside away apart hard"
)
_PARTICLES = _set("up down in on off out under behind at through over to of around")
_LINKS = _set("with to in on at from under behind through about for against over near down off")
_SPELLINGS = {"into": "in", "onto": "on", "upon": "on", "using": "with", "beneath": "under"}
_SPELLINGS |= {"underneath": "under", "below": "under", "towards": "to", "toward": "to"}
_SPEAKING = _set("say shout yell whisper chant recite answer type dial speak utter")
_NAMING = ("cast", "learn", "memorize", "look up")
_AIMING = _set("look knock point wave shout shoot fire aim smile sit stand")
HANDING = _set("put give throw tie show pour feed use attach hang point wave wear drop dip soak")
"""What these are done to must be in hand."""
_ONE_OBJECT = _set("take open close read examine search eat drink wear enter climb push pull")
_TAIL = re.compile(r" (?:and|so|if|because|before|after|when|while|until|which|or|then)\b.*|\(.*")
_PURPOSE = re.compile(r" (?:in order )?to (?:see|find|get|reveal|open|reach|make|check|climb)\b.*")
_USING = re.compile(r"^use (.+?) to (\w+(?: on| off)?) (.+)")
_MAGIC_WORD = re.compile(r"(?:\w+ )?(?:magic )?(?:pass)?word (?:is )?(\w+)")
_STATES = {"lit": "light", "alight": "light", "burning": "light", "on": "turn on"}
_STATES |= {"off": "turn off", "open": "open", "shut": "close", "closed": "close", "locked": "lock"}
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")

_SAME = {
    "take": "get grab pick_up pick collect fetch retrieve obtain steal carry acquire bring keep",
    "find": "look_for search_for locate",
    "examine": "x look_at inspect study check observe investigate view",
    "search": "look_in look_on rummage rummage_through rummage_in search_through search_in",
    "look under": "check_under search_under",
    "look behind": "check_behind search_behind",
    "remove": "take_off doff",
    "put": "place insert stick slip lay",
    "give": "offer hand hand_over",
    "attack": "kill fight slay defeat murder",
    "break": "smash shatter destroy",
    "push": "press",
    "pull": "tug yank",
    "turn": "rotate twist",
    "turn on": "switch_on activate",
    "turn off": "switch_off deactivate extinguish",
    "close": "shut",
    "wear": "put_on don",
    "drop": "put_down discard",
    "enter": "get_in climb_in climb_through crawl_in crawl_through board",
    "talk to": "speak_to talk_with speak_with talk chat greet",
    "throw": "toss hurl",
    "tie": "fasten",
}
_USUAL = {each.replace("_", " "): verb for verb, same in _SAME.items() for each in same.split()}
_OPPOSITES = (("open", "close"), ("take", "drop"), ("lock", "unlock"), ("turn on", "turn off"))
VERBS = _set(
    "ask blow burn buy call cast climb cut dig drink eat feed fill jump kiss knock lie lift light "
    "listen lock look move open play pour pray read remove ring rub say set show sit sleep smell "
    "stand swim tell touch type unlock use wait wave wind clean dip empty follow hide hit kick "
    "learn load lower poke pry raise shake soak tighten unfold unscrew untie unwrap wake"
) | {word.split()[0] for word in (*_SAME, *_USUAL, *_GOING)}
"""Everyday ones, for a game that has no dictionary."""


class Command(NamedTuple):
    verb: str
    """With its particle, as in `look under`. A direction is a verb too."""
    first: str = ""
    link: str = ""
    second: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    @property
    def things(self) -> list[str]:
        """What it names that must be there: no topic, number or spoken word."""
        is_topic = self.link in ("about", "for") or self.verb in ("turn", "set")
        first = "" if self.verb in (*_SPEAKING, *_NAMING) else self.first
        second = "" if is_topic and self.link != "with" else self.second
        return [each for each in (first, second) if each and not each.isdigit() and each != "all"]

    @property
    def tools(self) -> list[str]:
        if self.link == "with":
            return self.things[1:]
        is_fed = self.verb == "feed" and not self.link
        return self.things[:1] if self.verb in HANDING and not is_fed else []

    @property
    def target(self) -> str:
        """What the player must be near."""
        left = [each for each in self.things if each not in self.tools]
        return "".join(left[-1:] if self.link == "from" else left[:1])

    def renamed(self, name: Callable[[str], str]) -> "Command":
        first, second = (name(each) if each in self.things else each for each in self[1::2])
        return self._replace(first=first, second=second)

    def undoes(self, other: "Command") -> bool:
        pairs = (self.verb, other.verb), (other.verb, self.verb)
        return any(each in _OPPOSITES for each in pairs) and same_name(self.first, other.first)


def words_in(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).lower()
    return _WORD.findall(re.sub(r"(north|south)[- ](east|west)", r"\1\2", text))


def singular(word: str) -> str:
    return re.sub(r"(?<=[xh])es$|'s$|(?<!s)s$", "", word) if len(word) > 3 else word


def singulars(text: str) -> set[str]:
    return set(map(singular, words_in(text)))


def noun_of(name: str) -> str:
    return name.rpartition(" ")[2]


def name_in(text: str) -> str:
    """A thing's name, less its article."""
    return " ".join([word for word in words_in(text) if word not in _FILLERS][:4])


def same_name(one: str, other: str) -> bool:
    """A `brass key` is the `key`, but not the `iron key`."""
    a, b = ({singular(word) for word in each.split()} for each in (one, other))
    return bool(a and b) and (a <= b or b <= a)


def way_in(word: str) -> str:
    word = _WAY_WORDS.get(word, re.sub(r"wards?$", "", word))
    return word if word in WAYS else ""


@lru_cache(maxsize=4096)
def parse(text: str) -> Command:
    """As a person or a model might write it. Its verb is empty if it has no words."""
    text = " ".join(straighten(text).lower().replace("_", " ").split())
    text = _USING.sub(r"\2 \3 with \1", _PURPOSE.sub("", _TAIL.sub("", text)) or text)
    words = [_SPELLINGS.get(word, word) for word in words_in(text) if word not in _FILLERS]
    if not words:
        return Command("")
    if spoken := _MAGIC_WORD.match(" ".join(words)):
        return Command("say", spoken[1])
    words = _without_keeping(words)
    if going := _going(words):
        return going
    verb, *rest = ("in" if word == "inside" else word for word in words)
    if verb not in _SPEAKING and len(rest) > 1 and rest[-1] in ("on", "off", "up", "down", "out"):
        rest.insert(0, rest.pop())  # As in "turn the dial on".
    if rest[:1] == ["at"] and verb not in _AIMING:  # As in "tug at the rope".
        del rest[0]
    if rest[:1] == ["for"] and f"{verb} for" in _USUAL:
        verb += f" {rest.pop(0)}"
    while rest and rest[0] in _PARTICLES and verb not in _SPEAKING:
        verb += f" {rest.pop(0)}"
    verb = _USUAL.get(verb, verb)
    rest = [] if verb == "wait" or rest == ["anything"] else rest
    joined = " ".join(rest).replace(" out of ", " from ").replace(" out with ", " with ").split()
    at = next((at for at, word in enumerate(joined) if at and word in _LINKS), len(joined))
    first, link, second = joined[:at], "".join(joined[at : at + 1]), joined[at + 1 :]
    if "with" in second:  # The tool matters more than the place.
        link, second = "with", second[second.index("with") + 1 :]
    second = second[: next((n for n, word in enumerate(second) if word in _LINKS), 4)]
    if link == "with" and second[-1:] in (["hands"], ["fist"], ["fists"]):
        second = []
    if verb in _SPEAKING and link in ("at", "in", "with"):
        second = []
    if verb == "take" and link in ("in", "on", "under", "behind", "off"):
        link = "from"
    elif not second or (verb in _ONE_OBJECT and link not in ("with", "from")):
        link, second = "", []
    link = "on" if verb == "use" and link else link
    return Command(verb, " ".join(first[:4]), link, " ".join(second))


def _without_keeping(words: list[str]) -> list[str]:
    """To keep a thing is to take it, but to keep it shut is to close it."""
    if words[0] != "keep" or len(words) < 3:
        return words
    if words[1] in ("going", "walking", "heading"):
        return ["go", *words[2:]]
    return [*_STATES[words[-1]].split(), *words[1:-1]] if words[-1] in _STATES else words


def _going(words: list[str]) -> Command | None:
    verb, *rest = words
    if way := way_in(verb):
        return Command(way)
    way = way_in(rest[0]) if rest else ""
    if verb in ("climb", "get", "crawl") and len(rest) == 1 and way and verb + way != "getup":
        return Command(way)
    if verb not in _GOING or not rest:
        return None
    if rest[0] == "to" and len(rest) > 1:
        way = way_in(rest[1]) or (way_in(rest[-1]) if rest[-2] == "to" else "")
        return Command(way) if way else Command("go to", " ".join(rest[1:]))
    if rest[0] in ("with", "after") and len(rest) > 1:
        return Command("follow", " ".join(rest[1:3]))
    if rest[0] in ("in", "inside", "through") and len(rest) > 1:
        return Command("enter", " ".join(w for w in rest[1:4] if w not in _LINKS))
    return Command(way) if way else None


def is_whole(text: str) -> bool:
    """Whether `parse` keeps all that it says. `east kills` is not `east`."""
    said, command = [word for word in words_in(text) if word not in _FILLERS], parse(text)
    if command.verb in WAYS:
        return all(way_in(word) or word in (*_GOING, "to", "climb", "stairs") for word in said)
    small = {*_PARTICLES, *_LINKS, *_SPELLINGS, *words_in(f"{command} anything")}
    return all(word in small for word in said[1:]) or bool(_USING.match(text.lower().strip()))


def synonyms(verb: str) -> list[str]:
    """The verb itself first."""
    return [verb, *(each for each, usual in _USUAL.items() if usual == verb)]
