"""A connection to whatever speaks the protocol. The bot's code cannot tell which it has."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from aiohttp import ClientError, ClientSession, ClientWebSocketResponse
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.query_pb2 import ResponseQuery
from sc2.client import Client
from sc2.data import Status

from kibitz.games.errors import GameError
from kibitz.games.starcraft.bot.launch import GameProcess
from kibitz.games.starcraft.install import install_at
from kibitz.games.starcraft.maps import map_name
from kibitz.games.starcraft.rules import ARENA, is_address

_CLOSING_SECONDS = 2
SAVED = "The match so far is saved."


def timeout_seconds() -> float:
    """Seconds for the game to start, and for each answer."""
    with suppress(ValueError):
        return float(os.environ.get("KIBITZ_SC2_PATIENCE", ""))
    return 180.0


class Rejected(GameError):
    """The game is there, and would not answer a request."""


class Connection(Client):
    """burnysc2's client, but requests take turns, have a timeout, and never fail in silence."""

    def __init__(self, socket: ClientWebSocketResponse, program: GameProcess | None) -> None:
        super().__init__(socket)
        self._program = program
        self._turn = asyncio.Lock()
        self._map = ""
        self.is_broken = False
        self.maps_folder = program.maps_folder if program else ""
        """Put ahead of a map's path, where the game's own idea of that folder may be another."""

    async def ask(self, **request: Any) -> api.Response:
        async with self._turn:
            self.is_broken = True
            response = await self._exchange(api.Request(**request))
            self.is_broken = False
        if response.HasField("status"):
            self._status = Status(response.status)
        # Beside an answer, errors are only warnings.
        if not response.WhichOneof("response") and response.error:
            (name,) = request
            raise Rejected(f"StarCraft II refused {name}", f"{'; '.join(response.error)}.")
        return response

    _execute = ask  # type: ignore[assignment]

    async def _exchange(self, request: api.Request) -> api.Response:
        if request.HasField("create_game"):
            game = request.create_game
            self._map = map_name(game.local_map.map_path or game.battlenet_map_name)
        try:
            async with asyncio.timeout(timeout_seconds()):
                await self._ws.send_bytes(request.SerializeToString())
                return api.Response.FromString(await self._ws.receive_bytes())
        except TimeoutError:
            cause = f"It gave no answer for {timeout_seconds():g} seconds."
        except DecodeError:
            cause = "Its answer was not in the game's protocol."
        except (TypeError, OSError, ClientError):
            cause = (self._program and self._program.exit_reason(1)) or "The connection was closed."
        advice = SAVED
        if request.WhichOneof("request") in ("create_game", "join_game"):
            advice = f"It was loading the map {self._map}, which may be damaged: try another."
        raise GameError("StarCraft II has stopped", f"{cause} {advice}")

    async def version(self) -> str:
        return (await self.ask(ping={})).ping.game_version

    async def query(self, **asked: Any) -> ResponseQuery:
        return (await self.ask(query={"ignore_resource_requirements": True, **asked})).query

    async def abilities_of(self, tags: list[int], *, paying: bool) -> dict[int, set[int]]:
        """Unless it is `paying`, the real client ignores cooldowns and energy as well as prices."""
        asked = [{"unit_tag": tag} for tag in tags]
        answers = await self.query(abilities=asked, ignore_resource_requirements=not paying)
        return {a.unit_tag: {each.ability_id for each in a.abilities} for a in answers.abilities}

    async def maps(self) -> tuple[list[str], list[str]] | None:
        """Map files, and maps in Battle.net's cache. None if it will not say."""
        with suppress(Rejected):
            answer = await self.ask(available_maps={})
            if answer.HasField("available_maps"):
                maps = answer.available_maps
                return list(maps.local_map_paths), list(maps.battlenet_map_names)
        return None

    async def send_last(self, **request: Any) -> bool:
        """Whether the request went out."""
        if self.is_broken:
            return False
        with suppress(GameError, TimeoutError):
            await asyncio.wait_for(self.ask(**request), _CLOSING_SECONDS)
        return True


@asynccontextmanager
async def connected(source: str) -> AsyncIterator[Connection]:
    """A program that is started here is ended here. A client that was running is left running."""
    async with AsyncExitStack() as stack:
        program, address = None, source
        if source == ARENA:
            from kibitz.games.starcraft.arena.server import Server

            address = await stack.enter_async_context(Server().listening())
        elif not is_address(source):
            program = GameProcess(install_at(Path(source)))
            stack.callback(program.end)
            address = program.address
        session = await stack.enter_async_context(ClientSession())
        connection = Connection(await _open(session, address, program), program)
        await connection.version()
        if connection.in_game:
            cause = f"The client at {address} is in a game. Leave it."
            raise GameError("StarCraft II is busy", cause)
        try:
            yield connection
        finally:
            if program:
                program.asked_to_quit = await connection.send_last(quit={})
            elif connection.in_game:
                await connection.send_last(leave_game={})


async def _open(
    session: ClientSession, address: str, program: GameProcess | None
) -> ClientWebSocketResponse:
    deadline = time.monotonic() + timeout_seconds()
    while True:
        try:
            async with asyncio.timeout(min(timeout_seconds(), 15)):
                return await session.ws_connect(address, max_msg_size=0)
        except (ClientError, OSError) as error:
            cause = str(error) or "it did not answer"
        if program is None:
            advice = "Start it with -listen and -port. It takes one connection at a time."
            raise GameError("Cannot reach StarCraft II", f"{address}: {cause}. {advice}")
        if exit_reason := program.exit_reason():
            raise GameError("StarCraft II did not start", exit_reason)
        if time.monotonic() > deadline:
            cause = f"Nothing listened at {address} after {timeout_seconds():g} seconds."
            advice = "Under WSL2, set SC2CLIENTHOST and SC2SERVERHOST."
            raise GameError("StarCraft II did not start", f"{cause} {advice}")
        await asyncio.sleep(0.1)
