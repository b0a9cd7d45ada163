"""A person's commands in the workshop. Their edits are always kept, and cost no step."""

from random import Random

from msgspec.structs import replace

from kibitz.games.levels.calls import BadCall, Call, check_call, parse_call
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.requirements import parse_changes, parse_tolerance
from kibitz.games.levels.session import Session
from kibitz.games.levels.state import SET
from kibitz.games.levels.targets import Targets, parse_targets, targets_in_words
from kibitz.games.levels.tools.edit import Edit
from kibitz.games.levels.wording import assessment, sentences, tiles_in_words

_TERMS = ("target", "brief", "tolerance", "accept", "changes")
VERBS = ("paint", "lock", "unlock", "undo", *_TERMS)
"""Besides the designer's tools."""


def _verb(command: str) -> str:
    return command.partition(" ")[0].lower()


def _split_commands(line: str) -> list[str]:
    """At each `;`. But a brief runs to the end of the line."""
    commands = []
    while line := line.lstrip("; "):
        command, _, line = (line, "", "") if _verb(line) == "brief" else line.partition(";")
        commands.append(command.strip())
    return commands


def run_commands(session: Session, line: str, rng: Random) -> None:
    design, said, edited, fate = session.design, [], set[int](), SET
    if not (commands := _split_commands(line)):
        raise BadCall("there is no command. Try: place 3 4 wall")
    for command in commands:
        design.fate, design.edited = SET, []
        said.append(_run(session, command, rng))
        edited.update(design.edited)
        fate = design.fate if design.edited else fate
    design.says, design.edited, design.fate = sentences(*said), sorted(edited), fate


def _run(session: Session, command: str, rng: Random) -> str:
    """Returns the answer, as the functions below do."""
    verb, design, grid = _verb(command), session.design, session.design.draft.grid
    if verb in _TERMS:
        return _set_term(session, verb, command[len(verb) :].strip())
    if command.lower() == "undo":
        return _undo(session)
    call = parse_call(command)
    check_call(call, design.requirements.rules, grid, search=True)
    if verb == "finish":
        design.says = ""
        session.finish()
        return design.says
    if call.tool in ("finish", "pass"):
        return "Passed."
    if call.tool in ("lock", "unlock"):
        return _lock(session, call)
    edit = Edit(design.requirements, grid, {*design.locked}, {*design.draft.spared}, rng)
    edit.make([call])
    return sentences(_change(session, edit.grid), *edit.notes)


def _change(session: Session, grid: Grid) -> str:
    design, old = session.design, session.design.draft
    if not (cells := old.grid.differences(grid)):
        return "Nothing changed."
    new = session.evaluate(grid, {*old.spared} - {*cells})
    origin = Grid(session.origin, grid.width).changed({cell: grid.tiles[cell] for cell in cells})
    session.origin, design.best = origin.tiles, None
    session.keep(new)
    session.record_score(new)
    session.reopen()
    return f"{tiles_in_words(len(cells))} changed. Now {assessment(design.requirements, new, old)}"


def _undo(session: Session) -> str:
    if not session.undos:
        raise BadCall("there is no edit to undo.")
    *earlier, undo = session.undos
    locked = {*session.design.locked}
    tiles = {c: tile for c, tile in zip(undo.cells, undo.tiles, strict=True) if c not in locked}
    answer = _change(session, session.design.draft.grid.changed(tiles))
    session.undos = earlier
    return answer


def _lock(session: Session, call: Call) -> str:
    """To unlock also frees what was made for the brief."""
    design = session.design
    draft, box = design.draft, call.box(design.draft.grid)
    cells = {*draft.grid.cells_in(box)}
    if call.tool == "lock":
        design.locked = sorted({*design.locked} | cells)
    else:
        design.locked = sorted({*design.locked} - cells)
        design.draft = replace(draft, spared=sorted({*draft.spared} - cells))
    session.reopen()
    return f"{call.tool.title()}ed {box}. Locked in all: {tiles_in_words(len(design.locked))}."


def _targets(old: Targets, text: str) -> Targets:
    """`target none path=9` drops the others."""
    if not text:
        raise BadCall("the form is: target NAME=NUMBER, or target none.")
    first, _, rest = text.partition(" ")
    return parse_targets([rest]) if first.lower() == "none" else old | parse_targets([text])


def _set_term(session: Session, verb: str, text: str) -> str:
    design, old, grid = session.design, session.design.requirements, session.design.draft.grid
    if verb == "target":
        new = replace(old, targets=_targets(old.targets, text))
        answer = f"Targets: {targets_in_words(new.targets) or 'none'}."
    elif verb == "brief":
        new = replace(old, brief=text)
        answer = f"The brief: {text}" if text else "No brief."
    elif verb == "tolerance":
        new = replace(old, tolerance=parse_tolerance(text))
        answer = f"Tolerance: {new.tolerance:g}%."
    elif verb == "accept":
        new = replace(old, acceptance=text.lower())
        answer = f"Acceptance: {new.acceptance}."
    else:
        new = replace(old, changes=parse_changes(text, len(grid.tiles)))
        answer = f"Change budget: {'none' if new.changes is None else new.changes}."
    if new.checked(grid.width, grid.height) == old:
        return "Nothing changed."
    if verb == "brief":
        design.draft = replace(design.draft, spared=[])
    design.given = [name for name in design.given if new.targets.get(name) == old.targets[name]]
    session.require(new)
    return answer
