"""A connection to whatever speaks the protocol. The bot's code cannot tell which it has."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiohttp
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api
from sc2.client import Client
from sc2.data import Status

from kibitz.games.errors import GameError
from kibitz.games.starcraft.bot.launch import GameProcess
from kibitz.games.starcraft.install import install_at
from kibitz.games.starcraft.rules import ARENA, is_address

_CLOSING_SECONDS = 2
_SAVED = "The match so far is saved."


def timeout_seconds() -> float:
    """Seconds for the game to start, and for each answer."""
    with suppress(ValueError):
        return float(os.environ.get("KIBITZ_SC2_PATIENCE", ""))
    return 180.0


class Rejected(GameError):
    """The game is there, and would not answer a request."""


class Connection(Client):
    """burnysc2's client, but requests take turns, have a timeout, and never fail in silence."""

    def __init__(
        self, socket: aiohttp.ClientWebSocketResponse, exit_reason: Callable[[float], str]
    ) -> None:
        super().__init__(socket)
        self._exit_reason = exit_reason
        self._turn = asyncio.Lock()
        self.is_broken = False
        self.maps_folder = ""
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
        try:
            async with asyncio.timeout(timeout_seconds()):
                await self._ws.send_bytes(request.SerializeToString())
                return api.Response.FromString(await self._ws.receive_bytes())
        except TimeoutError:
            cause = f"It gave no answer for {timeout_seconds():g} seconds."
        except DecodeError:
            cause = "Its answer was not in the game's protocol."
        except (TypeError, OSError, aiohttp.ClientError):
            cause = self._exit_reason(1) or "The connection was closed."
        raise GameError("StarCraft II has stopped", f"{cause} {_SAVED}")

    async def version(self) -> str:
        return (await self.ask(ping={})).ping.game_version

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
        program, address, asked_to_quit = None, source, False
        if source == ARENA:
            from kibitz.games.starcraft.arena.server import Server

            address = await stack.enter_async_context(Server().listening())
        elif not is_address(source):
            started = program = GameProcess(install_at(Path(source)))
            stack.callback(lambda: started.end(was_asked_to=asked_to_quit))
            address = program.address
        session = await stack.enter_async_context(aiohttp.ClientSession())
        socket = await _open(session, address, program)
        connection = Connection(socket, program.exit_reason if program else lambda wait: "")
        connection.maps_folder = program.maps_folder if program else ""
        await connection.version()
        if connection.in_game:
            raise GameError(
                "StarCraft II is busy", f"The client at {address} is in a game. Leave it."
            )
        try:
            yield connection
        finally:
            if program:
                asked_to_quit = await connection.send_last(quit={})
            elif connection.in_game:
                await connection.send_last(leave_game={})


async def _open(
    session: aiohttp.ClientSession, address: str, program: GameProcess | None
) -> aiohttp.ClientWebSocketResponse:
    deadline = time.monotonic() + timeout_seconds()
    while True:
        try:
            async with asyncio.timeout(min(timeout_seconds(), 15)):
                return await session.ws_connect(address, max_msg_size=0)
        except (aiohttp.ClientError, OSError) as error:
            cause = str(error) or "it did not answer"
        if program is None:
            raise GameError(
                "Cannot reach StarCraft II",
                f"{address}: {cause}. Start it with -listen and -port. "
                "It takes one connection at a time.",
            )
        if exit_reason := program.exit_reason():
            raise GameError("StarCraft II did not start", exit_reason)
        if time.monotonic() > deadline:
            raise GameError(
                "StarCraft II did not start",
                f"Nothing listened at {address} after {timeout_seconds():g} seconds. "
                "Under WSL2, set SC2CLIENTHOST and SC2SERVERHOST.",
            )
        await asyncio.sleep(0.1)
