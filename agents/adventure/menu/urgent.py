"""What cannot wait: a question from the parser, a fight, the dark, full hands, lost bearings."""

from collections.abc import Iterator

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.affordances import is_handy, suits
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.world.routes import Router
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of

URGENT = 10.0
_SWITCH = "turn on light"
_MAZE = 3
"""This many rooms that look alike make a maze."""


def urgent(world: World, router: Router) -> Iterator[Option]:
    scene, spent = world.scene, world.tries().spent
    for at, answer in enumerate(scene.choices):
        assert scene.asked is not None
        yield Option(answer, "use", 20 * URGENT / 2**at, scene.asked.why)
    for at, command in enumerate(scene.demands):
        yield Option(command, "use", 9 * URGENT - at, "The story says to do this first.")
    if scene.dark:
        for at, command in enumerate(router.lighting()):
            yield Option(command, "use", 8 * URGENT - at, "It is dark.")
        if not scene.came and _SWITCH not in spent:
            yield Option(_SWITCH, "use", URGENT, "It is dark, and the room may have a light.")
        if back := _way_back(world):
            yield Option(back, "move", 4 * URGENT, "It is dark, and that is the way back.")
        return
    yield from _fighting(world, router)
    yield from _needs(world)
    if scene.needs_a_look:
        yield Option("look", "look", 3 * URGENT, "More than one room has this name.")
    if world.story.muddled and not scene.verbose:
        yield Option("verbose", "look", 1, "Rooms are told apart by their descriptions.")
    if scene.unsure:
        yield Option("inventory", "look", 2 * URGENT, "It is not sure what is in hand.")
    for thing in _spare(world, router)[:1] if scene.full else ():
        yield Option(f"drop {thing}", "drop", URGENT, "The hands are full.")
    unmarked = scene.room not in scene.marks and not scene.room.startswith("#")
    if unmarked and len(world.look_alikes(scene.room)) >= _MAZE:
        spare = (each for each in _spare(world, router) if not is_handy(each))
        # What the player starts with is for using.
        for thing in [each for each in spare if noun_of(each) in world.fetches][:1]:
            yield Option(f"drop {thing}", "drop", URGENT, "It marks a room that looks like others.")


def _fighting(world: World, router: Router) -> Iterator[Option]:
    scene, spent = world.scene, world.tries().spent
    if fight := scene.fight:
        if router.can_do(scene.room, fight.command):
            yield Option(fight.command, "use", 5 * URGENT, "The fight is not over.")
        for thing in world.things:
            if noun_of(thing) in router.tools_of(scene.room, fight.command):
                again = spent.get(f"take {thing}", 0)
                yield Option(f"take {thing}", "take", 5 * URGENT / 100**again, "Disarmed.")
    if threat := scene.threat:
        for weapon in (thing for thing in scene.carried if suits(thing, "weapon")):
            if (command := f"attack {threat} with {weapon}") not in spent:
                worth = (3 if noun_of(weapon) in ("knife", "dagger") else 4) * URGENT
                yield Option(command, "use", worth, f"The {threat} is attacking.")
        if back := _way_back(world):
            yield Option(back, "move", URGENT, f"The {threat} is attacking.")


def _way_back(world: World) -> str:
    came = world.scene.came
    if not came or (world.scene.dark and world.room(came.source).dark):
        return ""
    back = prose.OPPOSITE.get(came.command, "")
    return "" if back in world.tries().spent else back


def _needs(world: World) -> Iterator[Option]:
    carried, needs = world.scene.carried, world.scene.needs
    around = [*carried, *world.things]
    commands = [f"{need} {thing}" for need in needs for thing in around if suits(thing, need)]
    if any(suits(thing, "water") for thing in around):
        commands += ["drink water"] * ("drink" in needs)
        commands += [f"fill {thing}" for thing in carried if suits(thing, "fill")]
    elif "drink" in needs and any(suits(thing, "fill") for thing in carried):
        commands.append("drink water")
    for command in commands:
        if command not in world.tries_for(command).spent:
            worth = 0.3 if command.startswith("fill") else URGENT
            yield Option(command, "use", worth, "Hunger and thirst can kill.")


def _spare(world: World, router: Router) -> list[str]:
    """What is held and seems of no use, the longest held first."""
    kept, spent = router.tools() | set(world.story.treasures), world.tries().spent
    spare = [
        thing
        for thing in world.scene.carried
        if noun_of(thing) not in kept
        and thing not in (world.scene.lit, *world.lights[:1])
        and f"drop {thing}" not in spent
    ]
    return sorted(spare, key=is_handy)
