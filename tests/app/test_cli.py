import os
import random
import resource
import signal
import subprocess
import sys
import time

import pytest

from kibitz.app import headless
from tests.driving import KIBITZ, WALKTHROUGH, kibitz, objects
from tests.fake_ollama import Die, Stall
from tests.forms import every_form
from tests.stories import suite_story

CONTROL = ("--json", "--model", "none", "--seed", "1")


def test_json_has_a_line_for_each_turn_and_then_the_summary(cli, ollama):
    ran = cli(
        "play", "--headless", "--json", "--model=fake", "--lead=model", "--turns=3", "--save=one"
    )
    *turns, last = ran.objects
    assert ran.status == 0
    assert [(turn["turn"], turn["by"]) for turn in turns] == [
        (1, "model"),
        (2, "model"),
        (3, "model"),
    ]
    assert {"tactic", "reasoning", "action", "observation", "score", "done"} <= set(turns[0])
    expected = {"save": "one", "turns": 3, "max_score": 100, "aids": ["state"], "human_turns": 0}
    expected |= {"prior_memory": False, "model_calls": 3, "score": turns[-1]["score"]}
    assert last["summary"].items() >= expected.items()
    assert 0 < last["summary"]["model_seconds"] <= last["summary"]["seconds"]
    assert cli("show", "one", "--json").objects == turns
    assert [(save["save"], save["turns"]) for save in cli("saves", "--json").objects] == [
        ("one", 3)
    ]
    assert f"> {turns[0]['action']}" in cli("show", last["summary"]["path"]).out


def test_commands_alone_need_no_model_and_can_win(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "not a host")
    (tmp_path / "c").write_text("\n".join(WALKTHROUGH))
    summary = cli("play", "--json", "--commands", tmp_path / "c").summary
    assert (summary["score"], summary["human_turns"], summary["done"]) == (
        100,
        len(WALKTHROUGH),
        True,
    )


def test_zork_ends_at_350_with_its_walkthrough(cli, tmp_path):
    story = suite_story("zork1")
    import jericho

    bindings = jericho.FrotzEnv(str(story)).bindings
    (tmp_path / "c").write_text(bindings["walkthrough"].replace("/", "\n"))
    ran = cli("play", story, "--json", "--commands", tmp_path / "c", "--seed", bindings["seed"])
    assert (ran.summary["score"], ran.summary["max_score"], ran.summary["done"]) == (350, 350, True)


@every_form
def test_every_form_of_a_command_file_plays_the_same(cli, tmp_path, form):
    (tmp_path / "c").write_bytes(form('take lantern\n\n> say "hello"\n  north  \n'))
    turns = cli("play", "--json", "--commands", tmp_path / "c").objects[:-1]
    assert [turn["action"] for turn in turns] == ["take lantern", 'say "hello"', "north"]


def test_resume_counts_on_and_picks_a_model_if_the_save_has_none(cli, ollama, tmp_path):
    (tmp_path / "c").write_text("take lantern")
    cli("play", "--json", "--commands", tmp_path / "c", "--save", "s")
    ran = cli("resume", "s", "--json", "--commands", tmp_path / "c", "--turns=2", "--lead=model")
    assert [(turn["turn"], turn["by"]) for turn in ran.objects[:-1]] == [(2, "human"), (3, "model")]
    assert (ran.summary["human_turns"], ran.summary["model"]) == (2, "fake")
    assert (
        cli("resume", "s", "--json", "--turns", 1, "--model", "none").objects[0]["by"] == "control"
    )


def test_one_seed_gives_one_run(cli):
    def run(seed):
        turns = cli("play", "--json", "--model", "none", "--turns", 40, "--seed", seed).objects
        return turns[:-1]

    assert run(0) == run(0) != run(1)


def test_a_time_budget_ends_the_run_even_in_mid_reply(cli, ollama):
    ollama.script.append(Stall())
    ran = cli("play", "--json", "--model", "fake", "--seconds", 0.3)
    assert (ran.status, ran.summary["turns"], ran.summary["ended"]) == (0, 0, "the time is up")


@pytest.mark.parametrize(("deaths", "status", "turns"), [(2, 0, 3), (3, 1, 1)])
def test_headless_retries_a_little_then_exits_1(cli, ollama, monkeypatch, deaths, status, turns):
    monkeypatch.setattr(headless, "RETRY_AFTER", (0, 0))
    ollama.script.extend([{"action": "north"}, *[Die()] * deaths])
    ran = cli("play", "--json", "--model", "fake", "--lead", "model", "--turns", 3)
    assert (ran.status, ran.summary["turns"]) == (status, turns)
    assert "Trying again" in ran.err


