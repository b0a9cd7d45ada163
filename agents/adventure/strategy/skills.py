"""Routes that scored, kept so that a new life can collect the same points.

A skill is a room and what to do in it. The way there comes from the map, so it gets shorter as the
map gets better. If it fails, its long form is tried: every deed since the points before it. If
that fails too, it is dropped. A *fetch* is the same thing for a tool that a skill or a way needs.
"""

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.routes import Router
from kibitz.agents.adventure.world.scene import Deed, Macro
from kibitz.agents.adventure.world.world import Skill, World
from kibitz.agents.orders.commands import noun_of
from kibitz.agents.protocol import SKILL
from kibitz.saves.state import push

_LONGEST = 12
_MOST_DEATHS = 3


def waiting(world: World) -> dict[str, Skill]:
    """Those not yet played in this life."""
    return {key: skill for key, skill in world.skills.items() if key not in world.scene.played}


def ready(world: World, router: Router) -> dict[str, Skill]:
    """Those for which everything is in hand, and the fetches for what is not."""
    found, needed = {}, router.tools()
    for key, skill in waiting(world).items():
        tools = {tool for deed in skill.steps for tool in router.tools_of(*deed)}
        needed |= tools
        if all(map(world.holds, tools)):
            found[key] = skill
    needed -= {*map(noun_of, world.scene.left), *world.scene.played}
    return found | {n: f for n, f in world.fetches.items() if n in needed and not world.holds(n)}


def total_points(world: World) -> int:
    return sum(skill.points for skill in world.skills.values())


def replay(key: str, skill: Skill) -> Macro:
    why, steps = f"Replaying what worked before: {skill.name}.", skill.long
    return Macro(SKILL, why, None, steps if skill.failures else skill.steps, skill.room, key)


def learn(world: World, turn: Outcome, replayed: str) -> str:
    """`replayed` is the skill that the turn was part of. Returns news for the user, if any."""
    command, kind, tries = turn.command, prose.kind_of(turn.command), world.tries(turn.room)
    if turn.verdict is Verdict.KILLED:
        return _died(world, replayed)
    deeds = [Deed(turn.room, deed) for deed in tries.named(tries.done) if deed != command]
    if kind in ("take", "look", "use") and command not in ("inventory", "i"):
        for thing in turn.taken:
            steps = [*deeds, Deed(turn.room, f"take {thing}" if kind == "take" else command)]
            fetch = Skill(f"fetch the {thing}", turn.room, steps)
            world.fetches.setdefault(noun_of(thing), fetch)
    if turn.points > 0 and command:
        return _scored(world, turn, deeds)
    if turn.verdict is Verdict.WORKED and command in tries.room.deeds:
        push(world.scene.deeds, Deed(turn.room, command), _LONGEST)
    return ""


def _key(world: World, turn: Outcome) -> str:
    if turn.moved:
        return f"{world.scene.room} "
    nouns = {noun_of(thing) for thing in turn.taken}
    same = (key for key, skill in waiting(world).items() if nouns & set(skill.taken))
    return next(same, " ".join([turn.room, turn.command, *sorted(nouns)]))


def _scored(world: World, turn: Outcome, deeds: list[Deed]) -> str:
    scene, key, earlier = world.scene, _key(world, turn), world.scene.deeds
    scene.deeds, scene.played[key] = [], 1
    if key in world.skills:
        world.skills[key].deaths = 0
        return ""
    last, place = Deed(turn.room, turn.command), world.label(scene.room)
    what = f"reach {place}" if turn.moved else f"{turn.command} at {place}"
    skill = world.skills[key] = Skill(
        name=f"{what} ({turn.points:+d})",
        room=scene.room,
        points=turn.points,
        steps=[Deed(scene.room, "")] if turn.moved else [*deeds, last],
        long=[*(deed for deed in deeds if deed not in earlier), *earlier, last],
        taken=[noun_of(thing) for thing in turn.taken],
    )
    return f"New skill: {skill.name}."


def ended(world: World, key: str, *, arrived: bool) -> str:
    """A replay is over. One that did not get to its end says nothing of the skill."""
    if key in world.scene.played:
        return ""
    if not arrived or key not in world.skills:
        world.scene.played[key] = 0
    elif world.skills[key].failures:
        return _drop(world, key, "it no longer scores")
    else:
        world.skills[key].failures = 1
    return ""


def _died(world: World, key: str) -> str:
    if (skill := world.skills.get(key)) is None:
        return ""
    skill.deaths += 1
    return _drop(world, key, "it keeps killing") if skill.deaths >= _MOST_DEATHS else ""


def _drop(world: World, key: str, why: str) -> str:
    return f"Dropped the skill {world.skills.pop(key).name}: {why}."
