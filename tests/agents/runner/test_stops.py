from dataclasses import replace

from kibitz.agents.runner import commands, events
from kibitz.saves.save import Save
from kibitz.saves.turn import Message
from tests.driving import new_game, prompt_of, reply, running


async def test_stepping_inside_stops_at_the_prompt_and_at_the_action(ollama, home):
    ollama.script.append(reply("north"))
    async with running(new_game(home), ollama) as run:
        waiting = await run.do(commands.StepInside(), events.AtPrompt)
        assert [each.section for each in waiting.sections] == [
            "rules",
            "playbook",
            "memory",
            "turn",
        ]
        assert ollama.requests == []
        chosen = await run.do(commands.StepInside(), events.AtAction)
        assert (chosen.action, run.turns) == ("north", [])
        played = await run.do(commands.StepInside(), events.Played)
    assert (played.turn.action, played.turn.by, len(ollama.requests)) == ("north", "model", 1)


async def test_an_edited_prompt_is_sent_and_stored_and_lasts_one_turn(ollama, home):
    async with running(new_game(home), ollama) as run:
        *start, last = (await run.do(commands.StepInside(), events.AtPrompt)).sections
        assert "too long" in str(
            (
                await run.do(commands.SendPrompt((Message("user", "a " * 9000),)), events.Refused)
            ).problem
        )
        edited = (*start, replace(last, content="Only XYZZY."))
        await run.do(commands.SendPrompt(edited), events.AtAction)
        turn = (await run.do(commands.Approve(), events.Played)).turn
        await run.step()
    assert ["XYZZY" in prompt_of(each) for each in ollama.requests] == [True, False]
    assert [remark.kind for remark in turn.remarks] == ["prompt"]
    with Save.read(home / "saves/s.db") as save:
        assert save.timeline.calls.of(turn.branch, 1)[0].messages == edited


async def test_a_memory_edit_rebuilds_the_prompt_that_waits(ollama, home):
    async with running(new_game(home), ollama) as run:
        await run.do(commands.StepInside(), events.AtPrompt)
        rebuilt = await run.do(commands.EditMemory("Go north.", run.memory), events.AtPrompt)
    assert "Go north." in rebuilt.sections[2].content


async def test_the_model_sees_a_rejection_and_cannot_repeat_the_action(ollama, home):
    ollama.script.extend([reply("north"), reply("north"), reply("take lantern")])
    async with running(new_game(home), ollama) as run:
        run.send(commands.SetApproval(True))
        await run.do(commands.Step(), events.AtAction)
        again = await run.do(commands.Reject("It is dark there."), events.AtAction)
        turn = (await run.do(commands.Approve(), events.Played)).turn
    second = prompt_of(ollama.requests[1])
    assert 'You chose "north"' in second and "It is dark there." in second
    assert (again.action, turn.action, turn.number) == ("take lantern", "take lantern", 1)


async def test_an_edited_action_is_the_persons_turn_and_the_model_hears_why(ollama, home):
    ollama.script.append(reply("north"))
    async with running(new_game(home), ollama) as run:
        run.send(commands.SetApproval(True))
        await run.do(commands.Resume(), events.AtAction)
        await run.do(commands.Reject("Light first.", "take lantern"), events.AtAction)
    assert [(turn.action, turn.by) for turn in run.turns] == [("take lantern", "human")]
    assert "Light first." in prompt_of(ollama.requests[1])
    assert run.summary["human_turns"] == 1


async def test_approval_mode_stops_on_every_turn_and_a_pause_plays_nothing(ollama, home):
    async with running(new_game(home), ollama) as run:
        run.send(commands.SetApproval(True))
        await run.do(commands.Resume(), events.AtAction)
        numbers = [(await run.do(commands.Approve(), events.AtAction)).number for _ in range(3)]
        await run.do(commands.Pause(), events.Released)
        assert "Step inside" in await run.refusal(commands.Reject("late"))
    assert (numbers, run.summary["turns"]) == ([2, 3, 4], 3)
