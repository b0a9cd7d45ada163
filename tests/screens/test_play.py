import pytest

from kibitz.agents.runner.events import Mode
from kibitz.saves.memory.text import Memory
from tests.driving import TO_DEATH, WALKTHROUGH, prompt_of, reply, until
from tests.fake_ollama import Die, Say, Stall
from tests.screens.piloting import playing

LESSON = "The sand east of the beach is quicksand and kills."


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
async def test_a_step_shows_in_every_pane_and_the_status_bar(ollama, size):
    move = reply("take lantern", "It may get dark.", tactic="collect", variables={"Goal": "light"})
    ollama.script.append(move)
    async with playing(size=size) as window:
        await window.step()
        for expected in (
            *("> take lantern", "+3 model 1", "1 It may get dark.", "explore → collect"),
            *("Goal light", "## Pinned", "turn 1", "score 3/100", "aids state", "50 tok/s"),
            "ctx 1" if size[0] == 80 else "/8,192",
            "Release 1",
        ):
            await window.see(expected)


async def test_reasoning_streams_and_space_stops_it_mid_reply(ollama):
    ollama.script.append(Stall('{"reasoning": "The fog is thi', thinking="Where am I?"))
    async with playing("thinker", changes={"think": True}) as window:
        await window.press("space")
        await window.see("The fog is thi▌")
        assert "Where am I?" in window.text
        await window.press("space")
        await window.see("not played")
        await until(lambda: ollama.cancelled)
        assert "paused · turn 0" in window.text


async def test_a_bar_says_that_rules_are_playing_until_the_model_does(ollama):
    ollama.script.extend(["Hm."] * 6)
    async with playing() as window:
        await window.step(2)
        assert "is not playing" not in window.text
        await window.step()
        await window.see("fake is not playing: 3 of its 3 turns fell back")
        assert "not JSON" in window.text
        await window.step(3)
        await until(lambda: "is not playing" not in window.text)


async def test_takeover_has_completion_and_history_and_hands_back(ollama):
    async with playing() as window:
        await window.press("t", *"take st")
        await until(lambda: window.play.panes.command.suggester.actions)
        await window.press("tab", "enter")
        await window.see("+3 you 1")
        await window.type("north")
        await window.see("you 2")
        await window.press("up", "up")
        assert window.play.panes.command.value == "take storm lantern"
        await window.press("escape")
        await window.step()
    assert "took over and typed: north" in prompt_of(ollama.requests[0])


async def test_handing_back_resumes_a_game_that_was_playing(ollama):
    ollama.script.append(Stall())
    async with playing() as window:
        await window.press("space")
        await until(lambda: ollama.requests)
        await window.press("t")
        await window.see("you play")
        await window.press("escape")
        await window.see("model 1")


async def test_an_edit_in_the_pane_is_in_the_next_prompt_and_in_the_file(ollama, home):
    async with playing() as window:
        await window.press("m", *"Go north then q.")
        await window.see("unsaved")
        await window.press("escape")
        await window.step()
    assert "Go north then q." in prompt_of(ollama.requests[0])
    for path in ("saves/s.memory.md", "memory/tidewater/memory.md"):
        assert Memory.parse((home / path).read_text()).pinned == "Go north then q."


async def test_typing_survives_the_agents_change_and_the_other_way_round(ollama):
    note = "The storm lantern came from the post."
    ollama.chunk_delay = 0.1
    ollama.script.append(reply("take lantern", note=note))
    async with playing() as window:
        await window.press("n", "m", *"Hi")
        await window.see("made a note")
        await window.press("!", "escape")
        editor = window.play.panes.memory.editor
        await until(lambda: Memory.parse(editor.text) == Memory("Hi!", "", f"- {note}"))


async def test_unsaved_typing_is_saved_on_quitting(ollama, home):
    async with playing() as window:
        await window.press("m", *"Keep", "ctrl+q")
    assert "Keep" in (home / "saves/s.memory.md").read_text()


