"""Each whole prompt, with its schema. `pytest --snapshot-update` rewrites the snapshots."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from kibitz.agents.kinds import shipped_playbooks
from kibitz.agents.models.asker import Connection
from kibitz.agents.models.ollama_chat import OllamaChat
from kibitz.agents.options import Options
from kibitz.agents.problems import Problem
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.offline import standalone_asker
from kibitz.agents.training import coach
from kibitz.agents.villager.world_file import WORLDS
from kibitz.app.villages import village_spec
from kibitz.games import plugins
from kibitz.saves.save import Save
from tests.driving import ROOT, TO_DEATH, asked, new_game, reply, running
from tests.fake_ollama import QWEN_ON_MLX, valid_answer
from tests.screens.snapshots import TextFile

PLAN = {
    "lesson": "The sand east of the beach kills.",
    "puzzles": ["The lighthouse in the fog"],
    "goal": "reach the lighthouse",
    "steps": ["take lantern", "north"],
}


@pytest.fixture
def check(fake, snapshot):
    """Takes the last request of each name, where a name stands for one field of the reply."""

    def compare(**fields):
        for name, field in fields.items():
            request = [each for each in fake.requests if field in asked(each)][-1]
            parts = [f"--- {each['role']}\n{each['content']}" for each in request["messages"]]
            schema = (f"{key}: {json.dumps(value)}" for key, value in asked(request).items())
            text = "\n".join([*parts, "--- schema", *schema, ""])
            assert text == snapshot.use_extension(TextFile)(name=name)

    return compare


async def advised(run):
    await run.edit_memory(pinned="Be bold.", guide="- The fog hides things.")
    await run.do(commands.Hint("Take your time."), events.Remarked)


@pytest.mark.parametrize("agent", ["kibitz", "guide", "window", "naive"])
async def test_story(game_of, fake, check, agent):
    fake.script.extend([reply("take lantern"), reply("north"), reply("south")])
    async with running(game_of("adventure", agent=agent), fake) as run:
        await advised(run)
        await run.step(2)
        await run.type("look")
        await run.step(2)
    check(turn="action")


async def test_story_after_a_death(game_of, fake, check):
    def answer(body):
        if "steps" in asked(body):
            return PLAN
        return reply("wait") if "action" in asked(body) else valid_answer(body)

    fake.answer = answer
    async with running(game_of("adventure", aids=("rewind", "state")), fake) as run:
        await run.step()
        await run.type(*TO_DEATH)
        await run.step()
        check(revise="add", plan="steps", turn="action")
        await run.step(12)
    check(compare="advice")


async def test_the_small_questions(game_of, fake, check):
    async with running(game_of("adventure", lead="auto"), fake) as run:
        await run.edit_memory(pinned="The fog is thick.")
        while not any("goal" in asked(each) for each in fake.requests):
            await run.step()
    fake.requests += fake.notes_read
    check(ideas="ideas", goal="goal", note="never")


async def test_a_retry_on_a_server_that_enforces_no_schema(game_of, fake, check):
    fake.models["mlx"] = QWEN_ON_MLX
    fake.script.append("Let me think.")
    async with running(game_of("any", model="mlx"), fake) as run:
        await run.step()
    check(retry="action")


async def test_any_game(game_of, fake, check):
    async with running(game_of("any"), fake) as run:
        await advised(run)
        await run.step()
        await run.do(commands.Force(run.all(events.Configured)[-1].tactic), events.Forced)
        await run.step()
    check(turn="action")


async def test_a_packages_agent(game_of, fake, check, monkeypatch):
    class Asking:
        async def choose(self, now):
            return await now.ask(now.seen.text, now.menu)

    monkeypatch.setattr(plugins, "installed", lambda group: {"asking": None})
    monkeypatch.setattr(plugins, "load", lambda group, name: Asking)
    async with running(game_of("any", agent="asking"), fake) as run:
        await run.step()
    check(turn="action")


async def test_the_small_questions_of_a_match(game_of, fake, check):
    async with running(game_of("starcraft", lead="auto"), fake) as run:
        await run.do(commands.Hint("Stalkers are useless here."), events.Configured)
        await run.do(commands.Force("aggressive"), events.Forced)
        await run.step(2)
    check(brief="stalkers", tactic="tactic")


@pytest.mark.parametrize("agent", ["kibitz", "naive"])
async def test_match(game_of, fake, check, agent):
    async with running(game_of("starcraft", agent=agent), fake) as run:
        await run.step()
        await advised(run)
        await run.type("train probe")
        await run.step()
        check(turn="orders")
        if agent == "kibitz":
            await run.runner.play.loaded.agent.review()
            check(review="add")


async def test_design(game_of, fake, check):
    def answer(body):
        if "about" in asked(body):
            return {"about": "something else", "wish": "a thing to draw"}
        dig = {"reasoning": "It is blank.", "plan": "Dig.", "calls": ["cellular"]}
        return dig if "calls" in asked(body) else valid_answer(body)

    fake.answer = answer
    async with running(game_of("levels"), fake) as run:
        await run.type("brief a ring of caves")
        await advised(run)
        await run.step(3)
        await run.runner.play.loaded.agent.review()
    check(turn="calls", review="add")


async def test_the_small_questions_of_a_design(game_of, fake, check):
    async with running(game_of("levels", lead="auto"), fake) as run:
        await run.do(commands.Hint("Make it gloomy."), events.Remarked)
        await run.step(3)
    check(brief="about", shape="shape")


async def test_village(game_of, fake, check):
    def answer(body):
        said = {"reasoning": "I must answer.", "say": "I will see to the flour."}
        if "request" in asked(body):
            return {"request": "bring a thing to me"}
        if "thing" in asked(body):
            return {"thing": "loaf"}
        return said | {"agree": "yes"} if "agree" in asked(body) else valid_answer(body)

    async def until_asked(*fields):
        while not all(any(name in asked(each) for each in fake.requests) for name in fields):
            await run.step()

    fake.answer = answer
    async with running(game_of("village"), fake) as run:
        await advised(run)
        await until_asked("tactic")
        check(turn="tactic")
        for line, field in (("What is flour for?", "give"), ("I could do with bread.", "agree")):
            await run.do(commands.Play(f"say to odo: {line}", in_passing=True), events.Played)
            await until_asked(field)
        check(questions="questions", answer="give")
        check(request="request", thing="thing", promise="agree")
        await until_asked("steps", "matter")
        check(skill="steps", reflection="matter")


async def test_a_villagers_task_in_free_words(home, tmp_path, fake, check):
    world = WORLDS["mill"].read_text().replace('"10:00": get a loaf', '"08:00": spy on Odo')
    (tmp_path / "w.yaml").write_text(world)
    game = replace(new_game(home), spec=village_spec(str(tmp_path / "w.yaml"), 1))
    async with running(game, fake) as run:
        while not any("subtasks" in asked(each) for each in fake.requests):
            await run.step()
    check(split="subtasks")


async def test_tuning(game_of, fake, check):
    async with running(game_of("adventure", model="none")) as run:
        await run.step(8)
    with Save.read(run.opened.save) as save:
        turns = list(save.timeline.turns(save.timeline.branches.current(), 1))
    lost = coach.account_of(turns, [Problem(3, 8, "stall", "Nothing was gained.")], "0 points")

    async def connect():
        return OllamaChat(fake.url)

    connection, playbook = Connection(connect), shipped_playbooks()["adventurer"].read_text()
    model = standalone_asker(connection, Options("fake"))
    await coach.propose(model, playbook, [lost], ["12 to 6"], lambda text: None)
    await connection.close()
    check(coach="edit")


def test_every_template_is_in_a_snapshot():
    """It is known by any phrase that no other template has."""
    stored = "".join(each.read_text() for each in Path(__file__).parent.rglob("test_prompts/*"))
    texts = {path: path.read_text() for path in ROOT.glob("agents/*/prompts/*.jinja")}
    missing = []
    for path, text in texts.items():
        phrases = [each for each in re.split(r"(?s){[{%#].*?[}%#]}|\n", text) if len(each) > 9]
        own = [each for each in phrases if sum(each in other for other in texts.values()) == 1]
        missing += [path] * (bool(own) and not any(each in stored for each in own))
    assert (missing, len(texts) > 30) == ([], True)
