from contextlib import asynccontextmanager

import pytest
from textual.events import Key

from kibitz.agents.runner.events import Mode
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.grid import Grid
from kibitz.screens.levels.playtest import PlaytestScreen
from tests.driving import until
from tests.screens.piloting import opened, playing

LEVELS = {
    "binary": ("..# #.. ##.", "right down right down"),
    "door": ("D.# #.D", "right down right"),
    "zelda": ("DPEK", "left right right left left left"),
    "sokoban": ("-@$-.", "left u right right"),
    "loderunner": ("M.. bbb .G.", "x right"),
}


@asynccontextmanager
async def designing(size=(80, 24), **asked):
    async with playing("none", size, game="levels", design={"domain": "binary"} | asked) as window:
        window.view = window.play.panes.view
        yield window


async def test_painting_by_key_and_mouse_with_live_metrics():
    async with designing(size=(80, 24)) as window:
        view = window.view
        await window.press("t", "2", "v", "right", "right", "right", "space")
        await window.reach(1, Mode.HUMAN)
        await window.see("3/64")
        assert (view.editor.scale.across, view.editor.size.height) == (2, 17)
        await window.press("l", "1", "space")
        await window.see("Locked, and so left")
        await window.press("2")
        await window.pilot.mouse_down("#view", (3, 2))
        await window.pilot.hover("#view", (3, 4))
        await window.see("6/64")
        assert view.design.draft.metrics["path"] == 3
        await window.pilot.mouse_up("#view", (3, 4))
        await window.reach(4, Mode.HUMAN)
        assert [row[:5] for row in view.design.draft.rows[:5]] == ["....#", *[".####"] * 3, "#####"]
        await window.press("u")
        await window.see("3/64")
        await window.press("colon")
        await window.type("maze")
        await window.reach(6, Mode.HUMAN)
        await window.press("escape", "left")
        await until(lambda: view.design.draft.metrics["path"] == 3)


async def test_the_canvas_marks_the_edit_the_solution_and_the_run(home):
    async with designing(size=(160, 50)) as window:
        view = window.view
        await window.step(2)
        await window.press("left", "right")
        scene = view.editor.scene
        assert (len(scene.trail), set(view.design.edited)) == (65, scene.edited)
        assert scene.edited
        await window.see("the level's score")
        await window.press("R")
        await until(lambda: 1 < len(view.editor.scene.trail) < 65)
        await window.press("W")
        await window.see("Write the level")
        await window.press("enter")
        await window.see("Written to")
        assert (home / "exports/s.txt").read_text().split() == view.design.draft.rows


async def test_targets_and_brief_change_with_no_takeover():
    async with designing() as window:
        await window.press("T")
        await window.type("path=999")
        await window.see("No 16x16 binary level")
        await window.press("backspace", "tab")
        await window.type("[b]a;b")
        await window.reach(1, Mode.PAUSED)
        await window.see("[b]a;b")
        assert window.view.design.requirements.targets == {"path": 99}


async def test_the_home_screen_starts_a_design(ollama):
    async with opened() as window:
        await window.see("Level workshop")
        await window.see("fake")
        await window.press("down", "down", "enter")
        await window.see("What kind of level?")
        await window.press("down", "down", "down", "enter")
        await window.see("crates=3 min_pushes=12")
        await window.press("enter")
        await window.see("Level workshop: sokoban")


@pytest.mark.parametrize("domain", LEVELS)
async def test_a_person_can_win(domain):
    level, keys = LEVELS[domain]
    screen = PlaytestScreen(DOMAINS[domain], Grid.of(level.split()))
    async with opened(direct=lambda launcher: screen) as window:
        *most, last = keys.split()
        await window.press(*most)
        assert "You won" not in window.text
        await window.press(last)
        await window.see("You won")


async def test_a_person_can_jump_a_pit_as_mario(monkeypatch):
    monkeypatch.setattr("kibitz.screens.levels.playtest.FRAME_SECONDS", 1000)
    screen = PlaytestScreen(DOMAINS["mario"], Grid.of([*["-" * 16] * 6, "XXXXXX----XXXXXX"]))
    async with opened(direct=lambda launcher: screen) as window:
        for jump_at, ending in ((7, "You won"), (None, "You died")):
            await window.press("r", "right")
            for tick in range(40):
                if tick == jump_at:
                    await window.press("up")
                screen.tick()
            await window.see(ending)


async def test_enter_waits_for_the_keys_typed_before_it():
    async with designing() as window:
        await window.press("T")
        await window.see("Targets and brief")
        for key, character in [*((each, each) for each in "path=50"), ("enter", "\r")]:
            window.app.post_message(Key(key, character))
        await window.reach(1, Mode.PAUSED)
        assert window.view.design.requirements.targets == {"path": 50}
