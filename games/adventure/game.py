"""A text adventure as a Game."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from kibitz.games.adventure.commands import REFUSALS, MetaCommands, clean
from kibitz.games.adventure.identity import identify
from kibitz.games.adventure.library import open_source
from kibitz.games.adventure.messages import Reply
from kibitz.games.adventure.process import GameClosed, InterpreterProcess, NoAnswer
from kibitz.games.adventure.scout.grammar import Repertoire
from kibitz.games.adventure.scout.scout import Scout
from kibitz.games.adventure.snapshots import Moment, SnapshotCodec
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Action, GameInfo, GameSpec, Legal, Observation, Restores

RESTART = Action("restart")
LONGEST_READ = 2000
"""No story takes a tenth of this, so more of a command is not worth cleaning."""


class Adventure:
    def __init__(self, spec: GameSpec) -> None:
        path, story = open_source(spec.source, spec.fingerprint)
        seed = machine_seed(spec.seed)
        self.vocabulary = Vocabulary(story)
        self.meta_commands = MetaCommands(self.vocabulary)
        self._codec = SnapshotCodec(story, seed)
        self._closed = False
        self._story, self._seed, self._edition = story, seed, spec.edition
        self._scout: Scout | None = None
        self.process = InterpreterProcess(story, seed, spec.edition)
        max_score, version, self._snapshot = self.process.start()
        self._moment = self._opening = self._codec.unpack(self._snapshot)
        identity = identify(story, path, self.observe().text, version)
        self.info = GameInfo(
            key=identity.key,
            title=identity.title,
            release=story.header.release,
            max_score=max_score,
            restores=Restores.SNAPSHOT,
            fingerprint=story.fingerprint,
        )

    def observe(self) -> Observation:
        return self._moment.observation

    def legal(self) -> Legal:
        return Legal((RESTART,)) if self.observe().done else Legal(open_ended=True)

    def act(self, actions: Sequence[Action]) -> Observation:
        if self._closed:
            raise GameClosed
        if len(actions) != 1 or actions[0].kind != "command":
            return self._refuse("An adventure takes one typed command a turn.")
        typed = actions[0].text[:LONGEST_READ]
        command = clean(typed, self.vocabulary if self._edition > 1 else None)
        if not command and actions[0].text.strip():
            return self._refuse("The story reads only plain letters, digits and punctuation.")
        kinds = self.meta_commands.kinds(command)
        if kinds == ["restart"]:
            return self._restart()
        if self.observe().done:
            return self._refuse("The story has ended. Type restart to begin again.")
        # In a menu, Q is the way out.
        is_key = self._moment.state.awaits_key and len(command) == 1
        if not is_key and (kind := next(filter(None, kinds), "")):
            return self._refuse(REFUSALS[kind])
        return self._play(command)

    def snapshot(self) -> bytes:
        return self._snapshot

    def restore(self, snapshot: bytes) -> None:
        self._moment = self._codec.unpack(snapshot)
        self._snapshot = snapshot

    def scout(self, repertoire: Repertoire) -> Scout:
        """This game's one scout. Its processes start when it is first asked something."""
        if self._closed:
            raise GameClosed
        if self._scout is None:
            self._scout = Scout(self._story, self._seed, repertoire)
        return self._scout

    def close(self) -> None:
        self._closed = True
        if self._scout:
            self._scout.close()
        self.process.stop()

    def _play(self, command: str) -> Observation:
        try:
            reply, body = self.process.play(self._snapshot, command)
        except NoAnswer as fault:
            return self._refuse(
                f"The story {fault} on that command, so it was taken back. Try another."
            )
        if reply is Reply.REFUSED:
            return self._refuse(body.decode())
        self.restore(body)
        return self.observe()

    def _restart(self) -> Observation:
        observation = replace(self._opening.observation, restarted=True)
        self.restore(self._codec.pack(Moment(self._opening.state, observation)))
        return self.observe()

    def _refuse(self, reason: str) -> Observation:
        now = self.observe()
        state = {**now.state, "changed": False}
        return replace(now, text=reason, refused=True, outcome="", restarted=False, state=state)


def machine_seed(seed: int) -> int:
    """Frotz takes a C int, and reads -1 as "use the clock"."""
    if 0 <= seed < 2**31:
        return seed
    return int.from_bytes(hashlib.sha256(hex(seed).encode()).digest()[:4]) >> 1
