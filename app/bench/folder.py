"""A bench on disk: bench.json lists its runs, and runs/ has a save and a result for each."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from importlib import import_module
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kibitz.agents.runner.opening import digest
from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import suggestion
from kibitz.saves.save import take_lock
from kibitz.saves.textfile import make_folder, write_text
from kibitz.screens.results.runs import Bench, Result, Run

PLAN, INPUTS = "bench.json", "inputs"
FORMAT = 1


@dataclass(frozen=True)
class _Plan:
    format: int
    code: str
    runs: tuple[Run, ...]


_PLANS, _RESULTS = TypeAdapter(_Plan), TypeAdapter(Result)


def code_digest() -> str:
    """Of all that decides a score: after an upgrade or an edit, old runs are another agent's."""
    found = hashlib.sha256()
    for package in ("kibitz.agents", "kibitz.games"):
        for path in sorted(Path(import_module(package).__path__[0]).rglob("[!.]*")):
            if path.suffix in (".py", ".jinja", ".yaml", ".c", ".h"):
                found.update(path.read_bytes())
    return found.hexdigest()[:12]


def folder_for(benches: Path, name: str | None, runs: Sequence[Run], code: str) -> Path:
    """With no name, the same runs of the same code get the same folder, and no others do."""
    if name is None:
        games = sorted({run.story.key for run in runs})
        words = re.sub(r"\W+", "-", games[0])[:24] if len(games) == 1 else f"{len(games)}-games"
        name = f"{words}-{digest(code + ' '.join(sorted(run.name for run in runs)))[:8]}"
    elif not re.fullmatch(r"\w([\w .+-]{0,58}\w)?", name):
        raise BadInput(
            "That cannot be a bench's name",
            f"{name!r}: use up to 60 letters, digits, spaces and . + - _, "
            "with a letter or a digit at each end.",
        )
    return benches / name


@contextmanager
def locked(folder: Path, what: str = "bench") -> Iterator[None]:
    make_folder(folder.parent)
    advice = f"Another Kibitz is at work on {folder.name}. Wait for it, or stop it there."
    lock = take_lock(folder, BadInput(f"That {what} is running", advice))
    try:
        yield
    finally:
        lock.release()


def resume_bench(folder: Path, runs: tuple[Run, ...], code: str) -> Bench:
    """The bench with those of its runs that are finished already. It may grow, but not change."""
    if not (folder / PLAN).exists():
        return Bench(folder, runs, {}, code)
    advice = "Give another --name, or add --fresh to delete its runs."
    try:
        old = read_bench(folder)
    except BadInput as problem:
        raise BadInput(problem.title, f"{problem.message} {advice}") from None
    names = {run.name for run in runs}
    if old.code != code:
        raise BadInput(
            "Kibitz has changed", f"Another version of the agent played {old.name}. {advice}"
        )
    if dropped := next((run for run in old.runs if run.name not in names), None):
        raise BadInput(
            "The settings have changed",
            f"{old.name} has a run that these settings and files do not make: "
            f"{dropped.words}, {dropped.budget.words}. {advice}",
        )
    kept = {name: one for name, one in old.results.items() if not one.error and one.code == code}
    return replace(old, runs=runs, results=kept)


def write_plan(bench: Bench, texts: Mapping[str, str], *, fresh: bool) -> None:
    """Runs with no plan beside them are of unknown code, so they go too."""
    runs = bench.folder / "runs"
    if (fresh or not (bench.folder / PLAN).exists()) and runs.exists():
        shutil.rmtree(runs)
    make_folder(runs)
    for run in bench.runs:
        if run.name not in bench.results:
            _result_file(bench, run).unlink(missing_ok=True)
    for name, text in texts.items():
        write_text(bench.folder / INPUTS / name, text)
    plan = _PLANS.dump_python(_Plan(FORMAT, bench.code, bench.runs))
    write_text(bench.folder / PLAN, json.dumps(plan))


def record(bench: Bench, run: Run, result: Result) -> None:
    write_text(_result_file(bench, run), json.dumps(vars(result)))
    bench.results[run.name] = result


def _result_file(bench: Bench, run: Run) -> Path:
    return bench.save(run).with_suffix(".json")


def read_bench(folder: Path) -> Bench:
    path, title = folder / PLAN, "Cannot read the bench"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise BadInput(title, f"{path} is from a newer Kibitz. Upgrade to open it.")
        plan = _PLANS.validate_python(stored)
        if not plan.runs:
            raise ValueError
        played = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    except OSError as error:
        raise BadInput(title, f"{path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BadInput(title, f"{path} is damaged.") from None
    bench = Bench(folder, plan.runs, {}, plan.code, played.isoformat(timespec="seconds"))
    for run in bench.runs:
        # A result that is missing or damaged is made again, from the run's save.
        with suppress(OSError, ValidationError):
            result = _RESULTS.validate_json(_result_file(bench, run).read_bytes())
            if result.error or result.curve:
                bench.results[run.name] = result
    return bench


def list_benches(benches: Path) -> list[Bench]:
    """The most recently started first."""
    found = []
    for plan in sorted(benches.glob(f"*/{PLAN}")):
        try:
            found.append(read_bench(plan.parent))
        except KibitzError as problem:
            found.append(Bench(plan.parent, error=problem.message))
    return sorted(found, key=lambda bench: bench.played, reverse=True)


def find_bench(benches: Path, name: str) -> Path:
    """A bench by its name, or by the path of its folder."""
    for folder in (benches / name, Path(name)):
        with suppress(OSError):
            if (folder / PLAN).is_file():
                return folder.absolute()
    names = [plan.parent.name for plan in sorted(benches.glob(f"*/{PLAN}"))]
    advice = suggestion(name, names) if names else "`kibitz bench` makes one."
    raise BadInput("No such bench", f"There is no bench {name!r}. {advice}")
