"""One line: who is playing, the turn, the score and its aids, and how the model is doing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from textual.content import Content

from kibitz.agents.options import AIDS, NO_MODEL, Options
from kibitz.agents.runner import events
from kibitz.agents.runner.events import Mode
from kibitz.saves.credit import Chooser
from kibitz.saves.report import score_out_of
from kibitz.saves.turn import Turn
from kibitz.screens.painting import Painted
from kibitz.screens.text import COOL, GOOD, LIT, MUTED, WARN, fitted, plural, styled

_MODES = {
    Mode.PLAYING: ("▶ playing", GOOD),
    Mode.PAUSED: ("‖ paused", WARN),
    Mode.HUMAN: ("● you play", LIT),
}


@dataclass
class Status:
    """What the status bar says of one moment: the present, or a turn of the past."""

    mode: Mode | None = None
    turn: int = 0
    score: int = 0
    max_score: int | None = None
    points: Mapping[str, int] = field(default_factory=dict)
    """The score, by who earned it."""
    options: Options = field(default_factory=Options)
    aids: tuple[str, ...] = ()
    speed: str = ""
    tokens_a_second: float | None = None
    tokens: int = 0
    context: int = 0
    cached: float | None = None
    place: str = ""
    waiting: bool = False
    approval: bool = False
    breakpoints: tuple[str, ...] = ()
    has_aids: bool = True
    replaying: str = ""

    @property
    def model_share(self) -> str:
        """Said even if it is nothing, and even after the model that earned it has been put away."""
        earned = self.points.get(Chooser.MODEL, 0)
        return f" (model {earned})" if earned or (self.points and self.options.has_model) else ""

    def move_to(self, turn: Turn) -> None:
        self.turn, self.score, self.place = turn.number, turn.score, turn.observation["place"]

    def follow(self, event: events.Event) -> None:
        match event:
            case events.Played(turn):
                self.move_to(turn)
                self.points = turn.points or {}
            case events.Moved(seen):
                self.score, self.place = seen.score, seen.place
            case events.Replaying(number, last):
                self.replaying = f"replaying turn {number} of {last}…" * (number < last)
            case events.Asking():
                self.context = event.context
            case events.Answered(call, cached):
                if call.reply_seconds:
                    self.tokens_a_second = call.reply_tokens / call.reply_seconds
                if call.prompt_tokens:
                    self.tokens, self.cached = call.prompt_tokens + call.reply_tokens, cached
            case events.Configured(options):
                if options.model != self.options.model:
                    self.tokens_a_second, self.tokens, self.cached = None, 0, None
                self.options, self.aids = options, event.aids
            case events.ApprovalSet(on):
                self.approval = on
            case events.BreakpointsSet(texts):
                self.breakpoints = texts


class StatusBar(Painted):
    def __init__(self) -> None:
        super().__init__(id="status")
        self.present = Status()
        self.past: Status | None = None
        """What the panes show in place of the present."""
        self.bookmark: str | None = None
        self.replay = ""
        self.left = ""
        """The branch that is shown, if the agent has left it."""

    def render(self) -> Content:
        present, now = self.present, self.past or self.present
        if present.replaying:
            return styled(present.replaying, COOL)
        if self.replay:
            label, colour = self.replay, COOL
        elif present.mode is None:
            return styled("opening…", MUTED)
        else:
            label, colour = ("‖ waiting", WARN) if present.waiting else _MODES[present.mode]
        figures = score_out_of(now.score, now.max_score) + now.model_share
        score, sign = f"score {figures}", label[0]
        # The model's share never goes without the score, so words give way to make room for it.
        for mode, points in ((label, score), (sign, score), (sign, figures)):
            line = self._line(mode, colour, points)
            if figures in line.plain or not now.model_share:
                return line
        return self._line(label, colour, score)

    def _line(self, label: str, colour: str, score: str) -> Content:
        present, past = self.present, self.past
        now, turn = past or present, f"turn {present.turn}"
        if past:
            turn = f"turn {past.turn} " + (f"on {self.left}" if self.left else f"of {present.turn}")
        marked = past is not None and self.bookmark is not None
        breaks = len(now.breakpoints)
        model, temperature = now.options.model, now.options.temperature
        # In the order shown, each with its priority when the line is short.
        parts: list[tuple[int, Content | None]] = [
            (12, styled(label, f"bold {colour}")),
            (10, styled(" past ", f"bold reverse {COOL}") if past and not self.replay else None),
            (11, styled(turn)),
            (9, styled(score)),
            (8, styled(f"⚑ {self.bookmark}", WARN).truncate(36, ellipsis=True) if marked else None),
            (13, _aids(now) if now.has_aids or now.aids else None),
            (5, None if now.options.variables else styled("no variables", MUTED)),
            (5, styled("approval", WARN) if now.approval else None),
            (3, styled(plural(breaks, "break"), MUTED) if breaks else None),
            (4, styled("no model" if model == NO_MODEL else model, MUTED)),
            (3, styled("thinking on", MUTED) if now.options.think else None),
            (7, styled(f"{now.tokens_a_second:.0f} tok/s") if now.tokens_a_second else None),
            (6, self._context_used()),
            (2, styled(f"{now.cached:.0%} cached", MUTED) if now.cached is not None else None),
            (1, styled(f"temperature {temperature:g}", MUTED) if model != NO_MODEL else None),
            (1, styled(f"speed {now.speed}", MUTED) if now.speed else None),
        ]
        return fitted(parts, self.size.width)

    def _context_used(self) -> Content | None:
        now = self.present
        if not now.tokens or not now.context:
            return None
        if self.size.width < 120:
            return styled(f"ctx {now.tokens / now.context:.0%}")
        return styled(f"context {now.tokens:,}/{now.context:,}")


def _aids(status: Status) -> Content:
    """Those that are on, and those that are off but have helped the score."""
    on = [aid for aid in AIDS if aid in status.options.aids]
    earlier = ",".join(aid for aid in status.aids if aid not in on)
    said = styled("aids ", MUTED) + styled(",".join(on) or "none", COOL if on else "")
    return said + styled(f" (earlier {earlier})" if earlier else "", MUTED)
