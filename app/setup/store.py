"""The models that a server holds, reached through the `ollama` package."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kibitz.agents.models.faults import OllamaFaults
from kibitz.agents.models.host import connection_options, is_cloud
from kibitz.agents.models.keys import authorization
from kibitz.core.api_keys import OLLAMA_KEY

if TYPE_CHECKING:
    import ollama

LIST_SECONDS = 30.0
JOB_SECONDS = 1800.0
"""Ollama says nothing while it checks or converts a large file."""


@dataclass(frozen=True)
class InstalledModel:
    name: str
    size: int
    parameters: str
    """As Ollama words it, such as `4.7B`."""
    thinks: bool


@contextmanager
def store_at(url: str, seconds: float) -> Iterator["ollama.Client"]:
    """Turns network failures into messages. Ollama's own refusals are left to the caller."""
    import httpx
    import ollama

    faults, headers = OllamaFaults(url), authorization(url, OLLAMA_KEY)
    try:
        with ollama.Client(
            url, timeout=seconds, headers=headers, **connection_options(url)
        ) as client:
            yield client
    except (ConnectionError, httpx.ConnectError, httpx.TimeoutException) as error:
        raise faults.unreachable(error) from error
    except httpx.HTTPError as error:
        raise faults.broke_off() from error
    except ValueError as error:
        raise faults.wrong_server() from error


def installed_models(url: str, capability: str = "completion") -> list[InstalledModel]:
    """Newest first. Cloud models are left out: they are not local, and ignore schemas."""
    from ollama import ResponseError

    found = []
    with store_at(url, LIST_SECONDS) as client:
        try:
            listed = client.list().models
        except ResponseError as error:
            raise OllamaFaults(url).refusal("", error.status_code, b"") from None
        for model in listed:
            if not model.model or is_cloud(model.model):
                continue
            try:
                capabilities = client.show(model.model).capabilities or ["completion"]
            except (ResponseError, ValueError):
                # One damaged model must not hide the others.
                continue
            if capability in capabilities:
                name, size = model.model.removesuffix(":latest"), int(model.size or 0)
                parameters = (model.details and model.details.parameter_size) or ""
                found.append(InstalledModel(name, size, parameters, "thinking" in capabilities))
    return found
