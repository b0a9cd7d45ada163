"""The scout on published stories."""

import pytest

from kibitz.agents.adventure.strategy.repertoire import REPERTOIRE
from tests.games.adventure.scout.replaying import assert_replays
from tests.stories import SUITE, mit_story, suite_story


@pytest.mark.parametrize("name", SUITE)
def test_its_routes_replay(start, name):
    game = start(suite_story(name))
    scout = game.scout(REPERTOIRE)

    scout.probe(game.snapshot(), ["north"], 50)
    findings = scout.search([], 1200)

    for route in (findings.best, *findings.onward):
        assert_replays(game, route)


@pytest.mark.parametrize("find", [suite_story, mit_story])
def test_it_gets_underground_in_zork(start, find):
    game = start(find("zork1"))

    best = game.scout(REPERTOIRE).search([], 80_000).best

    assert best.score >= 35
    assert_replays(game, best)
