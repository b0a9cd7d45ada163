"""The opponent's army: it gathers, defends, and attacks in growing waves."""

from math import fsum
from random import Random

from kibitz.games.starcraft.arena import mining, terrain
from kibitz.games.starcraft.arena.catalog import NEXUS, PROBE, Ability, Kind
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.levels import Level
from kibitz.games.starcraft.arena.terrain import Point, distance
from kibitz.games.starcraft.arena.world import Unit

_HOME_RADIUS = 16
_FORGETS_AFTER = 90


def fights(kind: Kind) -> bool:
    return bool(kind.weapons) and not kind.size and kind is not PROBE


def supply_of(units: list[Unit]) -> int:
    return sum(unit.kind.supply for unit in units)


class Army:
    def __init__(self, controls: Controls, level: Level, rng: Random) -> None:
        self._controls, self._side, self._level, self._rng = controls, controls.side, level, rng
        self._not_before = level.first_attack * rng.uniform(0.88, 1.12)
        self._wave = level.wave * rng.uniform(0.9, 1.1)
        self._next_scouting = rng.uniform(38, 50)
        self._attackers: list[Unit] = []
        self._seen: dict[int, tuple[Kind, float]] = {}
        self._enemy_start = terrain.rotated(self._side.start)
        self._searching = self._enemy_start
        self._fleeing_until = 0.0
        self.threatened = False
        self.counter_mix: dict[str, float] = {}

    def run(self) -> None:
        side, now = self._side, self._controls.seconds
        army = [unit for unit in side.units if fights(unit.kind) and not unit.unbuilt]
        self._attackers = [unit for unit in self._attackers if unit.alive]
        self._update_intel(army)
        buildings = [unit for unit in side.units if unit.kind.size]
        raiders = [
            enemy
            for enemy in side.in_sight
            if enemy.kind.weapons and any(enemy.gap(each) < _HOME_RADIUS for each in buildings)
        ]
        threats = [enemy for enemy in raiders if enemy.kind is not PROBE or len(raiders) > 2]
        reserves = supply_of(army) - supply_of(self._attackers)
        if supply_of(threats) > supply_of(self._attackers) / 3:
            self._attackers = []
        elif now >= self._not_before and not self._attackers:
            long_wait = now > self._not_before + 240 and supply_of(army) >= self._wave / 3
            if supply_of(army) >= self._wave or side.supply_used > 190 or long_wait:
                self._attackers = army
                self._wave = min(self._wave * 1.2, 0.9 * self._level.largest_army)
                self._not_before = now + 45
        elif self._attackers and not threats and reserves >= self._wave / 4:
            self._attackers = army
        if self._attackers:
            self._attack()
        at_home = [unit for unit in army if unit not in self._attackers]
        if threats:
            nearest = min(threats, key=lambda enemy: distance(enemy.place, side.start))
            self._send(at_home, Ability.ATTACK, nearest.place, 0)
        else:
            fleeing = now < self._fleeing_until
            self._send(at_home, Ability.MOVE if fleeing else Ability.ATTACK, self._rally(), 7)
        if self._level.alert:
            self._step_back(army)
            self._scout()
            self._fight_with_workers(threats, supply_of(at_home))

    def _fight_with_workers(self, threats: list[Unit], defenders: int) -> None:
        """Those that an outnumbering raid has reached."""
        ground = [u for u in threats if not u.kind.flies] if supply_of(threats) > defenders else []
        for worker in (unit for unit in self._side.units if unit.kind is PROBE):
            nearest = min(ground, key=worker.gap, default=None)
            if nearest and worker.gap(nearest) < 5 and mining.workplace(worker):
                self._controls.command([worker], Ability.ATTACK, nearest.place)

    def _update_intel(self, army: list[Unit]) -> None:
        side, now = self._side, self._controls.seconds
        self._seen |= {unit.tag: (unit.kind, now) for unit in side.in_sight if fights(unit.kind)}
        dead = set(side.deaths_seen)
        side.deaths_seen.clear()
        self._seen = {
            tag: sighting
            for tag, sighting in self._seen.items()
            if tag not in dead and now - sighting[1] < _FORGETS_AFTER
        }
        known = sum(kind.supply for kind, _ in self._seen.values())
        names = [kind.name for kind, _ in side.remembered.values()]
        rushed = names.count("Gateway") >= 3 and names.count("Nexus") < 2 and now < 330
        alert = self._level.alert
        self.threatened = alert and (rushed or known > supply_of(army) + 2)
        air = sum(kind.supply for kind, _ in self._seen.values() if kind.flies)
        melee = sum(kind.supply for kind, _ in self._seen.values() if kind.name == "Zealot")
        if alert and air > known / 3:
            self.counter_mix = {"Stalker": 9}
        elif alert and (rushed or melee > 0.8 * known):
            self.counter_mix = {"Zealot": 12, "Stalker": 2}
        else:
            self.counter_mix = {}

    def _step_back(self, army: list[Unit]) -> None:
        """Whoever outruns a Zealot does so while its weapon is not ready."""
        for unit in army:
            enemy, kind = unit.auto_target, unit.kind
            outruns = enemy and enemy.kind.name == "Zealot" and kind.speed > enemy.kind.speed
            if enemy and outruns and not kind.flies and unit.gap(enemy) < 3 and unit.cooldown > 12:
                scale = 4 / (distance(unit.place, enemy.place) or 1)
                away = unit.x + (unit.x - enemy.x) * scale, unit.y + (unit.y - enemy.y) * scale
                self._controls.command([unit], Ability.MOVE, away)

    def _rally(self) -> Point:
        homes = [unit.place for unit in self._side.units if unit.kind is NEXUS][:2]
        x, y = homes[-1] if homes else self._side.start
        return x + (11 if x < terrain.SIZE / 2 else -11), y

    def _attack(self) -> None:
        wave, side = self._attackers, self._side
        middle = fsum(u.x for u in wave) / len(wave), fsum(u.y for u in wave) / len(wave)
        centre = min(wave, key=lambda unit: distance(unit.place, middle))
        near = [f for f in side.in_sight if fights(f.kind) and distance(f.place, centre.place) < 16]
        if self._level.alert and supply_of(near) > 1.4 * supply_of(wave):
            self._attackers, self._fleeing_until = [], self._controls.seconds + 20
            return
        known = [place for _, place in side.remembered.values()]
        if distance(centre.place, self._searching) < 6:
            x, y = self._rng.choice(terrain.BASES)
            wander = self._rng.uniform
            self._searching = terrain.nearest_open((x + wander(-14, 14), y + wander(-14, 14)))
        goal = min(known, key=lambda p: terrain.route(*centre.place, p)[1], default=self._searching)
        if near:
            goal = min(near, key=centre.gap).place
        lead = distance(centre.place, goal) - 5
        ahead = [
            u for u in wave if not near and not u.auto_target and distance(u.place, goal) < lead
        ]
        self._send(ahead, Ability.ATTACK, centre.place, 0)
        self._send([unit for unit in wave if unit not in ahead], Ability.ATTACK, goal, 0)

    def _send(self, units: list[Unit], ability: int, point: Point, slack: float) -> None:
        if away := [unit for unit in units if distance(unit.place, point) > slack]:
            self._controls.command(away, ability, point)

    def _scout(self) -> None:
        now = self._controls.seconds
        miners = mining.miners(self._side)
        if now >= self._next_scouting and len(miners) > 10:
            self._next_scouting = now + self._rng.uniform(70, 110) * (0.4 if now < 100 else 1)
            self._controls.command(miners[:1], Ability.MOVE, self._enemy_start)
