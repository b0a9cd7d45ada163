"""The path of the real client, through a stand-in for its program."""

import asyncio
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.arena.server import Server
from tests.driving import KIBITZ, kibitz, objects
from tests.games.starcraft import stand_in

PLAY = ("play", "starcraft", "--model", "none", "--json", "--seed", "-5", "--save", "s")
# The table of states in sc2api.proto, for the requests that Kibitz makes.
VALID_IN = {
    "launched": {"create_game": "init_game"},
    "init_game": {"join_game": "in_game"},
    "in_game": {"leave_game": "launched"}
    | dict.fromkeys(
        ("game_info", "observation", "step", "action", "data", "query", "save_replay"), "in_game"
    ),
}


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(tmp_path))
    return stand_in.install(tmp_path, ["Melee/Simple64.SC2Map", "Ladder/AbyssalReefLE.SC2Map"])


def all_gone(folder, seconds=10):
    def lives(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline, pids = time.monotonic() + seconds, [each["pid"] for each in stand_in.launches(folder)]
    while any(map(lives, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(lives, pids))


def test_it_launches_plays_past_unknown_ids_keeps_the_replay_and_leaves_nothing(game, monkeypatch):
    monkeypatch.setenv("STAND_IN", "patched")
    ran = kibitz(
        *PLAY, "--turns", 7, "--map", "abyssal reef", "--level", 9, "--opponent-race", "Zerg"
    )
    assert ran.returncode == 0, ran.stderr
    opening, *_, last = objects(ran.stdout)
    summary = last["summary"]
    assert (summary["game"], summary["release"]) == ("StarCraft II", "Zerg level 9, AbyssalReefLE")
    assert (summary["arena"], summary["result"], summary["orders"]["rejected_by_game"]) == (
        False,
        None,
        0,
    )
    assert opening["turn"] == 1 and "no unit type 9003" in kibitz("show", "s").stdout
    assert Path(summary["replay"]).read_bytes() == stand_in.REPLAY
    (launch,) = stand_in.launches(game)
    assert {"-listen", "-port", "-dataDir", "-tempDir"} <= set(launch["arguments"])
    assert all_gone(game, 0) and not Path(launch["arguments"][-1]).exists()

    state, requests = "launched", stand_in.requests(game)
    for name in (request.WhichOneof("request") for request in requests):
        state = state if name in ("ping", "quit", "available_maps") else VALID_IN[state][name]
    create = next(each.create_game for each in requests if each.HasField("create_game"))
    assert (create.local_map.map_path, create.random_seed) == (
        str(game / "Maps/Ladder/AbyssalReefLE.SC2Map"),
        2**32 - 5,
    )
    assert [(p.type, p.race, p.difficulty) for p in create.player_setup][1] == (
        api.Computer,
        2,
        api.CheatMoney,
    )
    assert {each.step.count for each in requests if each.HasField("step")} == {16}
    assert requests[-1].HasField("quit")


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ("dies", "status 1. It said: The game writes to standard output. No graphics device."),
        ("mute", "Nothing listened"),
    ],
)
def test_a_client_that_does_not_start_is_an_error(game, cli, monkeypatch, fault, why):
    monkeypatch.setenv("STAND_IN", fault)
    monkeypatch.setenv("KIBITZ_SC2_PATIENCE", "1" if fault == "mute" else "60")
    ran = cli(*PLAY)
    assert (ran.status, ran.out) == (1, "")
    assert "StarCraft II did not start" in ran.err and why in ran.err
    assert all_gone(game, 0)


def test_a_crash_is_no_defeat_and_the_match_goes_on_from_its_save(game, cli, monkeypatch):
    monkeypatch.setenv("STAND_IN", "dies:500")
    ran = cli(*PLAY)
    assert (
        ran.status == 1 and "StarCraft II has stopped. Its program ended with status 9" in ran.err
    )
    assert (ran.summary["turns"], ran.summary["result"], ran.summary["done"]) == (2, None, False)
    monkeypatch.setenv("STAND_IN", "fickle")
    ran = cli("resume", "s", "--json", "--turns", 1)
    assert (ran.status, ran.summary["time"]) == (0, "0:30")
    assert "The game has diverged: on replay it answered turn 0 differently" in ran.err
    assert ran.objects[0]["remarks"][0]["kind"] == "diverged"


