"""From what the user asked for to a design: its terms, and the level that it starts from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kibitz.agents.designer.briefs.reading import read_by_rule
from kibitz.agents.designer.briefs.sizes import size_of
from kibitz.agents.designer.briefs.vocabulary import domain_of
from kibitz.agents.designer.briefs.wishes import Setting
from kibitz.core.errors import BadInput, NoEffect
from kibitz.core.plaintext import one_line
from kibitz.games.levels.domains.catalog import DOMAINS, domain_named
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.files.formats import read_levels
from kibitz.games.levels.files.level import Level
from kibitz.games.levels.game import workshop_spec
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.requirements import (
    LONGEST_BRIEF,
    Requirements,
    parse_changes,
    parse_size,
    parse_tolerance,
)
from kibitz.games.levels.targets import parse_targets
from kibitz.games.protocol import GameSpec
from kibitz.saves.textfile import read_text

FLAGS = (
    *("domain", "size", "targets", "brief", "start", "index"),
    *("tolerance", "accept", "changes", "steps", "search"),
)
_MOST_BYTES = 32 * 1024 * 1024


def levels_in(file: str, domain: Domain, index: int | None = None) -> list[Level]:
    """With an index, which counts from 1, only that one."""
    text = read_text(Path(file).expanduser(), "level file", _MOST_BYTES)
    levels = read_levels(text, domain, file)
    if index is not None and not 1 <= index <= len(levels):
        raise BadInput("No such level", f"Those in {file} are 1 to {len(levels)}, not {index}.")
    return levels if index is None else [levels[index - 1]]


def _domain(asked: Mapping[str, Any]) -> Domain:
    if "domain" not in asked and not asked.get("brief", "").strip():
        raise BadInput("Which domain", f"Add --domain, with one of {', '.join(DOMAINS)}.")
    return domain_named(asked["domain"] if "domain" in asked else domain_of(asked["brief"]))


def _first_level(asked: Mapping[str, Any], domain: Domain, brief: str) -> Grid:
    size = parse_size(asked["size"], domain) if "size" in asked else None
    if "start" not in asked:
        if "index" in asked:
            raise BadInput("Which file", "--index picks one of the levels in the file of --from.")
        said = dict(zip(("width", "height"), domain.size, strict=True)) | size_of(brief, domain)
        return domain.blank(*size or parse_size("{width}x{height}".format(**said), domain))
    grid = levels_in(asked["start"], domain, asked.get("index", 1))[0].grid
    if size not in (None, (grid.width, grid.height)):
        raise BadInput(
            "Two sizes", f"{asked['start']} is {grid.width}x{grid.height}. Leave the size out."
        )
    return grid


def _check_brief(requirements: Requirements, grid: Grid) -> None:
    size = {"width": grid.width, "height": grid.height}
    if size | size_of(requirements.brief, requirements.rules) != size:
        raise BadInput(
            "Two sizes",
            f"The level is {grid.width}x{grid.height}, and the brief gives another size.",
        )
    setting = Setting(requirements.rules, grid.width, grid.height)
    for part in read_by_rule(requirements.brief, setting, requirements.targets):
        if part.is_fault:
            raise BadInput("The brief cannot be met", f'"{part.text}": {part.problem}.')


def design_spec(asked: Mapping[str, Any], seed: int) -> GameSpec:
    """`asked` has some of `FLAGS`, as they were typed."""
    domain, brief = _domain(asked), one_line(asked.get("brief", ""))
    grid = _first_level(asked, domain, brief[:LONGEST_BRIEF])
    requirements = Requirements(
        domain.name,
        parse_targets(asked.get("targets", ())),
        brief,
        parse_tolerance(asked.get("tolerance", "10")),
        asked.get("accept", "greedy"),
        parse_changes(asked.get("changes", ""), len(grid.tiles)),
        asked.get("steps", 40),
        asked.get("search", True),
    )
    if not (requirements.targets or requirements.brief or "start" in asked):
        requirements = replace(requirements, targets=domain.usual_targets(grid.width, grid.height))
    if "tolerance" in asked and not (requirements.targets or brief):
        raise NoEffect("--tolerance", "There is no target to miss.")
    spec = workshop_spec(requirements, grid, seed)
    _check_brief(requirements, grid)
    return spec
