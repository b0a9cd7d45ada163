from dataclasses import replace

from kibitz.agents.adventure.kind import KIND
from kibitz.agents.runner import commands, events
from tests.driving import new_game, old_game, prompt_of, running, until

PLAYBOOK = KIND.playbook.read_text()
EDITED = PLAYBOOK + "  - Always bow.\n"


async def write(run, path, text, kind):
    since = len(run.events)
    path.write_text(text)
    return await run.expect(kind, since)


async def test_an_outside_edit_is_taken_and_a_broken_one_is_reported(ollama, home):
    file = home / "saves/s.playbook.yaml"
    async with running(new_game(home), ollama) as run:
        await until(file.exists)
        await write(run, file, EDITED, events.Configured)
        broken = EDITED.replace("start: explore", "start: explroe")
        refused = await write(run, file, broken, events.Refused)
        await run.step()
    assert "line 6" in refused.problem.message and "last good one" in refused.problem.message
    assert "Always bow." in prompt_of(ollama.requests[0])
    assert file.read_text() == broken


async def test_the_file_that_playbook_named_is_followed_and_never_written(ollama, home, tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text(PLAYBOOK)
    async with running(new_game(home, playbook=mine), ollama) as run:
        await write(run, mine, EDITED, events.Configured)
        await run.step()
        await run.rewind(0)
        await run.step()
    assert ["Always bow." in prompt_of(each) for each in ollama.requests] == [True, False]
    assert mine.read_text() == EDITED


async def test_an_edit_made_while_the_save_was_closed_is_taken(ollama, home):
    async with running(new_game(home), ollama) as run:
        await run.step()
    (home / "saves/s.playbook.yaml").write_text(EDITED)
    async with running(old_game(home), ollama) as run:
        await run.step()
    assert "Always bow." in prompt_of(ollama.requests[-1])


async def test_the_tactic_in_use_can_be_edited_away(ollama, home):
    async with running(replace(new_game(home), memories=None), ollama) as run:
        await run.do(commands.Force("escape"), events.Forced)
        run.send(commands.SetBreakpoints(("tactic:escape",)))
        await run.do(commands.EditPlaybook(PLAYBOOK.replace("escape", "flee")), events.Configured)
        assert (await run.step()).tactic == "explore"
