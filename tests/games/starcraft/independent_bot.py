"""A bot that knows only burnysc2's public API, and nothing of Kibitz. It prints its result.

With SC2PATH set: python independent_bot.py MAP LEVEL
"""

import sys

from sc2 import maps
from sc2.bot_ai import BotAI
from sc2.data import Difficulty, Race
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as Type
from sc2.ids.upgrade_id import UpgradeId
from sc2.main import run_game
from sc2.player import Bot, Computer


class Stalkers(BotAI):
    async def on_start(self):
        self.client.game_step = 24
        self.rally = self.main_base_ramp.top_center

    async def on_step(self, iteration):
        if not self.townhalls:
            return
        await self.distribute_workers()
        await self.grow(self.townhalls.first)
        for core in self.structures(Type.CYBERNETICSCORE).ready.idle:
            if not self.already_pending_upgrade(UpgradeId.WARPGATERESEARCH):
                core.research(UpgradeId.WARPGATERESEARCH, can_afford_check=True)
        await self.make_stalkers()
        army = self.units(Type.STALKER).ready
        known = self.enemy_structures
        goal = known.first.position if known else self.enemy_start_locations[0]
        for stalker in army.idle:
            stalker.attack(goal if len(army) >= 10 else self.rally)

    async def grow(self, nexus):
        def count(kind):
            return len(self.structures(kind).ready) + self.already_pending(kind)

        pylons = self.structures(Type.PYLON).ready
        if nexus.is_idle and len(self.workers) < 22 and self.can_afford(Type.PROBE):
            nexus.train(Type.PROBE)
        if nexus.energy >= 50 and not nexus.is_idle:
            nexus(AbilityId.EFFECT_CHRONOBOOSTENERGYCOST, nexus)
        if self.supply_left < 5 and not self.already_pending(Type.PYLON):
            await self.build(Type.PYLON, nexus.position.towards(self.game_info.map_center, 9))
        elif pylons and count(Type.GATEWAY) + count(Type.WARPGATE) < 1 + 2 * count(
            Type.CYBERNETICSCORE
        ):
            await self.build(Type.GATEWAY, pylons.random)
        elif self.tech_requirement_progress(Type.CYBERNETICSCORE) == 1 and not count(
            Type.CYBERNETICSCORE
        ):
            await self.build(Type.CYBERNETICSCORE, pylons.random)
        elif count(Type.GATEWAY) and count(Type.ASSIMILATOR) < 2:
            geysers = self.vespene_geyser.closer_than(10, nexus)
            free = geysers.filter(lambda each: not self.gas_buildings.closer_than(1, each))
            if free and not self.already_pending(Type.ASSIMILATOR):
                await self.build(Type.ASSIMILATOR, free.first)
        elif self.minerals > 500 and count(Type.NEXUS) < 2:
            await self.expand_now()

    async def make_stalkers(self):
        if self.tech_requirement_progress(Type.STALKER) < 1:
            return
        for gateway in self.structures(Type.GATEWAY).ready.idle:
            if self.can_afford(Type.STALKER):
                gateway.train(Type.STALKER)
        warp = AbilityId.WARPGATETRAIN_STALKER
        for gate in self.structures(Type.WARPGATE):
            if (
                self.can_afford(Type.STALKER)
                and warp in (await self.get_available_abilities([gate]))[0]
            ):
                near = self.structures(Type.PYLON).ready.random.position.random_on_distance(3)
                if place := await self.find_placement(warp, near, placement_step=1):
                    gate.warp_in(Type.STALKER, place)


if __name__ == "__main__":
    bot = Stalkers()
    players = [Bot(Race.Protoss, bot), Computer(Race.Protoss, Difficulty(int(sys.argv[2])))]
    result = run_game(maps.get(sys.argv[1]), players, realtime=False, random_seed=1)
    print(
        f"RESULT {result.name} at {bot.time_formatted}, {bot.units_created[Type.STALKER]} stalkers"
    )
