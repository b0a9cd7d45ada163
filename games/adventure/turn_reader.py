"""Reading a turn's place, score, moves and outcome from the machine."""

from dataclasses import replace
from functools import cached_property

from kibitz.core.plaintext import one_line
from kibitz.games.adventure import endings
from kibitz.games.adventure.changes import Changes
from kibitz.games.adventure.machine import Machine, Step
from kibitz.games.adventure.objects import GLOBALS, Objects
from kibitz.games.adventure.player import PlayerLocator
from kibitz.games.adventure.prose import asks_for_enter, tidy
from kibitz.games.adventure.snapshots import MachineState, Moment
from kibitz.games.adventure.status import Counters, read_place, read_score_answer, read_status
from kibitz.games.adventure.story import Story
from kibitz.games.protocol import Observation

_SCORE_OFFSET = 7
BEFORE_THE_OPENING = Observation("", moves=-1, state={"room": None})


class TurnReader:
    def __init__(
        self, story: Story, machine: Machine, opening: MachineState, known: bool, edition: int
    ) -> None:
        """When `known`, the score, the moves and the maximum are Jericho's."""
        self._header = story.header
        self._machine = machine
        self._known, self._edition = known, edition
        self.objects = Objects(story)
        self.start = start = _past_questions(machine, opening)
        """The first state at which the parser takes commands."""
        self.locator = PlayerLocator(machine, self.objects, start, self._shown_place(start))
        self._first_counters = read_score_answer(self._ask("score"))
        self.version = self._ask("version")
        self.changes = Changes(machine, self.objects, start, known)
        self.max_score = (machine.max_score if known else self._first_counters.maximum) or None

    @property
    def has_score(self) -> bool:
        """Whether the story says one when asked, or shows one, at its opening."""
        shown = read_status(self.start.status).score
        return self._known or self._first_counters.score is not None or shown is not None

    def observe(self, before: Moment | None, step: Step, done: bool) -> Observation:
        last = before.observation if before else BEFORE_THE_OPENING
        text, memory = tidy(step.printed), step.state.memory
        counters = self._counters(step, done)
        score = last.score if counters.score is None else counters.score
        place = self._shown_place(step.state)
        room, last_room = self.locator.room(memory, place), last.state["room"]
        place = place or self._heading(text, memory, room)
        changed = before is not None and (
            (score, room) != (last.score, last_room)
            or self.changes.between(before.state.memory, memory, room)
        )
        return Observation(
            text=text,
            score=score,
            moves=last.moves + 1 if counters.moves is None else counters.moves,
            place=place or (last.place if room == last_room else ""),
            done=done,
            outcome=self._outcome(step, score, done) if before else "",
            state={"room": room, "inventory": self.locator.inventory(memory), "changed": changed},
        )

    def _ask(self, command: str) -> str:
        step = self._machine.step(self.start, command)
        if not step.stop and asks_for_enter(step.printed):
            step = self._machine.step(step.state, "")
        return tidy(step.printed)

    def _shown_place(self, state: MachineState) -> str:
        if self._header.version == 3:
            return one_line(self.objects.name(state.memory, self.objects.variable(state.memory, 0)))
        return read_place(state.status)

    def _heading(self, text: str, memory: bytes, room: int | None) -> str:
        """For a story with no status line: the room's name, once the player has been told it."""
        name = self.objects.name(memory, room or 0)
        return name if name in text.splitlines() else ""

    def _counters(self, step: Step, done: bool) -> Counters:
        memory = step.state.memory
        if self._known:
            return self._machine.counters(step)
        if self._header.version == 3 and not self._header.shows_time:
            return Counters(self.objects.variable(memory, 1), self.objects.variable(memory, 2))
        # The status line may not be drawn again once the story is over.
        if done and (said := read_score_answer(step.printed[-600:])).score is not None:
            return said
        shown = read_status(step.state.status)
        # Nor is it drawn before a question of the story's own.
        is_stale = self._edition > 1 and (done or step.printed.rstrip("> \n").endswith("?"))
        if is_stale and (address := self.score_address) is not None:
            return Counters(int.from_bytes(memory[address : address + 2], signed=True), shown.moves)
        # A story that has no score at its opening may have one later.
        may_have_score = self._edition > 1 or self._first_counters.score is not None
        if shown.score is not None or not may_have_score or done:
            return shown
        said = read_score_answer(self._machine.step(step.state, "score").printed)
        return Counters(said.score, said.moves if shown.moves is None else shown.moves)

    @cached_property
    def score_address(self) -> int | None:
        """Of the global which, when it is changed, changes the score that the story reports."""
        header, start = self._header, self.start
        if header.version == 3 and not header.shows_time:
            return header.globals + 2
        score = self._first_counters.score or read_status(start.status).score or 0
        altered = (score + _SCORE_OFFSET).to_bytes(2, signed=True)
        for index in range(min(GLOBALS, (len(start.memory) - header.globals) // 2)):
            if self.objects.variable(start.memory, index) != score:
                continue
            address = header.globals + 2 * index
            memory = start.memory[:address] + altered + start.memory[address + 2 :]
            step = self._machine.step(replace(start, memory=memory), "score")
            said = read_score_answer(step.printed).score
            reported = read_status(step.state.status).score if said is None else said
            if reported == score + _SCORE_OFFSET:
                return address
        return None

    def _outcome(self, step: Step, score: int, done: bool) -> str:
        announced = endings.announced(step.printed)
        if not done:
            return "death" if announced == "death" else ""
        if self._known and self._machine.is_victory(step):
            return "victory"
        if announced or not self.max_score:
            return announced
        # A story can be won a few points short, so a high score alone says nothing.
        if score >= self.max_score:
            return "victory"
        return "defeat" if score < self.max_score / 2 else ""


def _past_questions(machine: Machine, opening: MachineState) -> MachineState:
    """Past any opening questions, such as whether the player wants instructions."""
    state = opening
    for answer in ("no", "no", "yes", "", ""):
        # A question answers two different commands alike.
        if machine.step(state, "look").printed != machine.step(state, "score").printed:
            return state
        step = machine.step(state, answer)
        if step.stop:
            break
        state = step.state
    return opening
