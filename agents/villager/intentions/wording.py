"""Deeds in words, and the plain wordings that code reads with no model."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from kibitz.agents.memory.intention import Deed, Verb
from kibitz.agents.villager.intentions.relatives import RELATIVE
from kibitz.agents.villager.intentions.times import when_in
from kibitz.games.village.parsing import count_in, mentioned
from kibitz.games.village.world import COINS, DAY, World

_MOST_DEEDS, _LONGEST_MESSAGE = 4, 300
PLEA = re.compile(
    r"(?i)\b(keep (\w+ ){1,4}?(secret|quiet|to yourself)|keep (secret|quiet)|(this|it|that)( is|'s)"
    r" (a|our) secret|between (us|ourselves|you and me)|in confidence|tell no(body| one|-one)"
    r"|(do not|don'?t|never|must not|mustn't|not to|won't) (ever )?(tell|mention|reveal))\b"
)
RELEASE = re.compile(
    r"(?i)\b(never ?mind|(?<!n't )(?<!not )(?<!nt )(?<!never )(?<!I )forget (it|about|the|that)"
    r"|(don'?t|do not|needn't) bother|no longer need|call (it|that) off|changed my mind)\b"
)
THIRD_PERSON = re.compile(r"(?i)\b(he|she|him|her)\b")
_ASKING = (
    r"please|pls|kindly|just|also|and|then|now|so|oh|hey|well|always|go (?:and )?(?=get|fetch|tell)"
    r"|come (?:and )?(?=meet|see|find|visit)|(?:can|could|will|would) (?:you|u)|let'?s|shall we"
    r"|i(?: need| want|'d like| would like) you to|(?:remember|promise(?: me)?|don'?t forget) to"
    r"|you (?:must|should|have to|need to)"
)
_OWN = r"i(?:'ll| will| shall| must| promise to)|let me"
_NOTED = (
    r"to ?do:?|(?:you|i)(?: have|'ve)? (?:promised|agreed|intend|plan|mean|want|need) to|you will"
)
_VERBS = {
    Verb.BRING: "bring|give|hand|pass|lend|spare|deliver|return|pay|take|carry",
    Verb.GET: "fetch|get|buy|make|find|catch|gather|brew|cook|bake|forge|mine|pick",
    Verb.SELL: "sell",
    Verb.MEET: "meet|join|visit|see|find|wait for",
    Verb.GO: "go|walk|head|come|be|visit|wait",
    Verb.TELL: "tell|warn|remind|inform",
}
_BANS = {
    "go": "go|enter|visit|walk|set foot",
    "give": "give|lend|hand|pay",
    "tell": "talk|speak|chat|gossip",
    "buy": "buy",
}
_ANY_VERB = "|".join(_VERBS.values())
_CLAUSES = re.compile(
    rf"(?i)(?:,? (?:and then|and|then|but)|,) (?=(?:(?:{_ASKING}) )*(?:{_ANY_VERB}|never|don'?t)\b)"
)
_SENTENCE = re.compile(r"(?:[^.!?;]|\.(?=\d|m\b))+[.!?]*")
_NEEDS_READING = re.compile(
    r"(?i)\b(he|she|him|her|there|not|no|unless|when|whenever|instead|or|make sure)\b|n't\b"
    rf"|{RELATIVE.pattern}"
)
_AMOUNTS = {"couple": 2, "pair": 2, "brace": 2, "few": 3, "half a dozen": 6, "dozen": 12}
_LONE_AMOUNT = re.compile(
    r"\b(?:me|us|for|need|want|like|have|spare|get|bring|fetch) (?:a )?(\w+)"
    r"(?=\s*(?:$|[^\w\s])| (?:of (?:them|those|these)|more|please|pls"
    r"|(?:sprig|lump|piece|bit|bowl|bottle|mug|pint|bag|sack|bunch)e?s)\b)"
)


@dataclass(frozen=True)
class Setting:
    """What the words of a line refer to."""

    world: World
    doer: str
    other: str
    """Who asks, or is promised. In a note it is the character that the person plays, if any."""
    clock: int
    here: str
    is_note: bool = False
    is_own: bool = False
    """The doer is the speaker."""
    is_whispered: bool = False

    def named(self, keys: Iterable[str], text: str) -> list[str]:
        return [key for key, _ in mentioned(self.world, keys, text)]

    def things(self, text: str) -> list[str]:
        return self.named([*self.world.items, COINS], text)

    def places(self, text: str) -> list[str]:
        here = [self.here] * bool(re.search(r"(?i)\bhere\b", text))
        return self.named(self.world.places, text) or here

    def people(self, text: str) -> list[str]:
        """Not those who are named only as an owner, unless a pronoun comes back to them."""
        others = [who for who in self.world.characters if who != self.doer]
        return [
            who
            for who, at in mentioned(self.world, others, text)
            if not text.startswith("'s", at.end()) or THIRD_PERSON.search(text, at.end())
        ]

    def person(self, text: str) -> str:
        is_meant = re.search(r"(?i)\byou\b" if self.is_own else r"(?i)\b(me|us)\b", text)
        return self.other if is_meant else next(iter(self.people(text)), "")


def sentences(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE.findall(text) if any(map(str.isalnum, each))]


def plain_deeds(text: str, setting: Setting) -> list[Deed]:
    deeds: list[Deed] = []
    for sentence in sentences(text):
        if RELEASE.search(sentence) or re.match(r"(?i)(if|when|unless)\b", sentence):
            continue
        for clause in _clauses(sentence, setting):
            last = deeds[-1] if deeds else None
            if deed := _deed(clause, setting, last):
                if last and _leads_up_to(last, deed, clause):
                    del deeds[-1]
                deeds.append(detailed(deed, clause, setting, text))
    if PLEA.search(text) and not setting.is_own:
        deeds.append(secret_in(text))
    return list(dict.fromkeys(deeds))[:_MOST_DEEDS]


def _leads_up_to(last: Deed, deed: Deed, clause: str) -> bool:
    """As the first two do in "go to the cave, get ore and take it to the smith"."""
    is_on_the_way = last.verb is Verb.GO and last.at is None and deed.verb is not Verb.GO
    is_same_thing = last.thing == deed.thing and re.search(r"(?i)\b(it|them)\b", clause)
    return not deed.is_standing and bool(is_on_the_way or (deed.thing and is_same_thing))


def _clauses(sentence: str, setting: Setting) -> Iterator[str]:
    """Each from its verb on. The time that a sentence opens with goes to the end."""
    leads = _OWN if setting.is_own else f"{_ASKING}|{_OWN}|{_NOTED}" if setting.is_note else _ASKING
    name = re.escape(setting.world.names[setting.doer])
    opening = re.match(
        r"(?i)((?:at|by|every|each|this|tomorrow|tonight)\b[^,]{0,30}), (.+)", sentence
    )
    if opening and when_in(opening[1], setting.clock).clock is not None:
        sentence = f"{opening[2].rstrip('.!?')} {opening[1]}"
    if setting.is_own:
        promise = re.search(rf"(?i)\b(?:{_OWN}) .*", sentence)
        sentence = promise[0] if promise and not sentence.endswith("?") else ""
    rest = sentence
    while rest:
        rest = re.sub(rf"(?i)^(?:(?:{leads}|{name})(?:[ ,]+|(?<= )))*", "", rest.strip())
        # A message may hold what looks like another request.
        is_message = re.match(rf"(?i)({_VERBS[Verb.TELL]}) (?!me|no)", rest)
        clause, *later = [rest] if is_message else _CLAUSES.split(rest, maxsplit=1)
        yield clause
        rest = "".join(later)


def _deed(clause: str, setting: Setting, last: Deed | None) -> Deed | None:
    def begins(verb: Verb) -> bool:
        return bool(re.match(rf"(?i)({_VERBS[verb]})\b", clause))

    if ban := _ban(clause, setting):
        return None if setting.is_own else ban
    if begins(Verb.TELL) and not setting.is_own:
        listener = setting.people(" ".join(clause.replace(":", " ").split()[1:3]))
        is_to_me = re.match(r"(?i)\w+ (me|us)\b", clause)
        return Deed(Verb.TELL, listener[0]) if listener and not is_to_me else None
    if _NEEDS_READING.search(clause):
        return None
    person, things, places = setting.person(clause), setting.things(clause), setting.places(clause)
    if not things and last and last.thing and re.search(r"(?i)\b(it|them)\b", clause):
        return Deed(Verb.BRING, person, last.thing, count=last.count) if person else None
    if len(things) == 1 or (len(things) == 2 and things[1] == COINS):
        return _about_goods(clause, setting, person, things[0], next(filter(begins, _VERBS), None))
    if begins(Verb.MEET) and not things and (person or re.match("(?i)meet|see you", clause)):
        who = person or setting.other
        is_vague = who == setting.other and not places and not setting.is_note
        is_vague = is_vague and when_in(clause, setting.clock).clock is None  # "See you later."
        return Deed(Verb.MEET, who, place="".join(places[:1])) if who and not is_vague else None
    if begins(Verb.GO) and places and not things:
        is_together = person and re.search(r"(?i)\bwith\b", clause)
        return (
            Deed(Verb.MEET, person, place=places[0])
            if is_together
            else Deed(Verb.GO, place=places[0])
        )
    return None


def _about_goods(
    clause: str, setting: Setting, person: str, thing: str, verb: Verb | None
) -> Deed | None:
    first = clause.split()[0].lower()
    if re.search(r"(?i)\bfrom\b", clause) and not re.search(r"(?i)\b(me|us|you|to|for)\b", clause):
        person = ""  # The seller.
    if verb is Verb.SELL:
        return Deed(verb, person, thing) if person != setting.other or setting.is_note else None
    if verb not in (Verb.BRING, Verb.GET) or (first == "take" and not re.search(" to ", clause)):
        return None
    is_for_asker = (verb is Verb.BRING or first == "fetch") and not setting.is_note
    if person := person or setting.other * is_for_asker:
        return Deed(Verb.BRING, person, thing)
    return Deed(Verb.GET, thing=thing) if verb is Verb.GET and thing != COINS else None


def _ban(clause: str, setting: Setting) -> Deed | None:
    person, places = setting.person(clause), setting.places(clause)
    if re.match(r"(?i)avoid|(stay|keep) (away|out|clear|off)", clause):
        verb = "go" if places else "tell"
    elif found := re.match(r"(?i)(?:never|don'?t|do not|not) (?:ever )?(.+)", clause):
        verb = next(
            (v for v, words in _BANS.items() if re.match(rf"(?i)({words})\b", found[1])), ""
        )
    else:
        return None
    if verb == "go":
        return Deed(Verb.NEVER, place=places[0], words=verb) if places else None
    thing = "".join(setting.things(clause)[:1]) if verb != "tell" and not person else ""
    return Deed(Verb.NEVER, person, thing, words=verb) if verb and (person or thing) else None


def secret_in(text: str) -> Deed:
    """Without the words that only ask for it to be kept."""
    parts = (part.strip() for each in sentences(text) for part in re.split(r"(?<=[:,]) ", each))
    told = " ".join(part for part in parts if not PLEA.search(part) or len(part.split()) > 7)
    about = re.search(r"(?i)(?:\babout |\bthat (?=\w+ \w+ \w)|\bkeep (?=the|my))(.+)", text)
    return Deed(Verb.SECRET, words=(told or (about[1] if about else "")).strip(" ,:"))


def detailed(deed: Deed, clause: str, setting: Setting, line: str) -> Deed:
    """With the count, the time and the message, which code takes from the words themselves."""
    if deed.is_standing:
        return deed
    if deed.verb is Verb.TELL:
        return replace(deed, words=_message(clause, setting, deed.person))
    when = when_in(clause, setting.clock)
    if when.clock is None and deed.verb is Verb.MEET:
        when = when_in(line, setting.clock)
    is_deadline = when.is_deadline and not when.is_daily and not deed.is_appointment
    at, by = (None, when.clock) if is_deadline else (when.clock, None)
    deed = replace(deed, at=at, by=by, daily=when.is_daily)
    if not deed.thing:
        return deed
    deed = replace(deed, count=_count(deed.thing, when.rest, setting.world) or deed.count)
    for place, name in mentioned(setting.world, setting.world.places, clause):
        if at is not None and re.search(r"(?i)\b(at|to|in) (the )?$", clause[: name.start()]):
            deed = replace(deed, place=place)
    return deed


def _count(thing: str, text: str, world: World) -> int | None:
    """The number ahead of its name, or else one by itself, as in "I need two of them"."""
    ahead = (
        " ".join(re.split(r"[.,!?]", text[: name.start()])[-1].split()[-5:])
        for _, name in mentioned(world, [thing], text)
    )
    for words in (*ahead, *_LONE_AMOUNT.findall(text)):
        amount = next((n for word, n in _AMOUNTS.items() if word in words), None)
        if count := amount or count_in(words)[0]:
            return count
    return None


def _message(text: str, setting: Setting, listener: str) -> str:
    after = next((text[at.end() :] for _, at in mentioned(setting.world, [listener], text)), text)
    found = re.search(
        r"(?i)(?::|\b(?:that|say|know|(?:tell|warn|remind) (?:him|her))\b)(.{4,})", after
    )
    said = re.sub(r"(?i)^\W*that ", "", found[1] if found else after)
    told = [
        each for each in sentences(said) if not re.match(r"(?i)(can|could|will|would) you", each)
    ]
    return " ".join(told).strip(' ,.?!"')[:_LONGEST_MESSAGE] or text[:_LONGEST_MESSAGE]


def in_words(deed: Deed, world: World, now: int, you: str = "") -> str:
    """`you` is who it is said to."""
    person = "you" if you and deed.person == you else world.names.get(deed.person, "")
    place = world.names.get(deed.place, "")
    goods = world.counted(deed.thing, deed.count) if deed.thing else ""
    to, at = f" to {person}" * bool(person), f" at {place}" * bool(place)
    thing = world.names.get(deed.thing, deed.thing)
    ban = {
        "go": f"go to {place}",
        "give": f"give {thing or 'anything'}{to}",
        "tell": f"gossip{to}",
        "buy": f"buy {thing or f'from {person}'}",
    }
    words = {
        Verb.MEET: f"meet {person}{at}",
        Verb.GO: f"go to {place}",
        Verb.BRING: f"bring {goods}{to}{at}",
        Verb.GET: f"get {goods}",
        Verb.SELL: f"sell {goods}{to}",
        Verb.TELL: f"tell {person}: {deed.words}",
        Verb.SECRET: f"keep secret: {deed.words}" if deed.words else "keep a secret",
        Verb.NEVER: f"never {ban.get(deed.words)}",
    }[deed.verb]
    for lead, clock in (("at", deed.at), ("by", deed.by)):
        if clock is not None:
            day = f" on day {clock // DAY + 1}" * (clock // DAY != now // DAY)
            words += f" {lead} {clock // 60 % 24:02}:{clock % 60:02}"
            words += " every day" if deed.daily else day
    return words
