"""Today's options, memory and playbook for a case's moment. Nothing of a save is changed."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from kibitz.agents.kinds import shipped_playbooks
from kibitz.agents.playbook.reading import read_playbook
from kibitz.agents.runner.continuing import setup_after
from kibitz.agents.runner.opening import SEEN, digest, playbook_files
from kibitz.agents.runner.plan import Setup
from kibitz.app.settings import Settings
from kibitz.core.errors import KibitzError
from kibitz.saves.memory.file import MemoryFile
from kibitz.saves.memory.shared import GameMemory
from kibitz.saves.memory.text import Memory
from kibitz.saves.save import Save
from kibitz.screens.results.cases import Case


def setup_today(case: Case, kept: Save, settings: Settings) -> Setup:
    """`kept` is the case's own copy. It stands in for a save that has been deleted."""
    then = setup_after(kept, kept.timeline.branches.get(case.branch), case.turn)
    with _origin(case, kept) as origin:
        branch = origin.timeline.branches.current()
        now = setup_after(origin, branch, branch.head)
        playbook = _edited_playbook(origin) or now.playbook
        memory, learned = now.memory, {*then.learned, *now.learned}
        if (folder := settings.memories / kept.about("game")["key"]).is_dir():
            with closing(GameMemory(folder)) as shared:
                newest = next((each.memory for each in shared.versions.newest(1)), Memory())
                memory = shared.file.with_edits(newest) if shared.file.path.exists() else Memory()
                learned |= shared.versions.agents_lines()
        memory = MemoryFile(origin.memory_path, origin.store).with_edits(memory)
    if playbook == then.playbook and case.shipped in shipped_playbooks():
        playbook = read_playbook(shipped_playbooks()[case.shipped])
    options = replace(now.options, model=settings.options.model or now.options.model)
    return Setup(options, playbook, replace(memory, run=then.memory.run), tuple(sorted(learned)))


def _origin(case: Case, kept: Save) -> Save:
    """Another save may have taken its name."""
    began = "SELECT created FROM turns ORDER BY id LIMIT 1"
    with suppress(KibitzError), Save.read(Path(case.save)) as origin:
        if origin.store.one(began)[0] == kept.store.one(began)[0]:
            return Save.read(origin.path)
    return Save.read(kept.path)


def _edited_playbook(save: Save) -> str:
    """What resuming the save would read from its files."""
    files = playbook_files(save)
    texts = {which: read_playbook(path) for which, path in files.items() if path.is_file()}
    edited = [t for which, t in texts.items() if digest(t) != save.store.meta(f"{SEEN}_{which}")]
    return edited[-1] if edited else ""
