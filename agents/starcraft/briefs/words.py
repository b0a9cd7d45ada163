"""The words of a brief: its parts, its numbers, and the things that it names."""

import re

from kibitz.core.numbers import in_figures
from kibitz.core.plaintext import straighten
from kibitz.games.starcraft.names import BUILDINGS, SHORT, UNITS, UPGRADES, plural

AIR = ("void ray", "phoenix", "carrier", "tempest", "oracle")
_ROBOTS = ("immortal", "colossus", "observer", "disruptor", "warp prism")
GROUPS = dict.fromkeys(("air", "air unit", "flying unit", "flyer", "skytoss", "stargate unit"), AIR)
GROUPS |= dict.fromkeys(("things that fly", "flying one", "airship"), AIR)
GROUPS |= dict.fromkeys(("robotics unit", "robo unit"), _ROBOTS)
"""To make one of these is to make its first. To avoid it is to avoid them all."""
_OTHER_NAMES = SHORT | {
    "base": "nexus",
    "expansion": "nexus",
    "nexi": "nexus",
    "nex": "nexus",
    "goon": "stalker",
    "void": "void ray",
    "voidray": "void ray",
    "templar": "high templar",
    "ht": "high templar",
    "dt": "dark templar",
    "chargelot": "zealot",
    "colo": "colossus",
    "obs": "observer",
    "expo": "nexus",
    "immo": "immortal",
    "sg": "stargate",
    "detection": "observer",
    "lance": "thermal lance",
    "warpgate": "warp gate",
    "ground armour": "ground armor",
    "air armour": "air armor",
}
RACES = {
    "Terran": "marine,marauder,reaper,ghost,hellion,hellbat,widow mine,cyclone,siege tank,tank,"
    "thor,viking,medivac,liberator,raven,banshee,battlecruiser,scv,mule,barracks,factory,starport,"
    "bunker,command center,supply depot,missile turret,stim,stimpack",
    "Zerg": "zergling,ling,baneling,roach,ravager,hydralisk,hydra,lurker,infestor,swarm host,"
    "ultralisk,mutalisk,muta,corruptor,brood lord,viper,queen,overlord,drone,hatchery,"
    "spawning pool,spire,nydus,spine crawler,spore crawler",
}
FOREIGN = {name: race for race, names in RACES.items() for name in names.split(",")}
_MEANINGS = {name: name for name in (*FOREIGN, *GROUPS, *UNITS, *BUILDINGS, *UPGRADES)}
_MEANINGS |= _OTHER_NAMES
_FORMS = {
    form: meaning
    for name, meaning in _MEANINGS.items()
    for form in (f"{name}s", f"{name}es", plural(name), name)
}
NAME = f"(?:{'|'.join(sorted(_FORMS, key=len, reverse=True))})"
_NAMED = re.compile(rf"\b(?!core of ){NAME}\b")
_NEXT_NAME = re.compile(rf" (?!core|gas|base){NAME}\b")

FIGHTING = (
    "attack|push|rush|hit|strike|kill|fight|engage|assault|invade|destroy|crush|aggress|offens|send"
    "|pressure|all in|(?:go|move|head) out|go in|(?:end|finish) (?:it|the game)"
    "|(?:get|finish) (?:them|him)|a move|march|commit|timing\\b|roll (?:out|him|them|over)"
    "|cross the map|swing|smash|knock|storm (?:him|them|his|their)|(?:his|their) (?:front )?door"
)
"""The starts of words."""
OF_THE_ENEMY = re.compile(
    r"\b(they|theyre|their|he|hes|his|enemy|opponents?|counter|against|beat|those)\b"
)

