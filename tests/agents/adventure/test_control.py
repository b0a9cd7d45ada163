"""The agent with no model, through the runner: scores, skills, rewinds and the scout."""

import asyncio

import pytest

from kibitz.agents.adventure.strategy import skills
from kibitz.agents.runner import commands, events
from kibitz.saves.save import Save
from tests.driving import TO_DEATH, TO_LOSS, new_game, objects, old_game, reply, running


def play(cli, *flags, name="s"):
    done = cli("play", "--json", "--model", "none", "--seed", "1", "--save", name, *flags)
    assert done.status == 0, done.err
    *turns, last = objects(done.out)
    return turns, last["summary"]


def test_with_no_aids_it_scores_walks_and_says_who_chose(cli):
    turns, summary = play(cli, "--aids", "none", "--turns", "250")
    assert summary["best_score"] >= 20
    assert summary["turns_by"]["walk"] == sum(turn["by"] == "walk" for turn in turns) > 0
    assert sum(summary["share_by"].values()) == pytest.approx(1, abs=0.01)
    assert (summary["aids"], summary["rewinds"], summary["scout_steps"]) == ([], 0, 0)


async def test_it_changes_tactic_when_stuck_and_says_why(home):
    async with running(new_game(home, model="none")) as game:
        await game.type("north", *["south", "north"] * 3)
        turn = await game.step()
    assert "Going round in a circle" in turn.remarks[-1].text
    assert turn.tactic == "escape"
    assert turn.action != "south"


async def test_what_scored_is_replayed_after_a_restart(home):
    async with running(new_game(home, model="none")) as game:
        best = await game.type("take lantern", "north", "west", "take boathook", "up", "take rope")
        await game.type("restart")
        while game.turns[-1].score < best.score:
            assert (await game.step()).by == "skill"
    assert best.score > 3


def test_a_skill_that_fails_twice_is_dropped(me):
    me.imagine("pull post", "A coin falls out.", score=5)
    (key,) = me.world.skills
    me.type("restart")
    for news in ("", "Dropped the skill pull post at Causeway (+5): it no longer scores."):
        assert key in skills.ready(me.world, me.policy.router)
        assert skills.ended(me.world, key, arrived=True) == news
    assert not me.world.skills


async def test_with_rewind_a_death_is_undone_on_an_ordinary_branch_and_not_repeated(home):
    async with running(new_game(home, model="none", aids=("rewind", "state"))) as game:
        death = await game.type(*TO_DEATH)
        turn = await game.step()
        await game.step(14)
        guide = game.memory.guide
    assert (turn.number, turn.outcome) == (death.number, "")
    assert turn.action != death.action
    assert "That was fatal" in turn.remarks[-1].text
    assert f"{death.action} ended in death" in guide
    assert (game.summary["turns"], game.summary["deaths"]) == (len(game.turns), 1)
    assert game.summary["branch_turns"] < game.summary["turns"]
    with Save.read(home / "saves/s.db") as save:
        main = save.timeline.branches.named("main")
        assert save.timeline.turn(main, main.head).outcome == "death"


def test_every_command_of_every_try_counts_and_the_best_branch_verifies(cli):
    turns, summary = play(cli, "--aids", "state,rewind", "--turns", "200")
    assert len(turns) == summary["turns"] == 200
    assert summary["rewinds"] > 1
    assert summary["best_score"] == max(turn["score"] for turn in turns)
    shown = objects(cli("show", "s", "--json", "--branch", summary["best_branch"]).out)
    assert shown[summary["best_turn"] - 1]["score"] == summary["best_score"]
    assert cli("verify", "s", "--branch", summary["best_branch"]).status == 0


@pytest.mark.parametrize("aids", ["scout", "state,rewind,scout"])
def test_the_scouts_finds_are_ordinary_turns_alike_on_any_number_of_cores(cli, monkeypatch, aids):
    runs = []
    for cores in ("1", "2"):
        monkeypatch.setenv("KIBITZ_CORES", cores)
        turns, summary = play(
            cli, "--aids", aids, *["--scout-steps=5000"] * ("scout" in aids), name=cores
        )
        runs.append([turn["action"] for turn in turns])
    assert runs[0] == runs[1]
    assert summary["ended"] == "the scout's steps are spent"
    assert 0 < summary["scout_steps"] <= 5000
    assert summary["turns_by"]["scout"] > 0 < summary["best_score"]
    assert ("rewind" in summary["aids"]) == ("rewind" in aids)
    assert cli("verify", "2").status == 0


async def test_the_scout_shows_its_progress_and_rests_when_stopped(home):
    async with running(new_game(home, model="none", aids=("scout",))) as game:
        progress = await game.do(commands.Step(), events.Scouting)
        turn = (await game.do(commands.StopScout(), events.Played)).turn
        searches = len(game.all(events.Scouting))
        await game.step(20)
    assert progress.search.steps > 0
    assert "You stopped the scout" in turn.remarks[0].text
    assert len(game.all(events.Scouting)) == searches
    assert 0 < game.summary["scout_steps"] < 20_000


async def test_a_pause_ends_a_search_and_its_steps_still_count(home):
    async with running(new_game(home, model="none", aids=("scout",))) as game:
        await game.do(commands.Resume(), events.Scouting)
        await game.do(commands.Pause(), events.ModeChanged)
        await asyncio.sleep(0)
    assert game.all(events.Scouting)[-1].search is None
    assert (game.summary["turns"], game.summary["scout_steps"] > 0) == (0, True)


async def test_a_loss_that_is_undone_is_not_called_a_death(home, ollama):
    ollama.script.append(reply(TO_LOSS[-1]))
    async with running(new_game(home, aids=("rewind", "state")), ollama) as game:
        await game.type(*TO_LOSS[:-1])
        await game.step()
    async with running(old_game(home, model="none")) as game:
        await game.step(15)
        guide = game.memory.guide
    assert "put lantern in drawer lost points or a thing" in guide
    assert "death" not in guide


def test_a_direction_is_not_given_as_the_answer_to_the_parsers_question(cli, tmp_path):
    (tmp_path / "c").write_text("take lantern\nread letter\nsouth\npush")
    flags = ("--model=none", "--seed=1", "--json", "--turns=5", "--commands", tmp_path / "c")
    asked, answer = cli("play", *flags).objects[3:5]
    assert asked["observation"].startswith("What do you want")
    assert (answer["action"], answer["place"]) == ("go north", "Slipway")
