"""The arena's answer to each request of the s2client protocol, in the states that allow it."""

import time
from math import inf, isfinite

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import query_pb2 as query
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena import gamedata, rules, terrain
from kibitz.games.starcraft.arena.catalog import MADE_BY_ABILITY, WARPED_BY_ABILITY
from kibitz.games.starcraft.arena.match import Match
from kibitz.games.starcraft.arena.observation import Observer
from kibitz.games.starcraft.arena.opponent.levels import LEVELS
from kibitz.games.starcraft.report import LOOPS_A_SECOND
from kibitz.games.starcraft.rules import edition_named

VERSION, BASE_BUILD = "practice arena 1", 75689
_RACES = (common.Protoss, common.Random)
"""Random is always Protoss here."""
_ANY_STATE = (api.launched, api.init_game, api.in_game, api.ended)
_JOINED = (api.in_game, api.ended)
_VALID_IN = {
    "create_game": (api.launched, api.ended),
    "join_game": (api.init_game,),
    **dict.fromkeys(("step", "action"), (api.in_game,)),
    **dict.fromkeys(("leave_game", "game_info", "observation", "data", "query"), _JOINED),
    **dict.fromkeys(("ping", "quit", "available_maps"), _ANY_STATE),
}


def _point(message: common.Point2D) -> terrain.Point:
    return message.x, message.y


