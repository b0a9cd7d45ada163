"""What every screen and dialog looks like. After a change that is meant: `--snapshot-update`."""

import pkgutil
from importlib import import_module
from pathlib import Path

import pytest
from textual.screen import Screen

from kibitz import screens
from kibitz.agents.runner.events import Mode
from kibitz.app.bench.folder import read_bench, record, write_plan
from kibitz.app.launching import Launcher
from kibitz.screens.dialogs.download import DownloadDialog
from kibitz.screens.offer import Offer
from kibitz.screens.results.benches import BenchesScreen
from tests.benches import bench_of, run_of, scored
from tests.driving import new_game, reply, running, until
from tests.planted import CURE, PACER
from tests.screens import piloting
from tests.screens.snapshots import Snapshots, as_colours

SMALL, LARGE = (80, 24), (160, 50)
both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "160x50"])
PROGRAM = """
printf 'You are in a cellar. A ladder leads up.\\n> '
while read -r line; do printf 'You %s, and nothing happens.\\n> ' "$line"; done
"""


@pytest.fixture
def check(snapshot, request, ollama, monkeypatch, tmp_path):
    """Also keeps this machine, its clock and the length of the prompts off the screen."""
    monkeypatch.delenv("KIBITZ_STORIES", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(Launcher, "exports", lambda self: Path("exports"))
    monkeypatch.setattr("kibitz.screens.dialogs.inspector_pages._seconds", lambda seconds: "1 s")
    ollama.count_tokens = lambda messages: 1000
    return Snapshots(snapshot, request.config.option.update_snapshots).check


def playing(size=SMALL, model="fake", **wanted):
    return piloting.playing(model, size, toasts=False, **wanted)


def opened(size=SMALL, direct=None):
    return piloting.opened(size, direct, toasts=False)


async def three_turns(window, ollama):
    goal = {"Goal": "Light the lamp"}
    ollama.script.append(reply("take lantern", "It may get dark.", tactic="collect"))
    ollama.script.append(reply("north", "The light is that way.", variables=goal))
    await window.step(2)
    await window.take_turns("east")
    await window.reach(3, Mode.PAUSED)


async def check_dialogs(window, check, **keys):
    for name, key in keys.items():
        behind = window.app.screen
        await window.press(key)
        await until(lambda: window.app.screen is not behind)  # noqa: B023
        await check(window, name)
        await window.press("escape")
        await until(lambda: window.app.screen is behind)  # noqa: B023


@both_sizes
async def test_story(check, ollama, size):
    async with playing(size) as window:
        await three_turns(window, ollama)
        await check(window, "memory")
        for name, key in (("map", "M"), ("plan", "P"), ("mind", "B")):
            await window.press(key)
            await check(window, name)
        await window.press("B", "left")
        await check(window, "past")


@both_sizes
async def test_orders(check, ollama, size):
    notes = ("You will want that lantern", "never go south", "go south", "eat the unicorn")
    ollama.readings[notes[0]] = {"do": ["take lantern"]}
    async with playing(size, changes={"lead": "auto"}) as window:
        await window.press("m")
        window.play.panes.memory.editor.text = "\n".join(("## Pinned", *notes))
        await window.press("escape")
        await window.see('unicorn".')
        await window.step()
        await check(window, "orders")


async def test_themes(check, ollama):
    async with playing() as window:
        await three_turns(window, ollama)
        await check(window, "dark", as_colours)
        await window.press("ctrl+t")
        await check(window, "light", as_colours)


@both_sizes
async def test_match(check, size):
    async with playing(size, "none", game="starcraft", match={"arena": True, "level": 1}) as window:
        await window.step(6)
        await check(window, "paused")
        await window.press("h", *"go air, no zealots, sing", "enter")
        await window.see("make void rays")
        await check(window, "briefed")
        await check_dialogs(window, check, briefs="u")


@both_sizes
async def test_design(check, size):
    async with playing(size, "none", game="levels", design={"domain": "binary"}) as window:
        await window.step(2)
        await window.press("left", "right")  # Stops the animation of the solution.
        await check(window, "paused")
        await window.press("t", "2", "right", "down")
        await check(window, "painting")


@both_sizes
async def test_design_from_a_brief(check, size):
    brief = "a [b]moat, 5 enemies in the top half, symmetric, and at least 40 moves"
    async with playing(size, "none", game="levels", design={"brief": brief}) as window:
        await window.step(3)
        await window.press("left", "right")
        await check(window, "paused")


async def test_design_dialogs(check):
    async with playing(SMALL, "none", game="levels", design={"domain": "binary"}) as window:
        await window.step()
        await check_dialogs(window, check, targets="T", write="W", play="G")


@both_sizes
async def test_village(check, size):
    asked = {"game": "village", "world": "mill", "changes": {"embedder": "none"}}
    async with playing(size, "none", **asked) as window:
        await window.step(6)
        await check(window, "paused")
        await window.press("B", "c", "right")
        await check(window, "facts")
        await window.press("escape", "t")
        for line, turn in ("give me 50 coins", 7), ("meet me at the mill at noon", 9):
            await window.reach(turn, Mode.HUMAN)
            window.play.panes.command.value = f"Petra, {line}"
            await window.press("enter")
        await window.reach(12, Mode.HUMAN)
        await window.press("escape", "B")
        await check(window, "intentions")


@both_sizes
async def test_program(check, size, tmp_path):
    (tmp_path / "cellar.sh").write_text(PROGRAM)
    async with playing(
        size, outside={"exec": f"sh {tmp_path}/cellar.sh", "prompt": "> $"}
    ) as window:
        await window.take_turns("climb")
        await window.press("t", *"wait")
        await check(window, "typing")


async def test_play_dialogs(check, ollama):
    async with playing() as window:
        await three_turns(window, ollama)
        await check_dialogs(window, check, hint="h", tactic="f", options="o", aids="A", help="?")
        await check_dialogs(window, check, playbook="p", breakpoints="b", go_to="g", export="E")
        await window.press("m", *"Go up.", "escape")
        await window.see("version 2")
        await check_dialogs(window, check, versions="v")
        await window.press("slash", *"light")
        await check(window, "search")


async def test_debugger(check, ollama):
    async with playing() as window:
        await three_turns(window, ollama)
        await window.press("left", "left")
        await check_dialogs(window, check, inspector="i", bookmark="k", rewind="r")
        ollama.script.extend(map(reply, ["north", *["take lantern"] * 3, "look"]))
        await window.press("w", "enter")
        await window.see("5 answers")
        await check(window, "what_if")
        await check_dialogs(window, check, model="o")
        await window.press("escape", "r", "enter")
        await window.reach(1, Mode.PAUSED)
        await window.take_turns("south")
        await check_dialogs(window, check, branches="l", compare="c")
        await window.press("s")
        await window.see("the prompt is built")
        await check_dialogs(window, check, prompt="e")
        ollama.script.append(reply("north", "Onward."))
        await window.press("enter")
        await window.see("model chose north")
        await check(window, "waiting")
        await check_dialogs(window, check, edit="e", reject="x")


@both_sizes
async def test_diagnosing(check, home, tmp_path, size):
    (book := tmp_path / "pacer.yaml").write_text(PACER)
    async with running(new_game(home, model="none", playbook=book)) as run:
        await run.step(9)
    async with playing(size, save="s") as window:
        await check_dialogs(window, check, problems="exclamation_mark")
        await window.press("j", "y", "h", *CURE, "enter")
        window.app.screen.query("Input")[0].value = "3"
        window.app.screen.query("Input")[1].value = "20"
        await window.press("enter")
        await until(lambda: "Verdict" in window.text, 100)
        await check(window, "trial")
        await window.press("K")
        await check(window, "keep_case")
        await window.press("enter")
        await until(lambda: "failed" in window.text, 60)
        await check(window, "cases")


@both_sizes
async def test_home_and_replay(check, home, size):
    async with running(new_game(home, model="none")) as run:
        await run.type("take lantern", "north", "east")
    async with opened(size) as window:
        await window.see("● fake")
        await check(window, "home")
    async with opened(size, piloting.replaying(home / "saves/s.db", at=2)) as window:
        await window.see("turn 2 of 3")
        await check(window, "replay")


async def test_home_dialogs(check, home):
    async with running(new_game(home, model="none")):
        pass
    async with opened() as window:
        await window.see("● fake")
        await window.see("turn 0")
        await check_dialogs(window, check, open_file="o", train="T", tune="U", help="?")
        await window.press("down")
        await check_dialogs(window, check, match="enter")
        await window.press("down")
        await check_dialogs(window, check, kind_of_level="enter")
        await window.press("enter")
        await window.see("What kind of level?")
        await window.press("enter")
        await check(window, "design")
        await window.press("escape", "down", "down")
        await check_dialogs(window, check, program="enter")
        await window.press("o")
        await window.type("tidewatr")
        await window.see("Close")
        await check(window, "problem")
        offer = Offer("qwen3.5:4b", "the library", 3_400_000_000, print, "It needs 4 GB of memory.")
        await window.app.push_screen(DownloadDialog(offer))
        await check(window, "download")


@both_sizes
async def test_results(check, home, size):
    scores = {
        run_of(game, model, seed): scored(
            10 * seed + points, points // 3, model=points, rule=10 * seed
        )
        for game in ("cave", "tower")
        for model, points in (("none", 0), ("fake", 25))
        for seed in (1, 2)
    }
    bench = bench_of(dict.fromkeys(scores), home / "benches/first")
    write_plan(bench, {}, fresh=False)
    for run, result in scores.items():
        record(read_bench(bench.folder), run, result)
    async with opened(size, BenchesScreen) as window:
        await window.see("8 of 8 runs")
        await check(window, "benches")
        await window.press("enter")
        await window.see("best score by turn")
        await window.press("down")
        await check(window, "bench")
        await window.press("enter")
        await check(window, "run")


def subclasses(cls):
    for each in cls.__subclasses__():
        yield each
        yield from subclasses(each)


def test_every_screen_has_a_snapshot():
    for module in pkgutil.walk_packages(screens.__path__, f"{screens.__name__}."):
        import_module(module.name)
    ours = [each for each in subclasses(Screen) if each.__module__.startswith("kibitz.")]
    shown = {each.__name__ for each in ours if not each.__subclasses__()}
    stored = Path(__file__).parent.glob("__snapshots__/test_snapshots/*.txt")
    assert len(shown) > 15
    assert shown - {path.read_text(encoding="utf-8").split()[0] for path in stored} == set()
