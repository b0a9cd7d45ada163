"""Pulling a model from Ollama's library."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from kibitz.agents.models.faults import OllamaFaults
from kibitz.agents.models.keys import hidden
from kibitz.app.setup.download import internet
from kibitz.app.setup.errors import DownloadFailed, LibraryUnreachable, disk_full, says_disk_full
from kibitz.app.setup.steps import Steps, reporting
from kibitz.app.setup.store import JOB_SECONDS, store_at
from kibitz.core.errors import BadInput, KibitzError
from kibitz.screens.offer import Offer

_PART = r"\w[\w.-]{0,127}"
_NAME = re.compile(
    rf"(?:(?:(?P<host>{_PART}(?::\d+)?)/)?(?P<owner>{_PART})/)?"
    rf"(?P<model>{_PART})(?::(?P<tag>{_PART}))?",
    re.ASCII,
)
_MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"
_NETWORK_WORDS = ("dial tcp", "no such host", "timeout", "tls:", "proxyconnect", "max retries")


def offer_pull(name: str, library: str, connect: Callable[[], str]) -> Offer:
    parts = _NAME.fullmatch(name)
    if parts is None:
        raise BadInput("Bad model name", f"{name!r} is not a name like qwen3.5:4b.")
    site = f"https://{parts['host']}" if parts["host"] else library
    path = f"{parts['owner'] or 'library'}/{parts['model']}/manifests/{parts['tag'] or 'latest'}"
    size = _size(name, f"{site}/v2/{path}")
    return Offer(name, urlsplit(site).netloc, size, reporting(lambda: _pull(name, size, connect())))


def _size(name: str, url: str) -> int:
    try:
        with internet(url) as client:
            response = client.get(url, headers={"Accept": _MANIFEST}, timeout=15)
    except DownloadFailed as error:
        raise _unreachable(error.message) from error
    if response.status_code in (400, 401, 404):
        raise _no_such_model(name)
    try:
        manifest = response.json()
        layers = manifest["layers"] or []
        size = sum(int(layer["size"]) for layer in [*layers, manifest["config"]])
    except (ValueError, TypeError, KeyError):
        raise _unreachable(
            f"It answered with status {response.status_code} and no model."
        ) from None
    if not layers:
        raise BadInput(
            "Not a local model", f"{name} runs in Ollama's cloud, which ignores schemas."
        )
    return size


def _pull(name: str, size: int, url: str) -> Steps:
    from ollama import ResponseError

    layers: dict[str, int] = {}
    status = None
    with store_at(url, JOB_SECONDS) as client:
        try:
            for report in client.pull(name, stream=True):
                status = report.status
                if report.digest:
                    layers[report.digest] = max(layers.get(report.digest, 0), report.completed or 0)
                done = sum(layers.values())
                doing = f"Downloading {name}" if report.digest else (status or "").capitalize()
                yield doing, done, max(size, done)
        except ResponseError as error:
            raise _failure(name, hidden(str(error.error))) from None
    if status != "success":
        raise OllamaFaults(url).broke_off()


def _failure(name: str, said: str) -> KibitzError:
    if says_disk_full(said):
        return disk_full("Ollama's models")
    if "file does not exist" in said:
        return _no_such_model(name)
    if any(words in said.lower() for words in _NETWORK_WORDS):
        return _unreachable(f"Ollama said: {said}")
    return DownloadFailed(f"Cannot pull {name}", f"Ollama said: {' '.join(said.split())}")


def _no_such_model(name: str) -> BadInput:
    return BadInput("No such model", f"The library has no {name}. See https://ollama.com/library.")


def _unreachable(cause: str) -> LibraryUnreachable:
    return LibraryUnreachable(
        "Ollama's library is out of reach",
        f"{cause} `kibitz models import` gets a small model from Hugging Face instead.",
    )
