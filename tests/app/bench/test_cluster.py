import json
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from kibitz.app.bench import remote
from kibitz.app.bench.folder import read_bench
from tests.driving import KIBITZ, ROOT, kibitz, objects
from tests.local_cluster import two_nodes

STORY = ROOT / "games/adventure/stories/tidewater-r1.z5"
FIGURES = ("game", "aids", "seed", "best_score", "turns", "curve", "scout_steps")


def figures(runs):
    return sorted(json.dumps([run[key] for key in FIGURES]) for run in runs)


def test_a_job_holds_all_that_a_run_needs(cli, tmp_path):
    story, memory = shutil.copy(STORY, tmp_path / "mine.z5"), tmp_path / "m.md"
    memory.write_text("## Guide\n- Gulls lie.\n")
    flags = "--playbook=adventurer", "--memory", memory, "--seeds=1", "--turns=20", "--json"
    bench = read_bench(Path(cli("bench", "--games", story, *flags).summary["path"]))
    (run,), content = bench.runs, story.read_bytes()
    order = remote.job_for(bench, run, {"host": None, "patience": None})
    story.unlink()
    shutil.rmtree(bench.folder)
    text, files, _ = remote.play_job(order, content, {})
    (bench.folder / "runs").mkdir(parents=True)
    remote.put_files(bench, run, files)
    theirs, ours = remote.read_result(text, bench, run), bench.results[run.name]
    assert replace(theirs, summary={}) == replace(ours, summary={})
    assert (theirs.summary["path"], theirs.summary["prior_memory"]) == (ours.summary["path"], True)
    story.write_bytes(content)
    assert cli("verify", bench.save(run)).status == 0
    stale = remote.play_job(order.replace(bench.code, "old"), content, {})[0]
    assert "another version of Kibitz" in stale


@pytest.mark.extras
class TestOnRay:
    @pytest.fixture(autouse=True)
    def _needs_ray(self):
        pytest.importorskip("ray", reason="kibitz[cluster] is not installed")

    def test_a_cluster_out_of_reach_says_what_to_do(self, cli):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            for address in (f"127.0.0.1:{unused.getsockname()[1]}", "head", "http://a:1"):
                assert "ray start --head" in cli("bench", "--ray", address).err

    @pytest.mark.timeout(600)
    def test_results_equal_local_ones_though_a_worker_and_a_node_are_killed(self, cli, tmp_path):
        flags = "bench", "--games", shutil.copy(STORY, tmp_path / "mine.z5"), "--json", "--seeds=3"
        flags += "--aids=state", "--aids=state,rewind,scout", "--scout-steps=1000", "--turns=40"
        local = objects(kibitz(*flags, "--name=here").stdout)[:-1]
        with two_nodes() as (cluster, nodes):
            command = [*KIBITZ, *map(str, flags), "--name=there", "--ray", cluster.address]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            with subprocess.Popen(command, **pipes) as bench:
                first = bench.stdout.readline()
                at_work(nodes[0]).kill()
                at_work(nodes[1])
                cluster.remove_node(nodes[1], allow_graceful=False)
                out, err = bench.stdout.read(), bench.stderr.read()
        *remote, summary = objects(first + out)
        assert (bench.returncode, summary["summary"]["finished"]) == (0, 6), err
        assert err.count("It is tried again") >= 2
        assert figures(remote) == figures(local)
        for run in remote[:2]:
            assert cli("verify", run["path"]).status == 0
            assert cli("fork", run["path"], "--at", 1).status == 0


def at_work(node):
    """Ray's process for the run that this node is playing."""
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    for _ in range(3000):
        for each in raylet.children(recursive=True):
            with suppress(psutil.Error):
                if "kibitz.app.bench.worker" in each.cmdline():
                    return each.parent()
        time.sleep(0.02)
    raise AssertionError("the node got no run")
