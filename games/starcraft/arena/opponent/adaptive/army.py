"""The army of levels 8 to 10. It attacks when what it knows says that it would win."""

from random import Random

from kibitz.games.starcraft.arena.catalog import PROBE, Ability
from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel
from kibitz.games.starcraft.arena.opponent.adaptive.micro import micro
from kibitz.games.starcraft.arena.opponent.adaptive.plans import DEFEND, Plan
from kibitz.games.starcraft.arena.opponent.adaptive.raids import Raids
from kibitz.games.starcraft.arena.opponent.army import Army, fights, supply_of
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.levels import Level
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.arena.world import Unit

_HOME_RADIUS = 14
_CLEAR_LEAD = 1.4
_NEARLY_FULL = 188
_SQUAD = 12
_WORKERS_HELP_UP_TO = 24


class AdaptiveArmy(Army):
    def __init__(self, controls: Controls, level: Level, intel: Intel, rng: Random) -> None:
        super().__init__(controls, level, rng)
        self._intel = intel
        self.raids = Raids(controls, intel, rng)

    def follow(self, plan: Plan, scout: Unit | None) -> None:
        side, now = self._side, self._controls.seconds
        ready = (unit for unit in side.units if fights(unit.kind) and not unit.unbuilt)
        army = [unit for unit in ready if unit not in self.raids.squad and unit is not scout]
        threats = self._threats()
        self.threatened = bool(threats)
        self._pick_attackers(plan, army, threats)
        if self._attackers:
            self._attack()
        at_home = [unit for unit in army if unit not in self._attackers]
        fleeing = now < self._fleeing_until and not threats
        if threats:
            self._defend(at_home, threats)
        else:
            self._send(at_home, Ability.MOVE if fleeing else Ability.ATTACK, self._rally(), 7)
        if supply_of(threats) <= _WORKERS_HELP_UP_TO:
            self._fight_with_workers(threats, supply_of(at_home))
        if self._level.micro:
            fighting = self._attackers if fleeing else army
            micro(self._controls, fighting, casts=self._level.spells)
        else:
            self._step_back(army)
        if self._level.raids:
            self.raids.run(at_home, may_leave=not threats and plan.grows)

    def _defend(self, at_home: list[Unit], threats: list[Unit]) -> None:
        """Against a much larger army it gathers, rather than go in one by one."""
        nearest = min(threats, key=lambda enemy: distance(enemy.place, self._side.start))
        rally = self._rally()
        is_hopeless = supply_of(threats) > _CLEAR_LEAD * supply_of(at_home)
        is_far = distance(nearest.place, self._side.start) > distance(rally, self._side.start)
        self._send(at_home, Ability.ATTACK, rally if is_hopeless and is_far else nearest.place, 0)

    def _threats(self) -> list[Unit]:
        buildings = [unit for unit in self._side.units if unit.kind.size]
        armed = (enemy for enemy in self._side.in_sight if enemy.kind.weapons)
        near = [e for e in armed if any(e.gap(each) < _HOME_RADIUS for each in buildings)]
        return [enemy for enemy in near if enemy.kind is not PROBE or len(near) > 2]

    def _pick_attackers(self, plan: Plan, army: list[Unit], threats: list[Unit]) -> None:
        self._attackers = [unit for unit in self._attackers if unit in army]
        out, whole = supply_of(self._attackers), supply_of(army)
        if supply_of(threats) > max(out / 3, whole - out):
            self._attackers = []
        elif not threats and (whole - out >= _SQUAD if out else self._would_win(plan, whole)):
            self._attackers = army

    def _would_win(self, plan: Plan, army: int) -> bool:
        now, intel = self._controls.seconds, self._intel
        if now < self._fleeing_until + 20:
            return False
        if self._side.supply_used >= _NEARLY_FULL or army >= 0.95 * self._level.largest_army:
            return True
        defenders = intel.army.total() + 3 * intel.buildings["PhotonCannon"]
        is_due = now >= self._not_before and army >= self._wave
        is_ready = army >= plan.attacks_with if plan.attacks_with else is_due
        return is_ready and plan is not DEFEND and army >= _CLEAR_LEAD * defenders
