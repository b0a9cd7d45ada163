from contextlib import closing

import pytest

from kibitz.games.protocol import GameSpec
from kibitz.games.registry import open_game
from tests.agents.adventure.wandering import Wanderer


@pytest.fixture(scope="module")
def tidewater():
    with closing(open_game(GameSpec("adventure", "tidewater", 1))) as game:
        yield game, game.snapshot()


@pytest.fixture
def me(tidewater):
    game, opening = tidewater
    game.restore(opening)
    return Wanderer(game)
