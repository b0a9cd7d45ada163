import pytest

from kibitz.agents.runner import commands, events
from tests.driving import TO_DEATH, new_game, old_game, reply, running

LESSON = {"add": ["The sand east of the beach is quicksand and kills."]}


@pytest.mark.parametrize(
    ("when", "typed", "stops"),
    [
        ("death", TO_DEATH, [5]),
        ("score", ["look", "take lantern", "look"], [2]),
        ("loop", ["north", "south"] * 4, [5]),
        ("loop", ["jump", "north", "east", "look"], []),
        ("turn:2", ["look"] * 3, [2]),
        ("text:SLIP(way|pery)\\n", ["jump", "north"], [2]),
        ("text:(a+)+$x", ["a" * 150], []),
        ('score > 2 and by == "human"', ["look", "take lantern", "look"], [2]),
        ("score > 2 and tactic == “solve”", ["take lantern"], []),
        ("carrying == 2", ["take lantern", "look", "drop lantern", "take lantern"], [1, 4]),
    ],
)
async def test_a_breakpoint_stops_where_it_should_and_only_there(home, when, typed, stops):
    async with running(new_game(home)) as run:
        await run.do(commands.SetBreakpoints((when,)), events.BreakpointsSet)
        await run.type(*typed)
    assert [int(each.why.split()[-1]) for each in run.all(events.Finished)] == stops


@pytest.mark.parametrize(
    ("when", "script", "turn"),
    [
        ("invalid", [reply("north"), "junk", reply("south")], 2),
        ("tactic:solve", [reply("look", tactic="collect"), reply("look", tactic="solve")], 2),
        ("tactic", [reply("look"), reply("look", tactic="collect")], 2),
        ("memory", [*map(reply, TO_DEATH), LESSON], 7),
    ],
)
async def test_a_breakpoint_pauses_the_agent(ollama, home, when, script, turn):
    ollama.script.extend(script)
    async with running(new_game(home), ollama) as run:
        run.send(commands.SetBreakpoints((when,)))
        finished = await run.do(commands.Resume(), events.Finished)
        assert run.all(events.ModeChanged)[-1].mode is events.Mode.PAUSED
    assert (finished.breakpoints, run.summary["turns"]) == ((when,), turn)


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("deth", "Did you mean death"),
        ("tactic:slove", "Did you mean solve"),
        ('score > 1 and tactic == "slove"', "tactic is never slove. Did you mean solve"),
        ('"dead" == outcome', "Did you mean death"),
        ('by in ["model", "you"]', "by is never you"),
        ("turn:soon", "needs a number"),
        ("text:(", "bad pattern"),
        ("text:(a*)*\\1", "run for ever"),
        ("text:(a{900}){900}", "run for ever"),
        ("scor > 2", "Did you mean score"),
        ("score >", "score >"),
        ("__import__('os').getpid()", "__import__"),
        ("9**9**9 > 1", "9**9**9"),
        ("", "no breakpoint"),
    ],
)
def test_a_malformed_breakpoint_is_named_and_makes_no_save(cli, home, when, cause):
    ran = cli("play", "--json", "--model", "none", "--turns", 1, "--break", when)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert list(home.glob("saves/*.db")) == []


async def test_breakpoints_are_kept_in_the_save(home):
    async with running(new_game(home)) as run:
        await run.do(commands.SetBreakpoints(("Death", "turn = 9")), events.BreakpointsSet)
        assert "no breakpoint" in await run.refusal(commands.SetBreakpoints(("nonsense",)))
    async with running(old_game(home)) as run:
        assert run.all(events.BreakpointsSet)[-1].texts == ("death", "turn:9")


def test_headless_ends_at_a_breakpoint_and_says_which(cli):
    control = ("--json", "--model", "none", "--turns", 20)
    ran = cli("play", *control, "--save", "s", "--break", "turn:4", "--break", "turn:6")
    assert (ran.status, ran.summary["turns"], ran.summary["breakpoints"]) == (0, 4, ["turn:4"])
    assert "breakpoint turn:4" in ran.err
    assert cli("resume", "s", *control).summary["breakpoints"] == ["turn:6"]
    ran = cli("resume", "s", *control, "--no-breaks")
    assert (ran.summary["turns"], ran.summary["breakpoints"]) == (26, [])
