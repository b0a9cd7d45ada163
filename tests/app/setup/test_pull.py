import json
from collections.abc import Iterator
from pathlib import Path

import pytest

from kibitz.agents.models.errors import ModelUnavailable
from kibitz.app.setup.errors import DownloadFailed, LibraryUnreachable
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.sources import Sources
from kibitz.core.errors import BadInput, StorageError
from tests.fake_ollama import FakeOllama
from tests.loopback import FakeSite, wait_until

PAGE = "/v2/library/small/manifests/4b"
MANIFEST = json.dumps({"config": {"size": 100}, "layers": [{"size": 900}]}).encode()


@pytest.fixture
def library(monkeypatch: pytest.MonkeyPatch) -> Iterator[FakeSite]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FakeSite() as site:
        site.pages[PAGE] = MANIFEST
        yield site


@pytest.fixture
def ollama(tmp_path: Path, fake: FakeOllama, library: FakeSite) -> Ollama:
    return Ollama(tmp_path, fake.url, sources=Sources(library=library.url))


def test_the_offer_gives_the_size_and_pulls_nothing(fake: FakeOllama, ollama: Ollama) -> None:
    assert ollama.offer_pull("small:4b").size == 1000
    assert "/api/pull" not in fake.paths


def test_a_name_may_have_an_owner_and_no_tag(library: FakeSite, ollama: Ollama) -> None:
    library.pages["/v2/ada/tiny/manifests/latest"] = MANIFEST
    assert ollama.offer_pull("ada/tiny").size == 1000


def test_progress_is_summed_over_layers(ollama: Ollama) -> None:
    steps = []
    ollama.offer_pull("small:4b").accept(lambda doing, done, total: steps.append((done, total)))
    assert steps == [(done, 1000) for done in (0, 0, 400, 900, 1000, 1000, 1000)]
    assert "small:4b" in [model.name for model in ollama.models()]


@pytest.mark.parametrize("name", ["absent", "", "two words", "../up", "a:b:c"])
def test_a_name_that_the_library_lacks_is_bad_input(ollama: Ollama, name: str) -> None:
    with pytest.raises(BadInput):
        ollama.offer_pull(name)


def test_a_cloud_model_is_refused(library: FakeSite, ollama: Ollama) -> None:
    library.pages[PAGE] = b'{"config": {"size": 300}, "layers": null}'
    with pytest.raises(BadInput, match="cloud"):
        ollama.offer_pull("small:4b")


@pytest.mark.parametrize("page", [None, 403, 503, b"<h1>Sign in to the Wi-Fi</h1>"])
def test_a_library_out_of_reach_points_to_the_import(
    library: FakeSite, ollama: Ollama, page: int | bytes | None
) -> None:
    if page is None:
        library.stop()
    else:
        library.pages[PAGE] = page
    with pytest.raises(LibraryUnreachable, match="kibitz models import"):
        ollama.offer_pull("small:4b")


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        ({"error": "pull model manifest: dial tcp: no such host"}, LibraryUnreachable),
        ({"error": "pull model manifest: file does not exist"}, BadInput),
        ({"error": "write blobs/x-partial: no space left on device"}, StorageError),
        ({"error": "412: requires a newer version of Ollama"}, DownloadFailed),
        ({"status": "pulling aa"}, ModelUnavailable),
    ],
)
def test_a_pull_that_fails_midway_says_why(
    fake: FakeOllama, ollama: Ollama, last: dict, kind: type[Exception]
) -> None:
    fake.pull_lines[-1] = last
    with pytest.raises(kind):
        ollama.offer_pull("small:4b").accept(lambda *step: None)


def test_cancelling_hangs_up_and_comes_out_unchanged(fake: FakeOllama, ollama: Ollama) -> None:
    def cancel(*step: object) -> None:
        raise ValueError("mine")

    fake.chunk_delay = 0.2
    with pytest.raises(ValueError, match="mine"):
        ollama.offer_pull("small:4b").accept(cancel)
    assert wait_until(lambda: fake.cancelled == 1)
