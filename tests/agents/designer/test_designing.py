import json
import re
from dataclasses import replace

import pytest

from kibitz.agents.runner import commands, events
from kibitz.app.designs import design_spec
from tests.driving import asked, new_game, old_game, prompt_of, running, until

WALL = {"tool": "line", "x1": 1, "y1": 0, "x2": 1, "y2": 6, "tile": "wall"}
UNKNOWN = {"about": "something else", "wish": "a thing to draw"}


@pytest.fixture
def design(home, tmp_path):
    (tmp_path / "open.txt").write_text("........\n" * 8)

    def request(model="fake", context=8192, lead="model", **terms):
        usual = {"domain": "binary", "start": str(tmp_path / "open.txt"), "targets": ["path=24"]}
        spec = design_spec(terms if "domain" in terms else usual | terms, 1)
        return replace(new_game(home, model=model, context=context, lead=lead), spec=spec)

    return request


def reply(*calls, **more):
    return {"reasoning": "The path is short.", "plan": "Build a wall.", "calls": calls, **more}


def sheet(turn):
    return turn.observation["state"]


async def test_the_model_sees_the_level_and_its_calls_are_one_edit(design, fake):
    patch = {"tool": "paste", "x": 6, "y": 6, "rows": ["#"]}
    fake.script.extend([UNKNOWN, reply(WALL, patch, tactic="tune")])
    async with running(design(brief="a [b]cave"), fake) as run:
        await run.step()
        turn = await run.step()
        await run.step()
    assert (turn.by, turn.action, turn.tactic) == (
        "model",
        "line 1 0 1 6 wall; paste 6 6 #",
        "tune",
    )
    assert turn.reasoning == "The path is short. Plan: Build a wall."
    first, second = map(prompt_of, fake.requests[1:3])
    assert "valid; path 14 (target 24)" in first
    assert "The brief: a [b]cave" in first
    for part in (
        "6  . # . . . . # .",
        "Kept: it is nearer the targets",
        "Your plan was: Build a wall.",
    ):
        assert part in second
    assert fake.requests[1]["messages"][0] == fake.requests[2]["messages"][0]


async def test_the_schema_bounds_every_coordinate_and_offers_what_is_allowed(design, fake):
    async with running(design(domain="mario", size="40x12", search=False), fake) as run:
        await run.step()
    forms = [each["properties"] for each in asked(fake.requests[0])["calls"]["items"]["anyOf"]]
    bounds = {
        (name[0], each["minimum"], each["maximum"])
        for form in forms
        for name, each in form.items()
        if each["type"] == "integer"
    }
    assert bounds == {("x", 0, 39), ("y", 0, 11)}
    tools = {tool for form in forms for tool in form["tool"]["enum"]}
    assert {"platforms", "paste", "playbook"} <= tools
    assert not tools & {"search", "finish"}
    pattern = next(form["rows"]["items"]["pattern"] for form in forms if "rows" in form)
    assert [bool(re.match(pattern, row)) for row in ("-<>[]?X", "-Z", "")] == [True, False, False]


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (WALL | {"x2": 99}, "99,6 is outside the level"),
        (WALL | {"y1": 0.5}, 'line needs "y1": a whole number'),
        (WALL | {"x1": True}, 'line needs "x1"'),
        (WALL | {"tile": "lava"}, "there is no tile 'lava'"),
        ({"tool": "paste", "x": 0, "y": 0, "rows": [1]}, 'paste needs "rows"'),
        ({"tool": "lock"}, "only a person may lock"),
        ({"tool": "finish"}, "the tactic rough out does not allow finish"),
        (7, 'each call must be an object with a "tool"'),
    ],
)
async def test_a_bad_call_goes_back_to_the_model_and_the_level_stands(design, fake, call, why):
    fake.script.extend([reply(WALL, call)] * 2)
    async with running(design(), fake) as run:
        turn = await run.step()
        await run.step()
    assert (turn.action, sheet(turn)["draft"]["rows"]) == ("pass", ["........"] * 8)
    retry, later = (request["messages"][-1]["content"] for request in fake.requests[1:3])
    assert why in retry
    assert why in later
    assert run.summary["edits"]["invalid"] >= 2


