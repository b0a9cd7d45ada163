"""When the model leads, the map, skills, plan, archive and scout only advise."""

from dataclasses import replace

import pytest

from kibitz.agents.adventure.world.chart import chart_of
from kibitz.agents.runner import commands, events
from kibitz.games.protocol import GameSpec
from tests.driving import (
    TO_DEATH,
    TO_LOSS,
    WALKTHROUGH,
    asked,
    menu_of,
    new_game,
    prompt_of,
    reply,
    running,
)
from tests.fake_ollama import valid_answer
from tests.games.adventure.agreement import bare_jericho
from tests.stories import mit_story, suite_story

PLAN = {
    "lesson": "The tarred post on the Causeway does nothing.",
    "puzzles": ["Reach the lighthouse through the fog", "Purple monkeys"],
    "goal": "get a light",
    "steps": ["1. Take lantern", "frobnicate it", "go to 1", "walk to east", "north"],
}


def knowing(solution):
    """Answers through the ordinary schema, and only as that allows."""
    route = iter(solution)

    def answer(body):
        if "action" not in asked(body):
            return valid_answer(body)
        command = next(route)
        assert "anyOf" in asked(body)["action"] or command in menu_of(body)
        return reply(command)

    return answer


async def finish(request, ollama, solution):
    ollama.answer = knowing(solution)
    async with running(request, ollama, seconds=110) as game:
        assert (await game.do(commands.Resume(), events.Finished)).why == "the game is won"
    assert game.summary["turns_by"] == {"model": len(solution)}
    return game.summary["score"]


@pytest.mark.parametrize("aids", [(), ("state",), ("rewind", "scout", "state")])
async def test_a_model_that_knows_the_way_finishes_the_bundled_game(home, ollama, aids):
    request = new_game(home, aids=aids, scout_steps=8000)
    assert await finish(request, ollama, WALKTHROUGH) == 100


@pytest.mark.parametrize(
    ("find", "aids"), [(suite_story, ("rewind", "scout", "state")), (mit_story, ())]
)
async def test_a_model_that_knows_the_way_finishes_zork_1(home, ollama, find, aids):
    _, walkthrough, seed = bare_jericho(suite_story("zork1"))
    request = new_game(home, aids=aids, scout_steps=100_000)
    request = replace(request, spec=GameSpec("adventure", str(find("zork1")), seed))
    assert await finish(request, ollama, walkthrough) == 350


@pytest.mark.parametrize("aids", [(), ("state",)])
async def test_a_walk_heads_the_menu_and_the_model_is_asked_at_each_step(home, ollama, aids):
    ollama.script.extend([reply("Go to the Causeway")] * 4)
    async with running(new_game(home, aids=aids), ollama) as game:
        await game.type("north", "north", "north", "west")
        await game.step(5)
    walk = game.turns[4:8]
    assert [(turn.by, turn.chosen_by) for turn in walk] == [("model", "rule")] * 4
    assert all("go to causeway" in menu_of(request)[:2] for request in ollama.requests[1:4])
    assert walk[-1].observation["place"] == "Causeway"
    assert '"action": "go to causeway"' in prompt_of(ollama.requests[1])
    assert "Exits: north to Slipway" in ollama.requests[4]["messages"][-1]["content"]


async def test_a_model_that_takes_every_walk_on_offer_still_explores(home, ollama):
    def answer(body):
        if "action" not in asked(body):
            return valid_answer(body)
        menu = menu_of(body)
        return reply(next((entry for entry in menu if entry.startswith("go to")), menu[0]))

    ollama.answer = answer
    async with running(new_game(home), ollama) as game:
        await game.step(80)
    assert len({turn.observation["place"] for turn in game.turns}) >= 6


async def test_a_copy_of_the_menu_is_no_command(home, ollama):
    ollama.script.extend([reply("north, take storm lantern"), reply("north")])
    async with running(new_game(home), ollama) as game:
        assert (await game.step()).action == "north"
    assert "lists several of the menu's commands" in prompt_of(ollama.requests[1])


async def test_going_to_the_room_that_it_is_in_is_turned_back(home, ollama):
    ollama.script.extend([reply("go to causeway"), reply("north")])
    async with running(new_game(home), ollama) as game:
        assert (await game.step()).action == "north"
    assert "you are there already" in prompt_of(ollama.requests[1])


async def test_a_step_that_is_passed_over_does_not_count_as_played(home, ollama):
    ollama.answer = lambda body: PLAN if "steps" in asked(body) else reply("north")
    async with running(new_game(home), ollama) as game:
        await game.type(*["push post", "wait", "jump", "sing"] * 4)
        await game.step()
        chart = chart_of(game.runner.play.state)
    assert (chart.steps, chart.steps_done) == (("take lantern", "north"), 2)
    assert chart.steps_played == (1,)


