from dataclasses import replace

import pytest

from kibitz.agents.runner import commands, events
from kibitz.app.designs import design_spec
from tests.driving import kibitz, new_game, prompt_of, running

UNKNOWN = {"about": "something else", "wish": "a thing to draw"}
HALL = {"reasoning": "It is open.", "shape": "hall"}


@pytest.fixture
def design(home):
    def request(brief, model="fake", domain="zelda", **terms):
        spec = design_spec({"domain": domain, "brief": brief, **terms}, 1)
        return replace(new_game(home, model=model, lead="auto"), spec=spec)

    return request


def targets(turn):
    return turn.observation["state"]["commission"]["targets"]


def exactly(number):
    return {"least": number, "most": number}


async def test_the_model_reads_what_code_cannot_and_picks_the_generator(design, fake, home):
    fake.script.extend([{"about": "enemies", "wish": "6"}, HALL])
    async with running(design("6 skeletons, 30 moves in all"), fake) as run:
        await run.do(commands.Resume(), events.Finished)
    aim, start, *_, last = run.turns
    assert (aim.action, aim.by) == ("aim enemies==6 moves==30", "model")
    assert fake.requests[0]["messages"][-1]["content"] == "6 skeletons"
    assert (start.action, start.by, start.chosen_by) == ("flat", "model", "rule")
    assert "Met: enemies 6 (target 6), moves 30 (target 30)." in last.text
    summary = run.summary
    assert "".join(summary["rows"]).count("E") == summary["metrics"]["enemies"] == 6
    assert summary["targets_met"] == {"enemies": True, "moves": True}
    assert (summary["read_by_model"], summary["steps"]) == (["enemies"], summary["turns"] - 1)
    assert len(fake.requests) == 2
    assert kibitz("verify", home / "saves/s.db").returncode == 0


async def test_what_no_target_scores_is_said_and_left_to_the_model_to_draw(design, fake):
    pond = {"tool": "place", "x": 8, "y": 8, "tile": "wall"}
    fake.script.extend([UNKNOWN, HALL])
    fake.answer = lambda body: {"reasoning": "It needs a pond.", "for_brief": True, "calls": [pond]}
    async with running(design("a pond, 3 enemies"), fake) as run:
        finished = await run.do(commands.Resume(), events.Finished)
    assert '"a pond" is not scored: no metric measures it.' in run.turns[0].text
    assert [turn.action for turn in run.turns[-3:]] == ["place 8 8 wall"] * 2 + ["finish"]
    assert "it is for you to draw: a pond" in prompt_of(fake.requests[2])
    assert 'Not scored: "a pond".' in run.turns[-1].text
    assert finished.why.endswith("are met, but some of the brief is not scored")
    assert run.summary["not_scored"] == {"a pond": "no metric measures it"}


async def test_the_persons_figure_outweighs_the_models_reading(design, fake):
    fake.script.append({"about": "enemies", "wish": "many"})
    async with running(design("a menagerie, 2 enemies"), fake) as run:
        turn = await run.step()
    assert targets(turn)["enemies"] == exactly(2)
    assert 'the model read it as enemies>=12, which contradicts "2 enemies"' in turn.text


async def test_an_edited_target_outlives_a_new_brief_and_the_others_do_not(design, fake):
    async with running(design("3 enemies, 2 rooms, no loops", model="none"), fake) as run:
        await run.step()
        await run.type("target enemies=5", "brief 9 enemies and 4 rooms")
        turn = await run.step()
    assert {n: t for n, t in targets(turn).items() if n != "moves"} == {
        "enemies": 5,
        "rooms": exactly(4),
    }
    assert '"9 enemies" is not scored: your own target, enemies=5, stands' in turn.text


async def test_a_hint_overrules_and_a_rewind_takes_it_back(design, fake):
    async with running(design("easy", model="none", targets=["enemies=1"]), fake) as run:
        await run.do(commands.Resume(), events.Finished)
        await run.do(commands.Hint("make it seven enemies"), events.Remarked)
        await run.do(commands.Resume(), events.Finished)
        assert "".join(run.turns[-1].observation["state"]["draft"]["rows"]).count("E") == 7
        await run.rewind(1)
        assert targets(await run.step())["enemies"] == 1


async def test_a_note_in_the_memory_asks_of_every_design_until_it_is_deleted(design, fake, home):
    (home / "memory/level-binary").mkdir(parents=True)
    text = "## Pinned\n- Make it symmetric\n## Guide\n- The last design: 9x9, rooms=2, met.\n"
    (home / "memory/level-binary/memory.md").write_text(text)
    async with running(design("path 40", model="none", domain="binary"), fake) as run:
        assert targets(await run.step()) == {"symmetry_x": exactly(100), "path": exactly(40)}
        await run.do(commands.EditMemory("", None), events.MemoryChanged)
        turn = await run.step()
    assert targets(turn) == {"path": exactly(40)}
    assert 'No longer following "Make it symmetric".' in turn.text


async def test_a_typed_brief_that_cannot_be_met_rests_before_a_step_is_spent(design, fake):
    async with running(design("3 enemies", model="none"), fake) as run:
        await run.type("brief 900 enemies")
        finished = await run.do(commands.Resume(), events.Finished)
    assert finished.why.startswith('the brief cannot be met: "900 enemies": no 16x16 zelda level')
    assert run.summary["steps"] == 0


async def test_a_later_place_replaces_an_earlier_one(design, fake):
    async with running(design("the key in the top left corner", model="none"), fake) as run:
        await run.step()
        await run.do(commands.Hint("key in the bottom half"), events.Remarked)
        names = targets(await run.step())
    assert [name for name in names if name.startswith("key")] == ["key_outside_bottom"]


async def test_words_overrule_a_default_target_but_not_a_typed_one_that_they_equal(design, fake):
    async with running(design("", model="none"), fake) as run:
        await run.type("brief 2 enemies and 3 rooms")
        assert targets(await run.step())["enemies"] == exactly(2)
        await run.type("target loops==4", "brief 4 loops")
        await run.step()
        await run.type("brief symmetric")
        last = targets(await run.step())
    assert (last["loops"], "rooms" in last) == (exactly(4), False)


async def test_a_level_is_not_on_target_while_its_brief_is_unread(design, fake, tmp_path):
    (tmp_path / "z.txt").write_text("P.K.D\n.....\n.....")
    request = design("9 enemies", model="none", start=str(tmp_path / "z.txt"), changes="1")
    async with running(request, fake) as run:
        await run.step(2)
    assert 51 <= run.summary["best_score"] < 100
