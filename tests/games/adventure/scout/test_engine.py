"""The scout's own way of running a turn does exactly what Frotz does."""

import pytest

from kibitz.games.adventure.bundled import releases
from kibitz.games.adventure.scout.native import HOW_TO_BUILD, is_built
from tests.games.adventure.agreement import bare_jericho
from tests.games.adventure.playing import WALKTHROUGH
from tests.games.adventure.scout.comparing import differing
from tests.stories import SUITE, mit_story, suite_story

ODD = ["", "take all", "xyzzy", "put me in me", "again", "oops x", "undo", "save", "drop all"]
ODD += ["Look", "say what?", "take café", "x me. i", "script"]


def test_it_was_built():
    assert is_built(), HOW_TO_BUILD


def test_it_agrees_on_the_bundled_game():
    commands = [*ODD, *WALKTHROUGH]
    assert differing(releases()[0], 1, commands) == []


@pytest.mark.parametrize("name", SUITE)
def test_it_agrees_along_a_suite_walkthrough(name):
    _, walkthrough, seed = bare_jericho(suite_story(name))
    commands = ["", *walkthrough, *ODD]
    assert differing(suite_story(name), seed, commands) == []


def test_it_agrees_on_a_story_that_jericho_does_not_know():
    _, walkthrough, seed = bare_jericho(suite_story("zork1"))
    assert differing(mit_story("zork1"), seed, walkthrough) == []
