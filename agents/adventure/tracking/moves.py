"""Following the player from room to room, and drawing the exits on the map."""

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.tracking.locating import Locator, View, view_of
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.scene import Arrival
from kibitz.agents.adventure.world.world import World
from kibitz.games.protocol import Observation
from kibitz.saves.state import add_once


def follow(world: World, turn: Outcome, view: View, result: Observation) -> None:
    scene, locator, command = world.scene, Locator(world), turn.command
    before, number, came = turn.room, result.state.get("room"), scene.came
    room = locator.locate(before, command, view, number)
    known = world.room(before).exits.get(command)
    if known and known != room and came and not number and command in prose.OPPOSITE:
        stopped = room == before and not answers.WALL.search(answers.head(result.text))
        gated = command in world.room(before).gated or scene.dark or view.dark
        alike = room != before and world.room(room).name == world.room(known).name
        if not (stopped or gated or alike):
            turn.room = locator.split(before, came)
            room = turn.room if room == before else room
            before = turn.room
    scene.room = room
    locator.describe(room, command, view)
    if room == before:
        return
    _count_visit(world)
    if came and (command in ("look", "l") or (scene.dark and turn.used)):
        world.link(came.source, came.command, room)  # It was this room all along.
        return
    turn.moved, turn.verdict, scene.needs_a_look = True, Verdict.WORKED, locator.guessed
    if before and command:
        tries = world.tries(before)
        if known is None and tries.done:
            tries.room.opened_by[command] = tries.done
        if known is None and command in tries.all:
            add_once(tries.room.gated, command)
        world.link(before, command, room)
        scene.came = Arrival(before, command, known is None)


def revive(world: World, result: Observation) -> None:
    """The story has brought the player back to life, somewhere."""
    scene, locator, view = world.scene, Locator(world), view_of("", result)
    scene.room = locator.locate("", "", view, result.state.get("room"))
    _count_visit(world)
    locator.describe(scene.room, "", view)
    scene.revived, scene.dark, scene.came, scene.lit = True, False, None, ""


def _count_visit(world: World) -> None:
    world.here.visits += 1
    if world.here.visits == 1:
        world.story.discover()
