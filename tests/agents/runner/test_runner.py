import asyncio

import pytest

from kibitz.agents.runner import commands, events
from kibitz.agents.runner.events import Mode
from kibitz.saves.save import Save
from tests.driving import new_game, old_game, prompt_of, reply, running, until
from tests.fake_ollama import Die, Fail, NoDone, Stall, Status


async def test_a_turn_is_in_the_save_before_it_is_shown(home, ollama):
    stored = []

    class Checked(list):
        def append(self, event):
            if isinstance(event, events.Played):
                with Save.read(home / "saves/s.db") as save:
                    stored.append(
                        save.timeline.turn(save.timeline.branches.current(), event.turn.number)
                    )
            super().append(event)

    async with running(new_game(home), ollama, log=Checked()) as game:
        await game.step(3)
    assert stored == game.turns
    assert len(stored) == 3


@pytest.mark.parametrize("said", ["", '{"reasoning": "Go.", "action": "north"'])
async def test_pause_cuts_a_reply_off_and_the_game_gets_nothing(home, ollama, said):
    ollama.script.extend([Stall(said), reply("take lantern")])
    async with running(new_game(home), ollama) as game:
        await game.do(commands.Resume(), events.Wrote if said else events.Asking)
        await until(lambda: ollama.requests)
        paused = await game.do(commands.Pause(), events.ModeChanged)
        await until(lambda: ollama.cancelled)
        assert (paused.mode, game.turns) == (Mode.PAUSED, [])
        turn = await game.step()
    assert (turn.number, turn.action, turn.observation["place"]) == (1, "take lantern", "Causeway")
    assert ollama.requests[0]["messages"] == ollama.requests[1]["messages"]
    with Save.read(game.opened.save) as save:
        assert [call.fate for call in save.timeline.calls.of(1, 1)] == ["interrupted", "used"]


async def test_step_plays_one_turn_and_pauses(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.step()
        await asyncio.sleep(0.1)
        assert (len(game.turns), game.all(events.ModeChanged)[-1].mode) == (1, Mode.PAUSED)


async def test_pace_holds_the_next_turn_back_until_it_is_lifted(home):
    async with running(new_game(home, model="none")) as game:
        game.send(commands.Pace(600))
        await game.do(commands.Resume(), events.Played)
        await asyncio.sleep(0.1)
        assert len(game.turns) == 1
        await game.do(commands.Pace(0), events.Played)


async def test_a_hint_in_mid_reply_is_heard_before_the_move(home, ollama):
    ollama.script.append(Stall('{"reas'))
    async with running(new_game(home), ollama) as game:
        await game.do(commands.Step(), events.Wrote)
        played = await game.do(commands.Hint("go north"), events.Played)
    assert played.turn.number == 1
    assert "whispers: go north" in prompt_of(ollama.requests[-1])


@pytest.mark.parametrize("fault", [Die(), Fail(), NoDone(), Stall('{"rea'), Status(503)])
async def test_a_failing_ollama_pauses_and_a_retry_goes_on(home, ollama, fault):
    ollama.script.extend([reply("north"), fault, reply("west")])
    async with running(new_game(home), ollama, patience=0.5) as game:
        await game.do(commands.Resume(), events.Failed)
        assert (len(game.turns), game.all(events.ModeChanged)[-1].mode) == (1, Mode.PAUSED)
        turn = await game.step()
    assert (turn.number, turn.action) == (2, "west")


async def test_what_was_said_between_turns_survives_closing(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.do(commands.Hint("mind the goat"), events.Remarked)
        await game.do(commands.Force("solve"), events.Forced)
        await game.do(commands.Configure({"temperature": 0.2}), events.Configured)
    async with running(old_game(home), ollama) as game:
        turn = await game.step()
    assert "mind the goat" in prompt_of(ollama.requests[0])
    assert (turn.tactic, ollama.requests[0]["options"]["temperature"]) == ("solve", 0.2)
    assert sorted(remark.kind for remark in turn.remarks) == ["hint", "options", "order"]


@pytest.mark.parametrize("model", ["fake", "none"])
async def test_a_resumed_run_goes_on_exactly_as_an_unbroken_one(tmp_path, ollama, model):
    async with running(new_game(tmp_path / "a", model=model), ollama) as whole:
        await whole.step(70)
    unbroken = list(ollama.requests)
    ollama.requests.clear()
    async with running(new_game(tmp_path / "b", model=model), ollama) as first:
        await first.step(57)
    async with running(old_game(tmp_path / "b"), ollama) as second:
        await second.step(13)
    assert [(t.action, t.text, t.tactic) for t in first.turns + second.turns] == [
        (t.action, t.text, t.tactic) for t in whole.turns
    ]
    assert ollama.requests == unbroken


async def test_a_full_disk_pauses_and_play_goes_on_once_there_is_room(home):
    async with running(new_game(home, model="none")) as game:
        store = game.runner.play.save.store
        store.run(f"PRAGMA max_page_count = {store.one('PRAGMA page_count')[0] + 3}")
        failed = await game.do(commands.Resume(), events.Failed)
        assert failed.problem.title == "The disk is full"
        store.run("PRAGMA max_page_count = 1000000")
        await game.step(5)
    async with running(new_game(home, "again", model="none")) as again:
        await again.step(len(game.turns))
    assert [(t.number, t.text) for t in game.turns] == [(t.number, t.text) for t in again.turns]


@pytest.mark.parametrize(
    "command",
    [
        commands.Force("dance"),
        commands.Hint("x" * 501),
        commands.Configure({"temperature": 9}),
        commands.Configure({"agent": "oracle"}),
        commands.EditMemory("x" * 300_000, None),
    ],
)
async def test_a_bad_command_is_refused_and_play_goes_on(home, ollama, command):
    async with running(new_game(home), ollama) as game:
        await game.do(command, events.Refused)
        assert (await game.step()).remarks == ()
