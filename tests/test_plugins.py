"""The tutorial's package, built from the manual's own text and installed with pip."""

import os
import re
import subprocess
import sys

import pytest

from kibitz.games import plugins
from tests.driving import ROOT, menu_of, prompt_of, reply
from tests.screens.piloting import opened

FILES = re.findall(r"```\w+\n(# (\S+)\n.*?)```", (ROOT / "docs/plugins.md").read_text(), re.S)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    source, site = (tmp_path_factory.mktemp(name) for name in ("lights", "site"))
    for text, name in FILES:
        (source / name).write_text(text)
    pip = ["-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, *pip, "--target", site, source], check=True)
    return source, site


@pytest.fixture
def lights(installed, monkeypatch):
    monkeypatch.syspath_prepend(installed[1])
    monkeypatch.setenv("PYTHONPATH", str(installed[1]), prepend=os.pathsep)
    (forget := plugins.installed.cache_clear)()
    yield
    forget()


def conformance(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_lights.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


@pytest.mark.usefixtures("lights")
class TestTheTutorial:
    def test_it_passes_and_a_game_with_hidden_state_does_not(self, installed, tmp_path):
        assert "11 passed" in conformance(installed[0])
        for text, name in FILES:
            leaky = text.replace('"Click."', 'f"Click {id(self)}."')
            (tmp_path / name).write_text(leaky)
        assert "FAILED test_lights.py::TestLights::test_the_same_seed" in conformance(tmp_path)

    def test_it_is_won_forked_verified_and_benched(self, cli):
        flags = "--json", "--model", "none", "--seed", 1
        ran = cli("play", "lights", *flags, "--agent", "chaser", "--save", "s", "--turns", 30)
        assert (ran.objects[-2]["outcome"], ran.summary["score"]) == ("victory", 5)
        assert cli("verify", "s").status == cli("fork", "s", "--at", 1).status == 0
        assert cli("resume", "s", "--json").summary["turns"] == ran.summary["turns"]
        bench = cli("bench", "--games=lights", "--agents=kibitz,chaser", "--seeds=1", "--json")
        assert [row["share"] for row in bench.summary["table"]] == [1, 1]

    @pytest.mark.parametrize("agent", ["kibitz", "chaser"])
    def test_a_model_picks_among_its_commands(self, cli, ollama, agent):
        ollama.script.extend([reply("fly"), reply("switch 4")])
        ran = cli("play", "lights", "--json", "--model=fake", "--turns=1", "--agent", agent)
        assert (ran.objects[0]["action"], ran.objects[0]["by"]) == ("switch 4", "model")
        assert sorted(menu_of(ollama.requests[0])) == [f"switch {n}" for n in range(1, 6)]
        assert "Light every lamp." in prompt_of(ollama.requests[0])

    @pytest.mark.parametrize(
        "start",
        [
            ("play", "tidewater"),
            ("play", "starcraft", "--arena"),
            ("play", "village", "--world=mill", "--embedder=none"),
            ("level", "design", "--domain=binary"),
        ],
    )
    def test_its_agent_can_sit_at_every_kind_of_game(self, cli, start):
        ran = cli(*start, "--json", "--model=none", "--agent=chaser", "--turns=3", "--seed=1")
        assert "This is not my game." in [turn.get("reasoning") for turn in ran.objects]

    async def test_it_starts_from_the_home_screen(self, ollama):
        async with opened((120, 30)) as window:
            await window.see("lights  from a package")
            await window.see("● fake")
            await window.press(*["down"] * 4, "enter")
            await window.see("Light every lamp.")

    def test_a_save_says_which_package_it_lacks(self, cli, monkeypatch):
        cli("play", "lights", "--json", "--model=none", "--turns=1", "--save=s")
        monkeypatch.setattr(plugins, "installed", lambda group: {})
        assert "Install the package that adds the game lights" in cli("resume", "s", "--json").err
        assert len(cli("show", "s", "--json").objects) == 1
