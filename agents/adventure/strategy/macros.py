"""Playing a macro a turn at a time. It lies in the state, so it survives a pause and a resume."""

from msgspec.structs import replace

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.routes import Router
from kibitz.agents.adventure.world.scene import Deed, Macro
from kibitz.agents.adventure.world.world import World
from kibitz.agents.protocol import WALK

_LONGEST = 80


def walk_to(world: World, room: str) -> Macro:
    return Macro(WALK, f"Walking to {world.label(room)}.", steps=[Deed(room, "")], to=room)


def next_command(world: World, router: Router, macro: Macro) -> str | None:
    """None once it is over, or cannot go on."""
    scene, at = world.scene, position(world, macro)
    if macro.commands is not None:
        return macro.commands[at] if at < len(macro.commands) else None
    if macro.turns >= _LONGEST or scene.asked or scene.needs_a_look or scene.demands:
        return None
    if scene.fight:
        return scene.fight.command if router.can_do(scene.room, scene.fight.command) else None
    if at == len(macro.steps):
        return None
    room, command = macro.steps[at]
    if room != scene.room:
        step = router.step_to(room)
        is_futile = (
            step not in world.here.exits and scene.repeats.get(f"{scene.room} {step}", 0) > 3
        )
        return None if is_futile else step or None
    return next(iter(router.lighting()), None) if scene.dark else command


def position(world: World, macro: Macro) -> int:
    """Past the steps that need no turn: arrivals, and deeds that are done already."""
    for at, (room, command) in list(enumerate(macro.steps))[macro.at :]:
        tries = world.tries(room)
        is_to_do = at == len(macro.steps) - 1 or command not in tries.named(tries.done)
        if is_to_do and (command or room != world.scene.room):
            return at
    return max(macro.at, len(macro.steps))


def after(macro: Macro, at: int, turn: Outcome) -> Macro:
    """As it stands after a turn of its own, which was played at step `at`."""
    if macro.commands is not None:
        return replace(macro, at=at + 1)
    for room, command in macro.steps[at : at + 1]:
        at += (room, prose.normal(command)) == (turn.room, turn.command)
    astray = turn.verdict is Verdict.KILLED or turn.loop
    return replace(macro, at=at, turns=_LONGEST if astray else macro.turns + 1)
