import io
import sys
from argparse import Namespace
from pathlib import Path

from kibitz.app.settings import Settings
from kibitz.saves.export.formats import FORMATS, export, export_to
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> None:
    path = Path(arguments.output) if arguments.output not in (None, "-") else None
    ending = path.suffix[1:].lower() if path else ""
    form = arguments.format or (ending if ending in FORMATS else "md")
    with Save.read(find_save(settings.saves, arguments.save)) as save:
        branch = save.timeline.branches.named(arguments.branch)
        if path:
            export_to(path, save, branch, form, "" if arguments.force else "Pass --force")
            return
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        sys.stdout.write(export(save, branch, form))
