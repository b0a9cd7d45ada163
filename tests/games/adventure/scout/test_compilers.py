"""The scout on stories that are laid out neither as Infocom's nor as the Inform library's are."""

import pytest

from kibitz.agents.adventure.strategy.repertoire import REPERTOIRE
from tests.games.adventure.scout.comparing import differing
from tests.games.adventure.scout.replaying import assert_replays
from tests.stories import dialog_cloak


@pytest.mark.parametrize("layout", range(4), ids=["tagged score", "array", "no player", "hang"])
def test_it_finds_the_rooms_names_verbs_and_score_by_trial(start, compiled, layout):
    game = start(compiled("unmarked", f"$#LAYOUT={layout}"))
    scout = game.scout(REPERTOIRE)

    best = scout.search([], 30_000).best

    assert best.score == 2
    assert "burnish idol" in best.commands
    assert scout.archive.rooms == 2
    assert set(scout.pool.known.names.values()) == {"coin", "idol"}
    assert_replays(game, best)


@pytest.mark.parametrize("name", ["cloak.z8", "cloak-stripped.z5"])
def test_it_wins_cloak_of_darkness_as_dialog_compiles_it(start, name):
    game = start(dialog_cloak(name))

    best = game.scout(REPERTOIRE).search([], 20_000).best

    assert (best.score, best.won) == (2, True)
    assert_replays(game, best)
    assert differing(dialog_cloak(name), 1, [*best.commands, "undo"]) == []
