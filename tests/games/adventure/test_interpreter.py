import pytest

from kibitz.games.adventure.commands import REFUSALS
from tests.games.adventure.playing import AWKWARD, WALKTHROUGH, play


def test_the_opening_runs_past_its_pause(awkward):
    opening = awkward.observe()
    assert opening.text.startswith("A dark night.\n\nAWKWARD\n")
    assert opening.text.endswith("\n\nHall")
    assert play(awkward, "earn").score == 5


def test_text_has_no_status_line_prompt_or_control_characters(tidewater):
    for command in WALKTHROUGH:
        text = play(tidewater, command).text
        assert text == text.strip() != ""
        assert text.replace("\n", "").isprintable()
        assert not any(leak in text for leak in ("Moves:", "Score:", ">", "\n\n\n"))


def test_text_longer_than_frotzs_buffer_arrives_whole(awkward):
    lines = play(awkward, "ramble").text.splitlines()
    assert lines == [f"This is line {number}." for number in range(1, 1001)] + ["The end."]


def test_unbuffered_text_is_not_wrapped(start):
    assert play(start(AWKWARD), "drone").text == "drone " * 100 + "end."


def test_a_storys_own_characters_come_through_but_not_its_control_characters(start):
    assert play(start(AWKWARD), "recite").text == "Café — Ω!"


def test_a_menu_is_shown_and_q_leaves_it(start):
    game = start(AWKWARD)
    menu = play(game, "menu")
    assert (menu.text, menu.place) == ("Hints. Q = resume", "Hall")
    assert play(game, "q").text == "Closed."


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("keep", "save"),
        ("load", "restore"),
        ("log", "script"),
        ("leave", "quit"),
        ("anew", "restart"),
    ],
)
def test_a_storys_own_words_for_housekeeping_are_refused(awkward, command, kind):
    answer = play(awkward, command)
    assert (answer.refused, answer.text) == (True, REFUSALS[kind])
    assert play(awkward, "look").text == "Hall"


def test_a_storys_own_word_for_undo_is_refused(start):
    assert play(start(AWKWARD), "rewind").text == REFUSALS["undo"]


def test_nothing_is_written_to_the_current_or_the_temporary_folder(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    play(start(AWKWARD), "save", "script", "keep", "log", "look")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("command", "outcome", "done"),
    [
        ("stumble", "death", False),
        ("surrender", "defeat", True),
        ("vanish", "defeat", True),
        ("help", "", False),
    ],
)
def test_outcome_and_ending_are_told_apart(awkward, command, outcome, done):
    answer = play(awkward, command)
    assert (answer.outcome, answer.done) == (outcome, done)


def test_an_outcome_is_reported_on_one_turn_only(awkward):
    assert play(awkward, "stumble", "look").outcome == ""


@pytest.mark.parametrize(("earnings", "outcome"), [(5, "victory"), (4, ""), (2, "defeat")])
def test_an_ending_without_a_banner_is_judged_by_its_score(awkward, earnings, outcome):
    assert play(awkward, *["earn"] * earnings, "vanish").outcome == outcome


def test_a_pause_after_the_last_words_does_not_hide_the_ending(start):
    answer = play(start(AWKWARD), "triumph")
    assert (answer.outcome, answer.done) == ("victory", True)


def test_a_story_that_restarts_itself_says_so(awkward):
    answer = play(awkward, "earn", "relive")
    assert (answer.outcome, answer.restarted, answer.score) == ("death", True, 0)
    assert answer.text.startswith("*** You have died ***\n\nA dark night.")
