"""The long-term memory of an agent that plays alone. A turn counts as a minute of game time."""

from collections.abc import Iterable

from kibitz.agents.memory.atoms import Atom, term_for
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.mind import AGENT, MINDS, Note, mind_in
from kibitz.agents.memory.reflection import reflect
from kibitz.agents.memory.retrieval import Retrieved, Retriever
from kibitz.agents.protocol import Runtime
from kibitz.core.plaintext import one_line
from kibitz.saves.state import Model
from kibitz.saves.totals import Totals

_LONGEST = 240
_STILL_IN_MIND = 6
"""Turns. The prompt has these already."""


class _Reminders(Model):
    told: dict[str, int] = {}
    """The turn at which each was last put into the prompt."""


class LongTermMemory:
    """It is always kept. It reaches the prompt only with the option `recall`."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._mind = runtime, mind_in(runtime.state)
        self._retriever = Retriever(runtime, self._mind)
        self._reminders = runtime.state.model(_Reminders, MINDS, AGENT)

    def _tick(self) -> None:
        self._mind.shared.clock = round(Totals.of(self._runtime.state).turns / 60, 3)

    def notice(
        self,
        turn: int,
        text: str,
        importance: float,
        scene: str = "",
        facts: Iterable[tuple[str, ...]] = (),
    ) -> None:
        """A fact is its predicate and its arguments, in any words."""
        self._tick()
        atoms = [Atom(name, tuple(map(term_for, rest))) for name, *rest in facts]
        text = one_line(text, _LONGEST)
        record = Record(text, self._mind.now, importance, [turn], scene=scene, when=f"Turn {turn}")
        stated = {str(atom): atom.in_words() for atom in atoms if all(atom.arguments)}
        self._mind.notes.append(Note(record, stated))
        if self._mind.wants_reflection or importance >= 0.8:
            reflect(self._mind, keep=0)

    async def recall(self, turn: int, *questions: str) -> list[tuple[str, str]]:
        """Lines for the prompt, each with why. Nothing is told twice running."""
        if not self._runtime.options.recall:
            return []
        self._tick()
        found = await self._retriever.recall(
            [one_line(each, 300) for each in questions], episodes=4, facts=2
        )
        told = self._reminders.told
        lately = {key: at for key, at in told.items() if 0 < turn - at <= 2 * _STILL_IN_MIND}
        fresh = [each for each in found if each.key not in lately and self._is_old(each, turn)][:3]
        self._reminders.told = lately | {each.key: turn for each in fresh}
        self._retriever.strengthen(turn, fresh)
        return [(f"You remember: {each.text}", each.why) for each in fresh]

    def _is_old(self, found: Retrieved, turn: int) -> bool:
        """It has no rules, so whatever is found has a record."""
        sources = self._mind.records(found.part)[found.key].sources
        return turn - max(sources, default=0) >= _STILL_IN_MIND
