"""Finding text in saves: in turns, in what a model thought, and in memories."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kibitz.agents.memory.mind import minds_in
from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import one_line, straighten
from kibitz.saves.branches import Branch
from kibitz.saves.jsontext import from_json
from kibitz.saves.memory.text import added_lines
from kibitz.saves.save import SUFFIX, Save

_LEAD, _LENGTH = 30, 200

_Found = tuple[int, int, str, str]
"""A branch, a turn, which part of it, and that part's text."""


@dataclass(frozen=True)
class Hit:
    save: str
    branch: str
    turn: int
    where: str
    """`action`, `observation`, `reasoning`, `remark`, `thinking`, `memory` or `mind`."""
    text: str
    """From a little before the match."""
    path: str


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", straighten(text)).split())


def search_save(save: Save, text: str, along: Branch | None = None) -> list[Hit]:
    """One hit for a turn, on the branch that played it. With `along`, only that branch's turns."""
    if not (sought := _tidy(text).casefold()):
        raise BadInput("Nothing to search for", "The text is empty.")
    longest = max(sought.replace("'", " ").replace('"', " ").split(), key=len, default="")

    def holds(said: str) -> bool:
        is_plain = said.isascii()  # Nearly all is, and can be ruled out at once.
        return (not is_plain or longest in said.lower()) and sought in _tidy(said).casefold()

    branches = save.timeline.branches
    names = {branch.id: branch.name for branch in branches.all()}
    spans = {owner: last for owner, _, last in branches.spans(along)} if along else {}
    hits: dict[tuple[int, int], Hit] = {}
    with save.store.decoding():
        for find in (_in_turns, _in_thoughts, _in_memory, _in_minds):
            for owner, number, where, said in find(save, holds):
                is_along = not along or owner == along.id or number <= spans.get(owner, -1)
                if is_along and (owner, number) not in hits:
                    around = _around(said, sought)
                    hit = Hit(save.name, names[owner], number, where, around, str(save.path))
                    hits[owner, number] = hit
    return [hits[key] for key in sorted(hits, key=lambda key: key[1] if along else key)]


def search_saves(folder: Path, text: str, skip: Callable[[KibitzError], None]) -> Iterator[Hit]:
    """The save last written first. `skip` hears of one that cannot be read."""
    if not _tidy(text):
        raise BadInput("Nothing to search for", "The text is empty.")
    files = (path for path in folder.glob(f"*{SUFFIX}") if path.is_file())
    for path in sorted(files, key=lambda path: -path.stat().st_mtime):
        try:
            with Save.read(path) as save:
                hits = search_save(save, text)
        except KibitzError as problem:
            skip(problem)
        else:
            yield from hits


def _around(said: str, sought: str) -> str:
    line = _tidy(said)
    start = max(0, line.casefold().find(sought) - _LEAD)
    return "…" * bool(start) + one_line(line[start:], _LENGTH)


def _in_turns(save: Save, holds: Callable[[str], bool]) -> Iterator[_Found]:
    sql = """
        SELECT branch, number, action, observation, reasoning, json_extract(details, '$.remarks')
        FROM turns ORDER BY id
        """
    for owner, number, *texts, remarks in save.store.run(sql):
        parts = [*zip(("action", "observation", "reasoning"), texts, strict=True)]
        parts += (("remark", each["text"]) for each in from_json(remarks))
        yield from ((owner, number, where, said) for where, said in parts if holds(said))


def _in_thoughts(save: Save, holds: Callable[[str], bool]) -> Iterator[_Found]:
    sql = """
        SELECT branch, number, body FROM calls JOIN turns USING (branch, number)
        JOIN texts ON texts.id = thinking WHERE length(body) > 0
        """
    for owner, number, body in save.store.run(sql):
        if holds(said := save.store.unpack_text(body)):
            yield owner, number, "thinking", said


def _in_memory(save: Save, holds: Callable[[str], bool]) -> Iterator[_Found]:
    """A line is found at the first turn that shows it, or at the last, if none does yet."""
    turns = save.store.run("SELECT memory, branch, number, min(id) FROM turns GROUP BY memory")
    shown = {each.memory: (each.id, each.head) for each in save.timeline.branches.all()}
    shown |= {version: (owner, number) for version, owner, number, _ in turns}
    versions = save.versions.newest(2**62)
    for version in versions:  # One that no turn ended with is shown by the next.
        if version.id in shown and version.parent:
            shown.setdefault(version.parent, shown[version.id])
    for version in versions[::-1]:
        if version.id in shown and holds(version.memory.markdown()):
            added = added_lines(save.versions.before(version), version.memory)
            lines = (line for line in version.memory.markdown().split("\n") if line in added)
            yield from ((*shown[version.id], "memory", line) for line in lines if holds(line))


def _in_minds(save: Save, holds: Callable[[str], bool]) -> Iterator[_Found]:
    """As they are at the end of the current branch. A record is found at its first turn."""
    branches = save.timeline.branches
    spans = branches.spans(branch := branches.current())
    for mind in minds_in(save.timeline.state(branch)):
        records = (*mind.episodes.values(), *mind.facts.values())
        texts = [(min(each.sources, default=branch.head), each.text) for each in records]
        texts += ((branch.head, line) for line in (mind.memory or "").split("\n"))
        for turn, said in texts:
            if holds(said) and not said.startswith("## "):
                number = min(turn, branch.head)
                owner = next(owner for owner, _, last in spans if number <= last)
                yield owner, number, "mind", f"{mind.title}: {said}"
