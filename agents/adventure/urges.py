"""What cannot wait: a question from the parser, a fight, the dark, full hands, lost bearings."""

from collections.abc import Iterator

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.affordances import is_handy, suits
from kibitz.agents.adventure.menu import Option
from kibitz.agents.adventure.observing.locating import Locator
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.walking import Walker

URGENT = 10.0
_MAZE = 3
"""This many rooms that look alike make a maze."""


def urges(scene: Scene, walker: Walker, locator: Locator) -> Iterator[Option]:
    spent = scene.tries().spent
    if asked := scene.get("asked"):
        for at, answer in enumerate(asked["choices"]):
            worn = spent.get(answer, 0) + scene.get("answered", {}).get(answer, 0)
            worth = 9 * URGENT / (1 + at / 10) / 100**worn
            yield Option(answer, "use", worth, "The story has asked a question.")
    if scene.dark:
        yield from _in_the_dark(scene, walker)
        return
    if fight := scene.get("fight"):
        if walker.can_do(scene.room, fight[0]):
            yield Option(fight[0], "use", 5 * URGENT, "The fight is not over.")
        for thing in scene.things:
            if reading.noun(thing) in walker.tools_of(scene.room, fight[0]):
                again = spent.get(f"take {thing}", 0)
                yield Option(f"take {thing}", "take", 5 * URGENT / 100**again, "Disarmed.")
    if threat := scene.get("threat"):
        for weapon in (thing for thing in scene.carried if suits(thing, "weapon")):
            if (command := f"attack {threat} with {weapon}") not in spent:
                worth = (3 if reading.noun(weapon) in ("knife", "dagger") else 4) * URGENT
                yield Option(command, "use", worth, f"The {threat} is attacking.")
        if back := _way_back(scene):
            yield Option(back, "move", URGENT, f"The {threat} is attacking.")
    yield from _needs(scene)
    if scene.get("lost"):
        yield Option("look", "look", 3 * URGENT, "More than one room has this name.")
    if scene.lore.get("muddled", False) and not scene.get("verbose"):
        yield Option("verbose", "look", 1, "Rooms are told apart by their descriptions.")
    if scene.get("unsure"):
        yield Option("inventory", "look", 2 * URGENT, "It is not sure what is in hand.")
    if scene.get("full"):
        for thing in _spare(scene, walker)[:1]:
            yield Option(f"drop {thing}", "drop", URGENT, "The hands are full.")
    unmarked = scene.room not in scene.get("marks", {}) and not scene.room.startswith("#")
    if unmarked and len(locator.look_alikes(scene.room)) >= _MAZE:
        found = scene.state.get(("fetches",), {})  # What the player starts with is for using.
        spare = (each for each in _spare(scene, walker) if not is_handy(each))
        for thing in [each for each in spare if reading.noun(each) in found][:1]:
            yield Option(f"drop {thing}", "drop", URGENT, "It marks a room that looks like others.")


def _in_the_dark(scene: Scene, walker: Walker) -> Iterator[Option]:
    for at, command in enumerate(walker.lighting()):
        yield Option(command, "use", 8 * URGENT - at, "It is dark.")
    if back := _way_back(scene):
        yield Option(back, "move", 4 * URGENT, "It is dark, and that is the way back.")


def _way_back(scene: Scene) -> str:
    came = scene.get("came")
    back = reading.OPPOSITE.get(came[1], "") if came else ""
    unlit = came and scene.dark and scene.atlas.room(came[0]).get("dark")
    return "" if unlit or back in scene.tries().spent else back


def _needs(scene: Scene) -> Iterator[Option]:
    around, needs = [*scene.carried, *scene.things], scene.get("needs", {})
    commands = [f"{need} {thing}" for need in needs for thing in around if suits(thing, need)]
    if any(suits(thing, "water") for thing in around):
        commands += ["drink water"] * ("drink" in needs)
        commands += [f"fill {thing}" for thing in scene.carried if suits(thing, "fill")]
    elif "drink" in needs and any(suits(thing, "fill") for thing in scene.carried):
        commands.append("drink water")
    for command in commands:
        if command not in scene.tries(scene.home_of(command)).spent:
            worth = 0.3 if command.startswith("fill") else URGENT
            yield Option(command, "use", worth, "Hunger and thirst can kill.")


def _spare(scene: Scene, walker: Walker) -> list[str]:
    """What is held and seems of no use, the longest held first."""
    kept = walker.tools() | set(scene.lore.get("treasures", ()))
    spent = scene.tries().spent
    spare = [
        thing
        for thing in scene.carried
        if reading.noun(thing) not in kept
        and thing not in (scene.get("lit"), *scene.lights[:1])
        and f"drop {thing}" not in spent
    ]
    return sorted(spare, key=is_handy)
