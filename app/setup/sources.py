"""Where set-up looks for things, and which models it offers."""

import os
from dataclasses import dataclass, field

from kibitz.agents.models.host import DEFAULT_URL

RECOMMENDED = "qwen3.5:4b"
FALLBACK_REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"


def imported_name(repo: str) -> str:
    return repo.rpartition("/")[2].lower()


def _hub() -> str:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or "https://huggingface.co"


@dataclass(frozen=True)
class Sources:
    """Tests point these at servers of their own."""

    local: str | None = DEFAULT_URL
    """Where an Ollama that is already running would answer. None: do not look."""
    path: str | None = None
    """The folders to search for `ollama`. None: those in PATH."""
    channel: str = "conda-forge"
    library: str = "https://registry.ollama.ai"
    hub: str = field(default_factory=_hub)
