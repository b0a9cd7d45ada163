"""The errors that Kibitz expects. Each says what happened and what to do."""


class KibitzError(Exception):
    """A failure that a user can understand: shown in a dialog or on standard error."""

    exit_status = 1

    def __init__(self, title: str, message: str) -> None:
        super().__init__(f"{title}: {message}")
        self.title = title
        self.message = message


class BadInput(KibitzError):
    """Something that the user gave is wrong: a flag, a name or a file."""

    exit_status = 2


class StorageError(KibitzError):
    """The disk refused a read or a write. What was stored before is intact."""
