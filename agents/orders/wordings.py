"""Other ways to put a step, for when the game does not take it as it was written."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from kibitz.agents.orders.commands import (
    HANDING,
    Command,
    name_in,
    noun_of,
    parse,
    same_name,
    singular,
    singulars,
)
from kibitz.agents.orders.surroundings import Effect, Surroundings

MOST_WORDINGS = 6
_OTHERWISE = {
    "look under": ("move {a}", "search {a}"),
    "look behind": ("move {a}", "open {a}", "search {a}"),
    "search": ("open {a}", "examine {a}"),
    "move": ("look under {a}", "push {a}", "pull {a}"),
    "lift": ("take {a}", "move {a}", "look under {a}"),
    "remove": ("take {a}",),
    "push": ("move {a}", "pull {a}"),
    "pull": ("move {a}", "push {a}"),
    "light": ("turn on {a}",),
    "turn on": ("light {a}", "push {a}"),
    "start": ("turn on {a}",),
    "enter": ("in", "climb {a}"),
    "climb": ("up",),
    "climb up": ("up",),
    "climb down": ("down",),
    "open": ("search {a}",),
    "pry": ("remove {a}", "open {a}", "pull {a}"),
    "load": ("fill {a}",),
    "have": ("drink {a}", "eat {a}", "take {a}"),
    "use": ("turn on {a}", "push {a}", "wave {a}"),
    "say": ("{a}",),
    "type": ("{a}",),
    "cast": ("{a}",),
    "cast on": ("{a} {b}",),
    "take with": ("fill {b} with {a}", "put {a} in {b}", "push {a} with {b}"),
    "hold in": ("fill {b} with {a}", "put {a} in {b}"),
    "put in": ("put {a} on {b}", "fill {b} with {a}"),
    "put on": ("put {a} in {b}",),
    "soak in": ("dip {a} in {b}", "put {a} in {b}"),
    "dip in": ("put {a} in {b}",),
    "throw on": ("throw {a} at {b}",),
    "fill with": ("put {b} in {a}",),
    "load with": ("put {b} in {a}",),
    "give to": ("show {a} to {b}",),
    "show to": ("give {a} to {b}",),
    "feed to": ("give {a} to {b}",),
    "feed with": ("give {b} to {a}",),
    "knock down with": ("throw {b} at {a}", "push {a} with {b}"),
    "unlock with": ("open {a} with {b}", "unlock door with {b}", "unlock {a}"),
    "open with": ("unlock {a} with {b}", "unlock door with {b}", "break {a} with {b}"),
    "use on": ("give {a} to {b}", "put {a} in {b}", "unlock {b} with {a}", "push {b} with {a}"),
    "use with": ("use {a} on {b}", "put {a} in {b}", "put {b} in {a}"),
    "break with": ("attack {a} with {b}", "throw {b} at {a}", "break {a}"),
    "poke with": ("push {a} with {b}",),
    "hit with": ("break {a} with {b}", "push {a} with {b}"),
    "with": ("{verb} {a}", "push {a} with {b}"),
}
_SECOND = {"give": "to", "show": "to", "tie": "to", "put": "in", "throw": "at", "pour": "on"}
_SECOND |= dict.fromkeys(
    ("attack", "break", "burn", "cut", "dig", "feed", "fill", "hit", "knock down", "light"), "with"
)
_SECOND |= dict.fromkeys(("load", "lock", "open", "poke", "pry", "tighten", "unlock"), "with")
"""The verbs that may need a second thing, each with the word that joins it on."""
_PLACING = ("in", "on", "at", "from", "near", "under", "behind", "off")
NAME = r"(?:the |an? |your |some )((?:(?!(?:is|are|and|in|on|from|to|at|of|by)\b)[\w'-]+ ?){1,3})"
_COVER = re.compile(rf"\b(in|inside|on|among|under|underneath|beneath|behind) {NAME}")
_UNCOVERING = {"in": ("open", "search"), "on": ("search",), "behind": ("look behind", "open")}
_UNCOVERING |= {"inside": _UNCOVERING["in"], "among": _UNCOVERING["on"]}
_SHUT = re.compile(
    r"\b(?:the ((?:\w+ ){1,3})is|it's|it is) (?:closed|shut)\b|have to open (?:it|them) first"
)


def rewordings(command: Command, others: Sequence[str] = ()) -> Iterator[Command]:
    """The command itself, and then what may do the same. It may lack one of the `others`."""
    yield command
    if not command.first:
        return
    verb = command.verb.partition(" ")[0]
    if not command.link and (link := _SECOND.get(command.verb)):
        for other in others:
            yield from rewordings(command._replace(link=link, second=other))
    key = f"{command.verb} {command.link}".strip()
    for each in _OTHERWISE.get(key) or _OTHERWISE.get(command.link, ()):
        yield parse(each.format(verb=command.verb, a=command.first, b=command.second))
    if says_where(command):
        yield from rewordings(command._replace(link="", second=""))
    elif verb != command.verb and key not in _OTHERWISE and verb not in ("look", "turn"):
        yield from rewordings(parse(str(command._replace(verb=verb))))


def _named_at_hand(note: str, around: Surroundings) -> list[str]:
    said = singulars(note)
    return [noun for noun in map(noun_of, around.at_hand()) if singular(noun) in said]


def left_out(
    step: Command, earlier: Sequence[Command], note: str, around: Surroundings
) -> list[str]:
    """What the note names, and may be the step's second thing."""
    taken = [each.first for each in earlier if each.verb == "take"]
    named = dict.fromkeys([*taken[-1:], *_named_at_hand(note, around)])
    others = (each for each in named if not same_name(each, step.first))
    is_handing = bool(step.tools) and around.holds(step.first)
    return [each for each in others if is_handing != (around.holds(each) or each in taken)]


