"""The screen says who found each command, and how much of the score is the model's."""

import shutil
from dataclasses import replace

import pytest

from kibitz.agents.protocol import Decision
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.games.protocol import Action
from kibitz.saves.credit import Chooser
from kibitz.screens.save_reader import SaveReader
from tests.driving import ROOT, reply
from tests.screens.piloting import opened, playing, replaying


def found_by(monkeypatch, chooser, action):
    async def decide(play):
        return Decision(
            (Action(action, args={"by": "model"}),), "model", "Because.", chooser=chooser
        )

    monkeypatch.setattr(Playthrough, "decide", decide)


async def test_the_models_share_shows_in_the_present_the_past_and_a_replay(ollama, home):
    ollama.script.extend([reply("take lantern"), reply("north")])
    async with playing(size=(80, 24)) as window:
        await window.see("score 0/100 · ")
        await window.step(2)
        await window.see("turn 2 · score 3/100 (model 3)")
        await window.press("left")
        await window.see("turn 1 of 2 · score 3/100 (model 3)")
        await window.press("left")
        await window.see("turn 0 of 2 · score 0/100 · ")
    async with playing(size=(80, 24), save="s", name=None, seed=None) as window:
        await window.see("turn 2 · score 3/100 (model 3)")
    async with opened(direct=replaying(home / "saves/s.db", at=1)) as window:
        await window.see("turn 1 of 2 · score 3/100 (model 3)")


@pytest.mark.parametrize(("model", "share"), [("fake", " (model 0)"), ("none", "")])
async def test_a_share_of_nothing_shows_only_if_a_model_is_in_play(ollama, model, share):
    async with playing(model, (80, 24)) as window:
        await window.take_turns("take lantern")
        await window.see(f"score 3/100{share} · ")
        await window.press("i")
        await window.see("Chosen by  person")
        await window.see("Score 3  model 0, person 3")


async def test_the_share_fits_80_columns_wherever_the_bare_score_would(ollama):
    async with playing(size=(80, 24)) as window:
        status, bar = window.play.status, window.play.panes.status_bar
        status.score, status.max_score, status.aids = 350, 350, ("rewind", "scout", "state")
        status.options = replace(status.options, aids=("rewind", "scout"))
        for digits in range(12):
            status.turn, status.points = 10**digits, {}
            fits = "350/350" in bar.render().plain
            status.points = {"model": 100, "search": 250}
            line = bar.render().plain
            assert len(line) <= 78 and "(earlier state)" in line
            assert "350/350 (model 100)" in line or (not fits and "350" not in line)


@pytest.mark.parametrize("chooser", [Chooser.RULE, Chooser.SEARCH])
async def test_a_command_that_code_found_for_the_model_says_so(ollama, monkeypatch, chooser):
    found_by(monkeypatch, chooser, "take lantern")
    async with playing(size=(160, 40)) as window:
        await window.step()
        await window.see(f"+3 model, via {chooser} 1")
        await window.see("score 3/100 (model 0)")
        await window.press("i")
        await window.see(f"> take lantern  model, via {chooser}")
        await window.see(f"Chosen by  {chooser}")
        await window.see(f"Score 3  model 0, {chooser} 3")
        await window.press("escape", "w")
        await window.see(f"It was  take lantern  model, via {chooser}")


@pytest.mark.parametrize(
    ("asked", "action"),
    [
        ({"game": "starcraft", "match": {"arena": True, "level": 1}}, "wait"),
        ({"game": "levels", "design": {"domain": "binary"}}, "place 1 1 wall"),
    ],
)
async def test_the_logs_of_a_match_and_a_design_say_so_too(ollama, monkeypatch, asked, action):
    found_by(monkeypatch, Chooser.RULE, action)
    async with playing(size=(160, 50), **asked) as window:
        await window.step()
        await window.see(f"model, via rule {action}")


async def test_an_old_save_has_its_points_added_up(home):
    shutil.copytree(ROOT / "tests/saves/released/format-1", home, dirs_exist_ok=True)
    past = SaveReader(home / "saves/format-1.db")
    with past.save:
        branch = past.timeline.branches.named("main")
        turns = list(past.timeline.turns(branch))
        splits = [past.timeline.points_by(turn) for turn in turns]
        scored = next(turn for turn in turns if turn.score)
        assert scored.points is None
        assert [past.moment(branch, turn.number).points for turn in turns] == splits
    request = replaying(home / "saves/format-1.db", "main", at=scored.number)
    async with opened(direct=request) as window:
        await window.see(f"(model {splits[scored.number].get('model', 0)})")
