"""All that a package needs in order to add a game. docs/plugins.md is the manual."""

from kibitz.games.errors import BadGame, GameError
from kibitz.games.protocol import Action, Game, GameInfo, GameSpec, Legal, Observation, Restores
from kibitz.games.simple import Refusal, SimpleGame

__all__ = [
    "Action",
    "BadGame",
    "Game",
    "GameError",
    "GameInfo",
    "GameSpec",
    "Legal",
    "Observation",
    "Refusal",
    "Restores",
    "SimpleGame",
]
