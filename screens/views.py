"""The panes of each kind of game, listed by name and imported when it is played."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Protocol, runtime_checkable

from textual.message import Message
from textual.widget import Widget

from kibitz.agents.kinds import played_as
from kibitz.agents.memory.amendment import Amendment
from kibitz.games.protocol import GameInfo, Observation
from kibitz.saves.state import State
from kibitz.saves.turn import Remark, Turn

MIND = "Mind"
VIEWS = {
    "adventure": "kibitz.screens.adventure.transcript:Transcript",
    "starcraft": "kibitz.screens.starcraft.view:MatchView",
    "levels": "kibitz.screens.levels.view:LevelView",
    "village": "kibitz.screens.village.view:VillageView",
    "any": "kibitz.screens.adventure.transcript:Transcript",
}
STATE_PANES = {
    "adventure": {
        "Map": "kibitz.screens.adventure.map.pane:MapPane",
        "Plan": "kibitz.screens.adventure.plan:PlanPane",
    }
}
"""By their titles. Every kind has the Mind too; the keys reach those named Map and Plan."""


class View(Protocol):
    """A widget that also has these methods."""

    def show_turns(self, turns: Sequence[Turn]) -> None:
        """Show the moment after the last of these."""

    def add_turn(self, turn: Turn) -> None: ...

    def add_remark(self, remark: Remark) -> None:
        """One made since the last turn. It comes again with the next turn."""


@runtime_checkable
class LiveView(Protocol):
    """The view of a game that moves on its own."""

    def show_live(self, observation: Observation) -> None: ...


@runtime_checkable
class EditableView(Protocol):
    """A view that a person works in directly. Its `#view` gets the focus in a takeover."""

    def set_editing(self, on: bool) -> None: ...


@dataclass
class Typed(Message):
    """A view's way to play a person's turn."""

    text: str
    in_passing: bool = False


@dataclass
class Amended(Message):
    change: Amendment


class StatePane(Protocol):
    """A widget that shows something of the agent's state. It is told only while it is seen."""

    def show_state(self, state: State) -> None: ...


def make_view(kind: str, game: GameInfo) -> Widget:
    view: Widget = resolve_name(VIEWS[played_as(kind)])(game)
    return view


def make_state_panes(kind: str) -> dict[str, Widget]:
    paths = STATE_PANES.get(kind, {}) | {MIND: "kibitz.screens.mind.pane:MindPane"}
    return {title: resolve_name(path)() for title, path in paths.items()}
