import json
import zlib
from collections import Counter

import pytest
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena import rules, terrain
from kibitz.games.starcraft.arena.catalog import KINDS, UPGRADES, Ability
from kibitz.games.starcraft.arena.gamedata import game_data, result_code
from kibitz.games.starcraft.arena.handler import RequestHandler
from kibitz.games.starcraft.arena.match import Match
from kibitz.games.starcraft.arena.world import TICK
from kibitz.games.starcraft.report import MINUTE
from tests.games.starcraft import yardsticks
from tests.games.starcraft.matches import independent_match
from tests.reference_data import reference

FIELD = (70.0, 42.0)


def put(match, name, owner, across=0.0):
    return match.world.add(KINDS[name], owner, (FIELD[0] + across, FIELD[1]))


def picture(side):
    return [(u.kind.name, round(u.x, 3), round(u.y, 3), round(u.health, 3)) for u in side.units]


def test_income_and_build_times_are_the_real_games_and_a_base_saturates():
    minerals, gas = yardsticks.income(16, 3)
    measured = {"minerals": minerals / 16, "gas": gas / 3}
    assert measured == pytest.approx(yardsticks.REAL_INCOME, rel=0.15)
    assert yardsticks.build_times() == yardsticks.REAL_LOOPS
    full, crowded = (yardsticks.income(count)[0] for count in (24, 32))
    assert minerals < full < 1.4 * minerals
    assert crowded == pytest.approx(full, rel=0.02)


def test_every_figure_is_the_one_in_a_real_clients_data():
    real = api.ResponseData.FromString(reference("starcraft/AcropolisLE/data.pb").read_bytes())
    bodies = json.loads(reference("starcraft/tech_tree.json").read_text())["Unit"]
    fields = "name mineral_cost vespene_cost food_required food_provided ability_id armor"
    for ours in (each for each in game_data().units if each.race):
        theirs, kind = real.units[ours.unit_id], KINDS[ours.name]
        body = next(each for each in bodies if each["id"] == ours.unit_id)
        assert [getattr(ours, f) for f in fields.split()] == [
            getattr(theirs, f) for f in fields.split()
        ]
        assert (kind.health, kind.shield) == (body["max_health"], body["max_shield"])
        assert (ours.movement_speed, ours.attributes) == (theirs.movement_speed, theirs.attributes)
        assert ours.build_time == theirs.build_time or ours.name == "Archon"
        for weapon, actual in zip(ours.weapons, theirs.weapons, strict=False):
            assert (weapon.type, weapon.damage, weapon.attacks) == (
                actual.type,
                actual.damage,
                actual.attacks,
            )
            assert weapon.damage_bonus == actual.damage_bonus
            assert (weapon.range, weapon.speed) == pytest.approx(
                (actual.range, actual.speed), abs=0.01
            )
    assert all(each == real.upgrades[each.upgrade_id] for each in game_data().upgrades)


@pytest.mark.parametrize(
    ("attacker", "victim", "shield", "levels", "damage"),
    [
        ("Immortal", "Stalker", 0, {}, 20 + 30 - 1),
        ("Immortal", "Zealot", 0, {}, 20 - 1),
        ("Zealot", "Stalker", 80, {}, 2 * 8),
        ("Zealot", "Stalker", 0, {"GroundWeapons": 2}, 2 * (8 + 2 - 1)),
        ("Zealot", "Stalker", 0, {"GroundArmors": 2}, 2 * (8 - 3)),
        ("Zealot", "Stalker", 80, {"Shields": 1}, 2 * 7),
        ("Zealot", "VoidRay", 0, {}, 0),
        ("Stalker", "VoidRay", 0, {}, 13 + 5),
        ("Phoenix", "Stalker", 0, {}, 0),
        ("Phoenix", "Colossus", 0, {}, 2 * 4),
        ("PhotonCannon", "Observer", 0, {}, 20),
    ],
)
def test_a_shot_does_its_damage_through_shields_armour_and_bonus(
    attacker, victim, shield, levels, damage
):
    match = Match(1, {})
    for side in match.world.sides.values():
        side.levels.update(levels)
    put(match, "Pylon", 1, -5)
    put(match, attacker, 1)
    target = put(match, victim, 2, 1.2)
    target.shield = shield
    before = target.health + shield
    match.step(2 * TICK)
    assert before - target.health - target.shield == pytest.approx(damage)


