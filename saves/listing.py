"""What saves and branches there are, and how far each has got."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from kibitz.core.errors import KibitzError
from kibitz.saves.report import score_with_aids
from kibitz.saves.save import SUFFIX, Save
from kibitz.saves.totals import Totals


@dataclass(frozen=True)
class Listed:
    save: str
    path: str
    game: str = ""
    turns: int = 0
    score: int = 0
    max_score: int | None = None
    aids: tuple[str, ...] = ()
    model: str = ""
    agent: str = ""
    branch: str = ""
    played: str = ""
    error: str = ""
    """Why it cannot be read, if it cannot."""

    @property
    def score_in_words(self) -> str:
        return score_with_aids(self.score, self.max_score, self.aids)


def list_saves(folder: Path) -> list[Listed]:
    """The most recently played first."""
    found = [_describe_or_explain(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]
    return sorted(found, key=lambda listed: listed.played, reverse=True)


def _describe_or_explain(path: Path) -> Listed:
    try:
        with Save.read(path) as save:
            return describe(save)
    except KibitzError as error:
        return Listed(path.stem, str(path), error=str(error))


def describe(save: Save, branch_name: str | None = None) -> Listed:
    with save.store.decoding():
        game = save.about("game")
        branch = save.timeline.branches.named(branch_name)
        turn = save.timeline.turn(branch, branch.head)
        state = save.timeline.state(branch)
        played = save.store.one("SELECT created FROM turns ORDER BY id DESC LIMIT 1")[0]
        return Listed(
            save=save.name,
            path=str(save.path),
            game=game["title"],
            turns=turn.number,
            score=turn.score,
            max_score=game["max_score"],
            aids=Totals.of(state).aids,
            model=state.tree["options"]["model"],
            agent=state.tree["options"]["agent"],
            branch=branch.name,
            played=datetime.fromtimestamp(played).astimezone().isoformat(timespec="seconds"),
        )


@dataclass(frozen=True)
class ListedBranch:
    branch: str
    parent: str | None
    fork: int | None
    turns: int
    score: int
    current: bool
    lead: str
    """The lines that draw its place in the tree."""

    @property
    def words(self) -> str:
        start = "" if self.fork is None else f"after turn {self.fork}, "
        return f"{start}to turn {self.turns}, score {self.score}"


def list_branches(save: Save) -> list[ListedBranch]:
    branches = save.timeline.branches
    tree, current = list(branches.tree()), branches.current()
    names = {branch.id: branch.name for _, branch in tree}
    return [
        ListedBranch(
            branch.name,
            names.get(branch.parent or 0),
            branch.fork if branch.parent else None,
            branch.head,
            save.timeline.turn(branch, branch.head).score,
            branch.id == current.id,
            lead,
        )
        for lead, branch in tree
    ]
