"""Reading one note into orders. The model reads it, and code checks that against the note."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import (
    BadReply,
    list_schema,
    object_schema,
    text_of,
    text_schema,
)
from kibitz.agents.orders.commands import (
    VERBS,
    WAYS,
    Command,
    name_in,
    parse,
    same_name,
    singular,
    way_in,
    words_in,
)
from kibitz.agents.orders.grounding import Ungrounded, grounded
from kibitz.agents.orders.notes import BETWEEN, EXCEPTION, NEGATION, Tip
from kibitz.agents.orders.order import Order, Status
from kibitz.agents.orders.surroundings import Words
from kibitz.agents.prompts import conversation

MOST_STEPS = 8
_LENGTH = 50
_SCHEMA = object_schema(
    {
        "do": list_schema(text_schema(_LENGTH), MOST_STEPS),
        "never": list_schema(text_schema(_LENGTH), 3),
        "unless": text_schema(30),
        "where": text_schema(30),
    }
)
_ALWAYS = re.compile(r"\b(every|each|always|whenever)\b")
_BESIDE = re.compile(rf"\b({'|'.join(WAYS - {'in', 'out'})}) (?:of|from) (?:the )?(\w+(?: \w+)?)")
_KEEPING_OFF = re.compile(r"^(?:avoid|(?:stay|keep) (?:away from|out of|off|clear of)) ", re.I)
_VAGUE = frozenset(("it", "them", "him", "her", "there", "here", "everything", "all", "me"))


async def ask_for_tip(model: Asker, note: str) -> Tip:
    """Raises `BadReply` if the model gives no usable answer."""

    def read(reply: dict[str, Any]) -> Tip:
        do, never = reply.get("do", []), reply.get("never", [])
        if not isinstance(do, list) or not isinstance(never, list) or "do" not in reply:
            raise BadReply('"do" and "never" must be lists')
        do, never = ([text_of(each, 2 * _LENGTH) for each in some] for some in (do, never))
        return Tip(text_of(reply.get("where"), 60), do, never, text_of(reply.get("unless"), 60))

    prompt = conversation("orders/note", note=note)
    tip = await model.cooled(0).ask("note", prompt, _SCHEMA, 160, read)
    return _kept_to(note.lower(), tip)


def _kept_to(note: str, tip: Tip) -> Tip:
    """Less whatever the note does not say: a small model copies its examples, and adds its own."""
    said = {singular(word) for word in words_in(note)}
    said |= {way_in(word) for word in said}

    def is_said(name: str) -> bool:
        return any(singular(word) in said for word in words_in(name)[-1:])

    def is_about_it(text: str) -> bool:
        command = parse(EXCEPTION.split(text)[0])
        if command.verb in ("in", "out"):
            return True
        names = [each for each in (command.first, command.second) if each and each not in _VAGUE]
        return bool(command.verb) and all(map(is_said, names or [command.verb.split()[0]]))

    refused = [parse(EXCEPTION.split(each)[0]) for each in _negated(note)]
    warned = [_KEEPING_OFF.sub("go to ", each) for each in tip.do if _KEEPING_OFF.match(each)]
    do = [each for each in tip.do if not _KEEPING_OFF.match(each) and is_about_it(each)]
    never = [_KEEPING_OFF.sub("go to ", each) for each in (*tip.never, *warned)]
    never = [each for each in never if is_about_it(each) or _BESIDE.search(each)]
    never += [text for text in do if parse(text) in refused]
    do = [text for text in do if parse(text) not in map(parse, never)]
    where, unless = (name_in(each) * is_said(each) for each in (tip.where, tip.unless))
    if exception := re.search(rf"{EXCEPTION.pattern}([^,;.!]+)", note):
        unless = unless or name_in(exception[1])
    if never and (beside := _BESIDE.search(note)) and not do:
        # What is feared east of a place is avoided by not going east there.
        where, never = name_in(re.sub(r" (is|are|has|will)$", "", beside[2])), [beside[1]]
    if do and where and re.search(rf"\b(before|to)\b[^,;.]*\b{re.escape(where)}", note):
        where = ""  # It is where the steps lead, and not where they are taken.
    do = _with_omitted(note, _with_tool(note, do), never)
    return Tip("" if way_in(where) else where, do, never, unless)


def _with_omitted(note: str, steps: list[str], never: list[str]) -> list[str]:
    """A small model may skip a clause that is a plain command. It goes where the note has it."""
    clauses = [each for each in BETWEEN.split(note) if each]
    verbs, steps = {parse(each).verb for each in (*steps, *never)}, list(steps)
    for at, clause in enumerate(clauses if steps and not NEGATION.search(note) else ()):
        command, said = parse(clause), words_in(clause)
        is_short = 1 < len(said) <= 5 and said[0] in VERBS
        if is_short and command.verb not in verbs and command.verb != "use":
            later = {parse(each).verb for each in clauses[at + 1 :]}
            before = (n for n, step in enumerate(steps) if parse(step).verb in later)
            steps.insert(next(before, len(steps)), clause)
    return steps


def _with_tool(note: str, steps: list[str]) -> list[str]:
    """A small model often fetches the tool that the note names, and then leaves it out."""
    named = re.search(r"\b(?:with|using) (?:the |an? |your )?(\w+(?: \w+)?)", note)
    commands = [parse(step) for step in steps]
    fetched = [each.first for each in commands if each.verb == "take"]
    tool = next((each for each in fetched if named and same_name(each, named[1])), "")
    deeds = [at for at, each in enumerate(commands) if each.verb != "take" and each.first]
    if not tool or not deeds or any(tool in commands[at] for at in deeds):
        return steps
    deed = commands[deeds[-1]]._replace(link="with", second=tool)
    return [str(deed) if at == deeds[-1] else step for at, step in enumerate(steps)]


def _negated(note: str) -> Iterator[str]:
    for clause in re.split(r"[,;.!]", note):
        yield from NEGATION.split(clause)[1:]


def orders_from(note: str, tip: Tip, words: Words) -> list[Order]:
    """What cannot be put in the game's words becomes an order that is not understood."""
    steps: list[str] = []
    orders: list[Order] = []
    last = ""
    for text in tip.do[:MOST_STEPS]:
        command = _resolved(parse(text), last)
        last = command.first or last
        try:
            step = str(grounded(command, words))
            steps += [step] * (step not in steps[-1:] or command.verb in WAYS)
        except Ungrounded as problem:
            orders.append(not_understood(str(problem), str(command)))
    if steps:
        always = bool(_ALWAYS.search(note.lower()) and parse(steps[0]).target)
        orders.insert(0, Order(steps, tip.where, always=always))
    for text in dict.fromkeys(tip.never):
        forbidden, *exception = EXCEPTION.split(text, maxsplit=1)
        command, unless = parse(forbidden), name_in("".join(exception)) or tip.unless
        if command.verb == "go" and tip.where:
            command = Command("go to", tip.where)
        is_the_place = command.verb in ("go to", "enter") and same_name(command.first, tip.where)
        try:
            with suppress(Ungrounded):
                command = grounded(command, words) if command.verb != "touch" else command
            grounded(command._replace(verb="take") if command.first else command, words)
        except Ungrounded as problem:
            if command.verb != "go to":
                orders.append(not_understood(str(problem), f"never {command}"))
                continue
        where = "" if is_the_place or command.things else tip.where
        orders.append(Order([str(command)], where, never=True, unless=unless))
    return orders or [not_understood("it names nothing to do or to avoid")]


def _resolved(command: Command, last: str) -> Command:
    """`it` is what the step before has named."""
    first, second = (last if each in ("it", "them") else each for each in command[1::2])
    return command._replace(first=first or last * (command.verb == "enter"), second=second)


def not_understood(why: str, step: str = "") -> Order:
    return Order([step] * bool(step), status=Status.NOT_UNDERSTOOD, why=why)
