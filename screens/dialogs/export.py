"""Exporting the branch that is on the screen."""

import re
from pathlib import Path
from typing import Any

from textual.app import App

from kibitz.core.errors import BadInput
from kibitz.saves.branches import Branch
from kibitz.saves.export.formats import FORMATS, export_to
from kibitz.saves.save import Save
from kibitz.saves.textfile import make_folder
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.form import FormDialog, Line, Tick
from kibitz.screens.services import Services


def export_dialog(app: App[Any], save: Save, branch: Branch, services: Services) -> FormDialog:
    folder = services.exports()

    async def export(given: dict[str, str]) -> None:
        path = folder / Path(given["File"]).expanduser()
        form = path.suffix[1:].lower()
        if form not in FORMATS:
            raise BadInput("Which format?", "End the name with .html, .md or .jsonl.")

        def write() -> None:
            make_folder(path.parent)
            to_replace = "" if given["Replace"] else "Tick Replace"
            with Save.read(save.path) as own:
                export_to(path, own, own.timeline.branches.get(branch.id), form, to_replace)

        try:
            await in_background(write)
        except (OSError, ValueError) as error:
            raise BadInput("Cannot export there", f"{path}: {error}.") from None
        app.notify(f"Exported to {path}", markup=False, timeout=10)

    name = re.sub(r"[^\w.-]+", "-", f"{save.name}-{branch.name}")
    explanation = f"The ending picks the format: .html, .md or .jsonl. A bare name goes in {folder}"
    fields: list[Line | Tick] = [
        Line("File", f"{name}.html"),
        Tick("Replace", "the file, if it exists"),
    ]
    return FormDialog("Export", explanation, fields, export)
