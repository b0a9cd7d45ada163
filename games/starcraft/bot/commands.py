"""Commands on their way to the game. Unlike burnysc2's `actions`, this keeps the game's errors."""

from collections.abc import Sequence

from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.error_pb2 import ActionResult, Success
from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.connection import Connection
from kibitz.games.starcraft.names import spaced

ATTACK, MOVE, GATHER, CHRONO, MERGE = 3674, 3794, 3666, 3755, 1766
SHOWN_AS = {MOVE: (16, MOVE), ATTACK: (23, ATTACK), MERGE: (MERGE, 1767)}
"""The ids under which each shows in a unit's orders."""


def orders_of(unit: Unit) -> Sequence[raw.UnitOrder]:
    return unit._proto.orders


def result_in_words(result: int) -> str:
    if result not in ActionResult.values():
        return f"error {result}"
    return spaced(ActionResult.Name(ActionResult.ValueType(result)))


class Commands:
    """Those of one step."""

    def __init__(self) -> None:
        self._request = api.RequestAction()
        self._purposes: list[str] = []
        self.busy: set[int] = set()
        """The units that have had one."""

    def give(
        self, units: Sequence[Unit], ability: int, target: Point2 | Unit | None, purpose: str
    ) -> None:
        if not units:
            return
        command = self._request.actions.add().action_raw.unit_command
        command.ability_id = ability
        command.unit_tags.extend(unit.tag for unit in units)
        if isinstance(target, Unit):
            command.target_unit_tag = target.tag
        elif target is not None:
            command.target_world_space_pos.x, command.target_world_space_pos.y = target.x, target.y
        self.busy.update(command.unit_tags)
        self._purposes.append(purpose)

    def move(self, units: list[Unit], ability: int, goal: Point2, slack: float = 0) -> None:
        """Those that are within `slack` of the goal, or on their way, are left alone."""

        def needs_order(unit: Unit) -> bool:
            for order in orders_of(unit)[:1]:
                if order.ability_id in SHOWN_AS[ability]:
                    return goal.distance_to(Point2.from_proto(order.target_world_space_pos)) >= 2
                return order.ability_id not in SHOWN_AS[MERGE]
            return unit.distance_to(goal) > slack

        free = (unit for unit in units if unit.tag not in self.busy)
        self.give(list(filter(needs_order, free)), ability, goal, "moving")

    async def send(self, connection: Connection) -> list[tuple[str, str]]:
        """What each failed command was for, and why it failed."""
        if not self._purposes:
            return []
        codes = (await connection.ask(action=self._request)).action.result
        results = zip(self._purposes, codes, strict=False)
        return [(what, result_in_words(code)) for what, code in results if code != Success]
