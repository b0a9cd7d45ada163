"""The flags of a game that is another program."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from kibitz.app.trust import is_trusted, trust
from kibitz.core import extras
from kibitz.core.errors import BadInput
from kibitz.games.outside.settings import EXEC, KINDS, WINDOW, ProgramSettings
from kibitz.games.protocol import GameSpec

FLAGS = (*KINDS, *(each.name for each in fields(ProgramSettings) if each.name != "folder"))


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
    return GameSpec(
        kind, asked[kind], seed, options=asdict(ProgramSettings(**terms, folder=folder))
    )


def named_again(home: Path, spec: GameSpec, asked: Mapping[str, Any]) -> GameSpec:
    """A save's game, with the program or window that the user now names for it."""
    if asked.keys() != {spec.kind}:
        raise BadInput("That is another kind of game", f"The save is of: {spec.kind}.")
    named = replace(spec, source=asked[spec.kind])
    if spec.kind == EXEC and not is_trusted(home, spec):
        # The folder decides what `./game` is, so a stranger does not choose it.
        named = replace(named, options={**spec.options, "folder": str(Path.cwd())})
    trust(home, named)
    return named
