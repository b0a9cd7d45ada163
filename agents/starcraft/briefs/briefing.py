"""The briefs of a match: each hint, and each of a person's notes in the memory."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from kibitz.agents.orders.notes import persons_notes
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.playbook.outline import Edit, changes
from kibitz.agents.protocol import BRIEF, RULE, UNDO, Runtime
from kibitz.agents.starcraft.briefs.checking import LONGEST
from kibitz.agents.starcraft.briefs.edits import briefed
from kibitz.agents.starcraft.briefs.fighting import states_that
from kibitz.agents.starcraft.briefs.guards import guard_for
from kibitz.agents.starcraft.briefs.reading import Part, read_brief
from kibitz.core.plaintext import one_line
from kibitz.games.starcraft.report import Report
from kibitz.saves.state import Model, State
from kibitz.saves.turn import Remark, Transition

_MOST_NOTES = 30


class Brief(Model):
    text: str
    is_hint: bool = False
    reader: str = ""
    """The model that was at hand when it was read. Empty if it is still to be read."""
    parts: list[Part] = []
    is_undone: bool = False

    @property
    def problems(self) -> list[str]:
        return [
            f'"{one_line(each.text, 60)}": {each.problem}' for each in self.parts if each.problem
        ]

    @property
    def reading(self) -> str:
        return ", ".join(term.words for part in self.parts for term in part.terms)


class Briefs(Model):
    all: list[Brief] = []
    """The memory's come first, so that a hint overrules them."""

    @classmethod
    def of(cls, state: State) -> "Briefs":
        return state.model(cls, "briefs")


def _with(playbook: Playbook, briefs: list[Brief]) -> Playbook:
    standing = [each for each in briefs if each.reading and not each.is_undone]
    said = [[term for part in brief.parts for term in part.terms] for brief in standing]
    return briefed(
        playbook, said, [f"You are told: {one_line(each.text, 300)}" for each in standing]
    )


def amend(playbook: Playbook, state: State) -> tuple[Playbook, tuple[Edit, ...]]:
    """The playbook that is played, and what each brief has done to it."""
    briefs = Briefs.of(state).all
    books = [_with(playbook, briefs[:count]) for count in range(len(briefs) + 1)]
    edits = (
        Edit(each.text, each.reading, changes(before, after), tuple(each.problems), each.is_undone)
        for each, before, after in zip(briefs, books, books[1:], strict=False)
        if each.reader
    )
    return books[-1], tuple(edits)


def summarised(state: State) -> Iterator[dict[str, object]]:
    for brief in Briefs.of(state).all:
        read = [(part.by_model, term.words) for part in brief.parts for term in part.terms]
        yield {
            "text": brief.text,
            "terms": [words for _, words in read],
            "read_by_model": [words for by_model, words in read if by_model],
            "not_followed": brief.problems,
            "undone": brief.is_undone,
        }


class Briefing:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._briefs = runtime, Briefs.of(runtime.state)

    def _notes(self) -> list[str]:
        notebook = self._runtime.notebook
        return persons_notes(notebook.memory, notebook.agents_lines)[:_MOST_NOTES]

    def _is_unread(self, brief: Brief) -> bool:
        """Another model gets its own try at what the last one made nothing of."""
        options = self._runtime.options
        is_other = options.has_model and brief.reader != options.model
        return not brief.reader or (is_other and not brief.reading)

    @property
    def is_behind(self) -> bool:
        known = [each.text for each in self._briefs.all if not each.is_hint]
        return known != self._notes() or any(map(self._is_unread, self._briefs.all))

    @property
    def unfollowed(self) -> list[str]:
        """The newest parts of which no edit has come."""
        parts = (part for each in self._briefs.all if not each.is_undone for part in each.parts)
        return [one_line(part.text, 200) for part in parts if not part.terms][-2:]

    async def catch_up(self, report: Report) -> None:
        runtime, briefs = self._runtime, self._briefs
        old = {each.text: each for each in briefs.all if not each.is_hint}
        written = [old.pop(text) if text in old else Brief(text) for text in self._notes()]
        briefs.all = [*written, *(each for each in briefs.all if each.is_hint)]
        self._amend()
        for text in old:
            runtime.remark(Remark(BRIEF, f'No longer following "{one_line(text, 60)}".'))
        model = runtime.model if runtime.options.has_model else None
        for brief in list(filter(self._is_unread, briefs.all)):
            too_long = [Part(brief.text, problem=f"it has more than {LONGEST} characters")]
            is_short = len(brief.text) <= LONGEST
            brief.parts = await read_brief(brief.text, report, model) if is_short else too_long
            brief.reader = runtime.options.model or RULE
            self._amend()
            if brief.reading:
                runtime.remark(
                    Remark(BRIEF, f'Read "{one_line(brief.text, 60)}": {brief.reading}.')
                )
            for part in (each for each in brief.parts if each.problem):
                words = f'Read "{one_line(part.text, 60)}": not understood: {part.problem}.'
                runtime.remark(Remark(BRIEF, words))

    def hear(self, remark: Remark) -> None:
        briefs = self._briefs
        if remark.kind == "hint":
            others = [each for each in briefs.all if not each.is_hint or each.text != remark.text]
            briefs.all = [*others, Brief(remark.text, is_hint=True)]
        elif remark.kind == UNDO:
            for brief in (each for each in briefs.all if each.text == remark.text):
                brief.is_undone = not brief.is_undone
            self._amend()

    def tick_off(self, facts: Mapping[str, Any], way: Transition | None) -> None:
        """A once-only attack is done when it begins, or if the army is out by then."""
        tactics = self._runtime.tactics
        if not tactics.edits or tactics.name not in states_that(tactics.playbook, "attack"):
            return
        for part in (p for each in self._briefs.all if not each.is_undone for p in each.parts):
            for at, term in enumerate(part.terms):
                is_due = term.when and term.is_single_attack and not term.is_done
                has_begun = way and f'"{term.words}"' in way.condition
                if (
                    is_due
                    and term.when
                    and (has_begun or tactics.holds(guard_for(term.when), facts))
                ):
                    part.terms[at] = replace(term, is_done=True)
                    self._amend()
                    self._runtime.remark(Remark(BRIEF, f'"{term.words}" is carried out.'))

    def _amend(self) -> None:
        tactics = self._runtime.tactics
        tactics.play_by(*amend(tactics.written, self._runtime.state))
