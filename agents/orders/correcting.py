"""Checking a model's reading against the note itself.

A small model copies its examples, adds steps of its own, skips others, and may turn a warning
into an order. Each of those can be told from the note's words.
"""

import re
from collections.abc import Callable

from kibitz.agents.orders.commands import (
    VERBS,
    WAYS,
    Command,
    name_in,
    noun_of,
    parse,
    same_name,
    singular,
    singulars,
    way_in,
    words_in,
)
from kibitz.agents.orders.notes import BETWEEN, EXCEPTION, NEGATION, Tip
from kibitz.agents.orders.wordings import NAME

_BESIDE = re.compile(rf"\b({'|'.join(sorted(WAYS - {'in', 'out'}))}) (?:of|from) {NAME}")
_TOOL = re.compile(rf"\b(?:with|using) {NAME}")
_KEEPING_OFF = re.compile(r"^(?:avoid|(?:stay|keep) (?:away from|out of|off|clear of)) ")
_PLACE_ENDS = re.compile(rf",|\b(?:{'|'.join(sorted(WAYS))}|of|near|where|with)\b")
_GOING = (*WAYS, "go", "walk", "step", "enter", "cross")
_VAGUE = frozenset(("it", "them", "him", "her", "there", "here", "everything", "all", "me"))


def corrected(tip: Tip, note: str) -> Tip:
    note = note.lower()
    said = singulars(note)
    said |= {way_in(word) for word in said}

    def is_said(name: str) -> bool:
        return any(singular(word) in said for word in words_in(name)[-1:])

    do, never = _sorted_out(tip, note, is_said)
    where = _PLACE_ENDS.split(tip.where.lower())[0]
    where, unless = (name_in(each) * is_said(each) for each in (where, tip.unless))
    if exception := re.search(rf"{EXCEPTION.pattern}([^,;.!]+)", note):
        unless = unless or name_in(exception[1])
    is_about_going = all(parse(each).verb.partition(" ")[0] in _GOING for each in never)
    if never and not do and is_about_going and (beside := _BESIDE.search(note)):
        # What is feared east of a place is avoided by not going east there.
        where, never = name_in(beside[2]), [beside[1]]
    elif never and not do and not re.search(rf"\b(at|in|from|on) (the )?{re.escape(where)}", note):
        where = ""  # A ban is better kept everywhere than in the wrong place.
    if do and same_name(where, parse(do[0]).first) and parse(do[0]).verb != "go to":
        where = ""  # The step finds its own thing.
    if do and where and re.search(rf"\b(before|to)\b[^,;.]*\b{re.escape(where)}", note):
        where = ""  # It is where the steps lead, and not where they are taken.
    for mend in (
        (_with_it, _to_whom, _with_tool, _with_omitted, _less_finding, _in_turn, _then_opening)
        if do
        else ()
    ):
        do = mend(do, note)
    return Tip(where, [step for step in do if parse(step) not in map(parse, never)], never, unless)


def _sorted_out(tip: Tip, note: str, is_said: Callable[[str], bool]) -> tuple[list[str], list[str]]:
    """What to do and what never to do, less all that is not about the note."""

    def is_about_it(text: str) -> bool:
        command = parse(EXCEPTION.split(text)[0])
        names = [each for each in (command.first, command.second) if each and each not in _VAGUE]
        verb = command.verb.partition(" ")[0]
        return verb in ("in", "out") or (bool(verb) and all(map(is_said, names or [verb])))

    clauses = re.split(r"[,;.!]", note)
    negated = [EXCEPTION.split(rest)[0] for each in clauses for rest in NEGATION.split(each)[1:]]
    do, never = ([each.lower() for each in some] for some in (tip.do, tip.never))
    warned = [each for each in do if _KEEPING_OFF.match(each) or parse(each) in map(parse, negated)]
    never = [_KEEPING_OFF.sub("go to ", each) for each in (*never, *warned)]
    return (
        [each for each in do if each not in warned and is_about_it(each)],
        [each for each in never if is_about_it(each) or _BESIDE.search(each)],
    )


