"""Sending a run and its files to a machine that shares no disk, and getting them back."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from pydantic import TypeAdapter

from kibitz.app import matches
from kibitz.app.bench.folder import INPUTS, code_digest
from kibitz.app.bench.process import RunProcess
from kibitz.app.settings import load_settings
from kibitz.games.starcraft.rules import ARENA, is_address
from kibitz.saves.save import Save
from kibitz.saves.textfile import write_text
from kibitz.screens.results.runs import Bench, Result, Run

Files = dict[str, bytes]
"""By their endings, which follow the run's name."""
_ENDINGS = (".db", ".db-wal", ".memory.md", ".playbook.yaml", ".SC2Replay", ".log")
_RUNS, _RESULTS = TypeAdapter(Run), TypeAdapter(Result)


def files_of(bench: Bench, run: Run) -> Files:
    paths = {ending: bench.save(run).with_suffix(ending) for ending in _ENDINGS}
    return {ending: path.read_bytes() for ending, path in paths.items() if path.is_file()}


def put_files(bench: Bench, run: Run, files: Files) -> None:
    for ending in (".db-shm", *_ENDINGS):
        path = bench.save(run).with_suffix(ending)
        if ending in files:
            write_text(path, files[ending])
        else:
            path.unlink(missing_ok=True)


def job_for(bench: Bench, run: Run, server: dict[str, Any]) -> str:
    names = filter(None, (run.playbook, run.memory))
    inputs = {name: (bench.folder / INPUTS / name).read_text("utf-8") for name in names}
    return json.dumps({"run": asdict(run), "code": bench.code, "inputs": inputs, "server": server})


def play_job(text: str, story: bytes, files: Files) -> tuple[str, Files, bool]:
    """On a worker: the result, the run's files, and whether its process was killed."""
    job = json.loads(text)
    if job["code"] != code_digest():
        error = "A worker has another version of Kibitz. Install this one on every node."
        return json.dumps({"error": error}), files, False
    run = _RUNS.validate_python(job["run"])
    with TemporaryDirectory(prefix="kibitz-") as folder:
        bench, source = Bench(Path(folder)), run.story.source
        (bench.folder / "runs").mkdir()
        for name, content in job["inputs"].items():
            write_text(bench.folder / INPUTS / name, content)
        if story:
            source = str(bench.folder / INPUTS / Path(source).name)
            write_text(Path(source), story)
        elif run.story.level and source != ARENA and not is_address(source):
            install = matches.installed(load_settings().sc2path)
            source = str(install.folder) if install else source
        put_files(bench, run, files)
        here, ended = replace(run, story=replace(run.story, source=source)), Event()
        process = RunProcess(bench, here, 1, job["server"], lambda _: ended.set())
        try:
            while not ended.wait(0.5):  # In short waits, so that a cancellation gets through.
                pass
        finally:
            process.stop()
            process.wait()
        result = process.result()
        if not result.error and source != run.story.source:
            with Save.write(bench.save(run)) as save:
                save.store.set_meta("spec", {**save.about("spec"), "source": run.story.source})
        return json.dumps(vars(result)), files_of(bench, run), process.was_killed


def read_result(text: str, bench: Bench, run: Run) -> Result:
    """With the paths of this machine."""
    result, save = _RESULTS.validate_json(text), bench.save(run)
    if result.error:
        before, log, after = result.error.partition(f"{run.name}.log")
        here = f"{before.rpartition(' ')[0]} {save.with_suffix('.log')}{after}"
        return replace(result, error=here) if log else result
    replay = {"replay": str(save.with_suffix(".SC2Replay"))} if result.summary.get("replay") else {}
    return replace(result, summary=result.summary | {"path": str(save)} | replay)
