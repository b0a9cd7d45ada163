"""The figures beside the canvas: metrics and their targets, the brushes, and the progress."""

from textual.content import Content

from kibitz.games.levels.domains.domain import Domain, Verdict
from kibitz.games.levels.state import DesignState
from kibitz.games.levels.targets import Target, target_in_words
from kibitz.games.levels.tile_styles import floor_colour, tile_styles
from kibitz.games.levels.wording import value_in_words
from kibitz.screens.curve import bar, curve
from kibitz.screens.results.plot import draw
from kibitz.screens.results.traces import Trace
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, clickable, lines, spread, styled

_VALIDITY = {True: ("✓ valid", GOOD), False: ("✗ not valid", BAD), None: ("? unknown", WARN)}
_ROOMY = 20


def metrics(design: DesignState, verdict: Verdict, width: int, height: int) -> list[Content]:
    """The targets come first. They get bars if there are rows for them."""
    requirements = design.requirements
    words, style = _VALIDITY[verdict.valid]
    is_met = requirements.targets and requirements.is_met(verdict)
    shown = [styled("★ met" if is_met else words, f"bold {style}")]
    errors, missed = requirements.errors(verdict.metrics), requirements.missed(verdict.metrics)
    for name in dict.fromkeys([*errors, *requirements.rules.targets]):
        label, value = styled(name), styled(value_in_words(verdict.metrics[name]), "bold")
        if name in errors:
            sign, style = ("✗", WARN) if name in missed else ("✓", GOOD)
            label = styled(f"{sign} ", style) + styled(name)
            value = value.stylize(style) + styled(_asked(requirements.targets[name]), MUTED)
        if label.cell_length + value.cell_length < width:
            shown.append(spread(label, value, width))
        else:
            shown += [*_wrapped(label, width), spread(styled(""), value, width)]
        if height >= max(16, 3 * len(errors) + 7) and name in errors:
            closeness = bar(1 - errors[name], width).replace("█", "━").rstrip("▏▎▍▌▋▊▉ ")
            shown.append(styled(closeness, style))
    return shown


def _wrapped(label: Content, width: int) -> list[Content]:
    """A long name is broken after its underscores."""
    rows = [styled("")]
    for word in label.split("_", include_separator=True):
        if rows[-1] and rows[-1].cell_length + word.cell_length > width:
            rows.append(styled("  "))
        rows[-1] += word
    return rows


def _asked(target: Target) -> str:
    if isinstance(target, int):
        return f"/{target}"
    return " " + target_in_words(target).replace(">=", "≥").replace("<=", "≤").removeprefix("=")


def unscored(design: DesignState, width: int) -> list[Content]:
    shown = [styled(f"? {part.text}", BAD if part.is_fault else WARN) for part in design.unscored]
    shown = [styled("not scored", MUTED)] * bool(shown) + shown
    shown += [styled("brief unread", MUTED)] * (not design.is_brief_read)
    return [each.truncate(width, ellipsis=True) for each in shown]


def terms(design: DesignState, width: int) -> list[Content]:
    requirements, scores = design.requirements, [score for score, _ in design.scores][-width:]
    rows = [requirements.acceptance + f", ±{requirements.tolerance:g}%" * (width >= _ROOMY)]
    if requirements.changes is not None:
        rows.append(f"changed {design.changes}/{requirements.changes}")
    if design.best:
        rows.append(f"best {design.score_of(design.best.verdict)}")
    if design.locked:
        rows.append(f"{len(design.locked)} locked")
    shown = [styled(row, MUTED) for row in rows]
    shown += [styled(row, COOL) for row in curve(scores, 0, 100, 2)]
    return shown + [styled(f"“{requirements.brief}”", "italic")] * bool(requirements.brief)


def brushes(domain: Domain, chosen: int, room: int) -> list[Content]:
    """As many as there are rows for, around the chosen one."""
    shown = []
    for at, (name, tile) in enumerate(domain.tiles.items()):
        look = tile_styles(domain)[tile]
        background = look.background or floor_colour(domain)
        swatch = styled(look.glyph, f"{look.foreground} on {background}")
        style = f"bold {LIT}" if at == chosen else MUTED
        key = "▸" if at == chosen else str(at + 1) if at < 9 else " "
        line = styled(f"{key} ", style) + swatch + styled(f" {name}", style)
        shown.append(clickable(line, f"brush({at})"))
    first = max(min(chosen - room // 2, len(shown) - room), 0)
    return shown[first : first + max(room, 1)]


def progress(design: DesignState, width: int, height: int) -> Content:
    if height < 5 or width < _ROOMY:
        return lines([])
    level, tried = zip(*design.scores, strict=True)
    traces = [
        Trace("the level's score", GOOD, tuple(enumerate(level))),
        Trace("what was tried", WARN, tuple(enumerate(tried)), dotted=True),
    ]
    return draw(traces, "", width, height)
