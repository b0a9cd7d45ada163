"""The agent's turn: what it sends, and what it makes of the reply."""

import pytest

from kibitz.agents.runner import commands, events
from tests.driving import TO_DEATH, asked, menu_of, new_game, prompt_of, reply, running
from tests.fake_ollama import CutShort, Say

STRICT = """\
name: Strict
start: walk
states:
  walk: {do: Walk., may: move}
  grab: {do: Grab., may: take}
  rest: {do: Rest.}
transitions:
  - {from: walk, to: grab, when: there is loot}
  - {from: grab, to: rest, when: you are rich, guard: score > 50, hard: true}
"""


async def test_the_model_gets_the_scene_playbook_variables_and_memory(home, ollama):
    (home / "memory/tidewater").mkdir(parents=True)
    (home / "memory/tidewater/memory.md").write_text("## Pinned\nBe bold.\n## Guide\n- Sand kills.")
    ollama.script.append(reply("take lantern", tactic="collect", variables={"Goal": "get light"}))
    async with running(new_game(home), ollama) as game:
        first = await game.step()
        await game.step()
    assert (first.by, first.action, first.score) == ("model", "take lantern", 3)
    assert (first.tactic, first.variables) == ("collect", {"Goal": "get light"})
    assert [(t.source, t.target, t.reason) for t in first.transitions] == [
        ("explore", "collect", "Because.")
    ]
    opening, second = ollama.requests
    for expected in (
        "A storm lantern hangs",
        "- escape: You are in a loop",
        "Be bold.",
        "Sand kills",
    ):
        assert expected in prompt_of(opening)
    assert "Tactic: collect. Goal: get light." in second["messages"][-1]["content"]
    assert list(asked(opening))[:4] == ["reasoning", "tactic", "variables", "action"]
    assert {"take storm lantern", "north"} <= set(asked(opening)["action"]["anyOf"][0]["enum"])
    assert game.summary["prior_memory"] is True


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("I think north.", "not a JSON object"),
        ("   \n ", "empty"),
        (reply("frobnicate lantern"), "does not know the word 'frobnicate'"),
        (reply("?!"), "action is empty"),
        ({"reasoning": "hm"}, 'no "action"'),
        (reply(["north"]), 'no "action"'),
        (reply("north", tactic="dance"), 'cannot go from explore to "dance"'),
        (CutShort("", thinking="hmm " * 50), "went on thinking"),
    ],
)
async def test_a_bad_reply_gets_one_retry_that_says_what_was_wrong(home, ollama, bad, cause):
    ollama.script.extend([bad, reply("north")])
    async with running(new_game(home), ollama) as game:
        turn = await game.step()
    first, retry = ollama.requests
    assert (turn.by, turn.action) == ("model", "north")
    assert retry["messages"][:-2] == first["messages"]
    assert cause in retry["messages"][-1]["content"]


async def test_two_bad_replies_bring_a_recorded_fallback(home, ollama):
    ollama.script.extend(["junk", "more junk"])
    async with running(new_game(home), ollama) as game:
        turn = await game.step()
    assert len(ollama.requests) == game.summary["model_calls"] == 2
    assert (turn.by, turn.remarks[0].kind, turn.score) == ("fallback", "fallback", 3)


async def test_json_wrapped_in_talk_and_thoughts_is_still_read(home, ollama):
    ollama.script.append('<think>{no}</think>Sure!\n```json\n{"action": "Take “lantern”"}\n```')
    async with running(new_game(home), ollama) as game:
        assert (await game.step()).action == 'Take "lantern"'


async def test_a_model_that_keeps_failing_gets_the_menu_alone_for_a_while(home, ollama):
    ollama.script.extend([reply("frobnicate")] * 4)
    ollama.answer = lambda body: reply(menu_of(body)[0]) if "action" in asked(body) else {}
    async with running(new_game(home), ollama) as game:
        await game.step(2)
        await game.type(*["look"] * 22, "north")
        await game.step(2)
    free = [
        "anyOf" in asked(request)["action"]
        for request in ollama.requests
        if "action" in asked(request)
    ]
    assert free == [True] * 4 + [False] + [True]
    assert any("menu only until turn 27" in e.remark.text for e in game.all(events.Remarked))


