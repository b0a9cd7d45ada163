"""The map, the plan, the aids and the scout on the screen, and an agent that rewinds."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from kibitz.agents.protocol import Back, Decision, Search
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.games.protocol import Action
from kibitz.saves.restore_points import RestorePoints
from kibitz.saves.save import Save
from kibitz.saves.turn import Remark
from kibitz.screens import views
from kibitz.screens.adventure import plan
from tests.driving import new_game, running, until
from tests.screens.piloting import opened, playing, replaying


@pytest.fixture
def script(monkeypatch):
    """The decisions that the agent is to make, in place of its own."""
    decisions = []

    async def decide(play):
        return decisions.pop(0)

    monkeypatch.setattr(Playthrough, "decide", decide)
    return decisions


def move(text, by="control", why="", *remarks):
    return Decision((Action(text),), by, why, remarks=remarks)


def back_to(number, branch=1):
    return Decision((), "control", "That was better.", back=Back(branch, number))


async def played(window, turns):
    for turn in range(1, turns + 1):
        window.play.runner.send(commands.Step())
        await window.reach(turn, events.Mode.PAUSED)


def text_of(feed):
    """All of it, and not only the lines in view."""
    return "\n".join(entry.content(80).plain for entry in feed._entries)


def tell(window, event):
    window.play.runner._events.append(event)


async def test_the_map_follows_play_and_the_past_and_is_read_only_while_seen(script, monkeypatch):
    script += [move("north"), move("east"), move("west")]
    async with playing("none", (80, 24)) as window:
        reads, timeline = [], window.play.past.timeline

        def counted(turn):
            reads.append(turn)
            return RestorePoints.state(timeline.restore_points, turn)

        monkeypatch.setattr(timeline.restore_points, "state", counted)
        await window.step()
        await window.see("Memory · Map · Plan")
        assert not reads
        await window.press("M")
        await window.see("2 rooms")
        await window.step()
        await window.see("3 rooms")
        canvas = window.play.query_one("#map-canvas")
        first, second, third = canvas.model.places
        await window.press("left")
        await window.see("east → ")
        assert canvas.room == second
        await window.press("home")
        assert canvas.room == third
        await window.press("escape", "left", "left")
        await window.see("1 room ")
        assert canvas.room == first
        await window.press("m")
        await window.see("## Pinned")


async def test_a_wide_replay_shows_map_and_memory_and_the_mouse_picks_and_pans(home):
    async with running(new_game(home, model="none")) as run:
        for text in ("north", "east"):
            await run.type(text)
    async with opened((160, 40), replaying(home / "saves/s.db", at=2)) as window:
        await window.see("3 rooms")
        assert "## Pinned" in window.text
        canvas = window.app.screen.query_one("#map-canvas")
        await window.press("M")
        first = next(iter(canvas.model.places))
        spot = canvas.scale.room(canvas.model.cells[first]).offset - canvas._corner
        await window.click("#map-canvas", offset=spot)
        await window.see("north → ")
        assert canvas.room == first
        corner = canvas._corner
        await window.pilot.mouse_down("#map-canvas", offset=(9, 1))
        await window.pilot.hover("#map-canvas", offset=(4, 1))
        await window.pilot.mouse_up("#map-canvas", offset=(4, 1))
        assert canvas._corner == corner + (5, 0)  # noqa: RUF005
        await window.click("#memory", offset=(len("╭─ Memory · P"), 0))
        await window.see("No plan yet")


async def test_aids_switch_and_always_show_and_the_scout_can_be_stopped(script, monkeypatch):
    script.append(move("north"))
    async with playing("none", (80, 24)) as window:
        await window.step()
        await window.press("A", "space", "tab", "space", "tab", "space", "tab", *"-1", "enter")
        await window.see("not -1")
        window.app.focused.value = "2,000"
        await window.press("enter")
        await window.see("aids rewind,scout (earlier state)")
        tell(window, events.Scouting(Search(1000, 21_500.0, 40, 3, 10)))
        await window.see("scouting ━━━━───── · 1k/2k steps · 21.5k/s")
        assert "3 rooms · best 10 · S stop" in window.text
        assert not [e for e in window.play.panes._since_turn if isinstance(e, events.Scouting)]
        sent, send = [], window.play.runner.send
        monkeypatch.setattr(window.play.runner, "send", lambda one: send(sent.append(one) or one))
        await window.press("S")
        assert sent == [commands.StopScout()]
        tell(window, events.Scouting(None))
        await window.see("scout idle")
        assert "S stop" not in window.text
        await window.pilot.resize_terminal(40, 24)
        await window.see("aids rewind,scout (earlier state)")


async def test_a_walk_is_one_entry_and_planning_shows_and_then_the_plan(script, monkeypatch):
    real = plan.chart_of
    said = {"goal": "Light [/x]", "steps": ("sing", "find oil", "fill it"), "steps_done": 2}
    said |= {"steps_played": (1,)}
    said |= {"puzzles": ("a locked door",), "skills": ("to the lamp",)}
    monkeypatch.setattr(plan, "chart_of", lambda state: replace(real(state), **said))
    stuck = Remark("stuck", "Going in circles.")
    script.append(move("north", "walk", "To the beach, step 1.", stuck))
    script += [move("east", "walk", "To the beach, step 2."), move("look", why="Arrived.")]
    async with playing("none", (80, 24)) as window:
        await played(window, 3)
        live = text_of(window.play.panes.reasoning)
        assert "! Going in circles.\n1–2 ↝ walk To the beach, step 2. → north, east\n3 Arr" in live
        assert "↝ walk 2" in text_of(window.play.panes.view)
        await window.press("left", "escape")
        assert text_of(window.play.panes.reasoning) == live
        tell(window, events.Asking(4, "plan", 8192))
        tell(window, events.Wrote("content", '{"reasoning": "No move"'))
        await window.see("4 planning…")
        await window.press("P", "z")
        await window.see("× sing (passed over)")
        for text in ("Goal Light [/x]", "✓ find oil", "▶ fill it", "a locked door", "to the lamp"):
            await window.see(text)
        await window.press("P")
        await window.see("## Pinned")


async def test_the_agents_rewind_disturbs_neither_typing_nor_a_look_at_the_past(script, home):
    script += [move("north"), move("east"), move("west"), back_to(2), move("wait")]
    script += [back_to(0), move("take lantern")]
    async with playing("none", (80, 24)) as window:
        play = window.play
        await played(window, 3)
        await window.press("m", "½")
        play.runner.send(commands.Step())
        await window.see("a branch starts here")
        assert play.panes.memory.editor.has_focus and "½" in play.panes.memory.editor.text
        await window.press("escape", "left")
        play.runner.send(commands.Step())
        await until(lambda: (play.live.name, play.live.head) == ("try-2", 1))
        await window.see("turn 2 on try-1")
        assert "> east" in window.text and "> take lantern" not in window.text
        await window.press("k", "enter")
        await window.see("The agent has left try-1")
        await window.press("r", "enter")
        await window.see("paused · turn 2")
        assert "> east" in window.text and play.live.name == "try-3"


async def test_a_hundred_nested_branches_stay_readable_in_a_game_with_no_map(home, monkeypatch):
    monkeypatch.delitem(views.STATE_PANES, "adventure")
    async with running(new_game(home, model="none")) as run:
        await run.type("take lantern")
    with Save.read(home / "saves/s.db") as save:
        memory = save.timeline.branches.current().memory
    with closing(sqlite3.connect(home / "saves/s.db")) as db, db:
        rows = [(f"try-{at}", at, memory) for at in range(1, 100)]
        db.executemany(
            "INSERT INTO branches (name, parent, fork, head, memory) VALUES (?, ?, 0, 0, ?)", rows
        )
    async with opened(direct=replaying(home / "saves/s.db", "try-99", at=0)) as window:
        await window.see("try-99")
        await window.press("l")
        await window.see("try-99  after turn 0, to turn 0, score 0")
        assert "Branches (100)" in window.text
        await window.press("b", "enter")
        await window.see("turn 0 of 1")
        await window.press("M")
        await window.see("This game has no map")
        assert "M map" not in window.text
