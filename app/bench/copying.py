"""A run's save, copied among the user's own, so that debugging it leaves the bench as it was."""

import re
from itertools import count
from pathlib import Path

from kibitz.saves.save import SUFFIX, Save, set_leftovers_aside
from kibitz.saves.textfile import make_folder


def copy_save(path: Path, saves: Path) -> Path:
    with Save.read(path) as save:
        spec = save.about("spec")
        stem = re.sub(r"[^\w-]", "", f"{save.about('game')['key']}-bench-seed{spec['seed']}")
        make_folder(saves)
        names = (saves / f"{stem}-{number}{SUFFIX}" for number in count(1))
        copy = next(name for name in names if not name.exists())
        set_leftovers_aside(copy)
        save.store.run("VACUUM INTO ?", [str(copy)])
    with Save.write(copy) as save:
        save.store.run("PRAGMA journal_mode = WAL")
        # What the agent learned on the bench is not for the game's own memory.
        save.store.set_meta("contributed", save.versions.newest(1)[0].id)
    return copy
