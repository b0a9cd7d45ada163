"""The scout's own way of running a turn does exactly what Frotz does."""

import pytest

from kibitz.games.adventure.bundled import releases
from kibitz.games.adventure.scout.fast_turn import find_fast_turn
from tests.games.adventure.agreement import bare_jericho
from tests.games.adventure.playing import WALKTHROUGH
from tests.games.adventure.scout.comparing import compare_runners
from tests.stories import SUITE, mit_story, suite_story

ODD = ["", "take all", "xyzzy", "put me in me", "again", "oops x", "undo", "save", "drop all"]


def test_it_was_built():
    assert find_fast_turn(), "Install Kibitz again, with a C compiler."


def test_it_agrees_on_the_bundled_game():
    commands = [*ODD, *WALKTHROUGH]
    assert compare_runners(releases()[0], 1, commands)[:2] == (len(commands), [])


@pytest.mark.parametrize("name", SUITE)
def test_it_agrees_along_a_suite_walkthrough(name):
    _, walkthrough, seed = bare_jericho(suite_story(name))
    commands = ["", *walkthrough, *ODD]
    assert compare_runners(suite_story(name), seed, commands)[:2] == (len(commands), [])


def test_it_agrees_on_a_story_that_jericho_does_not_know():
    _, walkthrough, seed = bare_jericho(suite_story("zork1"))
    assert compare_runners(mit_story("zork1"), seed, walkthrough)[:2] == (len(walkthrough), [])
