"""Reading one note into orders. The model reads it, and code checks that against the note."""

import re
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
    WAYS,
    Command,
    name_in,
    noun_of,
    parse,
    same_name,
    singular,
    words_in,
)
from kibitz.agents.orders.correcting import corrected
from kibitz.agents.orders.grounding import Ungrounded, grounded, known_name
from kibitz.agents.orders.notes import BETWEEN, EXCEPTION, NEGATION, Tip
from kibitz.agents.orders.order import Order, Status
from kibitz.agents.orders.prohibitions import covers
from kibitz.agents.orders.surroundings import Words
from kibitz.agents.orders.wordings import NAME
from kibitz.agents.prompts import conversation

MOST_STEPS = 8
_LENGTH = 50
_DEED = re.compile(rf"\b(?:to|can|should|must|just|then) (\w+) {NAME}")
_CASTING = ("spell", "cast", "learn", "memorize", "memorise")
_SCHEMA = object_schema(
    {
        "do": list_schema(text_schema(_LENGTH), MOST_STEPS),
        "never": list_schema(text_schema(_LENGTH), 3),
        "unless": text_schema(30),
        "where": text_schema(30),
    }
)


async def ask_for_tip(model: Asker, note: str) -> Tip:
    """Raises `BadReply` if the model gives no usable answer."""

    def read(reply: dict[str, Any]) -> Tip:
        do, never = reply.get("do", []), reply.get("never", [])
        if not isinstance(do, list) or not isinstance(never, list) or "do" not in reply:
            raise BadReply('"do" and "never" must be lists')
        do, never = (
            [text_of(each, 2 * _LENGTH) for each in some[:MOST_STEPS]] for some in (do, never)
        )
        return Tip(text_of(reply.get("where"), 60), do, never, text_of(reply.get("unless"), 60))

    prompt = conversation("orders/note", note=note)
    tip = await model.cooled(0).ask("note", prompt, _SCHEMA, 160, read)
    return corrected(tip, note)


def orders_from(note: str, tip: Tip, words: Words) -> list[Order]:
    """What cannot be put in the game's words becomes an order that is not understood."""
    steps: list[str] = []
    orders: list[Order] = []
    last = ""
    for text in _with_own_verb(_with_spell(tip.do, note, words), note, words):
        command = _resolved(parse(text), last)
        last = command.first or last
        try:
            step = str(grounded(command, words))
            steps += [step] * (step not in steps[-1:] or command.verb in WAYS)
        except Ungrounded as problem:
            orders.append(not_understood(str(problem), str(command)))
    if steps:
        noun = re.escape(singular(noun_of(parse(steps[0]).target)))
        said = re.search(rf"\b(always|whenever|(every|each) (time|(\w+ )?{noun}))", note.lower())
        always = bool(noun and said)
        orders.insert(0, Order(steps, tip.where, always=always))
    for text in dict.fromkeys(tip.never):
        forbidden, *exception = EXCEPTION.split(text, maxsplit=1)
        command, unless = parse(forbidden), name_in("".join(exception)) or tip.unless
        unless = unless if len(unless.split()) < 3 else known_name(unless, words) or unless
        if command == Command("go") and tip.where:
            command = Command("go to", tip.where)
        is_the_place = command.verb in ("go to", "enter") and same_name(command.first, tip.where)
        try:
            command = _grounded_ban(command, words)
        except Ungrounded as problem:
            # Beside steps, a model may make a ban of any remark that has a "not" in it.
            if not steps or any(map(NEGATION.match, BETWEEN.split(note.lower()))):
                orders.append(not_understood(str(problem), f"never {command}"))
            continue
        if not unless and any(covers(command, parse(step)) for step in steps):
            continue  # The model has made it up, since the note asks for that very thing.
        where = "" if is_the_place else tip.where
        orders.append(Order([str(command)], where, never=True, unless=unless))
    return orders or [not_understood("it names nothing to do or to avoid")]


def _with_spell(steps: list[str], note: str, words: Words) -> list[str]:
    """A spell's name is a verb that only the game knows, so a model may pass over it."""
    said, commands = words_in(note), [parse(each) for each in steps]
    spell = next(filter(words.is_unusual_verb, (w for w in said if w not in _CASTING)), "")
    if not spell or not {*said} & {*_CASTING}:
        return steps
    deeds = [at for at, each in enumerate(commands) if each.verb not in _CASTING and each.target]
    if not deeds or any(spell in str(each) and each.verb != "learn" for each in commands):
        return steps
    return [f"learn {spell}", f"{spell} {commands[deeds[0]].target}", *steps[deeds[0] + 1 :]]


def _with_own_verb(steps: list[str], note: str, words: Words) -> list[str]:
    """A model may put an everyday verb in place of the odd one that the game wants."""
    used = {*words_in(" ".join(steps))}
    for verb, name in () if NEGATION.search(note.lower()) else _DEED.findall(note.lower()):
        same = (at for at, each in enumerate(steps) if same_name(parse(each).first, name.strip()))
        if (
            verb not in used
            and words.is_unusual_verb(verb)
            and (at := next(same, None)) is not None
        ):
            return [*steps[:at], f"{verb} {parse(steps[at]).first}", *steps[at + 1 :]]
    return steps


def _grounded_ban(command: Command, words: Words) -> Command:
    """To `touch` is to do anything to a thing, whether the game has that verb or not."""
    if command.verb == "touch":
        return grounded(command._replace(verb="take"), words)._replace(verb="touch")
    return grounded(command, words)


def _resolved(command: Command, last: str) -> Command:
    """`it` is what the step before has named."""
    first, second = (last if each in ("it", "them") else each for each in command[1::2])
    return command._replace(first=first or last * (command.verb == "enter"), second=second)


def not_understood(why: str, step: str = "") -> Order:
    return Order([step] * bool(step), status=Status.NOT_UNDERSTOOD, why=why)
