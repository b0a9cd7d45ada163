"""One look at the game: it notes what it sees, picks a plan and a mix, and acts on them."""

from random import Random

from kibitz.games.starcraft.arena.opponent.adaptive.army import AdaptiveArmy
from kibitz.games.starcraft.arena.opponent.adaptive.counters import counter_mix
from kibitz.games.starcraft.arena.opponent.adaptive.economy import AdaptiveEconomy
from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel
from kibitz.games.starcraft.arena.opponent.adaptive.plans import Planner
from kibitz.games.starcraft.arena.opponent.adaptive.scouts import Scouts
from kibitz.games.starcraft.arena.opponent.army import fights, supply_of
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.levels import Build, Level


class AdaptivePlayer:
    def __init__(self, controls: Controls, level: Level, build: Build, rng: Random) -> None:
        self._controls, self._build = controls, build
        self.intel = Intel(controls)
        self.planner = Planner(self.intel)
        self.army = AdaptiveArmy(controls, level, self.intel, rng)
        self._scouts = Scouts(controls, self.intel, rng)
        self._economy = AdaptiveEconomy(controls, level, build, rng)

    def run(self) -> None:
        army = [unit for unit in self._controls.side.units if fights(unit.kind)]
        self.intel.update()
        self.planner.update(self._controls.seconds, supply_of(army))
        self._scouts.run()
        self.army.follow(self.planner.plan, self._scouts.runner)
        mix = counter_mix(self._build.mix, self.intel.army)
        self._economy.follow(self.planner.plan, mix, is_pressed=self.army.threatened)
