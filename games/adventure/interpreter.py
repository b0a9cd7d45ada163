"""Playing turns: from a moment and a command to the next moment. It runs in the child process."""

import re
from dataclasses import dataclass, replace

from kibitz.games.adventure import endings
from kibitz.games.adventure.commands import REFUSALS
from kibitz.games.adventure.gauges import Gauges
from kibitz.games.adventure.machine import Machine, Step
from kibitz.games.adventure.moment import Moment
from kibitz.games.adventure.opcodes import Stop
from kibitz.games.adventure.prose import tidy
from kibitz.games.adventure.story import Story
from kibitz.games.errors import BadGame
from kibitz.games.protocol import Observation

MOST_PAUSES = 12
PAUSE = re.compile(
    r"^[ \[(]*(?:please )?(?:press|hit) (?:any key|a key|space|the space ?bar|enter|return)"
    r"(?: to (?:begin|start|continue))?[.\]) ]*$",
    re.IGNORECASE | re.MULTILINE,
)
SHORT_LINE = 40
"""Every story has room for this much, which saves looking."""


@dataclass(frozen=True)
class Refusal:
    reason: str


class Halted(Exception):
    """The story did something illegal, and Frotz's own memory may have suffered."""


class Interpreter:
    def __init__(self, story: Story, seed: int, *, trust_jericho: bool = True) -> None:
        """Without `trust_jericho`, a known story is read as an unknown one would be."""
        self.machine = Machine(story, seed)
        first = self._open()
        self.gauges = Gauges(story, self.machine, first.state, trust_jericho and self.machine.known)
        self.opening = Moment(first.state, self._observe(None, first, done=False))

    def play(self, moment: Moment, command: str) -> Moment | Refusal:
        """`command` has been through `commands.clean`, and the story is not over."""
        if len(command) > SHORT_LINE and len(command) > (
            limit := self.machine.line_limit(moment.state)
        ):
            return Refusal(f"That command is too long: this story takes {limit} characters.")
        step = self.machine.step(moment.state, command)
        if step.stop is Stop.HALT:
            raise Halted
        if step.stop is Stop.RESTART:
            return self._restarted(step)
        if step.stop not in (None, Stop.QUIT):
            return Refusal(REFUSALS[step.stop])
        if kind := self._confirmation(step):
            return Refusal(REFUSALS[kind])
        return Moment(step.state, self._observe(moment, step, self._is_over(step)))

    def _open(self) -> Step:
        """The opening, up to the first prompt for a command."""
        step = self.machine.opening
        pages = [step.printed]
        lines = self.machine.intro_lines()
        for _ in range(len(lines) + MOST_PAUSES):
            if step.stop or not (lines or step.state.awaits_key):
                break
            line = lines.pop(0) if lines else " "
            if line and not step.state.awaits_key:
                pages.append(f"> {line}")
            step = self.machine.step(step.state, line)
            pages.append(step.printed)
        if step.stop:
            raise BadGame("The story does not start", "It stops before it asks for a command.")
        return replace(step, printed=PAUSE.sub("", "\n\n".join(map(tidy, pages))))

    def _restarted(self, step: Step) -> Moment:
        """The story has begun again of its own accord."""
        first = self.opening.observation
        text = tidy(f"{tidy(step.printed)}\n\n{first.text}")
        outcome = endings.announced(step.printed)
        return replace(
            self.opening, observation=replace(first, text=text, outcome=outcome, restarted=True)
        )

    def _confirmation(self, step: Step) -> str:
        """Catches a story's own words for quit and restart by the question that they lead to."""
        text = step.printed
        if step.stop or endings.announced(text):
            return ""
        if endings.asks_to_quit(text) and self._leads_to(step, "yes") is Stop.QUIT:
            return "quit"
        if endings.asks_to_restart(text) and self._leads_to(step, "yes") is Stop.RESTART:
            return "restart"
        return ""

    def _is_over(self, step: Step) -> bool:
        if step.stop is Stop.QUIT:
            return True
        if not endings.offers_restart(step.printed):
            return False
        return any(self._leads_to(step, line) is Stop.RESTART for line in ("restart", "yes"))

    def _leads_to(self, step: Step, line: str) -> Stop | None:
        return self.machine.step(step.state, line).stop

    def _observe(self, before: Moment | None, step: Step, done: bool) -> Observation:
        return self.gauges.observe(before, step, done)
