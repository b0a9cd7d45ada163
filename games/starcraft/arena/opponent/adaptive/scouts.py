"""Keeping an eye on the enemy: Probes walk into its bases, and an Observer circles them."""

from random import Random

from kibitz.games.starcraft.arena import mining
from kibitz.games.starcraft.arena.catalog import AIR, Ability
from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.arena.world import Unit

_WATCHED_SITES = 4
_KEEPS_AWAY = 9.5
"""The arena has no cloaking, so an Observer has only its longer sight to keep it alive."""


class Scouts:
    def __init__(self, controls: Controls, intel: Intel, rng: Random) -> None:
        self._controls, self._side, self._intel, self._rng = controls, controls.side, intel, rng
        self._next_probe = rng.uniform(38, 50)

    def run(self) -> None:
        now = self._controls.seconds
        for observer in self._side.ready("Observer"):
            self._fly(observer)
        if now >= self._next_probe:
            self._next_probe = now + self._rng.uniform(40, 55)
            self._send_probe()

    def _send_probe(self) -> None:
        miners = mining.miners(self._side)
        if len(miners) > 10:
            main, natural = self._intel.sites[:2]
            self._controls.command(miners[:1], Ability.MOVE, natural)
            self._controls.command(miners[:1], Ability.MOVE, main, queue=True)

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
