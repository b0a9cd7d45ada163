"""From what the user asked for to a match: where it is played, and under which rules."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from kibitz.app.trust import is_trusted, trust
from kibitz.core.errors import BadInput
from kibitz.games.errors import BadGame
from kibitz.games.protocol import GameSpec
from kibitz.games.starcraft.install import Install, find_install, install_at
from kibitz.games.starcraft.map_files import refuse_zip
from kibitz.games.starcraft.names import name_key
from kibitz.games.starcraft.rules import ARENA, KIND, MatchRules, address_of

FLAGS = ("level", "map", "opponent_race", "realtime", "interval", "arena", "sc2_url")
_NAMES = (KIND, "starcraft2", "starcraftii", "sc2", ARENA)


def is_match(game: str) -> bool:
    return game.lower().replace(" ", "").replace("-", "") in _NAMES


def installed(sc2path: Path | None) -> Install | None:
    """A folder that the user has named must hold the game."""
    return install_at(sc2path) if sc2path else find_install()


def match_spec(game: str, asked: Mapping[str, Any], sc2path: Path | None, seed: int) -> GameSpec:
    """`asked` has some of `FLAGS`. All that can be checked with no game running is checked."""
    arena = asked.get("arena") or game.lower() == ARENA
    address, install, why = asked.get("sc2_url"), None, ""
    if arena and address is not None:
        raise BadInput("Which game", "--arena and --sc2-url exclude each other.")
    if address is not None:
        source = address_of(address)
    else:
        install = None if arena else installed(sc2path)
        source = str(install.folder) if install else ARENA
    if source == ARENA and not arena:
        why = " StarCraft II was not found: if you have it, set SC2PATH."
    try:
        rules = MatchRules.of(asked, source)
    except BadGame as problem:
        raise BadGame(problem.title, problem.message + why) from None
    if install:
        rules = replace(rules, map=install.find_map(rules.map))
        install.check_map(rules.map)
    elif source == ARENA:
        if name_key(rules.map).removesuffix("sc2map") not in "practicearena":
            raise BadGame(
                "No such map", f"The practice arena has one map, so no {rules.map!r}.{why}"
            )
        rules = replace(rules, map="", opponent_race="protoss")
    else:
        refuse_zip(rules.map, "the Maps folder of that StarCraft II")
    return GameSpec(KIND, source, seed, options=asdict(rules))


def trust_client(home: Path, address: str, map_path: str | None) -> None:
    for named in filter(None, (address_of(address), map_path)):
        trust(home, GameSpec(KIND, named, 0))


def check_stored_map(home: Path, spec: GameSpec) -> None:
    """A map has scripts. One outside the Maps folder is loaded only if the user named it."""
    played = MatchRules.of(spec.options, spec.source).map
    path = PureWindowsPath(played)
    if (path.anchor or ".." in path.parts) and not is_trusted(home, GameSpec(KIND, played, 0)):
        raise BadInput(
            "That save is from elsewhere",
            f"It would load the map {played!r}. If you trust that, play a match on it with "
            "--sc2-url and --map first.",
        )


def install_for(spec: GameSpec, sc2path: Path | None) -> str:
    """The user's own. A save's folder and map are never started: either may be anything."""
    if (install := installed(sc2path)) is None:
        raise BadInput(
            "StarCraft II was not found",
            "This match was played in the real game. Set SC2PATH to its folder, or give --sc2-url.",
        )
    played = MatchRules.of(spec.options, spec.source).map
    if played not in install.maps():
        cause = f"The match needs {played!r} in {install.maps_folder}."
        raise BadGame("No such map", f"{cause} It has {install.find_map(played)}.")
    install.check_map(played)
    return str(install.folder)


def maps_of(address: str | None, sc2path: Path | None) -> list[str]:
    from kibitz.games.starcraft.process import MatchProcess

    if address is not None:
        process = MatchProcess(address_of(address))
        listed: list[str] = process.ask("maps")["maps"]
        process.end()
        return listed
    if (install := installed(sc2path)) is None:
        raise BadInput(
            "StarCraft II was not found",
            "Set SC2PATH to its folder. The practice arena needs no map.",
        )
    install.find_map("")
    return install.maps()
