"""The arena's spells."""

import pytest
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena import rules
from kibitz.games.starcraft.arena.catalog import KINDS, Ability
from kibitz.games.starcraft.arena.gamedata import game_data
from kibitz.games.starcraft.arena.match import Match
from kibitz.games.starcraft.arena.spells import SPELLS
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.arena.world import TICK
from tests.games.starcraft.matches import in_the_arena
from tests.reference_data import reference

X, Y = 70.0, 42.0


class Field:
    def __init__(self, *researched):
        self.match = Match(1, {})
        self.world = self.match.world
        self.world.sides[1].levels.update(researched)

    def put(self, name, owner=1, across=0.0, up=0.0):
        unit = self.world.add(KINDS[name], owner, (X + across, Y + up))
        unit.energy = 200 * unit.kind.has_energy
        self.order(unit, Ability.HOLD)
        return unit

    def order(self, unit, ability, target=None):
        return rules.command(self.world, self.world.sides[unit.owner], [unit], ability, target)


def lost(unit):
    return unit.kind.health + unit.kind.shield - unit.health - unit.shield


def test_blink_needs_its_research_jumps_eight_cells_and_cools_down():
    field = Field()
    stalker = field.put("Stalker")
    assert field.order(stalker, Ability.BLINK, (X + 20, Y)) == "TechRequirementsNotMet"
    field.world.sides[1].levels["Blink"] = 1
    assert not field.order(stalker, Ability.BLINK, (X + 20, Y))
    field.match.step(TICK)
    assert distance(stalker.place, (X, Y)) == pytest.approx(8, abs=0.1)
    assert field.order(stalker, Ability.BLINK, (X, Y)) == "Cooldown"
    field.match.step(160)
    assert not field.order(stalker, Ability.BLINK, (X, Y))


def test_a_storm_does_80_to_the_units_of_both_sides_and_two_do_no_more():
    field = Field("Storm")
    casters = [field.put("HighTemplar", up=up) for up in (0, 1)]
    friend, foe = field.put("Immortal", 1, 8.5), field.put("Phoenix", 2, 8.5, 1)
    outside, pylon = field.put("Phoenix", 2, 8.5, 4), field.put("Pylon", 1, 8.5, -1)
    for caster in casters:
        assert not field.order(caster, Ability.STORM, (X + 8.5, Y))
    field.match.step(120)
    assert [lost(unit) for unit in (friend, foe, outside, pylon)] == [80, 80, 0, 0]
    assert casters[0].energy == pytest.approx(125, abs=5)
    casters[0].energy = 74
    assert field.order(casters[0], Ability.STORM, (X, Y)) == "NotEnoughEnergy"


@pytest.mark.parametrize(
    ("attacker", "apart", "damage"), [("Stalker", 2, 16), ("Stalker", 6, 18), ("Zealot", 2, 16)]
)
def test_guardian_shield_takes_two_off_ranged_shots_near_the_sentry(attacker, apart, damage):
    field = Field()
    assert not field.order(field.put("Sentry", 1, -apart), Ability.GUARDIAN_SHIELD)
    victim = field.put("Immortal")
    field.put(attacker, 2, 1.3)
    field.match.step(2 * TICK)
    assert lost(victim) == damage


def test_alignment_adds_six_against_armour_for_a_while():
    field = Field()
    ray, victim = field.put("VoidRay"), field.put("Nexus", 2, 5)
    assert not field.order(ray, Ability.ALIGNMENT)
    field.match.step(2 * TICK)
    assert lost(victim) == 6 + 4 + 6
    field.match.step(320)
    before = lost(victim)
    field.match.step(TICK)
    assert lost(victim) - before == 6 + 4
    assert field.order(ray, Ability.ALIGNMENT) == "Cooldown"


def test_feedback_turns_energy_into_damage():
    field = Field()
    caster, phoenix = field.put("HighTemplar"), field.put("Phoenix", 2, 9)
    zealot = field.put("Zealot", 2, 9)
    field.match.step(TICK)
    assert field.order(caster, Ability.FEEDBACK, zealot) == "MustTargetUnitsWithEnergy"
    assert not field.order(caster, Ability.FEEDBACK, phoenix)
    field.match.step(TICK)
    assert lost(phoenix) == 100 and phoenix.energy < 1


def test_they_have_the_real_games_ids_and_targets():
    real = api.ResponseData.FromString(reference("starcraft/AcropolisLE/data.pb").read_bytes())
    offered = {each.ability_id: each for each in game_data().abilities}
    for number, spell in SPELLS.items():
        theirs = real.abilities[number]
        assert (offered[number].target, spell.range) == (theirs.target, theirs.cast_range)


@pytest.mark.parametrize(("edition", "has_them"), [(2, False), (3, True)])
async def test_an_earlier_edition_has_neither_them_nor_their_research(edition, has_them):
    async with in_the_arena(edition=edition) as (match, world):
        offers = (await match.report()).offers
        assert ("blink" in offers, "psionic storm" in offers) == (has_them, has_them)
        ray = world.add(KINDS["VoidRay"], 1, (X, Y))
        command = {"ability_id": Ability.ALIGNMENT, "unit_tags": [ray.tag]}
        actions = [{"action_raw": {"unit_command": command}}]
        await match._connection.ask(action={"actions": actions})
        assert bool(ray.recharge) == has_them
