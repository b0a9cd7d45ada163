"""Keeping a save in step with the files that a person may edit while it is played."""

from collections.abc import Callable, Iterator

from kibitz.agents.memory.mind import minds_in
from kibitz.agents.playbook.reading import read_playbook
from kibitz.agents.runner import events
from kibitz.agents.runner.loading import PLAYBOOK
from kibitz.agents.runner.mind_files import MindFiles
from kibitz.agents.runner.opening import SEEN, digest, playbook_files
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.core.errors import BadInput, KibitzError
from kibitz.saves.textfile import Signature, being_written, signature, write_text


class FileWatch:
    """A file that cannot be read or written is reported once and left alone: the save has all."""

    def __init__(self, play: Playthrough, emit: Callable[[events.Event], None]) -> None:
        self._play = play
        self._emit = emit
        self._reported: set[str] = set()
        self._playbooks = playbook_files(play.save)
        self._signatures: dict[str, Signature] = {}
        self._minds = MindFiles(play)
        self._written: int | None = None

    def catch_up(self) -> bool:
        """Whether an edit came in."""
        play, notebook = self._play, self._play.notebook
        before = self._contents()
        problems: list[KibitzError] = [*self._take_playbook_edits(), *self._minds.catch_up()]
        if notebook.touched():
            with play.between_turns():
                problems += notebook.take_outside_edits()
        try:
            notebook.publish(play.save.name)
            self._write_playbook()
        except KibitzError as problem:
            problems.append(problem)
        for found in problems:
            if str(found) not in self._reported:
                self._emit(events.Refused(found))
        self._reported = {str(found) for found in problems}
        return before != self._contents()

    def _contents(self) -> tuple[object, ...]:
        state = self._play.state
        memories = (mind.memory for mind in minds_in(state))
        return self._play.notebook.version.id, state.get(PLAYBOOK), *memories

    def _take_playbook_edits(self) -> Iterator[BadInput]:
        store = self._play.save.store
        for which, path in self._playbooks.items():
            found = signature(path)
            if found == self._signatures.get(which) or being_written(found):
                continue
            self._signatures[which] = found
            if found is None or not path.is_file():
                continue
            try:
                text = read_playbook(path)
                if digest(text) != store.meta(f"{SEEN}_{which}"):
                    self._play.set_playbook(text, str(path))
                    store.set_meta(f"{SEEN}_{which}", digest(text))
                    if which == "own":
                        self._written = self._play.state.get(PLAYBOOK)
            except BadInput as problem:
                # The broken text stays in its file, to be mended, until the playbook next changes.
                self._written = self._written or self._play.state.get(PLAYBOOK)
                yield BadInput(problem.title, f"{problem.message}\nThe last good one stays in use.")

    def _write_playbook(self) -> None:
        store, text_id = self._play.save.store, self._play.state.get(PLAYBOOK)
        if text_id == self._written:
            return
        path, text = self._playbooks["own"], store.text(text_id)
        if self._signatures.get("own") is None or digest(text) != store.meta(f"{SEEN}_own"):
            if not write_text(path, text, lambda: signature(path) != self._signatures.get("own")):
                return
            self._signatures["own"] = signature(path)
            store.set_meta(f"{SEEN}_own", digest(text))
        self._written = text_id
