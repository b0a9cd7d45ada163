"""What a server's refusals and failures mean, in words that a user can act on."""

import json
from collections.abc import Mapping, Sequence

from kibitz.agents.models.errors import ModelError, ModelUnavailable, NoSuchModel, PromptTooLong
from kibitz.agents.models.host import without_password
from kibitz.agents.models.keys import hidden, refused_key
from kibitz.core.api_keys import OLLAMA_KEY, SERVER_KEY
from kibitz.core.plaintext import one_line

_OVERFLOW = (
    "exceeds the context",
    "longer than the context",
    "exceeds the available context",  # llama.cpp
    "maximum context length",  # vLLM, and Ollama's MLX runner
    "loaded with context length",  # LM Studio
    "greater than the context length",
)
# These come with status 500, like a crash, but another try would end the same way.
_LASTING = ("invalid json schema", "invalid format", "unable to load model", "unknown model arch")
_MEMORY = ("more system memory", "out of memory")
_LONGEST_QUOTE = 300


class Faults:
    """Of an OpenAI-compatible server."""

    name = "The server"

    def __init__(self, url: str, key: str = SERVER_KEY) -> None:
        self.where, self._key = without_password(url), key

    def refusal(self, model: str, status: int, body: bytes) -> ModelError:
        """The error for an answer whose status is not 200."""
        if status in (401, 403):  # Not quoted: some servers repeat a part of the key.
            return ModelError(
                f"{self.name} refused",
                f"{self.where} denied access (status {status}). {refused_key(self._key)}",
            )
        try:
            found = json.loads(body)
            return self.reported(model, status, found.get("error") or found["message"])
        except (ValueError, AttributeError, KeyError):
            pass
        if status >= 500 or status == 429:
            return ModelUnavailable(
                f"{self.name} is unavailable", f"{self.where} answered with status {status}."
            )
        return self.wrong_server()

    def reported(self, model: str, status: int, error: object) -> ModelError:
        """The error for the server's own `{"error": ...}`, which may also come under status 200."""
        whole = hidden(str(error.get("message", error) if isinstance(error, Mapping) else error))
        said, lowered = one_line(whole, _LONGEST_QUOTE), whole.lower()
        if any(words in lowered for words in _OVERFLOW):
            return self.too_long(model)
        if status == 404 or "invalid model name" in lowered:
            return self.no_such_model(model)
        if "does not support chat" in lowered:
            return self.cannot_chat(model)
        if any(words in lowered for words in _MEMORY):
            return ModelError(
                "Not enough memory",
                f"{self.name} said: {said}. Choose a smaller model or --context.",
            )
        if status in (429, 503):
            return ModelUnavailable(f"{self.name} is busy", f"It said: {said}")
        if 300 <= status < 500 or any(words in lowered for words in _LASTING):
            return ModelError(f"{self.name} refused the request", f"It said: {said}")
        return ModelUnavailable(f"{self.name} failed", f"It said: {said}")

    def no_such_model(self, model: str, served: Sequence[str] = ()) -> NoSuchModel:
        others = one_line(", ".join(served), _LONGEST_QUOTE)
        advice = f"Give --model one of: {others}" if served else "`kibitz models` lists its models."
        return NoSuchModel("No such model", f"{self.where} does not serve {model}. {advice}")

    def cannot_chat(self, model: str) -> NoSuchModel:
        return NoSuchModel(
            "Not a chat model", f"{model} cannot chat. `kibitz models` lists the models that can."
        )

    def too_long(self, model: str) -> PromptTooLong:
        return PromptTooLong(
            "The prompt is too long",
            f"It does not fit in the context of {model}. Raise --context, or shorten the memory.",
        )

    def cut_silently(self, model: str, context: int) -> PromptTooLong:
        return PromptTooLong(
            "The prompt is too long",
            f"{self.name} cut it to the {context} tokens of {model}'s context, so the reply was "
            "not used. Raise --context, or shorten the memory.",
        )

    def wrong_server(self) -> ModelError:
        return ModelError(
            "That is not a model server",
            f"{self.where} answers, but not as an OpenAI-compatible server does. "
            "Check the address, which usually ends in /v1.",
        )

    def unreachable(self, cause: Exception) -> ModelError:
        if "SSL" in str(cause):
            return ModelError(
                "No secure connection",
                f"{self.where} has no certificate that this machine trusts. If it serves plain "
                "HTTP, write http:// instead.",
            )
        return ModelUnavailable(
            f"{self.name} is not answering",
            f"Nothing answers at {self.where}. Is the server running?",
        )

    def stalled(self, reason: str) -> ModelUnavailable:
        return ModelUnavailable(f"{self.name} stalled", reason)

    def silent(self, seconds: float) -> ModelUnavailable:
        return self.stalled(f"{self.where} said nothing for {seconds:g} s.")

    def broke_off(self) -> ModelUnavailable:
        return ModelUnavailable(
            f"{self.name} broke off",
            f"The reply from {self.where} ended before it was complete. "
            "The server may have been stopped, or have run out of memory.",
        )


class OllamaFaults(Faults):
    name = "Ollama"

    def __init__(self, url: str, key: str = OLLAMA_KEY) -> None:
        super().__init__(url, key)

    def no_such_model(self, model: str, served: Sequence[str] = ()) -> NoSuchModel:
        return NoSuchModel(
            "No such model",
            f"{model} is not installed. `kibitz models` lists those that are, and "
            f"`kibitz models pull {model}` downloads it.",
        )

    def wrong_server(self) -> ModelError:
        return ModelError(
            "That is not Ollama",
            f"{self.where} answers, but not as Ollama does. Check OLLAMA_HOST. "
            "For llama.cpp, vLLM or LM Studio, use --server.",
        )