async def test_a_death_and_the_revision_show_and_an_old_version_can_be_restored(ollama):
    ollama.script.append({"add": [LESSON]})
    async with playing() as window:
        await window.take_turns(*TO_DEATH)
        await window.see("✝ died")
        await window.step(2)
        await window.see("+ The sand east of the beach")
        await window.press("v")
        await window.see("Revised the guide after a death")
        await window.press("down", "enter")
        await window.see("version 3")
        assert LESSON not in window.play.panes.memory.editor.text


async def test_a_hint_and_a_forced_tactic_reach_the_agent(ollama):
    async with playing() as window:
        await window.press("h")
        await window.type("go up")
        await window.see("you whisper: go up")
        await window.press("f", "down", "down", "enter")
        await window.see("explore → solve")
        await window.step()
    assert "whispers: go up" in prompt_of(ollama.requests[0])
    assert "Tactic: solve" in prompt_of(ollama.requests[0])


async def test_the_mouse_forces_a_tactic_and_focuses_the_memory(ollama):
    async with playing(size=(160, 50)) as window:
        await window.click("#machine", offset=(24, 0))
        await window.see("explore → escape")
        await window.click("#memory TextArea")
        assert window.app.focused is window.play.panes.memory.editor


async def test_model_temperature_and_thinking_switch_mid_game(ollama):
    async with playing() as window:
        await window.step()
        await window.press("o")
        await window.see("thinker")
        await window.press("down", "tab", *"0.2", "tab", "tab", "space", "tab", "tab", "enter")
        await window.see("thinking on")
        await window.step()
    last = ollama.requests[-1]
    assert (last["model"], last["options"]["temperature"], last["think"]) == ("thinker", 0.2, True)


async def test_speed_keys_change_the_pace():
    async with playing("none") as window:
        await window.press("minus", "minus", "space")
        await window.see("speed slowest")
        assert window.play.status.turn <= 1
        await window.press(*["plus"] * 4)
        await until(lambda: window.play.status.turn > 100)
        await window.press("space")
        await window.see("paused")


async def test_a_dying_ollama_pauses_and_offers_a_retry(ollama):
    ollama.script.extend([Die(), reply("north"), Stall()])
    async with playing() as window:
        await window.press("space")
        await window.see("Retry")
        assert window.play.status.mode is Mode.PAUSED
        await window.press("enter")
        await window.see("> north")


async def test_text_from_the_model_and_the_user_stays_text(ollama):
    nasty = "[/x] [bold]b[/] [MORE] \x1b[31mred"
    ollama.script.extend([Say(reply(nasty)), Say(reply("look", nasty, variables={"Goal": "[/y]"}))])
    async with playing() as window:
        await window.step()
        await window.take_turns("[/z] [MORE]")
        for expected in ("[/x] [bold]b[/] [MORE] red", "Goal [/y]", "> [/z] [MORE]"):
            await window.see(expected)
        assert "\x1b" not in window.text


async def test_the_transcript_scrolls_back_to_the_start_and_stays_there():
    async with playing("none", (80, 24)) as window:
        await window.take_turns(*WALKTHROUGH[:12])
        for _ in range(12):
            await window.press("pageup")
        await window.see("has been dark")
        await window.step()
        assert "has been dark" in window.text


async def test_help_palette_theme_and_zoom(home):
    async with playing("none", (80, 24)) as window:
        await window.press("question_mark")
        await window.see("Pause or resume")
        await window.press("escape", "ctrl+t")
        assert not window.app.current_theme.dark
        await window.press("ctrl+p", *"one turn")
        await window.see("Key: n")
        await window.press("enter")
        await window.see("turn 1")
        await window.press("z")
        await until(lambda: "Reasoning" not in window.text)
        await window.press("z")
        await window.see("Reasoning")
    assert "kibitz-light" in (home / "recent.json").read_text()


async def test_keys_can_be_rebound(home):
    (home / "config.toml").write_text('[keys]\nstep = "x"')
    async with playing("none") as window:
        await window.press("x")
        await window.see("turn 1")


async def test_a_tiny_terminal_does_not_crash():
    async with playing("none") as window:
        for size in ((20, 8), (5, 3), (80, 24)):
            await window.pilot.resize_terminal(*size)
            await window.step()
        await window.see("turn 3")
