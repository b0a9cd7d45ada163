from argparse import Namespace
from collections.abc import Iterable

from kibitz.agents.villager.world_file import WORLDS, find_world, read_world
from kibitz.app.settings import Settings
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, suggestion


def run(arguments: Namespace, settings: Settings) -> None:
    if arguments.verb == "show":
        if (name := arguments.name.lower()) not in WORLDS:
            raise BadInput(
                "No such world", f"None is shipped as {name!r}. {suggestion(name, WORLDS)}"
            )
        print(WORLDS[name].read_text(encoding="utf-8"), end="")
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
