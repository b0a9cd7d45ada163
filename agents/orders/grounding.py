"""Mending a command into words that the game knows."""

from kibitz.agents.orders.commands import WAYS, Command, singular, synonyms
from kibitz.agents.orders.surroundings import Words
from kibitz.agents.orders.wordings import rewordings, says_where
from kibitz.core.errors import Failure


class Ungrounded(Failure):
    """Says which word the game lacks."""


def grounded(command: Command, words: Words) -> Command:
    if command.verb in (*WAYS, "go to"):
        return command
    is_a_place = command.second.endswith("room") or not known_name(command.second, words)
    if says_where(command) and is_a_place:
        command = command._replace(link="", second="")
    names = {thing: known_name(thing, words) for thing in command.things}
    if lacking := [thing for thing, name in names.items() if not name]:
        if command.verb == "enter":  # It may be a place, which the parser need not know.
            return Command("go to", command.first)
        raise Ungrounded(f'the game has no word "{lacking[0]}"')
    if command.verb == "find":  # Few stories do anything for it.
        command = command._replace(verb="take")
    for each in rewordings(command.renamed(names.__getitem__)):
        if verb := known_verb(each.verb, words):
            if not words.is_play(str(each)):
                raise Ungrounded(f'"{command}" is about the program, and is no move in the game')
            return each._replace(verb=verb)
    raise Ungrounded(f'the game has no verb "{command.verb}"')


def known_verb(verb: str, words: Words) -> str:
    return next((each for each in synonyms(verb) if all(map(words.knows, each.split()))), "")


def known_name(name: str, words: Words) -> str:
    """Its last two words that the game knows. `coil of rope` is `rope`."""
    for part in reversed(name.split(" of ")):
        forms = ((word, singular(word), f"{word}s") for word in part.split())
        known = [next(filter(words.knows, each), "") for each in forms]
        if known and known[-1]:
            return " ".join(filter(None, known[-2:]))
    return ""
