"""The scout on a story that hangs, halts, quits and restarts, and with workers that die."""

import os
import signal
from contextlib import closing
from dataclasses import replace

import msgspec
import pytest
from msgspec import msgpack

from kibitz.agents.adventure.strategy.repertoire import REPERTOIRE
from kibitz.games.adventure.scout.jobs import Report
from kibitz.games.adventure.scout.pool import usable_cores
from kibitz.games.adventure.scout.scout import Scout
from kibitz.games.adventure.story import read_story
from kibitz.games.errors import BadGame, GameError
from tests.games.adventure.playing import AWKWARD
from tests.games.adventure.scout.replaying import assert_replays

UPSETS = ("keep", "load", "log", "leave", "anew", "vanish", "relive", "menu", "ramble", "stumble")
TROUBLE = replace(REPERTOIRE, alone=(*UPSETS, "divide", "squander", "earn"))


def test_routes_replay_whatever_the_story_does(awkward):
    scout = awkward.scout(TROUBLE)

    findings = scout.search([], 3000)

    assert findings.best.score >= 10
    assert "divide" in scout.pool.known.banned
    for route in (findings.best, *findings.onward):
        assert_replays(awkward, route)


def test_a_probe_says_what_each_command_does(awkward):
    commands = ["look", "north", "Earn", "take", "stumble", "save", "keep", "x" * 150, "squander"]

    probe = awkward.scout(TROUBLE).probe(awkward.snapshot(), commands, 11)

    assert [(e.command, e.points, e.leads_to, e.fatal) for e in probe.effects] == [
        ("Earn", 5, None, False),
        ("north", 0, "Yard", False),
        ("take", 0, None, False),
        ("squander", -7, None, False),
        ("stumble", 0, None, True),
    ]
    assert probe.idle == {"look", "save", "keep", "x" * 150}
    assert probe.steps <= 11


def test_a_probe_finds_commands_of_its_own(tidewater):
    probe = tidewater.scout(REPERTOIRE).probe(tidewater.snapshot(), [], 150)

    assert any(effect.leads_to for effect in probe.effects)
    assert any(effect.command.startswith("take ") for effect in probe.effects)
    assert probe.steps == 150


def test_a_hang_costs_one_worker(start):
    game = start(AWKWARD)

    probe = game.scout(REPERTOIRE).probe(game.snapshot(), ["loop", "earn"], 20)

    assert probe.effects[0].command == "earn"
    assert "loop" in probe.idle


def test_a_killed_worker_changes_nothing(monkeypatch):
    monkeypatch.setenv("KIBITZ_CORES", "1")
    results = []
    for kill in (False, True):
        with closing(Scout(read_story(AWKWARD), 1, replace(TROUBLE, alone=("earn",)))) as scout:
            scout.search([], 1000)
            if kill:
                os.kill(scout.pool.workers[0].child.process.pid, signal.SIGKILL)
            results.append((scout.search([], 1500), scout.pool.known))

    assert results[0] == results[1]


def test_the_scout_ends_with_its_game(start):
    game = start(AWKWARD)
    scout, snapshot = game.scout(REPERTOIRE), game.snapshot()
    assert game.scout(REPERTOIRE) is scout
    assert not scout.pool.workers
    with pytest.raises(BadGame):
        scout.probe(snapshot[:-1], [], 5)
    scout.probe(snapshot, [], 5)
    (process,) = [worker.child.process for worker in scout.pool.workers]

    game.close()

    assert process.poll() is not None
    with pytest.raises(GameError, match="closed"):
        scout.probe(snapshot, [], 5)


def test_only_the_scouts_own_messages_are_read():
    assert msgpack.decode(msgpack.encode(Report(3)), type=Report) == Report(3)
    with pytest.raises(msgspec.ValidationError):
        msgpack.decode(msgpack.encode({"steps": "os.getcwd"}), type=Report)


def test_the_cores_can_be_set(monkeypatch):
    monkeypatch.delenv("KIBITZ_CORES", raising=False)
    default = usable_cores()
    for setting, cores in (("37", 37), ("0", default), ("many", default)):
        monkeypatch.setenv("KIBITZ_CORES", setting)
        assert usable_cores() == cores
