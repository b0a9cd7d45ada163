import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.driving import ROOT, objects

CONTROL = ("--json", "--model", "none")
STORY = ROOT / "games/adventure/stories/tidewater-r1.z5"
OTHER_STORY = ROOT / "tests/games/adventure/stories/awkward.z5"


@pytest.fixture
def save(cli, home, tmp_path):
    """Eight turns on a copy of the bundled story."""
    shutil.copy(STORY, tmp_path / "story.z5")
    cli("play", tmp_path / "story.z5", *CONTROL, "--seed", 1, "--turns", 8, "--save", "s")
    return home / "saves/s.db"


def change(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(sql)


def test_fork_makes_a_current_branch_and_keeps_the_old_future(cli, save):
    before = cli("show", "s", "--json").objects
    assert cli("fork", "s", "--at", 3, "--name", "hot").status == 0
    again = cli("resume", "s", *CONTROL, "--turns", 2, "--aids", "rewind,state").objects[:-1]
    assert [turn["observation"] for turn in again] == [t["observation"] for t in before[3:5]]
    assert cli("show", "s", "--json").objects == before[:3] + again
    assert cli("show", "s", "--json", "--branch", "main").objects == before
    assert [tuple(each.values()) for each in cli("branches", "s", "--json").objects] == [
        ("main", None, None, 8, before[-1]["score"], False),
        ("hot", "main", 3, 5, before[4]["score"], True),
    ]
    found = cli("compare", "s", "main", "--json").objects[0]
    assert (found["last_shared"], found["differences"]) == (
        3,
        {"aids": ["-state", "+rewind, state"]},
    )
    assert "They part after turn 3" in cli("compare", "s", "main", "hot").out
    assert "└ warm" in cli("branches", "s", "--rename", "hot", "warm").out
    assert cli("resume", "s", *CONTROL, "--branch", "main", "--turns", 1).summary["turns"] == 9


def test_verify_names_the_first_turn_that_differs(cli, save):
    assert cli("verify", "s", "--json").objects == [{"branch": "main", "turns": 8, "same": True}]
    change(save, "UPDATE turns SET observation = 'Something else.' WHERE number IN (4, 6)")
    ran = cli("verify", "s")
    assert ran.status == 1
    assert "differently at turn 4" in ran.out and "Something else." in ran.out
    assert cli("verify", "s", "--json", "--story", OTHER_STORY).objects[0]["turn"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fork", "s", "--at", 9], "no turn 9"),
        (["fork", "s", "--at", -1], "no turn -1"),
        (["fork", "s", "--at", 10**30], "no turn 1000"),
        (["fork", "s", "--at", 1, "--name", "main"], "already exists"),
        (["fork", "s", "--at", 1, "--name", "a\nb"], "one line"),
        (["fork", "s", "--at", 1, "--branch", "mian"], "Did you mean main"),
        (["branches", "s", "--rename", "x", "y"], "no branch 'x'"),
        (["compare", "s", "x"], "no branch 'x'"),
        (["export", "s", "--branch", "x"], "no branch 'x'"),
        (["replay", "s", "--at", 99], "no turn 99"),
        (["resume", "s", *CONTROL, "--branch", "x"], "no branch 'x'"),
        (["resume", "s", *CONTROL, "--break", "turn:x"], "needs a number"),
        (["resume", "s", *CONTROL, "--story", OTHER_STORY], "changed"),
    ],
)
def test_bad_input_names_the_cause_and_leaves_the_file_untouched(cli, save, arguments, cause):
    before = save.read_bytes()
    ran = cli(*arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert save.read_bytes() == before


def test_a_story_that_has_moved_or_changed_is_named_and_can_be_pointed_to(cli, save, tmp_path):
    before = save.read_bytes()
    moved = (tmp_path / "story.z5").rename(tmp_path / "moved.z5")
    for command in (["verify", "s"], ["resume", "s", *CONTROL, "--turns", 1]):
        ran = cli(*command)
        assert (ran.status, "story.z5" in ran.err, "--story" in ran.err) == (2, True, True), ran.err
    assert cli("export", "s").status == 0
    shutil.copy(OTHER_STORY, tmp_path / "story.z5")
    assert "changed" in cli("verify", "s").err
    assert save.read_bytes() == before
    assert cli("resume", "s", *CONTROL, "--turns", 1, "--story", moved).summary["turns"] == 9
    assert cli("verify", "s").status == 0


def test_a_save_alone_opens_on_another_machine(cli, save, tmp_path, monkeypatch):
    copy = shutil.copy(save, tmp_path / "copy.db")
    (tmp_path / "stories").mkdir()
    (tmp_path / "story.z5").rename(tmp_path / "stories/any name.z5")
    monkeypatch.setenv("KIBITZ_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("KIBITZ_STORIES", str(tmp_path / "stories"))
    assert cli("resume", copy, *CONTROL, "--turns", 2).summary["turns"] == 10


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM turns WHERE number = 7",
        "UPDATE turns SET details = '{' WHERE number = 8",
        "UPDATE turns SET details = '[]'",
        "UPDATE branches SET parent = id",
        "UPDATE branches SET head = 'x'",
        "DELETE FROM meta",
        "DROP TABLE turns",
        None,
    ],
)
@pytest.mark.parametrize("command", [["verify"], ["export"], ["export", "--format", "html"]])
def test_a_damaged_save_is_called_damaged_and_left_alone(cli, save, damage, command):
    if damage:
        change(save, damage)
    else:
        save.write_bytes(save.read_bytes()[:20_000])
    before = save.read_bytes()
    ran = cli(command[0], "s", *command[1:])
    assert (ran.status, "damaged" in ran.err) == (2, True), ran.err
    assert save.read_bytes() == before


def test_jsonl_is_what_show_prints_and_the_ending_picks_the_format(cli, save, tmp_path):
    cli("export", "s", "-o", tmp_path / "run.jsonl")
    assert objects((tmp_path / "run.jsonl").read_text()) == cli("show", "s", "--json").objects
    assert "part of the save" in cli("export", "s", "-o", save).err


def test_an_export_replaces_a_file_only_when_told_to(cli, save, tmp_path):
    story = tmp_path / "story.z5"
    ran = cli("export", "s", "-o", story)
    assert (ran.status, "--force" in ran.err) == (2, True)
    assert story.read_bytes() == STORY.read_bytes()
    assert cli("export", "s", "-o", story, "--force").status == 0
    assert story.read_text().startswith("# ")
    assert "part of the save" in cli("export", "s", "-o", save, "--force").err


def test_a_comparison_says_what_is_not_there_to_compare_and_what_was_pinned_later(cli, save):
    assert "the same branch" in cli("compare", "s", "main").out
    cli("fork", "s", "--at", 3, "--name", "g")
    assert "g has no turns of its own" in cli("compare", "s", "main").out
    cli("resume", "s", *CONTROL, "--turns", 1)
    memory = save.with_suffix(".memory.md")
    memory.write_text(memory.read_text().replace("## Pinned\n", "## Pinned\nMind the tide.\n"))
    cli("resume", "s", *CONTROL, "--turns", 1)
    assert "the same actions up to turn 5" in cli("compare", "s", "main").out
    found = cli("compare", "s", "main", "--json").objects[0]
    assert found["differences"] == {"pinned now": ["+Mind the tide."]}
