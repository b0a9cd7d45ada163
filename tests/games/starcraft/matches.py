"""Playing matches from tests and benchmarks."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from loguru import logger

from kibitz.games.protocol import EDITION
from kibitz.games.starcraft.arena.server import Server
from kibitz.games.starcraft.bot.connection import connected
from kibitz.games.starcraft.bot.match import Match
from kibitz.games.starcraft.rules import MatchRules
from tests.games.starcraft import stand_in

logger.disable("sc2")


@asynccontextmanager
async def in_the_arena(seed=1, edition=EDITION, *, scripted=True, **rules):
    """The bot in this process, and the arena's world, to look behind the fog."""
    server = Server()
    async with server.listening() as address, connected(address) as connection:
        match = Match(connection, MatchRules(**rules), edition)
        await match.begin(seed)
        if not scripted:
            server.handler.match.opponents.clear()
        yield match, server.handler.match.world


def only_zealots(report, wave):
    """Four gateways on one base, attacking whenever the army has `wave` supply."""
    gateways = report.buildings.get("gateway", 0) + report.making.get("gateway", 0)
    idle = report.makers["gateway"].idle if "gateway" in report.makers else 0
    orders = ["wait", *["build gateway"] * (4 - gateways), *["train zealot"] * idle, "chrono"]
    return orders + ["attack"] * (report.army_supply >= wave)


def independent_match(folder, level):
    """What the independent bot says at the end, through burnysc2's own launcher."""
    bot = Path(__file__).with_name("independent_bot.py")
    ran = subprocess.run(
        [sys.executable, str(bot), "Simple64", str(level)],
        env=os.environ | {"SC2PATH": str(stand_in.install(folder))},
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 0 and "Traceback" not in ran.stdout, ran.stdout[-3000:] + ran.stderr
    return ran.stdout.rpartition("RESULT ")[2].strip()
