"""The match process. It lives for as long as its input is open, and takes the game with it."""

import asyncio
import gc
import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import IO, Any

import msgspec
from loguru import logger

from kibitz.games.errors import BadGame, GameError
from kibitz.games.starcraft.bot.connection import SAVED, Connection, Rejected, connected
from kibitz.games.starcraft.bot.match import Match
from kibitz.games.starcraft.report import LOOPS_A_SECOND, Report
from kibitz.games.starcraft.rules import MatchRules

Answer = dict[str, Any]


class RequestHandler:
    """Answers Kibitz's requests, each of which is a method."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._between_steps = asyncio.Lock()
        self._clock: asyncio.Task[None] | None = None
        self._latest: Report | None = None

    async def answer(self, do: str, **arguments: Any) -> Answer:
        if self._clock is not None and self._clock.done():
            self._clock.result()
        if do == "look":
            return {"report": self._latest}
        async with self._between_steps:
            answer: Answer = await getattr(self, f"_{do}")(**arguments)
            self._latest = answer.get("report") or self._latest
        return answer

    async def stop_clock(self) -> None:
        clock, self._clock = self._clock, None
        if clock is not None:
            clock.cancel()
            await asyncio.gather(clock, return_exceptions=True)

    async def halt(self) -> None:
        """Between steps, so that the connection is still good for leaving the game."""
        async with self._between_steps:
            await self.stop_clock()

    async def _maps(self) -> Answer:
        files, cached = await self._connection.maps() or ([], [])
        return {"maps": [*files, *cached]}

    async def _start(self, rules: dict[str, Any], seed: int, edition: int) -> Answer:
        await self.stop_clock()
        match = self._match = Match(self._connection, MatchRules(**rules), edition)
        await match.begin(seed)
        version = await self._connection.version()
        scenery = {"terrain": match.executor.minimap.terrain(), "version": version}
        return {"report": await match.report(), "map": match.map, "scenery": scenery}

    async def _act(self, orders: list[str]) -> Answer:
        return await self._match.act(orders)

    async def _run_to(self, loop: int) -> Answer:
        while self._match.loop < loop and not self._match.result:
            await self._match.step()
        return {"report": await self._match.report()}

    async def _run(self) -> Answer:
        self._clock = asyncio.create_task(self._keep_time())
        return {}

    async def _keep_time(self) -> None:
        """Stepping by the clock, and not the protocol's real time, keeps a match repeatable."""
        match = self._match
        since = time.monotonic() - match.loop / LOOPS_A_SECOND
        while True:
            async with self._between_steps:
                if match.result:
                    return
                await match.step(since=since)
                self._latest = await match.report()

    async def _recording(self) -> Answer:
        with suppress(Rejected):  # Not every game keeps one.
            return {"data": (await self._connection.ask(save_replay={})).save_replay.data}
        return {"data": b""}


async def serve(source: str, requests: asyncio.Queue[bytes], out: IO[bytes]) -> None:
    def say(answer: Answer) -> None:
        with suppress(OSError):
            out.write(msgspec.json.encode(answer) + b"\n")
            out.flush()

    try:
        async with connected(source) as connection:
            handler = RequestHandler(connection)
            try:
                while True:
                    say(await handler.answer(**json.loads(await requests.get())))
            finally:
                await handler.halt()
    except GameError as error:
        say({"error": [error.title, error.message], "bad_input": isinstance(error, BadGame)})
    except Exception as error:
        cause = f"{type(error).__name__}: {error}. {SAVED}"
        say({"error": ["The match could not go on", cause], "bad_input": False})


async def main(source: str, out: IO[bytes]) -> None:
    loop, requests = asyncio.get_running_loop(), asyncio.Queue[bytes]()
    serving = asyncio.create_task(serve(source, requests, out))

    def listen() -> None:
        with suppress(RuntimeError), os.fdopen(os.dup(0), "rb") as lines:
            for line in lines:
                loop.call_soon_threadsafe(requests.put_nowait, line)
            loop.call_soon_threadsafe(serving.cancel)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(NotImplementedError):
        loop.add_signal_handler(signal.SIGTERM, serving.cancel)
    with suppress(asyncio.CancelledError):
        await serving


if __name__ == "__main__":
    logger.remove()
    # Each step makes thousands of short-lived objects, and few of them are in cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    # Whatever a library prints must not be taken for an answer.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    asyncio.run(main(sys.argv[1], channel))
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # Whatever the game started, too.