def _with_it(steps: list[str], note: str) -> list[str]:
    """`put it on the stove` may come back as `put on stove`."""
    said = re.findall(r"\b(\w+) (?:it|them) (on|in|to|at|with) the\b", note)
    for verb, link in said:
        steps = [re.sub(rf"^{verb} {link} ", f"{verb} it {link} ", step) for step in steps]
    return steps


def _to_whom(steps: list[str], note: str) -> list[str]:
    """`give llama pretzel` names two things, unless the note has those words side by side."""
    taken = [each.first for each in map(parse, steps) if each.verb == "take"]

    def in_full(step: str) -> str:
        command = parse(step)
        if command.verb in ("give to", "show to") and taken:
            return f"{command.verb[:4]} {taken[-1]} to {command.first}"
        whom, _, what = command.first.partition(" ")
        is_handing = command.verb in ("give", "show", "feed") and what and not command.link
        return (
            f"{command.verb} {what} to {whom}" if is_handing and command.first not in note else step
        )

    return list(map(in_full, steps))


def _in_turn(steps: list[str], note: str) -> list[str]:
    """It may begin by taking the prize, which the note names after the door that leads to it."""
    first, *rest = map(parse, steps)
    opens = [each for each in rest if each.verb in ("open", "unlock")]
    if first.verb != "take" or not opens or any(same_name(first.first, c.second) for c in rest):
        return steps
    is_later = note.rfind(noun_of(first.first)) > note.rfind(noun_of(opens[0].first))
    return [*steps[1:], steps[0]] if is_later else steps


def _then_opening(steps: list[str], note: str) -> list[str]:
    """What a key "opens" is usually only unlocked by it."""
    commands, found = [parse(step) for step in steps], []
    for at, each in enumerate(commands):
        is_unlocked = each.verb in ("open", "unlock") and noun_of(each.second) in ("key", "keys")
        is_opened = any(later == Command("open", each.first) for later in commands[at:])
        found += [steps[at], *[f"open {each.first}"] * (is_unlocked and not is_opened)]
    return found


def _with_tool(steps: list[str], note: str) -> list[str]:
    """It may fetch the tool that the note names, and then leave it out."""
    named, commands = _TOOL.search(note), [parse(step) for step in steps]
    fetched = (each.first for each in commands if each.verb == "take")
    tool = next((each for each in fetched if named and same_name(each, named[1])), "")
    deeds = [at for at, each in enumerate(commands) if each.verb != "take" and each.first]
    is_in_time = bool(deeds) and Command("take", tool) in commands[: deeds[-1]]
    if not is_in_time or any(tool in commands[at] for at in deeds):
        return steps
    deed = commands[deeds[-1]]._replace(link="with", second=tool)
    return [str(deed) if at == deeds[-1] else step for at, step in enumerate(steps)]


def _less_finding(steps: list[str], note: str) -> list[str]:
    """What a later step names is looked for anyway."""
    commands = [parse(step) for step in steps]

    def is_named_after(at: int) -> bool:
        later = (name for each in commands[at + 1 :] for name in each.things)
        return any(name in _VAGUE or same_name(commands[at].first, name) for name in later)

    return [
        s for at, s in enumerate(steps) if commands[at].verb != "find" or not is_named_after(at)
    ]


def _with_omitted(steps: list[str], note: str) -> list[str]:
    """It may skip a clause that is a plain command. That goes where the note has it."""
    clauses = [each for each in BETWEEN.split(note) if each]
    verbs, steps = {parse(each).verb.partition(" ")[0] for each in steps}, list(steps)
    for at, clause in enumerate(() if NEGATION.search(note) else clauses):
        verb, said = parse(clause).verb.partition(" ")[0], words_in(clause)
        is_short = len(said) > 1 and len(str(parse(clause)).split()) <= 5
        if is_short and said[0] in VERBS and verb not in (*verbs, "use"):
            later = {parse(each).verb for each in clauses[at + 1 :]}
            before = (n for n, step in enumerate(steps) if parse(step).verb in later)
            steps.insert(next(before, len(steps)), clause)
    return steps
