from dataclasses import replace

import pytest

from kibitz.agents.runner import commands, events
from kibitz.games.protocol import GameSpec
from tests.driving import asked, new_game, old_game, prompt_of, running, until

PLAYBOOK = """
name: Test
game: starcraft
start: calm
states:
  calm: {do: Wait., may: [train, defend]}
  bold: {do: Look., may: [train, scout, build]}
  never: {do: Fight.}
variables:
  PriorityUnit: {about: what to save for, choices: [Zealot, Void Ray], start: Zealot}
transitions:
  - {from: calm, to: bold, when: it is time., guard: minutes > 5}
  - {from: calm, to: never, when: you have an army., only_if: army_supply > 0}
tree:
  each:
    - {name: look, condition: the enemy is unknown., guard: minutes > 5, action: scout}
    - {guard: minerals >= 50, action: train probe}
"""


@pytest.fixture
def match(home, tmp_path):
    (tmp_path / "p.yaml").write_text(PLAYBOOK)

    def make(rules=None, playbook=tmp_path / "p.yaml", **options):
        spec = GameSpec("starcraft", "arena", 1, options={"level": 1} | (rules or {}))
        return replace(new_game(home, playbook=playbook, **options), spec=spec)

    return make


def reply(*orders, **more):
    return {"reasoning": "Because of this.", "orders": list(orders), **more}


def last_question(fake):
    return fake.requests[-1]["messages"][-1]["content"]


async def test_the_model_judges_and_code_enforces_counts_and_remembers(match, fake):
    async with running(match(), fake) as run:
        fake.script.append(reply("scout", "dance", "expand", holds={"look": True}, tactic="calm"))
        turn = await run.step()
        offered = asked(fake.requests[0])
        assert offered["orders"]["items"]["enum"] == ["train probe", "scout", "defend", "wait"]
        assert offered["tactic"]["enum"] == ["calm", "bold"]
        assert list(offered["holds"]["properties"]) == ["look"]
        assert turn.action == "train probe; prioritize zealot"
        assert [each.kind for each in turn.remarks] == [
            "refused",
            "invalid",
            "refused",
            "disagreement",
        ]
        assert turn.remarks[0].text == 'Refused "scout": the tactic calm does not allow scout.'
        assert turn.path == {"/": "yes", "/0": "unable", "/1": "yes"}

        fake.script += [
            {"reasoning": "", "tactic": "bold"},
            reply(tactic="bold", holds={"look": True}),
        ]
        turn = await run.step()
        assert "needs a reason" in last_question(fake)
        assert "does not allow scout" in fake.requests[-2]["messages"][-1]["content"]
        assert (turn.tactic, turn.transitions[0].reason) == ("bold", "Because of this.")
        assert turn.actions[0] == {"text": "scout", "kind": "scout", "args": {"by": "tree"}}

        fake.script.append(
            "Air is coming.\n**[priorityunit]**: <voidray>\n0: <BUILD NEXUS>\n1: <TRAIN PROBE>"
        )
        turn = await run.step()
        assert (turn.by, turn.reasoning, turn.variables) == (
            "model",
            "Air is coming.",
            {"PriorityUnit": "Void Ray"},
        )
        assert turn.action.startswith("prioritize void ray")
        run.send(commands.Hint("Be careful."))
        await run.step(2)
        for line in (
            "[Tactic]:<bold> since step 2",
            "[PriorityUnit]:<Void Ray> since step 3",
            "whispers: Be careful.",
        ):
            assert line in last_question(fake)
        assert fake.requests[0]["messages"][0] == fake.requests[-1]["messages"][0]

        await run.type("prioritize zealot")
        assert (await run.step()).variables == {"PriorityUnit": "Zealot"}
    counts = run.summary["orders"]
    assert (counts["invalid"], counts["rejected_by_game"]) == (2, 0)
    assert (
        counts["refused"] >= 3 and counts["executed"] == sum(run.summary["orders_by"].values()) >= 5
    )
    assert (run.summary["aids"], run.summary["arena"]) == ([], True)


