"""However a branch came about, it equals a new game that is played straight along it."""

import json
import random
import re
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from kibitz.agents.runner import commands, events
from kibitz.saves.memory.text import lines_of
from kibitz.saves.save import Save
from tests.driving import TO_DEATH, new_game, old_game, running

TYPED = [*TO_DEATH, "take lantern", "south", "west", "look", "jump", "restart"]
EDITS = ("add", "remove")


def by_the_prompt(body):
    """So that the least difference in what an agent remembers changes how it plays."""
    dice = random.Random(json.dumps([body["messages"], body["options"], body["format"]]))
    asked = body["format"]["properties"]
    seen = re.findall(r"[a-z]{4,}", body["messages"][-1]["content"])
    words = " ".join(dice.choices(seen, k=6))
    if "add" in asked:
        return {"add": [words]}
    if "steps" in asked:
        return {"lesson": words, "puzzles": [words], "goal": words, "steps": ["north", "look"]}
    # A bad reply, but within the schema: a server that ignores it is asked in another way.
    is_bad = dice.random() < 0.1 and "anyOf" in asked["action"]
    menu = ["frobnicate"] if is_bad else asked["action"].get("anyOf", [asked["action"]])[0]["enum"]
    return {
        "reasoning": words,
        "tactic": dice.choice(asked["tactic"]["enum"]),
        "variables": {"Goal": words[:20]},
        "action": dice.choice(menu),
        **({"note": words} if dice.random() < 0.3 else {}),
    }


async def perform(run, verb, *given):
    match verb, given:
        case "step", () if run.runner.play.head.done and run.runner.play.undo_limit.blocks_restart:
            await run.type("restart")  # The agent leaves that to the person.
        case "step", ():
            await run.step()
        case "type", (text,):
            await run.type(text)
        case "hint", (text,):
            await run.do(commands.Hint(text), events.Remarked)
        case "force", (tactic,):
            await run.do(commands.Force(tactic), events.Forced)
        case "warm", (temperature,):
            await run.do(commands.Configure({"temperature": temperature}), events.Configured)
        case "add", (part, line):
            lines = [*lines_of(getattr(run.memory, part)), line]
            await run.edit_memory(**{part: "\n".join(lines)})
        case "remove", (line,):
            await run.edit_memory(
                pinned="\n".join(each for each in lines_of(run.memory.pinned) if each != line)
            )
        case _:
            raise AssertionError(verb)


def choose(dice, at, pinned):
    kind = dice.choices(range(7), [10, 4, 1, 1, 1, 3, 1 if pinned else 0])[0]
    return [
        [("step",)] * dice.randint(1, 3),
        [("type", text) for text in (TO_DEATH if dice.random() < 0.3 else [dice.choice(TYPED)])],
        [("hint", f"hint {at}")],
        [("force", dice.choice(["explore", "solve", "escape"]))],
        [("warm", 0.01 * (at + 100))],
        [("add", dice.choice(["pinned", "guide", "run"]), f"{dice.getrandbits(96):x}")],
        [("remove", dice.choice(pinned or [""]))],
    ][kind]


def rewound(steps, number):
    """The steps up to a turn, and then the person's later edits of the memory."""
    turns = [at + 1 for at, step in enumerate(steps) if step[0] in ("step", "type")]
    cut = turns[number - 1] if number else 0
    return steps[:cut] + [step for step in steps[cut:] if step[0] in EDITS]


def everything(path, name):
    with Save.read(path) as save:
        timeline = save.timeline
        branch = timeline.branches.named(name)
        turns = list(timeline.turns(branch))
        state = timeline.state(branch).tree
        for clock in ("seconds", "model_seconds", "model_calls", "notes_read", "aids", "best_at"):
            state["totals"].pop(clock, None)
        state.pop("orders", None)  # Whether the last notes have been read is a matter of time.
        calls = (timeline.calls.of(t.branch, t.number) for t in turns)
        return {
            "turns": [(t.by, t.action, t.observation, t.tactic, t.variables) for t in turns],
            "prompts": [[c.messages for c in some if c.purpose != "note"] for some in calls],
            "game": timeline.restore_points.snapshot(turns[-1].id),
            "agent": state,
            "memory": save.versions.get(branch.memory).memory,
        }


@pytest.mark.parametrize("seed", range(5))
async def test_every_branch_equals_a_straight_replay_of_it(seed, ollama, home, tmp_path):
    ollama.answer, dice = by_the_prompt, random.Random(seed)
    request = new_game(home, seed=seed, context=2560)
    branches, current = {"main": []}, "main"
    async with AsyncExitStack() as stack:
        run = await stack.enter_async_context(running(request, ollama))
        for at in range(70):
            roll = dice.random()
            if roll < 0.09:
                played = sum(step[0] in ("step", "type") for step in branches[current])
                number = dice.randint(played // 3, played)
                await run.rewind(number, f"b{at}")
                branches[f"b{at}"], current = rewound(branches[current], number), f"b{at}"
            elif roll < 0.14:
                current = dice.choice(list(branches))
                await run.do(commands.Switch(current), events.Opened)
            elif roll < 0.18:
                await stack.aclose()
                run = await stack.enter_async_context(running(old_game(home), ollama))
            else:
                for step in choose(dice, at, lines_of(run.memory.pinned)):
                    await perform(run, *step)
                    branches[current].append(step)
    assert len(branches) > 2
    for name, steps in branches.items():
        straight = replace(request, saves=tmp_path, memories=None, name=name)
        async with running(straight, ollama) as run:
            for step in steps:
                await perform(run, *step)
        expected = everything(tmp_path / f"{name}.db", "main")
        for what, found in everything(home / "saves/s.db", name).items():
            assert found == expected[what], f"{what} of {name}"
