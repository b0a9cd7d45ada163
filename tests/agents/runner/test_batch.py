"""Quick turns are stored together, and none is reported before it is on disk."""

import pytest

from kibitz.agents.runner import batch, commands, events
from kibitz.agents.runner.plan import Plan
from kibitz.agents.runner.runner import Runner
from kibitz.core.errors import StorageError
from kibitz.saves.report import turn_object
from kibitz.saves.save import Save
from kibitz.saves.store import Store
from tests.driving import new_game


def head_on_disk(path):
    with Save.read(path) as save:
        return save.timeline.branches.current().head


async def play(home, name, plan, **options):
    """The turns reported, each with the last that another reader could see by then."""
    heard, failures = [], []

    def hear(event):
        if isinstance(event, events.Played):
            heard.append((event.turn, head_on_disk(home / f"saves/{name}.db")))
        elif isinstance(event, events.Finished | events.Failed):
            failures.extend([event] * isinstance(event, events.Failed))
            runner.send(commands.Stop())

    runner = Runner(new_game(home, name, model="none", **options), plan, None, hear)
    summary = await runner.run()
    return heard, failures, summary


@pytest.fixture(autouse=True)
def _long_batches(monkeypatch):
    monkeypatch.setattr(batch, "SECONDS", 60)


async def test_turns_are_stored_together_and_are_the_same_turns(home):
    together, _, _ = await play(home, "a", Plan(turns=40, batched=True))
    apart, _, _ = await play(home / "other", "a", Plan(turns=40))

    assert [stored for _, stored in together] == [40] * 40
    assert [stored for _, stored in apart] == list(range(1, 41))
    assert [turn_object(turn) for turn, _ in together] == [turn_object(turn) for turn, _ in apart]


async def test_a_batch_ends_when_its_time_is_up(home, monkeypatch):
    monkeypatch.setattr(batch, "SECONDS", 0.004)

    heard, _, _ = await play(home, "a", Plan(turns=60, batched=True))

    assert all(turn.number <= stored for turn, stored in heard)
    assert len({stored for _, stored in heard}) > 2


async def test_a_breakpoint_stops_a_batch_at_its_turn(home):
    heard, _, summary = await play(home, "a", Plan(turns=40, breakpoints=["turn:7"], batched=True))

    assert (len(heard), summary["branch_turns"]) == (7, 7)


@pytest.mark.parametrize(("failing", "kept"), [("COMMIT", 0), ("UPDATE branches SET head", 4)])
async def test_when_the_disk_fails_only_what_is_stored_is_reported(
    home, monkeypatch, failing, kept
):
    run, turns = Store.run, []

    def unreliable(store, sql, values=()):
        turns.extend([sql] * sql.startswith("UPDATE branches SET head"))
        if len(turns) > 5 and sql.startswith(failing):
            raise StorageError("The disk is full", "Free some space.")
        return run(store, sql, values)

    monkeypatch.setattr(Store, "run", unreliable)

    heard, failures, summary = await play(home, "a", Plan(turns=10, batched=True))

    assert [failure.problem.title for failure in failures] == ["The disk is full"]
    assert len(heard) == summary["branch_turns"] == head_on_disk(home / "saves/a.db") == kept
