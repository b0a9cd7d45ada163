"""The changes that a search tries for a target that the solver does not measure."""

from collections.abc import Sequence

from kibitz.games.levels.metrics import Metric
from kibitz.games.levels.shapes import mirror_of
from kibitz.games.levels.tools.canvas import Canvas, Changes

_SAMPLE = 6


def toward(canvas: Canvas, metric: Metric, lack: float) -> Changes:
    """It may well be empty, or no gain."""
    grid, rng, subject = canvas.grid, canvas.rng, metric.subject
    area = metric.cells(canvas.domain, grid.width, grid.height)
    among = [cell for cell in canvas.cells if cell in area] if metric.area else canvas.cells
    if subject == "walls":
        changes = _walls(canvas, among, lack)
    elif subject.startswith("symmetry"):
        changes = _evened(canvas, subject[-1]) if lack > 0 else {}
    elif metric.area and subject in canvas.domain.things and rng.random() < 0.7:
        rest = [cell for cell in canvas.cells if cell not in area]
        source, sink = (rest, among) if lack > 0 else (among, rest)
        changes = canvas.fewer(subject, source) | canvas.more(subject, sink)
    else:
        changes = (canvas.more if lack > 0 else canvas.fewer)(subject, among)
    return canvas.mended(changes) if changes and rng.random() < 0.5 else changes


def _walls(canvas: Canvas, among: Sequence[int], lack: float) -> Changes:
    """Walls grow and wear away at their edges, so that the level keeps its look."""
    domain, grid, rng = canvas.domain, canvas.grid, canvas.rng
    old, new = (domain.floor, domain.wall) if lack > 0 else (domain.wall, domain.floor)
    cells = [cell for cell in among if grid.tiles[cell] == old]
    if rng.random() < 0.05 and len(cells) <= abs(lack) * len(among) / 100 + 1:
        return dict.fromkeys(cells, new)

    def company(cell: int) -> int:
        beside = (grid.beside(cell, way) for way in ("lrlrd" if domain.side_view else "lrud"))
        return sum((domain.wall if c is None else grid.tiles[c]) == new for c in beside)

    some = rng.sample(cells, min(len(cells), rng.randint(1, _SAMPLE)))
    return dict.fromkeys(sorted(some, key=company)[-1:], new)


def _evened(canvas: Canvas, axis: str) -> Changes:
    grid, terrain = canvas.grid, canvas.domain.terrain(canvas.grid).tiles
    images = {cell: terrain[mirror_of(cell, grid, axis)] for cell in canvas.cells}
    odd = [cell for cell, image in images.items() if image != terrain[cell] == grid.tiles[cell]]
    return {cell: images[cell] for cell in canvas.choose(odd)}
