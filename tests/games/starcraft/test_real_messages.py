"""The bot on messages that a real client sent, to a Terran player at loop 0."""

import asyncio

import pytest

from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES
from kibitz.games.starcraft.orders import parse_order
from kibitz.games.starcraft.summary import summary
from tests.games.starcraft.matches import in_the_arena
from tests.games.starcraft.real_maps import faults_on
from tests.games.starcraft.recorded_client import cells, playing, recorded_client


@pytest.mark.parametrize(("name", "bases"), [("AcropolisLE", 16), ("BerlingradAIE", 14)])
async def test_the_summary_the_tech_tree_and_the_minimap_come_out_of_them(name, bases):
    async with playing(recorded_client(name)) as (match, connection):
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


@pytest.mark.parametrize(
    "name",
    [
        "AcropolisLE",
        pytest.param("BerlingradAIE", id="renumbered units"),
        pytest.param("AbyssalReefLE", id="a cliff in front of the natural"),
        pytest.param("YearZeroLE", id="little room"),
        pytest.param("SequencerLE", id="a base too near its minerals"),
    ],
)
async def test_it_surveys_a_real_map_and_builds_three_bases_there(name):
    assert await faults_on(name) == []


async def test_a_base_with_no_room_left_is_not_filled_with_pylons():
    client = recorded_client("AcropolisLE")
    client.make_protoss()
    async with playing(client) as (match, _):
        for text in ("workers 12", "build pylon", *["build gateway 5"] * 6):
            match.executor.execute(parse_order(text))
        for _ in range(30):
            await match.step()
        report = await match.report()
        assert report.making["gateway"] and "pylon" not in report.making
        assert report.buildings["pylon"] < 9 < report.buildings["gateway"]


async def test_an_island_is_the_last_place_to_expand_to():
    client = recorded_client("AcropolisLE")
    async with playing(client) as (match, _):
        island = match.executor.placement.bases[1]
    client = recorded_client("AcropolisLE")
    client.walkable[cells(island, 5, 5)] = False
    async with playing(client) as (match, _):
        assert island in match.executor.placement.bases[-2:]


@pytest.mark.parametrize("seed", [1, 2])
async def test_neither_side_of_the_arena_is_laid_out_as_a_cramped_map(seed):
    async with in_the_arena(seed) as (match, _):
        assert not match.executor.placement._layout.is_cramped
