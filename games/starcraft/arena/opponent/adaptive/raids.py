"""Harassment: a few units go for the workers of the base that is least guarded."""

from random import Random

from kibitz.games.starcraft.arena.catalog import PROBE, Ability
from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel
from kibitz.games.starcraft.arena.opponent.army import fights, supply_of
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.terrain import Point, distance
from kibitz.games.starcraft.arena.world import Unit

_SQUADS = {"VoidRay": 2, "Zealot": 3}
_SPARE_FROM = 24
"""The army supply from which it can spare a squad."""
_GUARDED, _NEAR, _HOME = 22, 10, 25


class Raids:
    def __init__(self, controls: Controls, intel: Intel, rng: Random) -> None:
        self._controls, self._side, self._intel, self._rng = controls, controls.side, intel, rng
        self._next = rng.uniform(270, 330)
        self._goal: Point | None = None
        """None while the squad runs home."""
        self.squad: list[Unit] = []

    def run(self, at_home: list[Unit], *, may_leave: bool) -> None:
        self.squad = [unit for unit in self.squad if unit.alive]
        if not self.squad and may_leave and self._controls.seconds >= self._next:
            self._set_out(at_home)
        if self.squad and self._goal:
            self._raid(self._goal)
        if self.squad and not self._goal:
            self._controls.command(self.squad, Ability.MOVE, self._side.start)
            self.squad = [u for u in self.squad if distance(u.place, self._side.start) > _HOME]

    def _set_out(self, at_home: list[Unit]) -> None:
        intel = self._intel
        for name, size in _SQUADS.items():
            squad = [unit for unit in at_home if unit.kind.name == name][:size]
            if len(squad) < size or supply_of(at_home) < _SPARE_FROM:
                continue
            # On foot, the way to the main and to the first expansion leads past the enemy's army.
            behind = [] if squad[0].kind.flies else intel.sites[:2]
            reachable = (base for base in intel.bases if base not in behind)
            if bases := [base for base in reachable if intel.supply_near(base, _GUARDED) < 6]:
                self.squad = squad
                self._goal = min(bases, key=lambda base: distance(base, self._side.start))
                self._next = self._controls.seconds + self._rng.uniform(100, 140)
                return

    def _raid(self, goal: Point) -> None:
        squad = self.squad
        near = [e for e in self._side.in_sight if any(e.gap(unit) < _NEAR for unit in squad)]
        guards = supply_of(
            [e for e in near if fights(e.kind) and e.kind.hits & squad[0].kind.layer]
        )
        workers = [enemy for enemy in near if enemy.kind is PROBE]
        has_arrived = distance(squad[0].place, goal) < 4
        if guards >= supply_of(squad) or (has_arrived and not workers):
            self._goal = None
        elif workers:
            self._controls.command(squad, Ability.ATTACK, min(workers, key=squad[0].gap))
        else:
            self._controls.command(squad, Ability.MOVE, goal)
