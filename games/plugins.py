"""Games and agents that other packages add, through entry points."""

from functools import cache
from typing import TYPE_CHECKING, Any

from kibitz.games.errors import BadGame
from kibitz.games.protocol import Game, GameSpec

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

KIND = "plugin"
GAMES, AGENTS = "kibitz.games", "kibitz.agents"


@cache
def installed(group: str) -> "dict[str, EntryPoint]":
    """None is imported until it is played."""
    from importlib.metadata import entry_points

    return {each.name.lower(): each for each in entry_points(group=group)}


def has_game(name: str) -> bool:
    return bool(name) and name.lower() in installed(GAMES)


def load(group: str, name: str) -> Any:
    what = group.removeprefix("kibitz.").removesuffix("s")
    if (entry := installed(group).get(name)) is None:
        raise BadGame(f"No such {what}", f"Install the package that adds the {what} {name}.")
    try:
        return entry.load()
    except Exception as error:
        raise BadGame(
            f"The {what} {name} is broken",
            f"Loading {entry.value} raised {type(error).__name__}: {error}. --debug shows where.",
        ) from error


def open_plugin(spec: GameSpec) -> Game:
    game: Game = load(GAMES, spec.source)(spec)
    return game
