"""What every Game that restores by snapshot must do. Subclass it, and fill in the fixtures."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, replace

import pytest

from kibitz.games.errors import BadGame
from kibitz.games.protocol import Action, Game, GameSpec, Restores
from kibitz.games.registry import open_game

Turns = Sequence[Sequence[Action]]


def record(game: Game, turns: Turns) -> list[tuple[object, bytes]]:
    return [(game.act(actions), game.snapshot()) for actions in turns]


class Conformance:
    @pytest.fixture
    def spec(self) -> GameSpec:
        raise NotImplementedError

    @pytest.fixture
    def turns(self) -> Turns:
        """Legal turns from the start, some of them depending on chance."""
        raise NotImplementedError

    @pytest.fixture
    def refused(self) -> Turns:
        """Turns that the game refuses at any time."""
        raise NotImplementedError

    @pytest.fixture
    def game(self, spec: GameSpec) -> Iterator[Game]:
        with closing(open_game(spec)) as game:
            assert game.info.restores is Restores.SNAPSHOT
            yield game

    def test_the_same_seed_and_actions_give_the_same_game(self, game, spec, turns):
        with closing(open_game(spec)) as twin:
            assert twin.observe() == game.observe()
            assert record(twin, turns) == record(game, turns)

    def test_observe_repeats_what_act_answered(self, game, turns):
        for actions in turns:
            answer = game.act(actions)
            assert not answer.refused
            assert game.observe() == answer

    def test_observations_are_plain_json(self, game, turns):
        for actions in turns:
            fields = asdict(game.act(actions))
            assert json.loads(json.dumps(fields)) == fields

    def test_every_snapshot_goes_on_in_another_instance_as_it_did(self, game, spec, turns):
        history = record(game, turns)
        with closing(open_game(spec)) as other:
            for index in reversed(range(len(turns))):
                observation, snapshot = history[index]
                other.restore(snapshot)
                assert (other.observe(), other.snapshot()) == (observation, snapshot)
                ahead = slice(index + 1, index + 4)
                assert record(other, turns[ahead]) == history[ahead]

    def test_a_refusal_says_why_and_leaves_the_game_alone(self, game, turns, refused):
        start = game.snapshot()
        expected = record(game, turns[:3])
        game.restore(start)
        record(game, turns[:1])
        for actions in refused:
            answer = game.act(actions)
            assert answer.refused
            assert answer.text
            assert (game.observe(), game.snapshot()) == expected[0]
        assert record(game, turns[1:3]) == expected[1:]

    def test_a_damaged_snapshot_is_refused_and_leaves_the_game_alone(self, game):
        good = game.snapshot()
        middle = len(good) // 2
        flipped = good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]
        for bad in (b"", b"not a snapshot" * 10, good[:middle], flipped, good + b"x"):
            with pytest.raises(BadGame):
                game.restore(bad)
            assert game.snapshot() == good

    def test_it_opens_under_its_own_fingerprint_and_no_other(self, game, spec):
        with closing(open_game(replace(spec, fingerprint=game.info.fingerprint))) as again:
            assert again.info == game.info
        with pytest.raises(BadGame):
            open_game(replace(spec, fingerprint="0" * 64))

    def test_something_is_always_legal(self, game, turns):
        for actions in turns:
            game.act(actions)
            assert game.legal().open_ended or game.legal().actions
