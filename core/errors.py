"""The errors that Kibitz expects. Each says what happened and what to do."""


class KibitzError(Exception):
    """The root of them all. It is shown in a dialog or on standard error."""

    exit_status = 1

    def __init__(self, title: str, message: str) -> None:
        super().__init__(f"{title}: {message}")
        self.title = title
        self.message = message


class Failure(KibitzError):
    """Of one step, which its caller deals with. `str` gives the reason alone."""

    def __init__(self, reason: str = "") -> None:
        super().__init__("Cannot go on", reason)
        self.args = (reason,)


class BadInput(KibitzError):
    """Something that the user gave is wrong: a flag, a name or a file."""

    exit_status = 2


class NoEffect(BadInput):
    def __init__(self, flag: str, why: str) -> None:
        super().__init__(f"{flag} can have no effect", f"{why[0].upper()}{why[1:].rstrip('.')}.")


class StorageError(KibitzError):
    """The disk refused a read or a write. What was stored before is intact."""
