"""What the screens need from above them. `app` provides it; every call blocks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from kibitz.screens.offer import Agree

if TYPE_CHECKING:
    from kibitz.agents.runner.commands import Command
    from kibitz.agents.runner.events import Event
    from kibitz.agents.runner.runner import Runner
    from kibitz.saves.listing import Listed
    from kibitz.screens.results.cases import Case, Check
    from kibitz.screens.results.runs import Bench
    from kibitz.screens.results.trial import Trial, TrialPlan

Launch = Callable[[Callable[["Event"], None]], "Runner"]
"""Makes a runner that sends its events to the given function."""
Send = Callable[["Command"], None]
"""Gives the runner a command."""
WORKSHOP, OUTSIDE = "levels", "outside"


@dataclass(frozen=True)
class GameChoice:
    name: str
    title: str
    detail: str
    downloadable: bool = False
    maps: tuple[str, ...] | None = None
    """None unless it is played as a match, which has more to choose."""
    installed: bool = False


@dataclass(frozen=True)
class ModelChoice:
    name: str
    detail: str
    installed: bool = True


@dataclass(frozen=True)
class ModelChoices:
    models: tuple[ModelChoice, ...]
    """Installed ones, then those on offer."""
    chosen: str
    """The one to play with unless the user picks another."""
    status: str
    pulls: bool = True
    """Whether other models can be downloaded."""


class Runs(Protocol):
    """Those of a trial, or of cases."""

    bench: "Bench"
    done: float
    """How many have been played, with parts of those under way."""

    def play(self) -> None: ...

    def stop(self) -> None:
        """From any thread. `play` returns once no run's process is left."""


class CaseBook(Protocol):
    def all(self) -> "list[Case]": ...

    def add(self, case: "Case", *, force: bool = False) -> "Case": ...

    def remove(self, name: str) -> None: ...

    def start(self, cases: "Sequence[Case]", agree: Agree) -> Runs: ...

    def checks(self, cases: "Sequence[Case]", bench: "Bench") -> "list[Check]": ...


class Services(Protocol):
    def server_flag(self) -> list[str]:
        """What a command needs to reach the same models."""

    def games(self) -> list[GameChoice]: ...

    def saves(self) -> "list[Listed]": ...

    def saves_folder(self) -> Path: ...

    def model_choices(self) -> ModelChoices:
        """Never fails: what is wrong with the server is in the status."""

    def ready_model(self, name: str, agree: Agree) -> str:
        """Get a server and the model, or a default one for no name. Returns its name."""

    def new_game(self, game: str, model: str, agree: Agree) -> Launch: ...

    def check_match(self, asked: Mapping[str, Any]) -> None:
        """`asked` has a playbook, a brief, and `play`'s StarCraft flags."""

    def new_match(self, asked: Mapping[str, Any], model: str, agree: Agree) -> Launch: ...

    def check_design(self, asked: Mapping[str, Any]) -> None:
        """`asked` has some of `level design`'s flags."""

    def new_design(self, asked: Mapping[str, Any], model: str, agree: Agree) -> Launch: ...

    def check_outside(self, asked: Mapping[str, Any]) -> None:
        """`asked` has `exec` or `window`, and some of the flags that go with them."""

    def new_outside(self, asked: Mapping[str, Any], model: str, agree: Agree) -> Launch: ...

    def old_game(self, save: str, model: str, agree: Agree) -> Launch:
        """`model` is for a save that has none yet."""

    def benches(self) -> "list[Bench]": ...

    def bench(self, folder: Path) -> "Bench": ...

    def copy_run(self, save: Path, branch: str | None) -> tuple[str, Launch]:
        """The name of a new save that is a copy of a run's, and that game, paused."""

    def start_trial(self, plan: "TrialPlan", agree: Agree) -> "tuple[Trial, Runs]": ...

    def cases(self) -> CaseBook: ...

    def exports(self) -> Path:
        """The folder that the screen offers to export into."""

    def run_in_terminal(self, words: list[str]) -> None:
        """Runs a command of Kibitz's in the terminal, and waits for Enter."""

    def remember(self, key: str, value: str) -> None: ...
