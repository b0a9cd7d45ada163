import asyncio

import pytest

from kibitz.agents.runner.events import Mode
from tests.driving import ROOT, TO_DEATH, new_game, reply, running, until
from tests.fake_ollama import Say, Stall
from tests.screens.piloting import opened, playing, replaying


async def a_short_life(window, ollama):
    """1 scores and changes tactic, 2 is plain, 3 to 7 are typed, and 7 is a death."""
    first = reply("take lantern", "For the dark.", tactic="collect", variables={"Goal": "light"})
    second = reply("look", "Once more.", tactic="solve", variables={"Goal": "think"})
    ollama.script.extend([Say(first, thinking="Hm, a lamp."), second])
    await window.step(2)
    await window.press("m", *"Later advice.", "escape")
    await window.take_turns(*TO_DEATH)


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
async def test_the_timeline_marks_turns_and_every_pane_shows_the_moment(ollama, size):
    async with playing("thinker", size, changes={"think": True}) as window:
        await a_short_life(window, ollama)
        await window.see("main ──▲─◇─!─●─●─●─✝")
        await window.press(*["left"] * 6)
        for text in ("turn 1 of 7", "score 3/100", "Goal light", "Hm, a lamp.", "> take lantern"):
            await window.see(text)
        await window.see("version 1")
        assert not [t for t in ("Later advice", "Once more", "collect → solve") if t in window.text]
        assert window.play.panes.tactic.tactic == "collect"
        assert window.play.panes.memory.editor.read_only
        await window.press("escape")
        await window.see("Later advice.")
        assert "paused · turn 7" in window.text and "died" in window.text


async def test_jumps_search_bookmarks_and_the_mouse_move_along_it(ollama):
    async with playing() as window:
        await a_short_life(window, ollama)
        for key, turn in (("(", 2), ("[", 1), (")", 2), ("}", 7), ("shift+left", 0), ("]", 1)):
            await window.press(key)
            assert window.play.at == turn, key
        await window.press("{")
        await window.see("No earlier death")
        await window.press("g", *"99", "enter")
        await window.see("no turn 99")
        await window.press("backspace", "backspace", "4", "enter", "k", *"[b]here", "enter")
        await window.see("⚑ [b]here")
        await window.press("/", *"once MORE")
        await window.see("1 turn")
        await window.press("enter")
        await window.see("turn 2 of 7")
        await window.press(">")
        await window.see("turn 4 of 7")
        await window.press("k", "tab", "space", "enter")
        await until(lambda: "⚑" not in window.text)
        await window.click("#timeline", offset=(1 + len("main ──"), 0))
        await window.see("turn 1 of 7")


async def test_play_goes_on_behind_the_past_and_shows_on_return(ollama):
    async with playing() as window:
        await window.step(2)
        ollama.chunk_delay = 0.1
        ollama.script.extend([reply("jump", "Meanwhile."), Stall('{"reasoning": "Half a th')])
        await window.press("space", "left", "left")
        await until(lambda: len(ollama.requests) == 4)
        await window.see("turn 0 of 3")
        assert "Meanwhile" not in window.text
        await window.press("escape")
        await window.see("Half a th▌")
        assert "Meanwhile" in window.text and window.play.status.mode is Mode.PLAYING


async def test_a_save_replays_with_no_model_and_no_story(cli, home, tmp_path):
    story = tmp_path / "story.z5"
    story.write_bytes((ROOT / "games/adventure/stories/tidewater-r1.z5").read_bytes())
    (tmp_path / "c").write_text("take lantern\nnorth\neast\n")
    await asyncio.to_thread(
        cli, "play", story, "--json", "--commands", tmp_path / "c", "--save", "s"
    )
    cli("fork", "s", "--at", 1, "--name", "other")
    story.unlink()
    before = (home / "saves/s.db").read_bytes()
    async with opened(direct=replaying(home / "saves/s.db", "main", speed=20)) as window:
        await window.see("‖ replay, 20 a second · turn 3 of 3")
        assert "> east" in window.text
        await window.press("left", "minus")
        await window.see("10 a second · turn 2 of 3")
        await window.press("l", "down", "enter")
        await window.see("turn 1 of 1")
        await window.press("i")
        await window.see("> take lantern  you")
    assert (home / "saves/s.db").read_bytes() == before


async def test_the_home_screen_replays_a_save(ollama, home):
    async with running(new_game(home)) as run:
        await run.type("take lantern")
    async with opened() as window:
        await window.see("turn 1")
        await window.press("r")
        await window.see("turn 1 of 1")
        await window.press("q")
        await window.see("Watch a local model")


async def test_export_writes_a_file_and_does_not_replace_one_unasked(ollama, home):
    async with playing() as window:
        await window.step()
        await window.press("E", "enter")
        await window.see("Exported to")
        await window.press("E", "enter")
        await window.see("Tick Replace")
        window.app.focused.value = "~nobody-at-all/s.html"
        await window.press("enter")
        await window.see("Could not determine home")
    assert "<canvas" in (home / "exports/s-main.html").read_text()
