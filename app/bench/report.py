"""A bench's results as a table, as JSON and as CSV."""

import csv
import io
import json
import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kibitz.app.terminal import print_json, say, table_lines
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.games.starcraft.rules import ARENA
from kibitz.saves.credit import Chooser
from kibitz.saves.textfile import check_target, write_text
from kibitz.screens.results.matches import LEGEND, match_tables
from kibitz.screens.results.runs import Bench, Budget, Player, Run
from kibitz.screens.results.scores import EARNERS, Row, rows_of
from kibitz.screens.results.table import NOTHING, table

CSV, JSON = "results.csv", "results.json"
_FROM_SUMMARY = (
    *("score", "deaths", "rewinds", "scout_steps", "scout_seconds"),
    *("model_calls", "model_seconds", "seconds", "ended"),
)


@dataclass(frozen=True)
class Outputs:
    """Where the user wants the results."""

    lines: bool
    csv: Path | None
    json: Path | None
    force: bool

    @classmethod
    def of(cls, arguments: Namespace) -> "Outputs":
        """A file that cannot be written is found now, and not after hours of play."""
        given = arguments.csv, arguments.json
        files = [writable(name) if isinstance(name, str) else None for name in given]
        if files[0] and files[0] == files[1]:
            raise BadInput("Cannot write the results", "--csv and --json name the same file.")
        return cls(arguments.json is True, files[0], files[1], arguments.force)

    def protect(self, inputs: Iterable[str]) -> None:
        for name in inputs:
            if Path(name).resolve() in (self.csv, self.json):
                raise BadInput("Cannot write the results", f"They would replace {name}.")

    def check(self, folder: Path) -> None:
        """A file may be replaced unasked only if it holds what this bench last wrote."""
        for path, own in ((self.csv, folder / CSV), (self.json, folder / JSON)):
            if path and not self.force and not _holds(path, own):
                check_target(path, "Add --force to replace it")

    def report(self, bench: Bench, run: Run) -> None:
        if self.lines:
            print_json(run_object(bench, run))

    def write(self, bench: Bench) -> None:
        _write(bench, self.csv, self.json)

    def print(self, bench: Bench) -> None:
        if self.lines:
            print_json({"summary": summary_object(bench)})
        else:
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
            print("\n".join(table_text(bench, width)))
        if bench.warning:
            say(bench.warning)


def _holds(path: Path, own: Path) -> bool:
    return path.is_file() and own.is_file() and path.read_bytes() == own.read_bytes()


def table_text(bench: Bench, width: int) -> list[str]:
    rows = rows_of(bench)
    stories = [row for row in rows if not row.is_of_matches]
    text = _scores_text(stories, width) if stories else []
    for title, columns in match_tables(rows).items():
        text += [title, *_lines(columns), LEGEND]
    return text


def _lines(columns: dict[str, list[str]]) -> list[str]:
    return table_lines(list(columns), zip(*columns.values(), strict=True))


def _scores_text(rows: Sequence[Row], width: int) -> list[str]:
    """Where the lines would wrap, each game becomes a heading, and points go below their row."""
    caption, columns = table(rows)
    title = one_line(f"Best score in each run: {caption}".rstrip(": "))
    full = _lines(columns)
    others = columns.pop("OTHER PTS")
    for lines in (full, _lines(columns)):
        if max(map(len, lines)) <= width:
            return [title, *lines]
    games = [
        one_line(f"{game}, out of {most}" if most.isdigit() else game)
        for game, most in zip(columns.pop("GAME"), columns.pop("MAX"), strict=True)
    ]
    earned = columns.pop("MODEL PTS")
    headings, *lines = _lines(columns)
    text = [title, f" {headings}"]
    for at, game in enumerate(games):
        if not at or game != games[at - 1]:
            text.append(game)
        text.append(f" {lines[at]}")
        if earned[at] not in ("", NOTHING):
            text.append(f"   earned by model {earned[at]}, {others[at]}".rstrip(", "))
    return text


