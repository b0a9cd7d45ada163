"""The long-term memory of an agent that plays alone. A turn counts as a minute of game time."""

from collections.abc import Iterable

from kibitz.agents.memory.atoms import Atom, term_for
from kibitz.agents.memory.forgetting import Trace
from kibitz.agents.memory.mind import CLOCK, Mind
from kibitz.agents.memory.recollecting import Recaller
from kibitz.agents.memory.reflecting import reflect
from kibitz.agents.memory.working import Note, Working
from kibitz.agents.protocol import Seat
from kibitz.core.plaintext import one_line

_LONGEST, _RATE = 240, 0.3
_STILL_IN_MIND = 6
"""Turns. The prompt has these already."""


class Diary:
    """It is always kept. It reaches the prompt only with the option `recall`."""

    def __init__(self, seat: Seat) -> None:
        self._seat, self._mind = seat, Mind(seat.state)
        self._working, self._recaller = Working(self._mind), Recaller(seat, self._mind)

    def _tick(self) -> None:
        turns = sum(self._seat.state.get(("totals", "by"), {}).values())
        self._seat.state.set(CLOCK, round(turns / 60, 3))
        self._seat.state.set(self._mind.at("rate"), _RATE)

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
        trace = Trace(
            one_line(text, _LONGEST),
            self._mind.now,
            importance,
            [turn],
            scene=scene,
            when=f"Turn {turn}",
        )
        self._working.add(Note(trace, {str(a): a.in_words() for a in atoms if all(a.arguments)}))
        if self._working.wants_reflection or importance >= 0.8:
            reflect(self._working, keep=0)

    async def recall(self, turn: int, *questions: str) -> list[tuple[str, str]]:
        """Lines for the prompt, each with why. Nothing is told twice running."""
        if not self._seat.options.recall:
            return []
        self._tick()
        found = await self._recaller.recall(
            [one_line(each, 300) for each in questions], episodes=4, facts=2
        )
        told = self._seat.state.get(self._mind.at("told"), {})
        lately = {key: at for key, at in told.items() if 0 < turn - at <= 2 * _STILL_IN_MIND}
        fresh = [
            each
            for each in found
            if each.key not in lately
            and not (
                each.part
                and turn - max(self._mind.trace(each.part, each.key).sources, default=0)
                < _STILL_IN_MIND
            )
        ][:3]
        self._seat.state.set(self._mind.at("told"), lately | {each.key: turn for each in fresh})
        self._recaller.strengthen(turn, fresh)
        return [(f"You remember: {each.text}", each.why) for each in fresh]
