"""A world in motion, with a script playing one side or both."""

from collections.abc import Mapping
from random import Random

from kibitz.games.starcraft.arena import spells
from kibitz.games.starcraft.arena.behaviour import update_unit
from kibitz.games.starcraft.arena.catalog import NEXUS
from kibitz.games.starcraft.arena.combat import apply_shots
from kibitz.games.starcraft.arena.movement import separate
from kibitz.games.starcraft.arena.opponent.adaptive.player import AdaptivePlayer
from kibitz.games.starcraft.arena.opponent.army import fights
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.levels import BUILDS, LEVELS
from kibitz.games.starcraft.arena.opponent.player import FixedPlayer
from kibitz.games.starcraft.arena.vision import Vision
from kibitz.games.starcraft.arena.world import TICK, World
from kibitz.games.starcraft.report import MINUTE

_LONGEST_MATCH, _SECOND = 30 * MINUTE, 3 * TICK


class Opponent:
    """Its seed picks its build, and shifts its timings."""

    def __init__(self, world: World, number: int, level: int, seed: int) -> None:
        controls, rng = Controls(world, number), Random(f"opponent {number} {seed}")
        self.level, self.build = LEVELS[level], rng.choice(BUILDS)
        self.side = controls.side
        player = AdaptivePlayer if self.level.adapts else FixedPlayer
        self.player = player(controls, self.level, self.build, rng)

    def play(self, loop: int) -> None:
        if loop % self.level.reaction == 0:
            self.player.run()

    @property
    def concedes(self) -> bool:
        """With no Nexus and no army, it does not make the winner hunt down every Pylon."""
        kinds = {unit.kind for unit in self.side.units}
        return NEXUS not in kinds and not any(map(fights, kinds))


class Match:
    def __init__(self, seed: int, levels: Mapping[int, int]) -> None:
        """`levels` has the level of each player that the script plays, by the player's number."""
        self.world = World(seed)
        self.loop = 0
        """As a bot counts. The world is at the last whole tick."""
        self._vision, self._changes = Vision(self.world), -1
        self.opponents = [Opponent(self.world, *player, seed) for player in levels.items()]

    def step(self, loops: int) -> None:
        world, goal = self.world, self.loop + loops
        while world.winner is None and world.loop + TICK <= goal:
            for opponent in self.opponents:
                opponent.play(world.loop)
            self._tick()
            for opponent in self.opponents:
                if world.winner is None and world.loop % _SECOND == 0 and opponent.concedes:
                    world.winner = world.enemy_of(opponent.side).number
        self.loop = goal if world.winner is None else world.loop

    def _tick(self) -> None:
        """Every unit follows its order, then the shots land."""
        world = self.world
        world.loop += TICK
        # Whoever moves second has a small edge, so the sides take turns at it.
        for side in list(world.sides.values())[:: 1 if world.loop // TICK % 2 else -1]:
            homes = side.ready("Nexus")
            for unit in side.units.copy():
                if unit.alive:
                    update_unit(world, side, unit, homes)
        apply_shots(world)
        spells.apply_damage(world)
        separate(world)
        self._vision.look()
        if self._changes != world.changes:
            self._changes = world.changes
            _check_buildings(world)
        if world.winner is None and world.loop >= _LONGEST_MATCH:
            world.winner = 0


def _check_buildings(world: World) -> None:
    """Whether each side has any left, and which have power."""
    standing = [n for n, side in world.sides.items() if any(u.kind.size for u in side.units)]
    if len(standing) < 2:
        world.winner = sum(standing)
    for side in world.sides.values():
        for unit in side.units:
            if unit.kind.needs_power:
                unit.powered = side.has_power_at(unit.place)
