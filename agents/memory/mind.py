"""What lies behind memory.md: one agent's episodes, facts, skills and working memory.

It is all in the agent's state, so it rewinds and branches with the timeline.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.forgetting import Trace, blurred
from kibitz.saves.state import Address, State

MINDS, CLOCK, CAST, WORDING = "minds", ("clock",), ("cast",), ("wording",)
EPISODES, FACTS, SKILLS = "episodes", "facts", "skills"
AGENT = "agent"
"""The name of the mind in a game that has one player."""
USUAL_RATE = 0.3
_ONE_VALUE = ("at",)
"""Of these predicates, a new fact replaces the old one about the same subject."""


def plain_data(record: msgspec.Struct) -> Any:
    return msgspec.to_builtins(record)


class Mind:
    def __init__(self, state: State, name: str = AGENT) -> None:
        self.state, self.name = state, name

    def at(self, *keys: str) -> Address:
        return (MINDS, self.name, *keys)

    def get(self, *keys: str, default: Any = None) -> Any:
        return self.state.get(self.at(*keys), default)

    def part(self, name: str) -> Mapping[str, Any]:
        found: Mapping[str, Any] = self.get(name, default={})
        return found

    @property
    def title(self) -> str:
        return str(self.get("title", default="The agent"))

    @property
    def rate(self) -> float:
        """How fast it forgets: ψ."""
        return float(self.get("rate", default=USUAL_RATE))

    @property
    def now(self) -> float:
        return float(self.state.get(CLOCK, 0))

    def trace(self, part: str, key: str) -> Trace:
        return msgspec.convert(self.part(part)[key], Trace)

    def traces(self, part: str) -> dict[str, Trace]:
        return msgspec.convert(self.part(part), dict[str, Trace])

    def in_reach(self, part: str) -> dict[str, Trace]:
        now, rate = self.now, self.rate
        return {key: each for key, each in self.traces(part).items() if each.is_in_reach(now, rate)}

    def put(self, part: str, key: str, trace: Trace) -> None:
        self.state.set(self.at(part, key), plain_data(trace))

    def keep(self, episode: Trace) -> str:
        """Episodes are numbered from 1, and no number is used twice."""
        self.state.add(self.at("kept"))
        self.put(EPISODES, key := str(self.get("kept")), episode)
        return key

    def believe(self, atom: Atom, fact: Trace) -> None:
        """To learn again what it knows is to retrieve it."""
        known = self.part(FACTS)
        if str(atom) in known:
            old = self.trace(FACTS, str(atom))
            renewed = {
                "retrieved": fact.time,
                "lost": 0,
                "sources": [*old.sources, *fact.sources][-5:],
            }
            self.put(FACTS, str(atom), msgspec.structs.replace(old, **renewed))
            return
        if atom.name in _ONE_VALUE:
            start = f"{atom.name}({atom.arguments[0]},"
            for key in [
                key for key in known if key.startswith(start) and not known[key].get("pinned")
            ]:
                self.state.delete(self.at(FACTS, key))
        self.put(FACTS, str(atom), fact)

    def beliefs(self) -> list[Atom]:
        """For logic. A fact that has lost a detail is no longer one to reason from."""
        now, rate = self.now, self.rate
        sharp = (
            key for key, each in self.in_reach(FACTS).items() if not each.details_lost(now, rate)
        )
        return [parse_atom(key) for key in sharp]

    def retrieve(self, part: str, key: str) -> None:
        old = self.trace(part, key)
        if not old.pinned and old.retrieved != self.now:
            lost, count = old.details_lost(self.now, self.rate), old.retrievals + 1
            self.put(
                part,
                key,
                msgspec.structs.replace(old, retrieved=self.now, retrievals=count, lost=lost),
            )

    def blurred(self, trace: Trace, text: str) -> str:
        cast: Mapping[str, Sequence[str]] = self.state.get(CAST, {})
        others = [name for name in cast.get("people", ()) if name.lower() != self.title.lower()]
        return blurred(
            text, trace.details_lost(self.now, self.rate), others, cast.get("places", ())
        )

    def as_remembered(self, trace: Trace) -> str:
        said = self.blurred(trace, in_full(trace))
        return f"{trace.when}: {said}" if trace.when else said


def in_full(trace: Trace) -> str:
    return f'{trace.who} said: "{trace.text}"' if trace.who else trace.text


def minds_in(state: State) -> list[Mind]:
    return [Mind(state, name) for name in state.get((MINDS,), {})]
