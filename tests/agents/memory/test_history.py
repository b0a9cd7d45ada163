"""The prompt stays within the context, and keeps its start from turn to turn."""

import random
from itertools import pairwise

import pytest

from kibitz.agents.runner import commands, events
from tests.benchmarks.playing import chatty
from tests.driving import WALKTHROUGH, new_game, prompt_of, running
from tests.fake_ollama import FakeModel


def is_revision(request):
    return "add" in request["format"]["properties"]


def kept(request):
    """The question about a plan does not join the history."""
    return request["messages"][: -1 if "steps" in request["format"]["properties"] else None]


def size(ollama, request):
    return ollama.count_tokens(request["messages"]) + request["options"]["num_predict"]


async def test_each_request_extends_the_last_until_the_window_shrinks(home, ollama):
    ollama.answer = chatty(random.Random(1))
    async with running(new_game(home), ollama) as game:
        await game.step(120)
    fresh = [
        (earlier, later)
        for earlier, later in pairwise(ollama.requests)
        if later["messages"][: len(kept(earlier))] != kept(earlier)
    ]
    assert 2 <= len(fresh) <= 6
    for earlier, later in fresh:
        assert is_revision(earlier)
        assert len(later["messages"]) == 2
        assert "Your last turns, in brief" in prompt_of(later)


@pytest.mark.parametrize("agent", ["kibitz", "guide"])
@pytest.mark.parametrize(("context", "characters_a_token"), [(2048, 4), (4096, 3), (8192, 2)])
async def test_no_prompt_exceeds_the_context(home, ollama, agent, context, characters_a_token):
    ollama.answer = chatty(random.Random(2))
    ollama.count_tokens = lambda ms: sum(len(m["content"]) // characters_a_token + 4 for m in ms)
    async with running(new_game(home, agent=agent, context=context), ollama) as game:
        await game.step(5)
        await game.type("restart", *WALKTHROUGH[:45])
        await game.step(60)
    assert max(size(ollama, request) for request in ollama.requests) <= context


async def test_the_context_is_lowered_to_the_models_limit(home, ollama):
    ollama.models["small"] = FakeModel(context=2048)
    async with running(new_game(home), ollama) as game:
        await game.step(25)
        await game.do(commands.Configure({"model": "small"}), events.Configured)
        await game.step(3)
    small = [request for request in ollama.requests if request["model"] == "small"]
    assert {request["options"]["num_ctx"] for request in small} == {2048}
    assert max(size(ollama, request) for request in small) <= 2048


async def test_a_prompt_that_the_server_refuses_is_shortened_and_sent_again(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.step(30)
        ollama.count_tokens = lambda messages: sum(len(m["content"]) for m in messages)
        turn = await game.step()
    assert turn.by == "model"
    assert any("context" in event.call.problem for event in game.all(events.Answered))


async def test_a_long_guide_is_trimmed_aloud_but_pinned_is_never_cut(home, ollama):
    guide = "\n".join(f"- Room number {number} holds a thing." for number in range(2000))
    async with running(new_game(home), ollama) as game:
        await game.do(
            commands.EditMemory(f"Mind me.\n## Guide\n{guide}", None), events.MemoryChanged
        )
        turn = await game.step()
        assert "left out of the prompt" in turn.remarks[-1].text
        await game.do(commands.EditMemory(guide, None), events.MemoryChanged)
        failed = await game.do(commands.Step(), events.Failed)
    (request,) = ollama.requests
    assert "Mind me." in prompt_of(request)
    assert "number 1999" in prompt_of(request)
    assert size(ollama, request) <= 8192
    assert "raise --context" in failed.problem.message
