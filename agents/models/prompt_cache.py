"""How much of a prompt the server can have cached. Ollama does not say, so it is worked out."""

from os.path import commonprefix

from kibitz.saves.turn import Call, Message


def _shared_start(earlier: tuple[Message, ...], later: tuple[Message, ...]) -> int:
    """The characters with which `later` repeats the start of `earlier`."""
    shared = 0
    for old, new in zip(earlier, later, strict=False):
        if old.role != new.role:
            break
        if old.content != new.content:
            return shared + len(commonprefix([old.content, new.content]))  # noqa: RUF071
        shared += len(new.content)
    return shared


def repeated_share(earlier: Call, later: Call) -> float:
    whole = sum(len(message.content) for message in later.messages)
    return _shared_start(earlier.messages, later.messages) / max(whole, 1)


class CacheMeter:
    def __init__(self) -> None:
        self._last: Call | None = None

    def share(self, call: Call) -> float:
        last, self._last = self._last, call
        if last is None or last.model != call.model:
            return 0.0
        return repeated_share(last, call)
