"""A round of tuning: an edit is proposed, tried in practice, and then on fresh seeds."""

import asyncio
import difflib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from kibitz.agents.models.asker import Connection
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import NO_MODEL, Options
from kibitz.agents.playbook import editing
from kibitz.agents.runner.offline import standalone_asker
from kibitz.agents.training.coach import Proposal, account_of, propose
from kibitz.app.bench.group import Group
from kibitz.app.models import Models
from kibitz.app.tune.trials import Comparison, Played, Trials, lost
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.saves.report import score_out_of
from kibitz.saves.save import Save
from kibitz.saves.textfile import write_text

KEPT, REJECTED, INVALID = "kept", "rejected", "invalid"
_READ_RUNS, _FIRST_FRESH_SEED, _MOST_DRAWS = 3, 100_000, 50


def diff_of(old: str, new: str, name: str, context: int = 3) -> list[str]:
    sides = old.splitlines(), new.splitlines(), f"a/{name}", f"b/{name}"
    return list(difflib.unified_diff(*sides, n=context, lineterm=""))


@dataclass(frozen=True)
class Round:
    number: int
    verdict: str
    reasoning: str
    edit: tuple[str, ...] = ()
    """The lines that go, after `-`, and those that come, after `+`."""
    practice: Comparison | None = None
    fresh: Comparison | None = None

    @property
    def edit_in_words(self) -> str:
        said = (f"{'Out' if e[0] == '-' else 'In'}: `{e[1:].strip()}`" for e in self.edit)
        return one_line(". ".join(said), 300)


class Tuning:
    def __init__(
        self, trials: Trials, group: Group, kind: str, name: str, text: str, fresh_seeds: int
    ) -> None:
        self._trials, self._group, self._kind, self._name = trials, group, kind, name
        self._fresh_seeds, self.text = fresh_seeds, text
        self._file = self._written(0, text)
        self._seen = {self._behaviour(text)}
        self.rounds: list[Round] = []

    def _behaviour(self, text: str) -> str:
        return editing.essence(text, self._kind, with_words=NO_MODEL not in self._group.models)

    def _written(self, number: int, text: str) -> Path:
        path = self._trials.bench.folder / "edits" / f"{self._name}-{number}.yaml"
        write_text(path, text)
        return path

    def _check(self, text: str) -> None:
        if self._behaviour(text) in self._seen:
            raise BadInput("Nothing new", "that changes nothing in play, or was tried before.")

    def lost_runs(self) -> Played:
        return lost(self._trials.play(self._file, self._group.seeds))

    def _by_chance(self, number: int) -> Proposal:
        rng = Random(number)
        for _ in range(_MOST_DRAWS * bool(editing.knobs_of(self.text))):
            with suppress(BadInput):
                self._check(text := editing.turned_by_chance(self.text, rng))
                return Proposal(text, "By chance.")
        raise BadReply("no number is left to change")

    async def _by_model(self, number: int, losses: Played, models: Models, model: str) -> Proposal:
        accounts = []
        for run, result in Random(number).sample(losses, min(_READ_RUNS, len(losses))):
            score = f"score {score_out_of(result.best_score, run.story.max_score)}"
            with Save.read(self._trials.bench.save(run)) as save:
                outcome = f"{run.story.name}, {result.summary.get('result') or score}"
                accounts.append(account_of(save, outcome))
        tried = [each.edit_in_words for each in self.rounds if each.verdict == REJECTED]
        line, options = Connection(models.connect), Options(model, context=self._group.context)
        try:
            asker = standalone_asker(line, options, number)
            return await propose(asker, self.text, accounts, tried, self._check)
        finally:
            await line.close()

    def _proposal(self, number: int, losses: Played, models: Models, model: str) -> Proposal:
        """It is stored, so that the same command goes on with the same edits."""
        path = self._trials.bench.folder / "edits" / f"{number}.json"
        with suppress(OSError, ValueError, TypeError, BadInput):
            self._check((stored := Proposal(**json.loads(path.read_bytes()))).text)
            return stored
        if model == NO_MODEL:
            proposal = self._by_chance(number)
        else:
            proposal = asyncio.run(self._by_model(number, losses, models, model))
        write_text(path, json.dumps(vars(proposal)))
        return proposal

    def play_round(self, losses: Played, models: Models, model: str) -> Round:
        number = len(self.rounds) + 1
        try:
            self.rounds.append(self._tried(number, self._proposal(number, losses, models, model)))
        except BadReply as problem:
            self.rounds.append(Round(number, INVALID, f"No usable edit: {problem}."))
        return self.rounds[-1]

    def _tried(self, number: int, proposal: Proposal) -> Round:
        self._seen.add(self._behaviour(proposal.text))
        file, changes = self._written(number, proposal.text), diff_of(self.text, proposal.text, "")
        edit = tuple(line for line in changes[2:] if line[0] in "+-")
        practice, fresh = self._trials.compare(self._file, file, self._group.seeds), None
        if practice.is_won:
            first = max(_FIRST_FRESH_SEED, *self._group.seeds) % 2**30 + number * self._fresh_seeds
            fresh = self._trials.compare(self._file, file, range(first, first + self._fresh_seeds))
        if is_kept := bool(fresh and fresh.is_won):
            self._file, self.text = file, proposal.text
        verdict = KEPT if is_kept else REJECTED
        return Round(number, verdict, proposal.reasoning, edit, practice, fresh)
