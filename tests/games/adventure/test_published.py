"""Published stories. These tests are skipped unless the files are under $KIBITZ_STORIES."""

from collections import Counter

import pytest

from tests.games.adventure.agreement import bare_jericho, compare_all
from tests.games.adventure.playing import play
from tests.stories import SUITE, mit_story, suite_story


@pytest.mark.parametrize("name", SUITE)
def test_a_suite_story_loads_and_its_walkthrough_scores_as_in_bare_jericho(start, name):
    env, walkthrough, seed = bare_jericho(suite_story(name))
    game = start(suite_story(name), seed)
    assert game.info.key == name
    assert game.observe().text
    for command in walkthrough:
        env.step(command)
        answer = play(game, command)
        assert answer.done or not answer.refused, command
        assert "Moves:" not in answer.text
        assert answer.done or answer.score == env.get_score(), command
    assert game.observe().score == env.get_score()
    assert game.observe().done == bool(walkthrough)
    assert game.observe().outcome == ("victory" if walkthrough else "")


def test_read_as_unknown_the_suite_agrees_with_jericho():
    total = sum(compare_all([suite_story(name) for name in SUITE]).values(), Counter())
    floors = {"score": 0.95, "moves": 0.95, "room": 0.999, "words": 0.998}
    assert {name for name, floor in floors.items() if total[name] < floor * total["turns"]} == set()


@pytest.mark.parametrize("find", [suite_story, mit_story])
def test_both_releases_of_zork_1_end_at_350(start, find):
    _, walkthrough, _ = bare_jericho(suite_story("zork1"))
    end = play(start(find("zork1"), 12), *walkthrough)
    assert (end.score, end.outcome, end.done) == (350, "victory", True)


@pytest.mark.parametrize(
    ("name", "title", "maximum", "place"),
    [
        ("zork1", "Zork I", 350, "West of House"),
        ("zork2", "Zork II", 400, "Inside the Barrow"),
        ("zork3", "Zork III", 7, "Endless Stair"),
    ],
)
def test_an_mit_zork_is_read_without_jerichos_help(start, name, title, maximum, place):
    game = start(mit_story(name))
    assert (game.info.key, game.info.title, game.info.max_score) == (name, title, maximum)
    answer = play(game, "look")
    assert (answer.place, answer.moves) == (place, 1)
    assert answer.text.startswith(place)
    assert "Score:" not in answer.text


@pytest.mark.parametrize("find", [suite_story, mit_story])
def test_a_death_in_zork_1_does_not_end_the_story(start, find):
    game = start(find("zork1"))
    assert play(game, "open mailbox", "take leaflet").state["inventory"] == ["leaflet"]
    death = play(game, "south", "east", "east", "east", "jump")
    assert (death.outcome, death.done, death.score) == ("death", False, -10)


def test_curly_quotes_read_as_straight_ones(start):
    game = start(suite_story("zork1"))
    assert play(game, "say “hello”").text == play(game, "restart", 'say "hello"').text


@pytest.mark.parametrize(
    ("name", "command"), [("detective", "showverb eight"), ("balances", "take her")]
)
def test_a_command_that_stops_bare_jericho_is_taken_back(start, name, command):
    game = start(suite_story(name))
    assert play(game, command).refused
    assert play(game, "look").text.startswith(game.observe().place)


def test_an_inform_7_story_names_its_inventory_as_it_prints_it(start):
    answer = play(start(suite_story("partyfoul")), "inventory")
    assert answer.state["inventory"]
    assert [name for name in answer.state["inventory"] if name not in answer.text] == []
