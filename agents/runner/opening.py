"""Making a new save, or opening an old one, together with its game.

All that can be wrong with a request is found before anything is written.
"""

import hashlib
import re
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PureWindowsPath

from kibitz.agents.kinds import kind_named
from kibitz.agents.options import Options
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.runner.breakpoints import parse_breakpoint
from kibitz.agents.runner.loading import OPTIONS, fitted, playbook_of, spec_of
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.games.protocol import Game, GameSpec
from kibitz.games.registry import open_game
from kibitz.saves.memory.shared import GameMemory
from kibitz.saves.memory.text import Memory, lines_of
from kibitz.saves.memory.working_copy import INHERITED
from kibitz.saves.save import Save, new_path

SOURCE = "playbook_source"
"""The file that --playbook named. It is read when it changes, and never written."""
SEEN = "playbook_seen"


@dataclass(frozen=True)
class OpenSave:
    """All that is open while a save is played."""

    save: Save
    spec: GameSpec
    game: Game
    shared: GameMemory | None
    playbook: str | None
    """The text of the one that the request brings, if it does."""


def playbook_files(save: Save) -> dict[str, Path]:
    """Those whose edits a save follows."""
    source = save.store.meta(SOURCE)
    # To look at a network share is to contact the host that a save names.
    is_local = source and not PureWindowsPath(source).drive.startswith("\\")
    return {"own": save.playbook_path} | ({"source": Path(source)} if is_local else {})


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def open_save(request: NewGame | OldGame, plan: Plan, stack: ExitStack) -> OpenSave:
    if isinstance(request, NewGame):
        opened = _create(request, plan, stack)
    else:
        opened = _reopen(request, plan, stack)
    # A shipped playbook is not followed as a file, or an upgrade would change a saved game's.
    shipped = kind_named(opened.spec.kind).playbooks.values()
    if request.playbook and request.playbook not in shipped and opened.playbook:
        with opened.save.store.transaction():
            opened.save.store.set_meta(SOURCE, str(request.playbook.absolute()))
            opened.save.store.set_meta(f"{SEEN}_source", digest(opened.playbook))
    return opened


def check_new(request: NewGame, plan: Plan) -> str:
    """Returns the text of the playbook."""
    kind = request.spec.kind
    fitted(kind, request.options)
    path = request.playbook or kind_named(kind).playbook
    text = read_playbook(path)
    _check_breakpoints(plan, parse_playbook(text, str(path), kind), kind)
    if request.name is not None:
        new_path(request.saves, request.name)
    return text


def _check_breakpoints(plan: Plan, playbook: Playbook, kind: str) -> None:
    for text in plan.breakpoints:
        parse_breakpoint(text, playbook, kind_named(kind))


def _game_memory(folder: Path | None, game: Game, stack: ExitStack) -> GameMemory | None:
    if folder is None:
        return None
    shared = GameMemory(folder / game.info.key)
    stack.callback(shared.close)
    return shared


def _reopen(request: OldGame, plan: Plan, stack: ExitStack) -> OpenSave:
    save = stack.enter_context(Save.write(request.save))
    stored = spec_of(save)
    spec = replace(
        stored, source=request.source or stored.source, options=request.terms or stored.options
    )
    game = open_game(spec)
    stack.callback(game.close)
    branches = save.timeline.branches
    branch = branches.named(request.branch)
    state = save.timeline.state(branch)
    with save.store.decoding():
        fitted(spec.kind, replace(Options.stored(state.get(OPTIONS)), **request.changes))
    text = read_playbook(request.playbook) if request.playbook else None
    playbook = (
        playbook_of(save, state)
        if text is None
        else parse_playbook(text, str(request.playbook), spec.kind)
    )
    _check_breakpoints(plan, playbook, spec.kind)
    if spec != stored:
        save.store.set_meta("spec", asdict(spec))
    if branch != branches.current():
        branches.switch(branch)
    return OpenSave(save, spec, game, _game_memory(request.memories, game, stack), text)


def _create(request: NewGame, plan: Plan, stack: ExitStack) -> OpenSave:
    game = open_game(request.spec)
    stack.callback(game.close)
    spec = replace(request.spec, fingerprint=game.info.fingerprint)
    playbook = check_new(request, plan)
    shared = _game_memory(request.memories, game, stack)
    inherited = shared.read(forget_if_deleted=True) if shared else None
    if request.name is None:
        stem = re.sub(r"[^\w-]", "", game.info.key)[:40].lstrip("-") or "game"
        save = Save.create_numbered(request.saves, stem)
    else:
        save = Save.create(request.saves, request.name)
    stack.enter_context(save)
    memory = inherited.memory if inherited else request.memory
    with save.store.transaction():
        save.store.set_meta("spec", asdict(spec))
        save.store.set_meta("game", asdict(game.info))
        save.store.set_meta("prior_memory", memory != Memory())
        learned = shared.versions.agents_lines() if shared else set(request.learned)
        save.store.set_meta(INHERITED, sorted(learned.intersection(lines_of(memory.guide))))
        if inherited:
            save.store.set_meta("game_memory", shared and shared.identity)
            save.store.set_meta("game_memory_seen", inherited.id)
        save.timeline.branches.create_first(save.versions.add(None, memory, "kibitz", "start").id)
    return OpenSave(save, spec, game, shared, playbook)
