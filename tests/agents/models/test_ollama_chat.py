import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

import pytest

from kibitz.agents.models.chat import Channel, ModelCard, Reply, Request
from kibitz.agents.models.errors import ModelError, ModelUnavailable, NoSuchModel, PromptTooLong
from kibitz.agents.models.ollama_chat import LONGEST_LINE, OllamaChat
from kibitz.agents.models.timeouts import Timeouts
from kibitz.saves.turn import Message
from tests.fake_ollama import (
    CutShort,
    Die,
    Fail,
    FakeModel,
    FakeOllama,
    NoDone,
    Raw,
    Say,
    Stall,
    Status,
)
from tests.loopback import FakeSite, dead_url, wait_until

SCHEMA = {"type": "object", "properties": {"go": {"enum": ["n", "s"]}}, "required": ["go"]}
REQUEST = Request("fake", (Message("user", "Where to?", "now"),), SCHEMA, 2048, 64, 0.5)


@pytest.fixture
async def client(fake: FakeOllama) -> AsyncIterator[OllamaChat]:
    client = OllamaChat(fake.url)
    yield client
    await client.close()


async def ask(client: OllamaChat, **changes: Any) -> Reply:
    return await client.chat(replace(REQUEST, **changes), lambda channel, text: None)


async def ask_once(client: OllamaChat) -> Reply:
    try:
        return await ask(client)
    finally:
        await client.close()


async def test_a_request_sets_its_limits_and_forbids_cutting(
    fake: FakeOllama, client: OllamaChat
) -> None:
    reply = await ask(client, seed=0)
    assert fake.requests == [
        {
            "model": "fake",
            "messages": [{"role": "user", "content": "Where to?"}],
            "format": SCHEMA,
            "stream": True,
            "truncate": False,
            "shift": False,
            "keep_alive": "2h",
            "options": {
                "num_ctx": 2048,
                "num_predict": 64,
                "temperature": 0.5,
                "presence_penalty": 0,
                "seed": 0,
            },
        }
    ]
    assert json.loads(reply.content) == {"go": "n"}
    assert (reply.prompt_tokens, reply.reply_tokens, reply.reply_seconds) == (6, 3, 0.06)


async def test_thoughts_and_content_stream_on_their_own_channels(
    fake: FakeOllama, client: OllamaChat
) -> None:
    fake.chunk_size = 3
    fake.script.append(Say("nö\u0085th", thinking="hmm."))
    heard: list[tuple[Channel, str]] = []
    reply = await client.chat(REQUEST, lambda channel, text: heard.append((channel, text)))
    assert heard == [
        ("thinking", "hmm"),
        ("thinking", "."),
        ("content", "nö\u0085"),
        ("content", "th"),
    ]
    assert (reply.thinking, reply.content, reply.cut_short) == ("hmm.", "nö\u0085th", False)


async def test_a_budget_spent_on_thinking_is_a_reply_cut_short(
    fake: FakeOllama, client: OllamaChat
) -> None:
    fake.script.append(CutShort(thinking="on and on"))
    reply = await ask(client, model="thinker", think=True)
    assert (reply.content, reply.cut_short) == ("", True)


@pytest.mark.parametrize(
    ("model", "think", "sent"),
    [
        ("fake", True, None),
        ("thinker", False, False),
        ("thinker", True, True),
        ("gpt-oss:20b", False, "low"),
        ("gpt-oss:20b", True, "medium"),
    ],
)
async def test_thinking_is_asked_for_as_the_model_allows(
    fake: FakeOllama, client: OllamaChat, model: str, think: bool, sent: object
) -> None:
    fake.models["gpt-oss:20b"] = FakeModel(("completion", "thinking"), family="gptoss")
    await ask(client, model=model, think=think)
    assert fake.requests[0].get("think") == sent


async def test_turns_share_one_connection_and_one_card(
    fake: FakeOllama, client: OllamaChat
) -> None:
    for _ in range(3):
        await ask(client)
    assert await client.card("fake") == ModelCard("fake", 32768, thinks=False)
    assert fake.paths == ["/api/show", *["/api/chat"] * 3]
    assert fake.connections == 1


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (Fail(), ModelUnavailable, "unexpectedly stopped"),
        (Fail(error="the input length exceeds the context length"), PromptTooLong, "--context"),
        (Die(), ModelUnavailable, "broke off"),
        (Die(""), ModelUnavailable, "broke off"),
        (NoDone(), ModelUnavailable, "broke off"),
        (Raw(b'{"message": {"content": "ha'), ModelUnavailable, "broke off"),
        (Status(503), ModelUnavailable, "busy"),
        (Status(500, "llama runner process has terminated"), ModelUnavailable, "terminated"),
        (Status(500, "invalid JSON schema in format"), ModelError, "invalid JSON schema"),
        (Status(500, "model requires more system memory"), ModelError, "smaller model"),
        (Status(404, "model 'fake' not found"), NoSuchModel, "kibitz models pull fake"),
        (Status(400, '"fake" does not support chat'), NoSuchModel, "cannot chat"),
        (Status(400, "bad options"), ModelError, "bad options"),
        (Raw(b"<h1>Bad gateway</h1>", 502), ModelUnavailable, "502"),
        (Raw(b"", 401), ModelError, "denied"),
        (Raw(b"<h1>Not found</h1>", 404), ModelError, "not Ollama"),
        (Raw(b"<html>\n"), ModelError, "not Ollama"),
        (Raw(b"[1]\n"), ModelError, "not Ollama"),
        (Raw(b'{"hello": 1}\n'), ModelError, "not Ollama"),
        (Raw(b"{" * (2 * LONGEST_LINE)), ModelError, "not Ollama"),
    ],
)
async def test_each_fault_has_its_error_and_the_next_request_works(
    fake: FakeOllama, client: OllamaChat, fault: Say | Status | Raw, kind: type, words: str
) -> None:
    fake.script.append(fault)
    with pytest.raises(ModelError, match=words) as raised:
        await ask(client)
    assert raised.type is kind
    assert (await ask(client)).content


