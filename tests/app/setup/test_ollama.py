import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from kibitz.agents.models.errors import ModelError, ModelUnavailable
from kibitz.app.setup import server
from kibitz.app.setup.errors import NoOllama
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.server import answers
from kibitz.app.setup.sources import Sources
from kibitz.app.setup.store import InstalledModel
from kibitz.core.errors import BadInput, KibitzError
from tests.fake_ollama import FakeModel, FakeOllama
from tests.fake_ollama_program import put_program, started
from tests.loopback import FakeSite, dead_url, wait_until


@pytest.fixture
def sources(tmp_path: Path) -> Sources:
    put_program(tmp_path / "bin")
    return Sources(local=None, path=str(tmp_path / "bin"))


@pytest.fixture
def ollama(tmp_path: Path, sources: Sources) -> Iterator[Ollama]:
    with closing(Ollama(tmp_path, None, sources=sources)) as ollama:
        yield ollama


def gone(*ids: int) -> bool:
    def runs(pid: int) -> bool:
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        return False

    return wait_until(lambda: not any(map(runs, ids)))


def test_a_named_host_is_used(tmp_path: Path, sources: Sources) -> None:
    with FakeOllama() as fake:
        assert Ollama(tmp_path, f"0.0.0.0:{fake.port}", sources=sources).connect() == fake.url


def test_a_named_host_that_is_down_starts_no_other(tmp_path: Path, sources: Sources) -> None:
    with pytest.raises(ModelUnavailable, match="unset OLLAMA_HOST"):
        Ollama(tmp_path, dead_url(), sources=sources).connect()
    assert not (tmp_path / "ollama").exists()


def test_a_named_host_must_be_ollama(tmp_path: Path, sources: Sources) -> None:
    with FakeSite() as site, pytest.raises(ModelError, match="not Ollama"):
        Ollama(tmp_path, site.url, sources=sources).connect()


def test_a_named_host_must_be_an_address(tmp_path: Path, sources: Sources) -> None:
    with pytest.raises(BadInput):
        Ollama(tmp_path, "two words", sources=sources).connect()


def test_a_running_server_comes_first_and_is_replaced_when_it_goes(
    tmp_path: Path, sources: Sources
) -> None:
    with FakeOllama() as fake:
        ollama = Ollama(tmp_path, None, sources=Sources(local=fake.url, path=sources.path))
        assert (ollama.connect(), ollama.origin) == (fake.url, "already running")
        ollama.close()
        assert answers(fake.url)
    with closing(ollama):
        assert answers(ollama.connect())
        assert ollama.origin == "started from PATH"


def test_with_no_ollama_anywhere_the_error_says_so(tmp_path: Path) -> None:
    with pytest.raises(NoOllama):
        Ollama(tmp_path, None, sources=Sources(local=dead_url(), path="")).connect()


def test_the_program_on_path_serves_loopback_from_the_users_store(
    tmp_path: Path, ollama: Ollama, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("OLLAMA_MODELS", raising=False)
    settings = started(tmp_path, ollama.connect())
    assert settings["OLLAMA_HOST"].startswith("http://127.0.0.1:")
    assert settings["OLLAMA_NOPRUNE"] == "1"
    assert "OLLAMA_MODELS" not in settings


def test_threads_share_one_server_that_outlives_them(tmp_path: Path, ollama: Ollama) -> None:
    with ThreadPoolExecutor(4) as pool:
        (url,) = set(pool.map(lambda _: ollama.connect(), range(4)))
    assert answers(url)
    (log,) = (tmp_path / "ollama" / "logs").iterdir()
    assert len(log.read_text().splitlines()) == 1


def test_closing_stops_the_server_and_its_runners(tmp_path: Path, ollama: Ollama) -> None:
    ids = started(tmp_path, ollama.connect())
    ollama.close()
    assert gone(ids["watchdog"], ids["server"], ids["runner"])


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_frozen_server_is_restarted_on_the_same_url(
    tmp_path: Path, ollama: Ollama, blow: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(server, "ANSWER_SECONDS", 1.0)
    url = ollama.connect()
    ids = started(tmp_path, url)
    os.kill(ids["server"], blow)
    assert ollama.connect() == url
    assert answers(url)
    assert gone(ids["server"], ids["runner"])


def test_the_server_stops_when_kibitz_is_killed(tmp_path: Path, sources: Sources) -> None:
    code = (
        "import pathlib, sys; from kibitz.app.setup.ollama import Ollama, Sources;"
        "o = Ollama(pathlib.Path(sys.argv[1]), None, sources=Sources(None, sys.argv[2]));"
        "print(o.connect(), flush=True); input()"
    )
    command = [sys.executable, "-c", code, str(tmp_path), str(sources.path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as kibitz:
        ids = started(tmp_path, kibitz.stdout.readline().decode().strip())
        kibitz.kill()
    assert gone(ids["watchdog"], ids["server"], ids["runner"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux signals a parent's death")
def test_the_server_stops_when_its_watchdog_is_killed(tmp_path: Path, ollama: Ollama) -> None:
    ids = started(tmp_path, ollama.connect())
    os.kill(ids["watchdog"], signal.SIGKILL)
    assert gone(ids["server"])
    # A real server stops its runners when told to end. The stand-in does not.
    os.kill(ids["runner"], signal.SIGKILL)


def test_one_copy_of_kibitz_ending_leaves_the_others_server(
    tmp_path: Path, sources: Sources, ollama: Ollama
) -> None:
    url = ollama.connect()
    with closing(Ollama(tmp_path, None, sources=sources)) as other:
        assert other.connect() != url
    assert answers(url)


def test_a_program_that_will_not_start_is_quoted(tmp_path: Path, ollama: Ollama) -> None:
    put_program(tmp_path / "bin", "#!/bin/sh\necho 'Error: no GLIBC' >&2; exit 1\n")
    with pytest.raises(KibitzError, match=r"(?s)no GLIBC.*Its log is"):
        ollama.connect()


def test_only_local_chat_models_are_listed(tmp_path: Path) -> None:
    with FakeOllama() as fake:
        fake.models["vectors"] = FakeModel(("embedding",))
        fake.models["giant:120b-cloud"] = FakeModel()
        assert Ollama(tmp_path, fake.url).models() == [
            InstalledModel("fake", 2_000_000_000, "4B", thinks=False),
            InstalledModel("thinker", 2_000_000_000, "4B", thinks=True),
        ]


def test_set_up_imports_nothing_heavy_until_it_is_used() -> None:
    code = (
        "import sys, kibitz.app.setup.ollama, kibitz.app.setup.stories;"
        "print({'httpx', 'ollama', 'rattler', 'textual'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
