import hashlib
import io
import json
import tarfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from rattler import Subdir

from kibitz.app.setup.errors import DownloadFailed, NoOllama
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.private_copy import builds_for
from kibitz.app.setup.sources import Sources
from kibitz.core.errors import KibitzError
from tests.fake_ollama_program import SCRIPT, started
from tests.loopback import FakeSite

SUBDIR = str(Subdir.current())
PACKAGE = f"/channel/{SUBDIR}/ollama-9.1-cpu_0.tar.bz2"
INDEX = {"name": "ollama", "version": "9.1", "build": "cpu_0", "build_number": 0, "subdir": SUBDIR}


def conda_package() -> bytes:
    paths = {"paths_version": 1, "paths": [{"_path": "bin/ollama", "path_type": "hardlink"}]}
    files = {
        "info/index.json": json.dumps(INDEX),
        "info/paths.json": json.dumps(paths),
        "bin/ollama": SCRIPT,
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text.encode()), 0o755
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


@pytest.fixture
def channel(monkeypatch: pytest.MonkeyPatch) -> Iterator[FakeSite]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OLLAMA_MODELS", raising=False)
    package = conda_package()
    record = INDEX | {"size": len(package), "sha256": hashlib.sha256(package).hexdigest()}
    with FakeSite() as site:
        site.pages = {
            PACKAGE: package,
            f"/channel/{SUBDIR}/repodata.json": json.dumps(
                {"packages": {Path(PACKAGE).name: record}}
            ).encode(),
            "/channel/noarch/repodata.json": b'{"packages": {}}',
        }
        yield site


@pytest.fixture
def ollama(tmp_path: Path, channel: FakeSite) -> Iterator[Ollama]:
    sources = Sources(local=None, path="", channel=f"{channel.url}/channel")
    with closing(Ollama(tmp_path, None, sources=sources)) as ollama:
        yield ollama


def test_the_offer_gives_the_size_and_fetches_no_package(channel: FakeSite, ollama: Ollama) -> None:
    offer = ollama.offer_install()
    assert offer.size == len(channel.pages[PACKAGE])
    assert "Ollama 9.1" in offer.what
    assert PACKAGE not in channel.asked


def test_the_private_copy_runs_with_its_models_under_home(tmp_path: Path, ollama: Ollama) -> None:
    offer, steps = ollama.offer_install(), []
    offer.accept(lambda *step: steps.append(step))
    assert steps[-1][1:] == (offer.size, offer.size)
    assert started(tmp_path, ollama.connect())["OLLAMA_MODELS"] == str(tmp_path / "ollama/models")
    assert ollama.origin == "Kibitz's private copy"


def test_a_chosen_model_folder_is_respected(
    tmp_path: Path, ollama: Ollama, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "big"))
    ollama.offer_install().accept(lambda *step: None)
    assert started(tmp_path, ollama.connect())["OLLAMA_MODELS"] == str(tmp_path / "big")


def test_a_cancelled_install_is_not_used_and_can_be_done_again(ollama: Ollama) -> None:
    def cancel(doing: str, done: int, total: int | None) -> None:
        if done:
            raise InterruptedError

    offer = ollama.offer_install()
    with pytest.raises(InterruptedError):
        offer.accept(cancel)
    with pytest.raises(NoOllama):
        ollama.connect()
    offer.accept(lambda *step: None)
    assert ollama.version()


def test_what_a_killed_install_left_is_replaced(tmp_path: Path, ollama: Ollama) -> None:
    half = tmp_path / "ollama/program/bin/ollama"
    half.parent.mkdir(parents=True)
    half.write_text("#!/bin/s")
    with pytest.raises(NoOllama):
        ollama.connect()
    ollama.offer_install().accept(lambda *step: None)
    assert ollama.version()


def test_two_installs_at_once_download_once(channel: FakeSite, ollama: Ollama) -> None:
    offers = [ollama.offer_install(), ollama.offer_install()]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda offer: offer.accept(lambda *step: None), offers))
    assert channel.asked.count(PACKAGE) == 1
    assert ollama.version()


def test_a_package_that_cannot_be_fetched_is_an_error(channel: FakeSite, ollama: Ollama) -> None:
    del channel.pages[PACKAGE]
    with pytest.raises(DownloadFailed, match="install Ollama yourself"):
        ollama.offer_install().accept(lambda *step: None)


def test_a_channel_out_of_reach_is_an_error(channel: FakeSite, ollama: Ollama) -> None:
    channel.stop()
    with pytest.raises(DownloadFailed, match="Cannot get Ollama"):
        ollama.offer_install()


def test_a_machine_with_no_build_is_told_so(channel: FakeSite, ollama: Ollama) -> None:
    channel.pages[f"/channel/{SUBDIR}/repodata.json"] = b'{"packages": {}}'
    with pytest.raises(KibitzError, match="no build that runs here"):
        ollama.offer_install()


def test_only_a_machine_with_cuda_gets_the_cuda_build() -> None:
    assert builds_for(["__linux", "__cuda"])[:2] == ["ollama * cuda*", "ollama * cpu*"]
    assert builds_for(["__osx"])[0] == "ollama * cpu*"