def test_range_counts_and_a_cannon_needs_power():
    match = Match(1, {})
    pylon, _ = put(match, "Pylon", 1, -5), put(match, "PhotonCannon", 1)
    near, far = put(match, "Pylon", 2, 9), put(match, "Pylon", 2, 10)
    match.step(MINUTE // 2)
    assert (near.alive, far.shield) == (False, 200)
    match.world.remove(pylon)
    late = put(match, "Pylon", 2, 5)
    match.step(MINUTE // 10)
    assert late.shield == 200


def test_an_illegal_order_gets_the_protocols_error_and_costs_nothing():
    match = Match(1, {})
    world, side, enemy = match.world, *match.world.sides.values()
    nexus, probe = side.units[:2]

    def result(unit, name, target=None):
        ability = KINDS[name].ability if name in KINDS else name
        return error.ActionResult.Name(
            result_code(rules.command(world, side, [unit], ability, target))
        )

    assert result(probe, "Pylon", FIELD) == "NotEnoughMinerals"
    side.minerals = 1000
    assert result(probe, "Pylon", (56, 56)) == "CantBuildLocationInvalid"
    assert result(probe, "Gateway", FIELD) == "CantBuildTooFarFromBuildPowerSource"
    assert result(probe, "CyberneticsCore", FIELD) == "BuildTechRequirementsNotMet"
    assert result(probe, "Nexus", (53.5, 16.5)) == "CantBuildTooCloseToResources"
    assert result(nexus, "Zealot") == result(nexus, 4444) == "NotSupported"
    assert result(enemy.units[0], "Probe") == "YouCantControlThatUnit"
    assert result(probe, Ability.ATTACK, enemy.units[1]) == "MustTargetVisibleUnit"
    put(match, "Pylon", 1, -5)
    forge = put(match, "Forge", 1)
    assert result(forge, UPGRADES[0].ability) == "NotEnoughVespene"
    assert result(forge, UPGRADES[1].ability) == "TechRequirementsNotMet"
    assert side.minerals == 1000
    assert [result(nexus, "Probe") for _ in range(6)] == ["Success"] * 5 + ["QueueIsFull"]
    for _ in range(6):
        put(match, "Probe", 1)
    assert result(put(match, "Gateway", 1, -8), "Zealot") == "NotEnoughFood"


def test_ground_units_go_round_the_cliffs_from_base_to_base():
    match = Match(1, {})
    side = match.world.sides[1]
    walkers = {
        base: match.world.add(KINDS["Observer" if not at else "Probe"], 1, side.start)
        for at, base in enumerate(terrain.BASES)
    }
    for base, unit in walkers.items():
        rules.command(match.world, side, [unit], Ability.MOVE, base)
    for _ in range(MINUTE // TICK):
        match.step(TICK)
        assert all(terrain.is_open(*unit.place) for unit in side.units if not unit.kind.flies)
    assert all(terrain.distance(unit.place, base) < 3 for base, unit in walkers.items())


def joined(race=3):
    handler, create = RequestHandler(), api.RequestCreateGame(local_map=api.LocalMap(map_path="x"))
    create.player_setup.add(type=api.Participant)
    create.player_setup.add(type=api.Computer, race=race, difficulty=1)
    created = handler.answer(api.Request(create_game=create))
    handler.answer(api.Request(join_game=api.RequestJoinGame(race=3, options={"raw": True})))
    return handler, created


def test_the_fog_hides_units_and_leaves_buildings_as_last_seen():
    handler, _ = joined()

    def enemies():
        handler.answer(api.Request(step=api.RequestStep(count=48)))
        units = handler.answer(api.Request(observation={})).observation.observation.raw_data.units
        return {(unit.unit_type, unit.display_type) for unit in units if unit.alliance == 4}

    assert enemies() == set()
    put(handler.match, "Probe", 2, 3)
    pylon = put(handler.match, "Pylon", 2, 6)
    assert enemies() == set()
    spy = put(handler.match, "Observer", 1)
    assert enemies() == {(84, 1), (60, 1)}
    handler.match.world.remove(spy)
    handler.match.world.remove(pylon)
    assert enemies() == {(60, 2)}


def test_requests_out_of_turn_are_errors():
    assert RequestHandler().answer(api.Request(step={})).error
    assert joined(race=1)[1].create_game.error == api.ResponseCreateGame.InvalidPlayerSetup
    handler, _ = joined()
    assert "does not answer quick_load" in handler.answer(api.Request(quick_load={})).error[0]


def test_the_size_of_a_step_makes_no_difference():
    one, other = Match(5, {2: 7}), Match(5, {2: 7})
    one.step(2 * MINUTE)
    for _ in range(2 * MINUTE // 3):
        other.step(3)
    assert picture(one.world.sides[2]) == picture(other.world.sides[2])


def test_the_seed_varies_the_start_and_the_build():
    matches = [Match(seed, {2: 7}) for seed in range(12)]
    assert len({match.world.sides[1].start for match in matches}) == 2
    assert len({match.opponents[0].build.name for match in matches}) == 3


def test_the_opponent_answers_an_army_only_once_it_has_seen_it():
    def opponent(hidden_at):
        match = Match(3, {2: 7})
        match.step(MINUTE // 2)
        for _ in range(10 * bool(hidden_at)):
            unit = match.world.add(KINDS["Zealot"], 1, hidden_at(match.world.sides[2].start))
            rules.command(match.world, match.world.sides[1], [unit], Ability.HOLD, None)
        match.step(2 * MINUTE)
        return Counter(unit.kind.name for unit in match.world.sides[2].units)

    assert opponent(lambda start: (5.0, 106.0)) == opponent(None)
    assert opponent(
        lambda start: (start[0], start[1] + (12 if start[1] < 56 else -12))
    ) != opponent(None)


def test_the_opponent_is_frozen():
    """Saves replay their orders, so a change here makes every stored match diverge."""
    match = Match(1, {1: 7, 2: 4})
    match.step(8 * MINUTE)
    assert (
        zlib.crc32(repr([picture(side) for side in match.world.sides.values()]).encode())
        == 2342907100
    )


def test_a_bot_that_knows_only_burnysc2_plays_a_match_through(tmp_path):
    assert independent_match(tmp_path, 1).startswith(("Victory at", "Defeat at"))
