"""The domains, by name."""

from kibitz.games.errors import BadGame
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.domains.loderunner import LodeRunner
from kibitz.games.levels.domains.mario import Mario
from kibitz.games.levels.domains.mazes import Binary, Door, Zelda
from kibitz.games.levels.domains.sokoban import Sokoban
from kibitz.games.protocol import EDITION

DOMAINS: dict[str, Domain] = {
    each.name: each for each in (Binary(), Door(), Zelda(), Sokoban(), LodeRunner(), Mario())
}


def domain_named(name: str, edition: int = EDITION) -> Domain:
    if (domain := DOMAINS.get("".join(filter(str.isalpha, name.lower())))) is None:
        raise BadGame("No such domain", f"The domains are {', '.join(DOMAINS)}, not {name!r}.")
    return Mario(edition) if isinstance(domain, Mario) and edition != EDITION else domain
