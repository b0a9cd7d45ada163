"""One line: who is playing, the turn, the score and its aids, and how the model is doing."""

from dataclasses import dataclass, field

from textual.content import Content
from textual.widget import Widget

from kibitz.agents.options import NO_MODEL, Options
from kibitz.agents.runner.events import Mode
from kibitz.saves.report import score_out_of
from kibitz.screens.ink import GOOD, LIT, MUTED, WARN, ink, joined

_MODES = {
    Mode.PLAYING: ("▶ playing", GOOD),
    Mode.PAUSED: ("‖ paused", WARN),
    Mode.HUMAN: ("● you play", LIT),
}


@dataclass
class Standing:
    mode: Mode | None = None
    turn: int = 0
    score: int = 0
    max_score: int | None = None
    options: Options = field(default_factory=Options)
    speed: str = ""
    tokens_a_second: float | None = None
    tokens: int = 0
    context: int = 0
    cached: float | None = None


class StatusBar(Widget):
    def __init__(self) -> None:
        super().__init__(id="status")
        self.standing = Standing()

    def render(self) -> Content:
        now = self.standing
        if now.mode is None:
            return ink("opening…", MUTED)
        label, colour = _MODES[now.mode]
        model, aids = now.options.model, ",".join(now.options.aids) or "none"
        # In the order shown, each with its claim to stay when the line is short.
        parts: list[tuple[int, Content | None]] = [
            (9, ink(label, f"bold {colour}")),
            (8, ink(f"turn {now.turn}")),
            (8, ink(f"score {score_out_of(now.score, now.max_score)}")),
            (6, ink(f"aids {aids}", MUTED)),
            (4, ink("no model" if model == NO_MODEL else model, MUTED)),
            (3, ink("thinking on", MUTED) if now.options.think else None),
            (7, ink(f"{now.tokens_a_second:.0f} tok/s") if now.tokens_a_second else None),
            (7, self._context_used()),
            (2, ink(f"{now.cached:.0%} cached", MUTED) if now.cached is not None else None),
            (
                1,
                ink(f"temperature {now.options.temperature:g}", MUTED)
                if model != NO_MODEL
                else None,
            ),
            (1, ink(f"speed {now.speed}", MUTED)),
        ]
        for least in range(1, 10):
            line = joined((part for claim, part in parts if claim >= least), " · ")
            if line.cell_length <= self.size.width:
                break
        return line

    def _context_used(self) -> Content | None:
        now = self.standing
        if not now.tokens or not now.context:
            return None
        if self.size.width < 120:
            return ink(f"ctx {now.tokens / now.context:.0%}")
        return ink(f"context {now.tokens:,}/{now.context:,}")
