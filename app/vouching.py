"""Which programs, windows and addresses the user has named. A save may use no others."""

import hashlib
import json
from pathlib import Path

from kibitz.core.errors import BadInput
from kibitz.games.outside.terms import EXEC, KINDS, Terms
from kibitz.games.protocol import GameSpec
from kibitz.saves.textfile import write_text


def _mark(home: Path, spec: GameSpec) -> Path:
    terms = spec.options if spec.kind in KINDS else {}
    said = json.dumps([spec.kind, spec.source, terms], sort_keys=True)
    return home / "vouched" / hashlib.sha256(said.encode()).hexdigest()


def vouch(home: Path, spec: GameSpec) -> None:
    write_text(_mark(home, spec), f"{spec.kind} {spec.source}\n")


def is_vouched(home: Path, spec: GameSpec) -> bool:
    return _mark(home, spec).exists()


def vouched_source(home: Path, spec: GameSpec) -> str:
    if is_vouched(home, spec):
        return spec.source
    flag, deed = "sc2-url", f"connect to {spec.source!r}"
    if spec.kind in KINDS:
        flag, terms = spec.kind, Terms.of(spec)
        deed = f"run {spec.source!r} in {terms.folder}"
        deed = deed if spec.kind == EXEC else f"type into the window {spec.source!r}"
        deed += f", with the line {terms.score_command!r}" * bool(terms.score_command)
    raise BadInput(
        "That save is from elsewhere",
        f"It would {deed}. If you trust that, resume it with --{flag} and that text.",
    )
