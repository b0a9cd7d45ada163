"""Chat with an Ollama server.

The `ollama` package cannot ask the server to refuse a prompt that is too long, and the HTTP
client under it spends half of a turn's own time on a reply's chunks. So this uses aiohttp.
"""

from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, contextmanager
from typing import Any

import aiohttp

from kibitz.agents.models import faults
from kibitz.agents.models.chat import ModelCard, OnText, Reply, Request
from kibitz.agents.models.errors import ModelUnavailable
from kibitz.agents.models.host import is_nearby, without_password
from kibitz.agents.models.stall import Silence, Waits
from kibitz.saves.jsontext import from_json, to_json

KEEP_ALIVE = "2h"
"""Ollama's default of 5 minutes would unload the model, and its cache, during a pause."""
LONGEST_LINE = 1 << 20

_NANOSECONDS = 1e9
_MOST_ALTERNATIVES = 20


class OllamaChat:
    """A `ChatServer`. Its connections belong to the event loop that first uses it.

    `patience` is the seconds of silence to put up with, before the first token and after it.
    """

    def __init__(
        self, url: str, *, patience: float | None = None, waits: Waits | None = None
    ) -> None:
        self._waits = waits or (Waits(patience, patience, patience) if patience else Waits())
        self._url = url
        self._where = without_password(url)
        self._cards: dict[str, ModelCard] = {}
        self._session: aiohttp.ClientSession | None = None

    def _request(
        self, method: str, path: str, body: object = None, seconds: float | None = None
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                cookie_jar=aiohttp.DummyCookieJar(),
                json_serialize=to_json,
                trust_env=not is_nearby(self._url),  # A system proxy would catch localhost too.
            )
        return self._session.request(
            method,
            f"{self._url}/api/{path}",
            json=body,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=seconds),
        )

    async def card(self, model: str) -> ModelCard:
        if model not in self._cards:
            self._cards[model] = await self._show(model)
        return self._cards[model]

    async def chat(self, request: Request, on_text: OnText) -> Reply:
        card = await self.card(request.model)
        silence = Silence(self._waits, self._is_alive)
        with self._network():
            async with (
                silence.limited(),
                self._request("POST", "chat", _body(request, card)) as response,
            ):
                await self._check(response, request.model)
                reply = await self._read(response, request.model, silence, on_text)
        # Older servers ignore `truncate`, and fill the context with the end of the prompt.
        context = min(request.context, card.context_limit or request.context)
        if reply.prompt_tokens >= context:
            raise faults.cut_silently(request.model, context)
        return reply

    async def next_tokens(self, request: Request, start: str) -> list[tuple[str, float]]:
        # Many chat templates close a last assistant message, so the model cannot go on with it.
        # The server is asked for the filled-in template, and then to go on from that as raw text.
        body = _body(request, await self.card(request.model)) | {"stream": False}
        try:
            filled = await self._whole("chat", body | {"_debug_render_only": True})
            raw = {name: value for name, value in body.items() if name not in ("messages", "think")}
            raw |= {"prompt": filled["_debug_info"]["rendered_template"] + start, "raw": True}
            raw |= {"logprobs": True, "top_logprobs": _MOST_ALTERNATIVES}
            top = (await self._whole("generate", raw))["logprobs"][0]["top_logprobs"]
            return [(str(each["token"]), float(each["logprob"])) for each in top]
        except (TypeError, LookupError, ValueError):
            return []

    async def embed(self, model: str, texts: Sequence[str]) -> Any:
        return await self._whole(
            "embed", {"model": model, "input": texts, "keep_alive": KEEP_ALIVE}
        )

    async def _whole(self, path: str, body: Mapping[str, Any]) -> Any:
        with self._network():
            async with (
                Silence(self._waits, self._is_alive).limited(),
                self._request("POST", path, body) as response,
            ):
                await self._check(response, body["model"])
                return from_json(await response.read())

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()

    async def _show(self, model: str) -> ModelCard:
        with self._network():
            asking = self._request("POST", "show", {"model": model}, self._waits.sign_of_life)
            async with asking as response:
                await self._check(response, model)
                shown = await response.read()
        try:
            return _card(model, from_json(shown))
        except (ValueError, TypeError, KeyError, AttributeError):
            raise faults.not_ollama(self._where) from None

    async def _is_alive(self) -> bool:
        try:
            async with self._request("GET", "version", None, self._waits.sign_of_life) as response:
                await response.read()
        except (aiohttp.ClientError, TimeoutError):
            return False
        return True

    async def _check(self, response: aiohttp.ClientResponse, model: str) -> None:
        if response.status == 200:
            return
        if response.status == 404:
            self._cards.pop(model, None)
        raise faults.refusal(self._where, model, response.status, await response.read())

    async def _read(
        self, response: aiohttp.ClientResponse, model: str, silence: Silence, on_text: OnText
    ) -> Reply:
        content: list[str] = []
        thinking: list[str] = []
        last = None
        # Reading on past `done`, to the end of the body, is what lets the connection be reused.
        async with aclosing(self._lines(response)) as lines:
            async for line in lines:
                silence.broken()
                chunk, thought, text = self._parse(line, model)
                if thought:
                    thinking.append(thought)
                    on_text("thinking", thought)
                if text:
                    content.append(text)
                    on_text("content", text)
                if chunk.get("done"):
                    last = chunk
        if last is None:
            raise faults.broke_off(self._where)
        return _reply("".join(content), "".join(thinking), last)

    async def _lines(self, response: aiohttp.ClientResponse) -> AsyncGenerator[bytes, None]:
        rest = b""
        async for data in response.content.iter_any():
            *lines, rest = (rest + data).split(b"\n")
            if len(rest) > LONGEST_LINE:
                raise faults.not_ollama(self._where)
            for line in lines:
                if line.strip():
                    yield line
        if rest.startswith(b"{") and not rest.rstrip().endswith(b"}"):
            raise faults.broke_off(self._where)
        if rest.strip():
            yield rest

    def _parse(self, line: bytes, model: str) -> tuple[Mapping[str, Any], str, str]:
        try:
            chunk = from_json(line)
            if "error" in chunk:
                raise faults.reported(model, 200, chunk["error"])
            message = chunk.get("message", {}) if chunk.get("done") else chunk["message"]
            return chunk, str(message.get("thinking") or ""), str(message.get("content") or "")
        except (ValueError, TypeError, KeyError, AttributeError):
            raise faults.not_ollama(self._where) from None

    @contextmanager
    def _network(self) -> Iterator[None]:
        try:
            yield
        except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError) as error:
            raise faults.unreachable(self._where) from error
        except TimeoutError as error:
            raise ModelUnavailable(
                "Ollama stalled", f"{self._where} said nothing for {self._waits.sign_of_life:g} s."
            ) from error
        except aiohttp.ClientError as error:
            raise faults.broke_off(self._where) from error


