"""The bot's state and its link to the game: burnysc2's `BotAI`, made safe against unknown ids.

Patches add units and abilities, and renumber some. So a unit is known here by the name in the
game's own data, and its orders are read as plain numbers.
"""

from collections import defaultdict
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, cast

from s2clientprotocol import data_pb2 as data
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.error_pb2 import ActionResult, Success
from sc2 import constants
from sc2.bot_ai import BotAI
from sc2.game_data import GameData, UnitTypeData
from sc2.game_info import GameInfo
from sc2.game_state import GameState
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId
from sc2.position import Point2
from sc2.unit import Unit
from sc2.units import Units

from kibitz.games.starcraft.bot.connection import Connection
from kibitz.games.starcraft.names import spaced

ATTACK, MOVE, GATHER, CHRONO, MERGE = 3674, 3794, 3666, 3755, 1766
SHOWN_AS = {MOVE: (16, MOVE), ATTACK: (23, ATTACK), MERGE: (MERGE, 1767)}
"""The ids under which each shows in a unit's orders."""
_KNOWN_UPGRADES = frozenset(each.value for each in UpgradeId)
_SAME_THING = {"assimilator rich": "assimilator"}


def orders_of(unit: Unit) -> Sequence[raw.UnitOrder]:
    return unit._proto.orders


def result_in_words(result: int) -> str:
    if result not in ActionResult.values():
        return f"error {result}"
    return spaced(ActionResult.Name(ActionResult.ValueType(result)))