def last_guess(steps: Sequence[Command], note: str, around: Surroundings) -> Command | None:
    """A note that names a held thing and a thing that is here may mean one for the other."""
    nouns = _named_at_hand(note, around)
    deeds = (each for each in steps if each.first and each.verb != "go to")
    near = [noun_of(each.target or each.first) for each in deeds]
    held = next(filter(around.holds, nouns), "")
    target = next((each for each in (*near, *nouns) if not around.holds(each)), "")
    is_tried = any(same_name(held, tool) and step.second for step in steps for tool in step.tools)
    return Command("use", held, "on", target) if held and target and not is_tried else None


def next_wording(
    step: Command,
    others: Sequence[str],
    tried: Mapping[str, Effect],
    around: Surroundings,
    is_forbidden: Callable[[str], bool],
) -> str:
    """A thing goes by its name as written, then by its noun, then as the game has shown it.

    Once the parser has taken one of those, only the verb changes.
    """

    def shown(name: str) -> str:
        return next((each for each in around.at_hand() if around.is_same(name, each)), name)

    namings: list[Callable[[str], str]] = [str, noun_of, shown]
    unseen: list[set[str]] = []
    for command in rewordings(step, others) if len(tried) < MOST_WORDINGS else ():
        if any(things <= {*command.things} for things in unseen):
            continue
        texts = [around.typed(command.renamed(each)) for each in namings]
        for naming, text in zip(namings, texts, strict=True):
            if text and text not in tried and not is_forbidden(text):
                return text
            if tried.get(text) is Effect.NOTHING:
                namings = [naming]
                break
        if command.things and len(namings) > 1 and tried.get(texts[1]) is Effect.ABSENT:
            unseen.append({*command.things})
    return ""


def says_where(command: Command) -> bool:
    """As in `clean the lump in the chest`, which a parser takes as `clean lump`."""
    return command.link in _PLACING and command.verb not in (*HANDING, "cast", "hold")


def uncovering(thing: str, note: str) -> Iterator[Command]:
    """What may bring a thing to light, by what the note says that it is in or under."""
    noun = singular(noun_of(thing))
    for sentence in re.split(r"[.;!?] ", note.lower()):
        for link, cover in _COVER.findall(sentence) * (noun in singulars(sentence)):
            if noun not in singulars(cover):
                verbs = _UNCOVERING.get(link, ("look under", "move"))
                yield from (Command(verb, name_in(cover)) for verb in verbs)


def opening(step: Command, answer: str) -> Command | None:
    """For an answer such as "The hatch is closed"."""
    shut = _SHUT.search(answer.lower().partition("\n\n")[0])
    name = noun_of(name_in(shut[1] or step.target)) if shut else ""
    return Command("open", name) if name and step.verb not in ("open", "close", "lock") else None
