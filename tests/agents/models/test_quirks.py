"""Whole games against servers that do not do as they are asked."""

import json

import pytest

from kibitz.agents.models.quirks import sketch
from kibitz.agents.runner import commands, events
from tests.driving import new_game, prompt_of, running
from tests.fake_ollama import (
    QWEN,
    QWEN_ON_MLX,
    CutShort,
    FakeModel,
    Say,
    Status,
    valid_answer,
)

PLAY = ("play", "--model=qwen", "--lead=model", "--turns=12", "--seed=1", "--json")


def fallbacks(ran):
    """But for those of villagers, who are not let repeat the one word that the fake knows."""
    assert ran.status == 0, ran.err
    return sum(
        turn["by"] == "fallback" and "only repeats" not in str(turn["remarks"])
        for turn in ran.objects[:-1]
    )


@pytest.mark.parametrize("game", ["tidewater", "village", "starcraft"])
@pytest.mark.parametrize(
    ("model", "version"), [(QWEN, "0.24.0"), (QWEN, "0.9.6"), (QWEN_ON_MLX, "0.33.0")]
)
def test_a_model_plays_where_its_schema_is_ignored(cli, ollama, game, model, version):
    ollama.models["qwen"], ollama.version = model, version
    words = [each for each in PLAY if game != "village" or each != "--lead=model"]
    own = {"starcraft": ["--arena"], "village": ["--embedder=none"]}.get(game, [])
    ran = cli(*words, game, *own)
    assert (fallbacks(ran), ran.summary["warning"]) == (0, None)
    assert ran.summary["turns_by"]["model"] >= 2


def test_the_way_that_works_is_found_once(cli, ollama):
    ollama.models["qwen"] = QWEN
    cli(*PLAY)
    first, *rest = ollama.requests
    assert ("raw" in first, {(each["raw"], "format" in each) for each in rest}) == (
        False,
        {(True, True)},
    )


def test_a_server_that_keeps_the_schema_is_asked_nothing_more(cli, ollama):
    ollama.models["qwen"], ollama.version = QWEN, "0.31.2"
    assert fallbacks(cli(*PLAY)) == 0
    assert "/api/generate" not in ollama.paths
    assert not any("in this form" in prompt_of(each) for each in ollama.requests)


def test_a_refused_raw_request_costs_no_turn(cli, ollama):
    ollama.models["qwen"] = QWEN
    ollama.script.extend([Say(), Status(400, "raw mode is not supported")])
    assert fallbacks(cli(*PLAY)) == 0
    assert ollama.paths.count("/api/generate") == 1


@pytest.mark.parametrize("model", [FakeModel(), QWEN])
def test_a_stray_brace_costs_no_turn(cli, ollama, model):
    ollama.models["qwen"], ollama.version = model, "0.33.0"
    ollama.answer = lambda body: "{" + valid_answer(body)
    assert fallbacks(cli(*PLAY)) == 0


@pytest.mark.parametrize("think", ["--think", "--no-think"])
def test_an_answer_that_comes_as_thoughts_is_played(cli, ollama, think):
    ollama.models["qwen"], ollama.version = QWEN, "0.33.0"
    ollama.answers_in = "thinking"
    ran = cli(*PLAY, think)
    assert (fallbacks(ran), ran.objects[0]["reasoning"]) == (0, "look")


async def test_a_model_that_thinks_unasked_is_given_room(home, fake):
    fake.script.append(CutShort("<think>Let me see, the"))
    async with running(new_game(home, agent="guide"), fake) as game:
        await game.step(2)
    first, retry, later = (each["options"]["num_predict"] for each in fake.requests)
    assert (retry > first + 1000, later) == (True, retry)


async def test_an_old_server_loses_no_message(home, fake):
    """Its tokenizer is far hungrier than the estimate, so the first long prompts do not fit."""
    fake.version = "0.9.6"
    async with running(new_game(home, agent="guide", context=4096), fake) as game:
        await game.edit_memory(pinned="Never enter the cellar.")
        await game.step(12)
        counted = fake.count_tokens
        scale = 4200 / counted(fake.requests[-1]["messages"])
        fake.count_tokens = lambda messages: int(counted(messages) * scale)
        assert (await game.step(3)).by == "model"
    assert fake.read == [each["messages"] for each in fake.requests]
    assert all("Never enter the cellar." in prompt_of(each) for each in fake.requests)
    assert [each.call.fate for each in game.all(events.Answered)].count("failed") >= 1


@pytest.mark.parametrize(
    ("said", "cause", "advice"),
    [
        (Say("Hm."), "not JSON", "Update the server"),
        (Say(""), "empty", "chat template"),
        (CutShort(thinking="Hm, hm"), "on thinking", "--no-think"),
        (CutShort('{"reasoning": "Hm, h'), "cut off", "--temperature"),
        (Say({"reasoning": "Hm."}), "cannot be played", "larger model"),
    ],
)
def test_the_summary_says_why_rules_played(cli, ollama, said, cause, advice):
    ollama.script.extend([said] * 99)
    ran = cli("play", "--model=fake", "--turns=4", "--json")
    warning = ran.summary["warning"]
    assert (cause in warning, advice in warning, warning in ran.err) == (True, True, True)
    assert "fake is not playing" in cli("play", "--model=fake", "--turns=4", "--headless").err


def test_a_bench_says_so_too(cli, ollama):
    ollama.answer = lambda body: "Hm."
    assert "fake is not playing" in cli("bench", "--model=fake", "--turns=3", "--seeds=1").err


async def test_another_model_starts_with_a_clean_sheet(home, fake):
    fake.answer = lambda body: "Hm." if body["model"] == "fake" else valid_answer(body)
    async with running(new_game(home, agent="guide"), fake) as game:
        await game.step(3)
        await game.do(commands.Configure({"model": "thinker"}), events.Configured)
        await game.step()
    assert [bool(each.words) for each in game.all(events.FallingBack)] == [True, False]
    assert game.summary["warning"] is None


def test_a_sketch_shows_each_field_and_a_brief_one_drops_long_lists():
    fields = {"go": {"enum": [*"nsew"]}, "n": {"type": "integer", "minimum": 1, "maximum": 3}}
    schema = {"type": "object", "properties": fields}
    assert sketch(schema) == '{"go": "n" or "s" or "e" or "w", "n": <1 to 3>}'
    assert json.dumps("w") not in sketch(schema, brief=True)
