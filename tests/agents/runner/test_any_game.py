"""The debugger on a game that is no adventure, whichever way it restores."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from kibitz.agents import kinds
from kibitz.agents.protocol import CONTROL, Agent, Decision
from kibitz.agents.runner import commands, events
from kibitz.games import registry
from kibitz.games.protocol import Action, GameInfo, GameSpec, Legal, Observation, Restores
from kibitz.saves.state import Model
from tests.driving import new_game, old_game, running

PLAYBOOK = "name: Dice\ngame: dice\nstart: roll\nstates:\n  roll:\n    do: Roll.\n"


class Dice:
    def __init__(self, spec):
        self.info = GameInfo("dice", "Dice", "1", None, Restores(spec.source), "dice")
        self._seed = spec.seed
        self.restore(b"")

    def observe(self):
        return Observation(f"{len(self._rolls)} rolls: {list(self._rolls)}", sum(self._rolls))

    def legal(self):
        return Legal((Action("roll"),))

    def act(self, actions):
        for action in actions:
            self._rolls += bytes([Random(f"{self._seed}{self._rolls}{action.text}").randint(1, 6)])
        return self.observe()

    def snapshot(self):
        return self._rolls if self.info.restores is Restores.SNAPSHOT else b""

    def restore(self, snapshot):
        self._rolls = snapshot

    def close(self):
        pass


class Rolls(Model):
    rolls: int = 0


class Roller(Agent):
    follows_playbook = False

    def __init__(self, runtime):
        self._state = runtime.state.model(Rolls)

    async def decide(self, number, seen):
        return Decision((Action(f"roll {self._state.rolls}"), Action("again")), CONTROL)

    def learn(self, number, decision, result):
        self._state.rolls += 1

    def facts(self, seen):
        return {"rolls": self._state.rolls}


KIND = kinds.Kind({"kibitz": Roller}, Path(__file__), ("roll",), {"rolls": 0})


@pytest.fixture
def dice(monkeypatch, home, tmp_path):
    monkeypatch.setitem(registry.KINDS, "dice", f"{__name__}:Dice")
    monkeypatch.setitem(kinds.KINDS, "dice", __name__)
    (tmp_path / "dice.yaml").write_text(PLAYBOOK)
    request = new_game(home, playbook=tmp_path / "dice.yaml", model="none")
    return lambda restores: replace(request, spec=GameSpec("dice", restores, 1))


@pytest.mark.parametrize("restores", ["snapshot", "replay"])
async def test_breakpoints_rewinds_what_ifs_and_verify_work(dice, restores, home, cli):
    async with running(dice(restores)) as run:
        run.send(commands.SetBreakpoints(("rolls == 6",)))
        await run.do(commands.Resume(), events.Finished)
        first = run.turns
        assert (await run.do(commands.WhatIf(3, 1), events.Tried)).action == first[2].action
        await run.rewind(2)
    async with running(old_game(home)) as run:
        await run.do(commands.Resume(), events.Finished)
    assert [turn.text for turn in run.turns] == [turn.text for turn in first[2:]]
    assert len(first) == 5
    assert cli("verify", "s").status == 0


async def test_a_game_that_cannot_go_back_says_so_and_plays_on(dice, cli):
    async with running(dice("never")) as run:
        await run.step(2)
        assert "cannot be put back" in await run.refusal(commands.Rewind(1))
        assert (await run.step()).text.startswith("6 rolls")
    assert "6 rolls" in cli("export", "s").out
