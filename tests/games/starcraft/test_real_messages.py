"""The bot on messages that a real client sent, to a Terran player at loop 0."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena.handler import RequestHandler
from kibitz.games.starcraft.arena.server import Server
from kibitz.games.starcraft.bot.connection import connected
from kibitz.games.starcraft.bot.match import Match
from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES
from kibitz.games.starcraft.rules import MatchRules
from kibitz.games.starcraft.summary import summary
from tests.reference_data import reference


class Recording(RequestHandler):
    def __init__(self, folder):
        super().__init__()
        self.recorded = {
            name: (folder / f"{name}.pb").read_bytes()
            for name in ("data", "game_info", "observation")
        }

    def answer(self, request):
        name, response = request.WhichOneof("request"), api.Response()
        self.status = api.in_game if name == "join_game" else self.status
        response.status = self.status
        if name in self.recorded:
            getattr(response, name).ParseFromString(self.recorded[name])
        elif name == "join_game":
            response.join_game.player_id = 1
        elif name == "query":
            for _ in request.query.placements:
                response.query.placements.add(result=1)
        return response


@asynccontextmanager
async def recorded(name):
    async with (
        Server(Recording(reference(f"starcraft/{name}"))).listening() as address,
        connected(address) as connection,
    ):
        match = Match(connection, MatchRules())
        await match.begin(1)
        yield match, connection


@pytest.mark.parametrize(("name", "bases"), [("AcropolisLE", 16), ("BerlingradAIE", 14)])
async def test_the_summary_the_tech_tree_and_the_minimap_come_out_of_them(name, bases):
    async with recorded(name) as (match, connection):
        report = await match.report()
        assert summary(report).splitlines()[:4] == [
            "Time 0:00. Minerals 50 (+0/min), gas 0 (+0/min), supply 12/15.",
            "Workers: 12, with work for 16.",
            "Buildings: 1 command center.",
            "Army: none.",
        ]
        assert list(report.offers) == [*UNITS, *BUILDINGS, *UPGRADES]
        colossus = report.offers["colossus"]
        assert (colossus.minerals, colossus.gas, colossus.supply) == (300, 200, 6)
        assert (colossus.maker, colossus.needs) == ("robotics facility", "robotics bay")
        assert len(match.executor.placement.bases) == bases
        assert await match.executor.placement.find("pylon", 881) is not None
        terrain = match.executor.minimap.terrain()
        assert set("".join(terrain)) == set("0123")
        assert all(terrain[row][column] != "0" for sign, column, row in report.marks if sign == "n")
        # burnysc2's own client raises if two requests overlap.
        assert await asyncio.gather(connection.version(), connection.version()) == ["", ""]
