"""A point that code earned is never the model's."""

import shutil

import pytest

from kibitz.agents.runner import commands, events
from kibitz.saves.credit import points_after
from kibitz.saves.report import summary_text
from kibitz.saves.turn import REOPENED, Remark, Turn
from tests.driving import ROOT, WALKTHROUGH, menu_of, new_game, old_game, reply, running

TREE = """
name: Led
game: {game}
start: only
states:
  only: {{do: Play., tree: {{action: type {command}}}}}
"""
ZEALOTS = """
name: Zealots
game: starcraft
start: only
states:
  only: {do: Build.}
tree:
  each: [{guard: gateways < 2, action: build gateway}, {action: train zealot}]
"""


def earned(counts):
    return {who: count for who, count in counts.items() if count}


async def test_the_score_is_split_through_a_takeover_a_rewind_and_a_restart(home, fake):
    fake.script.extend(map(reply, WALKTHROUGH[:16]))
    async with running(new_game(home), fake) as run:
        models = (await run.step(16)).score
        both = (await run.type(*WALKTHROUGH[16:30])).score
    assert 0 < models < both
    assert earned(run.summary["points_by"]) == {"model": models, "person": both - models}
    assert earned(run.summary["chosen_by"]) == {"model": 16, "person": 14}
    assert list(run.summary["points_by"]) == ["model", "rule", "search", "order", "person"]
    async with running(old_game(home), fake) as run:
        await run.rewind(16)
        assert (await run.type("look")).points == {"model": models}
        await run.type("restart")
    assert earned(run.summary["points_by"]) == {}
    assert earned(run.summary["best_points_by"]) == {"model": models}
    assert f"Points by: model 0 (at the best: model {models})." in summary_text(run.summary)


async def test_a_model_that_follows_the_scout_has_earned_nothing(home, fake):
    fake.answer = lambda body: reply(next(e for e in menu_of(body) if "follow the scout" in e))
    async with running(new_game(home, aids=("scout", "state")), fake, seconds=90) as run:
        while not (await run.step()).score:
            pass
    assert (run.turns[0].by, run.turns[0].chosen_by) == ("model", "search")
    assert list(earned(run.summary["points_by"])) == ["search"]


async def test_a_walk_that_the_model_asks_for_is_found_by_rule(home, fake):
    async with running(new_game(home), fake) as run:
        await run.type("north")
        fake.script.append(reply(f"go to {run.opened.turns[0].observation['place']}"))
        turn = await run.step()
    assert (turn.action, turn.by, turn.chosen_by) == ("south", "model", "rule")


@pytest.mark.parametrize(
    ("kind", "command", "said"), [("adventure", "north", "north"), ("any", "take 3", "take 1")]
)
async def test_a_command_that_the_tree_gives_is_the_rules(
    game_of, fake, tmp_path, cli, kind, command, said
):
    (tmp_path / "led.yaml").write_text(TREE.format(game=kind, command=command))
    fake.script.append(reply(said))
    async with running(game_of(kind, playbook=tmp_path / "led.yaml"), fake) as run:
        turn = await run.step()
    assert (turn.action, turn.by, turn.chosen_by) == (command, "model", "rule")
    assert cli("show", "s", "--json").objects[-1]["chosen_by"] == "rule"
    assert "model, via rule" in cli("show", "s").out


@pytest.mark.parametrize(
    ("call", "chooser"),
    [("place 1 1 wall", "model"), ("playbook", "rule"), ("cellular", "rule"), ("search", "search")],
)
async def test_an_edit_is_the_models_only_if_all_its_calls_are(game_of, fake, call, chooser):
    fake.script.append({"reasoning": "It is blank.", "calls": ["place 2 2 wall", call]})
    async with running(game_of("levels"), fake) as run:
        turn = await run.step()
    assert (turn.by, turn.chosen_by) == ("model", chooser)


async def test_a_matchs_points_go_to_whoever_sent_the_army(game_of, fake):
    fake.answer = lambda body: {
        "reasoning": "Nothing to add.",
        "orders": ["chrono", "defend"][: 2 if len(fake.requests) == 1 else 1],
    }
    async with running(game_of("starcraft"), fake) as run:
        while not (await run.step()).score:
            pass
    assert run.summary["chosen_by"]["model"] > 0
    assert list(earned(run.summary["points_by"])) == ["rule"]


async def test_a_model_that_sends_the_army_out_earns_what_it_destroys(game_of, fake, tmp_path):
    (tmp_path / "p.yaml").write_text(ZEALOTS)
    async with running(
        game_of("starcraft", model="none", playbook=tmp_path / "p.yaml"), fake
    ) as run:
        while (await run.step()).observation["state"]["army_supply"] < 8:
            pass
        fake.answer = lambda body: {"reasoning": "It is time.", "orders": ["attack"]}
        await run.do(commands.Configure({"model": "fake"}), events.Configured)
        before = run.turns[-1].score
        while (await run.step()).score == before:
            pass
    assert run.summary["points_by"]["model"] == run.summary["score"] - before


async def test_a_command_that_the_scout_has_shown_scores_for_it_in_any_words(home, fake):
    fake.script.append(reply("get lantern"))
    async with running(new_game(home, aids=("scout", "state")), fake, seconds=90) as run:
        assert (await run.step()).points == {"search": 3}


def test_a_program_that_is_started_again_begins_the_split_afresh():
    seen = {"score": 5, "restarted": False}
    turn = Turn(9, "human", seen | {"score": 25}, seen=seen, remarks=(Remark(REOPENED, ""),))
    assert points_after({"model": 20}, turn, "person") == {"game": 5, "person": 20}


def test_a_save_of_format_1_is_split_by_who_played(home, cli):
    shutil.copytree(ROOT / "tests/saves/released/format-1", home, dirs_exist_ok=True)
    flags = "--branch", "main", "--json", "--model", "none", "--turns", 1
    summary = cli("resume", "format-1", *flags).summary
    assert earned(summary["chosen_by"]) == {"model": 7, "person": 12, "rule": 1}
    assert earned(summary["points_by"]) == {"person": 9}


def test_a_run_with_no_aids_is_listed_exported_and_compared(cli):
    cli("play", "--json", "--model=none", "--aids=none", "--turns=2", "--save=s")
    cli("fork", "s", "--at=2", "--name=other")
    assert cli("saves", "--json").objects[0]["aids"] == []
    assert "(no aids)" in cli("export", "s").out.replace("\\", "")
    assert cli("export", "s", "--format=html").status == 0
    assert cli("compare", "s", "main", "other", "--json").objects[0]["branches"][0]["aids"] == []
