"""The flags of a game that is another program, and which of those the user has vouched for."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from kibitz.app import extras
from kibitz.games.outside.terms import EXEC, KINDS, WINDOW, Terms
from kibitz.games.protocol import GameSpec
from kibitz.saves.errors import BadInput
from kibitz.saves.textfile import write_text

FLAGS = (*KINDS, *(each.name for each in fields(Terms) if each.name != "folder"))


def outside_spec(asked: Mapping[str, Any], seed: int) -> GameSpec:
    kinds = [kind for kind in KINDS if kind in asked]
    terms = {name: value for name, value in asked.items() if name not in KINDS}
    if len(kinds) != 1:
        flag = next(iter(asked)).replace("_", "-")
        advice = "Give one of the two." if kinds else f"--{flag} goes with one of them."
        raise BadInput("--exec or --window?", advice)
    (kind,) = kinds
    if not asked[kind].strip():
        raise BadInput("Which game?", f"--{kind} is empty.")
    if kind == WINDOW:
        if unfit := terms.keys() & {"prompt", "repeatable"}:
            raise BadInput("That flag is for --exec", f"A window has no --{min(unfit)}.")
        extras.need("window", "Playing a window")
    folder = str(Path.cwd()) * (kind == EXEC)
    return GameSpec(kind, asked[kind], seed, options=asdict(Terms(**terms, folder=folder)))


def _mark(home: Path, spec: GameSpec) -> Path:
    said = json.dumps([spec.kind, spec.source, spec.options], sort_keys=True)
    return home / "vouched" / hashlib.sha256(said.encode()).hexdigest()


def vouch(home: Path, spec: GameSpec) -> None:
    write_text(_mark(home, spec), f"--{spec.kind} {spec.source}\n")


def vouched_source(home: Path, spec: GameSpec) -> str:
    """A save is data. One from elsewhere must not start a program, or type into a window."""
    if not _mark(home, spec).exists():
        terms = Terms.of(spec)
        deed = f"run {spec.source!r} in {terms.folder}"
        deed = deed if spec.kind == EXEC else f"type into the window {spec.source!r}"
        deed += f", with the line {terms.score_command!r}" * bool(terms.score_command)
        raise BadInput(
            "That save is from elsewhere",
            f"It would {deed}. If you trust that, resume it with --{spec.kind} and that text.",
        )
    return spec.source
