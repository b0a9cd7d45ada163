"""Driving the runner and the command line from tests."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from kibitz.agents.models.ollama_chat import OllamaChat
from kibitz.agents.options import Options
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.agents.runner.runner import Runner
from kibitz.games.protocol import GameSpec

ROOT = Path(__file__).parents[1]
WALKTHROUGH = (Path(__file__).parent / "games/adventure/tidewater_walkthrough.txt").read_text()
WALKTHROUGH = WALKTHROUGH.strip().split("\n")
TO_DEATH = ["north", "east", "east", "east", "east"]
TO_LOSS = ["take lantern", *["north"] * 3, "west", "open drawer", "put lantern in drawer"]
KIBITZ = [sys.executable, "-m", "kibitz.app"]


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.002)
    return value


def new_game(home, name="s", playbook=None, seed=1, **options):
    options = Options(**{"model": "fake", "lead": "model"} | options)
    spec = GameSpec("adventure", "tidewater", seed)
    return NewGame(spec, home / "saves", home / "memory", options, name, playbook)


def old_game(home, name="s", **changes):
    return OldGame(home / "saves" / f"{name}.db", home / "memory", changes)


def reply(action, reasoning="Because.", **more):
    return {"reasoning": reasoning, "action": action, **more}


def asked(request):
    return request["format"]["properties"]


def menu_of(request):
    action = asked(request)["action"]
    return action.get("anyOf", [action])[0]["enum"]


def prompt_of(request):
    return "\n".join(message["content"] for message in request["messages"])


class Driver:
    """A paused runner, and all that it has said."""

    def __init__(self, request, url, patience=None, log=None, seconds=20):
        async def connect():
            return OllamaChat(url, patience=patience)

        self._seconds = seconds
        self.events = [] if log is None else log
        self.runner = Runner(request, Plan(paused=True), connect, self.events.append)
        self.send = self.runner.send
        self.task = asyncio.create_task(self.runner.run())

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def turns(self):
        return [event.turn for event in self.all(events.Played)]

    @property
    def opened(self):
        return self.all(events.Opened)[-1]

    @property
    def memory(self):
        kinds = (events.Opened, events.MemoryChanged)
        last = self.all(kinds)[-1]
        return (last.memory if isinstance(last, events.Opened) else last.version).memory

    async def expect(self, kind, since=0):
        def found():
            if self.task.done():
                raise AssertionError(f"the runner ended with {self.task.result()}")
            for event in self.events[since:]:
                if isinstance(event, kind):
                    return event
                assert not isinstance(event, events.Failed | events.Refused), event
            return None

        return await until(found, self._seconds)

    async def do(self, command, kind):
        since = len(self.events)
        self.send(command)
        return await self.expect(kind, since)

    async def step(self, count=1):
        for _ in range(count):
            played = await self.do(commands.Step(), events.Played)
        return played.turn

    async def rewind(self, *arguments, **keywords):
        return await self.do(commands.Rewind(*arguments, **keywords), events.Opened)

    async def edit_memory(self, **parts):
        edit = commands.EditMemory(replace(self.memory, **parts).markdown(), self.memory)
        await self.do(edit, events.MemoryChanged)

    async def refusal(self, command):
        return (await self.do(command, events.Refused)).problem.message

    async def type(self, *texts):
        for text in texts:
            played = await self.do(commands.Play(text), events.Played)
        return played.turn


@asynccontextmanager
async def running(request, server=None, **keywords):
    driver = Driver(request, server.url if server else "", **keywords)
    try:
        await driver.expect(events.ModeChanged)
        yield driver
    finally:
        driver.send(commands.Stop())
        driver.summary = await driver.task


def kibitz(*arguments, env=None, **keywords):
    """The real command, in a process of its own."""
    return subprocess.run(
        [*KIBITZ, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        env=os.environ | (env or {}),
        check=False,
        **keywords,
    )


def objects(text):
    return [json.loads(line) for line in text.splitlines()]
