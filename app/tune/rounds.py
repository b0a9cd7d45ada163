"""A round of tuning: edits are screened on lost runs, and the best one is put on trial."""

import asyncio
import difflib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.models.asker import Connection
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import NO_MODEL, Options
from kibitz.agents.playbook import editing
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.problems import Finder
from kibitz.agents.protocol import RULE
from kibitz.agents.runner.offline import standalone_asker
from kibitz.agents.training.coach import Proposal, account_of, propose
from kibitz.agents.training.repairs import Evidence, repairs
from kibitz.app.bench.group import Group
from kibitz.app.models import Models
from kibitz.app.terminal import say
from kibitz.app.tune.trials import Played, SeededTrial, Trials, lost
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.saves.report import score_out_of
from kibitz.saves.save import Save
from kibitz.saves.textfile import write_text
from kibitz.screens.results.verdict import BETTER

KEPT, REJECTED, INVALID = "kept", "rejected", "invalid"
_READ_RUNS, _SCREENED_SEEDS, _FIRST_FRESH_SEED = 2, 2, 100_000


def diff_of(old: str, new: str, name: str, context: int = 3) -> list[str]:
    sides = old.splitlines(), new.splitlines(), f"a/{name}", f"b/{name}"
    return list(difflib.unified_diff(*sides, n=context, lineterm=""))


def _edit(old: str, new: str) -> tuple[str, ...]:
    """The lines that go, after `-`, and those that come, after `+`."""
    return tuple(line for line in diff_of(old, new, "")[2:] if line[0] in "+-")


def in_words(edit: tuple[str, ...]) -> str:
    said = (f"{'Out' if line[0] == '-' else 'In'}: `{line[1:].strip()}`" for line in edit)
    return one_line(". ".join(said), 300)


@dataclass(frozen=True)
class Round:
    number: int
    verdict: str
    reasoning: str
    by: str = ""
    """Who proposed the edit."""
    edit: tuple[str, ...] = ()
    screened: int = 0
    practice: SeededTrial | None = None
    fresh: SeededTrial | None = None


