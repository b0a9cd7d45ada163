"""Each character's memory file and playbook, in a folder beside the save."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kibitz.agents.memory.amending import amend
from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.mind import Mind, mind_in, minds_in
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner.opening import digest
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.core.errors import KibitzError
from kibitz.saves.memory.text import MAX_BYTES, check_size
from kibitz.saves.save import MINDS_SUFFIX
from kibitz.saves.textfile import Signature, being_written, read_text, signature, write_text
from kibitz.saves.turn import Remark

_SUFFIXES = {"memory": ".md", "playbook": ".yaml"}
_SEEN = "mind_files_seen"


def rewrite(play: Playthrough, mind: Mind, part: str, text: str, origin: str) -> None:
    """A broken text raises, and changes nothing."""
    if part == "playbook":
        parse_playbook(text, origin, play.opened.spec.kind)
    check_size(text)
    if text != mind.files[part]:
        with play.between_turns():
            setattr(mind, part, text)
            play.remark(Remark(part, f"You changed the {part} of {mind.title}."))


class MindFiles:
    def __init__(self, play: Playthrough) -> None:
        self._play = play
        self._folder = play.save.path.with_suffix(MINDS_SUFFIX)
        self._known: dict[Path, tuple[Signature, str]] = {}
        """How each file was when it was last looked at, and the mind's text then."""
        self._path = cache(self._checked_path)

    def _checked_path(self, name: str, part: str) -> Path:
        path = self._folder / (name + _SUFFIXES[part])
        if path.parent != self._folder:
            raise self._play.save.store.damaged(f"{name!r} is no character's name")
        return path

    def catch_up(self) -> Iterator[KibitzError]:
        for mind in minds_in(self._play.state):
            for part, text in mind.files.items():
                path = self._path(mind.name, part)
                found = signature(path)
                if self._known.get(path) == (found, text) or being_written(found):
                    continue
                try:
                    self._keep_in_step(mind, part, path, found)
                except KibitzError as problem:
                    yield problem
                self._known[path] = signature(path), mind.files[part]

    def _keep_in_step(self, mind: Mind, part: str, path: Path, found: Signature) -> None:
        store = self._play.save.store
        seen = store.meta(_SEEN, {})
        text = None if found is None else read_text(path, f"{part} file", MAX_BYTES)
        if text is not None and digest(text) != seen.get(path.name, digest(text)):
            rewrite(self._play, mind, part, text, str(path))
        elif text != mind.files[part] and not write_text(
            path, mind.files[part], lambda: signature(path) != found
        ):
            return
        store.set_meta(_SEEN, seen | {path.name: digest(mind.files[part])})


def change_mind(play: Playthrough, change: Amendment) -> None:
    mind = mind_in(play.state, change.mind)
    if change.key in mind.files:
        rewrite(play, mind, change.key, change.text, f"the {change.key}")
        return
    # A refusal must come before the transaction, or the runner would take it for a failed write.
    words = amend(play.state, change, play.number)
    play.remark(Remark("memory", words))
