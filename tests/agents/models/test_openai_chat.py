import asyncio
import json
import math
from dataclasses import replace

import pytest

from kibitz.agents.models.chat import Request
from kibitz.agents.models.errors import ModelError, ModelUnavailable, NoSuchModel, PromptTooLong
from kibitz.agents.models.host import parse_server
from kibitz.agents.models.openai_chat import OpenAIChat
from kibitz.core.errors import BadInput
from kibitz.saves.turn import Message
from tests.driving import until
from tests.fake_ollama import CutShort, Die, Fail, NoDone, Raw, Say, Stall, Status
from tests.fake_openai import LLAMA_CPP, LM_STUDIO, MAKES

SCHEMA = {"type": "object", "properties": {"go": {"enum": ["n", "s"]}}, "required": ["go"]}
REQUEST = Request("tiny-Q4_0.gguf", (Message("user", "Where to?"),), SCHEMA, 2048, 64, 0.5, seed=3)


@pytest.fixture
async def client(served):
    client = OpenAIChat(f"{served.url}/v1", patience=1)
    yield client
    await client.close()


async def ask(client, heard=lambda channel, text: None, **changes):
    return await client.chat(replace(REQUEST, **changes), heard)


@pytest.mark.parametrize("make", MAKES)
async def test_a_reply_streams_under_its_schema_and_is_counted(served, client, make):
    served.make, heard = make, []
    served.script.append(Say(thinking="North looks the better of the two."))
    reply = await ask(client, lambda *said: heard.append(said))
    assert [channel for channel, _ in heard] == [*["thinking"] * 3, "content"]
    assert (json.loads(reply.content), reply.thinking[:5]) == ({"go": "n"}, "North")
    assert (reply.prompt_tokens, reply.reply_tokens, reply.reply_seconds > 0) == (6, 3, True)
    sent = served.requests[0]
    assert (sent["max_tokens"], sent["seed"], sent["temperature"]) == (64, 3, 0.5)
    assert sent["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize("make", MAKES)
async def test_each_server_tells_its_context_and_refuses_an_overflow(served, client, make):
    served.make, served.context, served.loaded = make, 3000, False
    assert (await client.card(REQUEST.model)).context_limit == 3000
    with pytest.raises(PromptTooLong):
        await ask(client, messages=(Message("user", "word " * 3000),))


@pytest.mark.parametrize("name", ["tiny-Q4_0", "TINY-q4_0.gguf", "/models/tiny-Q4_0.gguf"])
async def test_a_model_is_found_by_its_files_name(served, client, name):
    await ask(client, model=name)
    assert served.requests[0]["model"] == "tiny-Q4_0.gguf"


async def test_an_unknown_model_is_refused_though_llama_cpp_would_answer(served, client):
    with pytest.raises(NoSuchModel, match=r"does not serve huge.*tiny-Q4_0"):
        await ask(client, model="huge")


async def test_a_reply_that_was_cut_off_says_so(served, client):
    served.script.append(CutShort('{"go'))
    assert (await ask(client)).cut_short


@pytest.mark.parametrize(
    ("step", "kind", "words"),
    [
        (Die(), ModelUnavailable, "ended before it was complete"),
        (NoDone(), ModelUnavailable, "ended before it was complete"),
        (Fail(error="the slot crashed"), ModelUnavailable, "the slot crashed"),
        (Stall('{"go'), ModelUnavailable, "middle of a reply"),
        (Status(503, "Loading model"), ModelUnavailable, "Loading model"),
        (Status(400, "bad grammar"), ModelError, "bad grammar"),
        (Raw(b"<html>", 502), ModelUnavailable, "502"),
        (Raw(b"<html>"), ModelError, "not as an OpenAI-compatible"),
    ],
)
async def test_a_failure_is_named_and_the_next_request_works(served, client, step, kind, words):
    served.script.append(step)
    with pytest.raises(ModelError, match=words) as raised:
        await ask(client)
    assert (raised.type, (await ask(client)).content) == (kind, '{"go": "n"}')


async def test_cancelling_stops_the_server(served, client):
    served.script.append(Stall('{"go'))
    heard = []
    task = asyncio.create_task(ask(client, lambda *said: heard.append(said)))
    await until(lambda: heard)
    task.cancel()
    await until(lambda: served.cancelled)
    assert task.cancelled()


async def test_a_field_that_a_server_refuses_is_left_out_from_then_on(served, client):
    served.unknown_fields = ("chat_template_kwargs", "seed")
    await ask(client)
    await ask(client)
    assert (len(served.requests), "response_format" in served.requests[-1]) == (4, True)


@pytest.mark.parametrize(("make", "odds"), [(LLAMA_CPP, [("n", math.log(0.7))]), (LM_STUDIO, [])])
async def test_odds_come_only_from_a_server_that_goes_on_with_a_reply(served, client, make, odds):
    served.make, served.odds = make, {"n": 0.7}
    assert await client.next_tokens(REQUEST, '{"go": "') == odds


async def test_vectors_come_in_the_order_of_their_texts(client):
    assert await client.embed("any", ["a", "bcd"]) == [[1, 1], [3, 1]]


@pytest.mark.parametrize(
    "typed",
    [
        "box:8080",
        "http://box:8080/",
        " 'http://box:8080/v1/' ",
        "HTTP://box:8080/v1/chat/completions",
    ],
)
def test_an_address_may_be_typed_as_people_do(typed):
    assert parse_server(typed) == "http://box:8080/v1"


@pytest.mark.parametrize("typed", ["ftp://me:secret@box", "http://box/v1?key=secret", "box:port"])
def test_a_bad_address_is_refused_without_its_secret(typed):
    with pytest.raises(BadInput, match="Write it like") as raised:
        parse_server(typed)
    assert "secret" not in str(raised.value)