class Tuning:
    def __init__(
        self,
        trials: Trials,
        group: Group,
        kind: str,
        name: str,
        text: str,
        fresh_seeds: int,
        candidates: int,
    ) -> None:
        self._trials, self._group, self._kind, self._name = trials, group, kind, name
        self._fresh_seeds, self._candidates, self.text = fresh_seeds, candidates, text
        self._file = self._written("0", text)
        self._seen = {self._behaviour(text)}
        self._failed: list[tuple[str, ...]] = []
        """Edits that did not help. They are not tried again on a later playbook."""
        self.rounds: list[Round] = []

    def _behaviour(self, text: str) -> str:
        return editing.essence(text, self._kind, with_words=NO_MODEL not in self._group.models)

    def _written(self, label: str, text: str) -> Path:
        path = self._trials.bench.folder / "edits" / f"{self._name}-{label}.yaml"
        write_text(path, text)
        return path

    def _check(self, text: str) -> None:
        if self._behaviour(text) in self._seen or _edit(self.text, text) in self._failed:
            raise BadInput("Nothing new", "that changes nothing in play, or was tried before.")

    def lost_runs(self) -> Played:
        return lost(self._trials.play([self._file], self._group.seeds)[0])

    def _study(self, losses: Played) -> tuple[Evidence, list[str]]:
        """For the rules, and for the model."""
        evidence, accounts = Evidence(), []
        for run, result in losses:
            with Save.read(self._trials.bench.save(run)) as save:
                branch = save.timeline.branches.current()
                turns, problems = (
                    list(save.timeline.turns(branch, 1)),
                    Finder().problems(save, branch),
                )
            evidence.add(turns, problems)
            score = f"score {score_out_of(result.best_score, run.story.max_score)}"
            outcome = f"{run.story.name}, {result.summary.get('result') or score}"
            accounts.append(account_of(turns, problems, outcome))
        return evidence, accounts[:_READ_RUNS]

    def _by_rule(self, evidence: Evidence, taken: list[Proposal]) -> Iterator[Proposal]:
        playbook = parse_playbook(self.text, self._name, self._kind)
        offered = {self._behaviour(each.text) for each in taken}
        for repair in repairs(self.text, playbook, kind_named(self._kind), evidence):
            with suppress(BadInput):
                self._check(repair.text)
                if (behaviour := self._behaviour(repair.text)) not in offered:
                    offered.add(behaviour)
                    yield Proposal(repair.text, repair.why, RULE)

    async def _ask(self, number: int, accounts: list[str], models: Models, model: str) -> Proposal:
        line, options = Connection(models.connect), Options(model, context=self._group.context)
        tried = [in_words(each.edit) for each in self.rounds if each.verdict == REJECTED]
        try:
            asker = standalone_asker(line, options, number)
            return await propose(asker, self.text, accounts, tried, self._check)
        finally:
            await line.close()

    def _by_model(self, number: int, accounts: list[str], models: Models, model: str) -> Proposal:
        """Its answer is stored, so that the same command goes on with the same edits."""
        path = self._trials.bench.folder / "edits" / f"{number}.json"
        with suppress(OSError, ValueError, TypeError, BadInput):
            if not (stored := Proposal(**json.loads(path.read_bytes()))).text:
                raise BadReply(stored.reasoning)
            self._check(stored.text)
            return stored
        try:
            proposal = asyncio.run(self._ask(number, accounts, models, model))
        except BadReply as problem:
            write_text(path, json.dumps(vars(Proposal("", str(problem)))))
            raise
        write_text(path, json.dumps(vars(proposal)))
        return proposal

    def play_round(self, losses: Played, models: Models, model: str) -> Round:
        number, (evidence, accounts) = len(self.rounds) + 1, self._study(losses)
        proposals, why = [], "the lost runs point to no other"
        try:
            if model != NO_MODEL:
                proposals.append(self._by_model(number, accounts, models, model))
                say(f"{model} proposes: {in_words(_edit(self.text, proposals[0].text))}")
        except BadReply as problem:
            say(f"{model} proposes no usable edit: {(why := str(problem))}.")
        proposals += list(islice(self._by_rule(evidence, proposals), self._candidates))
        if proposals:
            self.rounds.append(self._best_of(number, proposals, losses))
        else:
            self.rounds.append(Round(number, INVALID, f"No usable edit: {why}."))
        return self.rounds[-1]

    def _best_of(self, number: int, proposals: list[Proposal], losses: Played) -> Round:
        """Picking the best flatters it. So only seeds that had no part in that can keep it."""
        files = [
            self._written(f"{number}{f'.{at}' * bool(at)}", each.text)
            for at, each in enumerate(proposals)
        ]
        worst = list(dict.fromkeys(run.seed for run, _ in losses))[:_SCREENED_SEEDS]
        screened = self._trials.compare(self._file, files, worst)
        gains = [each.comparison.difference for each in screened]
        best = gains.index(max(gains))
        edits = [_edit(self.text, each.text) for each in proposals]
        self._failed += (edit for at, edit in enumerate(edits) if gains[at] <= 0 or at == best)
        proposal, practice, fresh = proposals[best], screened[best], None
        if gains[best] > 0:
            (practice,) = self._trials.compare(self._file, [files[best]], self._group.seeds)
        if practice.comparison.difference > 0:
            first = max(_FIRST_FRESH_SEED, *self._group.seeds) % 2**30 + number * self._fresh_seeds
            seeds = range(first, first + self._fresh_seeds)
            (fresh,) = self._trials.compare(self._file, [files[best]], seeds)
        if is_kept := bool(fresh and fresh.comparison.verdict == BETTER):
            self._file, self.text = files[best], proposal.text
            self._seen.add(self._behaviour(self.text))
        about = proposal.reasoning, proposal.by, edits[best], len(proposals)
        return Round(number, KEPT if is_kept else REJECTED, *about, practice, fresh)
