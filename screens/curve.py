"""Numbers as columns of block characters."""

from collections.abc import Sequence

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def curve(values: Sequence[float], low: float, high: float, rows: int) -> list[str]:
    """The rows from the top down. The lowest value still shows, as a thin line."""
    steps = rows * 8 - 1
    heights = [1 + round((value - low) / ((high - low) or 1) * steps) for value in values]
    return [
        "".join(_EIGHTHS[min(max(height - 8 * row, 0), 8)] for height in heights)
        for row in reversed(range(rows))
    ]


def bar(share: float, width: int) -> str:
    eighths = round(min(max(share, 0), 1) * width * 8)
    return ("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()).ljust(width)
