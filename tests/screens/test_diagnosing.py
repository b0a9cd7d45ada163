import asyncio

import psutil
import pytest

from kibitz.agents.runner.events import Mode
from kibitz.screens.dialogs.trial import TrialDialog
from kibitz.screens.replay import ReplayScreen
from tests.driving import TO_DEATH, kibitz, reply, until
from tests.planted import CURE, PACER
from tests.screens.piloting import opened, playing, replaying


@pytest.fixture
def pacer(tmp_path):
    (book := tmp_path / "pacer.yaml").write_text(PACER)
    return book


async def played(*words):
    ran = await asyncio.to_thread(kibitz, "play", "--seed=1", "--save=s", "--json", *words)
    assert ran.returncode == 0, ran.stderr


async def verdict(window):
    await until(lambda: "Verdict" in window.text, 100)


def shorten(window, runs, turns):
    dialog = window.app.screen
    assert isinstance(dialog, TrialDialog)
    dialog.query("Input")[0].value, dialog.query("Input")[1].value = str(runs), str(turns)


async def test_a_planted_loop_is_found_fixed_judged_and_kept(pacer, home, ollama):
    await played("--model=fake", "--playbook", pacer, "--turns=14")
    async with playing(save="s", size=(80, 24)) as window:
        await window.see("!━━━")
        await window.press("exclamation_mark")
        await window.see('1–14  loop        14 turns repeated "north", "south"')
        await window.press("i")
        await window.see("of main")
        await window.press("escape", "y")
        await window.see("Nothing has changed")
        await window.press("m", *CURE, "ctrl+s")
        await window.see(f'With the note "{CURE}"')
        shorten(window, 4, 40)
        await window.press("enter")  # The seventh key.
        await verdict(window)
        await window.see("Verdict: better.")
        await window.see("loop 4 → 0")

        await window.press("down", "enter")
        await until(lambda: isinstance(window.app.screen, ReplayScreen))
        await window.see(CURE)
        await window.press("q", "a")
        await until(lambda: CURE in next(home.glob("memory/*/memory.md")).read_text())
        await window.press("K")
        await window.see("Keep a case")
        await window.press("enter")
        await until(lambda: "passed  s-0" in window.text, 60)
        await window.press("escape", "escape")
        await window.reach(0, Mode.PAUSED)
        assert "!━" not in window.text
    assert (await asyncio.to_thread(kibitz, "case", "run")).returncode == 0
    next(home.glob("memory/*/memory.md")).write_text("## Pinned\n")
    assert (await asyncio.to_thread(kibitz, "case", "run")).returncode == 1


async def test_an_edit_made_in_the_present_is_tried_at_the_problem(pacer):
    await played("--model=none", "--playbook", pacer, "--turns=14")
    async with playing(save="s") as window:
        await window.press("exclamation_mark")
        await window.see("1 problem")
        await window.press("enter", "m", *CURE, "escape")
        await window.see("never south")
        await window.press("y")
        await window.see(f'With the note "{CURE}"')
        await window.see("after turn 0")


async def test_a_problem_leads_to_its_prompt(ollama):
    ollama.script.extend([reply("north"), *["junk"] * 6])
    async with playing() as window:
        await window.step(4)
        await window.press("exclamation_mark")
        await window.see("2–4  fallback")
        await window.press("i")
        await window.see("Turn 2 of main")
        await window.see("system")


async def test_escape_stops_a_trial_and_its_draft_is_kept(pacer):
    await played("--model=none", "--playbook", pacer, "--turns=2")
    async with playing(save="s") as window:
        others = psutil.Process().children(recursive=True)
        await window.press("y", "enter")
        await window.see("Nothing to try")
        await window.press("h", *CURE, "enter")
        await window.see("With the hint")
        shorten(window, 500, 5)
        await window.press("enter")
        await until(lambda: "seed 1  after       0" in window.text, 60)
        await window.press("escape")
        await verdict(window)
        await window.see("of 1000 runs finished")
        assert set(psutil.Process().children(recursive=True)) == set(others)
        await window.press("escape", "y")
        await window.see("of 1000 runs finished")


async def test_keys_jump_between_problems_in_a_replay(home, tmp_path):
    (file := tmp_path / "c.txt").write_text("\n".join([*["look"] * 6, *TO_DEATH]))
    await played("--model=none", "--commands", file)
    async with opened((100, 30), replaying(home / "saves/s.db", at=0)) as window:
        await window.see("replay")
        for key, turn in (("j", 1), ("j", 11), ("j", 11), ("J", 1)):
            await window.press(key)
            await until(lambda: window.app.screen.at == turn)  # noqa: B023


async def test_search_from_the_home_screen_opens_the_turn(ollama, tmp_path):
    (file := tmp_path / "c.txt").write_text("north\nxyzzy\nsouth")
    await played("--model=none", "--commands", file)
    async with opened((100, 30)) as window:
        await window.see("● fake")
        await window.press("slash", *"xyzzy")
        await window.see("1 turn in all saves")
        await window.press("enter")
        await until(lambda: getattr(window.app.screen, "_past", None) and window.app.screen.at == 2)


@pytest.mark.parametrize(
    ("wanted", "keys", "shown", "hidden"),
    [
        ({}, "", ["Find what went wrong", "Map:", "Aids"], ["Workshop", "Approve what", "scout's"]),
        ({"changes": {"agent": "naive"}}, "", ["Trial"], ["Force a tactic", "Edit the playbook"]),
        ({"game": "levels", "design": {"domain": "door"}}, "", ["Workshop"], ["Map:", "Aids"]),
        ({}, "s", ["Approve what waits"], ["Reject"]),
        ({}, "M", ["In the map"], []),
    ],
)
async def test_help_shows_what_applies(ollama, wanted, keys, shown, hidden):
    async with playing(size=(160, 50), **wanted) as window:
        await window.press(*keys)
        await window.see("prompt is built" if keys == "s" else "")
        await window.press("question_mark")
        await window.see("See if it helped")
        assert [each for each in shown if each not in window.text] == []
        assert [each for each in hidden if each in window.text] == []
