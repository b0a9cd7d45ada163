"""From a world's name or file to a game."""

from kibitz.games.protocol import GameSpec

NAME = "village"


def is_village(game: str) -> bool:
    """Or a world's file, which no story file is like."""
    return game.lower() == NAME or game.lower().endswith((".yaml", ".yml"))


def village_spec(world: str, seed: int) -> GameSpec:
    from kibitz.agents.villager.world_file import USUAL, find_world, read_world

    path = find_world(USUAL if world.lower() in ("", NAME) else world)
    return GameSpec(NAME, path.stem, seed, options={"world": read_world(path).model_dump()})
