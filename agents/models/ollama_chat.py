"""Chat with an Ollama server.

The `ollama` package cannot ask the server to refuse a prompt that is too long, and the HTTP
client under it spends half of a turn's own time on a reply's chunks. So this uses aiohttp.
"""

import re
from collections.abc import AsyncGenerator, Container, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, contextmanager
from dataclasses import replace
from typing import Any

import aiohttp

from kibitz.agents.models.chat import ModelCard, OnText, Reply, Request, Written
from kibitz.agents.models.errors import ModelError, NoSuchModel
from kibitz.agents.models.faults import OllamaFaults
from kibitz.agents.models.host import is_cloud, is_nearby
from kibitz.agents.models.keys import authorization
from kibitz.agents.models.timeouts import StallTimer, Timeouts
from kibitz.core.api_keys import OLLAMA_KEY
from kibitz.saves.jsontext import from_json, to_json
from kibitz.saves.turn import Message

KEEP_ALIVE = "2h"
"""Ollama's default of 5 minutes would unload the model, and its cache, during a pause."""
LONGEST_LINE = 1 << 20

_NANOSECONDS = 1e9
_MOST_ALTERNATIVES = 20
_REFUSES_OVERFLOW = (0, 12, 6)
"""The first release that takes `truncate`."""
_TEMPLATE_TOKENS, _TOKENS_A_MESSAGE = 400, 16
"""The most that a chat template is taken to add."""


class _CannotRender(ModelError):
    pass


