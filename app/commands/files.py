"""`kibitz playbook` and `kibitz world`: checking such a file, or printing a shipped one."""

from argparse import Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path

from kibitz.agents.kinds import find_playbook, shipped_playbooks
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.app.settings import Settings
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, suggestion


def _shipped(what: str, name: str, paths: Mapping[str, Path]) -> Path:
    if (name := name.lower()) not in paths:
        raise BadInput(f"No such {what}", f"None is shipped as {name!r}. {suggestion(name, paths)}")
    return paths[name]


def run_playbook(arguments: Namespace, settings: Settings) -> None:
    if arguments.verb == "show":
        print(read_playbook(_shipped("playbook", arguments.name, shipped_playbooks())), end="")
        return
    playbook = parse_playbook(read_playbook(find_playbook(arguments.file)), arguments.file)
    nodes = len(list(tree.nodes(playbook, *playbook.states)))
    tree_size = f" Tree nodes: {nodes}." if nodes else ""
    print(
        f"{one_line(playbook.name)} is sound. States: {', '.join(playbook.states)}. "
        f"Transitions: {len(playbook.transitions)}. Rules: {len(playbook.rules)}. "
        f"Variables: {', '.join(playbook.variables) or 'none'}.{tree_size}"
    )


def run_world(arguments: Namespace, settings: Settings) -> None:
    from kibitz.agents.villager.world_file import WORLDS, find_world, read_world

    if arguments.verb == "show":
        print(_shipped("world", arguments.name, WORLDS).read_text(encoding="utf-8"), end="")
        return
    world = read_world(find_world(arguments.file))
    parts: dict[str, Iterable[str]] = {
        "Places": world.places,
        "Items": world.items,
        "Characters": world.characters,
        "Quests": world.quests,
    }
    listed = " ".join(f"{name}: {', '.join(part) or 'none'}." for name, part in parts.items())
    print(f"{one_line(world.name)} is sound. {listed}")
