"""The files of a model on Hugging Face that Ollama needs in order to import it."""

import re
from typing import Any

from kibitz.app.setup.download import RemoteFile, internet
from kibitz.app.setup.errors import DownloadFailed
from kibitz.core.errors import BadInput

_REPO = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,79}", re.ASCII)
_NEEDED = re.compile(
    r"model[\w-]*\.safetensors|tokenizer\.(json|model)|chat_template\.jinja"
    r"|(config|generation_config|tokenizer_config|special_tokens_map|added_tokens)\.json",
    re.ASCII,
)


def is_weights(file: RemoteFile) -> bool:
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
    if not any(map(is_weights, files)):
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
