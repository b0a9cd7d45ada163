"""What the runner needs for each kind of game, listed by name and imported when it is played."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kibitz.agents.options import AIDS
from kibitz.agents.signs import Symptoms

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook
    from kibitz.agents.playbook.outline import Edit
    from kibitz.agents.protocol import Agent, Runtime
    from kibitz.saves.state import State
    from kibitz.saves.turn import Turn

KINDS = {
    "adventure": "kibitz.agents.adventure.kind",
    "starcraft": "kibitz.agents.starcraft.kind",
    "levels": "kibitz.agents.designer.kind",
    "village": "kibitz.agents.villager.kind",
    "any": "kibitz.agents.general.kind",
}
_PLAYED_AS = dict.fromkeys(("exec", "window", "plugin"), "any")


@dataclass(frozen=True)
class Kind:
    agents: Mapping[str, Callable[["Runtime"], "Agent"]]
    playbook: Path
    actions: tuple[str, ...]
    """The kinds of action that a playbook's `may` and `prefer` can name."""
    facts: Mapping[str, Any]
    """The names that guards can use, each with a value of its type."""
    lasting: tuple[str, ...] = ()
    """The keys of an agent's state that hold knowledge, which a rewind can keep."""
    momentary: tuple[str, ...] = ()
    """The keys that describe one moment of the game: all that the agent's own rewind takes back."""
    aids: tuple[str, ...] = AIDS
    check_action: Callable[[str], str] | None = None
    """The kind of a tree's action, or a ValueError. With None, it must be one of `actions`."""
    choices: Mapping[str, Collection[str]] = field(default_factory=dict)
    """All that a fact can be, where that is known."""
    acted_on: Mapping[str, str] = field(default_factory=dict)
    """Variables whose value is an action's object, each with its verb."""
    summarise: Callable[["Turn", "State"], Mapping[str, Any]] = lambda turn, state: {}
    """More fields for the summary of a run, from its last turn."""
    rests: Callable[["Turn"], str] = lambda turn: ""
    """Why play pauses after this turn, though it could go on."""
    as_reply: Callable[[Sequence[str]], Mapping[str, Any] | None] = lambda texts: {
        "action": texts[0]
    }
    """The fields of a model's reply that would play these actions. None if no reply can."""
    takes_orders: bool = False
    """Whether its `kibitz` agent reads notes into standing orders."""
    has_lead: bool = False
    """Whether code can play, and ask the model small questions."""
    amend: Callable[["Playbook", "State"], tuple["Playbook", tuple["Edit", ...]]] | None = None
    """If its `kibitz` agent reads notes into edits of the playbook: that playbook, and those."""
    needs_game: bool = True
    """Whether an agent looks at the game to decide, and not only at the observation."""
    symptoms: Symptoms = field(default_factory=Symptoms)
    """How `kibitz problems` reads its turns."""

    @property
    def playbooks(self) -> dict[str, Path]:
        """The shipped ones, by name."""
        return {path.stem: path for path in sorted(self.playbook.parent.glob("*.yaml"))}


def played_as(name: str) -> str:
    """The key in `KINDS` for a `GameSpec.kind`."""
    return _PLAYED_AS.get(name, name)


def kind_named(name: str) -> Kind:
    kind: Kind = import_module(KINDS[played_as(name)]).KIND
    return kind


def shipped_playbooks() -> dict[str, Path]:
    """Found with no kind imported, since one may lack what it needs on this machine."""
    return {path.stem: path for path in sorted(Path(__file__).parent.rglob("*.yaml"))}


def find_playbook(given: str) -> Path:
    """A file, or else a shipped playbook by its name."""
    path = Path(given)
    return path if os.path.isfile(path) else shipped_playbooks().get(given.lower(), path)  # noqa: PTH113
