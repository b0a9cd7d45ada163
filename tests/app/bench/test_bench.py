import csv
import json
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from kibitz.app.bench import folder
from tests.benches import scored
from tests.driving import KIBITZ, prompt_of, reply
from tests.fake_ollama import Stall, Status

WITH_MODEL = ("bench", "--agent=guide", "--model=fake", "--seeds=1", "--turns=5", "--memory=game")
GUIDE = "## Guide\n- Gulls lie.\n"


def test_runs_are_ordinary_saves_apart_from_the_users_and_repeat_exactly(cli, home, tmp_path):
    ran = cli("bench", "--seeds", 2, "--turns", 30, "-j", 2, "--json", "--csv", tmp_path / "o.csv")
    runs = sorted(ran.objects[:-1], key=lambda run: run["seed"])
    assert ran.status == 0
    assert "2/2 tidewater" in ran.err
    assert ran.summary["table"][0]["mean"] == sum(run["best_score"] for run in runs) / 2 > 0
    written = csv.DictReader((tmp_path / "o.csv").read_text().splitlines())
    assert [int(row["best_score"]) for row in written] == [run["best_score"] for run in runs]
    stored = json.loads(Path(ran.summary["path"], "results.json").read_text())
    assert stored["runs"] == runs
    assert cli("results", ran.summary["bench"], "--json").objects == [*runs, ran.objects[-1]]
    assert "2 of 2 runs" in cli("results").out
    assert cli("verify", runs[1]["path"]).status == 0
    assert (cli("saves", "--json").objects, (home / "memory").exists()) == ([], False)
    alone = cli("play", "--json", "--model", "none", "--seed", 2, "--turns", 30)
    assert cli("show", runs[1]["path"], "--json").objects == alone.objects[:-1]


def test_a_named_bench_grows_but_never_mixes_settings_or_code(cli, monkeypatch):
    played, code = [], folder.code_digest()

    def play(executor, bench, tell):
        for run in bench.runs:
            if run.name not in bench.results:
                played.append((run.seed, run.budget.turns))
                folder.record(bench, run, replace(scored(1), code=code))

    def bench(*flags):
        return cli("bench", "--name", "b", "--json", "--turns", 1, "--seeds", 1, *flags)

    monkeypatch.setattr("kibitz.app.bench.executor.Executor.play", play)
    assert bench().status == bench("--seed", 2).status == 0
    changed = bench("--seed", 2, "--turns", 2)
    assert (changed.status, "settings have changed" in changed.err) == (2, True)
    monkeypatch.setattr(folder, "code_digest", lambda: "edited")
    assert "Kibitz has changed" in bench("--seed", 2).err
    fresh = bench("--fresh")
    assert "other code played 1 of its runs" in fresh.err
    assert played == [(1, 1), (2, 1), (1, 1)]
    assert len(list(Path(fresh.summary["path"], "runs").iterdir())) == 1


@contextmanager
def stalled(ollama, requests):
    """A bench in a process of its own, once it waits for that request's answer."""
    command = [*KIBITZ, *WITH_MODEL, "-j", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while len(ollama.requests) < requests:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            family = psutil.Process(process.pid).children(recursive=True)
            assert family[0].environ()["KIBITZ_CORES"].isdigit()
            yield process
        finally:
            process.kill()
    deadline = time.monotonic() + 30
    while left := [each for each in family if lives(each)]:
        assert time.monotonic() < deadline, left
        time.sleep(0.02)


def lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_same_command_goes_on_after_a_kill_ctrl_c_and_a_failure(cli, ollama, home):
    memory = home / "memory/tidewater/memory.md"
    memory.parent.mkdir(parents=True)
    memory.write_text(GUIDE)
    gone = Status(404, "model 'fake' not found")
    ollama.script.extend([reply("north"), Stall(), reply("west"), Stall(), gone])
    with stalled(ollama, 2):
        second = cli(*WITH_MODEL)
        assert (second.status, "That bench is running" in second.err) == (2, True)
    with stalled(ollama, 4) as process:
        process.send_signal(signal.SIGINT)
        assert ("Interrupted" in process.stderr.read(), process.wait()) == (True, 1)

    failed = cli(*WITH_MODEL, "--json")
    assert (failed.status, failed.summary["finished"], failed.summary["failed"]) == (1, 1, 1)
    assert "model fake, aids state, memory game, seed 1: failed." in failed.err

    ran = cli(*WITH_MODEL, "--json")
    control, run, _ = ran.objects
    assert (ran.status, control in failed.objects, run["model_share"]) == (0, True, 1)
    actions = [turn["action"] for turn in cli("show", run["path"], "--json").objects]
    assert (actions[:2], len(actions), len(ollama.requests)) == (["north", "west"], 5, 8)
    assert "Gulls lie." in prompt_of(ollama.requests[-1])
    assert [(each, each.read_text()) for each in memory.parent.iterdir()] == [(memory, GUIDE)]
