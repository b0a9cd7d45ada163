"""The workshop's dialogs: a new design, new terms for it, and a file for the level."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from textual.app import App

from kibitz.core.errors import BadInput
from kibitz.games.levels.commission import (
    ANNEALING,
    GREEDY,
    parse_changes,
    parse_targets,
    parse_tolerance,
    targets_in_words,
)
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.files.formats import format_for, written
from kibitz.games.levels.files.lines import Level
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.sheet import Sheet
from kibitz.saves.textfile import check_target, write_out
from kibitz.screens.dialogs.dialog import ChooseDialog
from kibitz.screens.dialogs.form import FormDialog, Line, Tick
from kibitz.screens.ink import MUTED, ink

_ANNEAL = "Sometimes keep an edit that makes it worse"


def _meanings(domain: Domain) -> str:
    return " ".join(f"{name}: {meaning}." for name, meaning in domain.targets.items())


def choose_design(app: App[Any], start: Callable[[dict[str, Any]], None]) -> None:
    domains = list(DOMAINS.values())

    def chosen(at: int | None) -> None:
        if at is not None:
            app.push_screen(_design_dialog(domains[at], start))

    choices = [
        ink(f"{each.name:<11}", "bold") + ink(", ".join(each.targets), MUTED) for each in domains
    ]
    app.push_screen(ChooseDialog("What kind of level?", choices), chosen)


def _design_dialog(domain: Domain, start: Callable[[dict[str, Any]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        names = {"brief": "Brief", "size": "Size", "start": "From"}
        asked = {flag: given[label] for flag, label in names.items() if given[label]}
        accept = ANNEALING if given["Anneal"] else GREEDY
        start({"domain": domain.name, "targets": [given["Targets"]], "accept": accept, **asked})

    fields: list[Line | Tick] = [
        Line("Targets", targets_in_words(domain.usual_targets(*domain.size))),
        Line("Brief", placeholder="optional: what it should be like, in your words"),
        Line("Size", placeholder="{}x{}".format(*domain.size)),
        Line("From", placeholder="optional: a level file to start from"),
        Tick("Anneal", _ANNEAL),
    ]
    return FormDialog(f"A {domain.name} level", _meanings(domain), fields, take)


def terms_dialog(sheet: Sheet, send: Callable[[str], None]) -> FormDialog:
    old, grid = sheet.commission, sheet.draft.grid

    def take(given: dict[str, str]) -> None:
        new = replace(
            old,
            targets=parse_targets([given["Targets"]]),
            brief=given["Brief"],
            tolerance=parse_tolerance(given["Tolerance"]),
            changes=parse_changes(given["Changes"], len(grid.tiles)),
            acceptance=ANNEALING if given["Anneal"] else GREEDY,
        ).checked(grid.width, grid.height)
        dropping = "none " * (not old.targets.keys() <= new.targets.keys())
        commands = {
            "targets": f"target {dropping}{targets_in_words(new.targets)}",
            "tolerance": f"tolerance {new.tolerance:g}",
            "changes": f"changes {'none' if new.changes is None else new.changes}",
            "acceptance": f"accept {new.acceptance}",
            "brief": f"brief {new.brief}",
        }
        if changed := [
            text for key, text in commands.items() if getattr(new, key) != getattr(old, key)
        ]:
            send("; ".join(changed))

    fields: list[Line | Tick] = [
        Line(
            "Targets",
            targets_in_words(old.targets),
            "such as " + "=9 ".join([*old.rules.targets, ""]),
        ),
        Line("Brief", old.brief, "what it should be like, in your words"),
        Line("Tolerance", f"{old.tolerance:g}%"),
        Line(
            "Changes", "" if old.changes is None else str(old.changes), "the most tiles to change"
        ),
        Tick("Anneal", _ANNEAL, old.acceptance == ANNEALING),
    ]
    return FormDialog("Targets and brief", _meanings(old.rules), fields, take)


def file_dialog(app: App[Any], domain: Domain, grid: Grid, folder: Path, name: str) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        try:
            path = folder / Path(given["File"]).expanduser()
            check_target(path, "" if given["Replace"] else "Tick Replace")
            write_out(path, written([Level(grid)], domain, format_for(domain, None, path.suffix)))
        except (OSError, ValueError, RuntimeError) as error:
            raise BadInput("Cannot export there", f"{given['File']}: {error}.") from None
        app.notify(f"Written to {path}", markup=False, timeout=10)

    endings = [".xsb", ".sok", ".slc", ".rle", ".boxoban"] if domain.name == "sokoban" else [".txt"]
    explanation = (
        f"The ending picks the format: {', '.join(endings)} or .png. A bare name goes in {folder}"
    )
    fields: list[Line | Tick] = [
        Line("File", name + endings[0]),
        Tick("Replace", "the file, if it exists"),
    ]
    return FormDialog("Write the level", explanation, fields, take)
