"""From groups of settings to runs. Every story, playbook and memory is checked on the way."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path

from kibitz.agents.kinds import find_playbook
from kibitz.agents.options import NO_MODEL, Options
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.runner.loading import check_agent, fitted
from kibitz.agents.runner.opening import digest
from kibitz.app.bench.designs import STEPS, design_stories
from kibitz.app.bench.flags import TURNS
from kibitz.app.bench.group import EMPTY, GAMES_OWN, MOST_RUNS, SHIPPED, Group
from kibitz.app.matches import is_match, match_spec
from kibitz.core.errors import BadInput
from kibitz.games import plugins
from kibitz.games.levels.state import KIND as DESIGNS
from kibitz.games.protocol import GameSpec
from kibitz.games.registry import open_game
from kibitz.games.starcraft.rules import ARENA, MatchRules
from kibitz.saves.memory.text import MAX_BYTES, Memory
from kibitz.saves.textfile import read_text
from kibitz.screens.results.runs import VARIANTS, Budget, Player, Run, Story

KIND = "adventure"


class Grid:
    def __init__(
        self,
        groups: Sequence[Group],
        find: Callable[[str], str],
        memories: Path,
        cores: int,
        sc2path: Path | None = None,
    ) -> None:
        """`find` gives a game's source, and `cores` is what a timed run will have."""
        _check_size(groups)
        self._memories, self._cores, self._sc2path = memories, cores, sc2path
        self.texts: dict[str, str] = {}
        """Playbooks and memories by the names of their copies: editing one must not reach a run."""
        files = [name for group in groups for name in (*group.playbooks, group.memory)]
        self._labels = _labels(files)
        for group in groups:
            if group.memory != GAMES_OWN:
                self._memory(group.memory, "")
        games = dict.fromkeys(
            game
            for group in groups
            for game in group.games
            if not is_match(game) and game != DESIGNS
        )
        self._stories = _stories({game: _spec(game, find) for game in games})
        self._designs: dict[str, Story] = {}
        self.runs = tuple(dict.fromkeys(run for group in groups for run in self._runs(group)))
        if any(g.scout_steps for g in groups) and not any(r.budget.scout_steps for r in self.runs):
            raise BadInput(
                "No run has a scout", "The scout's steps need its aid: --aids state,rewind,scout."
            )
        self.files = [*files, *(story.source for story in self._stories.values())]

    def _runs(self, group: Group) -> Iterator[Run]:
        models = dict.fromkeys([NO_MODEL, *group.models])
        for story in (each for game in group.games for each in self._stories_of(game, group)):
            memory = self._memory(group.memory, story.key)
            books = {name: self._playbook(name, story.kind) for name in group.playbooks}
            for agent, aids, book, model in product(
                group.agents, group.aids, group.playbooks, models
            ):
                labels = self._labels[book], self._labels[group.memory]
                options = Options(agent=Options.agent if agent in VARIANTS else agent, aids=aids)
                check_agent(story.kind, options.agent)
                aids = fitted(story.kind, options).aids
                player = Player(
                    agent, model, aids, *labels, group.context, group.temperature, group.think
                )
                player = player.control if model == NO_MODEL else player
                budget = self._budget(group, player, story)
                for seed in group.seeds:
                    yield Run(story, player, budget, seed, books[book], memory)

    def _stories_of(self, game: str, group: Group) -> Iterator[Story]:
        """Each level of a match is a game of its own, and so is each brief."""
        if game == DESIGNS:
            for story in design_stories(group):
                twins = sum(each.title == story.title for each in self._designs.values())
                named = replace(story, name=f"{story.name} ({twins + 1})") if twins else story
                yield self._designs.setdefault(story.fingerprint, named)
            return
        if not is_match(game):
            yield self._stories[game]
            return
        for level in group.levels:
            spec = match_spec(game, {**vars(group), "level": level}, self._sc2path, 0)
            info = MatchRules(**spec.options).describe(spec.source)
            about = info.key, info.title, info.release, None, digest(f"{info.key} {spec.options}")
            name = f"{ARENA if spec.source == ARENA else spec.kind}-{level}"
            yield Story(name, *about, spec.source, spec.kind, tuple(spec.options.items()))

    def _budget(self, group: Group, player: Player, story: Story) -> Budget:
        steps = group.scout_steps if "scout" in player.aids else 0
        # A baseline never asks the scout, so the scout's budget would never end its run.
        ends = story.level or group.seconds or (steps and player.agent == Options().agent)
        turns = group.turns or (STEPS if story.is_design else 0 if ends else TURNS)
        return Budget(turns, group.seconds, steps, self._cores if group.seconds else 0)

    def _playbook(self, name: str, kind: str) -> str:
        if name == SHIPPED:
            return ""
        text = read_playbook(find_playbook(name))
        parse_playbook(text, name, kind)
        return self._keep(text, ".yaml")

    def _memory(self, name: str, game: str) -> str:
        path = self._memories / game / "memory.md" if name == GAMES_OWN else Path(name)
        if name == EMPTY or (name == GAMES_OWN and not path.exists()):
            return ""
        memory = Memory.parse(read_text(path, "memory", MAX_BYTES))
        return self._keep(memory.persistent().markdown(), ".md")

    def _keep(self, text: str, suffix: str) -> str:
        name = digest(text) + suffix
        self.texts[name] = text
        return name


def _check_size(groups: Sequence[Group]) -> None:
    count = 0
    for g in groups:
        axes = g.games, g.agents, {NO_MODEL, *g.models}, g.aids, g.playbooks, g.seeds, g.levels
        count += math.prod(map(len, axes)) * (len(g.briefs) or 1)
    if count > MOST_RUNS:
        raise BadInput(
            "Too many runs", f"These settings make {count:,}, and the limit is {MOST_RUNS:,}."
        )


def _labels(files: Iterable[str]) -> dict[str, str]:
    """Each file's name, or its whole path where two have the same."""
    names = {file: Path(file).name for file in files}
    uses = Counter(names.values())
    labels = {file: name if uses[name] == 1 else file for file, name in names.items()}
    return labels | {SHIPPED: "", EMPTY: ""}


def _spec(game: str, find: Callable[[str], str]) -> GameSpec:
    if plugins.has_game(game):
        return GameSpec(plugins.KIND, game.lower(), 1)
    return GameSpec(KIND, find(game), 1)


def _stories(specs: dict[str, GameSpec]) -> dict[str, Story]:
    """Starting each one finds a broken story now. Two names for the same story give one."""
    found: dict[str, Story] = {}
    fingerprints = {}
    for game, spec in specs.items():
        with closing(open_game(spec)) as opened:
            info = opened.info
        fingerprints[game] = info.fingerprint
        about = info.key, info.title, info.release, info.max_score, info.fingerprint
        story = Story(Path(spec.source).stem, *about, spec.source, spec.kind)
        if info.fingerprint not in found:
            found[info.fingerprint] = replace(story, name=_unique_name(story, found.values()))
    return {game: found[fingerprint] for game, fingerprint in fingerprints.items()}


def _unique_name(story: Story, others: Iterable[Story]) -> str:
    taken = {other.name for other in others}
    release = story.release.partition(" /")[0].replace("Release ", "r")
    names = story.name, f"{story.name}-{release}"
    return next((name for name in names if name not in taken), story.source)
