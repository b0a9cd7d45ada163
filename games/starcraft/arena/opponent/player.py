"""The opponent as a whole. Its seed picks its build, and shifts its timings."""

from random import Random

from kibitz.games.starcraft.arena.catalog import NEXUS
from kibitz.games.starcraft.arena.opponent.army import Army, fights
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.economy import Economy
from kibitz.games.starcraft.arena.opponent.levels import BUILDS, LEVELS


class Opponent:
    def __init__(self, controls: Controls, level: int, seed: int) -> None:
        rng = Random(f"opponent {controls.side.number} {seed}")
        self.level, self.build = LEVELS[level], rng.choice(BUILDS)
        self.side = controls.side
        self._army = Army(controls, self.level, rng)
        self._economy = Economy(controls, self.level, self.build, rng)

    def play(self, loop: int) -> None:
        if loop % self.level.reaction == 0:
            self._army.run()
            self._economy.run(threatened=self._army.threatened, counter_mix=self._army.counter_mix)

    @property
    def concedes(self) -> bool:
        """With no Nexus and no army, it does not make the winner hunt down every Pylon."""
        kinds = {unit.kind for unit in self.side.units}
        return NEXUS not in kinds and not any(map(fights, kinds))
