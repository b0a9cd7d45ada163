"""Designs in a bench. Every run of one is scored by the same targets, however it read the brief."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from kibitz.agents.designer.briefs.reading import read_by_rule
from kibitz.agents.designer.briefs.wishes import Setting
from kibitz.agents.runner.opening import digest
from kibitz.app.bench.group import Group
from kibitz.app.designs import design_spec
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.games.levels.game import Workshop
from kibitz.games.levels.readings import targets_of
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.state import KIND, DesignState, design_state_of
from kibitz.games.levels.targets import Targets, parse_targets, targets_in_words
from kibitz.games.protocol import GameSpec
from kibitz.saves.credit import GAME, in_full
from kibitz.saves.save import Save
from kibitz.screens.results.runs import Result, Run, Story

STEPS = Requirements().steps


def design_stories(group: Group) -> Iterator[Story]:
    """One for each brief."""
    terms = {"domain": group.domain, "size": group.size, "targets": group.targets}
    for brief in group.briefs or ("",):
        asked = {key: value for key, value in (terms | {"brief": brief}).items() if value}
        game = Workshop(design_spec(asked, 0))
        words = targets_in_words(expected := _expected(group, game.design))
        options = ("asked", json.dumps(asked)), ("expect", words)
        domain, info = game.design.requirements.domain, game.info
        name = f"{domain}: {one_line(brief or words, 48)}"
        about = info.key, name, info.release, len(expected), digest(f"{info.key} {options}")
        yield Story(name, *about, domain, KIND, options)


def _expected(group: Group, design: DesignState) -> Targets:
    requirements, grid = design.requirements, design.draft.grid
    if group.expect:
        expected = structs.replace(requirements, targets=parse_targets(group.expect))
        return expected.checked(grid.width, grid.height).targets
    setting = Setting(requirements.rules, grid.width, grid.height)
    parts = read_by_rule(requirements.brief, setting, requirements.targets)
    for part in (each for each in parts if each.problem):
        raise BadInput(
            "Nothing can judge that brief",
            f'"{part.text}" is not scored: {part.problem}. '
            'Say what is to be met, as in --expect "walls<=30".',
        )
    read = {name: t for name, t in targets_of(parts).items() if name not in ("width", "height")}
    if not (targets := read | requirements.targets):
        raise BadInput("Nothing can judge that brief", "It asks for nothing. Add --expect.")
    return targets


def spec_of(run: Run) -> GameSpec:
    asked = json.loads(dict(run.story.options)["asked"])
    return design_spec(asked | {"steps": run.budget.turns}, run.seed)


def judged(run: Run, path: Path, result: Result) -> Result:
    """Its score is the number of expected targets that its best level meets, if that is valid."""
    targets = parse_targets([dict(run.story.options)["expect"]])
    curve, points, missed = [(0, 0)], dict[str, int](), [*targets]
    with Save.read(path) as save:
        for turn in save.timeline.turns(save.timeline.branches.current(), 0):
            design = design_state_of(turn.observation["state"])
            yardstick = structs.replace(design.requirements, targets=targets)
            level = design.result.measured(yardstick)
            missed = yardstick.missed(level.metrics) if level.valid else [*targets]
            if gain := len(targets) - len(missed) - curve[-1][1]:
                earner = turn.chosen_by if turn.number else GAME
                points[earner] = points.get(earner, 0) + gain
                curve.append((turn.number, curve[-1][1] + gain))
    summary = result.summary | {"best_points_by": in_full(points), "expected_missed": missed}
    score, last = curve[-1][1], result.summary["branch_turns"]
    return replace(result, best_score=score, best_turn=last, curve=tuple(curve), summary=summary)
