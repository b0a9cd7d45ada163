"""The arena's prices, build times and income beside those of real Protoss players' replays.

It needs sc2reader, which Kibitz does not depend on.
"""

import argparse
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median

import sc2reader
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena.catalog import KINDS, UPGRADES
from kibitz.games.starcraft.report import MINUTE
from tests.games.starcraft import yardsticks
from tests.reference_data import FOLDER

ARENA = {each.name: each for each in (*KINDS.values(), *UPGRADES)}
SAME = {"AssimilatorRich": "Assimilator"}
ORDERS = {f"Train{name}": name for name in KINDS} | {
    "ResearchWarpGate": "WarpGateResearch",
    "ResearchCharge": "Charge",
    "ResearchExtendedThermalLance": "ExtendedThermalLance",
    **{
        f"Upgrade{order}{level}": f"Protoss{line}Level{level}"
        for order, line in (
            *[(each, each) for each in ("GroundWeapons", "AirWeapons", "Shields")],
            *[(each, f"{each}s") for each in ("GroundArmor", "AirArmor")],
        )
        for level in (1, 2, 3)
    },
}
"""sc2reader's names."""
BOOST_SAVES, JITTER = 224, 3


class Player:
    """What one Protoss player of a replay ordered, finished, lost and had."""

    def __init__(self, replay, player):
        self.stats, self.finished, self.losses, self.built = [], [], [], defaultdict(list)
        self.researched, units = [], {}
        for event in replay.tracker_events:
            kind, loop = event.name, event.frame
            if kind == "PlayerStatsEvent" and event.pid == player.pid:
                self.stats.append(event)
            elif kind == "UpgradeCompleteEvent" and event.pid == player.pid and loop:
                self.researched.append((loop, event.upgrade_type_name))
            elif kind in ("UnitBornEvent", "UnitInitEvent") and event.control_pid == player.pid:
                name = SAME.get(event.unit_type_name, event.unit_type_name)
                units[event.unit_id] = loop, name
                self.finished += [(loop, name)] * (kind == "UnitBornEvent")
                self.losses += [loop] * (name == "Archon")
            elif getattr(event, "unit_id", None) in units:
                began, name = units[event.unit_id]
                if kind == "UnitDoneEvent":
                    self.finished.append((loop, name))
                    self.built[name].append(loop - began)
                elif kind != "UnitTypeChangeEvent":
                    self.losses.append(loop)
        orders = [(each.frame, getattr(each, "ability_name", "")) for each in player.events]
        self.orders = [(loop, ORDERS[name]) for loop, name in orders if name in ORDERS]

    def prices(self):
        """A replay has no prices, but every 160 loops it has the worth of all that is finished.

        A rise gives a price when nothing was lost and the other new things' prices are known.
        Research adds nothing to it.
        """
        rises = [
            (
                Counter(name for loop, name in self.finished if old.frame <= loop < new.frame),
                new.minerals_used_current - old.minerals_used_current,
                new.vespene_used_current - old.vespene_used_current,
            )
            for old, new in pairwise(self.stats)
            if not any(old.frame - JITTER <= loop <= new.frame + JITTER for loop in self.losses)
            if all(abs(loop - each.frame) > 1 for loop, _ in self.finished for each in (old, new))
        ]
        known = {}
        while True:
            votes = defaultdict(Counter)
            for made, *worth in rises:
                if len(unknown := made.keys() - known.keys()) == 1:
                    (name,) = unknown
                    for other in made.keys() - unknown:
                        worth = [
                            w - p * made[other] for w, p in zip(worth, known[other], strict=True)
                        ]
                    votes[name][tuple(each / made[name] for each in worth)] += 1
            if not votes:
                # A hallucination is worth nothing.
                return {name: price for name, price in known.items() if any(price)}
            surest = max(votes, key=lambda name: max(votes[name].values()))
            known[surest] = votes[surest].most_common(1)[0][0]

    def build_times(self):
        return {
            name: median(loops)
            for name, loops in self.built.items()
            if name in KINDS and KINDS[name].size
        }

    def waits(self, name):
        """From each order to each one finished after it. Queues and boosts are not recorded."""
        done = [loop for loop, made in self.finished + self.researched if made == name]
        return [b - a for a, ordered in self.orders if ordered == name for b in done if b > a]

    def mineral_income(self):
        """Per worker, while there are at most two to a patch and none is on gas."""
        early = [s for s in self.stats if MINUTE / 3 < s.frame < 3 * MINUTE]
        mining = [
            s for s in early if s.workers_active_count <= 16 and not s.vespene_collection_rate
        ]
        return median(s.minerals_collection_rate / s.workers_active_count for s in mining)

    def gas_income(self):
        """Per worker, if every assimilator has three."""
        wells = [loop + MINUTE / 3 for loop, name in self.finished if name == "Assimilator"]
        return median(
            each.vespene_collection_rate / (3 * count)
            for each in self.stats
            if each.frame < 5 * MINUTE and (count := sum(loop < each.frame for loop in wells))
        )


