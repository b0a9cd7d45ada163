"""The opponent of levels 1 to 7, which keeps to the build that its seed picked."""

from random import Random

from kibitz.games.starcraft.arena.opponent.army import Army
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.economy import Economy
from kibitz.games.starcraft.arena.opponent.levels import Build, Level


class FixedPlayer:
    def __init__(self, controls: Controls, level: Level, build: Build, rng: Random) -> None:
        self._army = Army(controls, level, rng)
        self._economy = Economy(controls, level, build, rng)

    def run(self) -> None:
        self._army.run()
        self._economy.run(threatened=self._army.threatened, counter_mix=self._army.counter_mix)
