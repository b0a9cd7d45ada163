"""How far a bench has got, on standard error: bars on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import Self

from rich import progress as rich
from rich.console import Console
from rich.table import Column

from kibitz.app.bench.process import ActiveRun
from kibitz.app.terminal import say
from kibitz.core.plaintext import one_line
from kibitz.saves.report import score_out_of
from kibitz.screens.results.runs import Bench, Run

PLAIN_EVERY = 30.0
_WIDTH, _MOST_SHOWN = 20, 16


class Progress:
    def __init__(self, bench: Bench, report: Callable[[Run], None]) -> None:
        """`report` hears of each run that ends."""
        self._bench, self._report = bench, report
        self._said_at = time.monotonic()
        self._tasks: dict[ActiveRun, rich.TaskID] = {}
        console = Console(stderr=True)
        self._live = sys.stderr.isatty() and not console.is_dumb_terminal
        narrow = Column(no_wrap=True, overflow="ellipsis", ratio=1)
        self._bars = rich.Progress(
            rich.TextColumn("{task.description}", markup=False, table_column=narrow),
            rich.BarColumn(_WIDTH // 2 if console.width < 100 else _WIDTH),
            rich.TextColumn("{task.fields[detail]}", markup=False),
            rich.TimeElapsedColumn(),
            console=console,
            auto_refresh=False,
            transient=True,
            expand=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not self._live,
        )
        self._all = self._bars.add_task(bench.name, total=len(bench.runs), detail="")

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bars.stop()

    def show(self, playing: Sequence[ActiveRun]) -> None:
        shown = playing[:_MOST_SHOWN]
        if not self._live:
            if playing and time.monotonic() - self._said_at > PLAIN_EVERY:
                self._say("; ".join(f"{each.run.words}: {each.so_far}" for each in shown))
            return
        bars, bench = self._bars, self._bench
        for gone in set(self._tasks) - set(shown):
            bars.remove_task(self._tasks.pop(gone))
        for each in shown:
            if each not in self._tasks:
                total = None if each.share is None else 1
                words = f"  {one_line(each.run.words)}"
                self._tasks[each] = bars.add_task(words, total=total, detail="")
            bars.update(self._tasks[each], completed=each.share or 0, detail=each.so_far)
        done = len(bench.results) + sum(each.share or 0 for each in playing)
        bars.update(self._all, completed=done, detail=bench.standing, refresh=True)

    def ended(self, run: Run) -> None:
        result = self._bench.results[run.name]
        if self._live:  # Out of the way of whatever is printed, on either stream.
            self._hide(True)
        if result.error:
            self._say(f"{run.words}: failed. {result.error}")
        elif not self._live:
            best = score_out_of(result.best_score, run.story.max_score)
            self._say(
                f"{run.words}: best {best} in {result.turns:,} turn{'s' * (result.turns != 1)}"
            )
        self._report(run)
        if self._live:
            self._hide(False)

    def _hide(self, hidden: bool) -> None:
        for task in self._bars.task_ids:
            self._bars.update(task, visible=not hidden)
        self._bars.refresh()

    def _say(self, words: str) -> None:
        done, runs = len(self._bench.results), len(self._bench.runs)
        bar = ("#" * (_WIDTH * done // runs)).ljust(_WIDTH, ".")
        say(f"[{bar}] {done}/{runs} {words}")
        self._said_at = time.monotonic()
