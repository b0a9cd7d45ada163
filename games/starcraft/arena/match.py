"""A world in motion, with a script playing one side or both."""

from collections.abc import Mapping

from kibitz.games.starcraft.arena.clock import Clock
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.player import Opponent
from kibitz.games.starcraft.arena.world import TICK, World

_SECOND = 3 * TICK


class Match:
    def __init__(self, seed: int, levels: Mapping[int, int]) -> None:
        """`levels` has the level of each player that the script plays, by the player's number."""
        self.world = World(seed)
        self.loop = 0
        """As a bot counts. The world is at the last whole tick."""
        self._clock = Clock(self.world)
        self.opponents = [
            Opponent(Controls(self.world, number), level, seed) for number, level in levels.items()
        ]

    def step(self, loops: int) -> None:
        world, goal = self.world, self.loop + loops
        while world.winner is None and world.loop + TICK <= goal:
            for opponent in self.opponents:
                opponent.play(world.loop)
            self._clock.tick()
            for opponent in self.opponents:
                if world.winner is None and world.loop % _SECOND == 0 and opponent.concedes:
                    world.winner = world.enemy_of(opponent.side).number
        self.loop = goal if world.winner is None else world.loop
