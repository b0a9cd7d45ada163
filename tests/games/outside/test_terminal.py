import os
import shlex
import shutil
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from kibitz.games.conformance import Conformance
from kibitz.games.outside.settings import ProgramSettings
from kibitz.games.outside.terminal import readable
from kibitz.games.protocol import Action, GameSpec
from kibitz.games.registry import open_game
from tests.driving import kibitz, menu_of, prompt_of, reply
from tests.screens.piloting import opened, playing

TOWER = shlex.join([sys.executable, "-X", "utf8", str(Path(__file__).with_name("la_torre.py"))])
ADVENT = shutil.which("advent", path=f"{os.environ['PATH']}:/usr/games")
ONE_TURN = ("--model=none", "--turns=1", "--json")
IN_SPANISH = ("--exec", TOWER, "--score", r"puntos: (\d+)", "--language", "spa", "--json")


class TestATerminal(Conformance):
    @pytest.fixture
    def spec(self):
        return GameSpec("exec", TOWER, 1, options={"repeatable": True})

    @pytest.fixture
    def turns(self):
        return [[Action(each)] for each in ("mirar", "coger llave", "año", "norte")]

    @pytest.fixture
    def refused(self):
        return [[], [Action("\x03")], [Action("a\nb")], [Action("x" * 201)]]


def test_the_control_wins_a_spanish_game(cli):
    ran = cli("play", *IN_SPANISH, "--model=none", "--seed=1", "--turns=40", "--break=text:ganado")
    assert ran.summary["score"] == 30
    assert "Coges la llave. ¡Qué fría está!\nPuntos: 10" in [
        turn.get("observation") for turn in ran.objects
    ]


def test_a_model_is_told_the_language_and_given_ideas_in_it(cli, ollama):
    ollama.script.append(reply("coger llave"))
    ran = cli("play", *IN_SPANISH, "--model=fake", "--lead=model", "--turns=1")
    assert ran.summary["score"] == 10
    assert "The game is in Spanish" in prompt_of(ollama.requests[0])
    assert {"coger llave", "norte"} <= {*menu_of(ollama.requests[0])}
    cli("play", *IN_SPANISH, "--model=fake", "--turns=1")
    assert "Write the commands in Spanish" in prompt_of(ollama.requests[1])


@pytest.mark.skipif(not ADVENT, reason="Debian's open-adventure is not installed")
def test_open_adventure_is_played_and_scored(cli, tmp_path):
    way = "no,in,take lamp,xyzzy,lamp on,west,west,west,down"
    (tmp_path / "c").write_text(way.replace(",", "\n"))
    score = "--score", r"(?:garnered|scored) (\d+)", "--score-command", "score"
    ran = cli("play", "--exec", ADVENT, *score, "--commands", tmp_path / "c", "--json")
    assert ran.objects[1]["observation"].startswith("You are inside a building")
    assert (ran.objects[1]["score"], ran.summary["score"]) == (32, 57)


def test_rewinding_says_that_it_cannot_and_the_rest_works(cli):
    cli("play", *IN_SPANISH, "--model=none", "--seed=1", "--turns=4", "--save=s")
    assert "cannot be put back" in cli("fork", "s", "--at", 1).err
    resumed = cli("resume", "s", "--json", "--turns=9")
    assert cli("verify", "s").status == 0
    assert [each["kind"] for each in resumed.objects[0]["remarks"]] == ["reopened"]
    assert "torre" in cli("export", "s").out


def test_a_repeatable_game_rewinds_by_replay(cli, tmp_path):
    (tmp_path / "c").write_text("coger llave\nmirar")
    cli("play", *IN_SPANISH, "--repeatable", "--commands", tmp_path / "c", "--save=s")
    assert cli("verify", "s").status == cli("fork", "s", "--at", 1).status == 0
    (tmp_path / "c").write_text("norte")
    assert cli("resume", "s", "--json", "--commands", tmp_path / "c").summary["score"] == 20


