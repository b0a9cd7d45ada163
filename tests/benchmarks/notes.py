"""Whether a pinned note wins its points within 20 turns, beside the same run with no note."""

import argparse
import asyncio
from contextlib import closing
from pathlib import Path

import yaml

from kibitz.agents.protocol import HUMAN, Decision
from kibitz.games.protocol import Action
from kibitz.saves.memory.text import Memory
from tests.benchmarks.unsaved import add_model_flags, asking, unsaved, walkthrough

TURNS = 20


async def turns_to_win(case, seed, connect, model, note):
    """The turn, who chose its command, and the run's transcript. No turn, if it was not won."""
    after = case.get("after", [])
    with closing(unsaved(case["story"], seed, connect, model=model)) as run:
        for command in walkthrough(case["story"])[0][:after] if isinstance(after, int) else after:
            run.play(Decision((Action(command),), HUMAN))
        run.log.clear()
        run.memory, won = Memory(pinned=note), (None, "")
        for turn in range(1, TURNS + 1):
            before = run.game.observe().score
            decision = await run.loaded.decide(run.turns + 1)
            result = run.play(decision)
            if result.score - before >= case["points"] and case.get("says", "") in result.text:
                won = turn, decision.chosen_by
                break
        await run.connection.close()
        return *won, run.log


async def measure(cases, connect, arguments):
    seeds, wins, controls = range(1, arguments.seeds + 1), 0, 0
    for case in cases:
        runs = [await turns_to_win(case, s, connect, arguments.model, case["note"]) for s in seeds]
        alone = [(await turns_to_win(case, seed, None, "none", ""))[0] for seed in seeds]
        wins += all(turn for turn, _, _ in runs)
        controls += all(alone)
        won = ", ".join(f"{turn} ({by})" if turn else "no" for turn, by, _ in runs)
        print(f"{case['story']:12} with the note: {won}; control: {alone}", flush=True)
        if arguments.verbose:
            print(*runs[0][2], sep="\n")
    print(f"Won on every seed: {wins} of {len(cases)} notes. The control: {controls}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--notes", type=Path, default=Path(__file__).with_name("notes.yaml"))
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    with asking(arguments) as connect:
        asyncio.run(measure(yaml.safe_load(arguments.notes.read_text()), connect, arguments))


if __name__ == "__main__":
    main()
