"""Keeping the probes at work: two to a patch, and three to a geyser while gas is wanted."""

from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.commands import GATHER, orders_of
from kibitz.games.starcraft.bot.view import View

_HARVESTING = (298, 299, 3666, 3667)
_TOO_MUCH_GAS, _ENOUGH_GAS = 450, 250
_LEAST_MINERS = 10
_BASE_RADIUS = 10


class Workers:
    def __init__(self, view: View) -> None:
        self._view = view
        self._gas_wanted = True
        self.away: set[int] = set()
        """Scouts."""

    def places(self) -> int:
        view = self._view
        return sum(each.ideal_harvesters for each in view.own["nexus"] + view.own["assimilator"])

    def _heading_for(self, tags: set[int]) -> list[Unit]:
        return [
            worker
            for worker in self._view.own["probe"]
            for orders in [orders_of(worker)]
            if len(orders) == 1 and orders[0].ability_id in _HARVESTING
            if orders[0].target_unit_tag in tags and worker.tag not in self._view.commands.busy
        ]

    def _idle(self) -> list[Unit]:
        taken = self.away | self._view.commands.busy
        return [u for u in self._view.own["probe"] if not orders_of(u) and u.tag not in taken]

    def spare_one(self, near: Point2) -> Unit | None:
        """One that carries nothing, and is not on gas, if there is such a one."""
        view = self._view
        others = {each.tag for each in view.own["nexus"] + view.own["assimilator"]}
        free = self._idle() + self._heading_for(view.mineral_field.tags)
        free = free or self._heading_for(others)
        return min(free, key=lambda worker: worker.distance_to(near), default=None)

    def work(self) -> None:
        view = self._view
        glut = _TOO_MUCH_GAS if self._gas_wanted else _ENOUGH_GAS
        self._gas_wanted = view.vespene < max(glut, view.minerals)
        homes = [nexus for nexus in view.ready("nexus") if nexus.ideal_harvesters]
        miners = sum(nexus.assigned_harvesters for nexus in homes)
        spare, short = self._idle(), []
        for well in view.ready("assimilator"):
            wanted = well.ideal_harvesters if self._gas_wanted else min(1, well.ideal_harvesters)
            if well.assigned_harvesters > wanted:
                spare += self._heading_for({well.tag})[:1]
            elif well.assigned_harvesters < wanted and (miners >= _LEAST_MINERS or not homes):
                short.append(well)
        for well in short:
            if worker := spare.pop() if spare else self.spare_one(well.position):
                view.commands.give([worker], GATHER, well, "gathering")
        surplus = {nexus: nexus.surplus_harvesters for nexus in homes}
        if not spare and min(surplus.values(), default=0) < 0 < max(surplus.values()):
            fullest = max(homes, key=surplus.__getitem__)
            patches = view.mineral_field.closer_than(_BASE_RADIUS, fullest)
            spare = self._heading_for(patches.tags)[:1]
        for worker in spare if view.mineral_field and view.ready("nexus") else ():
            home = min(
                homes, key=lambda n: (max(surplus[n], -1), n.distance_to(worker)), default=None
            )
            patch = view.mineral_field.closest_to(home or worker)
            view.commands.give([worker], GATHER, patch, "gathering")
            if home:
                surplus[home] += 1
