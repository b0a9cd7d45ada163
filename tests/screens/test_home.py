import threading

from kibitz.app.launching import Launcher
from kibitz.app.settings import load_settings
from kibitz.app.setup.ollama import Ollama, Sources
from kibitz.games.adventure import libfrotz
from kibitz.screens.offer import Offer
from tests.driving import until
from tests.fake_ollama import Stall
from tests.screens.piloting import opened


async def test_a_game_starts_from_home_and_resumes_from_its_save(ollama, home):
    (home / "config.toml").write_text('lead = "model"')
    ollama.script.extend([{"action": "north"}, Stall(), {"action": "west"}])
    async with opened() as window:
        await window.see("The Tidewater Light")
        await window.see("● fake")
        await window.press("enter")
        await window.see("turn 1 ")
        await until(lambda: len(ollama.requests) == 2)
        await window.press("q")
        await window.see("tidewater-1  turn 1")
        await window.press("shift+tab", "enter")
        await window.see("> west")


async def test_the_picked_model_plays_and_is_remembered(ollama, home):
    async with opened() as window:
        await window.see("● fake")
        await window.press("tab", "down", "enter")
        await window.see("● thinker")
        await window.press("enter")
        await until(lambda: ollama.requests)
    assert ollama.requests[0]["model"] == load_settings().recalled("model") == "thinker"


def with_pull(ollama, accept):
    launcher = Launcher(load_settings())
    server = launcher.models._ollama = Ollama(load_settings().home, ollama.url, sources=Sources())
    server.offer_pull = lambda name: Offer(name, "the library", 3_400_000_000, accept)
    return launcher


async def test_a_download_shows_its_size_asks_first_and_shows_progress(ollama):
    go_on, begun = threading.Event(), []

    def accept(progress):
        begun.append(True)
        progress("pulling", 1_700_000_000, 3_400_000_000)
        go_on.wait(20)
        ollama.models["qwen3.5:4b"] = ollama.models["fake"]

    async with opened(launcher=with_pull(ollama, accept)) as window:
        await window.see("qwen3.5:4b  ↓ recommended")
        await window.press("tab", "down", "down", "enter")
        await window.see("3.4 GB, from the library")
        await window.press("escape")
        await window.see("● fake")
        assert not begun
        await window.press("enter")
        await window.see("3.4 GB")
        await window.press("enter")
        await window.see("50%")
        go_on.set()
        await window.see("● qwen3.5:4b")


async def test_a_bad_story_file_gets_a_dialog(ollama):
    async with opened() as window:
        await window.see("● fake")
        await window.press("o")
        await window.type("[/x].z5")
        await window.see("[/x].z5")
        await window.press("enter")
        await window.see("Games")


async def test_without_jericho_home_opens_and_adventures_say_to_use_wsl(ollama, monkeypatch):
    monkeypatch.setattr(libfrotz, "sys", type("sys", (), {"platform": "win32"}))
    async with opened() as window:
        await window.see("The Tidewater Light")
        await window.press("enter")
        await window.see("need WSL")
