"""What a person can do at the desk. Their edits are always kept, and cost no step."""

from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from kibitz.games.levels.calls import BadCall, Call, check_call, parse_call
from kibitz.games.levels.commission import (
    Commission,
    parse_changes,
    parse_targets,
    parse_tolerance,
    targets_in_words,
)
from kibitz.games.levels.desk import Desk
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.sheet import SET
from kibitz.games.levels.tools.toolbox import Edit
from kibitz.games.levels.wording import sentences, standing, tiles_in_words, troubles_in_words

VERBS = ("paint", "lock", "unlock", "undo", "target", "brief", "tolerance", "accept", "changes")
"""Besides the designer's tools."""


def _targets(desk: Desk, text: str) -> dict[str, object]:
    """`target none path=9` drops the others."""
    first, _, rest = text.partition(" ")
    if first.lower() == "none":
        return {"targets": parse_targets([rest])}
    if not text:
        raise BadCall("the form is: target NAME=NUMBER, or target none.")
    return {"targets": desk.sheet.commission.targets | parse_targets([text])}


_TERMS: dict[str, Callable[[Desk, str], dict[str, object]]] = {
    "target": _targets,
    "brief": lambda desk, text: {"brief": text},
    "tolerance": lambda desk, text: {"tolerance": parse_tolerance(text)},
    "accept": lambda desk, text: {"acceptance": text.lower()},
    "changes": lambda desk, text: {"changes": parse_changes(text, len(desk.origin))},
}


def split_commands(line: str) -> list[str]:
    """At each `;`. But a brief runs to the end of the line."""
    commands = []
    while line := line.lstrip("; "):
        command, _, line = (line, "", "") if _verb(line) == "brief" else line.partition(";")
        commands.append(command.strip())
    return commands


def _verb(command: str) -> str:
    return command.partition(" ")[0].lower()


def obey(desk: Desk, line: str, dice: Random) -> Desk:
    said, edited, fate = [], set[int](), SET
    if not (commands := split_commands(line)):
        raise BadCall("there is no command. Try: place 3 4 wall")
    for command in commands:
        desk = _obey_one(desk.noting(fate=SET, edited=[]), command, dice)
        said.append(desk.sheet.says)
        edited |= {*desk.sheet.edited}
        fate = desk.sheet.fate if desk.sheet.edited else fate
    return desk.noting(says=sentences(*said), edited=sorted(edited), fate=fate)


def _obey_one(desk: Desk, command: str, dice: Random) -> Desk:
    verb, sheet, grid = _verb(command), desk.sheet, desk.sheet.draft.grid
    if verb in _TERMS:
        terms = _TERMS[verb](desk, command[len(verb) :].strip())
        return _agreed(desk, replace(sheet.commission, **terms).checked(grid.width, grid.height))
    if command.lower() == "undo":
        return _undone(desk)
    call = parse_call(command)
    check_call(call, sheet.commission.rules, grid, search=True)
    if call.tool in ("finish", "pass"):
        return desk.noting(says="").finished() if verb == "finish" else desk.noting(says="Passed.")
    if call.tool in ("lock", "unlock"):
        return _locked(desk, call)
    edit = Edit(sheet.commission, grid, {*sheet.locked}, {*sheet.draft.spared}, dice)
    edit.make([call])
    return _changed(desk, edit.grid, edit.notes)


def _afresh(desk: Desk, **changes: object) -> Desk:
    """A finished design is open again. A better level from before stands only if it still fits."""
    step = 0 if desk.sheet.finished else desk.sheet.step
    desk = desk.noting(stalled=0, finished=False, step=step, **changes)
    sheet, loss = desk.sheet, desk.sheet.commission.loss
    if (best := sheet.best) and (
        loss(best.verdict) >= loss(sheet.draft.verdict)
        or {*best.grid.differences(sheet.draft.grid)} & {*sheet.locked}
    ):
        return desk.noting(best=None)
    return desk.noting(
        best=best and replace(best, spared=[c for c in best.spared if c in sheet.draft.spared])
    )


def _changed(desk: Desk, grid: Grid, notes: Sequence[str] = ()) -> Desk:
    old, commission = desk.sheet.draft, desk.sheet.commission
    if not (cells := old.grid.differences(grid)):
        return desk.noting(says=sentences("Nothing changed.", *notes))
    new = desk.drafted(grid, {*old.spared} - {*cells})
    origin = Grid(desk.origin, grid.width).changed({cell: grid.tiles[cell] for cell in cells})
    words = f"{tiles_in_words(len(cells))} changed. Now {standing(commission, new, old)}."
    says = sentences(words, troubles_in_words(new.troubles), *notes)
    return _afresh(replace(desk, origin=origin.tiles).keeping(new), says=says, best=None).scored(
        new
    )


def _undone(desk: Desk) -> Desk:
    if not desk.undos:
        raise BadCall("there is no edit to undo.")
    *earlier, undo = desk.undos
    locked = {*desk.sheet.locked}
    tiles = {c: tile for c, tile in zip(undo.cells, undo.tiles, strict=True) if c not in locked}
    return replace(_changed(desk, desk.sheet.draft.grid.changed(tiles)), undos=earlier)


def _locked(desk: Desk, call: Call) -> Desk:
    """To unlock also frees what was made for the brief."""
    sheet, grid = desk.sheet, desk.sheet.draft.grid
    cells, locked, spared = {*grid.cells_in(call.box(grid))}, {*sheet.locked}, sheet.draft.spared
    if call.tool == "lock":
        locked |= cells
    else:
        locked, spared = locked - cells, [cell for cell in spared if cell not in cells]
    says = f"{call.tool.title()}ed {call.box(grid)}. Locked in all: {tiles_in_words(len(locked))}."
    return _afresh(
        desk, locked=sorted(locked), draft=replace(sheet.draft, spared=spared), says=says
    )


def _agreed(desk: Desk, new: Commission) -> Desk:
    old, draft = desk.sheet.commission, desk.sheet.draft
    if new == old:
        return desk.noting(says="Nothing changed.")
    words = {
        "targets": f"Targets: {targets_in_words(new.targets) or 'none'}.",
        "brief": f"The brief: {new.brief}" if new.brief else "No brief.",
        "tolerance": f"Tolerance: {new.tolerance:g}%.",
        "acceptance": f"Acceptance: {new.acceptance}.",
        "changes": f"Change budget: {'none' if new.changes is None else new.changes}.",
    }
    says = sentences(
        *(text for key, text in words.items() if getattr(new, key) != getattr(old, key))
    )
    draft = draft if new.brief == old.brief else replace(draft, spared=[])
    return _afresh(desk, commission=new, draft=draft, says=says).scored(draft)
