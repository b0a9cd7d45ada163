"""Reading a turn's place, score, moves, outcome and inventory from the machine."""

from kibitz.games.adventure import endings
from kibitz.games.adventure.changes import Changes
from kibitz.games.adventure.machine import Facts, Machine, Step
from kibitz.games.adventure.moment import MachineState, Moment
from kibitz.games.adventure.objects import Objects
from kibitz.games.adventure.prose import one_line, tidy
from kibitz.games.adventure.status import Tally, read_place, read_score_answer, read_status
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.survey import survey
from kibitz.games.protocol import Observation


class Gauges:
    def __init__(self, story: Story, machine: Machine, opening: MachineState, known: bool) -> None:
        self._header = story.header
        self._machine = machine
        self._known = known
        self.objects = Objects(story)
        self.survey = survey(machine, self.objects, opening)
        self.player = self.survey.player
        self.max_score = (machine.max_score if known else self.survey.tally.maximum) or None
        also = machine.puzzle_addresses if known else ()
        self.changes = Changes(machine, self.objects, opening, also)

    def observe(self, before: Moment | None, step: Step, done: bool) -> Observation:
        last = before.observation if before else Observation("", moves=-1)
        text, memory = tidy(step.printed), step.state.memory
        facts = self._machine.facts(step) if self._known else None
        tally = Tally(facts.score, facts.moves) if facts else self._tally(step, done)
        score = last.score if tally.score is None else tally.score
        place = self._place(step.state) or last.place
        changed = before is not None and (
            score != last.score or self.changes.between(before.state.memory, memory)
        )
        return Observation(
            text=text,
            score=score,
            moves=last.moves + 1 if tally.moves is None else tally.moves,
            place=place,
            done=done,
            outcome=self._outcome(text, score, done, facts) if before else "",
            state={
                "room": self._room(memory, place),
                "inventory": self._inventory(memory),
                "changed": changed,
            },
        )

    def _place(self, state: MachineState) -> str:
        if self._header.version == 3:
            return one_line(self.objects.name(state.memory, self.objects.variable(state.memory, 0)))
        return read_place(state.status)

    def _tally(self, step: Step, done: bool) -> Tally:
        memory = step.state.memory
        if self._header.version == 3 and not self._header.shows_time:
            return Tally(self.objects.variable(memory, 1), self.objects.variable(memory, 2))
        # The status line may not be drawn again once the story is over.
        if done and (said := read_score_answer(step.printed[-600:])).score is not None:
            return said
        shown = read_status(step.state.status)
        if shown.score is not None or self.survey.tally.score is None or done:
            return shown
        said = read_score_answer(self._machine.step(step.state, "score").printed)
        return Tally(said.score, said.moves if shown.moves is None else shown.moves)

    def _outcome(self, text: str, score: int, done: bool, facts: Facts | None) -> str:
        announced = endings.announced(text)
        if not done:
            return "death" if announced == "death" else ""
        if facts and facts.won:
            return "victory"
        return announced or ("victory" if self.max_score and score >= self.max_score else "")

    def _room(self, memory: bytes, place: str) -> int | None:
        here = self.objects.variable(memory, 0)
        around = self.objects.ancestors(memory, self.player)
        if here in around:
            return here
        for number in around:
            if self.objects.name(memory, number) == place:
                return number
        if place and self.objects.name(memory, here) == place and self._header.version == 3:
            return here
        return around[-1] if around else None

    def _inventory(self, memory: bytes) -> list[str]:
        held = self.objects.children(memory, self.player)
        return [name for n in held if (name := one_line(self.objects.label(memory, n)))]
