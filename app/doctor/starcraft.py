"""`kibitz doctor --starcraft`: one game minute, and whether each part of it worked."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from kibitz.app.doctor.checks import Finding
from kibitz.app.matches import match_spec
from kibitz.core.errors import KibitzError
from kibitz.games.protocol import Action, Observation
from kibitz.games.starcraft.game import StarCraft
from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES, counted
from kibitz.games.starcraft.report import MINUTE
from kibitz.games.starcraft.rules import ARENA, KIND

_REPORT_IT = "This is a fault of Kibitz's with this version of the game. Please report it."


def check_match(asked: Mapping[str, Any], sc2path: Path | None) -> Iterator[Finding]:
    topic = "StarCraft"
    try:
        spec = match_spec(KIND, {**asked, "level": 1}, sc2path, 1)
        arena = spec.source == ARENA
        if arena and not asked.get("arena"):
            fix = "Install it, or set SC2PATH to its folder."
            yield Finding(topic, "fail", "not found; what follows is the practice arena", fix)
        else:
            yield Finding(topic, "ok", "the practice arena" if arena else spec.source)
        topic, began = "Launch", time.monotonic()
        with closing(StarCraft(spec)) as game:
            version = game.info.scenery["version"] or "unknown"
            took = f"in {time.monotonic() - began:.1f} s"
            yield Finding(topic, "ok", f"{game.info.release}; version {version}, {took}")
            topic = "Match"
            yield _data(game, arena)
            workers, began = game.report.workers, time.monotonic()
            first = _minute(game)
            yield _play(game, workers, time.monotonic() - began)
            topic = "Replay"
            if not arena:
                size = len(game.recording())
                detail = f"{size:,} bytes" if size else "the game gave none"
                yield Finding(topic, "ok" if size else "warn", detail)
            topic = "Rewind"
            game.restore(b"")
            if [each.text for each in _minute(game)] == [each.text for each in first]:
                yield Finding(topic, "ok", "the same orders gave the same minute")
            else:
                fix = "Rewinds and resumed matches will diverge."
                yield Finding(topic, "warn", "the same orders gave another minute", fix)
    except KibitzError as error:
        yield Finding(topic, "fail", error.title, error.message)


def _data(game: StarCraft, arena: bool) -> Finding:
    known, offers = (*UNITS, *BUILDINGS, *UPGRADES), game.report.offers
    missing = [name for name in known if name not in offers]
    detail = f"{len(offers)} of {len(known)} units, buildings and upgrades"
    if missing and not arena:
        return Finding("Data", "warn", detail, f"These cannot be ordered: {', '.join(missing)}.")
    return Finding("Data", "ok", detail)


def _minute(game: StarCraft) -> list[Observation]:
    seen = []
    while game.report.loop < MINUTE and not game.report.result:
        report, orders = game.report, ["wait"]
        # From eight workers, the first minute needs no Pylon.
        have = report.making | report.buildings
        wanted = [f"build {name}" for name in ("pylon", "gateway") if name not in have]
        orders += [each.text for each in game.legal().actions if each.text in wanted]
        seen.append(game.act([Action(order) for order in orders]))
    return seen


def _play(game: StarCraft, workers: int, seconds: float) -> Finding:
    report = game.report
    detail = (
        f"one game minute in {seconds:.1f} s: {workers} workers grew to {report.workers}, "
        f"{report.mineral_rate} minerals a minute, {counted(report.buildings) or 'no buildings'}, "
        f"{report.rejected} commands refused"
    )
    built = "pylon" in report.buildings | report.making
    if report.workers > workers and report.mineral_rate and built and not report.rejected:
        return Finding("Match", "ok", detail)
    return Finding("Match", "fail", detail, _REPORT_IT)
