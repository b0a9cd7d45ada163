"""Menus, help screens and questions are answered or left."""

import shlex
import sys

import pytest

from kibitz.agents.loop.dialogs import dialog_in
from tests.stories import suite_story


@pytest.mark.parametrize(
    ("text", "awaits_key", "first"),
    [
        ("Would you like instructions?", False, "no"),
        ("Do you want a hint? (Y/N)", True, "n"),
        ("The ice is thin. Are you sure you want to cross?", False, "yes"),
        ("(Please type YES or NO.)", False, "yes"),
        ("1) Hello\n2) Goodbye\nSelect an option or 0 to say nothing", False, "1"),
        ("HELP\n1. Commands\n2. Credits\n3. Return to the game\nYour choice?", False, "3"),
        ("N = next subject   Q = resume game\n> Hints\nCredits", True, "q"),
        ("", True, "q"),
        ("And so it began.\n[Press any key to continue]", False, ""),
        ("Page one\n--More--", False, ""),
    ],
)
def test_a_dialog_gets_the_answer_that_goes_on_with_the_game(text, awaits_key, first):
    assert dialog_in(text, awaits_key=awaits_key).answer(0, 0)[0] == first


@pytest.mark.parametrize(
    "text",
    [
        "What do you want to open?",
        "Why would you want to do that?",
        "The list reads:\n1. Eggs\n2. Flour",
        "Type q to quit, or help for help.",
    ],
)
def test_other_text_is_no_dialog(text):
    assert dialog_in(text) is None


def test_the_same_question_gets_the_other_answer_and_a_long_dialog_is_left():
    dialog = dialog_in("1) Hello\n2) Nice day\nSelect an option or 0 to say nothing")
    assert [dialog.answer(seen, turns)[0] for seen, turns in [(0, 0), (1, 1), (9, 9)]] == [*"120"]


@pytest.mark.parametrize("story", ["library", "theatre", "anchor"])
def test_a_storys_help_is_left_and_leaves_no_mark_on_the_map(cli, tmp_path, story):
    (tmp_path / "c").write_text("help")
    flags = ("--model=none", "--aids=none", "--json", "--turns=6", "--commands", tmp_path / "c")
    _, left, *rest, _ = cli("play", suite_story(story), *flags).objects
    assert left["action"] == "q"
    assert all(turn["observation"] and turn["action"] != "q" for turn in rest)


PROGRAM = """
if input("Would you like instructions? ") != "no":
    raise SystemExit
while input("HELP\\n1. Rules\\n2. Return to the game\\nChoice: ") != "2":
    pass
input("Once upon a time.\\n[Press any key]")
print("You are in a shed. There is a mat, a gargoyle and an old chest here.")
has_key, answers = False, {"look under mat": "You find a key.", "take key": "Taken."}
while True:
    line = input(">")
    has_key |= line == "take key"
    if line == "unlock chest with key" and has_key:
        print("It springs open. Score: 5")
    else:
        print(answers.get(line, "I don't understand that." if "gargoyle" in line else "No luck."))
"""


@pytest.fixture
def program(cli):
    command = shlex.join([sys.executable, "-c", PROGRAM])
    flags = ("--exec", command, "--json", "--save=s", "--quiet=0.1", "--score", r"Score: (\d+)")
    return lambda *more: cli("play", *flags, *more)


def test_a_program_is_got_past_its_dialogs_and_an_unknown_noun_is_given_up(program):
    actions = [each["action"] for each in program("--model=none", "--turns=45").objects[:-1]]
    assert actions[:3] == ["no", "2", ""]
    assert sum("gargoyle" in each for each in actions) == 2
    assert sum("mat" in each for each in actions) > 4


def test_a_program_follows_a_note(program, cli, home, ollama):
    note = "the key is under the mat, it opens the chest"
    ollama.readings[note] = {"do": ["take key", "unlock chest with key"]}
    program("--model=none", "--turns=0")
    (home / "saves/s.memory.md").write_text(note)
    ran = cli("resume", "s", "--json", "--model=fake", "--turns=6", "--yes")
    assert [each["action"] for each in ran.objects[3:6]] == [
        *("look under mat", "take key", "unlock chest with key")
    ]
    assert ran.summary["points_by"]["order"] == 5


def test_a_programs_ideas_are_the_models_unless_the_rules_have_them_too(program, ollama):
    ollama.answer = lambda body: {"ideas": ["Lift the mat", "open chest"], "uses": []}
    turns = program("--model=fake", "--turns=7").objects[:-1]
    chosen = {turn["action"]: turn["chosen_by"] for turn in turns}
    assert (chosen["lift mat"], chosen["open chest"]) == ("model", "rule")
