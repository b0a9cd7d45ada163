"""What goes wrong in a game. Each error says what happened and what to do."""

from kibitz.core.errors import KibitzError


class GameError(KibitzError):
    """A game could not be opened or could not go on."""


class BadGame(GameError):
    """The game that the user asked for is missing, damaged or of the wrong kind."""

    exit_status = 2
