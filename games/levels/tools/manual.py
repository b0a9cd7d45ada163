"""The tools that put tiles exactly where they are told."""

from collections.abc import Collection

from kibitz.games.levels.calls import Call, tile_named
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.domains.sokoban import BARE, PLAYERS
from kibitz.games.levels.grid import Grid, line_between


def requested_tiles(call: Call, domain: Domain, grid: Grid) -> dict[int, str]:
    """The tiles that a checked call asks for."""
    if call.tool == "paste":
        left, top = call.points[0]
        return {
            (top + y) * grid.width + left + x: tile
            for y, row in enumerate(call.rows)
            for x, tile in enumerate(row)
        }
    if call.tool == "fill":
        cells = grid.cells_in(call.box(grid))
    else:
        points = line_between(*call.points) if call.tool == "line" else call.points
        cells = [y * grid.width + x for x, y in points]
    return dict.fromkeys(cells, tile_named(call.tile, domain))


def apply_call(call: Call, domain: Domain, grid: Grid, locked: Collection[int]) -> Grid:
    """To place the player, or anything else that a level has one of, is to move it."""
    changes = {
        c: tile for c, tile in requested_tiles(call, domain, grid).items() if c not in locked
    }
    if call.tool in ("place", "paint") and changes:
        cell, tile = [*changes.items()][-1]
        if tile in domain.single:
            others = grid.find(PLAYERS if domain.name == "sokoban" else tile)
            changes = {c: BARE.get(grid.tiles[c], domain.floor) for c in others if c not in locked}
            changes[cell] = tile
    return grid.changed(changes)
