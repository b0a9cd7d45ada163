"""The workshop's dialogs: a new design, new terms for it, and a file for the level."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from textual.app import App

from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.files.formats import format_for, write_levels
from kibitz.games.levels.files.level import Level
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import meanings
from kibitz.games.levels.requirements import (
    ANNEALING,
    GREEDY,
    parse_changes,
    parse_tolerance,
)
from kibitz.games.levels.state import DesignState
from kibitz.games.levels.targets import parse_targets, targets_in_words
from kibitz.saves.textfile import check_target, write_out
from kibitz.screens.dialogs.dialog import ChooseDialog
from kibitz.screens.dialogs.export import file_dialog
from kibitz.screens.dialogs.form import FormDialog, checkbox, text_field
from kibitz.screens.text import MUTED, styled

_ANNEAL = "Sometimes keep an edit that makes it worse"


def _meanings(domain: Domain) -> str:
    own = " ".join(f"{name}: {meaning}." for name, meaning in domain.targets.items())
    return (
        f"{own} Also {', '.join(name for name in meanings(domain) if name not in domain.targets)}."
    )


def choose_design(app: App[Any], start: Callable[[dict[str, Any]], None]) -> None:
    domains = list(DOMAINS.values())

    def chosen(at: int | None) -> None:
        if at is not None:
            app.push_screen(_design_dialog(domains[at], start))

    choices = [
        styled(f"{each.name:<11}", "bold") + styled(", ".join(each.targets), MUTED)
        for each in domains
    ]
    app.push_screen(ChooseDialog("What kind of level?", choices), chosen)


def _design_dialog(domain: Domain, start: Callable[[dict[str, Any]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        names = {"brief": "Brief", "size": "Size", "start": "From"}
        asked = {flag: given[label] for flag, label in names.items() if given[label]}
        accept = ANNEALING if given["Anneal"] else GREEDY
        start({"domain": domain.name, "targets": [given["Targets"]], "accept": accept, **asked})

    fields = [
        text_field("Brief", placeholder="what it should be like, in your words"),
        text_field(
            "Targets",
            placeholder=f"with no brief: {targets_in_words(domain.usual_targets(*domain.size))}",
        ),
        text_field("Size", placeholder="{}x{}".format(*domain.size)),
        text_field("From", placeholder="optional: a level file to start from"),
        checkbox("Anneal", _ANNEAL),
    ]
    return FormDialog(f"A {domain.name} level", _meanings(domain), fields, take)


def terms_dialog(design: DesignState, send: Callable[[str], None]) -> FormDialog:
    old, grid = design.requirements, design.draft.grid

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
        changed = [text for key, text in commands.items() if getattr(new, key) != getattr(old, key)]
        if changed:
            send("; ".join(changed))

    example = f"{next(iter(old.rules.targets))}=9 walls<=30"
    changes = "" if old.changes is None else str(old.changes)
    fields = [
        text_field("Targets", targets_in_words(old.targets), f"such as {example}"),
        text_field("Brief", old.brief, "what it should be like, in your words"),
        text_field("Tolerance", f"{old.tolerance:g}%"),
        text_field("Changes", changes, "the most tiles to change"),
        checkbox("Anneal", _ANNEAL, old.acceptance == ANNEALING),
    ]
    return FormDialog("Targets and brief", _meanings(old.rules), fields, take)


def write_dialog(domain: Domain, grid: Grid, folder: Path, name: str) -> FormDialog:
    def write(path: Path, to_replace: str) -> str:
        check_target(path, to_replace)
        write_out(path, write_levels([Level(grid)], domain, format_for(domain, None, path.suffix)))
        return f"Written to {path}"

    endings = [".xsb", ".sok", ".slc", ".rle", ".boxoban"] if domain.name == "sokoban" else [".txt"]
    return file_dialog("Write the level", folder, name, [*endings, ".png"], write)
