"""The bot's micro: on scenes made with a real client's data, and in the arena's fights."""

import json

import pytest
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.error_pb2 import Error, Success

from kibitz.games.protocol import EDITION
from kibitz.games.starcraft.arena.server import Server
from kibitz.games.starcraft.bot.connection import connected
from kibitz.games.starcraft.bot.match import Match
from kibitz.games.starcraft.micro import spells
from kibitz.games.starcraft.micro.battle import distance
from kibitz.games.starcraft.micro.commands import ATTACK, MOVE
from kibitz.games.starcraft.rules import MatchRules
from tests.games.starcraft.fights import fight
from tests.games.starcraft.recorded_client import RecordedClient
from tests.reference_data import reference

BLINK_TECH, STORM_TECH, STRIDE_TECH = 87, 52, 141
OPEN_GROUND = (66.0, 30.0)
IN_SIGHT = 2


class Scene(RecordedClient):
    """A real client's first observation, with units added. It keeps the commands that it gets."""

    def __init__(self):
        super().__init__(reference("starcraft/BerlingradAIE"))
        self.board = self.observation.observation.raw_data
        fog = self.board.map_state.visibility
        fog.data = bytes([IN_SIGHT]) * len(fog.data)
        tree = json.loads(reference("starcraft/tech_tree.json").read_text())
        self._bodies = {each["name"]: each for each in tree["Unit"]}
        self._abilities = {}
        self.commands, self.cooling, self.result = [], False, Success

    def at(self, across, up=0.0):
        return OPEN_GROUND[0] + across, OPEN_GROUND[1] + up

    def put(self, name, across=0.0, up=0.0, *, enemy=False, **fields):
        body, (x, y) = self._bodies[name], self.at(across, up)
        usual = {"health": body["max_health"], "shield": body.get("max_shield", 0)}
        usual |= {"display_type": raw.Visible, "cloak": raw.NotCloaked, "build_progress": 1}
        unit = self.board.units.add(
            **usual | fields,
            tag=len(self.board.units) + 1,
            unit_type=body["id"],
            alliance=raw.Enemy if enemy else raw.Self,
            pos={"x": x, "y": y},
            radius=body.get("radius", 0.5),
            is_flying=body["is_flying"],
        )
        self._abilities[unit.tag] = [each["ability"] for each in body["abilities"]]
        return unit

    def clump(self, name, across, count=6):
        for at in range(count):
            self.put(name, across + at % 2 * 0.7, at // 2 * 0.7, enemy=True)

    def answer(self, request):
        response = super().answer(request)
        if request.query.abilities:
            response.query.ClearField("abilities")
        for asked in request.query.abilities:
            listed = response.query.abilities.add(unit_tag=asked.unit_tag)
            for number in () if self.cooling else self._abilities.get(asked.unit_tag, ()):
                listed.abilities.add(ability_id=number)
        return response

    def _carry_out(self, command):
        self.commands.append(command)
        return self.result

    async def play(self, *upgrades):
        self.commands.clear()
        self.board.player.upgrade_ids[:] = upgrades
        self.status = api.launched
        async with Server(self).listening() as address, connected(address) as connection:
            match = Match(connection, MatchRules())
            await match.begin(1)
            await match.step()
            return await match.report()

    def command_of(self, unit):
        given = [each for each in self.commands if unit.tag in each.unit_tags]
        assert len(given) <= 1
        return given[0] if given else None


def goal(command):
    return command.target_world_space_pos.x, command.target_world_space_pos.y


@pytest.fixture
def scene():
    return Scene()


def test_every_spell_is_its_casters_in_the_real_game_and_needs_the_same_research(scene):
    tree = json.loads(reference("starcraft/tech_tree.json").read_text())
    casters = {each["name"].lower(): each["abilities"] for each in tree["Unit"]}
    for spell in spells.SPELLS:
        assert scene.data.abilities[spell.ability].available
        if spell.ability != spells.BEAM_OFF:
            listed = casters[spell.caster.replace(" ", "")]
            (entry,) = (each for each in listed if each["ability"] == spell.ability)
            needs = [scene.data.upgrades[r["upgrade"]].name for r in entry.get("requirements", ())]
            assert needs == [spell.upgrade] * bool(spell.upgrade)


@pytest.mark.parametrize(
    ("caster", "fields", "enemy", "across", "name"),
    [
        ("Stalker", {"shield": 0}, "Marauder", 4, "blink"),
        ("DarkTemplar", {"shield": 0}, "Marauder", 4, "shadow stride"),
        ("HighTemplar", {"energy": 75}, "Marine", 7, "psionic storm"),
        ("Sentry", {"energy": 75}, "Marine", 5, "guardian shield"),
        ("Sentry", {"energy": 50}, "Zealot", 6, "force field"),
        ("VoidRay", {}, "Roach", 5, "prismatic alignment"),
        ("Disruptor", {}, "Roach", 9, "purification nova"),
        ("Mothership", {"energy": 200}, "Roach", 7, "time warp"),
        ("Oracle", {"energy": 50}, "Drone", 4, "pulsar beam"),
    ],
)
async def test_a_spell_is_cast_and_counted_unless_the_game_does_not_list_it(
    scene, caster, fields, enemy, across, name
):
    unit, (spell,) = scene.put(caster, **fields), [s for s in spells.SPELLS if s.name == name]
    scene.clump(enemy, across)
    upgrades = BLINK_TECH, STORM_TECH, STRIDE_TECH
    assert (await scene.play(*upgrades)).cast == {name: 1}
    command, takes = scene.command_of(unit), scene.data.abilities[spell.ability]
    assert command.ability_id == spell.ability
    assert command.HasField("target_world_space_pos") == (takes.target == takes.Point)
    assert not takes.cast_range or distance(goal(command), scene.at(0)) <= takes.cast_range
    scene.cooling = True
    assert (await scene.play(*upgrades)).cast == {}


@pytest.mark.parametrize("obstacle", ["energy", "research", "data", "refusal", "friend", "storm"])
async def test_no_storm(scene, obstacle):
    scene.put("HighTemplar", energy=74 if obstacle == "energy" else 200)
    scene.clump("Marine", 7)
    scene.data.abilities[spells.STORM].available = obstacle != "data"
    scene.result = Error if obstacle == "refusal" else Success
    if obstacle == "friend":
        scene.put("Probe", 5.5)
    if obstacle == "storm":
        x, y = scene.at(7.3, 0.7)
        scene.board.effects.add(effect_id=1, pos=[{"x": x, "y": y}])
    assert (await scene.play(*[STORM_TECH] * (obstacle != "research"))).cast == {}
    was_sent = any(each.ability_id == spells.STORM for each in scene.commands)
    assert was_sent == (obstacle == "refusal")


async def test_two_templar_do_not_spend_two_spells_on_one_target(scene):
    for up in range(4):
        scene.put("HighTemplar", 0, up / 2, energy=200)
    scene.clump("Marine", 7)
    medivac = scene.put("Medivac", 7, enemy=True, energy=150)
    assert (await scene.play(STORM_TECH)).cast == {"psionic storm": 1, "feedback": 1}
    assert [c.target_unit_tag for c in scene.commands if c.ability_id == 140] == [medivac.tag]


async def test_a_nova_is_not_sent_at_ours_and_is_steered_away_from_them(scene):
    scene.put("Disruptor", -3)
    nova = scene.put("DisruptorPhased", 4)
    scene.clump("Roach", 7)
    report = await scene.play()
    assert distance(goal(scene.command_of(nova)), scene.at(7.3, 0.7)) < 1.5
    assert report.army == {"disruptor": 1}
    scene.put("Zealot", 6)
    assert (await scene.play()).cast == {}
    assert distance(goal(scene.command_of(nova)), scene.at(6)) > 4


async def test_one_phoenix_lifts_the_dearest_unit_and_is_then_left_alone(scene):
    flock = [scene.put("Phoenix", 0, up / 2, energy=100) for up in range(3)]
    tank = scene.put("SiegeTankSieged", 4, enemy=True)
    scene.put("Marauder", 3, enemy=True)
    scene.put("Ultralisk", 3, 1, enemy=True)
    assert (await scene.play()).cast == {"graviton beam": 1}
    assert scene.command_of(flock[0]).target_unit_tag == tank.tag
    flock[0].orders.add(ability_id=spells.GRAVITON_BEAM, target_unit_tag=tank.tag)
    tank.buff_ids.append(spells.LIFTED)
    await scene.play()
    assert scene.command_of(flock[0]) is None
    assert scene.command_of(flock[1]).target_unit_tag == tank.tag


async def test_an_oracle_saves_its_energy_and_reveals_the_cloaked(scene):
    oracle = scene.put("Oracle", energy=60, buff_ids=[spells.BEAMING])
    scene._abilities[oracle.tag].append(spells.BEAM_OFF)
    assert (await scene.play()).cast == {}
    assert scene.command_of(oracle).ability_id == spells.BEAM_OFF
    scene.put("DarkTemplar", 8, enemy=True, display_type=raw.Hidden, cloak=raw.Cloaked)
    assert (await scene.play()).cast == {"revelation": 1}


async def test_fire_goes_to_the_weakest_and_no_more_of_it_than_kills(scene):
    stalkers = [scene.put("Stalker", 0, up / 2) for up in range(3)]
    healthy = scene.put("Marauder", 4, enemy=True)
    weak = scene.put("Marauder", 6, enemy=True, health=30)
    scene.put("Banshee", 3, enemy=True, health=1, cloak=raw.Cloaked)
    await scene.play()
    commands = [scene.command_of(unit) for unit in stalkers]
    assert [each.target_unit_tag for each in commands] == [weak.tag, weak.tag, healthy.tag]
    assert {each.ability_id for each in commands} == {ATTACK}


async def test_the_wounded_steps_back_between_shots_and_anybody_leaves_a_storm(scene):
    wounded = scene.put("Stalker", shield=0, weapon_cooldown=20)
    healthy, stormed = scene.put("Stalker", 0, 1, weapon_cooldown=20), scene.put("Zealot", 0, -5)
    scene.put("Marauder", 5, enemy=True)
    x, y = scene.at(0.5, -5)
    scene.board.effects.add(effect_id=1, pos=[{"x": x, "y": y}])
    await scene.play()
    abilities = [scene.command_of(unit).ability_id for unit in (wounded, healthy, stormed)]
    assert abilities == [MOVE, ATTACK, MOVE]
    assert distance(goal(scene.command_of(wounded)), scene.at(5)) > 6
    assert distance(goal(scene.command_of(stormed)), (x, y)) > 2


@pytest.mark.parametrize(
    ("army", "spell"),
    [
        ("Blink", "blink"),
        ("gateway", "guardian shield"),
        ("Storm", "psionic storm"),
        ("Void Rays", "prismatic alignment"),
    ],
)
async def test_it_wins_an_equal_fight_in_the_arena_and_no_command_is_refused(army, spell):
    (lead, report), (lead_without, old) = await fight(army, 1, EDITION), await fight(army, 1, 2)
    assert lead > max(lead_without, 0) + 0.1
    assert (report.cast.get(spell, 0) > 0, report.rejected, old.cast) == (True, 0, {})