def test_a_named_host_that_is_down_is_an_error_and_starts_nothing(cli, ollama, home):
    ollama.stop()
    ran = cli("play", "--json", "--yes", "--turns", 1)
    assert (ran.status, ran.out, list(home.iterdir())) == (1, "", [])
    assert "host that you named" in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "nowhere.z5", *CONTROL], "nowhere.z5"),
        (["play", "EMPTY", *CONTROL], "empty"),
        (["play", __file__, *CONTROL], "test_cli.py"),
        (["play", "--commands", "nowhere", *CONTROL], "no file nowhere"),
        (["play", "--playbook", "EMPTY", *CONTROL], "line 1"),
        (["play", "--agent", "windw", *CONTROL], "Did you mean window"),
        (["play", "--aids", "oracle", *CONTROL], "oracle"),
        (["play", "--context", "10", *CONTROL], "from 2048"),
        (["play", "--temperature", "nan", *CONTROL], "from 0 to 2"),
        (["play", "--turns", "-1", *CONTROL], "--turns"),
        (["play", "--save", "../out", *CONTROL], "save's name"),
        (["play", "--model", "none"], "needs a terminal"),
        (["resume", "nothing", "--json"], "no save 'nothing'"),
        (["show", "EMPTY"], "not a Kibitz save"),
        (["games", "get", "zork9"], "zork9"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_leaves_no_save(cli, home, tmp_path, arguments, cause):
    (tmp_path / "blank").touch()
    ran = cli(*(tmp_path / "blank" if each == "EMPTY" else each for each in arguments))
    assert (ran.status, ran.out, list(home.glob("saves/*.db"))) == (2, "", [])
    assert cause in ran.err


def test_a_download_without_a_yes_says_its_size_and_does_not_happen(cli, home):
    ran = cli("games", "get", "zork1")
    assert (ran.status, list(home.iterdir())) == (1, [])
    assert "87 KB" in ran.err
    assert "--yes" in ran.err


def test_on_windows_adventures_say_to_use_wsl(cli, monkeypatch):
    from kibitz.games.adventure import libfrotz

    monkeypatch.setattr(libfrotz, "sys", type("sys", (), {"platform": "win32"}))
    assert "WSL" in cli("play", *CONTROL).err
    assert "tidewater" in cli("games").out


def test_an_unexpected_fault_shows_a_traceback_only_with_debug(cli, monkeypatch):
    monkeypatch.setattr("kibitz.app.commands.saves.list_saves", lambda folder: 1 / 0)
    assert cli("saves")[::2] == (
        1,
        "kibitz: Unexpected ZeroDivisionError: division by zero. --debug shows where.\n",
    )
    with pytest.raises(ZeroDivisionError):
        cli("saves", "--debug")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *KIBITZ[1:], "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "kibitz.app.arguments" in imported
    assert not [name for name in ("textual", "ollama", "jericho", "pydantic") if name in imported]


def started(*arguments):
    return subprocess.Popen(
        [*KIBITZ, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )


def test_after_kill_9_a_resume_goes_on_from_the_last_turn_shown(cli):
    rng, shown = random.Random(1), []
    for command in (["play", "--save", "s", *CONTROL], *[["resume", "s", "--json"]] * 3):
        with started(*command) as process:
            output = process.stdout.readline()
            time.sleep(rng.uniform(0, 0.1))
            process.kill()
            output += process.stdout.read()
        shown += objects(output[: output.rindex(b"\n")].decode())
    cli("resume", "s", "--json", "--turns", 2)
    stored = cli("show", "s", "--json").objects
    assert [stored[turn["turn"] - 1] for turn in shown] == shown
    assert stored == cli("play", *CONTROL, "--turns", len(stored)).objects[:-1]


def test_two_copies_run_at_once_but_not_on_one_save(cli):
    with started("play", "--save", "s", *CONTROL) as process:
        process.stdout.readline()
        second_writer = cli("resume", "s", "--json", "--turns", 1)
        other = cli("play", *CONTROL, "--turns", 3)
        reader = cli("show", "s", "--json")
        process.send_signal(signal.SIGINT)
        last = objects(process.stdout.read().decode())[-1]
    assert (second_writer.status, other.status, reader.status) == (2, 0, 0)
    assert "in use" in second_writer.err
    assert last["summary"]["ended"] == "Interrupted"


def test_a_full_disk_exits_1_and_loses_no_turn_that_was_shown(cli):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    ran = kibitz("play", "--save", "s", *CONTROL, preexec_fn=limit)
    *turns, last = objects(ran.stdout)
    assert (ran.returncode, last["summary"]["turns"]) == (1, len(turns))
    assert "disk is full" in ran.stderr
    assert "Traceback" not in ran.stderr
    assert cli("resume", "s", "--json", "--turns", 1).objects[0]["turn"] == len(turns) + 1


def test_nothing_is_written_to_the_current_folder(cli, tmp_path, monkeypatch):
    (tmp_path / "c").write_text("save\nscript\nnorth")
    monkeypatch.chdir(tmp_path)
    assert cli("play", "--json", "--commands", "c").summary["turns"] == 3
    assert os.listdir() == ["c"]  # noqa: PTH208


@pytest.mark.real_ollama
@pytest.mark.timeout(600)
def test_a_real_model_plays_a_few_turns(cli, real_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", real_ollama.url)
    ran = cli(
        "play", "--json", "--model", real_ollama.model, "--lead=model", "--turns=6", "--seed=1"
    )
    assert (ran.status, ran.summary["turns"]) == (0, 6)
    # It may fail at commands of its own, but then it gets the menu alone, and obeys that.
    assert ran.summary["turns_by"].get("model", 0) >= 2
    assert ran.summary["model_calls"] >= 6
