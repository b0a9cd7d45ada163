"""The solvers' hot loops, in C. They only search: the rules in `domains` replay what they find."""

from kibitz.games.errors import GameError

try:
    from kibitz.games.levels.native._solvers import longest, mario, route, runner, sokoban
except ImportError:
    raise GameError(
        "The level solvers are not built",
        "They are compiled when Kibitz is installed. Install a C compiler and Python's headers "
        "(python3-dev on Debian), then Kibitz again.",
    ) from None

__all__ = ["longest", "mario", "route", "runner", "sokoban"]
