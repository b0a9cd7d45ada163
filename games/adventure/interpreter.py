"""Playing turns: from a moment and a command to the next moment. It runs in the child process."""

from dataclasses import replace

from kibitz.core.errors import Failure
from kibitz.games.adventure import endings
from kibitz.games.adventure.commands import REFUSALS
from kibitz.games.adventure.machine import Machine, Step
from kibitz.games.adventure.opcode_hooks import Stop
from kibitz.games.adventure.prose import asks_for_enter, join_pages
from kibitz.games.adventure.snapshots import Moment
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.turn_reader import TurnReader
from kibitz.games.errors import BadGame
from kibitz.games.protocol import EDITION

MOST_PAUSES = 12
RESTART_ANSWERS = ("yes", "1", "2")
"""Ways to accept an offer to play again, other than the word `restart`."""
SHORT_LINE = 40
"""Every story has room for this much, which saves looking."""


class Refusal(Failure):
    """The command is not played, for this reason."""


class Halted(Failure):
    """The story did something illegal, and Frotz's own memory may have suffered."""


class Interpreter:
    def __init__(
        self, story: Story, seed: int, edition: int = EDITION, *, trust_jericho: bool = True
    ) -> None:
        """Without `trust_jericho`, a known story is read as an unknown one would be."""
        self.machine = Machine(story, seed, edition)
        self._edition = edition
        first = self._open()
        known = trust_jericho and self.machine.known
        self.reader = TurnReader(story, self.machine, first.state, known, edition)
        self.opening = Moment(first.state, self.reader.observe(None, first, done=False))

    def play(self, moment: Moment, command: str) -> Moment:
        """`command` has been through `commands.clean`, and the story is not over."""
        limit = self.machine.line_limit(moment.state) if len(command) > SHORT_LINE else SHORT_LINE
        if len(command) > limit:
            raise Refusal(f"That command is too long: this story takes {limit} characters.")
        step = self.machine.step(moment.state, command)
        if step.stop is Stop.HALT:
            raise Halted
        if step.stop is Stop.RESTART:
            return self._restarted(step)
        if step.stop not in (None, Stop.QUIT):
            raise Refusal(REFUSALS[step.stop])
        if ending := self._ending(step):
            return Moment(ending.state, self.reader.observe(moment, ending, done=True))
        after = Moment(step.state, self.reader.observe(moment, step, done=False))
        if (kind := self._confirmation(step)) and not self._is_more_than_asking(step, after):
            raise Refusal(REFUSALS[kind])
        return after

    def _open(self) -> Step:
        """The opening, up to the first prompt for a command."""
        step = self.machine.opening
        pages = [step.printed]
        lines = self.machine.intro_lines()
        for _ in range(len(lines) + MOST_PAUSES):
            if step.stop or not (lines or step.state.awaits_key or asks_for_enter(step.printed)):
                break
            line = lines.pop(0) if lines else " " if step.state.awaits_key else ""
            if line and not step.state.awaits_key:
                pages.append(f"> {line}")
            step = self.machine.step(step.state, line)
            pages.append(step.printed)
        if step.stop:
            raise BadGame("The story does not start", "It stops before it asks for a command.")
        return replace(step, printed=join_pages(pages))

    def _restarted(self, step: Step) -> Moment:
        """The story has begun again of its own accord."""
        first = self.opening.observation
        text, outcome = join_pages([step.printed, first.text]), endings.announced(step.printed)
        observation = replace(first, text=text, outcome=outcome, restarted=True)
        return Moment(self.opening.state, observation)

    def _ending(self, step: Step) -> Step | None:
        """If the story is over, its last step, past any pauses that follow its last words."""
        pages = [step.printed]
        for _ in range(MOST_PAUSES):
            if self._is_over(step):
                return replace(step, printed=join_pages(pages))
            if step.stop or not step.state.awaits_key:
                break
            step = self.machine.step(step.state, " ")
            if step.printed.strip() and not endings.announced(pages[0]):
                break
            pages.append(step.printed)
        return None

    def _is_over(self, step: Step) -> bool:
        if step.stop:
            return step.stop is Stop.QUIT
        if not endings.offers_restart(step.printed):
            return False
        answers = () if endings.asks_to_restart(step.printed) else RESTART_ANSWERS
        return any(self._leads_to(step, line) is Stop.RESTART for line in ("restart", *answers))

    def _confirmation(self, step: Step) -> str:
        """Catches a story's own words for quit and restart by the question that they lead to."""
        if endings.announced(step.printed):
            return ""
        if endings.asks_to_quit(step.printed) and self._leads_to(step, "yes") is Stop.QUIT:
            return "quit"
        if endings.asks_to_restart(step.printed) and self._leads_to(step, "yes") is Stop.RESTART:
            return "restart"
        return ""

    def _is_more_than_asking(self, step: Step, after: Moment) -> bool:
        """Whether the turn did something first, or led to an end that no answer puts off."""
        if self._edition == 1:
            return False
        return after.observation.state["changed"] or self._leads_to(step, "no") is not None

    def _leads_to(self, step: Step, line: str) -> Stop | None:
        return self.machine.step(step.state, line).stop
