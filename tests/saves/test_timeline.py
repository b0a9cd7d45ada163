import random
import sqlite3
from dataclasses import replace

import pytest

from kibitz.core.errors import BadInput
from kibitz.saves import schema
from kibitz.saves.memory.text import Memory
from kibitz.saves.save import Save, find_save
from kibitz.saves.state import State
from kibitz.saves.store import Store
from kibitz.saves.turn import Call, Message, Remark, Transition, Turn


def fill(save, count):
    dice, state, stored, parent = random.Random(1), State(), [], None
    snapshot = bytearray(dice.randbytes(5000))
    with save.store.transaction():
        branch = save.timeline.branches.create_first(
            save.versions.add(None, Memory(), "kibitz", "start").id
        )
        for number in range(count):
            snapshot[dice.randrange(5000)] ^= 0xFF
            data = bytes(snapshot) + dice.randbytes(dice.randrange(40))
            state.set(("log",), [*state.get(("log",), ()), number][-7:])
            state.set(("deep", str(number % 5)), {"n": number})
            state.set(("deep", str((number + 2) % 5)), None)
            turn = Turn(
                number,
                "model",
                {"text": f"'; DROP TABLE turns; -- {number}", "score": number, "outcome": ""},
                ({"text": "north", "kind": "command", "args": {}},),
                transitions=(Transition("a", "b", "model", "why"),),
                remarks=(Remark("hint", "é"),),
                memory=1,
            )
            turn = save.timeline.append(branch, turn, data, state, parent=parent)
            state.events.clear()
            parent = turn
            stored.append((turn, data, repr(state.tree)))
    return stored


def test_every_turn_comes_back_with_its_snapshot_and_state(tmp_path):
    with Save.create(tmp_path, "s") as save:
        stored = fill(save, 130)
    with Save.read(tmp_path / "s.db") as save:
        points = save.timeline.restore_points
        assert stored == [
            (turn, points.snapshot(turn.id), repr(points.state(turn.id).tree))
            for turn in save.timeline.turns(save.timeline.branches.current())
        ]


def test_prompts_come_back_exactly_and_share_their_sections(tmp_path):
    messages, calls = [Message("system", "rules " * 200, "rules")], []
    with Save.create(tmp_path, "s") as save:
        for number in range(20):
            messages.append(Message("user", f"turn {number}", "turn"))
            calls.append(Call("decide", "m", tuple(messages), {"a": 1}, {"seed": 3}, f"r{number}"))
            save.timeline.calls.add(1, number, calls[-1])
        assert [save.timeline.calls.of(1, number)[0] for number in range(20)] == calls
        assert save.store.one("SELECT count(*) FROM sections")[0] == 21


def test_a_second_writer_is_refused_but_readers_are_not(tmp_path):
    with Save.create(tmp_path, "s") as save:
        fill(save, 2)
        with pytest.raises(BadInput, match="in use"):
            Save.write(save.path)
        with Save.read(save.path) as reader:
            assert reader.timeline.branches.current().head == 1
    Save.write(save.path).close()


def test_a_save_from_a_newer_kibitz_is_refused_untouched(tmp_path):
    with Save.create(tmp_path, "s") as save:
        save.store.run("PRAGMA user_version = 99")
    before = save.path.read_bytes()
    with pytest.raises(BadInput, match=r"newer Kibitz.*format 99"):
        Save.write(save.path)
    assert save.path.read_bytes() == before


def test_an_older_save_is_migrated_whole_or_not_at_all(tmp_path):
    with Save.create(tmp_path, "s") as save:
        fill(save, 3)

    def add_column(db):
        db.table("turns").add_column("mood", str)

    def fail(db):
        raise sqlite3.OperationalError("broken")

    def later(*more):
        return replace(schema.SAVE, migrations=[*schema.SAVE.migrations, *more])

    with pytest.raises(BadInput):
        Store(save.path, later(add_column, fail))
    Save.read(save.path).close()
    store = Store(save.path, later(add_column))
    assert [tuple(row) for row in store.run("SELECT number, mood FROM turns")] == [
        (number, None) for number in range(3)
    ]
    store.close()


@pytest.mark.parametrize("content", [b"", b"hello" * 500, b"SQLite format 3\0" + b"\1" * 4000])
def test_a_file_that_is_no_save_is_refused_untouched(tmp_path, content):
    (tmp_path / "s.db").write_bytes(content)
    with pytest.raises(BadInput, match="damaged or is not a Kibitz save"):
        Save.write(tmp_path / "s.db")
    assert (tmp_path / "s.db").read_bytes() == content


@pytest.mark.parametrize("name", ["../x", "a/b", "", ".hidden", "x" * 81, "a\nb"])
def test_a_name_cannot_lead_out_of_the_folder(tmp_path, name):
    with pytest.raises(BadInput, match="cannot be a save's name"):
        Save.create(tmp_path, name)


def test_a_name_is_taken_only_by_a_save_that_began(tmp_path):
    Save.create(tmp_path, "s").close()
    with Save.create(tmp_path, "s") as save:
        fill(save, 1)
    with pytest.raises(BadInput, match="already exists"):
        Save.create(tmp_path, "s")


def test_a_misspelt_save_gets_a_suggestion(tmp_path):
    Save.create(tmp_path, "zork-night").close()
    with pytest.raises(BadInput, match="Did you mean zork-night"):
        find_save(tmp_path, "zork-nigt")
