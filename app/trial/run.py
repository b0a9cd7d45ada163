"""One run of a trial or a case, in a process of its own."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from kibitz.agents.problems import Finder
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.breakpoints import searcher
from kibitz.agents.runner.continuing import BEGAN_AFTER, commands_for, request_for, turns_of_run
from kibitz.agents.runner.opening import digest
from kibitz.agents.runner.plan import Plan
from kibitz.agents.runner.runner import Runner
from kibitz.app.headless import Headless
from kibitz.app.models import Models
from kibitz.app.terminal import print_json
from kibitz.saves.save import Save
from kibitz.screens.results.runs import Bench, Run


def play_on(bench: Bench, run: Run, models: Models) -> None:
    start = run.start
    assert start is not None
    request = request_for(start, bench.save(run), run.story.source, run.seed)
    # A run that ends at some words must hear of them before it plays on.
    turns, batched = run.budget.turns or None, not start.until
    plan = Plan(start.setup.commands, turns, clear_breakpoints=True, batched=batched)
    ends = searcher(start.until) if start.until else lambda text: False
    summary: dict[str, Any] = {}

    def launch(emit: Callable[[events.Event], None]) -> Runner:
        def hear(event: events.Event) -> None:
            if isinstance(event, events.Refused):  # The run would lack the change.
                event = events.Failed(event.problem)
            emit(event)
            if isinstance(event, events.Played) and any(map(ends, event.turn.said)):
                runner.send(commands.Stop())

        runner = Runner(request, plan, models.connect, hear, models.embedder)
        for command in commands_for(start.setup):
            runner.send(command)
        return runner

    print_json({"began": {"turns": 0, "seconds": 0}, "code": bench.code})
    try:
        Headless(launch, json=True).run(summary.update)
    finally:
        if summary:
            with Save.write(bench.save(run)) as save:
                save.keep_to_itself()
                save.store.set_meta(BEGAN_AFTER, save.store.meta(BEGAN_AFTER, 0))
                summary |= _own_figures(save, start.turn)
    print_json({"summary": summary})


def _own_figures(save: Save, after: int) -> dict[str, Any]:
    """A summary counts the whole branch, and these only the run."""
    turns, branches = turns_of_run(save), save.timeline.branches
    opening = save.timeline.turn(branches.current(), min(after, branches.current().head))
    best = max(turns, key=lambda turn: turn.score, default=opening)
    gains = (turn.action for last, turn in pairwise([opening, *turns]) if turn.score > last.score)
    problems = Finder().problems(save, branches.current())
    return {
        "turns": len(turns),
        "best_score": best.score,
        "best_branch": branches.get(best.branch).name,
        "best_turn": best.number,
        "deaths": sum(turn.outcome == "death" for turn in turns),
        "scored_with": list(dict.fromkeys(gains)),
        "commands": list(dict.fromkeys(turn.action for turn in turns)),
        "played": digest("\n".join(text for turn in turns for text in turn.said)),
        "problems": [vars(each) for each in problems if each.last_turn > after],
    }
