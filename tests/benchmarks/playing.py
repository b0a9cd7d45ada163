"""What the benchmarks share: playing through the real runner, and a model that costs no time."""

import asyncio
import json
import multiprocessing
import random
import re
from contextlib import contextmanager

from kibitz.agents.models.ollama_chat import OllamaChat
from kibitz.agents.options import Options
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.agents.runner.runner import Runner
from kibitz.app.launching import Launcher
from kibitz.app.settings import load_settings
from kibitz.app.terminal import agreeing
from kibitz.games.protocol import GameSpec
from tests.fake_ollama import FakeOllama


def new_game(game, folder, seed=1, **options):
    options.setdefault("lead", "model")
    source = Launcher(load_settings()).story(game)
    return NewGame(
        GameSpec("adventure", source, seed), folder, folder / "memory", Options(**options)
    )


def old_game(summary, folder, **changes):
    return OldGame(folder / f"{summary['save']}.db", folder / "memory", changes)


def play(request, turns, url, on_event=lambda event: None):
    async def connect():
        return OllamaChat(url)

    def hear(event):
        on_event(event)
        if isinstance(event, events.Failed):
            raise SystemExit(str(event.problem))
        if isinstance(event, events.Finished):
            runner.send(commands.Stop())

    runner = Runner(request, Plan(turns=turns), connect, hear)
    return asyncio.run(runner.run())


@contextmanager
def real_model(name):
    """The URL of an Ollama that has this model, found as `kibitz play` would find it."""
    launcher = Launcher(load_settings())
    try:
        launcher.ready_model(name, agreeing(False))
        yield launcher.models.ollama.connect()
    finally:
        launcher.close()


def chatty(dice):
    """Replies of a real model's size that never repeat, so that storing them is not too easy."""

    def answer(body):
        seen = re.findall(r"[A-Za-z]+", " ".join(m["content"] for m in body["messages"][-5:]))

        def words(count):
            return " ".join(dice.choices(seen, k=count))

        asked = body["format"]["properties"]
        if "add" in asked:
            return {"add": [words(14), words(12)]}
        if "steps" in asked:
            return {"lesson": words(12), "puzzles": [words(8)], "goal": words(4), "steps": ["up"]}
        if "advice" in asked:
            return {"advice": words(14)}
        menu = asked["action"].get("anyOf", [asked["action"]])[0]["enum"]
        reply = {"reasoning": words(24)}
        if "tactic" in asked:
            tactics = asked["tactic"]["enum"]
            reply["tactic"] = dice.choice(tactics) if dice.random() < 0.3 else tactics[0]
            reply["variables"] = {"Goal": words(5)} if dice.random() < 0.3 else {}
        reply["action"] = dice.choice(menu)
        return json.dumps(reply | ({"note": words(9)} if dice.random() < 0.1 else {}))

    return answer


def _serve(pipe, delay):
    with FakeOllama() as fake:
        answer = chatty(random.Random(1))
        fake.answer = lambda body: (fake.requests.clear(), answer(body))[1]
        fake.chunk_size, fake.chunk_delay = 4, delay  # About a token a chunk, as Ollama sends.
        pipe.send(fake.url)
        pipe.recv()


@contextmanager
def scripted_model(delay=0.0):
    """The URL of a fake Ollama, in a process of its own so that its work is not counted."""
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, delay))
    server.start()
    try:
        yield ours.recv()
    finally:
        ours.send(None)
        server.join()
