"""Playing the visitor in a test."""

from kibitz.agents.memory.mind import mind_in
from kibitz.agents.runner import commands
from kibitz.games.village.world import minutes_of
from tests.driving import until


def says(line, **more):
    return {"reasoning": "I must answer.", "say": line, **more}


def mind(run, who):
    return mind_in(run.runner.play.state, who)


def village(run):
    return run.runner.play.opened.game.state


async def talk(run, line):
    """Returns the answer, and leaves the game paused."""
    since = len(run.turns)
    run.send(commands.Play(line, in_passing=True))
    await until(lambda: len(run.turns) > since)
    return await run.step()


async def play(run, *lines):
    """The others move after each."""
    for line in lines:
        await run.type(line)
        await until(lambda: village(run).next == village(run).played)


async def wait_until(run, time, day=1):
    while (left := minutes_of(time) + (day - 1) * 1440 - village(run).clock) > 0:
        await play(run, f"wait {left}")


def deeds(run, who):
    """But for its idling and its chat."""
    idle = ("wait", "work", "offer", "say")
    return [t.action for t in run.turns if t.actor == who and not t.action.startswith(idle)]
