import json

import pytest

from kibitz.saves.save import delete_save
from tests.driving import reply
from tests.planted import CURE, PACER, pacing, play

LEAVES = "--at=3", "--name=leaves", "--expect=^(east|west)$", "--turns=30"


def passed(cli, *words):
    ran = cli("case", "run", "--json", *words)
    found = {each["case"]: each["passed"] for each in ran.objects}
    assert ran.status == int(not all(found.values())), ran.err
    return found


@pytest.fixture
def book(cli, tmp_path):
    file = pacing(cli, tmp_path)
    assert cli("case", "add", "s", *LEAVES).status == 0
    return file


def test_a_failure_says_what_was_played_and_can_be_opened(cli, book):
    (check,) = cli("case", "run", "--json").objects
    assert check["text"].startswith('None of 30 turns matches "^(east|west)$". It played: south; n')
    assert len(cli("show", check["path"], "--json").objects) == 33
    assert "FAILED  leaves" in cli("case", "run").out


@pytest.mark.parametrize("file", ["saves/s.memory.md", "memory/*/memory.md"])
def test_todays_memory_is_read_from_either_file(cli, home, book, file):
    path = next(home.glob(file))
    path.write_text(path.read_text().replace("## Pinned", f"## Pinned\n{CURE}"))
    assert passed(cli) == {"leaves": True}
    assert list((home / "trials").iterdir()) == []
    cli("resume", "s", "--turns=0", "--json")
    assert passed(cli) == {"leaves": True}
    shared = next(home.glob("memory/*/memory.md"))
    shared.write_text(shared.read_text().replace(CURE, ""))
    assert passed(cli) == {"leaves": False}


@pytest.mark.parametrize("deleted", [False, True])
def test_todays_playbook_even_if_the_save_is_gone(cli, home, book, deleted):
    if deleted:
        delete_save(home / "saves/s.db")
        play(cli, "--agent=naive", "--turns=1")  # Another save, with its name.
    assert passed(cli) == {"leaves": False}
    book.write_text(PACER.partition("tree:")[0])
    assert passed(cli) == {"leaves": True}


def test_todays_model_and_flags(cli, home, ollama, book, tmp_path):
    assert passed(cli, "--playbook=adventurer", "--runs=3") == {"leaves": True}
    (home / "config.toml").write_text('model = "fake"')
    ollama.script.append(reply("east"))
    (check,) = cli("case", "run", "--agent=naive", "--json").objects
    assert (check["model"], check["text"]) == (
        "fake",
        'The command "east" at turn 4 matches "^(east|west)$".',
    )


def test_code_does_not_pass_in_the_place_of_a_broken_model(cli, ollama, book):
    ollama.answer = lambda body: "junk"
    words = "--model=fake", "--lead=model", "--playbook=adventurer", "--json"
    (check,) = cli("case", "run", *words).objects
    assert (check["passed"], "fake is not playing" in check["text"]) == (False, True)


def test_a_flag_reaches_the_cases_that_it_fits(cli, book):
    play(cli, "village", "--turns=2", save="v")
    cli("case", "add", "v", "--name=village", "--never=dragon", "--turns=2")
    assert passed(cli, "--playbook=adventurer") == {"leaves": True, "village": True}
    assert "It fits none" in cli("case", "run", "village", "--playbook=adventurer").err


def test_each_case_is_judged_alone(cli, home, book):
    cli("case", "add", "s", "--at=0", "--name=answer", "--expect=STONE RAMP", "--turns=1")
    cli("case", "add", "s", "--name=never", "--expect=north", "--never=^south$")
    cli("case", "add", "s", "--name=torn", "--never=died")
    cli("case", "add", "s", "--name=alive", "--never=died")
    (home / "cases/torn.json").write_text("{")
    expected = {"alive": True, "answer": True, "leaves": False, "never": False, "torn": False}
    assert passed(cli) == expected
    assert passed(cli, "answer") == {"answer": True}
    assert "torn.json is damaged" in cli("case", "list").out
    assert cli("case", "remove", "torn").status == 0
    assert not list(home.glob("cases/*torn*"))


def test_a_case_of_format_1_is_read(cli, home, book):
    stored = {"name": "leaves", "save": "/gone.db", "branch": 1, "turn": 3, "expect": "south"}
    stored |= {"never": "", "turns": 1, "game": "A story", "shipped": "", "format": 1}
    (home / "cases/leaves.json").write_text(json.dumps(stored))
    assert passed(cli) == {"leaves": True}


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("add s --at=13 --name=a --expect=x", "no turn 13"),
        ("add s --name=../a --expect=x", "cannot be a case's name"),
        ("add s --name=leaves --expect=x", "That case exists"),
        ("add s --name=a --expect=(", "Bad pattern"),
        ("add s --name=a --expect=x*", "matches every turn"),
        ("add s --name=a", "What should happen?"),
        ("run leafs", "Did you mean leaves?"),
        ("run --temperature=1", "can have no effect"),
        ("run --playbook=missing.yaml", "There is no file"),
        ("remove ../saves/s", "No such case"),
    ],
)
def test_bad_input(cli, book, words, why):
    ran = cli("case", *words.split())
    assert (ran.status, why in ran.err) == (2, True), ran.err
    assert [each["expect"] for each in cli("case", "list", "--json").objects] == ["^(east|west)$"]


def test_no_cases_is_no_success(cli):
    assert cli("case", "run").status == 2
