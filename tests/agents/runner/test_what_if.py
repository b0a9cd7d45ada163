import asyncio
import math
import sqlite3
from contextlib import closing

import pytest

from kibitz.agents.adventure.kind import KIND
from kibitz.agents.models.odds import weigh
from kibitz.agents.runner import commands, events
from kibitz.saves.compare import compare
from kibitz.saves.save import Save
from tests.driving import new_game, prompt_of, reply, running, until
from tests.fake_ollama import Stall, Status

PLAYBOOK = KIND.playbook.read_text()


def dump(home):
    with closing(sqlite3.connect(home / "saves/s.db")) as database:
        return list(database.iterdump())


async def test_asking_again_sends_the_same_prompt_and_touches_nothing(ollama, home):
    async with running(new_game(home), ollama) as run:
        await run.step()
        await run.do(commands.Hint("Look north."), events.Remarked)
        await run.step(2)
        await asyncio.sleep(0.3)
        before = dump(home)
        ollama.script.extend(map(reply, ["north", "look", "north"]))
        assert (await run.do(commands.WhatIf(2, 3), events.SideEnded)).problem is None
        assert dump(home) == before
        assert (await run.step()).number == 4
    assert [each.action for each in run.all(events.Tried)] == ["north", "look", "north"]
    original, *again = (ollama.requests[at] for at in (1, 3, 4, 5))
    assert all(each["messages"] == original["messages"] for each in again)
    assert len({each["options"]["seed"] for each in [original, *again]}) == 4


async def test_a_try_with_changes_becomes_a_branch_that_has_them(ollama, home):
    playbook = PLAYBOOK.replace("Never wander", "Do not ever wander")
    changes = {"model": "thinker", "temperature": 0.1}
    async with running(new_game(home), ollama) as run:
        ollama.script.extend(map(reply, ["look", "north", "south"]))
        await run.step(3)
        await run.edit_memory(guide="- A later edit.")
        ollama.script.append(reply("take lantern"))
        await run.do(commands.WhatIf(2, 1, changes, playbook, "Take it."), events.SideEnded)
        turn = (await run.do(commands.Adopt(0, "lamp"), events.Played)).turn
        assert (run.memory.pinned, run.memory.guide) == ("Take it.", "- A later edit.")
        await run.step()
    assert (turn.number, turn.action, turn.by, turn.score) == (2, "take lantern", "model", 3)
    for request in ollama.requests[3:]:
        assert (request["model"], request["options"]["temperature"]) == ("thinker", 0.1)
        assert "Take it." in prompt_of(request) and "Do not ever wander" in prompt_of(request)
    with Save.read(home / "saves/s.db") as save:
        named = save.timeline.branches.named
        found = compare(save, named("main"), named("lamp"))
        assert save.timeline.calls.of(turn.branch, 2)[0].model == "thinker"
    assert (found.last_shared, found.first_other_action) == (1, 2)
    assert set(found.differences()) == {"model", "temperature", "memory", "playbook"}
    assert found.differences()["memory"] == ["## Pinned", "+Take it."]


async def test_a_what_if_can_be_stopped_and_says_why_it_failed(ollama, home):
    async with running(new_game(home), ollama) as run:
        await run.step()
        ollama.script.append(Stall())
        run.send(commands.WhatIf(1, 5))
        await until(lambda: len(ollama.requests) == 2)
        run.send(commands.Pause())
        await until(lambda: ollama.cancelled)
        ollama.script.append(Status(503))
        for question, cause in (
            (commands.WhatIf(1, 1), "busy"),
            (commands.WhatIf(7, 1), "no turn 7"),
            (commands.WhatIf(1, 0), "from 1 to 50"),
            (commands.WhatIf(1, 1, playbook="states: ["), "line 1"),
        ):
            assert cause in str((await run.do(question, events.SideEnded)).problem)
        assert "Ask the turn again" in await run.refusal(commands.Adopt(0))


async def test_odds_follow_the_tokens_until_the_choices_part():
    tokens = {
        "": {"take": 0.5, "north": 0.25, "xyzzy": 0.25},
        "take": {" lamp": 0.8, " key": 0.1},
    }

    async def next_tokens(said):
        return [(token, math.log(chance)) for token, chance in tokens[said].items()]

    found = await weigh(["take lamp", "take key", "north", "south"], next_tokens)
    assert found == pytest.approx({"take lamp": 0.4, "take key": 0.05, "north": 0.25, "south": 0})


async def test_an_ollama_with_no_logprobs_is_named_as_the_cause(ollama, home):
    async with running(new_game(home), ollama) as run:
        await run.step()
        assert "no logprobs" in str((await run.do(commands.Weigh(1), events.SideEnded)).problem)


@pytest.mark.real_ollama
@pytest.mark.timeout(900)
async def test_a_real_model_gives_odds_and_answers_a_what_if(real_ollama, home):
    async with running(new_game(home, model=real_ollama.model), real_ollama, seconds=300) as run:
        while (turn := await run.step()).by != "model":
            assert turn.number < 5
        odds = (await run.do(commands.Weigh(turn.number), events.Weighed)).odds
        await run.do(commands.WhatIf(turn.number, 2), events.Tried)
    assert turn.action in odds["action"]
    assert 0 < sum(odds["action"].values()) <= 1.001
