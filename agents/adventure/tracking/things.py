"""Noticing the things in a room, and following what is picked up and put down."""

from kibitz.agents.adventure.language import answers, inventory, prose, verbs
from kibitz.agents.adventure.tracking.locating import View
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.tries import HANDS
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation
from kibitz.saves.state import add_once

MOST_IDEAS = 4
FOR_GOOD = -1
"""For `Room.absent`. Every bit is set, so no deed makes the thing worth another look."""
_MOST_THINGS = 28


def look(
    world: World, turn: Outcome, view: View, result: Observation, vocabulary: Vocabulary
) -> list[str]:
    """Returns the things that are new here."""
    text, command, kind = result.text, turn.command, prose.kind_of(turn.command)
    if answers.complaint(text) and not view.titled:
        return []
    entered = turn.moved and (command in ("in", "enter") or command.startswith("enter "))
    for idea in (*answers.suggested(text, vocabulary), *world.room(turn.room).ideas * entered):
        add_once(world.here.ideas, idea, MOST_IDEAS)
    _note_words(world, text, vocabulary)
    if view.dark:
        return []
    if view.titled or turn.moved:
        found = prose.things_in(view.body.lstrip("\n"), vocabulary)
        for thing in (thing for thing, loose in found.items() if loose):
            if world.story.people.get(noun_of(thing)):  # They come and go.
                world.here.absent.pop(thing, None)
        return notice(world, found)
    if listed := answers.itemised(text, vocabulary) if " all" in command else {}:
        real = (name for name, said in listed.items() if not answers.NOT_HERE.search(said))
        notice(world, {name: False for name in real if not world.holds(name)})
        return []
    if command.startswith(("read", "inventory")) or command == "i":
        return []
    found = prose.things_in(answers.head(text) if kind == "move" else text, vocabulary)
    if kind == "move":
        return notice(world, found) if answers.SHUT.search(text) else []
    # Answers mention much in passing. Only what they list or reveal is likely to be here.
    sure = answers.sounds_done(text) or bool(result.state.get("changed"))
    if sure and turn.used and world.tries_for(command).key == HANDS:
        # What comes out of a held thing belongs to no room.
        for thing in (thing for thing in found if not world.holds(thing)):
            if thing not in world.things and not prose.same_thing(thing, turn.used[0]):
                world.scene.left[thing] = world.scene.room
        return []
    about = kind == "look" and not answers.refuses(text) and not turn.used
    return notice(world, {k: v or sure for k, v in found.items() if v or sure or about})


def _note_words(world: World, text: str, vocabulary: Vocabulary) -> None:
    story, unusual = world.story, verbs.unusual(vocabulary)
    for name in prose.people_in(text, vocabulary):
        story.people.setdefault(name, True)
    for word in prose.words_of(text):
        if vocabulary.meaning(word) in unusual and word not in story.own_verbs:
            add_once(story.own_verbs, word, 24)


def notice(world: World, found: dict[str, bool], *, apart: bool = False) -> list[str]:
    known = world.here.things
    old = (*known, *world.scene.left, *world.scene.carried)
    fresh = [
        thing
        for thing in found
        if thing not in old and (apart or not any(prose.same_thing(thing, o) for o in old))
    ]
    fresh.sort(key=lambda thing: not found[thing])
    fresh = fresh[: max(0, _MOST_THINGS - len(known))]
    known.update((thing, found[thing]) for thing in fresh)
    return fresh


def follow_inventory(
    world: World, turn: Outcome, result: Observation, vocabulary: Vocabulary
) -> None:
    scene, story, command, before = world.scene, world.story, turn.command, world.scene.carried
    carried, sure = inventory.after(before, command, result, vocabulary)
    head = answers.head(result.text)
    if (not_held := answers.NOT_HELD.search(head)) or answers.NOT_HERE.search(head):
        # The parser may not take the adjective by which the story lists a thing.
        for thing in turn.used[:1]:
            is_meant = not_held or noun_of(thing) in head or not world.things_named(command)
            if " " in thing and thing in command and is_meant:
                add_once(story.plain_names, thing, 60)
    carried = list(dict.fromkeys(noun_of(t) if t in story.plain_names else t for t in carried))
    checked = command in ("inventory", "i") or "inventory" in result.state
    scene.carried, scene.unsure = carried, not sure or (scene.unsure and not checked)
    turn.taken = [t for t in carried if not any(prose.same_thing(t, b) for b in before)]
    for thing in before:
        if not world.holds(thing):
            scene.left[thing], scene.full = scene.room, False
    scene.left = {thing: room for thing, room in scene.left.items() if not world.holds(thing)}
    scene.marks = {room: noun for room, noun in scene.marks.items() if not world.holds(noun)}
    if command.startswith("drop ") and turn.used and not world.holds(turn.used[0]):
        scene.shed[turn.used[0]] = True
        scene.marks.setdefault(scene.room, noun_of(turn.used[0]))
    if turn.taken and prose.kind_of(command) == "take" and " from " not in command:
        for alias in world.things_named(command):
            scene.left[alias] = ""  # It is held now, under another name.
    for noun in map(noun_of, turn.taken):
        if noun not in story.held:
            add_once(story.held, noun, 200)
            story.discover()
