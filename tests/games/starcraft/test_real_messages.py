"""The bot on messages that a real client sent, to a Terran player at loop 0."""

import asyncio

import pytest

from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES
from kibitz.games.starcraft.summary import summary
from tests.games.starcraft.real_maps import faults_on
from tests.games.starcraft.recorded_client import playing, recorded_client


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
        pytest.param("SequencerLE", id="a base too near its minerals"),
    ],
)
async def test_it_surveys_a_real_map_and_builds_three_bases_there(name):
    assert await faults_on(name) == []