class RequestHandler:
    def __init__(self) -> None:
        self.status = api.launched
        self.match: Match
        self._setup = api.RequestCreateGame()
        self._began = 0.0

    def answer(self, request: api.Request) -> api.Response:
        response, name = api.Response(id=request.id), request.WhichOneof("request") or "nothing"
        if name not in _VALID_IN:
            response.error.append(f"The practice arena does not answer {name}")
        elif self.status not in _VALID_IN[name]:
            ended = self.status == api.ended
            response.error.append("Game has already ended" if ended else f"Not valid now: {name}")
        elif name == "step" and self._setup.realtime:
            response.error.append("Step is not available in realtime mode")
        else:
            getattr(response, name).SetInParent()
            getattr(self, f"_{name}")(getattr(request, name), getattr(response, name))
        response.status = self.status
        return response

    def seconds_until(self, request: api.Request) -> float:
        """In real time, an observation waits for the loop that it asks for."""
        if not (self._setup.realtime and self.status == api.in_game):
            return 0.0
        due = self._began + request.observation.game_loop / LOOPS_A_SECOND
        return max(0.0, due - time.monotonic())

    def _ping(self, asked: api.RequestPing, answer: api.ResponsePing) -> None:
        answer.game_version = answer.data_version = VERSION
        answer.base_build = answer.data_build = BASE_BUILD

    def _quit(self, asked: api.RequestQuit, answer: api.ResponseQuit) -> None:
        self.status = api.quit

    def _leave_game(self, asked: api.RequestLeaveGame, answer: api.ResponseLeaveGame) -> None:
        self.status = api.launched

    def _available_maps(
        self, asked: api.RequestAvailableMaps, answer: api.ResponseAvailableMaps
    ) -> None:
        answer.local_map_paths.append(gamedata.MAP_PATH)

    def _create_game(self, asked: api.RequestCreateGame, answer: api.ResponseCreateGame) -> None:
        """Whichever map is named, the arena has one."""
        types = [player.type for player in asked.player_setup]
        playable = (p for p in asked.player_setup if p.race in _RACES and p.difficulty in LEVELS)
        computer = next((player for player in playable if player.type == api.Computer), None)
        if not asked.WhichOneof("Map"):
            answer.error = answer.MissingMap
        elif sorted(types) != [api.Participant, api.Computer] or computer is None:
            answer.error = answer.InvalidPlayerSetup
            answer.error_details = "One participant plays a Protoss computer of level 1 to 10."
        else:
            self._setup, self.status = asked, api.init_game
            self._number, self._level = types.index(api.Participant) + 1, computer.difficulty
            self._edition = edition_named(computer.player_name)

    def _join_game(self, asked: api.RequestJoinGame, answer: api.ResponseJoinGame) -> None:
        if asked.race not in _RACES or not asked.options.raw:
            answer.error = answer.FeatureUnsupported
            answer.error_details = "Join as Protoss, with the raw interface."
            return
        self.match = Match(self._setup.random_seed, {3 - self._number: self._level})
        self._side = self.match.world.sides[self._number]
        self._observer = Observer(self.match.world, self._side)
        self.status, self._began = api.in_game, time.monotonic()
        answer.player_id = self._number

    def _data(self, asked: api.RequestData, answer: api.ResponseData) -> None:
        answer.CopyFrom(gamedata.game_data(self._edition))

    def _game_info(self, asked: api.RequestGameInfo, answer: api.ResponseGameInfo) -> None:
        answer.CopyFrom(gamedata.game_info(self.match.world, self._number, self._level))

    def _step(self, asked: api.RequestStep, answer: api.ResponseStep) -> None:
        self._advance(asked.count or 1)
        answer.simulation_loop = self.match.loop

    def _advance(self, loops: int) -> None:
        self.match.step(loops)
        if self.match.world.winner is not None:
            self.status = api.ended

    def _observation(self, asked: api.RequestObservation, answer: api.ResponseObservation) -> None:
        if self._setup.realtime:
            now = round((time.monotonic() - self._began) * LOOPS_A_SECOND)
            self._advance(max(0, now - self.match.loop))
        self._observer.observe(self.match.loop, answer)

    def _action(self, asked: api.RequestAction, answer: api.ResponseAction) -> None:
        answer.result.extend(gamedata.result_code(self._act(each)) for each in asked.actions)

    def _act(self, action: api.Action) -> str:
        world, side, raw = self.match.world, self._side, action.action_raw
        if not raw.HasField("unit_command"):
            is_harmless = action.HasField("action_chat") or raw.HasField("camera_move")
            return "" if is_harmless else "NotSupported"
        command = raw.unit_command
        if command.ability_id in gamedata.withheld(self._edition):
            return "NotSupported"
        aim: rules.Target = None
        if command.HasField("target_unit_tag"):
            if (aim := world.units.get(command.target_unit_tag)) is None:
                return "MustTargetVisibleUnit"
        elif command.HasField("target_world_space_pos"):
            aim = _point(command.target_world_space_pos)
            if not isfinite(sum(aim)):
                return "Error"
        units = [world.units[tag] for tag in sorted(set(command.unit_tags)) if tag in world.units]
        return rules.command(world, side, units, command.ability_id, aim, command.queue_command)

    def _query(self, asked: query.RequestQuery, answer: query.ResponseQuery) -> None:
        world, side = self.match.world, self._side
        own = {unit.tag: unit for unit in side.units}
        for way in asked.pathing:
            start = own[way.unit_tag].place if way.unit_tag in own else _point(way.start_pos)
            end = _point(way.end_pos)
            possible = terrain.is_open(*start) and terrain.is_open(*end)
            length = terrain.route(*start, end)[1] if possible else inf
            answer.pathing.add(distance=length if length < inf else 0)
        for each in asked.abilities:
            listed = answer.abilities.add(unit_tag=each.unit_tag)
            if unit := own.get(each.unit_tag):
                listed.unit_type_id = unit.kind.id
                free = asked.ignore_resource_requirements
                for ability in rules.abilities_of(side, unit, free=free):
                    if ability not in gamedata.withheld(self._edition):
                        listed.abilities.add(ability_id=ability)
        for site in asked.placements:
            kind, point = MADE_BY_ABILITY.get(site.ability_id), _point(site.target_pos)
            if site.ability_id in WARPED_BY_ABILITY:
                fault = rules.warp_fault(side, point)
            elif kind and kind.size and isfinite(sum(point)):
                fault = rules.placement_fault(world, side, kind, point)
            else:
                fault = "NotSupported"
            answer.placements.add(result=gamedata.result_code(fault))
