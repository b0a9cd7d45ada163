"""From no model to one that plays."""

import pytest

from kibitz.agents.models.errors import NoSuchModel
from kibitz.app.models import Models
from kibitz.app.settings import load_settings
from kibitz.app.setup.errors import LibraryUnreachable, NoOllama
from kibitz.app.setup.ollama import Ollama
from kibitz.screens.offer import Offer


@pytest.fixture
def offline(monkeypatch):
    def unreachable(self, name):
        raise LibraryUnreachable("Ollama's library is out of reach", "")

    monkeypatch.setattr(Ollama, "offer_pull", unreachable)
    monkeypatch.setattr(
        Ollama, "offer_import", lambda self, repo: Offer(repo, "hub", 1, print, "It is weak.")
    )


def test_with_nothing_installed_the_recommended_model_is_offered(ollama, monkeypatch):
    ollama.models.clear()
    monkeypatch.setattr(Ollama, "offer_pull", lambda self, name: Offer(name, "library", 1, print))
    offers = []
    assert Models(load_settings()).ready("", offers.append) == offers[0].what == "qwen3.5:4b"


def test_with_the_library_out_of_reach_a_weak_stand_in_is_offered(ollama, offline):
    ollama.models.clear()
    offers = []
    assert Models(load_settings()).ready("", offers.append) == "smollm2-360m-instruct"
    assert offers[0].what == "HuggingFaceTB/SmolLM2-360M-Instruct"
    assert offers[0].warning.startswith("Ollama's library is out of reach")


def test_a_model_that_was_asked_for_is_never_swapped_for_another(ollama, offline):
    ollama.models.clear()
    with pytest.raises(NoSuchModel, match=r"qwen3\.5:9b is not installed"):
        Models(load_settings()).ready("qwen3.5:9b", pytest.fail)


def test_with_no_ollama_a_private_copy_is_offered_first(ollama, monkeypatch):
    offers, connect = [], Ollama.connect

    def connect_once_installed(self):
        if not offers:
            raise NoOllama("Ollama is not installed", "")
        return connect(self)

    monkeypatch.setattr(Ollama, "connect", connect_once_installed)
    monkeypatch.setattr(Ollama, "offer_install", lambda self: Offer("Ollama", "conda", 1, print))
    assert Models(load_settings()).ready("", offers.append) == "fake"
    assert [offer.what for offer in offers] == ["Ollama"]
