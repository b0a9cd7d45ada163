from kibitz.agents.runner.events import Mode
from tests.driving import until
from tests.screens.piloting import playing


async def test_talking_and_looking_into_a_mind():
    asked = {"game": "village", "world": "mill", "changes": {"embedder": "none"}}
    async with playing("none", (120, 40), **asked) as window:
        await window.press("t")
        window.play.panes.command.value = "Odo, who sells [b]flour?"
        await window.press("enter")
        await window.see("Odo to the visitor: Odo sells flour")
        await window.see("who sells [b]flour?")
        await window.press("escape", "B", "c", "z")
        await window.see("It is Odo who leaves flowers")
        await window.see("pinned · strength")
        await window.press("p")
        await window.see("Left alone, it is out of reach in")
        await window.press("right", "slash", *"sells", "enter")
        await window.see("Odo · 2")
        await window.press("down")
        await window.see("Recalled: at turn 2, the fact sells(odo,flour,1)")
        await window.press("d")
        await window.see("Odo · 1")
        await window.press("a")
        await window.type("x")
        await window.see("is not a fact like")
        await until(lambda: window.play.status.mode is Mode.PAUSED)


async def test_a_promise_shows_in_the_pane_where_it_can_be_cancelled():
    asked = {"game": "village", "world": "mill", "changes": {"embedder": "none"}}
    async with playing("none", (120, 40), **asked) as window:
        await window.press("t")
        window.play.panes.command.value = "Odo, keep this secret: [b]the oven[/x] is cold"
        await window.press("enter")
        await window.see("Odo promises to keep secret: [b]the oven[/x]")
        await window.press("escape", "B")
        await window.see("In talk with the visitor, day 1, 08:0")
        await window.press("d")
        await window.see("– keep secret: [b]the oven[/x]")
        await window.press("a")
        await window.type("go to the bakery at 3pm")
        await window.see("○ go to the bakery at 15:00")
