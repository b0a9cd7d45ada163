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


class CharacterState(Model):
    persona: str = ""
    agenda: Agenda | None = None
    routine_due: int = field(default=-1, name="routine")
    """The time of the latest entry of its routine that it took on."""
    last_done: dict[str, int] = field(default_factory=dict, name="last")
    """The time of each intent and task, and of being "at PLACE" or "with PERSON"."""
    lacks_model: bool = False


def state_of(mind: Mind) -> CharacterState:
    return mind.state.model(CharacterState, MINDS, mind.name)
