from kibitz.agents.runner import commands, events
from kibitz.saves.memory.text import Memory
from tests.driving import TO_DEATH, new_game, old_game, prompt_of, reply, running

LESSON = "The sand east of the beach is quicksand and kills."


async def learn_by_dying(run, ollama):
    await run.type(*TO_DEATH)
    await run.step()
    ollama.script.extend([{"add": [LESSON]}, reply("look")])
    await run.step()
    assert LESSON in run.memory.guide


async def test_the_same_turn_gets_the_very_same_request_after_a_rewind(ollama, home):
    ollama.script.append(reply("take lantern", tactic="collect", variables={"Goal": "light"}))
    async with running(new_game(home), ollama) as run:
        await run.step(4)
        opened = await run.rewind(2, "again")
        await run.step()
    assert (opened.branch.name, opened.turns[-1].number) == ("again", 2)
    assert ollama.requests[4] == ollama.requests[2]
    assert run.summary["aids"] == ["rewind", "state"]


async def test_a_rewind_forgets_what_was_learned_but_not_a_persons_edit(ollama, home):
    async with running(new_game(home), ollama) as run:
        await learn_by_dying(run, ollama)
        await run.edit_memory(pinned="Be careful.", guide=f"{run.memory.guide}\n- Mine.")
        await run.rewind(4)
        assert run.memory == Memory("Be careful.", "- Mine.")
        await run.step()
        assert LESSON not in str(ollama.requests[-1]) and "Mine." in str(ollama.requests[-1])
        await run.do(commands.Switch("main"), events.Opened)
        assert LESSON in run.memory.guide and "Mine" in run.memory.guide
    assert "Mine" in (home / "memory/tidewater/memory.md").read_text()


async def test_keeping_what_was_learned_keeps_the_guide_and_what_killed(ollama, home):
    async with running(new_game(home), ollama) as run:
        await learn_by_dying(run, ollama)
        await run.rewind(4, keep_learned=True)
        await run.step()
    assert LESSON in prompt_of(ollama.requests[-1])
    assert "east" not in ollama.requests[-1]["format"]["properties"]["action"]["anyOf"][0]["enum"]


async def test_options_go_back_too_unless_they_are_kept(ollama, home):
    async with running(new_game(home), ollama) as run:
        await run.step()
        await run.do(commands.Configure({"model": "thinker"}), events.Configured)
        await run.step()
        await run.rewind(1, keep_options=True)
        await run.step()
        await run.rewind(0)
        await run.step()
    assert [each["model"] for each in ollama.requests] == ["fake", "thinker", "thinker", "fake"]


async def test_an_edit_that_is_still_only_in_the_file_survives_a_fork(cli, home):
    async with running(new_game(home)) as run:
        await run.type("north", "south")
    file = home / "saves/s.memory.md"
    file.write_text(file.read_text().replace("## Pinned\n", "## Pinned\nFrom outside.\n"))
    assert cli("fork", "s", "--at", 1).status == 0
    async with running(old_game(home)) as run:
        assert run.memory.pinned == "From outside."
        await run.do(commands.Switch("main"), events.Opened)
        assert run.memory.pinned == "From outside."


async def test_a_bad_rewind_is_refused_and_play_goes_on(home):
    async with running(new_game(home)) as run:
        await run.type("north")
        assert "no turn 9" in await run.refusal(commands.Rewind(9))
        assert "another name" in await run.refusal(commands.Rewind(0, "main"))
        assert "Did you mean main" in await run.refusal(commands.Switch("mian"))
        assert (await run.type("south")).number == 2
    assert run.summary["branch"] == "main"
