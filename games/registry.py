"""The kinds of game, listed by name so that none is imported until it is played."""

from importlib import import_module

from kibitz.games.errors import BadGame
from kibitz.games.protocol import EDITION, Game, GameSpec

KINDS = {
    "adventure": "kibitz.games.adventure.game:Adventure",
    "starcraft": "kibitz.games.starcraft.game:StarCraft",
    "levels": "kibitz.games.levels.game:Workshop",
    "village": "kibitz.games.village.game:Village",
    "exec": "kibitz.games.outside.terminal:Terminal",
    "window": "kibitz.games.outside.window:Window",
    "plugin": "kibitz.games.plugins:open_plugin",
}


def open_game(spec: GameSpec) -> Game:
    """Start the game that `spec` describes. The caller closes it."""
    if spec.kind not in KINDS:
        cause = f"This Kibitz plays {', '.join(KINDS)}, not {spec.kind!r}. A newer one may."
        raise BadGame("Unknown kind of game", cause)
    if spec.edition not in range(1, EDITION + 1):
        raise BadGame("That game is from a newer Kibitz", "Upgrade Kibitz to play or verify it.")
    module, name = KINDS[spec.kind].split(":")
    game: Game = getattr(import_module(module), name)(spec)
    return game
