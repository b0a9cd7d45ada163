"""What goes wrong in a game. Each error says what happened and what to do."""


class GameError(Exception):
    """A game could not be opened or could not go on.

    Games import nothing else of Kibitz, so this is the twin of `kibitz.saves.errors.KibitzError`;
    `kibitz.agents.errors.EXPECTED` catches both.
    """

    exit_status = 1

    def __init__(self, title: str, message: str) -> None:
        super().__init__(f"{title}: {message}")
        self.title = title
        self.message = message


class BadGame(GameError):
    """The game that the user asked for is missing, damaged or of the wrong kind."""

    exit_status = 2
