"""A StarCraft II install whose program is the practice arena, with faults on request.

The program reads STAND_IN: `dies`, `mute`, `stubborn`, `patched`, `fickle`, `garbled`, `5.0.16`,
or `dies:WHEN` and `hangs:WHEN`, with a loop or a request's name. It writes its process id, its
arguments and every request into the install's folder.
"""

import asyncio
import json
import os
import signal
import struct
import sys
import time
from pathlib import Path

REPLAY = b"MPQ\x1b a replay"
MAP = struct.pack("<4sIIHHIIII", b"MPQ\x1a", 32, 64, 0, 3, 32, 48, 1, 1) + bytes(32)
"""An archive's header, and room for its two tables."""
ROOT = Path(__file__).parents[3]


def install(folder, maps=("Melee/Simple64.SC2Map",)):
    program = folder / "Versions/Base75689/SC2_x64"
    program.parent.mkdir(parents=True)
    program.write_text(
        f"#!{sys.executable}\nimport sys\nsys.path.insert(0, {str(ROOT)!r})\n"
        f"from tests.games.starcraft.stand_in import main\nmain({str(folder)!r})\n"
    )
    program.chmod(0o755)
    (folder / "Maps").mkdir()
    for name in maps:
        (folder / "Maps" / name).parent.mkdir(exist_ok=True)
        (folder / "Maps" / name).write_bytes(MAP)
    return folder


def launches(folder):
    return [json.loads(line) for line in (folder / "launches").read_text().splitlines()]


def requests(folder):
    from s2clientprotocol import sc2api_pb2 as api

    lines = (folder / "requests").read_text().split()
    return [api.Request.FromString(bytes.fromhex(line)) for line in lines]


def main(folder):
    fault, _, at = os.environ.get("STAND_IN", "").partition(":")
    with Path(folder, "launches").open("a") as file:
        print(json.dumps({"pid": os.getpid(), "arguments": sys.argv[1:]}), file=file)
    print("The game writes to standard output.", flush=True)
    if fault == "dies" and not at:
        sys.exit("No graphics device.")
    if fault == "stubborn":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if fault == "mute":
        time.sleep(600)

    from s2clientprotocol import sc2api_pb2 as api

    from kibitz.games.starcraft.arena.__main__ import serve
    from kibitz.games.starcraft.arena.handler import RequestHandler
    from kibitz.games.starcraft.arena.server import Server
    from tests.games.starcraft.patched_client import NewerClient, add_unknown_ids

    class Client(NewerClient if fault == "5.0.16" else RequestHandler):
        def answer(self, request):
            with Path(folder, "requests").open("a") as file:
                print(request.SerializeToString().hex(), file=file)
            name = request.WhichOneof("request")
            if name == "save_replay":
                return api.Response(
                    save_replay=api.ResponseSaveReplay(data=REPLAY), status=self.status
                )
            if name == "create_game":
                for player in request.create_game.player_setup[1:]:
                    player.race, player.difficulty = 3, min(player.difficulty, 7)
            if name == at or (name == "step" and at.isdecimal() and self.match.loop >= int(at)):
                os._exit(9) if fault == "dies" else time.sleep(600)
            if name == "join_game" and fault == "fickle":
                response = super().answer(request)
                self.match.world.sides[1].minerals += len(launches(Path(folder))) * 5
                return response
            response = super().answer(request)
            if name == "observation" and fault == "patched":
                add_unknown_ids(response.observation.observation.raw_data)
            if name == "game_info" and fault == "garbled":
                response.game_info.start_raw.pathing_grid.data = b"?"
            return response

    asyncio.run(serve(Server(Client()), sys.argv[1:]))
    if fault == "stubborn":
        time.sleep(600)
