"""The arena's websocket, at /sc2api as the game's own is."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import WSMsgType, web
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena.handler import RequestHandler

LOOPBACK = "127.0.0.1"


class Server:
    def __init__(self, handler: RequestHandler | None = None) -> None:
        self.handler = handler or RequestHandler()
        self.has_quit = asyncio.Event()
        self._taken = False

    @asynccontextmanager
    async def listening(self, port: int = 0, host: str = LOOPBACK) -> AsyncIterator[str]:
        """Gives the address."""
        app = web.Application()
        app.router.add_get("/sc2api", self._serve)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port).start()
            yield f"ws://{host}:{runner.addresses[0][1]}/sc2api"
        finally:
            await runner.cleanup()

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        if self._taken:
            raise web.HTTPConflict(text="The arena takes one player at a time.")
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        self._taken = True
        try:
            async for message in socket:
                response = await self._answer(message.type, message.data)
                await socket.send_bytes(response.SerializeToString())
                if self.handler.status == api.quit:
                    self.has_quit.set()
        finally:
            self._taken = False
        return socket

    async def _answer(self, kind: WSMsgType, data: bytes) -> api.Response:
        try:
            request = api.Request.FromString(data if kind is WSMsgType.BINARY else b"")
        except DecodeError:
            return api.Response(error=["That is not a Request"], status=self.handler.status)
        if wait := self.handler.seconds_until(request):
            await asyncio.sleep(wait)
        return self.handler.answer(request)
