"""A text adventure as a Game."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from kibitz.games.adventure.commands import REFUSALS, MetaCommands, clean
from kibitz.games.adventure.identity import identify
from kibitz.games.adventure.interpreter import Refusal
from kibitz.games.adventure.library import open_source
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

    @property
    def awaits_key(self) -> bool:
        """As in a menu. A player sees this by the prompt, so it is no aid."""
        return self._moment.state.awaits_key and not self.observe().done

    def legal(self) -> Legal:
        return Legal((RESTART,)) if self.observe().done else Legal(open_ended=True)

    def act(self, actions: Sequence[Action]) -> Observation:
        if self._closed:
            raise GameClosed
        try:
            self.restore(self._play(actions))
        except Refusal as refusal:
            now = self.observe()
            state = {**now.state, "changed": False}
            return replace(
                now, text=str(refusal), refused=True, outcome="", restarted=False, state=state
            )
        return self.observe()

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
            self._scout = Scout(self.process.story, self.process.seed, repertoire)
        return self._scout

    def close(self) -> None:
        self._closed = True
        if self._scout:
            self._scout.close()
        self.process.stop()

    def _play(self, actions: Sequence[Action]) -> bytes:
        """The snapshot that the turn leads to."""
        if len(actions) != 1 or actions[0].kind != "command":
            raise Refusal("An adventure takes one typed command a turn.")
        typed = actions[0].text
        command = clean(typed[:LONGEST_READ], self.vocabulary if self.process.edition > 1 else None)
        if not command and typed.strip():
            raise Refusal("The story reads only plain letters, digits and punctuation.")
        kinds = self.meta_commands.kinds(command)
        if kinds == ["restart"]:
            observation = replace(self._opening.observation, restarted=True)
            return self._codec.pack(Moment(self._opening.state, observation))
        if self.observe().done:
            raise Refusal("The story has ended. Type restart to begin again.")
        # In a menu, Q is the way out.
        is_key = self._moment.state.awaits_key and len(command) == 1
        if not is_key and (kind := next(filter(None, kinds), "")):
            raise Refusal(REFUSALS[kind])
        try:
            return self.process.play(self._snapshot, command)
        except NoAnswer as fault:
            reason = f"The story {fault} on that command, so it was taken back. Try another."
            raise Refusal(reason) from None


def machine_seed(seed: int) -> int:
    """Frotz takes a C int, and reads -1 as "use the clock"."""
    if 0 <= seed < 2**31:
        return seed
    return int.from_bytes(hashlib.sha256(hex(seed).encode()).digest()[:4]) >> 1