def test_a_save_from_elsewhere_starts_no_program(cli, home, tmp_path):
    command = f"{TOWER} {tmp_path / 'log'}"
    cli(
        "play", "--exec", command, "--repeatable", "--model=none", "--turns=1", "--save=s", "--json"
    )
    shutil.rmtree(home / "vouched")
    (tmp_path / "log").unlink()
    for words in (("resume", "s", "--json"), ("verify", "s")):
        assert "That save is from elsewhere" in cli(*words).err
    cli("train", "s", "--export", tmp_path / "d")
    assert not (tmp_path / "log").exists()
    assert cli("resume", "s", "--json", "--turns=1", "--exec", command).status == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--exec", "no-such-game"], "not installed, or not on PATH"),
        (["--exec", "echo 'a"], "no closing quotation"),
        (["--exec", "echo broken; true"], "It said: broken; true"),
        (["--exec", "cat", "--score", "(a"], "not a regular expression"),
        (["--exec", "cat", "--score-command", "score"], "goes with --score"),
        (["--score", "a"], "--score goes with one of them"),
        (["--exec", "cat", "--window", "a"], "Give one of the two"),
    ],
)
def test_bad_input_names_its_cause(cli, flags, cause):
    ran = cli("play", *flags, *ONE_TURN)
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_an_ended_program_restarts_and_closing_leaves_nothing():
    script = "sleep 600 >/dev/null 2>&1 & printf '%s > ' $!; read line; echo bye"
    with closing(open_game(GameSpec("exec", shlex.join(["sh", "-c", script]), 1))) as game:
        assert game.act([Action("go")]).done
        assert game.act([Action("go")]).refused
        again = game.act([Action("restart")])
        assert again.restarted
        child = psutil.Process(int(again.text.split()[0]))
    assert not psutil.wait_procs([child], 5)[1] or child.status() == psutil.STATUS_ZOMBIE


def test_what_a_terminal_prints_becomes_plain_text():
    assert readable(b"\x1b]0;title\x07\x1b[1mA\x1b[0m\r\n10%\r100%\r\nx\x08y a\xf1o") == (
        "A\n100%\ny año"
    )
    assert readable("\x1b[1mañ\x08ó\x07".encode()) == "aó"
    assert ProgramSettings(score=r"score:? (\S+)").score_in("Score 5, and now SCORE: 1,250") == 1250


async def test_the_screen_refuses_a_rewind_and_plays_on():
    async with playing("none", outside={"exec": TOWER, "language": "spa"}) as window:
        await window.take_turns("coger llave", "mirar")
        await window.see("¡Qué fría está!")
        await window.press("left", "r")
        await window.see("cannot be put back")
        await window.press("escape", "end")
        await window.step()
    async with playing("none", save="s") as window:
        await window.see("cannot be put back as it was")
        await window.step()


async def test_it_starts_from_the_home_screen(ollama):
    async with opened((120, 30)) as window:
        await window.see("● fake")
        await window.press(*["down"] * 4, "enter")
        await window.see("Ask for it")
        window.app.focused.value = TOWER
        await window.press("enter")
        await window.see("torre pequeña")


@pytest.mark.parametrize("piece", ["x", " ", "\\n", "\\r", "\\b", "\\x1b]"])
def test_a_program_that_never_stops_printing_is_an_error(cli, piece):
    command = shlex.join([sys.executable, "-c", f"while True: print('{piece}' * 4096, end='')"])
    ran = cli("play", "--exec", command, *ONE_TURN)
    assert (ran.status, "The game never stops printing" in ran.err) == (2, True)


def test_a_line_that_grows_slowly_for_ever_is_an_error(cli):
    script = "import time\nwhile True: print(end='x' * 200, flush=True); time.sleep(0.01)"
    ran = cli("play", "--exec", shlex.join([sys.executable, "-c", script]), *ONE_TURN)
    assert "The game never stops printing" in ran.err


def test_ctrl_c_ends_the_wait_for_a_program_that_never_falls_quiet(tmp_path):
    script = (
        "import os, signal, sys, time\ninput('>')\nos.kill(os.getppid(), signal.SIGINT)\n"
        "for _ in range(200): print(end='.', flush=True); time.sleep(0.05)\nopen(sys.argv[1], 'w')"
    )
    ran = kibitz(
        "play", "--exec", shlex.join([sys.executable, "-c", script, f"{tmp_path}/late"]), *ONE_TURN
    )
    assert (ran.returncode, "Interrupted" in ran.stderr) == (1, True)
    assert not (tmp_path / "late").exists()
