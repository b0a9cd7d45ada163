import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from kibitz.games.errors import BadGame, GameError
from kibitz.games.outside.ocr import new_lines
from kibitz.games.protocol import Action, GameSpec
from kibitz.games.registry import open_game

TOWER = Path(__file__).with_name("la_torre.py")


@pytest.mark.parametrize(
    ("old", "typed", "now", "new"),
    [
        (["A hall."], "go", ["A hall.", "> go", "A yard."], ["A yard."]),
        (["One", "Two", "Three"], "go", ["Thrce", ">go", "Four"], ["Four"]),
        (["> jump", "No."], "jump", ["> jump", "No.", "> jump", "No."], ["No."]),
        (["Hall 0", "Dusty."], "north", ["Yard 5", "Dusty.", "> north", "Windy."], ["Windy."]),
        (["A hall."], "go", ["A cleared screen."], ["A cleared screen."]),
        (["Your name?"], "Ada", ["Your name? Ada", "Hello."], ["Hello."]),
    ],
)
def test_only_new_lines_are_taken(old, typed, now, new):
    assert new_lines(old, typed, now) == new


@pytest.fixture
def xterm(monkeypatch, tmp_path):
    """Opens the Spanish game under a title, on a display of its own. It gives the game's log."""
    if not all(map(shutil.which, ("Xvfb", "xterm", "tesseract"))):
        pytest.skip("xvfb, xterm and tesseract-ocr are not all installed")
    if "spa" not in subprocess.getoutput("tesseract --list-langs").split():
        pytest.skip("tesseract-ocr-spa is not installed")
    from kibitz.games.outside.x11 import X11Window

    with ExitStack() as stack:

        def started(*command, **keywords):
            process = stack.enter_context(subprocess.Popen(command, **keywords))
            stack.callback(process.terminate)
            return process

        flags = "-displayfd 1 -screen 0 1000x900x24 -nolisten tcp -noreset"
        server = started("Xvfb", *flags.split(), stdout=subprocess.PIPE)
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")

        def open_(title, top=0):
            look = "-u8", "-fa", "DejaVu Sans Mono", "-fs", "11", "-geometry", f"100x8+0+{top}"
            log = tmp_path / title
            game = "-e", sys.executable, "-X", "utf8", TOWER, log
            process = started("xterm", "-T", title, *look, *game, env=os.environ | utf8)
            for _ in range(200):
                try:
                    with closing(X11Window(title)) as window:
                        if len(window.picture().getcolors(10**6)) > 20:
                            return log, process
                except GameError:
                    pass
                time.sleep(0.1)
            raise AssertionError("xterm did not open")

        utf8 = {"LC_ALL": "C.UTF-8"}
        yield open_


def test_a_spanish_game_is_read_and_only_its_window_is_typed_into(cli, xterm, tmp_path):
    (log, _), (other, _) = xterm("La torre"), xterm("Under the pointer", top=400)
    lines = ["coger llave", "¿Año?", "norte", "mirar", "abrir cofre"]
    (tmp_path / "c").write_text("\n".join(lines))
    flags = "--language=spa", r"--score=puntos: (\d+)", "--commands", tmp_path / "c", "--json"
    *turns, _ = cli("play", "--window", "torre", *flags).objects
    assert (log.read_text().splitlines(), other.exists()) == (lines, False)
    assert [turn["score"] for turn in turns] == [10, 10, 20, 20, 30]
    assert turns[1]["observation"] == "No puedes hacer eso."
    assert "un salón lleno de arañas" in turns[2]["observation"]
    assert turns[2]["observation"].endswith("Puntos: 20")
    assert "Coges" not in turns[2]["observation"]


def test_a_missing_ambiguous_or_closed_window_says_so(xterm):
    (_, process), _ = xterm("One game"), xterm("Another game", top=400)
    for title, cause in (("chess", "Open now: .*'One game'"), ("game", "Give one in full")):
        with pytest.raises(BadGame, match=cause):
            open_game(GameSpec("window", title, 1))
    with pytest.raises(BadGame, match="apt install tesseract-ocr-xyz"):
        open_game(GameSpec("window", "One", 1, options={"language": "xyz"}))
    with closing(open_game(GameSpec("window", "One", 1))) as game:
        process.terminate()
        process.wait()
        with pytest.raises(GameError, match=r"closed, minimized|cannot have the keyboard"):
            game.act([Action("mirar")])


def test_a_missing_program_or_extra_says_what_to_install(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "apt install tesseract-ocr" in cli("play", "--window=a", "--model=none", "--json").err
    monkeypatch.setattr("kibitz.core.extras.find_spec", lambda name: None)
    for extra, words in {
        "window": ("play", "--window=a", "--json"),
        "serve": ("serve",),
        "cluster": ("bench", "--ray=auto"),
        "train": ("train", "--name=a"),
    }.items():
        assert f"needs kibitz[{extra}]" in cli(*words).err
