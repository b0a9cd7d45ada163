"""The bot against what patches have changed, and what real clients do unlike the arena."""

import pytest
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena.catalog import KINDS, UPGRADES
from kibitz.games.starcraft.arena.gamedata import game_data
from kibitz.games.starcraft.bot.tech import tech_tree
from kibitz.games.starcraft.report import MINUTE
from tests.games.starcraft.patched_client import TRANSFORMATION, NewerClient
from tests.games.starcraft.recorded_client import playing


async def order(match, *texts):
    return (await match.act(texts))["report"]


def give(client, *names):
    x, y = client.side.start
    place = x + (10 if x < 56 else -10), y
    return [client.match.world.add(KINDS[name], 1, place) for name in names]


async def with_warp_gate_research(client, match, *names):
    """And no Probes to spend the money on."""
    await order(match, "workers 8")
    give(client, "Pylon", "Pylon", "CyberneticsCore", *names)
    client.side.upgrades += [each for each in UPGRADES if each.name == "WarpGateResearch"]
    client.side.levels["WarpGate"] = 1


async def test_from_eight_workers_it_fills_the_base_and_the_gas():
    async with playing(NewerClient()) as (match, _):
        report = await match.report()
        assert report.workers == 8
        while match.loop < 3.5 * MINUTE:
            has_gas = "assimilator" in report.buildings | report.making
            report = await order(match, "wait", *["build assimilator"] * (not has_gas))
        assert report.workers >= report.worker_places == 19
        assert report.gas_rate > 130 and report.rejected == 0


@pytest.mark.parametrize("price_in_data", [True, False])
async def test_a_warp_gate_with_a_price_is_ordered_once_it_can_be_paid_for(price_in_data):
    client = NewerClient(price_in_data=price_in_data)
    async with playing(client) as (match, _):
        await with_warp_gate_research(client, match, "Gateway", "Gateway")
        await order(match)
        assert not client.transformed
        client.side.gas = 2 * TRANSFORMATION
        await order(match)
        report = await order(match)
        assert (len(client.side.ready("WarpGate")), report.gas, report.rejected) == (2, 0, 0)


async def test_a_gateway_that_cannot_pay_to_be_a_warp_gate_goes_on_training():
    client = NewerClient()
    async with playing(client) as (match, _):
        await with_warp_gate_research(client, match, "Gateway")
        client.side.minerals = 1000
        await order(match)
        report = await order(match, "train zealot 2")
        while match.loop < 1.5 * MINUTE:
            report = await order(match)
        assert (report.made.get("zealot"), report.rejected, client.transformed) == (2, 0, set())


@pytest.mark.parametrize(("unit", "minerals", "gas"), [("zealot", 1000, 0), ("sentry", 0, 200)])
async def test_orders_wait_for_a_warp_gates_cooldown(unit, minerals, gas):
    client = NewerClient()
    async with playing(client) as (match, _):
        await with_warp_gate_research(client, match, "WarpGate")
        for worker in client.side.ready("Probe"):
            client.match.world.remove(worker)
        client.side.minerals = 0
        await order(match, "workers 1")
        give(client, "Probe")
        await order(match)
        client.side.minerals, client.side.gas = minerals + 100, gas
        await order(match)
        report = await order(match, f"train {unit} 2")
        assert (report.made[unit], report.making[unit]) == (1, 1)
        assert report.makers["gateway"].idle < 0
        for _ in range(2):
            report = await order(match)
        assert (report.made[unit], report.rejected) == (2, 0)


async def test_an_unknown_order_does_not_make_an_assimilator_worth_a_boost():
    client = NewerClient()
    async with playing(client) as (match, _):
        give(client, "Pylon", "Assimilator")
        report = await order(match)
        assert report.buildings["assimilator"] == 1
        assert not {"assimilator", "pylon"} & set(report.boostable)


async def test_a_command_that_the_game_refuses_is_told_and_counted():
    client = NewerClient()
    async with playing(client) as (match, _):
        client.side.minerals = 0
        report = await order(match)
        assert report.rejected == 1
        assert "The game refused a command (probe): not enough minerals." in report.events


def test_research_that_a_patch_has_moved_is_done_where_the_games_data_has_it():
    data = api.ResponseData()
    data.CopyFrom(game_data())
    (research,) = tech_tree(data)["warp gate"]
    assert research.maker == "cybernetics core"
    ability = next(each for each in data.abilities if each.ability_id == research.ability)
    ability.link_name = "GatewayResearch"
    assert tech_tree(data)["warp gate"][0].maker == "gateway"
