"""How far training has got: a bar on a terminal, and lines elsewhere."""

import sys
import time
from typing import TYPE_CHECKING

from rich import progress as rich
from rich.console import Console

from kibitz.app.terminal import print_json, say
from kibitz.core.errors import KibitzError

if TYPE_CHECKING:
    from kibitz.app.train.trainer import Trainer

_PLAIN_EVERY = 30.0


def follow(trainer: "Trainer", *, json: bool) -> None:
    live, said_at = sys.stderr.isatty(), 0.0
    words = rich.TextColumn("{task.description}", markup=False)
    columns = rich.BarColumn(), rich.MofNCompleteColumn(), words, rich.TimeRemainingColumn()
    began, tokens = time.monotonic(), 0
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, disable=not live, redirect_stdout=False) as bar:
        task = bar.add_task("", total=trainer.steps, completed=trainer.done)
        try:
            for loss, count in trainer.run():
                tokens += count
                speed = round(tokens / (time.monotonic() - began))
                text = f"loss {loss:.3f}, {speed:,} tokens a second"
                bar.update(task, completed=trainer.done, description=text)
                if json:
                    step = {"step": trainer.done, "steps": trainer.steps, "loss": round(loss, 4)}
                    print_json(step | {"tokens": count})
                elif not live and time.monotonic() - said_at > _PLAIN_EVERY:
                    say(f"Step {trainer.done} of {trainer.steps}: {text}")
                    said_at = time.monotonic()
        except KeyboardInterrupt:
            if trainer.done:
                trainer.save_checkpoint()
            raise KibitzError(
                "Interrupted", f"The same command goes on from step {trainer.done}."
            ) from None
