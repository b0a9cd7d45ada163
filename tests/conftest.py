from typing import NamedTuple

import pytest
from hypothesis import settings

from kibitz.app.cli import main
from kibitz.core.api_keys import KEYS
from tests.driving import objects
from tests.fake_ollama import FakeOllama
from tests.fake_openai import FakeOpenAI
from tests.real_ollama import real_ollama  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the developer's own saves or settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KIBITZ_HOME", str(folder))
    for name in ("OLLAMA_HOST", "KIBITZ_SERVER", "KIBITZ_PATIENCE", "SC2PATH", *KEYS):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def fake():
    with FakeOllama() as server:
        yield server


@pytest.fixture
def ollama(fake, monkeypatch):
    """A fake Ollama, which Kibitz finds through OLLAMA_HOST."""
    monkeypatch.setenv("OLLAMA_HOST", fake.url)
    return fake


@pytest.fixture
def served():
    """A fake llama.cpp, for --server."""
    with FakeOpenAI() as server:
        yield server


@pytest.fixture
def cli(capsys):
    """The command line, in this process: gives the status, the output and the messages."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capsys.readouterr())

    return run


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return objects(self.out)

    @property
    def summary(self):
        return self.objects[-1]["summary"]
