"""What the player holds, followed through the story's answers when no aid says."""

import re

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.orders.commands import noun_of
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation

_PARTING = ("drop", "put", "insert", "give", "throw", "eat", "feed", "place")
_SECOND_OBJECT = re.compile(r" (?:in|into|on|onto|to|at|from|with) ")


def named_in(command: str, things: list[str]) -> list[str]:
    words = command.split()[1:]
    named = [thing for thing in things if noun_of(thing) in words]
    in_full = [thing for thing in named if " " in thing and f" {thing} " in f"{command} "]
    taken = {word for thing in in_full for word in thing.split()}
    return sorted(
        (thing for thing in named if thing in in_full or noun_of(thing) not in taken),
        key=lambda thing: words.index(noun_of(thing)),
    )


def after(
    carried: list[str], command: str, result: Observation, vocabulary: Vocabulary
) -> tuple[list[str], bool]:
    """What is held after a command, and whether that is sure enough not to need checking."""
    if (listed := result.state.get("inventory")) is not None:
        names = (prose.name_of(name, vocabulary) for name in listed)
        return list(dict.fromkeys(filter(None, names))), True
    text, (verb, _, rest) = result.text, command.partition(" ")
    first = _SECOND_OBJECT.split(rest.removeprefix("up "))[0]
    if command in ("inventory", "i"):
        return answers.inventory(text, vocabulary), True
    if prose.kind_of(command) == "take":
        said = answers.itemised(text, vocabulary)
        taken = [thing for thing, answer in said.items() if answers.TAKEN.search(answer)]
        if not said and answers.TAKEN.search(text) and first:
            if first in ("all", "everything"):
                return carried, False
            taken = [first]
        nouns = {noun_of(thing) for thing in taken}
        return [
            *(each for each in carried if each not in nouns and each not in taken),
            *taken,
        ], True
    mentioned = named_in(command, carried)
    if mentioned and (answers.NOT_HELD.search(answers.head(text)) or answers.complaint(text)):
        return carried, answers.complaint(text) is answers.Verdict.UNPARSED
    if verb in _PARTING and not answers.refuses(text):
        if first in ("all", "everything"):
            return [], False
        gone = named_in(f"{verb} {first}", carried)[:1]
        sure = verb == "drop" or answers.sounds_done(text)
        return [each for each in carried if each not in gone], sure
    return carried, not answers.TAKEN_ASIDE.search(text)
