"""What every game must do, as pytest tests. Kibitz's own games are held to them too.

For a package's game, subclass `Conformance` as `Test…` and set `name`. Any fixture can be replaced.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from random import Random

import pytest

from kibitz.games.errors import BadGame
from kibitz.games.plugins import KIND
from kibitz.games.protocol import Action, Game, GameSpec, Observation, Restores
from kibitz.games.registry import open_game

__all__ = ["Conformance"]

Turns = Sequence[Sequence[Action]]
_TURNS = 30


def record(game: Game, turns: Turns) -> list[tuple[Observation, bytes]]:
    return [(game.act(actions), game.snapshot()) for actions in turns]


def _only_if(game: Game, *ways: Restores) -> None:
    if game.info.restores not in ways:
        pytest.skip(f"it restores: {game.info.restores}")


class Conformance:
    name = ""
    """Of the game's entry point."""

    @pytest.fixture
    def spec(self) -> GameSpec:
        return GameSpec(KIND, self.name, seed=1)

    @pytest.fixture
    def turns(self, spec: GameSpec) -> Turns:
        """Legal turns from the start. A game that lists none must replace this."""
        rng, found = Random(1), list[Sequence[Action]]()
        with closing(open_game(spec)) as game:
            while len(found) < _TURNS and (actions := game.legal().actions):
                found.append([rng.choice(actions)])
                game.act(found[-1])
        assert found, "the game lists no actions, so write a `turns` fixture"
        return found

    @pytest.fixture
    def refused(self) -> Turns:
        """Turns that the game refuses at any time."""
        return [[]]

    @pytest.fixture
    def game(self, spec: GameSpec) -> Iterator[Game]:
        with closing(open_game(spec)) as game:
            yield game

    def test_the_same_seed_and_actions_give_the_same_game(
        self, game: Game, spec: GameSpec, turns: Turns
    ) -> None:
        _only_if(game, Restores.SNAPSHOT, Restores.REPLAY)
        with closing(open_game(spec)) as twin:
            assert twin.observe() == game.observe()
            assert record(twin, turns) == record(game, turns)

    def test_observe_repeats_what_act_answered(self, game: Game, turns: Turns) -> None:
        for actions in turns:
            answer = game.act(actions)
            assert not answer.refused
            assert game.observe() == answer

    def test_observations_are_plain_json(self, game: Game, turns: Turns) -> None:
        for actions in turns:
            fields = asdict(game.act(actions))
            assert json.loads(json.dumps(fields)) == fields

    def test_every_snapshot_goes_on_in_another_instance_as_it_did(
        self, game: Game, spec: GameSpec, turns: Turns
    ) -> None:
        _only_if(game, Restores.SNAPSHOT)
        history = record(game, turns)
        with closing(open_game(spec)) as other:
            for index in reversed(range(len(turns))):
                observation, snapshot = history[index]
                other.restore(snapshot)
                assert (other.observe(), other.snapshot()) == (observation, snapshot)
                ahead = slice(index + 1, index + 4)
                assert record(other, turns[ahead]) == history[ahead]

    def test_it_goes_back_to_its_start(self, game: Game, turns: Turns) -> None:
        _only_if(game, Restores.SNAPSHOT, Restores.REPLAY)
        opening, start = game.observe(), game.snapshot()
        history = record(game, turns[:5])
        game.restore(start)
        assert (game.observe(), record(game, turns[:5])) == (opening, history)

    def test_a_refusal_says_why_and_leaves_the_game_alone(
        self, game: Game, spec: GameSpec, turns: Turns, refused: Turns
    ) -> None:
        before = record(game, turns[:1])
        for actions in refused:
            answer = game.act(actions)
            assert answer.refused
            assert answer.text
            assert [(game.observe(), game.snapshot())] == before
        if game.info.restores is not Restores.NEVER:
            with closing(open_game(spec)) as twin:
                assert record(game, turns[1:3]) == record(twin, turns[:3])[1:]

    def test_a_damaged_snapshot_is_refused_and_leaves_the_game_alone(self, game: Game) -> None:
        _only_if(game, Restores.SNAPSHOT)
        good = game.snapshot()
        middle = len(good) // 2
        flipped = good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]
        for bad in (b"", b"not a snapshot" * 10, good[:middle], flipped, good + b"x"):
            with pytest.raises(BadGame):
                game.restore(bad)
            assert game.snapshot() == good

    def test_it_opens_under_its_own_fingerprint_and_no_other(
        self, game: Game, spec: GameSpec
    ) -> None:
        with closing(open_game(replace(spec, fingerprint=game.info.fingerprint))) as again:
            assert again.info == game.info
        with pytest.raises(BadGame):
            open_game(replace(spec, fingerprint="0" * 64))

    def test_something_is_legal_until_it_is_over(self, game: Game, turns: Turns) -> None:
        for actions in turns:
            is_over = game.act(actions).done
            assert is_over or game.legal().open_ended or game.legal().actions
