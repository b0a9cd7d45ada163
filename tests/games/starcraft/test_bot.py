from kibitz.games.starcraft.arena.catalog import KINDS
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.report import MINUTE
from kibitz.games.starcraft.validation import OrderValidator
from tests.games.starcraft.matches import in_the_arena


def give(world, name, count=1, owner=1, place=None):
    """Ready at once, in front of the main."""
    x, y = world.sides[owner].start
    place = place or (x + (10 if x < 56 else -10), y)
    return [world.add(KINDS[name], owner, place) for _ in range(count)]


async def order(match, *texts):
    return (await match.act(texts))["report"]


async def test_the_whole_tech_tree_can_be_had_and_the_game_refuses_no_command():
    async with in_the_arena(level=1) as (match, world):
        for unit in [u for u in world.sides[2].units if u.kind.speed]:
            world.remove(unit)
        world.sides[2].minerals = 0
        side, report = world.sides[1], await order(match, "workers 16")
        side.minerals = side.gas = 90_000
        while match.loop < 12 * MINUTE:
            had = {**report.buildings, **report.made, **report.upgrades}
            if not (missing := report.offers.keys() - had.keys()):
                break
            wanted = (missing - report.making.keys()) | (
                {"high templar"}
                if "archon" in missing and report.made.get("high templar", 0) < 2
                else set()
            )
            report = await order(
                match,
                "wait",
                *(
                    str(o)
                    for o in OrderValidator(report).possible()
                    if o.product in wanted and o.count == 1
                ),
            )
        assert missing == set()
        zealots = report.made["zealot"]
        assert side.ready("WarpGate") and not any(
            unit.kind.name == "Gateway" for unit in side.units
        )
        await order(match, "train zealot 2", "expand", "chrono")
        for _ in range(5):
            report = await order(match)
        assert (report.made["zealot"], report.bases, report.rejected) == (zealots + 2, 2, 0)
        assert report.advanced_share > 0.2


async def test_unasked_it_fills_the_base_and_the_gas_and_is_not_short_of_supply():
    async with in_the_arena(level=1) as (match, _):
        for _ in range(5):
            await order(match)
        await order(match, "build assimilator")
        while match.loop < 3 * MINUTE:
            report = await order(match)
        assert report.workers >= report.worker_places == 19
        assert report.supply_cap > report.supply_used
        assert report.gas_rate > 130 and report.mineral_rate > 850


async def test_a_refused_order_passes_no_time_and_a_partial_one_says_so():
    async with in_the_arena() as (match, _):
        said = (await match.act(["build nexus; train zealot; dance"]))["said"]
        assert (match.loop, said.taken, said.invalid) == (0, [], ["dance"])
        assert said.notes[:2] == [
            "Cannot build nexus: it costs 400 minerals, and you have 50.",
            "Cannot train zealot: it needs a finished gateway.",
        ]
        said = (await match.act(["train probe 3"]))["said"]
        assert (match.loop, said.taken) == (224, ["train probe"])
        assert said.notes[0].startswith("Only 1 of train probe 3")


async def test_it_saves_up_for_the_priority_unit_and_makes_it():
    async with in_the_arena(level=1) as (match, world):
        for name in ("Pylon", "Gateway", "RoboticsFacility"):
            give(world, name)
        world.sides[1].gas = 100
        report = await order(match, "prioritize immortal", "workers 12")
        assert report.saving and report.minerals >= 100
        assert "saved for the priority unit" in (await match.act(["train zealot"]))["said"].notes[0]
        await order(match)
        assert (await order(match)).making["immortal"] == 1


async def test_a_raid_calls_for_a_decision_at_once_and_is_remembered_under_the_fog():
    async with in_the_arena(level=1) as (match, world):
        x, y = world.sides[1].start
        raiders = give(world, "Phoenix", 2, owner=2, place=(x, y + 6))
        report = await order(match)
        assert report.loop < 224 and report.alarms == ["Your base is under attack by 2 phoenixes."]
        for unit in raiders:
            unit.x, unit.y = world.sides[2].start
        enemy = (await order(match)).enemy
        assert (enemy.army, enemy.air_supply, enemy.at_our_bases) == ({"phoenix": 2}, 4, 0)


async def test_the_army_attacks_notices_reinforcements_retreats_and_wins():
    async with in_the_arena(level=1) as (match, world):
        army = give(world, "Stalker", 12)
        give(world, "Nexus", owner=2, place=(56.5, 40.5))
        give(world, "Observer", owner=1, place=(56.5, 40.5))
        give(world, "PhotonCannon", owner=2, place=(53.0, 36.0))[0].health = 10_000
        await order(match)
        while not (await order(match, "attack")).enemy.at_our_army:
            assert match.loop < MINUTE
        await order(match)
        give(world, "Phoenix", 4, owner=2, place=army[0].place)
        report = await order(match)
        assert report.enemy.reinforced and "The enemy has been reinforced." in report.alarms
        left_from = army[0].place
        await order(match, "retreat")
        while (await order(match)).stance != "defend":
            assert match.loop < 3 * MINUTE
        home = world.sides[1].start
        assert distance(army[0].place, home) < distance(left_from, home) - 15
        for unit in world.sides[2].units:
            unit.health = min(unit.health, 50)
        while not match.result:
            await order(match, "attack")
        assert match.result == "victory" and match.loop < 7 * MINUTE


async def test_a_scout_finds_the_enemy_and_only_one_goes():
    async with in_the_arena(level=1) as (match, _):
        assert (await order(match, "scout")).enemy.seen_at is None
        assert "out already" in (await match.act(["scout"]))["said"].notes[0]
        for _ in range(4):
            report = await order(match)
        assert report.enemy.bases == 1
