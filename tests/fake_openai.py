"""A fake OpenAI-compatible server on loopback, with the ways of llama.cpp, vLLM or LM Studio.

Its `script` takes the steps that `FakeOllama`'s does.
"""

import json
import math
from collections import deque
from urllib.parse import unquote, urlsplit

from tests.fake_ollama import (
    CutShort,
    Die,
    Fail,
    NoDone,
    Raw,
    Say,
    Stall,
    Status,
    four_characters_a_token,
    instance_of,
    unconstrained_answer,
)
from tests.loopback import Loopback

LLAMA_CPP, VLLM, LM_STUDIO = MAKES = "llamacpp", "vllm", "organization_owner"
_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
_OVERFLOW = {
    LLAMA_CPP: "request (9000 tokens) exceeds the available context size (4096 tokens)",
    VLLM: "This model's maximum context length is 4096 tokens. However, you requested 9000.",
    LM_STUDIO: "Trying to keep the first 9000 tokens when context the overflows. However, the "
    "model is loaded with context length of only 4096 tokens, which is not enough.",
}


class FakeOpenAI(Loopback):
    def __init__(self, make=LLAMA_CPP):
        super().__init__()
        self.make = make
        self.models = ["tiny-Q4_0.gguf"]
        self.context = 4096
        self.loaded = True
        self.key = ""
        self.unknown_fields = ()
        """It answers 400 to a request that has one of these."""
        self.enforces_schemas = True
        self.odds = {}
        self.script = deque()
        self.requests, self.headers = [], []
        self.cancelled = 0

    def serve(self, exchange):
        data, path = exchange.body(), unquote(urlsplit(exchange.path).path)
        self.headers.append({name.lower(): value for name, value in exchange.headers.items()})
        sent = exchange.headers.get("authorization")
        is_public = self.make == LLAMA_CPP and path == "/v1/models"
        if self.key and sent != f"Bearer {self.key}" and not is_public:
            self._refuse(exchange, 401, f"Invalid API Key: {sent}")
        elif path == "/v1/models":
            more = {"max_model_len": self.context} if self.make == VLLM else {}
            listed = [{"id": name, "owned_by": self.make, **more} for name in self.models]
            exchange.send_json(200, {"object": "list", "data": listed})
        elif path == "/props" and self.make == LLAMA_CPP:
            exchange.send_json(200, {"default_generation_settings": {"n_ctx": self.context}})
        elif path.startswith("/api/v0/models/") and self.make == LM_STUDIO:
            about = {"state": "loaded", "loaded_context_length": self.context}
            exchange.send_json(200, about if self.loaded else {"state": "not-loaded"})
        elif path == "/v1/embeddings":
            texts = list(enumerate(json.loads(data)["input"]))
            found = [{"index": at, "embedding": [len(text), 1.0]} for at, text in reversed(texts)]
            exchange.send_json(200, {"data": found})
        elif path == "/v1/chat/completions":
            self._chat(exchange, json.loads(data))
        else:
            self._refuse(exchange, 404, "File Not Found")

    def _refuse(self, exchange, status, words):
        error = words if self.make == LM_STUDIO else {"code": status, "message": words}
        exchange.send_json(status, {"error": error})

    def _chat(self, exchange, body):
        self.requests.append(body)
        self.loaded = True
        tokens = four_characters_a_token(body["messages"])
        if unknown := [name for name in self.unknown_fields if name in body]:
            step = Status(400, f"Unrecognized request argument supplied: {unknown[0]}")
        elif body["model"] not in self.models and self.make != LLAMA_CPP:
            step = Status(404, f"The model `{body['model']}` does not exist.")
        elif tokens > self.context:
            step = Status(400, _OVERFLOW[self.make])
        else:
            step = self.script.popleft() if self.script else Say()
        if isinstance(step, Status):
            self._refuse(exchange, step.code, step.error)
        elif isinstance(step, Raw):
            exchange.send(step.code, step.data)
        elif not body.get("stream"):
            top = [{"token": token, "logprob": math.log(p)} for token, p in self.odds.items()]
            choice = {"message": {"content": "a"}, "logprobs": {"content": [{"top_logprobs": top}]}}
            exchange.send_json(200, {"choices": [choice]})
        else:
            self._say(exchange, body, step if isinstance(step, Say) else Say(step), tokens)

    def _answer(self, body):
        if "response_format" in body and self.enforces_schemas:
            return instance_of(body["response_format"]["json_schema"]["schema"])
        return unconstrained_answer(body["messages"])

    def _say(self, exchange, body, step, tokens):
        def send(value):
            data = b"data: %s\n\n" % (value or "[DONE]").encode()
            exchange.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

        def delta(reason=None, **said):
            send(json.dumps({"choices": [{"index": 0, "delta": said, "finish_reason": reason}]}))

        content = self._answer(body) if step.content is None else step.content
        text = content if isinstance(content, str) else json.dumps(content)
        exchange.wfile.write(_HEAD)
        delta(role="assistant", content=None)
        thoughts = "reasoning" if self.make == VLLM else "reasoning_content"
        for field, said in ((thoughts, step.thinking), ("content", text)):
            for at in range(0, len(said), 16):
                delta(**{field: said[at : at + 16]})
        if isinstance(step, Stall):
            exchange.hangs_up(None)
            self.cancelled += 1
            return
        if isinstance(step, Die):
            exchange.hang_up()
            return
        if isinstance(step, Fail):
            send(json.dumps({"error": {"code": 500, "message": step.error}}))
        elif not isinstance(step, NoDone):
            delta("length" if isinstance(step, CutShort) else "stop")
            last = {"choices": []}
            if body.get("stream_options", {}).get("include_usage"):
                last["usage"] = {"prompt_tokens": tokens, "completion_tokens": len(text) // 4 + 1}
            if self.make == LLAMA_CPP:
                last["timings"] = {"prompt_ms": 250.0, "predicted_ms": 500.0}
            send(json.dumps(last))
            send(None)
        exchange.wfile.write(b"0\r\n\r\n")
