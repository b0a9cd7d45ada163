"""What Ollama's refusals and failures mean, in words that a user can act on."""

import json

from kibitz.agents.models.errors import ModelError, ModelUnavailable, NoSuchModel, PromptTooLong

_OVERFLOW = ("exceeds the context", "exceeds the available context", "longer than the context")
# Ollama gives these status 500, like a crash, but another try would end the same way.
_LASTING = ("invalid json schema", "invalid format", "unable to load model", "unknown model arch")
_MEMORY = ("more system memory", "out of memory")
_LONGEST_QUOTE = 300


def refusal(where: str, model: str, status: int, body: bytes) -> ModelError:
    """The error for an answer whose status is not 200."""
    try:
        return reported(model, status, json.loads(body)["error"])
    except (ValueError, TypeError, KeyError):
        pass
    if status >= 500 or status == 429:
        return ModelUnavailable("Ollama is unavailable", f"{where} answered with status {status}.")
    if status in (401, 403):
        return ModelError("Ollama refused", f"{where} denied access (status {status}).")
    return not_ollama(where)


def reported(model: str, status: int, error: object) -> ModelError:
    """The error for Ollama's own `{"error": ...}`, which may also come under status 200."""
    said = str(error)[:_LONGEST_QUOTE]
    lowered = said.lower()
    if any(words in lowered for words in _OVERFLOW):
        return PromptTooLong(
            "The prompt is too long",
            f"It does not fit in the context of {model}. Raise --context, or shorten the memory.",
        )
    if status == 404 or "invalid model name" in lowered:
        return NoSuchModel(
            "No such model",
            f"{model} is not installed. `kibitz models` lists those that are, and "
            f"`kibitz models pull {model}` downloads it.",
        )
    if "does not support chat" in lowered:
        return cannot_chat(model)
    if any(words in lowered for words in _MEMORY):
        return ModelError(
            "Not enough memory", f"Ollama said: {said}. Choose a smaller model or --context."
        )
    if status in (429, 503):
        return ModelUnavailable("Ollama is busy", f"It said: {said}")
    if 300 <= status < 500 or any(words in lowered for words in _LASTING):
        return ModelError("Ollama refused the request", f"It said: {said}")
    return ModelUnavailable("Ollama failed", f"It said: {said}")


def cannot_chat(model: str) -> NoSuchModel:
    return NoSuchModel(
        "Not a chat model", f"{model} cannot chat. `kibitz models` lists the models that can."
    )


def not_ollama(where: str) -> ModelError:
    return ModelError(
        "That is not Ollama", f"{where} answers, but not as Ollama does. Check OLLAMA_HOST."
    )


def unreachable(where: str) -> ModelUnavailable:
    return ModelUnavailable(
        "Ollama is not answering", f"Nothing answers at {where}. Is the server running?"
    )


def broke_off(where: str) -> ModelUnavailable:
    return ModelUnavailable(
        "Ollama broke off",
        f"The reply from {where} ended before it was complete. "
        "The server may have been stopped, or have run out of memory.",
    )


def cut_silently(model: str, context: int) -> PromptTooLong:
    return PromptTooLong(
        "The prompt is too long",
        f"Ollama cut it to the {context} tokens of {model}'s context, so the reply was not used. "
        "Raise --context, or shorten the memory.",
    )
