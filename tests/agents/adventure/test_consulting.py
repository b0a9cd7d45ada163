"""While code leads, the model is asked small questions."""

import random

import pytest

from kibitz.agents.options import Options
from kibitz.agents.runner import commands, events
from tests.benchmarks.unsaved import RandomModel, unsaved
from tests.driving import WALKTHROUGH, asked, new_game, prompt_of, running
from tests.fake_ollama import valid_answer


def having(*ideas):
    return lambda body: (
        {"ideas": ideas, "uses": []} if "ideas" in asked(body) else valid_answer(body)
    )


async def test_an_idea_is_mended_played_and_credited_to_the_model(home, ollama):
    ollama.answer = having("Use the boathook to poke the nest", "ride the unicorn")
    async with running(new_game(home, lead="auto"), ollama) as run:
        await run.type(*WALKTHROUGH[: WALKTHROUGH.index("poke nest with boathook")])
        while run.turns[-1].by != "model":
            await run.step()
    turn, said = run.turns[-1], [each.remark.text for each in run.all(events.Remarked)]
    assert (turn.action, turn.chosen_by) == ("poke nest with boathook", "model")
    assert "Use the boathook to poke the nest → poke nest with boathook" in " ".join(said)
    assert "Not used: ride the unicorn" in " ".join(said)
    remarks = [each.remark for each in run.all(events.Remarked) if each.remark.kind == "ideas"]
    assert {each.labelled.lower().count("ideas:") for each in remarks} == {1}


async def test_questions_are_few_and_short_and_share_their_start(home, ollama):
    async with running(new_game(home, lead="auto"), ollama) as run:
        await run.step(120)
    ideas = [each for each in ollama.requests if "ideas" in asked(each)]
    assert 5 < len(ollama.requests) <= 0.25 * 120 + 2
    assert not any("action" in asked(each) for each in ollama.requests)
    assert all(each["messages"][:-1] == ideas[0]["messages"][:-1] for each in ideas)
    assert max(len(each["messages"][-1]["content"]) for each in ideas) < 600
    assert any("What could get past this?" in each["messages"][-1]["content"] for each in ideas)
    assert "score" not in prompt_of(ideas[-1]).lower()


async def test_a_model_that_gives_no_usable_answer_is_named_and_costs_no_turn(home, ollama):
    ollama.answer = lambda body: "I think so."
    async with running(new_game(home, lead="auto"), ollama) as run:
        await run.step(60)
    async with running(new_game(home, name="control", model="none")) as control:
        await control.step(60)
    assert [turn.action for turn in run.turns] == [turn.action for turn in control.turns]
    assert "not JSON" in run.summary["warning"]


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_random_model_never_makes_it_part_with_its_light(seed):
    async def connect():
        return RandomModel(random.Random(seed))

    run = unsaved("tidewater", seed, connect, model="random")
    for _ in range(200):
        await run.step()
    run.close()
    assert any(" model > " in line for line in run.log)
    assert not [line for line in run.log if "> throw storm lantern" in line]
    assert run.best >= 20


def test_a_save_from_before_there_was_a_lead_plays_on_as_it_did():
    assert Options.stored({"model": "m"}).lead == "model"
    assert Options.stored({"model": "none"}).lead == Options().lead == "auto"


def test_a_wrong_lead_is_refused(cli):
    ran = cli("play", "--json", "--model=none", "--lead=me")
    assert (ran.status, "The lead is auto or model, not 'me'" in ran.err) == (2, True)


async def test_a_hint_that_is_no_order_goes_to_the_model_and_earns_it_nothing(home, ollama):
    hint = "That post sounds hollow"
    ollama.answer = lambda body: {"ideas": ["kiss post"] * (hint in prompt_of(body)), "uses": []}
    async with running(new_game(home, lead="auto"), ollama) as run:
        await run.step()
        await run.do(commands.Hint(hint), events.Answered)
        await run.step(4)
    played = {turn.action: (turn.by, turn.chosen_by) for turn in run.turns}
    assert next(who for action, who in played.items() if "kiss" in action) == ("model", "order")