@pytest.mark.parametrize(
    "said",
    [
        reply("line 1 0 1 6 wall"),
        reply({"name": "Line", "arguments": WALL | {"x1": "1", "y2": 6.0}}),
        "I will add a wall. [Action]:<line 1 0 1 6 wall>",
    ],
)
async def test_a_model_that_ignores_the_schema_is_understood(design, fake, said):
    fake.script.append(said)
    async with running(design(), fake) as run:
        assert (await run.step()).action == "line 1 0 1 6 wall"


async def test_the_model_can_leave_a_step_to_the_playbook(design, fake):
    fake.script.append(reply({"tool": "playbook"}, tactic="tune"))
    async with running(design(), fake) as run:
        turn = await run.step()
    assert (turn.action, turn.path, run.summary["calls_by"]) == (
        "search",
        {"tune": "yes"},
        {"tree": 1},
    )


async def test_work_for_the_brief_is_marked_and_the_model_is_told_of_locks(design, fake):
    fake.script.extend([UNKNOWN, reply(WALL, for_brief=True)])
    async with running(design(brief="a pier"), fake) as run:
        await run.step()
        assert len(sheet(await run.step())["draft"]["spared"]) == 7
        await run.type("lock 4 4 5 6")
        await run.step()
    assert "Made for the brief, in: 1,0 to 1,6." in prompt_of(fake.requests[2])
    assert "Locked tiles, in: 4,4 to 5,6." in prompt_of(fake.requests[2])


@pytest.mark.parametrize(("domain", "size"), [("mario", "400x16"), ("zelda", "64x64")])
async def test_a_level_too_large_for_the_context_is_shown_in_part(design, fake, domain, size):
    async with running(design(context=3072, domain=domain, size=size), fake) as run:
        await run.type("place 60 9 enemy")
        await run.step()
    left, right = re.search(r"This is (\d+),\d+ to (\d+),", prompt_of(fake.requests[0])).groups()
    assert int(left) <= 60 <= int(right)


async def test_a_finished_design_rests_keeps_its_lessons_and_can_go_on(design, fake, home):
    lesson = "A line of wall makes the path longer"
    fake.script.extend([reply(WALL), {"add": [lesson], "correct": []}])
    async with running(design(targets=["path=21"]), fake) as run:
        finished = await run.do(commands.Resume(), events.Finished)
        assert finished.why == "the design is finished, and its targets are met"
        assert lesson in run.memory.guide
        assert "by tool: line 1 of 1" in run.memory.guide
    assert lesson in (home / "memory/level-binary/memory.md").read_text()
    async with running(old_game(home, model="none"), fake) as run:
        await run.do(commands.Play("target path=26", in_passing=True), events.Played)
        assert [each.mode for each in run.all(events.ModeChanged)] == [events.Mode.PAUSED]
        await run.do(commands.Resume(), events.Finished)
    assert (run.summary["met"], run.summary["metrics"]["path"]) == (True, 26)


async def test_a_rewind_brings_back_the_level_and_its_targets(design, fake):
    async with running(design(model="none"), fake) as run:
        await run.type("place 3 3 wall", "target path=30; lock 0 0 7 3")
        await run.rewind(1)
        turn = await run.step()
    assert (sheet(turn)["locked"], sheet(turn)["draft"]["metrics"]["path"]) == ([], 24)


async def test_a_rejected_edit_is_not_made_again(design, fake):
    fake.script.extend([reply(WALL), reply(WALL), reply(WALL | {"y2": 5})])
    async with running(design(), fake) as run:
        await run.do(commands.SetApproval(True), events.ApprovalSet)
        await run.do(commands.Step(), events.AtAction)
        run.send(commands.Reject("Too long."))
        await until(lambda: len(run.all(events.AtAction)) == 2)
    assert run.all(events.AtAction)[1].action == "line 1 0 1 5 wall"
    assert "Too long." in json.dumps(fake.requests[1]["messages"])


async def test_the_playbook_steps_in_when_the_model_stalls_and_a_hint_holds_it_off(design, fake):
    fake.answer = lambda body: reply(WALL | {"y2": 7})  # It cuts the level in two.
    async with running(design(), fake) as run:
        await run.step(3)
        await run.do(commands.Hint("Try a wall."), events.Remarked)
        await run.step(5)
    assert [turn.by for turn in run.turns] == ["model"] * 3 + ["rule"] + ["model"] * 3 + [
        "fallback"
    ]
    assert run.turns[-1].actions[0]["args"] == {"by": "tree"}
    assert run.turns[-1].score > run.turns[-2].score
