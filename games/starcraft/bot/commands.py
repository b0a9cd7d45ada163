"""Commands on their way to the game. Unlike burnysc2's `actions`, this keeps the game's errors."""

from collections.abc import Sequence

from s2clientprotocol import error_pb2 as error
from s2clientprotocol import sc2api_pb2 as api
from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.connection import Connection
from kibitz.games.starcraft.names import spoken

ATTACK, MOVE, GATHER, CHRONO, MERGE = 3674, 3794, 3666, 3755, 1766
MOVING, ATTACKING = (16, MOVE), (23, ATTACK)
"""As they show in a unit's orders."""
_SUCCESS = 1


def result_in_words(result: int) -> str:
    known = result in error.ActionResult.values()
    return (
        spoken(error.ActionResult.Name(error.ActionResult.ValueType(result)))
        if known
        else f"error {result}"
    )


class Commands:
    def __init__(self) -> None:
        self._request = api.RequestAction()
        self._purposes: list[str] = []
        self.busy: set[int] = set()
        """The units that have had a command in this step."""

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

    async def send(self, connection: Connection) -> list[tuple[str, str]]:
        """What each failed command was for, and why it failed."""
        request, purposes = self._request, self._purposes
        self._request, self._purposes, self.busy = api.RequestAction(), [], set()
        if not purposes:
            return []
        results = zip(purposes, (await connection.ask(action=request)).action.result, strict=False)
        return [(what, result_in_words(result)) for what, result in results if result != _SUCCESS]