def arena_price(name):
    return ARENA[name].minerals, ARENA[name].gas


def compare(title, seen, arena, show):
    print(f"\n{title}")
    same = [name for name in seen if all(value == arena(name) for _, value in seen[name])]
    print(f"  the same in every replay ({len(same)} of {len(seen)}): {', '.join(same)}")
    for name in (each for each in seen if each not in same):
        real = ", ".join(f"{patch} {show(value)}" for patch, value in seen[name])
        print(f"  {name}: arena {show(arena(name))}; {real}")


def by_name(players, measure):
    found = defaultdict(list)
    for patch, player in players:
        for name, value in measure(player).items():
            found[name].append((patch, value))
    return {name: list(dict.fromkeys(found[name])) for name in ARENA if name in found}


def training_times(players):
    print("\nTraining and research: patches where one took the arena's time, less whole boosts")
    for name in dict.fromkeys(ORDERS.values()):
        loops, found = ARENA[name].loops, defaultdict(list)
        times = [loops - BOOST_SAVES * n for n in range(loops // (3 * BOOST_SAVES) + 1)]
        for patch, player in players:
            if waits := player.waits(name):
                matches = any(abs(wait - time) <= JITTER for wait in waits for time in times)
                found["yes" if matches else "not seen"].append(patch)
        found["not seen"] = [each for each in found["not seen"] if each not in found["yes"]]
        if found := {word: where for word, where in found.items() if where}:
            said = (
                f"{word}: {', '.join(dict.fromkeys(where))}"
                for word, where in sorted(found.items(), reverse=True)
            )
            print(f"  {name} ({loops}) {'; '.join(said)}")


def recorded_data():
    """Unlike a replay, a client's data states every price and time, but not its patch."""
    seen = defaultdict(Counter)
    for file in FOLDER.glob("starcraft/*/data.pb"):
        data = api.ResponseData.FromString(file.read_bytes())
        for each in data.units:
            seen[each.name][each.mineral_cost, each.vespene_cost, round(each.build_time)] += (
                each.available
            )
        for each in data.upgrades:
            seen[each.name][each.mineral_cost, each.vespene_cost, round(each.research_time)] += 1
    print("\nMinerals, gas and loops that differ from the data of some recorded maps")
    for name, each in ARENA.items():
        arena, real = (*arena_price(name), each.loops), +seen[name]
        if real.keys() - {arena}:
            print(f"  {name}: arena {arena}; " + ", ".join(f"{v} on {n}" for v, n in real.items()))


def income(players):
    minerals, gas = yardsticks.income(16, 3)
    print(
        f"\nMinerals and gas a minute for each worker\n  arena: {minerals / 16:.1f}, {gas / 3:.1f}"
    )
    for patch, player in players:
        start = player.stats[0]
        print(
            f"  {patch}: {player.mineral_income():.1f}, {player.gas_income():.1f}; "
            f"starts with {start.workers_active_count} workers and {start.food_made:g} supply"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replays", nargs="*", type=Path)
    players = []
    for path in parser.parse_args().replays or (FOLDER / "starcraft/replays").glob("*.SC2Replay"):
        if any(
            p.play_race == "Protoss" for p in sc2reader.load_replay(str(path), load_level=2).players
        ):
            replay = sc2reader.load_replay(str(path))
            patch = replay.release_string.rpartition(".")[0]
            protoss = (each for each in replay.players if each.play_race == "Protoss")
            players += [(replay.build, patch, Player(replay, each)) for each in protoss]
    if not players:
        parser.error("no replay with a Protoss player: name some, or set KIBITZ_TEST_DATA")
    players = [each[1:] for each in sorted(players, key=lambda each: each[0])]
    compare("Prices", by_name(players, Player.prices), arena_price, lambda p: f"{p[0]:g}/{p[1]:g}")
    times = by_name(players, Player.build_times)
    compare("Loops to build", times, lambda name: ARENA[name].loops, "{:g}".format)
    training_times(players)
    recorded_data()
    income(players)


if __name__ == "__main__":
    main()
