import pytest

from kibitz.agents.problems import Finder
from kibitz.saves.save import Save
from tests.driving import TO_DEATH, WALKTHROUGH, new_game, reply, running
from tests.planted import pacing, play, typed

NONSENSE = ["frob", "take unicorn", "blorple it", "look", "eat the moon", "zork", "quux me"]


def problems(cli, save="s", *words):
    ran = cli("problems", save, "--json", *words)
    assert ran.status == 0, ran.err
    return [tuple(each.values()) for each in ran.objects]


def test_a_healthy_run_has_none(cli, tmp_path):
    typed(cli, tmp_path, WALKTHROUGH)
    play(cli, "--turns=80", save="agent")
    assert problems(cli) == problems(cli, "agent") == []
    assert "No problems in the 80 turns" in cli("problems", "agent").err


def test_a_loop_has_its_turns_and_its_commands(cli, tmp_path):
    typed(cli, tmp_path, ["take lantern", *["north", "south"] * 5, "read letter"])
    text = '10 turns repeated "north", "south", with no gain.'
    assert cli("problems", "s", "--json").objects == [
        {"turn": 2, "last_turn": 11, "kind": "loop", "text": text}
    ]
    assert f"2–11   loop  {text}" in cli("problems", "s").out


def test_going_back_and_forth_twice_is_no_loop(cli, tmp_path):
    typed(cli, tmp_path, ["north", "south"] * 2)
    assert problems(cli) == []


def test_a_long_loop_is_not_also_a_stall(cli, tmp_path):
    pacing(cli, tmp_path, 60)
    assert [each[:3] for each in problems(cli)] == [(1, 60, "loop")]


def test_a_stall(cli, tmp_path):
    verbs, nouns = (
        ["touch", "smell", "push", "pull", "rub", "kiss"],
        "post cobbles fog sea letter me lantern",
    )
    typed(cli, tmp_path, [f"{verb} {noun}" for verb in verbs for noun in nouns.split()])
    text = "For 42 turns no point was won and no new place was found, mostly at Causeway."
    assert problems(cli) == [(1, 42, "stall", text)]


@pytest.mark.parametrize(
    ("commands", "found"),
    [
        (TO_DEATH, (5, 5, "death", 'after "east"')),
        (NONSENSE, (1, 7, "refused", '6 of 7 commands were refused, starting with "frob": That')),
    ],
)
def test_deaths_and_refusals(cli, tmp_path, commands, found):
    typed(cli, tmp_path, [*commands, "restart"])
    ((*where, text),) = problems(cli)
    assert tuple(where) == found[:3]
    assert found[3] in text


def test_lost_points_in_any_program(cli, tmp_path):
    program = "sh -c 'echo Score 0; while read line; do echo Score $line; done'"
    typed(
        cli,
        tmp_path,
        ["5", "9", "2", "3"],
        "--exec",
        program,
        r"--score=Score (\d+)",
        "--quiet=0.1",
    )
    assert problems(cli) == [(3, 3, "lost_points", '"2" lost 7 points.')]


def test_a_run_of_fallbacks_names_the_fault(cli, ollama):
    ollama.script.extend([reply("take lantern"), *["junk"] * 6, reply("north")])
    play(cli, "--lead=model", "--turns=4", model="fake")
    ((*where, text),) = problems(cli)
    assert where == [2, 4, "fallback"]
    assert text.startswith("Code decided 3 turns because the model's replies were unusable, st")


@pytest.mark.parametrize(
    ("note", "turns", "words"),
    [
        ("eat the unicorn", 1, 'The note "eat the unicorn" was not understood'),
        ("eat post", 12, 'The order "eat post" failed: '),
        (", ".join(TO_DEATH), 5, 'failed: "east" was fatal.'),
    ],
)
async def test_an_order_that_failed(home, note, turns, words):
    async with running(new_game(home, model="none")) as run:
        await run.edit_memory(pinned=note)
        await run.step(turns)
    with Save.read(home / "saves/s.db") as save:
        found = Finder().problems(save, save.timeline.branches.current())
    (failed,) = (each for each in found if each.kind == "order")
    assert words in failed.text
    assert 1 <= failed.turn <= turns


def test_each_branch_has_its_own_and_one_finder_serves_them_all(cli, home, tmp_path):
    typed(cli, tmp_path, TO_DEATH)
    cli("fork", "s", "--at=1", "--name=other")
    (file := tmp_path / "more.txt").write_text("look\n" * 6)
    cli("resume", "s", "--commands", file, "--json")
    finder = Finder()
    with Save.read(home / "saves/s.db") as save:
        for name, kinds in (("other", ["loop"]), ("main", ["death"]), ("other", ["loop"])):
            found = finder.problems(save, save.timeline.branches.named(name))
            assert [each.kind for each in found] == kinds
    assert problems(cli, "s", "--branch=main")[0][2] == "death"


def test_a_match(cli, tmp_path):
    play(cli, "starcraft", "--arena", "--turns=25", save="good")
    (book := tmp_path / "idle.yaml").write_text(
        "{name: Idle, game: starcraft, start: a, states: {a: {do: Wait.}}}"
    )
    play(cli, "starcraft", "--arena", "--level=7", "--playbook", book)
    assert problems(cli, "good") == []
    found = problems(cli)
    assert "1,500 minerals lay unspent" in found[0][3]
    assert found[-1][2] == "defeat"


def test_a_design(cli):
    words = "level", "design", "--domain=binary", "--model=none", "--seed=1", "--json"
    cli(*words, "--save=good")
    cli(*words, "--save=s", "--target=path=90", "--changes=2", "--no-search", "--steps=20")
    assert problems(cli, "good") == []
    assert {each[2] for each in problems(cli)} in ({"stall"}, {"loop"})


def test_a_village(cli, tmp_path):
    play(cli, "village", "--turns=100", save="good")
    typed(cli, tmp_path, ["say Hello"] * 6, "village")
    assert problems(cli, "good") == []
    assert 'by visitor repeated "say Hello"' in problems(cli)[0][3]
