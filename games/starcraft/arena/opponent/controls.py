"""All that the opponent can see and do: its own side, what is in its sight, and commands."""

from kibitz.games.starcraft.arena import mining, rules, spells
from kibitz.games.starcraft.arena.catalog import GEYSER, Kind
from kibitz.games.starcraft.arena.terrain import Point, distance
from kibitz.games.starcraft.arena.world import Unit, World
from kibitz.games.starcraft.report import LOOPS_A_SECOND


class Controls:
    def __init__(self, world: World, number: int) -> None:
        self._world = world
        self.side = world.sides[number]

    @property
    def seconds(self) -> float:
        return self._world.loop / LOOPS_A_SECOND

    def command(
        self, units: list[Unit], ability: int, target: rules.Target = None, *, queue: bool = False
    ) -> bool:
        return not rules.command(self._world, self.side, units, ability, target, queue)

    def can_cast(self, unit: Unit, ability: int) -> bool:
        spell = spells.SPELLS.get(ability)
        return spell is not None and not spells.fault(self.side, unit, spell)

    def buffs(self, unit: Unit) -> list[int]:
        return spells.buffs_of(self._world, unit)

    def storms(self) -> list[Point]:
        return [storm.place for storm in spells.storms_seen(self._world, self.side)]

    def fits(self, kind: Kind, point: Point) -> bool:
        return not rules.placement_fault(self._world, self.side, kind, point)

    def patches(self, nexus: Unit) -> list[Unit]:
        return self._world.patches_near(nexus.place)

    def geysers(self, nexus: Unit) -> list[Unit]:
        resources = self._world.resources
        return [u for u in resources if u.kind is GEYSER and distance(u.place, nexus.place) < 10]

    def staffing(self) -> dict[Unit, tuple[int, int]]:
        busy = mining.harvesters(self.side)
        places = [*self.side.ready("Assimilator"), *self.side.ready("Nexus")]
        return {unit: mining.staffing(self._world, unit, busy) for unit in places}
