"""The errors that reach a user as a message rather than as a traceback."""

from kibitz.games.errors import GameError
from kibitz.saves.errors import KibitzError

Problem = KibitzError | GameError
EXPECTED = (KibitzError, GameError)
