"""Asking for a file to write, and exporting the branch that is on the screen."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kibitz.core.errors import BadInput
from kibitz.saves.branches import Branch
from kibitz.saves.export.formats import FORMATS, export_to
from kibitz.saves.save import Save
from kibitz.saves.textfile import make_folder
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.form import FormDialog, checkbox, text_field


def file_dialog(
    title: str, folder: Path, name: str, endings: list[str], write: Callable[[Path, str], str]
) -> FormDialog:
    """`write` gets the path and, unless it may replace a file, how the user can allow that.
    It returns what to tell the user."""

    async def take(given: dict[str, str]) -> None:
        try:
            path = folder / Path(given["File"]).expanduser()
            done = await in_background(
                partial(write, path, "" if given["Replace"] else "Tick Replace")
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise BadInput("Cannot export there", f"{given['File']}: {error}.") from None
        dialog.notify(done, markup=False, timeout=10)

    formats = f"{', '.join(endings[:-1])} or {endings[-1]}"
    explanation = f"The ending picks the format: {formats}. A bare name goes in {folder}"
    fields = [text_field("File", name + endings[0]), checkbox("Replace", "the file, if it exists")]
    dialog = FormDialog(title, explanation, fields, take)
    return dialog


def export_dialog(save: Save, branch: Branch, folder: Path) -> FormDialog:
    def write(path: Path, to_replace: str) -> str:
        if (form := path.suffix[1:].lower()) not in FORMATS:
            raise BadInput("Which format?", "End the name with .html, .md or .jsonl.")
        make_folder(path.parent)
        with Save.read(save.path) as own:
            export_to(path, own, own.timeline.branches.get(branch.id), form, to_replace)
        return f"Exported to {path}"

    name = re.sub(r"[^\w.-]+", "-", f"{save.name}-{branch.name}")
    return file_dialog("Export", folder, name, [".html", ".md", ".jsonl"], write)
