"""Scouting: a Probe or a Zealot runs into the enemy's bases, and an Observer circles them."""

from random import Random

from kibitz.games.starcraft.arena import mining
from kibitz.games.starcraft.arena.catalog import AIR, Ability
from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.arena.world import Unit

_WATCHED_SITES = 4
_SPARE_ZEALOTS = 6
_KEEPS_AWAY = 9.5
"""The arena has no cloaking, so an Observer has only its longer sight to keep it alive."""


class Scouts:
    def __init__(self, controls: Controls, intel: Intel, rng: Random) -> None:
        self._controls, self._side, self._intel, self._rng = controls, controls.side, intel, rng
        self._next_run = rng.uniform(38, 50)
        self.runner: Unit | None = None

    def run(self) -> None:
        for observer in self._side.ready("Observer"):
            self._fly(observer)
        if self.runner and not (self.runner.alive and self.runner.orders):
            self.runner = None
        if self._controls.seconds >= self._next_run:
            self._send_runner()

    def _send_runner(self) -> None:
        """A Zealot lives long enough to see a whole army, where a Probe sees only its edge."""
        zealots, miners = self._side.ready("Zealot"), mining.miners(self._side)
        is_zealot = len(zealots) >= _SPARE_ZEALOTS
        pause = self._rng.uniform(60, 80) if is_zealot else self._rng.uniform(45, 60)
        self._next_run = self._controls.seconds + pause
        if is_zealot or len(miners) > 10:
            self.runner = zealots[-1] if is_zealot else None
            runner, (main, natural) = self.runner or miners[0], self._intel.sites[:2]
            self._controls.command([runner], Ability.MOVE, natural)
            self._controls.command([runner], Ability.MOVE, main, queue=True)

    def _fly(self, observer: Unit) -> None:
        intel = self._intel
        hunters = (enemy for enemy in self._side.in_sight if enemy.kind.hits & AIR)
        hunter = min(hunters, key=observer.gap, default=None)
        if hunter and observer.gap(hunter) < _KEEPS_AWAY:
            scale = 4 / (distance(observer.place, hunter.place) or 1)
            x, y = observer.place
            goal = x + (x - hunter.x) * scale, y + (y - hunter.y) * scale
        else:
            goal = min(intel.sites[1:_WATCHED_SITES], key=intel.looked_at.__getitem__)
        self._controls.command([observer], Ability.MOVE, goal)