class OllamaChat:
    """A `ChatServer`. Its connections belong to the event loop that first uses it.

    `patience` is the seconds of silence to put up with, before the first token and after it.
    `key` names the variable that holds its key.
    """

    def __init__(
        self,
        url: str,
        *,
        patience: float | None = None,
        timeouts: Timeouts | None = None,
        key: str = OLLAMA_KEY,
        named: Container[str] | None = None,
    ) -> None:
        """With `named`, any other model that Ollama would pass on to its cloud is refused."""
        self._named = named
        self._timeouts = timeouts or Timeouts.of(patience)
        self._url, self._key, self._faults = url, key, OllamaFaults(url, key)
        self._release: tuple[int, ...] | None = None
        self._cards: dict[str, ModelCard] = {}
        self._session: aiohttp.ClientSession | None = None

    def _request(
        self, method: str, path: str, body: object = None, seconds: float | None = None
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        model = body.get("model", "") if isinstance(body, dict) else ""
        if self._named is not None and model not in self._named and is_cloud(model):
            raise NoSuchModel(
                "That model is not local",
                f"Ollama would send the game to its cloud for {model!r}. To allow it, name it "
                "with --model.",
            )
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
            headers=authorization(self._url, self._key),
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=seconds),
        )

    async def card(self, model: str) -> ModelCard:
        if model not in self._cards:
            with self._network():
                asking = self._request("POST", "show", {"model": model}, self._timeouts.ping)
                async with asking as response:
                    await self._check(response, model)
                    shown = await response.read()
            with self._parsing():
                self._cards[model] = self._card(model, from_json(shown))
        return self._cards[model]

    async def chat(self, request: Request, on_text: OnText) -> Reply:
        card = await self.card(request.model)
        context = min(request.context, card.context_limit or request.context)
        if _might_overflow(request, context) and await self._drops_messages():
            request = replace(request, messages=_folded(request.messages))
        path, body = "chat", _body(request, card)
        if request.raw:
            path, body = "generate", await self._raw(body)
        timer = self._stall_timer()
        with self._network():
            async with timer.running(), self._request("POST", path, body) as response:
                await self._check(response, request.model)
                reply = await self._read(response, request.model, timer, on_text)
        # Older servers ignore `truncate` and `shift`, and keep the end of what does not fit.
        if reply.overran(context):
            raise self._faults.cut_silently(request.model, context)
        return reply

    async def _drops_messages(self) -> bool:
        """A build from source calls itself 0.0.0, and gets the care that an old one does."""
        if self._release is None:
            with self._network():
                said = await self._version()
            self._release = tuple(map(int, re.findall(rb"\d+", said)[:3]))
        return self._release < _REFUSES_OVERFLOW

    async def _raw(self, body: Mapping[str, Any], start: str = "") -> dict[str, Any]:
        """The same request for /api/generate, which no parser of thoughts or tools stands in."""
        # A server too old to know this flag answers the chat instead, so one token is asked for.
        only = {"stream": False, "options": body["options"] | {"num_predict": 1}}
        filled = await self._post("chat", {**body, **only, "_debug_render_only": True})
        try:
            prompt = filled["_debug_info"]["rendered_template"] + start
        except (TypeError, LookupError):
            raise _CannotRender("Ollama is too old", "It cannot fill in a chat template.") from None
        rest = {name: value for name, value in body.items() if name != "messages"}
        return rest | {"prompt": prompt, "raw": True}

    async def next_tokens(self, request: Request, start: str) -> list[tuple[str, float]]:
        # Many chat templates close a last assistant message, so the model cannot go on with it.
        try:
            raw = await self._raw(_body(request, await self.card(request.model)), start)
            raw |= {"stream": False, "logprobs": True, "top_logprobs": _MOST_ALTERNATIVES}
            top = (await self._post("generate", raw))["logprobs"][0]["top_logprobs"]
            return [(str(each["token"]), float(each["logprob"])) for each in top]
        except (_CannotRender, TypeError, LookupError, ValueError):
            return []

    async def embed(self, model: str, texts: Sequence[str]) -> Any:
        body = {"model": model, "input": texts, "keep_alive": KEEP_ALIVE}
        return (await self._post("embed", body))["embeddings"]

    async def _post(self, path: str, body: Mapping[str, Any]) -> Any:
        with self._network():
            async with self._stall_timer().running(), self._request("POST", path, body) as response:
                await self._check(response, body["model"])
                data = await response.read()
        with self._parsing():
            return from_json(data)

    def _stall_timer(self) -> StallTimer:
        return StallTimer(self._timeouts, self._is_alive, self._faults)

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()

    async def _version(self) -> bytes:
        async with self._request("GET", "version", None, self._timeouts.ping) as response:
            return await response.read() if response.status == 200 else b""

    async def _is_alive(self) -> bool:
        try:
            await self._version()
        except (aiohttp.ClientError, TimeoutError):
            return False
        return True

    async def _check(self, response: aiohttp.ClientResponse, model: str) -> None:
        if response.status == 200:
            return
        if response.status == 404:
            self._cards.pop(model, None)
        raise self._faults.refusal(model, response.status, await response.read())

    async def _read(
        self, response: aiohttp.ClientResponse, model: str, timer: StallTimer, on_text: OnText
    ) -> Reply:
        written = Written(on_text)
        last = None
        # Reading on past `done`, to the end of the body, is what lets the connection be reused.
        async with aclosing(self._lines(response)) as lines:
            async for line in lines:
                timer.reset()
                chunk, thought, text = self._parse(line, model)
                written.add("thinking", thought)
                written.add("content", text)
                if chunk.get("done"):
                    last = chunk
        if last is None:
            raise self._faults.broke_off()
        return _reply(written.content, written.thinking, last)

    async def _lines(self, response: aiohttp.ClientResponse) -> AsyncGenerator[bytes, None]:
        rest = b""
        async for data in response.content.iter_any():
            *lines, rest = (rest + data).split(b"\n")
            if len(rest) > LONGEST_LINE:
                raise self._faults.wrong_server()
            for line in lines:
                if line.strip():
                    yield line
        if rest.startswith(b"{") and not rest.rstrip().endswith(b"}"):
            raise self._faults.broke_off()
        if rest.strip():
            yield rest

    def _parse(self, line: bytes, model: str) -> tuple[Mapping[str, Any], str, str]:
        try:
            chunk = from_json(line)
            if "error" in chunk:
                raise self._faults.reported(model, 200, chunk["error"])
            if "response" in chunk:
                return chunk, str(chunk.get("thinking") or ""), str(chunk["response"])
            message = chunk.get("message", {}) if chunk.get("done") else chunk["message"]
            return chunk, str(message.get("thinking") or ""), str(message.get("content") or "")
        except (ValueError, TypeError, KeyError, AttributeError):
            raise self._faults.wrong_server() from None

    @contextmanager
    def _network(self) -> Iterator[None]:
        try:
            yield
        except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError) as error:
            raise self._faults.unreachable(error) from None
        except TimeoutError as error:
            raise self._faults.silent(self._timeouts.ping) from error
        except aiohttp.ClientError:
            raise self._faults.broke_off() from None  # It may hold the request's headers.

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, KeyError, AttributeError):
            raise self._faults.wrong_server() from None

    def _card(self, model: str, shown: Mapping[str, Any]) -> ModelCard:
        family = shown["details"].get("family", "")
        # Older servers list no capabilities.
        capabilities = shown.get("capabilities") or ["completion"]
        if "completion" not in capabilities:
            raise self._faults.cannot_chat(model)
        info = shown.get("model_info") or {}
        limit = info.get(f"{info.get('general.architecture', family)}.context_length")
        thinks = "thinking" in capabilities
        always = thinks and family.replace("-", "") == "gptoss"
        on_mlx = shown["details"].get("format") == "safetensors"
        return ModelCard(
            model,
            int(limit) if limit else None,
            thinks,
            always,
            # It is the wait for the end of thoughts that keeps some releases from using a schema.
            has_raw=thinks and not always and not on_mlx,
            keeps_schemas=False if on_mlx else None,
        )


def _might_overflow(request: Request, context: int) -> bool:
    """No tokenizer makes more than one token of a byte."""
    sizes = (len(m.content.encode(errors="replace")) + _TOKENS_A_MESSAGE for m in request.messages)
    return _TEMPLATE_TOKENS + sum(sizes) > context


def _folded(messages: Sequence[Message]) -> tuple[Message, ...]:
    """An old server drops whole messages to make a prompt fit, and its counts do not show it.

    It keeps the system message and the last. What it then has to cut of those, they do show.
    """
    *earlier, last = messages
    if all(each.role == "system" for each in earlier):
        return tuple(messages)
    labels = {"user": "You were told:\n", "assistant": "You replied:\n"}
    told = "\n\n".join(labels.get(each.role, "") + each.content for each in earlier)
    return Message("system", told), last


def _body(request: Request, card: ModelCard) -> dict[str, Any]:
    options = {
        "num_ctx": request.context,
        "num_predict": request.max_tokens,
        "temperature": request.temperature,
        # Qwen3.5 ships with one, which works against repeating the words of a choice on offer.
        "presence_penalty": 0,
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
