"""Making a new save, or opening an old one, together with its game."""

import re
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from kibitz.agents.expression import suggestion
from kibitz.agents.kinds import kind_named
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.runner.plan import NewGame, OldGame
from kibitz.games.protocol import Game, GameSpec
from kibitz.games.registry import open_game
from kibitz.saves.errors import BadInput
from kibitz.saves.memory.shared import GameMemory
from kibitz.saves.memory.text import Memory
from kibitz.saves.save import Save, new_path


@dataclass(frozen=True)
class Table:
    """All that is open while a save is played."""

    save: Save
    spec: GameSpec
    game: Game
    shared: GameMemory | None


def open_table(request: NewGame | OldGame, stack: ExitStack) -> Table:
    """Everything that can be wrong with a request is found before a file is made."""
    if isinstance(request, NewGame):
        return _new_table(request, stack)
    save = stack.enter_context(Save.write(request.save))
    with save.store.decoding():
        spec = GameSpec(**save.about("spec"))
    game = open_game(spec)
    stack.callback(game.close)
    return Table(save, spec, game, _game_memory(request.memories, game, stack))


def check_new(request: NewGame) -> None:
    check_agent(request.spec.kind, request.options.agent)
    checked_playbook(request.playbook, request.spec.kind)
    if request.name is not None:
        new_path(request.saves, request.name)


def check_agent(kind: str, name: str) -> None:
    agents = kind_named(kind).agents
    if name not in agents:
        raise BadInput("No such agent", f"There is no agent {name!r}. {suggestion(name, agents)}")


def checked_playbook(path: Path | None, kind: str) -> str:
    path = path or kind_named(kind).playbook
    text = read_playbook(path)
    parse_playbook(text, str(path), kind)
    return text


def _game_memory(folder: Path | None, game: Game, stack: ExitStack) -> GameMemory | None:
    if folder is None:
        return None
    shared = GameMemory(folder / game.info.key)
    stack.callback(shared.close)
    return shared


def _new_table(request: NewGame, stack: ExitStack) -> Table:
    game = open_game(request.spec)
    stack.callback(game.close)
    spec = replace(request.spec, fingerprint=game.info.fingerprint)
    check_new(request)
    shared = _game_memory(request.memories, game, stack)
    inherited = shared.read(forget_if_deleted=True) if shared else None
    if request.name is None:
        stem = re.sub(r"[^\w-]", "", game.info.key)[:40].lstrip("-") or "game"
        save = Save.create_numbered(request.saves, stem)
    else:
        save = Save.create(request.saves, request.name)
    stack.enter_context(save)
    memory = inherited.memory if inherited else Memory()
    with save.store.transaction():
        save.store.set_meta("spec", asdict(spec))
        save.store.set_meta("game", asdict(game.info))
        save.store.set_meta("prior_memory", memory != Memory())
        if inherited:
            save.store.set_meta("game_memory_seen", inherited.id)
        save.timeline.plant(save.versions.add(None, memory, "kibitz", "start").id)
    return Table(save, spec, game, shared)