def writable(name: str) -> Path:
    path = Path(os.path.expanduser(name)).resolve()  # noqa: PTH111 (Path raises on unknown ~user)
    folder = next(each for each in path.parents if each.exists()) if path.parents else path
    if name == "-" or (path.exists() and not path.is_file()):
        raise BadInput("Cannot write the results", f"{name!r} is not a plain file.")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise BadInput("Cannot write the results", f"{folder} is not a folder that you can write.")
    return path


def write_own_files(bench: Bench) -> None:
    _write(bench, bench.folder / CSV, bench.folder / JSON)
    write_text(bench.folder / "table.csv", _csv([row_object(row) for row in rows_of(bench)]))


def _write(bench: Bench, csv_file: Path | None, json_file: Path | None) -> None:
    runs = [run_object(bench, run) for run in bench.runs]
    if csv_file:
        write_text(csv_file, _csv(runs))
    if json_file:
        write_text(json_file, json.dumps(summary_object(bench) | {"runs": runs}, indent=1) + "\n")


def _setting(player: Player, budget: Budget | None) -> dict[str, Any]:
    limits = {f"budget_{key}": (budget and getattr(budget, key)) or None for key in vars(Budget())}
    return vars(player) | limits


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _credit(row: Row) -> dict[str, float | None]:
    points = {f"{earner}_points": _rounded(row.points(earner)) for earner in EARNERS}
    return points | {"model_points_share": _rounded(row.points_share(Chooser.MODEL))}


def run_object(bench: Bench, run: Run) -> dict[str, Any]:
    row, result = Row(bench, (run,)), bench.result(run)
    done, summary = result if row.finished else None, result.summary
    return {
        "game": run.story.name,
        "release": run.story.release,
        **_setting(run.player, run.budget),
        "seed": run.seed,
        "status": bench.status(run),
        "best_score": done and done.best_score,
        "max_score": run.story.max_score,
        "share": _rounded(row.share),
        "turns": done and done.turns,
        "model_share": _rounded(row.model_share),
        **{key: summary.get(key) for key in _FROM_SUMMARY},
        "error": result.error,
        "path": str(bench.save(run)),
        "level": run.story.level,
        **{key: summary.get(key) for key in ("arena", "result", "advanced_share")},
        **_credit(row),
        "curve": done and done.curve,
        "run_summary": summary,
    }


def row_object(row: Row) -> dict[str, Any]:
    story, budgets = row.story, {run.budget for run in row.runs}
    return {
        "game": story and story.name,
        "games": len(row.games),
        **_setting(row.player, budgets.pop() if len(budgets) == 1 else None),
        "runs": len(row.finished),
        "mean": _rounded(row.mean),
        "sd": _rounded(row.sd),
        "min": min(row.scores, default=None),
        "max": max(row.scores, default=None),
        "max_score": story and story.max_score,
        "share": _rounded(row.share),
        "control": _rounded(row.control.mean),
        "control_share": _rounded(row.control_share),
        "model_share": _rounded(row.model_share),
        "level": story and story.level,
        "arena": row.runs[0].story.source == ARENA if row.is_of_matches else None,
        "met_in_full": row.met_in_full,
        "win_rate": _rounded(row.win_rate),
        "advanced_share": _rounded(row.advanced_share),
        **_credit(row),
    }


def status_object(bench: Bench) -> dict[str, Any]:
    counts = {status: bench.count(status) for status in ("finished", "failed", "unfinished")}
    return {"bench": bench.name, "path": str(bench.folder), "code": bench.code, **counts}


def summary_object(bench: Bench) -> dict[str, Any]:
    rows = [row_object(row) for row in rows_of(bench)]
    return status_object(bench) | {
        "warning": bench.warning,
        "table": [row for row in rows if row["game"] is not None],
        "overall": [row for row in rows if row["game"] is None],
    }


def _csv(objects: Sequence[dict[str, Any]]) -> str:
    keys = [key for key in objects[0] if key not in ("curve", "run_summary")]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([keys, *([_cell(each[key]) for key in keys] for each in objects)])
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        value = ",".join(value) or "none"
    if not isinstance(value, str):
        return value
    text = one_line(value)
    # A spreadsheet would run text that starts like a formula.
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