_BEFORE_A_NAME = {"a single": 1, "single": 1, "double": 2, "triple": 3, "a few": 3}
_BEFORE_A_NAME |= {"a lone": 1, "quad": 4, "a handful of": 5, "several": 4}
_CHAT = {"n": "and", "u": "you", "ur": "your", "til": "until", "pls": "", "plz": "", "please": ""}
_CHAT |= {"instead of": ", no", "rather than": ", no", "em": "them", "b4": "before"}
_CHAT |= {"atk": "attack", "supp": "supply", "right away": "now", "nothing but": "only"}
_CHAT |= {"pure": "only", "purely": "only", "exclusively": "only", "at or below": "at most"}
_CHAT |= {"or fewer": "at most", "or less": "at most", "or more": "at least", "less than": "below"}
_CHAT |= {"fewer than": "below", "get up to": "get", "work up to": "get", "population": "supply"}
_CHAT |= {"not a single": "no", "not one": "no", "w8": "wait", "sup": "supply", "w": "with"}
_CHAT |= dict.fromkeys(
    ("anything but", "anything except", "everything but", "everything except"), "no"
)
_CHAT |= {"no earlier than": "after", "not earlier than": "after", "no later than": "by"}
_CHAT |= {"until after": "until", "nat": "natural", "expand twice": "hold 3 bases", "ish": ""}
_CHAT |= dict.fromkeys(("if youd", "if you could", "if you would", "if you can", "if possible"), "")
_CHAT |= {"after them": "", "after that": "", "until then": "", "minimum": "at least"}
_CHAT |= {
    "gateway units only": "no robo units, no air",
    "only gateway units": "no robo units, no air",
}
ORDINALS = {"second": 2, "2nd": 2, "natural": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
ORDINALS |= {"fifth": 5, "5th": 5}
_LATER_ORDINALS = {"sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10, "twelfth": 12}
_NTH = ORDINALS | _LATER_ORDINALS | {f"{number}th": number for number in range(6, 41)}
_TIME = r"\d{1,2}:[0-5]\d|\d+ min\w*"
_REWORDED = {
    r"\b(at|by|around|after|before|until|till) (1?\d) ([1-5]\d)\b(?! [a-z]{3})": r"\1 \2:\3",
    rf"\b({NAME}) ?[:=] ?(\d+)\b(?!:)": r"\2 \1",
    r"\b(attack|push|expand) ?[:=] ?(?=\d)": r"\1 at ",
    rf"\b(?:somewhere )?between ({_TIME}) and (?:{_TIME})": r"at \1",
    r"\b(?:somewhere )?between (\d+) and \d+ (?=min|supply|army)": r"at \1 ",
    rf"\bbetween (\d+) and (\d+) ({NAME})\b": r"\1 \3, at most \2 \3",
    rf"\bwithin (?={_TIME})": "by ",
    rf"(?:\blike |\bsay |(?:^|(?<=[.!;] ))(?=\d+ minutes in\b))(?={_TIME})": "at ",
    rf"\b(\d+ {NAME}),? (?:and )?(?:no more(?: than that)?|thats (?:it|all)|then stop)"
    r"(?= ?(?:[,.;!]|$))": r"\1, at most \1",
    rf"\b({NAME}),? and nothing else\b": r"only \1",
    r"\b(\d+) (at least|at most) of\b": r"\2 \1 of",
    r"\b(\d+)/200\b": r"\1 supply",
    r"\bin the air\b|\b(?:from|out of) the (?:gate(?:way)?|stargate|robo)s?\b": "",
}


def in_digits(text: str) -> str:
    """In small letters, with `5:30` as `5.5 minutes`."""
    said = straighten(text).lower().replace("'", "")
    said = re.sub(r"(?<=\w)-(?=\w)", " ", said).replace("@", " at ").replace("~", " ")
    said = re.sub(rf"\b({NAME}) ?x(\d+)\b", r"\2 \1", re.sub(r"\b(\d+)x\b", r"\1", said))
    said = re.sub(r"\b(\d+)(?=(?!st|nd|rd|th)[a-z]{3})", r"\1 ", said)
    said = re.sub(
        rf"\b({'|'.join(_CHAT)})\b", lambda found: _CHAT[found[1]], said.replace("w/", "w ")
    )
    said = re.sub(r"(?<=[a-z]) ?[/+] ?(?=[a-z0-9])", " and ", said)
    said = re.sub(
        rf"\b({'|'.join(_BEFORE_A_NAME)})(?= {NAME}\b)", lambda m: str(_BEFORE_A_NAME[m[1]]), said
    )
    said = in_figures(said)
    said = re.sub(r"\b(\d+) or \d+\b(?!:)", r"\1", said)
    said = re.sub(r"\b(\d+) and a half\b", r"\1.5", said)
    said = re.sub(
        rf"\b(?:the |our |your )?({'|'.join(_NTH)}) ({NAME}|minute)\b",
        lambda m: m[0] if _FORMS.get(m[2]) == "nexus" else f"{_NTH[m[1]]} {m[2]}",
        said,
    )
    ready = r"(?:is|are) (?:out|done|ready|finished|up|built)|(?:pop|walk|come|roll)s?(?: out)?"
    said = re.sub(
        rf"(\d {NAME}) (?:{ready}|finish(?:es)?|arrives?|completes?|spawns?)\b", r"\1", said
    )
    for pattern, plainer in _REWORDED.items():
        said = re.sub(pattern, plainer, said)
    said = _NAMED.sub(lambda m: m[0] + " and" * bool(_NEXT_NAME.match(m.string, m.end())), said)
    said = re.sub(r"\bonly robo\b(?! unit)", "only robo units", said)
    said = re.sub(r"\b(?:supply is full|max(?:ing)? out)\b", "maxed", said)
    said = re.sub(r"\b(?:the |our )?(?:starting|first) base\b", "1 base", said)
    said = re.sub(r"\b(enemy|enemys|their|his) base\b", r"\1", said)
    said = re.sub(r"\boff (?:of )?(\d bases?)\b", r"; \1;", said)
    return re.sub(
        r"\b(\d{1,2}):([0-5]\d)\b", lambda m: f"{int(m[1]) + int(m[2]) / 60:.3g} minutes", said
    )


def meaning(form: str) -> str:
    return _FORMS[form]


def names_in(text: str) -> list[str]:
    return [_FORMS[form] for form in _NAMED.findall(text)]


def without_names(text: str) -> str:
    return _NAMED.sub(" ", text)


def counts_in(text: str) -> dict[str, list[int]]:
    """Each thing that it names, with the numbers that are nearer to it than to any other."""
    places = [(_FORMS[found[0]], found.span()) for found in _NAMED.finditer(text)]
    counts: dict[str, list[int]] = {name: [] for name, _ in places}
    for found in re.finditer(rf"(?<![\d.])\b(\d+|{'|'.join(ORDINALS)})\b(?!\.\d)", text):
        gaps = {
            start - found.end() if start > found.start() else found.start() - end + 1: name
            for name, (start, end) in places
            if name == "nexus" or found[0] not in ORDINALS
        }
        if gaps:
            counts[gaps[min(gaps)]].append(ORDINALS.get(found[0]) or int(found[0]))
    return counts


def has_ordinal(text: str) -> bool:
    return not ORDINALS.keys().isdisjoint(text.split())


def speaks_of_fighting(text: str) -> bool:
    return bool(re.search(rf"\b(?:{FIGHTING})", text))


def numbers_in(text: str) -> set[float]:
    ordinals = (float(ORDINALS[word]) for word in text.split() if word in ORDINALS)
    return {*map(float, re.findall(r"\d+(?:\.\d+)?", text)), *ordinals}
