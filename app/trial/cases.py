"""The cases in KIBITZ_HOME: NAME.json says what should happen, and NAME.db is the save."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from kibitz.agents.kinds import kind_named
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.runner.breakpoints import searcher
from kibitz.agents.runner.continuing import check_can_go_on, setup_after, turns_of_run
from kibitz.agents.runner.loading import fitted, spec_of
from kibitz.agents.runner.plan import Continuation, Setup
from kibitz.app.launching import Launcher
from kibitz.app.terminal import in_words
from kibitz.app.trial.batch import Batch, new_folder, run_of, story_of
from kibitz.app.trial.today import setup_today
from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import one_line, straighten, suggestion
from kibitz.saves.save import SUFFIX, Save, check_name, delete_save
from kibitz.saves.textfile import read_text, write_text
from kibitz.screens.offer import Agree, Declined
from kibitz.screens.results.cases import Case, Check
from kibitz.screens.results.runs import Bench, Run

_CASES, _MOST_BYTES, _LONGEST_PATTERN = TypeAdapter(Case), 64 * 1024, 400


class Cases:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._folder = launcher, launcher.settings.cases
        self._unplayable: dict[str, str] = {}
        """Of those last started, each with why."""

    def _file(self, name: str, suffix: str = ".json") -> Path:
        return self._folder / f"{name}{suffix}"

    def all(self) -> list[Case]:
        return [self._read(path) for path in sorted(self._folder.glob("*.json"))]

    def _read(self, path: Path) -> Case:
        try:
            case = _CASES.validate_json(read_text(path, "case", _MOST_BYTES))
            error = f"{path} is from a newer Kibitz." * (case.format > Case.format)
            return replace(case, name=path.stem, error=error)
        except (BadInput, ValueError):
            return Case(path.stem, "", 0, 0, error=f"{path} is damaged.")

    def named(self, name: str) -> Case:
        known = {case.name: case for case in self.all()}
        if name not in known:
            advice = suggestion(name, known) if known else "`kibitz case add` makes one."
            raise BadInput("No such case", f"There is no case {name!r}. {advice}")
        return known[name]

    def add(self, case: Case, *, force: bool = False) -> Case:
        check_name(case.name, "case")
        case = replace(case, expect=_pattern(case.expect), never=_pattern(case.never))
        if not (case.expect or case.never):
            raise BadInput("What should happen?", "Give a pattern to expect, or one never to see.")
        if not force and self._file(case.name).exists():
            raise BadInput("That case exists", f"Remove {case.name}, or choose another name.")
        with Save.read(Path(case.save)) as save:
            branch = save.timeline.branches.get(case.branch)
            check_can_go_on(save, branch, case.turn)
            playbook = setup_after(save, branch, case.turn).playbook
            books = kind_named(spec_of(save).kind).playbooks
            shipped = next(
                (name for name, at in books.items() if read_playbook(at) == playbook), ""
            )
            case = replace(case, game=save.about("game")["title"], shipped=shipped)
            delete_save(draft := self._file(f".{case.name}", SUFFIX))
            save.copy_to(draft)
        delete_save(self._file(case.name, SUFFIX))
        draft.replace(self._file(case.name, SUFFIX))
        delete_save(draft)
        stored = {key: value for key, value in vars(case).items() if key != "error"}
        write_text(self._file(case.name), json.dumps(stored, indent=1))
        return case

    def remove(self, name: str) -> None:
        self._file(self.named(name).name).unlink()
        delete_save(self._file(name, SUFFIX))

    def start(
        self,
        cases: Sequence[Case],
        agree: Agree,
        runs: int = 1,
        jobs: int | None = None,
        change: Callable[[Setup, str], Setup] = lambda setup, kind: setup,
    ) -> Batch:
        """`change` lays flags over today's setup. A case that cannot be played fails alone."""
        planned: list[Run] = []
        for case in cases:
            self._unplayable.pop(case.name, None)
            try:
                first = self._run(case, agree, change)
            except Declined:
                raise
            except KibitzError as problem:
                self._unplayable[case.name] = in_words(problem)
            else:
                planned += (replace(first, seed=case.seed + more) for more in range(runs))
        folder = new_folder(self._launcher.settings.trials, "cases")
        return Batch(self._launcher, Bench(folder, tuple(planned), {}), jobs)

    def _run(self, case: Case, agree: Agree, change: Callable[[Setup, str], Setup]) -> Run:
        if case.error:
            raise BadInput("Cannot read the case", case.error)
        launcher, path = self._launcher, self._file(case.name, SUFFIX)
        with Save.read(path) as kept:
            kind, story = spec_of(kept).kind, story_of(kept, launcher)
            setup = change(setup_today(case, kept, launcher.settings), kind)
        parse_playbook(setup.playbook, "today's playbook", kind)
        ready = launcher.models.ready_stored if setup.options.model else launcher.ready_model
        options = replace(fitted(kind, setup.options), model=ready(setup.options.model, agree))
        until = "" if _pattern(case.never) else _pattern(case.expect)
        setup = replace(setup, options=options)
        start = Continuation(str(path), case.branch, case.turn, setup, case.name, until)
        return run_of(story, start, case.turns, 0)

    def checks(self, cases: Sequence[Case], bench: Bench) -> list[Check]:
        """Once their runs have ended. Only the saves of those that failed are kept."""
        found = [self._check(case, bench) for case in cases]
        if not any(check.path for check in found):
            shutil.rmtree(bench.folder, ignore_errors=True)
        return found

    def _check(self, case: Case, bench: Bench) -> Check:
        if why := self._unplayable.get(case.name):
            return Check(case.name, False, why)
        runs = [run for run in bench.runs if run.start and run.start.name == case.name]
        judged = {run: _judge(case, run, bench) for run in runs}
        good = [run for run, (passed, _) in judged.items() if passed]
        bad = [run for run in runs if run not in good]
        passed = len(good) > len(bad)
        for run in good:
            delete_save(bench.save(run))
        kept = next((str(bench.save(run)) for run in bad if bench.save(run).exists()), None)
        text = judged[(good if passed else bad)[0]][1]
        return Check(case.name, passed, text, runs[0].options.model, len(runs), len(good), kept)


