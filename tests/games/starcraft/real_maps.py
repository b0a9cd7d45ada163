"""What goes wrong when the bot surveys a recorded real map and builds three bases on it."""

from collections import Counter

import numpy as np

from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES
from kibitz.games.starcraft.orders import parse_order
from kibitz.games.starcraft.summary import summary
from tests.games.starcraft.recorded_client import cells, distances, playing, recorded_client, xy

BUILD = {
    "pylon": 8,
    "gateway": 8,
    "nexus": 2,
    "assimilator": 4,
    "cybernetics core": 1,
    "forge": 1,
    "stargate": 2,
    "robotics facility": 2,
    "photon cannon": 2,
}
MOST_STEPS = 40


def at(grid, point):
    return grid[int(point[1]), int(point[0])]


async def faults_on(name):
    client = recorded_client(name)
    client.make_protoss()
    async with playing(client) as (match, _):
        start = xy(client.own("Probe")[0].pos)
        before = distances(client.walkable, start)
        faults = list(_survey_faults(client, match.executor.placement, before))
        report = await _build_up(match)
        faults += _report_faults(report, match.executor.minimap.terrain())
        placement, after = match.executor.placement, distances(client.walkable, start)
        fronts = [placement.front_of(base) for base in placement.bases]
        if np.isinf(after[cells(placement.rally, 7, 7)]).all():
            faults.append("the rally point cannot be reached")
        if any(
            at(before, each) < np.inf == at(after, each) and at(client.walkable, each)
            for each in fronts
        ):
            faults.append("its buildings wall off a base")
        return faults


def _survey_faults(client, placement, ways):
    home, *others = placement.bases
    if home != xy(client.own("Nexus")[0].pos):
        yield "the main is not the first base"
    starts = [xy(each) for each in client.game_info.start_raw.start_locations]
    others = [base for base in others if base not in starts]
    cut_off = [np.isinf(at(ways, base)) for base in others]
    if cut_off != sorted(cut_off):
        yield "it would expand to a base that it cannot walk to"
    for base in others:
        if np.isfinite(at(ways, base)) and not client.fits("Nexus", base):
            yield f"no Nexus fits at {base}"
    for base in placement.bases[:2]:
        if np.isinf(at(ways, placement.front_of(base))):
            yield f"the front of {base} cannot be reached"


async def _build_up(match):
    match.executor.execute(parse_order("workers 12"))
    match.executor.execute(parse_order("scout"))
    for name, count in BUILD.items():
        for _ in range(count):
            match.executor.execute(parse_order(f"build {name}"))
    for _ in range(MOST_STEPS):
        await match.step()
        if not (report := await match.report()).making:
            break
    return report


def _report_faults(report, terrain):
    if missing := Counter(BUILD) - Counter(report.buildings):
        yield f"not built: {dict(missing)}"
    if report.buildings["pylon"] > 2 * BUILD["pylon"]:
        yield f"it needed {report.buildings['pylon']} pylons"
    if report.rejected:
        yield f"{report.rejected} commands refused"
    if list(report.offers) != [*UNITS, *BUILDINGS, *UPGRADES]:
        yield "the tech tree is not whole"
    if "3 nexuses" not in summary(report):
        yield "the summary lacks the bases"
    if not all(0 <= y < len(terrain) and 0 <= x < len(terrain[0]) for _, x, y in report.marks):
        yield "a mark is off the minimap"
    elif any(terrain[y][x] == "0" for sign, x, y in report.marks if sign == "n"):
        yield "a Nexus is on the minimap's cliffs"
