"""Working memory: the last few things noticed, and what the decision units have written."""

from collections.abc import Mapping

import msgspec

from kibitz.agents.memory.forgetting import Trace
from kibitz.agents.memory.mind import Mind, plain_data

REFLECT_AT, MOST_NOTES, KEPT_IN_MIND = 10, 16, 4


class Note(msgspec.Struct, frozen=True, omit_defaults=True):
    trace: Trace
    facts: dict[str, str] = {}
    """What can be read off it, each with its words."""
    stored: bool = False
    """It has been reflected on, and stays only to keep the thread."""


class Working:
    def __init__(self, mind: Mind) -> None:
        self.mind = mind

    @property
    def notes(self) -> list[Note]:
        return msgspec.convert(self.mind.get("notes", default=[]), list[Note])

    @property
    def fresh(self) -> list[Note]:
        return [note for note in self.notes if not note.stored]

    @property
    def wants_reflection(self) -> bool:
        return len(self.fresh) >= REFLECT_AT

    @property
    def is_full(self) -> bool:
        return len(self.mind.get("notes", default=[])) >= MOST_NOTES

    def add(self, note: Note) -> None:
        self.mind.state.append(self.mind.at("notes"), plain_data(note))

    def clear(self, *, keep: int) -> None:
        last = self.notes[-keep:] if keep else []
        self.mind.state.set(
            self.mind.at("notes"), [plain_data(Note(n.trace, stored=True)) for n in last]
        )

    @property
    def slots(self) -> Mapping[str, str]:
        return self.mind.part("slots")

    def write(self, slots: Mapping[str, str]) -> None:
        for name, value in slots.items():
            self.mind.state.set(self.mind.at("slots", name), value)
