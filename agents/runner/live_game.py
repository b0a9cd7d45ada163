"""What a match needs of the runner: a clock that may run on its own, an end, and a replay file."""

from collections.abc import Callable
from pathlib import Path

from kibitz.agents.runner import events
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.core.errors import KibitzError
from kibitz.games.protocol import MultiActor, RealTime, Recorded
from kibitz.saves.textfile import write_text


class LiveGame:
    def __init__(self, play: Playthrough, emit: Callable[[events.Event], None]) -> None:
        self._play, self._emit = play, emit
        self._game = game = play.opened.game
        self._clock = game if isinstance(game, RealTime) else None
        self._multi_actor = game if isinstance(game, MultiActor) else None
        self._moves = -1
        self.has_ended_unseen = False
        """As of the last look: it is over, and no turn says so yet."""

    def look(self) -> bool:
        """Show how far a running game has got. Returns whether it is time for a turn."""
        self.has_ended_unseen = False
        try:
            if self._clock is None or not self._clock.let_run():
                return True
            seen = self._game.observe()
        except KibitzError:
            self._play.stale = True
            raise
        if seen.moves != self._moves:
            self._moves = seen.moves
            self._emit(events.Moved(seen))
        self.has_ended_unseen = seen.done and not self._play.head.done
        return self._clock.wants_a_turn()

    @property
    def is_anothers_move(self) -> bool:
        """Than that of the actor whom a person plays."""
        return (
            self._multi_actor is not None and self._game.observe().actor != self._multi_actor.played
        )

    @property
    def is_over(self) -> bool:
        """For good: an adventure can always start again."""
        return self._play.head.done and not (
            (legal := self._game.legal()).open_ended or legal.actions
        )

    @property
    def wants_review(self) -> bool:
        return self._play.loaded.agent.wants_review()

    async def review(self) -> None:
        await self._play.loaded.agent.review()
        self._play.hold()

    @property
    def recording(self) -> Path | None:
        """Beside the save, one for each branch."""
        if not isinstance(self._game, Recorded):
            return None
        save, branch = self._play.save.path, self._play.branch
        suffix = f".{branch.id}" * bool(branch.parent) + self._game.recording_suffix
        return save.with_name(save.stem + suffix)

    def keep_recording(self) -> None:
        """The save has the match whatever becomes of this."""
        path = self.recording
        try:
            if path and isinstance(self._game, Recorded) and (data := self._game.recording()):
                write_text(path, data)
        except KibitzError as problem:
            self._emit(events.Refused(problem))