@pytest.mark.parametrize(
    ("fault", "why", "turns"),
    [
        ("dies:0", "ended with status 9", 0),
        ("dies:action", "ended with status 9", 0),
        ("hangs:300", "It gave no answer for 8 seconds", 1),
    ],
)
def test_a_client_that_dies_leaves_a_save_that_opens(game, cli, monkeypatch, fault, why, turns):
    monkeypatch.setenv("STAND_IN", fault)
    monkeypatch.setenv("KIBITZ_SC2_PATIENCE", "8" if "hangs" in fault else "60")
    ran = cli(*PLAY)
    assert (ran.status, why in ran.err, ran.summary["turns"]) == (1, True, turns), ran.err
    assert all_gone(game, 0) and cli("show", "s").status == 0
    monkeypatch.setenv("STAND_IN", "dies:join_game")
    monkeypatch.delenv("KIBITZ_SC2_PATIENCE")
    ran = cli("resume", "s", "--json")
    assert ran.status == 1 and "It was loading the map Simple64" in ran.err
    monkeypatch.delenv("STAND_IN")
    ran = cli("resume", "s", "--json", "--turns", 1)
    assert (ran.status, ran.summary["turns"], "diverged" in ran.err) == (0, turns + 1, False)


def test_an_exception_at_the_start_is_an_error_and_no_defeat(game, cli, monkeypatch):
    monkeypatch.setenv("STAND_IN", "garbled")
    ran = cli(*PLAY)
    assert (ran.status, ran.out) == (1, "")
    assert "The match could not go on" in ran.err and all_gone(game, 0)


def test_it_listens_where_wsl_says_and_leaves_the_rest_of_wine_alone(game, cli, monkeypatch):
    (game / "wineserver").write_text(f"#!/bin/sh\n: > '{game}/killed'\n")
    (game / "wineserver").chmod(0o755)
    monkeypatch.setenv("PATH", str(game), prepend=":")
    monkeypatch.setenv("SC2CLIENTHOST", "localhost")
    monkeypatch.setenv("SC2SERVERHOST", "127.0.0.1")
    assert cli(*PLAY, "--turns", 1).status == 0
    assert stand_in.launches(game)[0]["arguments"][:2] == ["-listen", "127.0.0.1"]
    assert not (game / "killed").exists()


def test_a_client_that_will_not_go_is_ended_even_if_kibitz_is_killed(game, monkeypatch):
    monkeypatch.setenv("STAND_IN", "stubborn")
    with subprocess.Popen(
        [*KIBITZ, *PLAY], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert b'"turn": 1' in process.stdout.readline()
        process.kill()
    assert all_gone(game, 20)


@pytest.mark.parametrize(
    ("patch", "growth"), [("", "12 workers grew to 16"), ("5.0.16", "8 workers grew to 12")]
)
def test_the_doctor_plays_a_minute_on_the_install(game, cli, monkeypatch, patch, growth):
    monkeypatch.setenv("STAND_IN", patch)
    ran = cli("doctor", "--starcraft", "--json")
    found = {each["topic"]: each for each in ran.objects}
    assert list(found) == ["StarCraft", "Launch", "Data", "Match", "Replay", "Rewind"]
    assert [topic for topic, each in found.items() if each["status"] != "ok"] == ["Data"]
    assert growth in found["Match"]["detail"] and "dark templar" in found["Data"]["fix"]
    assert ran.status == 0


async def test_a_running_client_is_attached_to_and_left_running():
    server = Server()
    async with server.listening() as address:
        ran = await asyncio.to_thread(
            kibitz, *PLAY, "--turns", 1, "--sc2-url", address, "--map", "arena"
        )
        assert objects(ran.stdout)[-1]["summary"]["time"] == "0:10"
        assert server.handler.status == api.launched
    ran = kibitz("resume", "s", "--json")
    assert ran.returncode == 1 and "Cannot reach StarCraft II" in ran.stderr


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (("--map", "Acropolis"), "There is no map 'Acropolis'. There are: AbyssalReefLE, Simple64"),
        (("--level", 11), "levels 1 to 10"),
        (("--arena", "--level", 11), "levels 1 to 10"),
        (("--arena", "--opponent-race", "zerg"), "only Protoss"),
        (("--arena", "--map", "Simple64"), "one map"),
        (("--opponent-race", "xel"), "protoss, terran, zerg, random"),
        (("--aids", "scout"), "no scout aid"),
        (("--agent", "window"), "no agent 'window'"),
        (("--playbook", "adventurer"), "it is for adventure"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_launched(game, cli, flags, why):
    ran = cli(*PLAY, *flags)
    assert (ran.status, why in ran.err, (game / "launches").exists()) == (2, True, False), ran.err


def test_sc2path_must_hold_a_game_and_its_maps_are_listed(game, cli, monkeypatch):
    assert "AbyssalReefLE" in cli("games", "maps").out
    monkeypatch.setenv("SC2PATH", str(game / "Maps"))
    ran = cli(*PLAY)
    assert ran.status == 2 and "No StarCraft II there" in ran.err
