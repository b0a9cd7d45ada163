import pytest

from kibitz.games.adventure.status import Counters, read_place, read_score_answer, read_status
from tests.games.adventure.playing import WALKTHROUGH, play


def test_score_and_moves_are_read_from_a_status_line_and_in_a_time_game(awkward):
    assert awkward.info.max_score == 25
    answer = play(awkward, "earn", "north", "squander")
    assert (answer.place, answer.score, answer.moves) == ("Yard", -2, 3)


def test_the_room_is_not_the_vehicle_in_it(awkward):
    hall = awkward.observe().state["room"]
    assert play(awkward, "board").state["room"] == hall
    assert play(awkward, "north").state["room"] not in (hall, None)


def test_the_inventory_names_what_is_carried(awkward):
    assert awkward.observe().state["inventory"] == []
    assert play(awkward, "take").state["inventory"] == ["tin box"]


@pytest.mark.parametrize("command", ["take", "open", "north", "earn", "board"])
def test_a_command_that_does_something_is_a_change(awkward, command):
    assert play(awkward, command).state["changed"]


def test_counters_and_a_cat_wandering_elsewhere_are_no_change(awkward):
    play(awkward, "open")
    assert not any(play(awkward, idle).state["changed"] for idle in ("look", "roll", "open"))


def test_idling_is_no_change_anywhere_in_the_bundled_story(tidewater):
    for command in WALKTHROUGH[:-1]:
        play(tidewater, command)
        here = tidewater.snapshot()
        for idle in ("inventory", "examine me", "xyzzyx"):
            assert not play(tidewater, idle).state["changed"], (command, idle)
        tidewater.restore(here)


@pytest.mark.parametrize(
    ("row", "place", "counters"),
    [
        (" Quay        Score: -5    Moves: 12", "Quay", Counters(-5, 12)),
        (" Quay (in the boat)        10/42", "Quay (in the boat)", Counters(10, 42)),
        (" Quay        Score: 3/50", "Quay", Counters(3)),
        (" Quay        Time:  9:05 am", "Quay", Counters()),
        (" 9:00 am     Pier 39      Turns: 4", "Pier 39", Counters(moves=4)),
        ("Location: Quay      S: 1   M: 2", "Quay", Counters(1, 2)),
        ("", "", Counters()),
    ],
)
def test_a_status_line_gives_what_it_shows(row, place, counters):
    assert (read_place((row, "", "")), read_status((row, "", ""))) == (place, counters)


@pytest.mark.parametrize(
    ("answer", "counters"),
    [
        ("Your score is 10 (total of 350 points), in 1 move.", Counters(10, 1, 350)),
        ("You have so far scored 0 out of a possible 50, in 7 turns.", Counters(0, 7, 50)),
        ("Your potential is 2 of a possible 7, in 9 moves.", Counters(2, 9, 7)),
        ("You will have scored 10 points out of\na maximum of 250.", Counters(10, None, 250)),
        ("There is no score in this story.", Counters()),
    ],
)
def test_an_answer_to_score_gives_what_it_says(answer, counters):
    assert read_score_answer(answer) == counters
