"""A bench's rows in words, for the terminal and for the screen."""

from collections.abc import Sequence

from kibitz.agents.options import NO_MODEL
from kibitz.saves.credit import Chooser
from kibitz.screens.results.scores import EARNERS, Row

NOTHING = "-"
_ONLY_IF_THEY_VARY = ("AGENT", "BUDGET", "WITH")


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.1%}"


def _points(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.1f}"


def _out_of(done: int, planned: int) -> str:
    return str(done) if done == planned else f"{done} of {planned}"


def wins_in_words(row: Row) -> str:
    cut = len(row.finished) - row.decided if row.is_of_matches else 0
    rate = "" if row.win_rate is None else f"{row.win_rate:.0%} {row.wins}/{row.decided}"
    return ", ".join(filter(None, [rate, f"{cut} cut short" * bool(cut)])) or NOTHING


def _earned(row: Row, earner: str) -> str:
    """In points for one game, and as a share of the maximum over several."""
    if not row.has_credit:
        return ""
    return _points(row.points(earner)) if row.story else percent(row.points_share(earner))


def _earned_by_others(row: Row) -> str:
    others = (each for each in EARNERS if each != Chooser.MODEL)
    earners = (each for each in others if row.points(each) or row.points_share(each))
    return ", ".join(f"{each} {_earned(row, each)}" for each in earners)


def cells(row: Row) -> dict[str, str]:
    story, scores, player = row.story, row.scores, row.player
    return {
        "GAME": story.name if story else f"{_out_of(len(row.games), len(row.stories))} games",
        "AGENT": player.agent,
        "MODEL": player.model,
        "AIDS": player.aids_in_words,
        "BUDGET": row.budget,
        "WITH": player.unusual,
        "SEEDS": _out_of(len(row.finished), len(row.runs)) if story else "",
        "BEST": _points(row.mean) if story else "",
        "SD": _points(row.sd) if story else "",
        "RANGE": (f"{min(scores)}..{max(scores)}" if scores else NOTHING) if story else "",
        "MAX": str(story.max_score or NOTHING) if story else "",
        "SHARE": percent(row.share),
        "IN FULL": "" if row.met_in_full is None else f"{row.met_in_full}/{len(row.finished)}",
        "CONTROL": _points(row.control.mean) if story else percent(row.control_share),
        "BY MODEL": NOTHING if row.model_share is None else f"{row.model_share:.0%}",
        "MODEL PTS": _earned(row, Chooser.MODEL),
        "OTHER PTS": _earned_by_others(row),
        "WINS": wins_in_words(row),
        "ADVANCED": percent(row.advanced_share),
    } | (_of_matches(row) if row.is_of_matches else {})


def _of_matches(row: Row) -> dict[str, str]:
    game = row.runs[0].story.name
    return {
        "GAME": game if row.story else f"{game.rpartition('-')[0]}, {len(row.stories)} levels",
        "CONTROL": wins_in_words(row.control),
    }


def table(rows: Sequence[Row]) -> tuple[str, dict[str, list[str]]]:
    """What all rows have in common, as a caption; and the other columns by their headings."""
    lines = [cells(row) for row in rows]
    columns = {heading: [line[heading] for line in lines] for heading in lines[0]}
    if not any(columns["IN FULL"]):
        del columns["IN FULL"]
    if all(row.is_of_matches for row in rows):
        kept = ("GAME", "AGENT", "MODEL", "BUDGET", "WITH", "SEEDS", "WINS", "ADVANCED", "CONTROL")
        columns = {heading: columns[heading] for heading in kept}
    elif not any(row.is_of_matches for row in rows):
        del columns["WINS"], columns["ADVANCED"]
    common = {
        heading: columns.pop(heading)[0]
        for heading in _ONLY_IF_THEY_VARY
        if len(set(columns[heading])) == 1
    }
    if "AGENT" in common:
        common["AGENT"] += " agent"
    return ", ".join(filter(None, common.values())), columns


def in_a_sentence(row: Row) -> str:
    """With the figures that a narrow screen has no columns for."""
    said = cells(row)
    if not row.finished:
        return "No run of this setting has finished."
    if row.is_of_matches:
        return (
            f"{row.runs[0].story.title}: won {row.wins} of {row.decided}, "
            f"with {said['ADVANCED']} advanced units by 7:00. Control: {said['CONTROL']}."
        )
    words = f"Mean share of the maximum over {said['GAME']}: {said['SHARE']}."
    if row.story:
        most = f" of {row.story.max_score}" if row.story.max_score else ""
        spread = f" (sd {said['SD']}, range {said['RANGE']})" if row.sd is not None else ""
        seeds = f"{said['SEEDS']} seed{'s' * (len(row.runs) > 1)}"
        words = f"Mean best score over {seeds}: {said['BEST']}{most}{spread}."
    if said["IN FULL"]:
        words += f" Designs that met every target: {said['IN FULL']}."
    if row.player.model == NO_MODEL:
        return f"{words} This is the control: no model played."
    words += f" Control: {said['CONTROL']}. The model chose {said['BY MODEL']} of the turns"
    if row.has_credit:
        words += f" and earned {said['MODEL PTS']}"
    return f"{words} ({said['OTHER PTS']})." if said["OTHER PTS"] else f"{words}."
