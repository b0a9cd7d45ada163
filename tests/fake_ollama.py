"""A fake Ollama on loopback, which answers as version 0.24 does and fails on request.

with FakeOllama() as fake:
    fake.answer = lambda body: {"action": "north"}
    fake.script.extend(["junk", Say("{}", thinking="hm"), Stall(), Status(503)])
"""

import hashlib
import json
import math
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from tests.loopback import Exchange, Loopback

Body = dict[str, Any]
Messages = Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class FakeModel:
    capabilities: tuple[str, ...] = ("completion",)
    context: int = 32768
    family: str = "llama"
    size: int = 2_000_000_000
    parameters: str = "4B"
    format: str = "gguf"
    """`safetensors` is run by MLX, which enforces no schema."""
    has_parser: bool = False
    """Ollama has a parser of its own for the family's thoughts and tools."""


QWEN = FakeModel(("completion", "thinking"), family="qwen35", has_parser=True)
QWEN_ON_MLX = FakeModel(("completion", "thinking"), family="qwen35", format="safetensors")


@dataclass(frozen=True)
class Say:
    """A whole reply. With no `content` it is `FakeOllama.answer`'s. The rest are its faults."""

    content: str | Body | None = None
    thinking: str = ""


@dataclass(frozen=True)
class CutShort(Say):
    """Ends with `done_reason: length`."""

    content: str | Body | None = ""


@dataclass(frozen=True)
class Stall(Say):
    """Goes silent after `content`, until the client hangs up."""

    content: str | Body | None = ""


@dataclass(frozen=True)
class Die(Say):
    """Drops the connection after `content`."""

    content: str | Body | None = '{"rea'


@dataclass(frozen=True)
class NoDone(Say):
    """Ends the stream in good order, but with no `done`."""


@dataclass(frozen=True)
class Fail(Say):
    """Reports `error` after `content`, under status 200."""

    content: str | Body | None = '{"rea'
    error: str = "model runner has unexpectedly stopped"


@dataclass(frozen=True)
class Status:
    code: int
    error: str = "server busy, please try again.  maximum pending requests exceeded"


@dataclass(frozen=True)
class Raw:
    """An answer that is not Ollama's."""

    data: bytes
    code: int = 200


def instance_of(schema: Mapping[str, Any], root: Mapping[str, Any] | None = None) -> Any:
    """The plainest value that `schema` allows."""
    root = root or schema
    if "$ref" in schema:
        return instance_of(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][0]
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return instance_of(branches[0], root)
    kind = schema.get("type", "object")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            required, properties = schema.get("required", ()), schema.get("properties", {})
            return {k: instance_of(v, root) for k, v in properties.items() if k in required}
        case "array":
            return [instance_of(schema["items"], root) for _ in range(schema.get("minItems", 0))]
        case "string":
            return "look".ljust(schema.get("minLength", 0), "k")[: schema.get("maxLength")]
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return False
    return None


def valid_answer(body: Body) -> str | Body:
    schema = body.get("format")
    return json.dumps(instance_of(schema)) if isinstance(schema, dict) else "look"


def unconstrained_answer(messages: Messages) -> str:
    """A model that nothing holds to a schema fills in a form if it is shown one, or else talks."""
    form = messages[-1]["content"].partition("and nothing else:\n")[2].partition("\n")[0]
    if not form:
        return "I think that I will have a look around first."
    form = re.sub(r' or "[^"]*"| or false|, \.\.\.', "", form)
    form = re.sub(r'"<[^>]*>"', '"look"', form)
    return f"```json\n{re.sub(r'<[^>]*>', '1', form)}\n```"


