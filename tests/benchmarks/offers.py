"""How often the right command is on offer at the puzzle steps of the tuning stories' walkthroughs.

A puzzle step does more than move, take, drop, look or wait, changes the world or scores, and has
not come before in that walkthrough. An offer is right if the story answers it in the same words.
"""

import argparse
import asyncio
import random
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.menu.ranking import LONG, shortlist
from kibitz.agents.protocol import HUMAN, Decision
from kibitz.games.protocol import Action
from tests.benchmarks.unsaved import TUNING, add_model_flags, asking, unsaved, walkthrough

SEARCHING = ("search", "look under", "look behind", "look in", "climb", "enter")


def is_puzzle(command, before, after):
    does = prose.kind_of(command) == "use" or command.startswith(SEARCHING)
    is_an_answer = command in ("", "yes", "no", "y", "g", "again") or command.isdigit()
    matters = after.state["changed"] or after.score > before.score
    return does and matters and not is_an_answer and not after.refused


async def follow(name, steps, seed, connect=None, model="none", asked_at=()):
    """For each puzzle step: its number, the command, and whether the menu and the model have it."""
    found, seen = [], set()
    with closing(unsaved(name, seed, connect, model=model)) as run:
        game, agent = run.game, run.loaded.agent

        def has_it(commands, snapshot, text):
            answers = []
            for command in commands:
                game.restore(snapshot)
                answers.append(game.act([Action(command)]).text)
            game.restore(snapshot)
            return _plain(text) in map(_plain, answers)

        for number, command in enumerate(steps[: max(asked_at, default=len(steps))], 1):
            before, snapshot = game.observe(), game.snapshot()
            after = game.act([Action(command)])
            if command not in seen and is_puzzle(command, before, after):
                seen.add(command)
                menu = shortlist(agent.policy.menu.options(), (), prose.ACTIONS, LONG)
                in_menu, ideas = has_it(menu, snapshot, after.text), []
                if number in asked_at:
                    ideas = await agent.consultant.ask(agent.consultant.puzzle())
                    agent.world.story.ideas.clear()
                found.append((number, command, in_menu, has_it(ideas, snapshot, after.text), ideas))
                after = game.act([Action(command)])
            agent.learn(number, Decision((Action(command),), HUMAN), after)
            if after.done:
                break
        await run.connection.close()
    return found


def _plain(text):
    """Less the parser's asides on what it took the player to mean."""
    return [line for line in text.split("\n") if line.strip() and not line.startswith(("(", "["))]


def by_rule(name):
    steps, seed = walkthrough(name)
    return steps, seed, asyncio.run(follow(name, steps, seed)) if steps else []


async def by_model(stories, sample, connect, model, jobs):
    limit = asyncio.Semaphore(jobs)

    async def one(name):
        numbers = {number for story, number in sample if story == name}
        async with limit:
            found = await follow(name, *stories[name][:2], connect, model, numbers)
        return [(name, *each) for each in found if each[0] in numbers]

    found = await asyncio.gather(*map(one, sorted({name for name, _ in sample})))
    return [each for some in found for each in some]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    parser.add_argument("--steps", type=int, default=80, help="how many the model is asked at")
    parser.add_argument("--seed", type=int, default=1, help="for the choice of those")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        stories = dict(zip(TUNING, pool.map(by_rule, TUNING), strict=True))
    every = [(name, step[0], step[2]) for name, story in stories.items() for step in story[2]]
    hits = sum(hit for _, _, hit in every)
    print(f"The menu alone: {hits} of {len(every)} puzzle steps ({hits / len(every):.1%})")
    if arguments.model == "none":
        return
    sample = random.Random(arguments.seed).sample([each[:2] for each in every], arguments.steps)
    with asking(arguments) as connect:
        found = asyncio.run(by_model(stories, sample, connect, arguments.model, arguments.jobs))
    for name, number, command, in_menu, in_ideas, ideas in found:
        marks = "menu " * in_menu + "model " * in_ideas
        print(f"{name} {number}: {command} | {marks}| {', '.join(ideas)}")
    menu, model = (sum(each[at] for each in found) for at in (3, 4))
    either = sum(each[3] or each[4] for each in found)
    print(f"At {len(found)} of them: the menu {menu}, the model {model}, either {either}", end=" ")
    print(f"({either / len(found):.1%})")


if __name__ == "__main__":
    main()
