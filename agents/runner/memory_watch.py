"""Keeping the memory files and the save in step while it is played."""

from collections.abc import Callable

from kibitz.agents.runner import events
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.saves.errors import KibitzError


class MemoryWatch:
    """A file that cannot be read or written is reported once and left alone: the save has all."""

    def __init__(self, play: Playthrough, emit: Callable[[events.Event], None]) -> None:
        self._play = play
        self._emit = emit
        self._reported: set[str] = set()

    def catch_up(self) -> None:
        play, notebook = self._play, self._play.notebook
        problems: list[KibitzError] = []
        if notebook.touched():
            with play.between_turns():
                problems += notebook.take_outside_edits()
        try:
            notebook.publish(play.save.name)
        except KibitzError as problem:
            problems.append(problem)
        for found in problems:
            if str(found) not in self._reported:
                self._emit(events.Refused(found))
        self._reported = {str(found) for found in problems}