def _card(model: str, shown: Mapping[str, Any]) -> ModelCard:
    family = shown["details"].get("family", "")
    # Older servers list no capabilities.
    capabilities = shown.get("capabilities") or ["completion"]
    if "completion" not in capabilities:
        raise faults.cannot_chat(model)
    info = shown.get("model_info") or {}
    limit = info.get(f"{info.get('general.architecture', family)}.context_length")
    thinks = "thinking" in capabilities
    always = thinks and family.replace("-", "") == "gptoss"
    return ModelCard(model, int(limit) if limit else None, thinks, always)


def _body(request: Request, card: ModelCard) -> dict[str, Any]:
    options = {
        "num_ctx": request.context,
        "num_predict": request.max_tokens,
        "temperature": request.temperature,
    }
    if request.seed is not None:
        options["seed"] = request.seed
    body: dict[str, Any] = {
        "model": request.model,
        "messages": [{"role": m.role, "content": m.content} for m in request.messages],
        "stream": True,
        "truncate": False,
        "shift": False,
        "keep_alive": KEEP_ALIVE,
        "options": options,
    }
    if request.schema is not None:
        body["format"] = dict(request.schema)
    if card.always_thinks:
        body["think"] = "medium" if request.think else "low"
    elif card.thinks:
        body["think"] = request.think
    return body


def _reply(content: str, thinking: str, last: Mapping[str, Any]) -> Reply:
    def count(key: str) -> int:
        value = last.get(key)
        return value if isinstance(value, int) else 0

    return Reply(
        content,
        thinking,
        cut_short=last.get("done_reason") == "length",
        prompt_tokens=count("prompt_eval_count"),
        reply_tokens=count("eval_count"),
        prompt_seconds=count("prompt_eval_duration") / _NANOSECONDS,
        reply_seconds=count("eval_duration") / _NANOSECONDS,
    )
