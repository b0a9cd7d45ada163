"""A real Ollama with SmolLM2-135M, set up by Kibitz's own code and kept between runs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import pytest

from kibitz.app.setup.errors import DownloadFailed, NoOllama
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.sources import Sources, imported_name

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Read at import, before any fixture points the user's folders somewhere temporary.
CACHE = Path(os.environ.get("KIBITZ_TEST_CACHE") or platformdirs.user_cache_dir("kibitz-tests"))


@dataclass(frozen=True)
class RealOllama:
    url: str
    model: str


@pytest.fixture(scope="session")
def real_ollama() -> Iterator[RealOllama]:
    # The developer's own server and models are left alone.
    ollama = Ollama(CACHE, None, sources=Sources(local=None, path=""))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("OLLAMA_MODELS", raising=False)
            ready = _set_up(ollama)
        yield ready
    except DownloadFailed as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"no real Ollama to test with. {error}")
    finally:
        ollama.close()


def _set_up(ollama: Ollama) -> RealOllama:
    try:
        ollama.connect()
    except NoOllama:
        ollama.offer_install().accept(lambda *step: None)
    name = imported_name(REPO)
    if name not in [model.name for model in ollama.models()]:
        ollama.offer_import(REPO).accept(lambda *step: None)
    return RealOllama(ollama.connect(), name)
