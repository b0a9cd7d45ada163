"""What `kibitz doctor` checks. It downloads nothing, and says how to fix what it finds."""

import asyncio
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kibitz.agents.models.asker import Connection
from kibitz.agents.models.host import without_password
from kibitz.agents.models.quirks import Quirks
from kibitz.agents.options import MIN_CONTEXT
from kibitz.app.doctor.model import SCHEMA_TRIES, Speed, measure_speed, valid_replies
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.sources import RECOMMENDED
from kibitz.core import extras
from kibitz.core.errors import KibitzError
from kibitz.games.adventure.scout import native
from kibitz.games.protocol import GameSpec
from kibitz.games.registry import open_game

Status = Literal["ok", "warn", "fail"]

TESTED_OLLAMA = (0, 24)
ROOM_FOR_A_MODEL = 5_000_000_000
ROOM_FOR_SAVES = 100_000_000
SLOW_TURN_SECONDS = 30
_TURN_READS, _TURN_WRITES = 300, 80


@dataclass(frozen=True)
class Finding:
    topic: str
    status: Status
    detail: str
    fix: str = ""


def examine(settings: Settings, models: Models, model: str | None) -> Iterator[Finding]:
    """Yields each finding as it is made. The caller closes `models`."""
    yield Finding("Python", "ok", f"{platform.python_version()} on {platform.system()}")
    yield _home(settings.home)
    yield _jericho()
    yield _stories(settings.stories, settings.downloads)
    yield _extras()
    topic = "Server"
    try:
        if served := models.served:
            names = served.names()
            yield Finding(topic, "ok", served.where)
            yield _models(names, "Load one there.")
        else:
            topic = "Ollama"
            yield _server(models.ollama)
            topic = "Models"
            names = [each.name for each in models.ollama.models()]
            yield _models(names, f"Run `kibitz models pull {RECOMMENDED}`.")
        if model:
            topic = "Model"
            yield from _measure(Connection(models.connect), model, settings.options.context)
    except KibitzError as error:
        yield Finding(topic, "fail", error.title, error.message)


def _home(home: Path) -> Finding:
    fix = "Make room there, or set KIBITZ_HOME to another folder."
    try:
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home, buffering=0) as file:
            file.write(b"kibitz")
        free = shutil.disk_usage(home).free
    except OSError as error:
        detail = f"{home} cannot be written: {error.strerror}"
        return Finding("Home", "fail", detail, "Set KIBITZ_HOME to a folder that can.")
    detail = f"{home}, {free / 1e9:.1f} GB free"
    if free < ROOM_FOR_SAVES:
        return Finding("Home", "fail", f"{detail}: too little for saves", fix)
    if free < ROOM_FOR_A_MODEL:
        return Finding("Home", "warn", f"{detail}: little room for a model", fix)
    return Finding("Home", "ok", detail)


def _jericho() -> Finding:
    if sys.platform == "win32":
        return Finding("Jericho", "fail", "It does not run on Windows", "Run Kibitz in WSL.")
    try:
        open_game(GameSpec("adventure", "tidewater", 1)).close()
    except KibitzError as error:
        return Finding("Jericho", "fail", error.title, error.message)
    if not native.is_built():
        detail = "the bundled game opens, but the scout's C code was not built"
        return Finding("Jericho", "warn", detail, native.HOW_TO_BUILD)
    return Finding("Jericho", "ok", "the bundled game opens")


def _stories(folder: Path | None, downloads: Path) -> Finding:
    from kibitz.games.adventure.library import list_stories

    if folder and not folder.is_dir():
        fix = "Set KIBITZ_STORIES to a folder of story files, or unset it."
        return Finding("Stories", "warn", f"{folder} is not a folder", fix)
    try:
        count = len(list_stories(folder, downloads))
    except KibitzError as error:
        return Finding("Stories", "warn", error.title, error.message)
    return Finding("Stories", "ok", f"{count} to play, the bundled one included")


def _extras() -> Finding:
    said = (f"{name}: {'yes' if extras.is_installed(name) else 'no'}" for name in extras.EXTRAS)
    return Finding("Extras", "ok", ", ".join(said))


def _server(ollama: Ollama) -> Finding:
    url, version = ollama.connect(), ollama.version()
    detail = f"{version} at {without_password(url)} ({ollama.origin})"
    # A build from source calls itself 0.0.0.
    if (0, 0) < tuple(map(int, re.findall(r"\d+", version)[:2])) < TESTED_OLLAMA:
        fix = "Update Ollama. Kibitz is not tested with servers this old."
        return Finding("Ollama", "warn", detail, fix)
    return Finding("Ollama", "ok", detail)


def _models(names: list[str], fix: str) -> Finding:
    if names:
        return Finding("Models", "ok", ", ".join(names))
    return Finding("Models", "warn", "no chat model is installed", fix)


def _measure(connection: Connection, model: str, context: int) -> Iterator[Finding]:
    with asyncio.Runner() as runner:
        try:
            card = runner.run(runner.run(connection.server()).card(model))
            context = min(max(context, MIN_CONTEXT), card.context_limit or sys.maxsize)
            thinks = ", can think" if card.has_raw or card.always_thinks else ""
            yield Finding("Model", "ok", f"{model} at a context of {context}{thinks}")
            context = max(context, MIN_CONTEXT)
            speed = runner.run(measure_speed(connection, model, context))
            yield _speed(speed)
            yield _cache(speed)
            yield _schema(*runner.run(valid_replies(connection, model, context)))
        finally:
            runner.run(connection.close())


def _speed(speed: Speed) -> Finding:
    if not speed.reading or not speed.writing:
        return Finding("Speed", "warn", "the server reported no timings", "Run this again.")
    turn = _TURN_READS / speed.reading + _TURN_WRITES / speed.writing
    detail = (
        f"reads {speed.reading:.0f} and writes {speed.writing:.1f} tokens a second: "
        f"about {turn:.1f} s a turn"
    )
    if turn > SLOW_TURN_SECONDS:
        return Finding("Speed", "warn", detail, "Choose a smaller model, or close other programs.")
    return Finding("Speed", "ok", detail)


def _cache(speed: Speed) -> Finding:
    if not speed.reading:
        return Finding("Cache", "warn", "the server reported no timings", "Run this again.")
    times = (
        f"a fresh prompt of {speed.fresh.prompt_tokens} tokens took "
        f"{speed.fresh.prompt_seconds:.2f} s to read, and {speed.extended.prompt_seconds:.2f} s "
        "with one more exchange"
    )
    if speed.reuses_cache:
        return Finding("Cache", "ok", f"reused: {times}")
    fix = (
        "Every turn will read the whole prompt again. Check that nothing else is using this "
        "server, then try another model, a newer server or a smaller --context."
    )
    return Finding("Cache", "warn", f"not reused: {times}", fix)


def _schema(good: int, quirks: Quirks) -> Finding:
    detail = f"{good} of {SCHEMA_TRIES} replies fitted"
    if quirks.raw:
        detail += ", sent raw, since this Ollama ignores schemas in chats with this model"
    elif quirks.described:
        detail += ", with the schema put in words, since the server does not enforce it"
    if good == SCHEMA_TRIES:
        return Finding("Schema", "ok", detail)
    fix = "Turns will be lost to retries. Update the server, or choose another local model."
    return Finding("Schema", "warn" if good else "fail", detail, fix)
