"""Importing a model from Hugging Face into Ollama, for when its library is out of reach."""

import json
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from kibitz.agents.models.keys import hidden
from kibitz.app.setup.download import RemoteFile, download, internet, size_of
from kibitz.app.setup.errors import DownloadFailed, disk_full, says_disk_full
from kibitz.app.setup.sources import RECOMMENDED, imported_name
from kibitz.app.setup.steps import Steps, reporting, with_lock
from kibitz.app.setup.store import JOB_SECONDS, store_at
from kibitz.core.errors import BadInput, KibitzError
from kibitz.screens.offer import Offer

if TYPE_CHECKING:
    import ollama

_REPO = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,79}", re.ASCII)
_NEEDED = re.compile(
    r"model[\w-]*\.safetensors|tokenizer\.(json|model)|chat_template\.jinja"
    r"|(config|generation_config|tokenizer_config|special_tokens_map|added_tokens)\.json",
    re.ASCII,
)
# About two billion parameters, at 16 bits each.
_WEAK_BELOW_BYTES = 4_000_000_000
_CHATML: dict[str, Any] = {
    "template": "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n"
    "{{ end }}<|im_start|>assistant\n",
    "parameters": {"stop": ["<|im_start|>", "<|im_end|>"]},
}

Reach = Callable[[], tuple[str, Path | None]]
"""Gives the server's URL, and the folder of its models if Kibitz started it."""


def _is_weights(file: RemoteFile) -> bool:
    return file.name.endswith(".safetensors")


def model_files(repo: str, hub: str) -> list[RemoteFile]:
    """Smallest first."""
    if not _REPO.fullmatch(repo):
        raise BadInput("Bad repository name", f"{repo!r} is not of the form owner/model.")
    with internet(hub) as client:
        response = client.get(f"{hub}/api/models/{repo}/tree/main")
    if response.status_code in (401, 403, 404):
        raise BadInput("No such repository", f"Hugging Face has no public model named {repo}.")
    if response.status_code != 200:
        raise DownloadFailed(
            "Cannot download", f"{hub} answered {response.status_code}. Try later."
        )
    try:
        files = [
            _file(entry, f"{hub}/{repo}/resolve/main")
            for entry in response.json()
            if _NEEDED.fullmatch(entry["path"])
        ]
    except (ValueError, TypeError, KeyError):
        raise DownloadFailed(
            "Cannot download", f"{hub} did not list the files of {repo}."
        ) from None
    if not any(map(_is_weights, files)):
        raise BadInput(
            "Nothing to import",
            f"{repo} has no safetensors weights. If it has GGUF files, "
            f"use `kibitz models pull hf.co/{repo}`.",
        )
    return sorted(files, key=lambda file: file.size)


def _file(entry: dict[str, Any], folder: str) -> RemoteFile:
    name, size = entry["path"], int(entry["size"])
    if entry.get("lfs"):
        return RemoteFile(name, f"{folder}/{name}", size, entry["lfs"]["oid"])
    return RemoteFile(name, f"{folder}/{name}", size, entry["oid"], "git")


def offer_import(repo: str, hub: str, folder: Path, reach: Reach) -> Offer:
    files = model_files(repo, hub)
    size = size_of(files)
    name = imported_name(repo)
    weak = (
        f"{name} is a weak player: a model this small chooses little better than chance. "
        f"It shows how Kibitz works. For real play, pull {RECOMMENDED} when you can."
    )
    return Offer(
        f"{repo}, imported as {name}",
        urlsplit(hub).netloc,
        size,
        reporting(lambda: with_lock(folder / "import.lock", _import(repo, files, folder, reach))),
        weak if size < _WEAK_BELOW_BYTES else "",
    )


def _import(repo: str, files: list[RemoteFile], folder: Path, reach: Reach) -> Steps:
    url, store = reach()
    weights = folder / "weights"
    small, large = [f for f in files if not _is_weights(f)], [f for f in files if _is_weights(f)]
    shutil.rmtree(weights, ignore_errors=True)
    try:
        # The small files come first, so that a model which cannot chat costs no large download.
        yield from download(small, weights, later=size_of(large))
        chat_format = chat_format_of(repo, weights)
        yield from download(large, weights, done=size_of(small))
        yield from create_model(imported_name(repo), weights, chat_format, url)
    finally:
        shutil.rmtree(weights, ignore_errors=True)
        if store:
            drop_uploads(store, (file.checksum for file in large))


def chat_format_of(repo: str, weights: Path) -> dict[str, Any]:
    """ChatML is spelt out, since Ollama only guesses at a template. The rest is left to it."""
    template = ""
    with suppress(OSError, ValueError, TypeError, KeyError):
        config = json.loads((weights / "tokenizer_config.json").read_bytes())
        template = str(config["chat_template"])
    with suppress(OSError, ValueError):
        template = (weights / "chat_template.jinja").read_text(encoding="utf-8")
    if not template:
        raise BadInput("Not a chat model", f"{repo} has no chat template. Try an Instruct model.")
    return _CHATML if "<|im_start|>" in template else {}


def create_model(name: str, weights: Path, chat_format: dict[str, Any], url: str) -> Steps:
    import httpx
    from ollama import ResponseError

    # Quantizing in one step would strand the 16-bit copy in the store. As a model of its own,
    # it can be deleted on any server.
    draft = f"{name}:unquantized"
    with store_at(url, JOB_SECONDS) as client:
        try:
            blobs = {}
            for file in sorted(weights.iterdir()):
                yield "Handing the weights to Ollama", 0, None
                blobs[file.name] = client.create_blob(file)
            yield from _follow("Converting", client.create(draft, files=blobs, stream=True))
            reports = client.create(name, from_=draft, quantize="q8_0", stream=True, **chat_format)
            yield from _follow("Quantizing", reports)
        except ResponseError as error:
            if says_disk_full(str(error.error)):
                raise disk_full("Ollama's models") from error
            said = hidden(str(error.error))
            raise KibitzError(f"Cannot import {name}", f"Ollama said: {said}") from None
        finally:
            with suppress(ResponseError, ConnectionError, httpx.HTTPError):
                client.delete(draft)


def _follow(doing: str, reports: Iterable["ollama.ProgressResponse"]) -> Steps:
    status = None
    for report in reports:
        status = report.status
        yield doing, report.completed or 0, report.total
    if status != "success":
        raise KibitzError("The import broke off", "Ollama stopped before the end. Try again.")


def drop_uploads(store: Path, checksums: Iterable[str]) -> None:
    """Ollama keeps what was uploaded until it next prunes, and Kibitz's servers never prune."""
    with suppress(OSError):
        manifests = [path for path in (store / "manifests").rglob("*") if path.is_file()]
        used = b"".join(path.read_bytes() for path in manifests)
        for checksum in checksums:
            if checksum.isalnum() and checksum.encode() not in used:
                (store / "blobs" / f"sha256-{checksum}").unlink(missing_ok=True)