def four_characters_a_token(messages: Messages) -> int:
    return sum(len(message["content"]) // 4 + 4 for message in messages)


class FakeOllama(Loopback):
    def __init__(self, port: int = 0) -> None:
        super().__init__(port)
        self.version = "0.24.0"
        self.models = {"fake": FakeModel(), "thinker": FakeModel(("completion", "thinking"))}
        self.requests: list[Body] = []
        """The bodies sent to /api/chat. A raw one has the messages that it was rendered from."""
        self.readings: dict[str, str | Body | Say] = {}
        """How it reads each note. Any other names nothing to do."""
        self.notes_read: list[Body] = []
        self.read: list[Messages] = []
        """What the model got to see of each."""
        self.key = ""
        """If set, it stands behind a proxy that asks for this bearer token."""
        self.authorizations: list[str | None] = []
        self.paths: list[str] = []
        self.answer: Callable[[Body], str | Body] = valid_answer
        self.script: deque[str | Body | Say | Status | Raw] = deque()
        """One-off replies and faults, used up before `answer` is asked."""
        self.answers_in = "content"
        """`thinking`, for a parser that takes the whole reply to be thoughts."""
        self.chunk_size = 16
        self.chunk_delay = 0.0
        """Seconds before each chunk. With none, a reply's chunks go out in one write."""
        self.count_tokens: Callable[[Messages], int] = four_characters_a_token
        self.caches = True
        """Whether the reading time that it reports leaves out what the last prompt began with."""
        self.frozen = False
        """Take requests and answer none, as a stopped process does."""
        self.odds: Callable[[Body], Mapping[str, float]] | None = None
        """The probability of each next token, for requests that ask for logprobs."""
        self.cancelled = 0
        self.pull_lines: list[Body] = [
            {"status": "pulling manifest"},
            {"status": "pulling aa", "digest": "sha256:aa", "total": 900},
            {"status": "pulling aa", "digest": "sha256:aa", "total": 900, "completed": 400},
            {"status": "pulling aa", "digest": "sha256:aa", "total": 900, "completed": 900},
            {"status": "pulling bb", "digest": "sha256:bb", "total": 100, "completed": 100},
            {"status": "writing manifest"},
            {"status": "success"},
        ]
        self.create_lines: list[Body] = [{"status": "converting model"}, {"status": "success"}]
        self.created: list[Body] = []
        self.blobs: dict[str, bytes] = {}
        self._cached: Messages = ()
        self._rendered: Messages = ()
        self._lock = threading.Lock()

    def _is_before(self, *release: int) -> bool:
        return tuple(map(int, self.version.split("."))) < release

    def serve(self, exchange: Exchange) -> None:
        data = exchange.body()
        self.paths.append(exchange.path)
        if self.frozen:
            exchange.hangs_up(None)
            return
        self.authorizations.append(sent := exchange.headers.get("authorization"))
        if self.key and sent != f"Bearer {self.key}":
            exchange.send_json(401, {"error": f"unauthorized: {sent}"})
            return
        match exchange.path.split("/")[1:]:
            case [""]:
                exchange.send(200, b"Ollama is running")
            case ["v1", "models"]:
                listed = [{"id": f"{name}:latest", "owned_by": "library"} for name in self.models]
                exchange.send_json(200, {"object": "list", "data": listed or None})
            case ["api", "chat"] if b"_debug_render_only" in data and self._is_before(0, 11, 5):
                exchange.send_json(200, {"message": {"content": "I"}, "done": True})
            case ["api", "chat"] if b"_debug_render_only" in data:
                self._rendered = json.loads(data)["messages"]
                exchange.send_json(200, {"_debug_info": {"rendered_template": "<prompt>"}})
            case ["api", "generate"] if b'"logprobs"' not in data:
                self._chat(exchange, json.loads(data) | {"messages": self._rendered})
            case ["api", "generate"]:
                odds = self.odds(json.loads(data)) if self.odds else {}
                top = [{"token": token, "logprob": math.log(p)} for token, p in odds.items()]
                exchange.send_json(200, {"logprobs": [{"top_logprobs": top}]} if top else {})
            case ["api", "chat"]:
                self._chat(exchange, json.loads(data))
            case ["api", "embed"]:
                texts = json.loads(data)["input"]
                letters = [[text.count(chr(code)) for code in range(97, 123)] for text in texts]
                exchange.send_json(200, {"embeddings": letters})
            case ["api", "version"]:
                exchange.send_json(200, {"version": self.version})
            case ["api", "tags"]:
                exchange.send_json(200, {"models": [_tag(*item) for item in self.models.items()]})
            case ["api", "show"]:
                if model := self._find(exchange, json.loads(data)["model"]):
                    exchange.send_json(200, _shown(model))
            case ["api", "pull"]:
                self._add(exchange, json.loads(data), self.pull_lines)
            case ["api", "create"]:
                self.created.append(json.loads(data))
                self._add(exchange, self.created[-1], self.create_lines)
            case ["api", "delete"]:
                found = self.models.pop(json.loads(data)["model"], None)
                exchange.send_json(200 if found else 404, {})
            case ["api", "blobs", digest] if digest[7:] == hashlib.sha256(data).hexdigest():
                self.blobs[digest] = data
                exchange.send(201)
            case _:
                exchange.send(404, b"404 page not found")

    def _find(self, exchange: Exchange, name: str) -> FakeModel | None:
        model = self.models.get(name) or self.models.get(name.removesuffix(":latest"))
        if model is None:
            exchange.send_json(404, {"error": f"model '{name}' not found"})
        return model

    def _add(self, exchange: Exchange, body: Body, lines: list[Body]) -> None:
        if lines[-1].get("status") == "success":
            self.models[body["model"]] = FakeModel()
        if self._stream(exchange, lines):
            exchange.wfile.write(_END)

    def _chat(self, exchange: Exchange, body: Body) -> None:
        if "never" in (body.get("format") or {}).get("properties", ()):
            self._read_note(exchange, body)
            return
        self.requests.append(body)
        model = self._find(exchange, body["model"])
        if model is None:
            return
        context = min(body.get("options", {}).get("num_ctx", 4096), model.context)
        refuses = body.get("truncate") is False and not self._is_before(0, 12, 6)
        messages = body["messages"] if refuses else self._kept(body["messages"], context)
        self.read.append(messages)
        tokens = self.count_tokens(messages)
        step: str | Body | Say | Status | Raw
        if body.get("think") and "thinking" not in model.capabilities:
            step = Status(400, f'"{body["model"]}" does not support thinking')
        elif tokens > context and refuses:
            step = Status(400, "the input length exceeds the context length")
        else:
            with self._lock:
                step = self.script.popleft() if self.script else Say()
        if isinstance(step, Status):
            exchange.send_json(step.code, {"error": step.error})
        elif isinstance(step, Raw):
            exchange.send(step.code, step.data)
        else:
            step = step if isinstance(step, Say) else Say(step)
            if step.content is None and self._ignores_format(model, body):
                step = replace(step, content=unconstrained_answer(messages))
            self._say(exchange, body, step, min(tokens, context))

    def _read_note(self, exchange: Exchange, body: Body) -> None:
        """Apart from the script and the other requests, so that any test may pin a note."""
        note = body["messages"][-1]["content"].removeprefix("Tip: ")
        self.notes_read.append(body)
        reading = self.readings.get(note, {})
        if isinstance(reading, dict):
            reading = {"do": [], "never": [], "unless": "", "where": ""} | reading
        self._say(exchange, body, reading if isinstance(reading, Say) else Say(reading), 400)

    def _kept(self, messages: Messages, context: int) -> Messages:
        """As server/prompt.go: the system's messages, the last, and those before it that fit."""
        for first in range(len(messages)):
            kept = [*(m for m in messages[:first] if m["role"] == "system"), *messages[first:]]
            if self.count_tokens(kept) <= context:
                break
        return kept

    def _ignores_format(self, model: FakeModel, body: Body) -> bool:
        """As server/routes.go, which holds the schema back until thoughts end, even with none."""
        waits = model.has_parser and not body.get("raw") and not body.get("think")
        return model.format == "safetensors" or (waits and self._is_before(0, 31, 2))

    def _say(self, exchange: Exchange, body: Body, step: Say, tokens: int) -> None:
        content = self.answer(body) if step.content is None else step.content
        text = content if isinstance(content, str) else json.dumps(content)
        lines: list[Body] = [
            {"message": {"content": "", channel: said[at : at + self.chunk_size]}, "done": False}
            for channel, said in (("thinking", step.thinking), (self.answers_in, text))
            for at in range(0, len(said), self.chunk_size)
        ]
        if isinstance(step, Fail):
            lines.append({"error": step.error})
        elif not isinstance(step, Stall | Die | NoDone):
            written = len(step.thinking + text) // 4 + 1
            lines.append(
                {
                    "message": {"role": "assistant", "content": ""},
                    "done": True,
                    "done_reason": "length" if isinstance(step, CutShort) else "stop",
                    "prompt_eval_count": tokens,
                    "prompt_eval_duration": self._unread(body["messages"], tokens) * 1_000_000,
                    "eval_count": written,
                    "eval_duration": written * 20_000_000,
                }
            )
        for line in lines if body.get("raw") else ():
            if said := line.pop("message", None):
                line |= {"response": said["content"], "thinking": said.get("thinking")}
        if not self._stream(exchange, lines):
            return
        if isinstance(step, Stall):
            exchange.hangs_up(None)
            self._count_cancelled()
        elif isinstance(step, Die):
            exchange.hang_up()
        else:
            exchange.wfile.write(_END)

    def _unread(self, messages: Messages, tokens: int) -> int:
        """Tokens that the cache does not hold, judged by whole messages."""
        before, self._cached = self._cached, messages
        same = takewhile(lambda pair: pair[0] == pair[1], zip(before, messages, strict=False))
        cached = four_characters_a_token([message for message, _ in same]) if self.caches else 0
        return max(1, tokens - tokens * cached // (four_characters_a_token(messages) or 1))

    def _stream(self, exchange: Exchange, lines: Iterable[Body]) -> bool:
        """Whether the client stayed to the end. Like Ollama's, the headers wait for a line."""
        chunks = [_chunk(line) for line in lines]
        if chunks:
            chunks[0] = _HEAD + chunks[0]
        delay = self.chunk_delay
        try:
            for chunk in chunks if delay else [b"".join(chunks)]:
                if delay and exchange.hangs_up(delay):
                    raise ConnectionError
                exchange.wfile.write(chunk)
        except ConnectionError:
            exchange.hang_up()
            self._count_cancelled()
            return False
        return True

    def _count_cancelled(self) -> None:
        with self._lock:
            self.cancelled += 1


_HEAD = (
    b"HTTP/1.1 200 OK\r\nContent-Type: application/x-ndjson\r\nTransfer-Encoding: chunked\r\n\r\n"
)
_END = b"0\r\n\r\n"


def _chunk(line: Body) -> bytes:
    data = json.dumps(line, ensure_ascii=False).encode(errors="replace") + b"\n"
    return b"%x\r\n%s\r\n" % (len(data), data)


def _details(model: FakeModel) -> Body:
    return {"family": model.family, "parameter_size": model.parameters, "format": model.format}


def _tag(name: str, model: FakeModel) -> Body:
    full = name if ":" in name else f"{name}:latest"
    return {"name": full, "model": full, "size": model.size, "details": _details(model)}


def _shown(model: FakeModel) -> Body:
    return {
        "details": _details(model),
        "capabilities": model.capabilities,
        "model_info": {
            "general.architecture": model.family,
            f"{model.family}.context_length": model.context,
        },
    }
