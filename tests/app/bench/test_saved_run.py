from dataclasses import replace

import pytest

from kibitz.agents.runner import commands, events
from kibitz.app.bench.saved_run import Spent, curve_of, resume_point, start_clock
from kibitz.saves.save import Save
from tests.benches import run_of
from tests.driving import WALKTHROUGH, new_game, running

RUN = run_of(aids=("state",), seconds=60)


@pytest.fixture
async def half_played(home):
    """Two turns, of which the last came 7 seconds into a run that began with 20 spent."""
    async with running(new_game(home, model="none")) as driver:
        await driver.step(2)
    with Save.write(driver.opened.save) as save:
        start_clock(save, Spent(0, 20), "code")
        save.store.run(
            "UPDATE turns SET created = ?", [save.store.meta("bench_sitting")["began"] + 7]
        )
    return save.path


def test_a_timed_run_goes_on_with_the_time_that_it_had_left(half_played):
    assert resume_point(half_played, RUN, "code") == Spent(2, pytest.approx(27))


@pytest.mark.parametrize("change", ["scout", "code", "person", "damage"])
def test_a_run_starts_again_where_going_on_would_bend_its_score(half_played, cli, tmp_path, change):
    run = replace(RUN, player=replace(RUN.player, aids=("state", "scout")))
    if change == "person":
        (tmp_path / "c").write_text("look")
        assert cli("resume", half_played, "--headless", "--commands", tmp_path / "c").status == 0
    elif change == "damage":
        half_played.write_bytes(b"junk" * 999)
    code = "other" if change == "code" else "code"
    assert resume_point(half_played, run if change == "scout" else RUN, code) is None
    assert not half_played.exists()


async def test_turns_count_in_the_order_played_across_branches(home):
    async with running(new_game(home, model="none")) as driver:
        for command in WALKTHROUGH:
            if (turn := await driver.type(command)).score:
                break
        await driver.do(commands.Rewind(0), events.Opened)
        await driver.type("look", "look")
    at = turn.number
    assert curve_of(driver.opened.save) == ((0, 0), (at, turn.score), (at + 1, 0))
