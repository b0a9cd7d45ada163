"""A run's save: how much of the budget is spent, how the score went, and a copy to debug."""

import re
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kibitz.agents.protocol import HUMAN
from kibitz.agents.runner.continuing import BEGAN_AFTER
from kibitz.core.errors import BadInput
from kibitz.saves.listing import describe
from kibitz.saves.save import SUFFIX, Save, SaveInUse, set_leftovers_aside
from kibitz.screens.results.runs import Curve, Run

LOCK_SECONDS = 8.0
"""The run of a bench that was killed holds its save for a moment longer."""
_CLOCK = "bench_sitting"


@dataclass(frozen=True)
class Spent:
    turns: int = 0
    seconds: float = 0.0


def start_clock(save: Save, spent: Spent, code: str) -> None:
    """With the time of its last turn, this says how long a run had played when it was killed."""
    save.store.set_meta(_CLOCK, {"began": time.time(), "earlier": spent.seconds, "code": code})


def resume_point(path: Path, run: Run, code: str) -> Spent | None:
    """None if the run starts from the beginning; whatever save it had is then gone."""
    if not path.exists():
        return None
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            with Save.write(path) as save, save.store.decoding():
                if spent := _spent(save, run, code):
                    return spent
        except SaveInUse:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
            continue
        except BadInput:
            pass  # Damaged, or stopped before its first turn.
        for ending in ("", "-wal", "-shm"):
            path.with_name(path.name + ending).unlink(missing_ok=True)
        return None


def _spent(save: Save, run: Run, code: str) -> Spent | None:
    clock, now = save.store.meta(_CLOCK), describe(save)
    # The scout's search is not in the save: going on without it would be another run.
    # To resume a design that has finished would begin another round.
    if not clock or clock["code"] != code or "scout" in run.player.aids or run.story.is_design:
        return None
    turns, last, by_hand = save.store.one(
        'SELECT count(*) - 1, max(created), sum("by" = ?) FROM turns', [HUMAN]
    )
    if by_hand or turns > (run.budget.turns or turns) or set(now.aids) - set(run.player.aids):
        return None  # Somebody has played in it since.
    if (now.model, now.agent) != (run.options.model, run.options.agent):
        return None
    return Spent(turns, clock["earlier"] + max(0.0, last - clock["began"]))


def curve_of(path: Path) -> Curve:
    """Turns count in the order played, since a rewind takes their numbers back."""
    with Save.read(path) as save:
        scores = [row[0] for row in save.store.run("SELECT score FROM turns ORDER BY id")]
    return tuple((at, now) for at, now in enumerate(scores) if not at or now != scores[at - 1])


def copy_save(path: Path, saves: Path) -> Path:
    """Among the user's own saves, so that debugging it leaves the bench or trial as it was."""
    with Save.read(path) as save:
        stem = f"{save.about('game')['key']}-bench-seed{save.about('spec')['seed']}"
        if save.store.meta(BEGAN_AFTER) is not None:
            stem = f"{path.parents[1].name[:40]}-{path.stem[:30]}"
        stem = re.sub(r"[^\w-]", "", stem)
        names = (saves / f"{stem}-{number}{SUFFIX}" for number in count(1))
        copy = next(name for name in names if not name.exists())
        set_leftovers_aside(copy)
        save.copy_to(copy)
    return copy