def _pattern(given: str) -> str:
    text = straighten(given).strip()
    try:
        if len(text) > _LONGEST_PATTERN:
            raise ValueError(f"it is longer than {_LONGEST_PATTERN} characters.")
        if text and searcher(text)(""):
            raise ValueError("it matches every turn.")
    except ValueError as error:
        raise BadInput("Bad pattern", f"`{one_line(text, 80)}`: {error}") from None
    return text


def _judge(case: Case, run: Run, bench: Bench) -> tuple[bool, str]:
    if bench.status(run) != "finished":
        return False, bench.result(run).error or "It was not played to its end."
    with Save.read(bench.save(run)) as save:
        turns = turns_of_run(save)
    if warning := bench.result(run).summary.get("warning"):  # Code would pass in its place.
        return False, warning

    def first(pattern: str) -> str:
        matches = searcher(pattern) if pattern else lambda text: False
        for turn in turns:
            command = f'"{one_line(turn.action, 60)}" at turn {turn.number}'
            if matches(turn.action):
                return f'The command {command} matches "{pattern}".'
            if matches(turn.text):
                return f'The answer to {command} matches "{pattern}".'
        return ""

    if broke := first(case.never):
        return False, broke
    if met := first(case.expect):
        return True, met
    if not case.expect:
        return bool(turns), f'None of {len(turns)} turns matches "{case.never}".'
    played = one_line("; ".join(turn.action for turn in turns), 120)
    return False, f'None of {len(turns)} turns matches "{case.expect}". It played: {played}'
