import os
import signal
import subprocess
import time

import psutil
import pytest

from tests.driving import KIBITZ, WALKTHROUGH, objects
from tests.planted import CURE, PACER, pacing, play, typed

SMALL = "--runs=3", "--turns=15", "--json"


def actions(cli, path, after=0):
    return [each["action"] for each in cli("show", path, "--json").objects[after:]]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_naive_agent_is_worse(cli):
    play(cli, "--turns=5")
    ran = cli("trial", "s", "--at=5", "--runs=10", "--turns=80", "--agent=naive", "--json")
    found = ran.summary
    assert (ran.status, found["verdict"], found["runs"]) == (0, "worse", 10)
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    assert found["difference"] == pytest.approx(found["after"] - found["before"])
    assert len({each["value"] for each in ran.objects[:-1] if each["side"] == "before"}) > 1


def test_a_tiny_change_of_temperature_is_unclear(cli, ollama):
    play(cli, "--turns=2", model="fake")
    ran = cli("trial", "s", *SMALL, "--temperature=0.71")
    assert ran.summary["verdict"] == "unclear"
    assert {0.35, 0.355} <= {each["options"]["temperature"] for each in ollama.requests}


@pytest.mark.parametrize("at", [0, 4, 12])
def test_a_note_cures_a_loop_and_nothing_of_the_users_is_touched(cli, home, tmp_path, at):
    pacing(cli, tmp_path)
    (note := tmp_path / "note.md").write_text(CURE)
    before = files_in(home / "saves"), files_in(home / "memory")
    ran = cli("trial", "s", "--at", at, "--runs=4", "--turns=40", "--json", "--memory", note)
    assert ran.summary["verdict"] == "better"
    assert ran.summary["problems"]["before"] == {"loop": 4}
    assert ran.summary["change"] == f'the note "{CURE}"'
    assert (files_in(home / "saves"), files_in(home / "memory")) == before
    run = next(each for each in ran.objects if each.get("side") == "after")
    assert actions(cli, run["path"])[:at] == actions(cli, "s")[:at]
    assert "south" not in actions(cli, run["path"], at)
    assert cli("verify", run["path"]).status == 0
    assert cli("resume", run["path"], "--turns=1", "--json").summary["branch_turns"] == at + 41
    assert CURE not in next(home.glob("memory/*/memory.md")).read_text()


def test_an_edit_of_the_saves_playbook_file_reaches_only_the_side_that_asks_for_it(cli, tmp_path):
    book = pacing(cli, tmp_path)
    book.write_text(PACER.partition("tree:")[0])
    ran = cli("trial", "s", "--at=2", *SMALL, "--playbook", book)
    assert (ran.summary["before"], ran.summary["after"] > 0) == (0, True)


def test_the_side_without_the_change_has_what_the_next_turn_had(cli, tmp_path):
    """With seed 0 it has the save's own luck too, so it plays what the save did."""
    play(cli, "--turns=6")
    cli("resume", "s", "--agent=naive", "--turns=15", "--json")
    ran = cli("trial", "s", "--at=6", *SMALL, "--seed=0", "--agent=kibitz")
    paths = {(each["side"], each["seed"]): each["path"] for each in ran.objects[:-1]}
    assert actions(cli, paths["before", 0]) == actions(cli, "s")
    assert actions(cli, paths["before", 1]) != actions(cli, "s")


def test_the_final_score_counts_what_the_best_does_not(cli, tmp_path):
    typed(cli, tmp_path, ["take lantern"])
    (file := tmp_path / "loss.txt").write_text("look\nrestart")
    words = "trial", "s", "--runs=3", "--turns=2", "--commands", file
    assert "Best score. Before 3.0, after 3.0" in cli(*words).out
    final = cli(*words, "--measure=final").out
    assert "Final score. Before 3.0, after 0.0" in final
    assert final.endswith("Verdict: worse.\n")


