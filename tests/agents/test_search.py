import json

import pytest

from tests.driving import new_game, reply, running
from tests.fake_ollama import Say
from tests.planted import play, typed


def hits(cli, *words):
    return [tuple(each.values())[:4] for each in cli("search", *words, "--json").objects]


def test_turns_of_every_save_and_branch(cli, home, tmp_path):
    typed(cli, tmp_path, ["north", "xyzzy"], save="one")
    cli("fork", "one", "--at=1", "--name=other")
    (file := tmp_path / "more.txt").write_text("look\nXYZZY")
    cli("resume", "one", "--commands", file, "--json")
    typed(cli, tmp_path, ["xyzzy"], save="two")
    (home / "saves/broken.db").write_text("not a save")
    assert hits(cli, "xyzzy") == [
        ("two", "main", 1, "action"),
        ("one", "main", 2, "action"),
        ("one", "other", 3, "action"),
    ]
    assert hits(cli, "xyzzy", "--save=one", "--limit=1") == [("one", "main", 2, "action")]
    ran = cli("search", "xyzzy")
    assert (ran.status, "broken.db is damaged" in ran.err) == (0, True)
    assert "kibitz replay two --branch main --at 1" in ran.err


@pytest.mark.parametrize(
    ("text", "turn", "where"),
    [
        ("ÉCLAIR", 1, "reasoning"),
        ("e\u0301clair", 1, "reasoning"),
        ("it’s  100%_", 1, "reasoning"),
        ("Taken. [The score", 1, "observation"),
        ("pondering", 1, "thinking"),
        ("mind the GAP", 2, "memory"),
        ("not yet played", 2, "memory"),
    ],
)
async def test_where_text_is_found(cli, home, fake, text, turn, where):
    first = json.dumps(reply("take lantern", "An éclair; it's 100%_ so."))
    fake.script.extend([Say(first, thinking="Pondering."), reply("north")])
    async with running(new_game(home, agent="guide"), fake) as run:
        await run.step()
        await run.edit_memory(pinned="Mind the gap")
        await run.step()
        await run.edit_memory(pinned="Mind the gap\nnot yet played")
    assert hits(cli, text) == [("s", "main", turn, where)]


def test_text_is_no_pattern_and_must_be_given(cli):
    play(cli, "--turns=1")
    assert hits(cli, "%") == hits(cli, "t_ke") == hits(cli, "' OR 1=1 --") == []
    assert cli("search", " ").status == 2


def test_a_villagers_mind(cli, home):
    play(cli, "village", "--turns=1")
    with (home / "saves/s.minds/mara.md").open("a") as file:
        file.write("The eels are plotting.\n")
    cli("resume", "s", "--turns=0", "--json")
    (found,) = cli("search", "plotting", "--json").objects
    assert (found["where"], found["text"]) == ("mind", "Mara: The eels are plotting.")