async def test_without_variables_nothing_is_given_back_and_the_baseline_has_no_playbook(
    match, fake
):
    async with running(match(variables=False), fake) as run:
        fake.script.append("[Tactic]:<bold> [PriorityUnit]:<Void Ray> as they have air")
        assert (await run.step()).action.startswith("prioritize void ray")
        turn = await run.step()
        assert (turn.tactic, turn.variables) == ("bold", {}) and "prioritize zealot" in turn.action
        assert "# Playbook" in prompt_of(fake.requests[-1]) and "[" not in last_question(fake)
        run.send(commands.Configure({"agent": "naive"}))
        fake.script += ["no idea", "still none"]
        assert (await run.step()).by == "fallback"
        assert list(asked(fake.requests[-1])) == ["reasoning", "orders"]
        assert not any(
            word in prompt_of(fake.requests[-1]) for word in ("laybook", "Guide", "Last orders")
        )


async def test_a_rewind_replays_the_orders_and_a_what_if_asks_on_a_copy(match, fake, cli):
    async with running(match(model="none", playbook=None), fake) as run:
        run.send(commands.SetBreakpoints(("gateways > 0",)))
        await run.do(commands.Resume(), events.Finished)
        first = run.turns
        assert "build gateway" in first[-1].action
        assert (await run.type("train carrier")).observation["refused"]
        assert (await run.do(commands.WhatIf(len(first), 1), events.Tried)).action == first[
            -1
        ].action
        await run.rewind(3)
        assert (await run.step()).text == first[3].text
        assert not run.all(events.Diverged)
    assert cli("verify", "s", "--branch", "main").status == 0


async def test_in_real_time_the_match_runs_through_a_pause_and_still_replays(match, home):
    async with running(match({"realtime": True, "interval": 2}, model="none")) as run:
        await until(
            lambda: run.all(events.Moved) and run.all(events.Moved)[-1].observation.moves >= 16
        )
        first, second = await run.step(), await run.step()
        assert first.observation["moves"] >= 16
        assert second.observation["moves"] >= first.observation["moves"] + 45
    async with running(old_game(home)) as run:
        assert not run.all(events.Diverged) and run.opened.turns[-1].text == second.text


async def test_a_match_ends_for_good_and_its_lessons_reach_the_next(match, fake, home):
    lesson = "Attack with zealots before the enemy army has any supply."
    fake.answer = lambda body: {"add": [lesson]} if "add" in asked(body) else reply()
    async with running(match({"interval": 20}, playbook=None), fake, seconds=60) as run:
        run.send(commands.EditPlaybook(RUSH))
        assert (await run.do(commands.Resume(), events.Finished)).why == "the game is won"
        played = len(run.turns)
        await run.do(commands.Resume(), events.Finished)
        assert len(run.turns) == played
        assert "Rewind to play on" in await run.refusal(commands.Play("attack"))
        await run.rewind(1)
        assert (await run.step()).observation["place"] == "0:40"
        await run.do(commands.Switch("main"), events.Opened)
    assert run.summary["result"] == "victory" and run.summary["advanced_share"] == 0
    guide = (home / "memory/starcraft-arena/memory.md").read_text()
    assert lesson in guide and "- Practice arena level 1, won: at " in guide
    assert sum("add" in asked(each) for each in fake.requests) == 1


RUSH = """
name: Quick
game: starcraft
start: go
states: {go: {do: Win.}}
tree:
  each:
    - {guard: gateways < 4, action: build gateway 4}
    - action: train zealot 8
    - {guard: army_supply >= 16, action: attack main}
"""


async def test_a_real_time_match_that_ends_during_a_pause_gets_its_last_turn(match):
    async with running(match({"realtime": True}, model="none"), seconds=60) as run:
        run.runner.play.opened.game.run_to(10**6)
        turn = (await run.expect(events.Played)).turn
    assert (turn.by, turn.outcome, turn.observation["refused"]) == ("rule", "defeat", False)
    assert (run.summary["result"], run.summary["orders"]["refused"]) == ("defeat", 0)
