import pytest

from kibitz.agents.runner.events import Mode
from tests.driving import prompt_of, reply, until
from tests.screens.piloting import playing

SMALL = (80, 24)


async def test_a_turn_is_stepped_through_with_the_prompt_and_the_action_edited(ollama):
    ollama.script.append(reply("north", "Onward."))
    async with playing(size=SMALL) as window:
        await window.press("s")
        await window.see("the prompt is built")
        await window.press("e", *" XYZZY", "escape")
        await window.see("esc again drops it")
        await window.press("ctrl+s")
        await window.see("Turn 1 waits: model chose north")
        assert "Onward." in window.text and "x reject" in window.text
        await window.press("e", *"take lantern", "tab", *"Light first.", "enter")
        await window.see("+3 you 1")
        await window.step()
    assert prompt_of(ollama.requests[0]).endswith(" XYZZY")
    assert "Light first." in prompt_of(ollama.requests[1])


async def test_approval_mode_asks_each_turn_and_a_rejection_asks_again(ollama):
    ollama.script.extend([reply("north"), reply("take lantern"), reply("look")])
    async with playing(size=SMALL) as window:
        await window.press("a", "space")
        await window.see("chose north")
        await window.press("x", *"Too dark.", "enter")
        await window.see("chose take lantern")
        await window.press("enter")
        await window.see("Turn 2 waits: model chose look")
        await window.press("left")
        await window.see("turn 0 of 1")
        await window.press("enter")
        await window.see("waiting · turn 1 ·")
    assert "Too dark." in prompt_of(ollama.requests[1])


async def test_breakpoints_are_ticked_and_typed_and_pause_the_game(ollama):
    ollama.script.extend([reply("look"), reply("take lantern")])
    async with playing(size=SMALL) as window:
        await window.press("b", "down", "space", "tab", *"turn:x", "enter")
        await window.see("needs a number")
        await window.press("backspace", "3", "enter", "escape", "+", "+", "space")
        await window.see("breakpoint score, at turn 2")
        await window.press("space")
        await window.see("breakpoint turn:3")
        await window.reach(3, Mode.PAUSED)


@pytest.mark.parametrize("size", [(100, 40), (200, 60)])
async def test_the_inspector_shows_all_that_went_into_a_turn(ollama, size):
    ollama.script.extend([reply("look"), "[/junk]\x1b", reply("north", "Up the slip.")])
    ollama.odds = lambda body: {"north": 0.6, "south": 0.2, "explore": 0.1}
    async with playing(size=size) as window:
        await window.step()
        await window.press("m", *"never go west", "escape")
        await window.step()
        await window.press("i")
        for text in ("Up the slip.", "Pinned, 1 line – yours", "1: decide · fake · invalid"):
            await window.see(text)
        assert all(
            t in window.text for t in ("2: retry", "prompt tokens", "playbook", "Time  model")
        )
        for text in (
            *("You are playing a text adventure", "That reply was not used", '"properties"'),
            *('"action": "north"', "system", "+never go west", '"properties"', "[/junk]␛"),
            "Press enter",
        ):
            await window.press("down")
            await window.see(text)
        await window.press("enter")
        await window.see("north ◀ chosen")
        assert "75% " in window.text
        await window.press("left", "escape")
        await window.see("turn 1 of 2")


async def test_rewind_makes_a_branch_to_rename_compare_and_leave(ollama):
    ollama.script.extend([reply("look"), reply("north"), reply("south"), reply("take lantern")])
    async with playing(size=SMALL) as window:
        await window.step(3)
        await window.press("m", *"Take it.", "escape", "left", "left", "r", *"main", "enter")
        await window.see("Choose another name")
        await window.press(*"2", "enter")
        await window.see("main2 ┄")
        await window.see("aids state (earlier rewind)")
        await window.step()
        await window.press("l", "r", *"lamp", "enter")
        await window.see("└ lamp  after turn 1, to turn 2, score 3")
        await window.press("escape", "c")
        for text in ("They part after turn 1", "lamp: Take it.", "2 north", "2 take lantern +3"):
            await window.see(text)
        assert "█" in window.text and "score 3 (rewind, state)" in window.text
        await window.press("escape", "m", *"Now.", "escape", "l", "up", "enter")
        await window.see("paused · turn 3")
        assert "> south" in window.text and "aids state" in window.text
        await window.see("its own memory")


async def test_what_if_shows_the_spread_and_branches_from_a_pick(ollama):
    async with playing(size=SMALL) as window:
        ollama.script.append(reply("north"))
        await window.step()
        ollama.script.extend(map(reply, ["north", *["take lantern"] * 3, "look"]))
        await window.press("w", "m", *"Lamp!", "enter", "ctrl+s")
        await window.see("memory, edited")
        await window.press("o")
        await window.see("thinker")
        await window.press("down", "enter")
        await window.see("o thinker")
        await window.press("o")
        await window.see("● thinker")
        await window.press("escape")
        await window.press("enter")
        await window.see("5 answers")
        rows = [" ".join(row.split()) for row in window.text.split("\n") if "× " in row]
        assert ["3×" in rows[1], "take lantern" in rows[1], "north as it was" in rows[0]] == [
            True
        ] * 3
        assert window.play.status.score == 0
        await window.press("down", "enter", *"lamp", "enter")
        await window.see("+3 model 1")
        assert "lamp " in window.text and "Lamp!" in window.text
    assert {request["model"] for request in ollama.requests[1:]} == {"thinker"}


async def test_a_broken_playbook_stays_in_the_editor_and_a_good_one_is_used(ollama):
    async with playing(size=SMALL) as window:
        await window.press("p", "[", "enter", "ctrl+s")
        await window.see("line ")
        editor = window.app.screen.editor
        editor.load_text(editor.text[2:] + "  - Always bow.\n")
        await window.press("ctrl+s")
        await window.see("The playbook was changed.")
        await window.step()
        await until(lambda: "Always bow." in prompt_of(ollama.requests[0]))
