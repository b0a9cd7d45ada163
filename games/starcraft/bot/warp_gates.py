"""What the protocol leaves out about Warp Gates: their cooldown, and how a Gateway becomes one."""

from collections.abc import Sequence

from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import Bot, orders_of
from kibitz.games.starcraft.bot.tech import Item

_TRANSFORM = 1518


class WarpGates:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        kinds = {kind.name: kind for kind in bot.rules.units}
        before, after = kinds["Gateway"], kinds["WarpGate"]
        # The game's data prices what a building becomes together with what it was.
        self._minerals = max(after.mineral_cost - before.mineral_cost, 0)
        self._gas = max(after.vespene_cost - before.vespene_cost, 0)
        self._idle: set[int] = set()

    async def cooling(self, gates: Sequence[Unit], unlocked: Sequence[Item]) -> set[int]:
        """A gate shows no cooldown. It is only not offered a unit that could be paid for.

        With no money for any unit, the real client cannot tell, and no gate seems to be cooling.
        """
        bot = self._bot
        paying = any(item.fits(bot.minerals, bot.vespene, bot.supply_left) for item in unlocked)
        offered = await bot.connection.abilities_of([gate.tag for gate in gates], paying=paying)
        warps = {item.warp_ability for item in unlocked}
        return {tag for tag, abilities in offered.items() if not abilities & warps}

    async def transform(self, minerals: int, gas: int) -> tuple[int, int]:
        """Orders it where the game does not do it unasked, and returns how much of these it spent.

        It is free and automatic until 5.0.16, so a free one is ordered only after a step's wait.
        """
        bot, waited = self._bot, self._idle
        gateways = bot.own["gateway"] if "WarpGateResearch" in bot.researched else []
        idle = [u for u in gateways if u.is_ready and u.is_powered and not orders_of(u)]
        self._idle = {unit.tag for unit in idle}
        due = [unit for unit in idle if self._minerals or self._gas or unit.tag in waited]
        for have, price in ((minerals, self._minerals), (gas, self._gas)):
            due = due[: max(have, 0) // price] if price else due
        if due:
            offered = await bot.connection.abilities_of([unit.tag for unit in due], paying=True)
            due = [unit for unit in due if _TRANSFORM in offered.get(unit.tag, ())]
        for unit in due:
            bot.command([unit], _TRANSFORM, None, "warp gate")
        return self._minerals * len(due), self._gas * len(due)
