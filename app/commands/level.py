import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from kibitz.app.designs import FLAGS, design_spec, levels_in
from kibitz.app.flags import flags_given
from kibitz.app.settings import Settings
from kibitz.app.terminal import need_terminal, print_json, say
from kibitz.core import extras
from kibitz.core.errors import BadInput, NoEffect
from kibitz.core.plaintext import one_line
from kibitz.games.levels.domains.catalog import domain_named
from kibitz.games.levels.domains.domain import Domain, SolverBudget
from kibitz.games.levels.files.formats import format_for, write_levels
from kibitz.games.levels.files.level import Level
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import meanings, with_metrics
from kibitz.games.levels.state import KIND, design_state_of
from kibitz.games.levels.wording import VALIDITY, troubles_in_words, value_in_words
from kibitz.saves.textfile import check_target, write_out

_MOST_STATES = 60_000_000
"""It bounds a solver's memory, at about 2 GB, however long it may take."""


def run_level(arguments: Namespace, settings: Settings) -> None:
    verbs = {"check": _check, "design": _design, "export": _export, "play": _play}
    verbs[arguments.verb](arguments, settings)


def _check(arguments: Namespace, settings: Settings) -> None:
    domain, effort = domain_named(arguments.domain), SolverBudget(_MOST_STATES, arguments.seconds)
    levels = levels_in(arguments.file, domain, arguments.index)
    for number, level in enumerate(levels, arguments.index or 1):
        grid, verdict = level.grid, domain.evaluate(level.grid, effort)
        if arguments.json:
            troubles = [
                {
                    "text": each.text,
                    "cells": [divmod(cell, grid.width)[::-1] for cell in each.cells],
                }
                for each in verdict.troubles
            ]
            about = {"level": number, "title": level.title, "line": level.line}
            size = {"width": grid.width, "height": grid.height}
            found = {"solution": verdict.moves if verdict.valid else None, "troubles": troubles}
            metrics = with_metrics(domain, grid, verdict, meanings(domain)).metrics
            print_json({**about, **size, "valid": verdict.valid, **metrics, **found})
            continue
        title = f" ({level.title})" * (level.title not in ("", str(number)))
        figures = ", ".join(
            f"{name} {value_in_words(value)}"
            for name, value in verdict.metrics.items()
            if name != "solvable"
        )
        words = f"{VALIDITY[verdict.valid]}; {figures}. {troubles_in_words(verdict.troubles)}"
        print(one_line(f"Level {number}{title}, {grid.width}x{grid.height}: {words}"), flush=True)


def _form(arguments: Namespace, domain: Domain) -> str:
    """Everything about the output is checked before the work is done."""
    path = Path(arguments.output or "")
    form = format_for(domain, arguments.format, path.suffix)
    if form == "png":
        extras.need("png", "A picture of a level")
    if arguments.output is not None:
        check_target(path, "" if arguments.force else "Add --force to replace it")
    return form


def _write(arguments: Namespace, levels: Sequence[Level], domain: Domain, form: str) -> None:
    data = write_levels(levels, domain, form)
    if arguments.output is not None:
        write_out(Path(arguments.output), data)
        say(f"Written to {arguments.output}")
    elif form == "png":
        raise BadInput("Where to", "A picture needs a file: add -o level.png.")
    else:
        sys.stdout.write(data.decode())


def _chosen(
    arguments: Namespace, settings: Settings, index: int | None
) -> tuple[Domain, list[Level]]:
    """With a domain it is a file, and otherwise a save."""
    from kibitz.saves.save import SUFFIX, Save, find_save

    source = Path(arguments.source)
    if source.suffix != SUFFIX and source.is_file():
        if arguments.domain is None:
            raise BadInput("Which domain", f"Say what {source} holds, as in --domain sokoban.")
        domain = domain_named(arguments.domain)
        return domain, levels_in(arguments.source, domain, index)
    if arguments.domain and source.suffix not in ("", SUFFIX):
        raise BadInput("Cannot read the level file", f"There is no file {source}.")
    with Save.read(find_save(settings.saves, arguments.source)) as save:
        if save.about("spec")["kind"] != KIND:
            raise BadInput("That is another kind of game", f"{save.name} is no level design.")
        branch = save.timeline.branches.current()
        design = design_state_of(save.timeline.turn(branch, branch.head).observation["state"])
    domain = design.requirements.rules
    if index not in (None, 1) or (
        arguments.domain and domain_named(arguments.domain).name != domain.name
    ):
        raise BadInput(
            "That is a save", f"It holds one {domain.name} level. Leave out --domain and --index."
        )
    return domain, [Level(design.result.grid)]


def _export(arguments: Namespace, settings: Settings) -> None:
    domain, levels = _chosen(arguments, settings, arguments.index)
    _write(arguments, levels, domain, _form(arguments, domain))


def _play(arguments: Namespace, settings: Settings) -> None:
    from kibitz.app.launching import Launcher
    from kibitz.app.tui import run_app
    from kibitz.screens.levels.playtest import PlaytestScreen

    domain, levels = _chosen(arguments, settings, 1 if arguments.index is None else arguments.index)
    screen = PlaytestScreen(domain, levels[0].grid, levels[0].title)
    need_terminal("`kibitz level check` works without one.")
    run_app(Launcher(settings), screen)


def _design(arguments: Namespace, settings: Settings) -> None:
    from kibitz.app.commands.play import play_flags, play_new
    from kibitz.app.launching import Launcher

    for flag in ("format", "force"):
        if getattr(arguments, flag) and arguments.output is None:
            raise NoEffect(f"--{flag}", "it goes with --output")
    asked = flags_given(arguments, FLAGS)
    asked.setdefault("steps", max(40, arguments.turns or 0))
    domain = domain_named(design_spec(asked, 0).source)
    form = _form(arguments, domain)
    wanted = replace(play_flags(arguments), design=asked)

    def keep(summary: Mapping[str, Any]) -> None:
        if arguments.output is not None:
            _write(arguments, [Level(Grid.of(summary["rows"]))], domain, form)

    with closing(Launcher(settings)) as launcher:
        play_new(arguments, launcher, KIND, wanted, then=keep)