async def test_code_holds_the_model_to_the_playbook(home, ollama, tmp_path):
    (tmp_path / "p.yaml").write_text(STRICT)
    ollama.script.extend(
        [reply("take lantern", tactic="walk"), reply("take lantern", tactic="grab")]
    )
    ollama.script.extend([reply("take post", tactic="rest"), reply("take post", tactic="walk")])
    async with running(new_game(home, playbook=tmp_path / "p.yaml"), ollama) as game:
        first, second = await game.step(), await game.step()
    assert asked(ollama.requests[0])["tactic"]["enum"] == ["walk", "grab"]
    assert "walk allows only move" in prompt_of(ollama.requests[1])
    assert asked(ollama.requests[2])["tactic"]["enum"] == ["grab"]
    assert (first.tactic, first.by, second.tactic, second.by) == (
        "grab",
        "model",
        "grab",
        "fallback",
    )
    assert second.action.startswith("take ")


async def test_after_a_takeover_the_agent_knows_what_was_done(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.type("take lantern", "north")
        await game.do(commands.Hint("try the boathouse"), events.Remarked)
        await game.step()
    told = ollama.requests[0]["messages"][-1]["content"]
    for expected in (
        "typed: take lantern",
        "(+3 points)",
        "typed: north",
        "whispers: try the boat",
    ):
        assert expected in told


async def test_a_forced_tactic_holds_for_the_next_decision(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.do(commands.Force("recover"), events.Forced)
        turn = await game.step()
        await game.step()
    assert (turn.tactic, turn.transitions[0].by) == ("recover", "human")
    assert [asked(each)["tactic"]["enum"] for each in ollama.requests] == [
        ["recover"],
        ["recover", "explore"],
    ]


async def test_the_agent_restarts_after_dying_without_asking_the_model(home, ollama):
    async with running(new_game(home), ollama) as game:
        assert (await game.type(*TO_DEATH)).outcome == "death"
        turn = await game.step()
    assert (turn.by, turn.action, turn.tactic, ollama.requests) == (
        "rule",
        "restart",
        "recover",
        [],
    )


async def test_thinking_is_asked_for_only_when_on_and_is_streamed(home, ollama):
    ollama.script.extend([Say(), Say(thinking="Let me see.")])
    async with running(new_game(home, model="thinker"), ollama) as game:
        await game.step()
        await game.do(commands.Configure({"think": True, "temperature": 0.1}), events.Configured)
        await game.step()
    off, on = ollama.requests
    assert (off["think"], on["think"], on["options"]["temperature"]) == (False, True, 0.1)
    assert on["options"]["num_predict"] > off["options"]["num_predict"] + 1000
    assert [e.text for e in game.all(events.Wrote) if e.channel == "thinking"] == ["Let me see."]


@pytest.mark.parametrize(
    ("agent", "messages", "has_memory"),
    [("naive", 2, False), ("window", 52, False), ("guide", 52, True)],
)
async def test_each_baseline_sees_what_it_should(home, ollama, agent, messages, has_memory):
    async with running(new_game(home, agent=agent), ollama) as game:
        await game.do(commands.EditMemory("## Pinned\nBe bold.", None), events.MemoryChanged)
        await game.step(30)
    last = ollama.requests[-1]
    assert len(last["messages"]) == messages
    assert ("Be bold." in prompt_of(last)) is has_memory
    assert any("add" in asked(request) for request in ollama.requests) is has_memory
    assert "Playbook" not in prompt_of(last)
    assert "tactic" not in asked(last)


async def test_without_the_state_aid_the_agent_keeps_track_by_the_text(home, ollama):
    async with running(new_game(home, aids=()), ollama) as game:
        await game.type("take lantern")
        await game.step()
    # The interpreter's name for it is "storm lantern".
    assert "holding lantern]" in prompt_of(ollama.requests[0])
    assert game.summary["aids"] == []
