"""What an agent must do, as pytest tests. Subclass `Conformance` as `Test…` and set `name`."""

import asyncio
from pathlib import Path

import pytest

from kibitz.agents.models.chat import ChatServer
from kibitz.agents.options import NO_MODEL, Options
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.agents.runner.runner import Runner
from kibitz.games.protocol import GameSpec

__all__ = ["Conformance"]

_TURNS = 8


def _played(request: NewGame | OldGame, turns: int) -> list[str]:
    heard: list[events.Event] = []

    def hear(event: events.Event) -> None:
        heard.append(event)
        if isinstance(event, events.Finished | events.Failed):
            runner.send(commands.Stop())

    async def connect() -> ChatServer:
        raise AssertionError("it asked for a model, and has none")

    runner = Runner(request, Plan(turns=turns), connect, hear)
    asyncio.run(runner.run())
    assert [each.problem for each in heard if isinstance(each, events.Failed)] == []
    return [each.turn.action for each in heard if isinstance(each, events.Played)]


class Conformance:
    name = ""
    """Of the agent's entry point."""

    @pytest.fixture
    def spec(self) -> GameSpec:
        return GameSpec("adventure", "tidewater", seed=1)

    def _new(self, spec: GameSpec, folder: Path, name: str) -> NewGame:
        return NewGame(spec, folder, None, Options(NO_MODEL, self.name), name)

    def test_it_plays_with_no_model_and_a_seed_gives_one_game(
        self, spec: GameSpec, tmp_path: Path
    ) -> None:
        one, other = (_played(self._new(spec, tmp_path, name), _TURNS) for name in "ab")
        assert one
        assert one == other

    def test_a_resumed_game_goes_on_as_a_straight_one(self, spec: GameSpec, tmp_path: Path) -> None:
        straight = _played(self._new(spec, tmp_path, "a"), _TURNS)
        first = _played(self._new(spec, tmp_path, "b"), _TURNS // 2)
        assert first + _played(OldGame(tmp_path / "b.db", None), _TURNS // 2) == straight
