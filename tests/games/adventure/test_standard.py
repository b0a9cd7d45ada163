"""What the Z-Machine Standard asks of an interpreter, and what real stories do with it."""

from pathlib import Path

import pytest

from tests.games.adventure.playing import play
from tests.stories import praxix

STORIES = Path(__file__).with_name("stories")
TONGUES = {
    "tongues.z5": ("Дом", "яд"),
    "tongues-default.z5": ("Œil", "œuf"),
    "tongues-default.z3": ("Œil", "œuf"),
}


def test_a_turn_that_wins_and_then_asks_is_played(start, compiled):
    game = start(compiled("win-then-asks"))
    assert play(game, "q").refused
    answer = play(game, "push bell")
    assert not answer.refused
    assert "you are home by dark" in answer.text
    assert answer.score == 5
    assert play(game, "no").outcome == "victory"


def test_letters_beyond_ascii_are_printed_and_read(start, compiled):
    game = start(compiled("beyond-ascii"))
    assert "“mind the step” — it’s worn." in play(game, "look").text
    before = game.snapshot()
    for typed in ("take käse", "TAKE KÄSE", "take ka\u0308se"):
        game.restore(before)
        assert play(game, typed).text == "Taken."


def test_a_score_that_appears_late_is_read(start, compiled):
    game = start(compiled("late-score"))
    assert play(game, "look").score == 0
    assert play(game, "push bell").score == 10
    assert play(game, "look").score == 10


@pytest.mark.parametrize("name", TONGUES)
def test_a_storys_own_letters_work_in_names_words_and_tables(start, name):
    thing, word = TONGUES[name]
    game = start(STORIES / name)
    assert f"Here: {thing}" in game.observe().text
    assert play(game, word).text == play(game, word.upper()).text == f"Known: {word}"
    assert play(game, "copy").text == word
    assert play(game, "café").text == "Coffee."
    assert play(game, "size").text == "0"


def test_the_first_edition_keeps_its_answers(start):
    game = start(STORIES / "tongues-default.z5", edition=1)
    assert play(game, "œuf").text == "Unknown."
    assert play(game, "size").text != "0"


def test_praxix_passes_every_group(start):
    text = play(start(praxix()), "all").text
    assert "All tests passed." in text
    assert "FAIL" not in text
