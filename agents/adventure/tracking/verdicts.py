"""Judging a command that went nowhere: did it work, and if not, what was in the way?"""

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.adventure.language.affordances import suits
from kibitz.agents.adventure.language.answers import ATTACKS, Verdict
from kibitz.agents.adventure.tracking.locating import DESCRIPTION_LENGTH
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.tracking.things import FOR_GOOD, notice
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of
from kibitz.core.plaintext import one_line
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation
from kibitz.saves.state import add_once, count

_LOOKING = ("read", "search", "look")


def judge(
    world: World, turn: Outcome, result: Observation, found: list[str], vocabulary: Vocabulary
) -> Verdict:
    room, command, text = world.here, turn.command, result.text
    kind, head, complaint = prose.kind_of(command), answers.head(text), answers.complaint(text)
    stock = world.story.is_stock(answers.shape(command, text))
    world.scene.text = "" if stock or complaint else one_line(text, DESCRIPTION_LENGTH)
    if not complaint and not turn.points and _is_inert(world, command, text):
        complaint = Verdict.ABSENT
    listed = answers.itemised(text, vocabulary) if kind == "take" else {}
    for thing, said in listed.items():
        add_once(room.real, noun_of(thing))
        if not answers.TAKEN.search(said) and not answers.HANDS_FULL.search(said):
            add_once(room.fixed, noun_of(thing))
    if answers.NOT_ALIVE.search(head):
        for thing in world.things_named(command)[:1]:
            world.story.people[noun_of(thing)] = False
    if full := kind == "take" and answers.HANDS_FULL.search(text):
        world.scene.full = world.story.hands_fill_up = True
    if command.startswith("examine ") and len(head) > 50 and "nothing" not in head:
        _merge_names(world, command, head)
    if turn.points > 0 and kind != "take" and "inventory" not in result.state:
        world.scene.unsure = True
    for thing in () if complaint else world.things_named(command):
        add_once(room.real, noun_of(thing))
        world.story.absences[noun_of(thing)] = -1
        if command.startswith("examine "):
            _note_interest(world, noun_of(thing), text, stock)
    if turn.points > 0 or (turn.taken and command not in ("inventory", "i")):
        return Verdict.WORKED
    if complaint and not listed:
        _learn_from_complaint(world, command, text, complaint)
        return complaint
    if command in prose.OPPOSITE:
        return _judge_exit(world, command, head, stock)
    if kind == "take":
        worked = answers.TAKEN.search(text) and "inventory" not in result.state
        return Verdict.WORKED if worked else Verdict.BLOCKED if full else Verdict.NOTHING
    if _changed(world, turn, result, found, stock):
        return Verdict.WORKED
    for thing in world.things_named(command)[-1:] if answers.SHUT.search(head) else ():
        add_once(room.obstacles, thing)
        room.refusal = f"> {command}\n{head}"
    return Verdict.NOTHING


def _note_interest(world: World, noun: str, text: str, stock: bool) -> None:
    is_described = not stock and not answers.DULL.search(answers.head(text))
    world.here.interest[noun] = int(is_described)
    if is_described:
        add_once(world.story.topics, noun, 12)


def _is_inert(world: World, command: str, text: str) -> bool:
    """A story may have its own words for "no such thing". They are the same for any verb."""
    named, shape = world.things_named(command), answers.shape(command, text)
    if len(named) != 1 or len(command.split()) > len(named[0].split()) + 2 or not text:
        return False
    noun, shapes = noun_of(named[0]), world.story.absent_shapes
    if command.startswith("examine "):
        world.here.answers[noun] = shape
    elif world.here.answers.get(noun) == shape and not command.startswith(_LOOKING):
        count(shapes, str(shape))
        return True
    return shapes.get(str(shape), 0) >= 2


def _merge_names(world: World, command: str, description: str) -> None:
    """Two names with one description are one thing, and the first name will do."""
    for thing in world.things_named(command)[:1]:
        if world.here.looks.setdefault(str(answers.shape("", description)), thing) != thing:
            world.here.absent[thing] = FOR_GOOD


def _changed(
    world: World, turn: Outcome, result: Observation, found: list[str], stock: bool
) -> bool:
    text, kind = result.text, prose.kind_of(turn.command)
    if kind == "look":
        return any(world.things.get(thing) for thing in found)
    if kind == "wait" or answers.wants_more(text) or answers.TAKEN_ASIDE.match(text):
        return False
    if turn.command.startswith(ATTACKS):
        blows = bool(answers.BLOWS.search(text))
        if answers.NOT_HELD.search(answers.head(text).partition("\n")[0]):
            return False
        if world.scene.fight:
            return blows or answers.shape(turn.command, text) != world.scene.shape
        if blows or answers.SLAIN.search(text):
            return True
    if "changed" in result.state:
        return bool(result.state["changed"]) and not (stock and answers.refuses(text))
    if kind == "drop" or world.tries(turn.room).has_worked(turn.command):
        return not answers.refuses(text)
    eventful = not stock and len(answers.head(text)) > 90 and not answers.refuses(text)
    return answers.sounds_done(text) or eventful


def _learn_from_complaint(world: World, command: str, text: str, verdict: Verdict) -> None:
    if word := answers.unknown_word(text):
        add_once(world.story.unknown_words, word, 60)
    if verdict is Verdict.ABSENT and (named := world.things_named(command)):
        thing = next((each for each in named if noun_of(each) in text), named[0])
        if thing in world.scene.left or noun_of(thing) in world.story.held:
            world.scene.left[thing] = ""
        else:
            is_again = thing in world.here.absent
            world.here.absent[thing] = FOR_GOOD if is_again else world.tries().done
            if " " not in thing and world.story.absences.get(thing, 0) >= 0:
                count(world.story.absences, thing)
            if " " in thing:  # The parser may know it without the adjective.
                notice(world, {noun_of(thing): world.things[thing]}, apart=True)


def _judge_exit(world: World, way: str, head: str, stock: bool) -> Verdict:
    room, words = world.here, prose.words_of(head)
    named = [t for t in world.things_named(" ".join([way, *words])) if not suits(t, "scenery")]
    shut, wall = answers.SHUT.search(head), answers.WALL.search(head)
    blocked = shut or (not wall and (named or way in room.exits or not stock))
    if shut or (blocked and named):
        room.refusal = f"> {way}\n{head}"
    for thing in named if blocked else ():
        add_once(room.obstacles, thing)
        if shut and not world.tries().spent.get(way):
            world.tries().undo(f"open {thing}")
    is_list = not {"only", "exit", "exits"}.isdisjoint(words)
    room.exits_told |= is_list and bool(set(prose.exits_in(head)) - {way})
    if not wall or is_list:
        for other in prose.exits_in(head):
            if other != way:
                add_once(room.hints, other)
    return Verdict.BLOCKED if blocked else Verdict.WALL