def test_a_note_that_was_not_understood_is_told(cli):
    play(cli, "--turns=2")
    same, why = cli("trial", "s", *SMALL, "--hint=eat the unicorn").summary["notes"]
    assert "did not alter a single command" in same
    assert why.startswith('In 3 of 3 runs: The note "eat the unicorn" was not understood')


def test_a_match_is_judged_by_its_worth_and_says_when_luck_has_no_part(cli):
    play(cli, "starcraft", "--arena", "--turns=3")
    found = cli("trial", "s", "--runs=3", "--turns=12", "--playbook=rush", "--json").summary
    assert (found["measure"], found["exact"]) == ("worth", True)
    assert 25 < found["before"] < 75
    assert "Every seed played the same" in found["notes"][0]


def test_a_design_and_a_village(cli, ollama, tmp_path):
    cli("level", "design", "--domain=binary", "--model=none", "--turns=0", "--json", "--save=d")
    (book := tmp_path / "idle.yaml").write_text(
        "{name: Idle, game: levels, start: a, states: {a: {do: Wait.}}}"
    )
    assert cli("trial", "d", *SMALL, "--playbook", book).summary["verdict"] == "worse"
    play(cli, "village", "--turns=5")
    ran = cli("trial", "s", "--runs=3", "--turns=4", "--model=fake", "--json")
    assert (ran.status, ran.summary["runs"]) == (0, 3)
    assert ollama.requests


def test_a_program_is_tried_from_its_start(cli):
    program = "sh -c 'echo Hello; while read line; do echo You $line; done'"
    play(cli, "--exec", program, "--quiet=0.05", "--turns=2")
    words = "trial", "s", "--runs=3", "--turns=2", "--hint=jump", "--json"
    assert "Start from turn 0" in cli(*words).err
    runs = cli(*words, "--at=0").objects[:-1]
    assert {
        actions(cli, each["path"])[0] == "jump" for each in runs if each["side"] == "after"
    } == {True}


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("--at=4 --agent=naive", "has turns 0 to 3, so no turn 4"),
        ("--at=-1 --agent=naive", "so no turn -1"),
        ("--runs=2 --agent=naive", "Too few runs to judge"),
        ("--turns=0 --agent=naive", "--turns"),
        ("", "Nothing to try"),
        ("--agent=kibitz", "Nothing to try"),
        ("--agent=nobody", "No such agent"),
        ("--agent=naive --playbook=adventurer", "--playbook can have no effect"),
        ("--agent=naive --hint=north", "--hint can have no effect"),
        ("--temperature=0.71", "--temperature can have no effect"),
        ("--playbook=rush", "starcraft"),
        ("--memory=missing.md", "There is no file missing.md"),
        ("--hint=", "The hint is empty"),
        ("--branch=nope --agent=naive", "No such branch"),
    ],
)
def test_bad_input_plays_nothing(cli, home, words, why):
    play(cli, "--turns=3")
    ran = cli("trial", "s", *words.split())
    assert (ran.status, why in ran.err) == (2, True), ran.err
    assert not (home / "trials").exists()


def test_a_game_that_is_won_has_nothing_to_try(cli, tmp_path):
    typed(cli, tmp_path, WALKTHROUGH)
    assert "Nothing is left to play" in cli("trial", "s", "--agent=naive").err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_trial_leaves_no_process_and_reports_what_finished(cli, number):
    play(cli, "--turns=1")
    words = [
        *KIBITZ,
        "trial",
        "s",
        "--runs=500",
        "--turns=30",
        "--agent=naive",
        "--jobs=2",
        "--json",
    ]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as trial:
        lines = [trial.stdout.readline() for _ in range(3)]
        while len(children := psutil.Process(trial.pid).children(recursive=True)) < 3:
            time.sleep(0.02)
        os.kill(trial.pid, number)
        out, err = trial.stdout.read(), trial.stderr.read()
    left = psutil.wait_procs(children, timeout=10)[1]
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
    if number == signal.SIGINT:
        summary = objects("".join([*lines, out]))[-1]["summary"]
        assert (trial.returncode, summary["complete"], summary["runs"] >= 1) == (1, False, True)
        assert "Interrupted after" in err
