from kibitz.agents.kinds import shipped_playbooks
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner.events import Mode
from kibitz.screens.panes.state_machine import state_diagram
from kibitz.screens.play import PlayScreen
from tests.agents.starcraft.test_judging import PLAYBOOK, says
from tests.driving import until
from tests.screens.piloting import opened, playing


def drawn(name, tactic, width, arcs):
    playbook = parse_playbook(shipped_playbooks()[name].read_text(), name)
    return [line.plain.rstrip() for line in state_diagram(playbook, tactic, "", width, arcs)]


def test_the_machine_is_drawn_with_as_many_of_its_ways_as_fit():
    assert drawn("balanced", "defensive", 40, 4) == [
        "       ╭──────────────────╮",
        "       ▼                  │",
        "defensive ⇄ aggressive → retreating",
    ]
    assert drawn("balanced", "defensive", 32, 0) == ["defensive⇄aggressive→retreating"]
    assert (
        len(drawn("adventurer", "explore", 60, 20)) > len(drawn("adventurer", "explore", 60, 4)) > 1
    )


async def test_a_match_is_started_watched_taken_over_and_looked_back_on(ollama):
    async with opened((170, 50)) as window:
        await window.see("practice arena")
        await window.see("fake")
        await window.press("down", "enter")
        await window.see("A StarCraft match")
        await window.press("0", "enter")
        await window.see("levels 1 to 10, not 0")
        await window.press("backspace", "1", "enter")
        await until(lambda: isinstance(window.app.screen, PlayScreen))
        window.app.playing = play = window.app.screen
        await until(lambda: play.status.turn >= 1)
        await window.press("t")
        await until(lambda: play.status.mode is Mode.HUMAN)
        for text in (
            "Practice arena",
            "level 1, scripted opponent",
            "Making",
            "army supply",
            "▀",
            "⇉ always",
        ):
            await window.see(text)
        await window.press(*"wait; train car", "tab")
        assert play.panes.command.value == "wait; train carrier"
        await window.press("enter")
        await window.see("Cannot train carrier: it needs a finished fleet beacon.")
        await window.type("[/x] [b]")
        await window.see('"[/x] [b]" is not an order')
        await window.press("escape", "space")
        await until(lambda: play.status.mode is Mode.PAUSED)
        play.go_to(0)
        await window.see("minerals 50 +0/min")
        for size in ((80, 24), (20, 8)):
            await window.pilot.resize_terminal(*size)
            await window.pilot.pause()
        await window.pilot.resize_terminal(80, 24)
        await window.see("12/15")
        assert "aids" not in window.text.splitlines()[-2]


async def test_a_brief_typed_in_mid_match_changes_what_is_built_and_can_be_undone():
    async with playing("none", (160, 50), game="starcraft", match={"arena": True}) as window:
        await window.step(20)
        await window.press("h", *"go air", "enter")
        await window.see("+ first: build stargate")
        await window.step(5)
        assert "1 stargate" in window.text
        await window.press("u", "enter")
        await window.see("undone: go air")
        assert "+ first" not in window.text
        await window.press("left")
        await window.see("+ first: build stargate")


async def test_the_tactic_pane_shows_where_the_model_and_the_rules_differ(ollama, tmp_path):
    (book := tmp_path / "p.yaml").write_text(PLAYBOOK.replace("GUARD", "gas >= 0"))
    ollama.script.append(says("calm"))
    wanted = {"game": "starcraft", "match": {"arena": True}, "changes": {"lead": "auto"}}
    async with playing(size=(160, 50), playbook=book, **wanted) as window:
        await window.step()
        await window.see("1 ≠ The model stays in calm.")
