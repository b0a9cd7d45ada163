"""A client on a real map, made from the messages that a real one sent at loop 0.

Nothing moves in it. It judges places and paths by the map's own grids, and what is ordered stands
at once.
"""

from contextlib import asynccontextmanager

import numpy as np
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from sc2.pixel_map import PixelMap
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from kibitz.games.starcraft.arena.handler import RequestHandler
from kibitz.games.starcraft.arena.server import Server
from kibitz.games.starcraft.bot.connection import connected
from kibitz.games.starcraft.bot.match import Match
from kibitz.games.starcraft.names import BUILDINGS
from kibitz.games.starcraft.rules import MatchRules
from tests.reference_data import reference

AS_PROTOSS = {"CommandCenter": "Nexus", "SCV": "Probe"}
POWER = 6.5


def cells(place, width, height):
    x, y = round(place[0] - width / 2), round(place[1] - height / 2)
    return slice(max(y, 0), y + height), slice(max(x, 0), x + width)


def xy(point):
    return point.x, point.y


def distances(walkable, start):
    """By ground, to each cell. A diagonal step cuts no corner."""
    numbers = np.arange(walkable.size).reshape(walkable.shape)
    block = walkable[:-1, :-1] & walkable[1:, 1:] & walkable[1:, :-1] & walkable[:-1, 1:]
    steps = [
        (numbers[:, :-1], numbers[:, 1:], walkable[:, :-1] & walkable[:, 1:], 1),
        (numbers[:-1], numbers[1:], walkable[:-1] & walkable[1:], 1),
        (numbers[:-1, :-1], numbers[1:, 1:], block, 2**0.5),
        (numbers[:-1, 1:], numbers[1:, :-1], block, 2**0.5),
    ]
    edges = [(a[able], b[able], np.full(able.sum(), length)) for a, b, able, length in steps]
    froms, tos, lengths = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((lengths, (froms, tos)), shape=(walkable.size,) * 2)
    found = dijkstra(graph, directed=False, indices=numbers[int(start[1]), int(start[0])])
    return found.reshape(walkable.shape)


class RecordedClient(RequestHandler):
    def __init__(self, folder):
        super().__init__()
        self.data = api.ResponseData.FromString((folder / "data.pb").read_bytes())
        self.game_info = api.ResponseGameInfo.FromString((folder / "game_info.pb").read_bytes())
        seen = (folder / "observation.pb").read_bytes()
        self.observation = api.ResponseObservation.FromString(seen)
        self.units = self.observation.observation.raw_data.units
        self.kinds = {kind.unit_id: kind for kind in self.data.units}
        self.named = {kind.name: kind for kind in self.data.units if kind.available}
        self._made_by = {self.named[n].ability_id: self.named[n] for n in BUILDINGS.values()}
        self._sizes = {a.ability_id: round(2 * a.footprint_radius) for a in self.data.abilities}
        start = self.game_info.start_raw
        self.walkable = PixelMap(start.pathing_grid, in_bits=True).data_numpy > 0
        self.buildable = PixelMap(start.placement_grid, in_bits=True).data_numpy > 0
        self.buildable &= self.walkable
        self._no_nexus = np.zeros_like(self.buildable)
        for unit in self.units:
            kind = self.kinds[unit.unit_type]
            if unit.alliance == raw.Neutral and (kind.has_minerals or kind.has_vespene):
                width, height = (2, 1) if kind.has_minerals else (3, 3)
                self._cover(cells(xy(unit.pos), width, height))
                cut = 2 if kind.has_minerals else 4
                self._no_nexus[cells(xy(unit.pos), width + 6, height + 6 - cut)] = True
                self._no_nexus[cells(xy(unit.pos), width + 6 - cut, height + 6)] = True

    def make_protoss(self):
        """The recorded player is Terran."""
        for player in self.game_info.player_info:
            if player.player_id == 1:
                player.race_actual = player.race_requested = common.Protoss
        for unit in self.units:
            if unit.alliance == raw.Self:
                unit.unit_type = self.named[AS_PROTOSS[self.kinds[unit.unit_type].name]].unit_id
                unit.ClearField("orders")
        purse = self.observation.observation.player_common
        purse.minerals = purse.vespene = 20_000
        purse.food_cap = 200

    def own(self, name):
        number = self.named[name].unit_id
        return [u for u in self.units if u.alliance == raw.Self and u.unit_type == number]

    def _cover(self, area):
        self.walkable[area] = self.buildable[area] = False

    def fits(self, name, place):
        size = self._sizes[self.named[name].ability_id]
        area = cells(place, size, size)
        if name == "Nexus":
            return self.buildable[area].all() and not self._no_nexus[area].any()
        powered = (np.hypot(*np.subtract(xy(p.pos), place)) <= POWER for p in self.own("Pylon"))
        return self.buildable[area].all() and (name == "Pylon" or any(powered))

    def answer(self, request):
        name, response = request.WhichOneof("request"), api.Response()
        self.status = api.in_game if name == "join_game" else self.status
        response.status = self.status
        if name in ("data", "game_info", "observation"):
            getattr(response, name).CopyFrom(getattr(self, name))
        elif name == "join_game":
            response.join_game.player_id = 1
        elif name == "step":
            self.observation.observation.game_loop += request.step.count
        elif name == "query":
            self._query(request.query, response.query)
        elif name == "action":
            commands = (each.action_raw.unit_command for each in request.action.actions)
            response.action.result.extend(map(self._carry_out, commands))
        return response

    def _query(self, asked, answer):
        starts = {xy(way.start_pos) for way in asked.pathing}
        ways = {start: distances(self.walkable, start) for start in starts}
        for way in asked.pathing:
            length = ways[xy(way.start_pos)][int(way.end_pos.y), int(way.end_pos.x)]
            in_their_base = way.end_pos in self.game_info.start_raw.start_locations
            answer.pathing.add(distance=0 if in_their_base or np.isinf(length) else length)
        for site in asked.placements:
            fits = self.fits(self._made_by[site.ability_id].name, xy(site.target_pos))
            answer.placements.add(result=error.Success if fits else error.CantBuildLocationInvalid)

    def _carry_out(self, command):
        size, kind = self._sizes[command.ability_id], self._made_by.get(command.ability_id)
        if kind is None:
            return error.Success
        if command.HasField("target_unit_tag"):
            x, y = next(xy(u.pos) for u in self.units if u.tag == command.target_unit_tag)
        else:
            x, y = xy(command.target_world_space_pos)
            if not self.fits(kind.name, (x, y)):
                return error.CantBuildLocationInvalid
        self._cover(cells((x, y), size, size))
        unit = self.units.add(tag=len(self.units) + 1, unit_type=kind.unit_id, alliance=raw.Self)
        unit.pos.x, unit.pos.y, unit.build_progress, unit.is_powered = x, y, 1, True
        unit.display_type = raw.Visible
        return error.Success


def recorded_client(name):
    return RecordedClient(reference(f"starcraft/{name}"))


@asynccontextmanager
async def playing(client):
    async with Server(client).listening() as address, connected(address) as connection:
        match = Match(connection, MatchRules())
        await match.begin(1)
        yield match, connection
