"""The arena's levels 8 to 10."""

import zlib
from collections import Counter
from random import Random

import pytest

from kibitz.games.starcraft.arena import rules
from kibitz.games.starcraft.arena.catalog import KINDS, Ability
from kibitz.games.starcraft.arena.match import Match
from kibitz.games.starcraft.arena.opponent.adaptive import plans
from kibitz.games.starcraft.arena.opponent.adaptive.counters import counter_mix
from kibitz.games.starcraft.arena.opponent.adaptive.intel import Intel
from kibitz.games.starcraft.arena.opponent.adaptive.raids import Raids
from kibitz.games.starcraft.arena.opponent.adaptive.scouts import Scouts
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.levels import BUILDS
from kibitz.games.starcraft.report import LOOPS_A_SECOND, MINUTE
from tests.games.starcraft.test_arena import picture


def at_second(second):
    """An idle match, and the second player's means."""
    match = Match(1, {})
    match.loop = match.world.loop = round(second * LOOPS_A_SECOND / 16) * 16
    controls = Controls(match.world, 2)
    return match, controls, Intel(controls)


def test_it_scouts_an_army_that_stands_at_home_and_knows_nothing_of_a_hidden_one():
    def played(place):
        match = Match(3, {2: 10})
        world, player = match.world, match.opponents[0].player
        for _ in range(6 * bool(place)):
            unit = world.add(KINDS["VoidRay"], 1, place(player.intel))
            rules.command(world, world.sides[1], [unit], Ability.HOLD, None)
        match.step(2 * MINUTE)
        return player.intel.army, player.planner.plan, picture(world.sides[2])

    assert played(lambda intel: (56.0, 107.0)) == played(None)
    assert played(lambda intel: intel.sites[1])[:2] == ({"VoidRay": 24}, plans.DEFEND)


def test_an_observer_finds_the_expansions():
    match, controls, intel = at_second(0)
    for site in intel.sites[1:4]:
        match.world.add(KINDS["Nexus"], 1, site)
    for probe in controls.side.ready("Probe"):
        match.world.remove(probe)
    match.world.add(KINDS["Observer"], 2, controls.side.start)
    scouts = Scouts(controls, intel, Random(1))
    while match.loop < 2 * MINUTE:
        intel.update()
        scouts.run()
        match.step(16)
    assert set(intel.bases) >= set(intel.sites[1:4])


@pytest.mark.parametrize(
    ("seen", "answer"),
    [
        ({"VoidRay": 40}, "Stalker"),
        ({"Stalker": 40}, "Immortal"),
        ({"Zealot": 30, "Stalker": 10}, "Colossus"),
        ({"Zealot": 20, "Immortal": 20}, "VoidRay"),
    ],
)
def test_the_mix_turns_to_what_beats_the_army_seen(seen, answer):
    habit = BUILDS[0].mix
    usual = counter_mix(habit, Counter()).get(answer, 0)
    assert counter_mix(habit, Counter(seen))[answer] > usual + 0.1


@pytest.mark.parametrize(
    ("buildings", "zealots", "is_fresh", "plan"),
    [
        ({"Nexus": 2}, 7, True, plans.STANDARD),
        ({"Nexus": 2}, 14, True, plans.DEFEND),
        ({"Nexus": 1, "Gateway": 4}, 5, True, plans.DEFEND),
        ({"Nexus": 3}, 1, True, plans.ALL_IN),
        ({"Nexus": 3}, 1, False, plans.STANDARD),
        ({"Nexus": 1, "PhotonCannon": 4}, 2, True, plans.GREED),
    ],
)
def test_the_plan_answers_what_was_scouted(buildings, zealots, is_fresh, plan):
    _, _, intel = at_second(300)
    for tag, name in enumerate(Counter(buildings).elements()):
        intel._side.remembered[tag] = KINDS[name], intel.start
    intel.update()
    intel.army["Zealot"] = 2 * zealots
    intel.looked_at[intel.start] = 290 if is_fresh else 100
    planner = plans.Planner(intel)
    planner.update(300, army=20)
    assert planner.plan is plan


def test_a_raid_kills_the_workers_of_an_unguarded_base():
    match, controls, intel = at_second(400)
    world, base = match.world, intel.sites[2]
    nexus = world.add(KINDS["Nexus"], 1, base)
    controls.side.remembered[nexus.tag] = nexus.kind, base
    workers = [world.add(KINDS["Probe"], 1, (base[0], base[1] + 3)) for _ in range(4)]
    army = [world.add(KINDS["Zealot"], 2, controls.side.start) for _ in range(12)]
    raids = Raids(controls, intel, Random(1))
    for _ in range(MINUTE // 16):
        raids.run(army, may_leave=True)
        match.step(16)
    assert not any(worker.alive for worker in workers)
    assert sum(bool(unit.orders) for unit in army) <= 3


def test_it_is_frozen():
    """Saves replay their orders, so a change here makes every stored match diverge."""
    match = Match(1, {1: 10, 2: 8})
    match.step(11 * MINUTE)
    sides = [picture(side) for side in match.world.sides.values()]
    assert zlib.crc32(repr(sides).encode()) == 1302824146