async def test_a_hint_ends_a_walk(home, ollama):
    ollama.script.append(reply("go to causeway"))
    async with running(new_game(home), ollama) as game:
        await game.type("north", "north", "north")
        await game.step()
        await game.do(commands.Hint("stay here"), events.Remarked)
        await game.step()
    assert "go to causeway" not in menu_of(ollama.requests[-1])


async def test_after_a_restart_skills_are_offered_and_not_imposed(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.type("north", "west", "up", "take rope", "restart")
        ollama.script.append(reply("wait"))
        assert (await game.step()).action == "wait"
        (offer,) = (entry for entry in menu_of(ollama.requests[0]) if entry.startswith("replay"))
        ollama.script.append(reply(offer))
        await game.step(4)
    assert [t.action for t in game.turns[-4:]] == ["north", "west", "up", "take rope"]
    assert {(t.by, t.chosen_by) for t in game.turns[-4:]} == {("model", "rule")}


async def test_a_stall_brings_a_plan_whose_steps_lead_the_menu(home, ollama):
    ollama.answer = lambda body: PLAN if "steps" in asked(body) else reply(menu_of(body)[0])
    async with running(new_game(home), ollama) as game:
        await game.type(*["push post", "wait", "jump", "sing"] * 4)
        first = await game.step()
        chart = chart_of(game.runner.play.state)
        second = await game.step()
    plan, decide, _ = ollama.requests
    assert "You are getting nowhere" in plan["messages"][-1]["content"]
    assert "Causeway (things: storm lantern; untried:" in plan["messages"][-1]["content"]
    assert plan["messages"][:-1] == decide["messages"][:-1]
    assert "Open puzzles: Reach the lighthouse" in prompt_of(decide)
    assert (chart.puzzles, chart.goal) == ((PLAN["puzzles"][0],), "get a light")
    assert (chart.steps, chart.steps_done) == (("take lantern", "north"), 1)
    assert (first.action, second.action) == ("take lantern", "north")
    assert "Planned after a stall" in first.remarks[0].text


async def test_a_death_brings_a_revised_guide_and_then_a_plan(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.type(*TO_DEATH)
        await game.step(2)
    assert [event.call.purpose for event in game.all(events.Answered)] == [
        "revise",
        "plan",
        "decide",
    ]


async def test_the_model_compares_tries_from_one_turn_for_the_guide(home, ollama):
    advice = "East was the try that killed; wait finds no points."

    def answer(body):
        if "advice" in asked(body):
            return {"advice": advice}
        return reply("wait") if "action" in asked(body) else valid_answer(body)

    ollama.answer = answer
    async with running(new_game(home, aids=("rewind", "state")), ollama) as game:
        await game.type(*TO_DEATH)
        await game.step(13)
        assert advice in game.memory.guide
    (comparison,) = (request for request in ollama.requests if "advice" in asked(request))
    assert 'then killed by "east"' in comparison["messages"][-1]["content"]
    assert "You are back at turn 4" in prompt_of(ollama.requests[1])


async def test_the_scout_tells_the_model_what_works_and_offers_its_routes(home, ollama):
    def follow(body):
        return reply(next(entry for entry in menu_of(body) if entry.startswith("follow the scout")))

    ollama.answer = follow
    async with running(new_game(home, aids=("scout",), scout_steps=4000), ollama) as game:
        await game.step()
        while game.runner.play.loaded.agent.world.scene.macro:
            assert (await game.step()).by == "scout"
    (request,) = ollama.requests
    assert "These do something: take" in request["messages"][-1]["content"]
    assert f"+{game.summary['score']} points, {game.summary['turns']} turns" in prompt_of(request)


async def test_a_model_that_hammers_on_one_command_is_given_the_menu_alone(home, ollama):
    ollama.answer = lambda body: reply("pull post") if "action" in asked(body) else {}
    async with running(new_game(home), ollama) as game:
        turn = await game.step(8)
    assert [each.by for each in game.turns[:7]] == ["model"] * 7
    assert turn.by == "fallback"


def test_the_time_spent_choosing_to_go_back_is_in_a_later_summary(cli, ollama, tmp_path):
    def answer(body):
        back = [entry for entry in menu_of(body) if entry.startswith("go back")]
        ollama.chunk_delay = 0.1 if back else 0
        return reply([*back, "wait"][0])

    ollama.answer = answer
    (tmp_path / "moves").write_text("\n".join(TO_LOSS[:-1]))
    ollama.script.append(reply(TO_LOSS[-1]))
    flags = (
        "--model",
        "fake",
        "--lead=model",
        "--aids",
        "state,rewind",
        "--commands",
        tmp_path / "moves",
    )
    cli("play", "--json", "--save", "s", "--turns", len(TO_LOSS) + 1, *flags)
    summary = cli("resume", "s", "--json", "--turns", "1").summary
    assert summary["rewinds"] == 1
    assert summary["seconds"] >= summary["model_seconds"] > 0.3
