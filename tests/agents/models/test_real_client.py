"""The facts about Ollama on which the client and the fake server rest."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

import pytest

from kibitz.agents.models.chat import ModelCard, Request
from kibitz.agents.models.errors import NoSuchModel, PromptTooLong
from kibitz.agents.models.ollama_chat import OllamaChat
from kibitz.saves.turn import Message
from tests.real_ollama import RealOllama

# The first of these tests may have to download Ollama and the model.
pytestmark = [pytest.mark.real_ollama, pytest.mark.timeout(900)]


@pytest.fixture
async def client(real_ollama: RealOllama) -> AsyncIterator[OllamaChat]:
    client = OllamaChat(real_ollama.url)
    yield client
    await client.close()


def request(server: RealOllama, text: str, schema: Any = None, tokens: int = 48) -> Request:
    return Request(server.model, (Message("user", text),), schema, 8192, tokens, temperature=0)


async def test_the_card_gives_the_models_context(
    real_ollama: RealOllama, client: OllamaChat
) -> None:
    assert await client.card(real_ollama.model) == ModelCard(real_ollama.model, 8192, thinks=False)
    with pytest.raises(NoSuchModel):
        await client.card("absent")


async def test_a_schema_is_obeyed(real_ollama: RealOllama, client: OllamaChat) -> None:
    schema = {"type": "object", "properties": {"go": {"enum": ["xyzzy"]}}, "required": ["go"]}
    reply = await client.chat(request(real_ollama, "Answer in JSON.", schema), lambda *_: None)
    assert json.loads(reply.content) == {"go": "xyzzy"}
    assert reply.prompt_tokens and reply.reply_tokens


async def test_an_overflow_is_refused(real_ollama: RealOllama, client: OllamaChat) -> None:
    with pytest.raises(PromptTooLong, match="does not fit"):
        await client.chat(request(real_ollama, "word " * 9000), lambda *_: None)


async def test_cancelling_frees_the_model(real_ollama: RealOllama, client: OllamaChat) -> None:
    endless = {"type": "array", "items": {"type": "integer"}, "minItems": 1500}
    begun = asyncio.Event()
    call = asyncio.create_task(
        client.chat(request(real_ollama, "Count.", endless, 8000), lambda *_: begun.set())
    )
    await asyncio.wait([call, asyncio.create_task(begun.wait())], return_when="FIRST_COMPLETED")
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    # The server has one slot, so this would stall behind a reply that was still being written.
    impatient = OllamaChat(real_ollama.url, patience=20)
    reply = await impatient.chat(request(real_ollama, "Hello.", tokens=2), lambda *_: None)
    await impatient.close()
    assert reply.reply_tokens
