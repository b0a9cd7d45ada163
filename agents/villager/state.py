"""What a character keeps in the state beside its mind, under the same address."""

from msgspec import field

from kibitz.agents.memory.mind import MINDS, Mind
from kibitz.saves.state import Model


class Agenda(Model):
    """The task in hand."""

    task: str
    due: int
    subtasks: list[str] | None = None
    """Those still to begin. None until the task has been split."""
    subtask: str = ""
    steps: list[str] = []
    """What is left of the subtask."""
    by: str = ""
    """Who chose the steps."""
    retried: bool = False
    problem: str = ""
    """Why a step failed, or no way was found."""
    searched: list[str] = []
    """The places where it has looked for the person whom the next step is to find."""
    hint: str = ""
    """Where that person said that they would be."""


class CharacterState(Model):
    persona: str = ""
    agenda: Agenda | None = None
    intended: Agenda | None = None
    intention: str = ""
    """The key of the intention that `intended` serves. It goes ahead of the agenda."""
    left_at: str = ""
    """Where it left off its own affairs for an intention."""
    routine_due: int = field(default=-1, name="routine")
    """The time of the latest entry of its routine that it took on."""
    last_done: dict[str, int] = field(default_factory=dict, name="last")
    """The time of each intent and task, and of being "at PLACE" or "with PERSON"."""
    heard_a_person: bool = False
    """The last line that was said to it was typed, and not an agent's."""
    lacks_model: bool = False


def state_of(mind: Mind) -> CharacterState:
    return mind.state.model(CharacterState, MINDS, mind.name)