class Bot(BotAI):
    distance_calculation_method = 0
    """No table of all distances, which burnysc2 would fill at every step."""

    def __init__(
        self, connection: Connection, player: int, rules: api.ResponseData, info: api.Response
    ) -> None:
        super().__init__()
        self.connection, self.rules = connection, rules
        self.busy: set[int] = set()
        """The units that have had a command in this step."""
        self._commands: list[tuple[str, raw.ActionRawUnitCommand]] = []
        """Of this step, each with its purpose."""
        self.types = {each.unit_id: each for each in rules.units}
        self.upgrade_names = {each.upgrade_id: each.name for each in rules.upgrades}
        self.unknown_types: list[int] = []
        """Types that have come up, and that even the game's own data lacks."""
        self._info = info
        self._neutral_tags: list[int] | None = None
        self._names: dict[int, str] = {}
        self._prepare_start(connection, player, GameInfo(info.game_info), GameData(rules))
        Unit.class_cache.clear()
        # burnysc2 tells resources by its own lists of ids.
        neutral = [kind for kind in self.types.values() if not kind.race]
        minerals = {kind.unit_id for kind in neutral if kind.has_minerals}
        geysers = {kind.unit_id for kind in neutral if kind.has_vespene}
        for ids, named in ((constants.mineral_ids, minerals), (constants.geyser_ids, geysers)):
            if named:
                ids.clear()
                ids.update(named)

    def update(self, response: api.ResponseObservation) -> None:
        board = response.observation.raw_data
        self.researched = [self.upgrade_names.get(each, "") for each in board.player.upgrade_ids]
        known = [each for each in board.player.upgrade_ids if each in _KNOWN_UPGRADES]
        board.player.ClearField("upgrade_ids")
        board.player.upgrade_ids.extend(known)
        self._prepare(response)
        self.own: dict[str, list[Unit]] = defaultdict(list)
        for unit in sorted(self.all_own_units, key=lambda each: each._proto.tag):
            self.own[self._names[unit._proto.unit_type]].append(unit)

    def _prepare(self, response: api.ResponseObservation) -> None:
        """burnysc2 reads every unit at every step. The neutral ones are read when they change."""
        state, neutral, others = GameState(response), list[raw.Unit](), list[raw.Unit]()
        for unit in state.observation_raw.units:
            (neutral if unit.alliance == raw.Neutral else others).append(unit)
        tags = [unit.tag for unit in neutral]
        same, self._neutral_tags = tags == self._neutral_tags, tags
        read = others if same else neutral + others
        for number in sorted({unit.unit_type for unit in read} - self._names.keys()):
            self._register_type(number)
        board, state.observation_raw = state.observation_raw, cast(Any, SimpleNamespace(units=read))
        kept = self.resources, self.mineral_field, self.vespene_geyser
        # It would index the last step's units, for events that are not used here.
        self.all_units = self.units = self.structures = Units([], self)
        self._prepare_step(state, self._info)
        state.observation_raw = board
        if same:
            self.resources, self.mineral_field, self.vespene_geyser = kept

    def survey(self) -> None:
        """Once, after the first observation."""
        self._prepare_first_step()
        self.map_center = self.game_info.map_center
        self.home = self.townhalls.first.position if self.townhalls else self.map_center
        self.enemy_starts = self.enemy_start_locations or [self.map_center]

    def _register_type(self, number: int) -> None:
        if number not in self.types:
            self.types[number] = data.UnitTypeData(unit_id=number, name=f"Unknown{number}")
            self.unknown_types += [number] * bool(number)
        kind = self.types[number]
        if number not in self.game_data.units:
            self.game_data.units[number] = UnitTypeData(self.game_data, kind)
        known = UnitTypeId.__members__
        Unit.class_cache[number] = known.get(kind.name.upper(), UnitTypeId.NOTAUNIT)
        # A sieged tank is a tank.
        name = spaced(self.types.get(kind.unit_alias or number, kind).name or f"Unknown{number}")
        self._names[number] = _SAME_THING.get(name, name)

    def name_of(self, unit: Unit) -> str:
        return self._names[unit._proto.unit_type]

    def type_of(self, unit: Unit) -> data.UnitTypeData:
        return self.types[unit._proto.unit_type]

    def supply_of(self, units: Sequence[Unit]) -> float:
        return sum(self.type_of(unit).food_required for unit in units)

    def ready(self, name: str) -> list[Unit]:
        units = self.own[name] + (self.own["warp gate"] if name == "gateway" else [])
        return [unit for unit in units if unit.build_progress == 1]

    @property
    def loop(self) -> int:
        return self.state.game_loop

    def command(
        self, units: Sequence[Unit], ability: int, target: Point2 | Unit | None, purpose: str
    ) -> None:
        if not units:
            return
        command = raw.ActionRawUnitCommand(ability_id=ability, unit_tags=[u.tag for u in units])
        if isinstance(target, Unit):
            command.target_unit_tag = target.tag
        elif target is not None:
            command.target_world_space_pos.x, command.target_world_space_pos.y = target.x, target.y
        self.busy.update(command.unit_tags)
        self._commands.append((purpose, command))

    def move(self, units: list[Unit], ability: int, goal: Point2, slack: float = 0) -> None:
        """Those that are within `slack` of the goal, or on their way, are left alone."""

        def needs_order(unit: Unit) -> bool:
            for order in orders_of(unit)[:1]:
                if order.ability_id in SHOWN_AS[ability]:
                    return goal.distance_to(Point2.from_proto(order.target_world_space_pos)) >= 2
                return order.ability_id not in SHOWN_AS[MERGE]
            return unit.distance_to(goal) > slack

        free = (unit for unit in units if unit.tag not in self.busy)
        self.command(list(filter(needs_order, free)), ability, goal, "moving")

    async def send_commands(self) -> list[tuple[str, str]]:
        """What each failed one was for, and why it failed. burnysc2's `actions` would not say."""
        commands, self._commands, self.busy = self._commands, [], set()
        if not commands:
            return []
        actions = [{"action_raw": {"unit_command": command}} for _, command in commands]
        codes = (await self.connection.ask(action={"actions": actions})).action.result
        results = zip(commands, codes, strict=False)
        return [(what, result_in_words(code)) for (what, _), code in results if code != Success]

    async def on_step(self, iteration: int) -> None:
        """The match has a loop of its own, in which an exception is an error and no defeat."""
