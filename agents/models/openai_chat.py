"""Chat with an OpenAI-compatible server: llama.cpp, vLLM, LM Studio or another."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import httpx2
import openai

from kibitz.agents.models.chat import ModelCard, OnText, Reply, Request, Written
from kibitz.agents.models.errors import ModelError, NoSuchModel
from kibitz.agents.models.faults import Faults
from kibitz.agents.models.host import connection_options
from kibitz.agents.models.keys import authorization
from kibitz.agents.models.timeouts import StallTimer, Timeouts
from kibitz.core.api_keys import SERVER_KEY

_LLAMA_CPP, _VLLM, _LM_STUDIO = "llamacpp", "vllm", "organization_owner"
"""What each gives as a model's `owned_by`."""
_OPTIONAL = ("chat_template_kwargs", "stream_options", "seed", "response_format")
"""A server that refuses one of these by name is asked without it from then on."""
_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type")
_MOST_ALTERNATIVES = 20

Listed = Mapping[str, Any]


class OpenAIChat:
    """A `ChatServer`. Its connections belong to the event loop that first uses it."""

    def __init__(
        self, url: str, *, patience: float | None = None, timeouts: Timeouts | None = None
    ) -> None:
        self._url, self._faults = url, Faults(url)
        self._timeouts = timeouts or Timeouts.of(patience)
        self._known: dict[str, tuple[ModelCard, Listed]] = {}
        self._refused: set[str] = set()
        self._http = httpx2.AsyncClient(
            timeout=None, event_hooks={"request": [self._set_headers]}, **connection_options(url)
        )
        self._client = openai.AsyncOpenAI(
            base_url=url, api_key="unused", max_retries=0, timeout=None, http_client=self._http
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        """The library adds what OPENAI_* variables hold, and those are meant for another server."""
        login = request.headers.get("authorization", "").startswith("Basic ")
        for name in set(request.headers) - {*_HEADERS, *["authorization"] * login}:
            del request.headers[name]
        request.headers.update({"User-Agent": "kibitz"} | authorization(self._url, SERVER_KEY))
        # llama.cpp hangs up after a stream, unannounced: a request sent at once would be lost.
        request.headers["Connection"] = "close"

    async def close(self) -> None:
        await self._client.close()

    async def is_ollama(self) -> bool:
        """Its compatible side cannot set the context, and cuts prompts without a word."""
        owners = {each["owned_by"] for each in await self._listed()}
        with suppress(ModelError, httpx2.HTTPError):
            if owners.isdisjoint((_LLAMA_CPP, _VLLM, _LM_STUDIO)):
                return (await self._server_page("/")).text.strip() == "Ollama is running"
        return False

    async def models(self) -> list[str]:
        """Those that can chat, as far as the server says."""
        listed = await self._listed()
        return [each["id"] for each in listed if "embed" not in each["id"].lower()]

    async def card(self, model: str) -> ModelCard:
        return (await self._look_up(model))[0]

    async def _look_up(self, model: str) -> tuple[ModelCard, Listed]:
        if model not in self._known:
            listed = await self._listed()
            found = _find_model(model, listed)
            if found is None:
                raise self._faults.no_such_model(model, [each["id"] for each in listed])
            with self._network(model):
                limit = await self._context_of(found)
            # No server says whether a model thinks, and one that cannot ignores the switch.
            self._known[model] = ModelCard(model, limit, thinks=True), found
        return self._known[model]

    async def _listed(self) -> list[Listed]:
        with self._network(""):
            try:
                page = await self._client.models.list(timeout=self._timeouts.ping)
            except openai.NotFoundError:
                raise self._faults.wrong_server() from None
            listed = [dict(each) for each in page.data or ()]
            return [
                each | {"id": str(each["id"]), "owned_by": str(each.get("owned_by"))}
                for each in listed
            ]

    async def _server_page(self, path: str) -> httpx2.Response:
        """One of the server's own pages, which lie outside /v1."""
        root = self._url.removesuffix("/v1")
        response = await self._http.get(root + path, timeout=self._timeouts.ping)
        if response.status_code == 401:
            raise self._faults.refusal("", 401, b"")
        return response

    async def _context_of(self, model: Listed) -> int | None:
        """These servers fix the context when they load a model, and each tells it its own way."""
        name, owner = quote(model["id"], safe=""), model["owned_by"]
        with suppress(ValueError, TypeError, LookupError):
            if owner == _LLAMA_CPP:
                props = (await self._server_page(f"/props?model={name}")).json()
                return int(props["default_generation_settings"]["n_ctx"]) or None
            if owner == _LM_STUDIO:
                page = f"/api/v0/models/{name}"
                if (await self._server_page(page)).json()["state"] != "loaded":
                    await self._load(model["id"])
                return int((await self._server_page(page)).json()["loaded_context_length"])
            return int(model["max_model_len"])
        return None

    async def _load(self, model: str) -> None:
        async with self._stall_timer().running():
            await self._client.chat.completions.create(
                model=model, messages=[{"role": "user", "content": "Hi"}], max_tokens=1
            )

    async def chat(self, request: Request, on_text: OnText) -> Reply:
        card, model = await self._look_up(request.model)
        timer = self._stall_timer()
        with self._network(request.model):
            async with timer.running():
                started = time.perf_counter()
                async with await self._open(_body(request, model["id"])) as stream:
                    reply = await self._read(stream, timer, on_text, started)
        # LM Studio can be set to cut a prompt's middle, or to slide it out while it writes.
        if card.context_limit and reply.overran(card.context_limit):
            raise self._faults.cut_silently(request.model, card.context_limit)
        return reply

    async def _open(self, body: Mapping[str, Any]) -> "openai.AsyncStream[Any]":
        while True:
            sent = {name: value for name, value in body.items() if name not in self._refused}
            try:
                return await self._client.chat.completions.create(
                    model=sent.pop("model"),
                    messages=sent.pop("messages"),
                    stream=True,
                    extra_body=sent,
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                said = error.response.text
                named = {name for name in _OPTIONAL if name in sent and name in said}
                if len(named) != 1:  # Some quote the whole request, whatever is wrong with it.
                    raise
                self._refused |= named

    async def _read(
        self, stream: "openai.AsyncStream[Any]", timer: StallTimer, on_text: OnText, started: float
    ) -> Reply:
        if "text/event-stream" not in stream.response.headers.get("content-type", ""):
            raise self._faults.refusal("", 200, await stream.response.aread())
        written = Written(on_text)
        usage: dict[str, Any] = {}
        timings: dict[str, Any] = {}
        first = reason = None
        async for event in stream:
            chunk = event.to_dict(warnings=False)
            usage, timings = chunk.get("usage") or usage, chunk.get("timings") or timings
            for choice in (chunk.get("choices") or ())[:1]:
                delta, reason = choice.get("delta") or {}, choice.get("finish_reason") or reason
                thought = str(delta.get("reasoning_content") or delta.get("reasoning") or "")
                text = str(delta.get("content") or "")
                written.add("thinking", thought)
                written.add("content", text)
                if thought or text:  # A chunk with only the role may come before the reading.
                    timer.reset()
                    first = first or time.perf_counter()
        if reason in (None, "abort", "error"):
            raise self._faults.broke_off()
        ended = time.perf_counter()
        first = first or ended
        return Reply(
            written.content,
            written.thinking,
            cut_short=reason == "length",
            prompt_tokens=int(usage.get("prompt_tokens") or 0),
            reply_tokens=int(usage.get("completion_tokens") or 0),
            prompt_seconds=timings.get("prompt_ms", 0) / 1000 or first - started,
            reply_seconds=timings.get("predicted_ms", 0) / 1000 or ended - first,
        )

    async def next_tokens(self, request: Request, start: str) -> list[tuple[str, float]]:
        _, model = await self._look_up(request.model)
        # Others would close the assistant's message, and give the odds of a new one's first word.
        if model["owned_by"] not in (_LLAMA_CPP, _VLLM):
            return []
        body = _body(request, model["id"])
        del body["stream_options"]
        going_on = {"continue_final_message": True, "add_generation_prompt": False}
        with self._network(request.model):
            async with self._stall_timer().running():
                answer = await self._client.chat.completions.create(
                    model=body.pop("model"),
                    messages=[*body.pop("messages"), {"role": "assistant", "content": start}],
                    logprobs=True,
                    top_logprobs=_MOST_ALTERNATIVES,
                    extra_body=body | going_on,
                )
            odds = answer.choices[0].logprobs
            top = odds.content[0].top_logprobs if odds and odds.content else []
            return [(each.token, each.logprob) for each in top]

    async def embed(self, model: str, texts: Sequence[str]) -> Any:
        with self._network(model):
            async with self._stall_timer().running():
                answer = await self._client.embeddings.create(
                    model=model, input=list(texts), encoding_format="float"
                )
            return [each.embedding for each in sorted(answer.data, key=lambda each: each.index)]

    def _stall_timer(self) -> StallTimer:
        return StallTimer(self._timeouts, self._is_alive, self._faults)

    async def _is_alive(self) -> bool:
        try:
            await self._http.get(f"{self._url}/models", timeout=self._timeouts.ping)
        except httpx2.HTTPError:
            return False
        return True

    @contextmanager
    def _network(self, model: str) -> Iterator[None]:
        """The library's errors hold the request and the server's own words, so none is kept."""
        try:
            yield
        except (openai.APIError, httpx2.HTTPError) as error:
            fault = self._fault(model, error)
            if isinstance(fault, NoSuchModel):
                self._known.pop(model, None)
            raise fault from None
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise self._faults.wrong_server() from error

    def _fault(self, model: str, error: Exception) -> ModelError:
        if isinstance(error, openai.APIStatusError):
            return self._faults.refusal(model, error.status_code, error.response.content)
        if isinstance(error, openai.APIConnectionError):
            error = error.__cause__ if isinstance(error.__cause__, Exception) else error
        elif isinstance(error, openai.APIError):
            return self._faults.reported(model, 200, error.body or error.message)
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return self._faults.unreachable(error)
        if isinstance(error, httpx2.TimeoutException):
            return self._faults.silent(self._timeouts.ping)
        return self._faults.broke_off()


def _find_model(name: str, listed: Sequence[Listed]) -> Listed | None:
    """llama.cpp lists a model by its file, and answers to any name at all."""

    def plain(text: str) -> str:
        return text.replace("\\", "/").rpartition("/")[2].casefold().removesuffix(".gguf")

    exact = [each for each in listed if name in (each["id"], *(each.get("aliases") or ()))]
    close = [each for each in listed if plain(each["id"]) == plain(name)]
    return exact[0] if exact else close[0] if len(close) == 1 else None


def _body(request: Request, model: str) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": model,
        "messages": [{"role": each.role, "content": each.content} for each in request.messages],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "presence_penalty": 0,
        "stream_options": {"include_usage": True},
        "chat_template_kwargs": {"enable_thinking": request.think},
    }
    if request.seed is not None:
        body["seed"] = request.seed
    if request.schema is not None:
        named = {"name": "reply", "schema": dict(request.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    return body
