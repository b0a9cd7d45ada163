"""Which programs, windows and addresses the user has named. A save may use no others."""

import hashlib
import json
from pathlib import Path

from kibitz.core.errors import BadInput
from kibitz.games.outside.settings import EXEC, KINDS, ProgramSettings
from kibitz.games.protocol import GameSpec
from kibitz.saves.textfile import write_text


def _mark(home: Path, spec: GameSpec) -> Path:
    terms = spec.options if spec.kind in KINDS else {}
    said = json.dumps([spec.kind, spec.source, terms], sort_keys=True)
    return home / "vouched" / hashlib.sha256(said.encode()).hexdigest()


def trust(home: Path, spec: GameSpec) -> None:
    write_text(_mark(home, spec), f"{spec.kind} {spec.source}\n")


def is_trusted(home: Path, spec: GameSpec) -> bool:
    return _mark(home, spec).exists()


def trusted_source(home: Path, spec: GameSpec) -> str:
    if is_trusted(home, spec):
        return spec.source
    flag, action = "sc2-url", f"connect to {spec.source!r}"
    if spec.kind in KINDS:
        flag, terms = spec.kind, ProgramSettings.of(spec)
        action = f"run {spec.source!r} in {terms.folder}"
        action = action if spec.kind == EXEC else f"type into the window {spec.source!r}"
        action += f", with the line {terms.score_command!r}" * bool(terms.score_command)
    raise BadInput(
        "That save is from elsewhere",
        f"It would {action}. If you trust that, resume it with --{flag} and that text.",
    )
