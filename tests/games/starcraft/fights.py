"""Equal armies in the arena: the bot's against one that only attack-moves."""

from random import Random

from kibitz.games.starcraft.arena import rules
from kibitz.games.starcraft.arena.catalog import KINDS, UPGRADES, Ability
from kibitz.games.starcraft.orders import parse_order
from kibitz.games.starcraft.report import MINUTE
from tests.games.starcraft.matches import in_the_arena

ARMIES = {
    "Stalkers": ({"Stalker": 12}, ()),
    "Blink": ({"Stalker": 12}, ("Blink",)),
    "gateway": ({"Zealot": 8, "Stalker": 8, "Sentry": 2}, ()),
    "robotics": ({"Zealot": 10, "Stalker": 6, "Immortal": 4, "Colossus": 2}, ("Charge",)),
    "Storm": ({"Zealot": 6, "Stalker": 10, "HighTemplar": 3}, ("Storm",)),
    "Void Rays": ({"VoidRay": 5, "Stalker": 6}, ()),
}


def _price(units):
    return sum(unit.kind.minerals + unit.kind.gas for unit in units if unit.alive)


def _deploy(world, side, name, x, rng):
    army, lines = ARMIES[name]
    side.levels.update(lines)
    side.upgrades += [each for each in UPGRADES if each.line in lines]
    units = [
        world.add(KINDS[kind], side.number, (x + rng.uniform(-3, 3), 43 + rng.uniform(-4, 4)))
        for kind, count in army.items()
        for _ in range(count)
    ]
    for _ in range(8):
        world.add(KINDS["Pylon"], side.number, side.start)
    for unit in units:
        unit.energy = 100 * unit.kind.has_energy
    return units


async def fight(name, seed, edition):
    """The bot's survivors less the enemy's, as a share of one army's price, and its report."""
    async with in_the_arena(seed, edition, scripted=False) as (match, world):
        rng, (us, them) = Random(seed), world.sides.values()
        ours, theirs = _deploy(world, us, name, 58, rng), _deploy(world, them, name, 76, rng)
        whole = _price(ours)
        await match.step()
        match.executor.execute(parse_order("attack"))
        while _price(ours) and _price(theirs) and match.loop < MINUTE:
            alive = [unit for unit in theirs if unit.alive]
            nearest = min((unit for unit in ours if unit.alive), key=alive[0].gap)
            rules.command(world, them, alive, Ability.ATTACK, nearest.place)
            await match.step()
        return (_price(ours) - _price(theirs)) / whole, await match.report()