async def test_a_missing_model_is_named(client: OllamaChat) -> None:
    with pytest.raises(NoSuchModel, match="absent is not installed"):
        await client.card("absent")


async def test_an_embedding_model_is_refused(fake: FakeOllama, client: OllamaChat) -> None:
    fake.models["vectors"] = FakeModel(("embedding",))
    with pytest.raises(NoSuchModel, match="cannot chat"):
        await client.card("vectors")


async def test_a_web_site_is_not_taken_for_ollama() -> None:
    with FakeSite() as site:
        site.pages["/api/show"] = b"{}"
        with pytest.raises(ModelError, match="not Ollama"):
            await ask_once(OllamaChat(site.url))


@pytest.mark.parametrize("old_server", [False, True])
@pytest.mark.parametrize(("context", "limit"), [(2048, 32768), (8192, 2048)])
async def test_an_overflow_is_an_error_whether_refused_or_cut(
    fake: FakeOllama, client: OllamaChat, old_server: bool, context: int, limit: int
) -> None:
    fake.models["fake"] = FakeModel(context=limit)
    fake.version = "0.9.6" if old_server else "0.24.0"
    fake.count_tokens = lambda messages: 3000
    with pytest.raises(PromptTooLong):
        await ask(client, context=context)


async def test_a_server_that_is_down_is_named_without_its_password() -> None:
    url = dead_url()
    with pytest.raises(ModelUnavailable, match=f"Nothing answers at {url}"):
        await ask_once(OllamaChat(url.replace("//", "//me:word@")))


async def test_a_restarted_server_is_reached_again(fake: FakeOllama, client: OllamaChat) -> None:
    await ask(client)
    fake.stop()
    with pytest.raises(ModelUnavailable):
        await ask(client)
    fake.start()
    assert (await ask(client)).content


@pytest.mark.parametrize(("said", "words"), [("", "after the prompt"), ("{", "in the middle")])
async def test_silence_beyond_patience_is_a_stall(fake: FakeOllama, said: str, words: str) -> None:
    fake.script.append(Stall(said))
    with pytest.raises(ModelUnavailable, match=f"nothing for 0.5 s {words}"):
        await ask_once(OllamaChat(fake.url, patience=0.5))
    assert await asyncio.to_thread(wait_until, lambda: fake.cancelled == 1)


async def test_a_long_read_is_waited_for_while_the_server_lives(fake: FakeOllama) -> None:
    fake.script.append(Stall())
    client = OllamaChat(fake.url, timeouts=Timeouts(next_token=0.05))
    call = asyncio.create_task(ask_once(client))
    assert await asyncio.to_thread(wait_until, lambda: fake.paths.count("/api/version") > 8)
    assert call.cancel()
    await asyncio.wait([call])


async def test_a_frozen_server_is_noticed_before_the_long_wait_is_over(fake: FakeOllama) -> None:
    client = OllamaChat(fake.url, timeouts=Timeouts(ping=0.5))
    await client.card("fake")
    fake.frozen = True
    with pytest.raises(ModelUnavailable, match="stopped answering"):
        await ask_once(client)


async def test_a_server_frozen_from_the_start_is_a_stall(fake: FakeOllama) -> None:
    fake.frozen = True
    with pytest.raises(ModelUnavailable, match="stalled"):
        await ask_once(OllamaChat(fake.url, patience=0.1))


async def test_a_steady_reply_may_take_longer_than_patience(fake: FakeOllama) -> None:
    fake.chunk_size, fake.chunk_delay = 1, 0.02
    fake.script.append("x" * 50)
    assert (await ask_once(OllamaChat(fake.url, patience=0.6))).content == "x" * 50


async def test_cancelling_hangs_up_on_the_model(fake: FakeOllama, client: OllamaChat) -> None:
    fake.script.append(Stall("thinking it over"))
    begun = asyncio.Event()
    call = asyncio.create_task(client.chat(REQUEST, lambda channel, text: begun.set()))
    await begun.wait()
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert await asyncio.to_thread(wait_until, lambda: fake.cancelled == 1)
    assert (await ask(client)).content


async def test_a_system_proxy_is_not_used_for_loopback(
    fake: FakeOllama, monkeypatch: pytest.MonkeyPatch
) -> None:
    with FakeSite() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert (await ask_once(OllamaChat(fake.url))).content
        assert proxy.asked == []
