"""The arena's income and build times, measured by playing, beside a professional replay's."""

from kibitz.games.starcraft.arena import rules
from kibitz.games.starcraft.arena.catalog import ASSIMILATOR, GEYSER, KINDS, PROBE, Ability
from kibitz.games.starcraft.arena.match import Match
from kibitz.games.starcraft.arena.world import TICK
from kibitz.games.starcraft.report import MINUTE

REAL_INCOME = {"minerals": 56, "gas": 52}
REAL_LOOPS = {
    "Pylon": 400,
    "Gateway": 1040,
    "Assimilator": 480,
    "CyberneticsCore": 800,
    "Stargate": 960,
}


def geyser_of(world, side):
    return min((u for u in world.resources if u.kind is GEYSER), key=side.units[0].gap)


def income(miners, on_gas=0):
    """A minute, for the whole base, once the workers have settled."""
    match = Match(1, {})
    world, side = match.world, match.world.sides[1]
    for worker in side.units[1:]:
        world.remove(worker)
    geyser, patches = geyser_of(world, side), world.patches_near(side.start)
    well = world.add(ASSIMILATOR, 1, geyser.place)
    well.source = geyser
    for at in range(miners + on_gas):
        target = patches[at % len(patches)] if at < miners else well
        rules.command(world, side, [world.add(PROBE, 1, side.start)], Ability.GATHER, target)
    match.step(MINUTE // 2)
    before = side.minerals, side.gas
    match.step(2 * MINUTE)
    return (side.minerals - before[0]) / 2, (side.gas - before[1]) / 2


def build_times():
    """Loops from a building's appearing to its being ready, in the order of an opening."""
    match = Match(1, {})
    world, side = match.world, match.world.sides[1]
    side.minerals = side.gas = 5000
    x, y = side.start
    x += 10 if x < 56 else -10
    sites = {
        "Pylon": (x, y),
        "Gateway": (x, y + 4),
        "CyberneticsCore": (x, y - 4),
        "Stargate": (x + 3, y),
    }
    taken = {}
    for name in REAL_LOOPS:
        site = sites.get(name) or geyser_of(world, side)
        assert not rules.command(world, side, side.units[1:2], KINDS[name].ability, site)
        while side.units[-1].kind.name != name:
            match.step(TICK)
        began = match.loop
        while side.units[-1].unbuilt:
            match.step(TICK)
        taken[name] = match.loop - began
    return taken
