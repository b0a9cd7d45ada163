"""What a run costs on a local Ray cluster of two nodes, beside the same bench with no cluster."""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import pytest

from kibitz.app.cli import main as kibitz
from tests.local_cluster import two_nodes


def timed(home, name, runs, turns, *flags):
    """Seconds by the clock, and of this process, which is the one that all results go through."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_SELF)[:2])

    words = [f"--name={name}", f"--seeds={runs}", f"--turns={turns}", f"--json={home}/{name}.json"]
    began, before = time.perf_counter(), used()
    assert kibitz(["bench", *words, *flags]) == 0
    return time.perf_counter() - began, used() - before


def per_run(home, name, runs, turns, *flags):
    """A bench of two runs is taken off, and with it the cost of starting."""
    few, many = (timed(home, f"{name}-{n}", n, turns, *flags) for n in (2, runs + 2))
    clock, own = ((b - a) / runs for a, b in zip(few, many, strict=True))
    size = sum(f.stat().st_size for f in Path(home).glob(f"benches/{name}-2/runs/*")) / 2
    return (
        f"{name}: {2 * clock:.2f} s a run on each of two cores, {1000 * own:.0f} ms of it in the "
        f"bench's own process, {size / 1000:.0f} KB; a bench of two runs takes {few[0]:.1f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--turns", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("KIBITZ_HOME", home)
        size = arguments.runs, arguments.turns
        timed(home, "warm", 1, 1)
        lines = [per_run(home, "local", *size, "--jobs=2")]
        with two_nodes() as (cluster, _):
            timed(home, "warm-ray", 2, 1, f"--ray={cluster.address}")
            lines.append(per_run(home, "ray", *size, f"--ray={cluster.address}"))
    print("\n".join(lines))


if __name__ == "__main__":
    main()
