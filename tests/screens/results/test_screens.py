from pathlib import Path

import pytest

from kibitz.app.bench.folder import read_bench, record, write_plan
from kibitz.saves.listing import list_saves
from kibitz.screens.results import bench as bench_screen
from kibitz.screens.results.benches import BenchesScreen
from kibitz.screens.results.runs import Result
from tests.benches import bench_of, run_of, scored
from tests.screens.piloting import opened


@pytest.fixture
def played(cli):
    return cli("bench", "--name", "first", "--seeds", 1, "--turns", 30, "--json").objects[0]


async def test_a_run_opens_from_home_and_debugging_it_changes_only_a_copy(ollama, played, home):
    save = Path(played["path"])
    before, result = save.read_bytes(), next(iter(read_bench(save.parents[1]).results.values()))
    async with opened() as window:
        await window.see("The Tidewater Light")
        await window.press("b")
        await window.see("1 of 1 runs")
        await window.press("enter")
        await window.see("best score by turn")
        await window.press("enter", "enter")
        await window.see(f"turn {result.best_turn} of ")
        await window.press("q")
        await window.see("━━ seed 1")
        await window.press("d")
        await window.see("paused")
        await window.press("t", *"zz", "enter")
        await window.see("> zz")
        await window.press("escape", "q")
        await window.see("━━ seed 1")
        await window.press("q", "q")
        await window.see("tidewater-bench-seed1-1")
    assert [each.turns for each in list_saves(home / "saves")] == [31]
    assert save.read_bytes() == before


async def test_the_screen_follows_a_running_bench_and_shows_outside_text_as_it_is(
    home, monkeypatch
):
    monkeypatch.setattr(bench_screen, "POLL_SECONDS", 0.05)
    control, model = run_of("[/x]"), run_of("[/x]", "[b]ig")
    bench = bench_of({control: None, model: None}, home / "benches/b")
    write_plan(bench, {}, fresh=False)
    stored = read_bench(bench.folder)
    async with opened(direct=lambda launcher: bench_screen.BenchScreen(launcher, stored)) as window:
        await window.see("No run of this has finished")
        record(bench, control, scored(37))
        record(bench, model, Result(error="It said [/no]."))
        await window.see("37.0")
        await window.press("down", "enter")
        await window.see("It said [/no].")
        assert "[/x]  [b]ig" in window.text
        await window.press("enter")
        await window.see("This run has no save")
        await window.pilot.resize_terminal(20, 6)
        await window.pilot.resize_terminal(200, 60)
        await window.see("RANGE")


async def test_a_damaged_bench_is_listed_and_explained(home):
    (home / "benches/torn").mkdir(parents=True)
    (home / "benches/torn/bench.json").write_text('{"format": 1, "ru')
    async with opened(direct=BenchesScreen) as window:
        await window.see("unreadable")
        await window.press("enter")
        await window.see("Cannot read the bench")
