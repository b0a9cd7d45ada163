"""The arena for any bot: `python -m kibitz.games.starcraft.arena -port 8167`.

It takes the game's own arguments, so a script that runs it can stand in for the game.
"""

import argparse
import asyncio
import sys
from contextlib import suppress

from kibitz.games.starcraft.arena.server import LOOPBACK, Server


async def serve(server: Server, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("-listen", default=LOOPBACK)
    parser.add_argument("-port", type=int, default=0)
    given, _ = parser.parse_known_args(arguments)
    async with server.listening(given.port, given.listen) as address:
        print(f"The practice arena listens at {address}", flush=True)
        await server.has_quit.wait()


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(serve(Server(), sys.argv[1:]))
    except (OSError, OverflowError) as error:
        sys.exit(f"The practice arena cannot listen: {error}")
