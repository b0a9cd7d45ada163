"""The main pane of each kind of game, listed by name and imported when it is played."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol

from textual.widget import Widget

from kibitz.games.protocol import GameInfo
from kibitz.saves.turn import Remark, Turn

VIEWS = {"adventure": "kibitz.screens.adventure.transcript:Transcript"}


class View(Protocol):
    """A widget that also has these methods."""

    def show_turns(self, turns: Sequence[Turn]) -> None:
        """Show the moment after the last of these."""

    def add_turn(self, turn: Turn) -> None: ...

    def add_remark(self, remark: Remark) -> None:
        """One made since the last turn. It comes again with the next turn."""


def make_view(kind: str, game: GameInfo) -> Widget:
    module, name = VIEWS[kind].split(":")
    view: Widget = getattr(import_module(module), name)(game)
    return view
