"""Orders on the screen, beside the lines that they came from."""

from tests.screens.piloting import playing

NOTE = "The lantern is worth [b]having[/b]."


async def test_a_note_shows_its_order_as_it_is_read_fired_and_deleted(ollama):
    ollama.readings[NOTE] = {"do": ["take lantern"]}
    async with playing(changes={"lead": "auto"}) as window:
        await window.press("m", *NOTE, "enter", *"eat the unicorn", "escape")
        await window.see("○ waiting · take lantern")
        await window.see("? not understood")
        rows = window.text.split("\n")
        assert NOTE in rows[next(at for at, row in enumerate(rows) if "○ waiting" in row) - 1]
        await window.step()
        await window.see("✓ worked at turn 1: +3 points")
        await window.press("left")
        await window.see("## Pinned")
        assert "worked at turn 1" not in window.text
        await window.press("m")
        window.play.panes.memory.editor.text = "## Pinned"
        await window.press("escape")
        await window.see("No longer following")
        assert "worked at turn 1" not in window.text


async def test_a_hint_shows_its_order_and_the_lead_can_be_changed(ollama):
    async with playing(changes={"lead": "auto"}) as window:
        await window.press("h")
        await window.type("never go north")
        await window.see("○ waiting · never north")
        await window.press("o")
        await window.see("auto: code plays")
        window.app.screen.query("Checkbox").last().focus()
        await window.press("space")
        await window.see("model: it is asked")
        await window.click("#apply")
        await window.see("Now with lead model")
