"""The scout as its caller sees it: probes of one moment, and searches that add to one archive."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from kibitz.games.adventure.commands import FILLERS, MetaCommands, clean
from kibitz.games.adventure.interpreter import SHORT_LINE
from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.findings import Findings, Probe, Progress
from kibitz.games.adventure.scout.grammar import Repertoire
from kibitz.games.adventure.scout.knowledge import Knowledge
from kibitz.games.adventure.scout.planner import Planner
from kibitz.games.adventure.scout.pool import WorkerPool, usable_cores
from kibitz.games.adventure.scout.replay_cache import ReplayCache
from kibitz.games.adventure.scout.search import JOBS_AHEAD, Search
from kibitz.games.adventure.snapshots import SnapshotCodec
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.vocabulary import Vocabulary

PLAIN = re.compile(rf"(?!.*\bthen\b)[a-z]+ (?!(?:{'|'.join(FILLERS)})\b)[a-z]+(?: [a-z]+)*")
"""Surely clean, and surely play. Making sure the long way would take half as long as a step."""


class Scout:
    def __init__(self, story: Story, seed: int, repertoire: Repertoire) -> None:
        self.pool = WorkerPool(story, seed, repertoire, min(usable_cores(), JOBS_AHEAD))
        self.archive = Archive()
        self._planner = Planner(self.archive, self.pool.known, seed)
        self._vocabulary = Vocabulary(story)
        self._meta_commands = MetaCommands(self._vocabulary)
        self._codec = SnapshotCodec(story, seed)
        self._replays: ReplayCache | None = None
        self._line: tuple[str, ...] = ()

    def probe(self, snapshot: bytes, commands: Sequence[str], steps: int) -> Probe:
        """Which commands do something at a snapshot: the caller's first, then the scout's own."""
        self._codec.unpack(snapshot)
        typed = {command: self._as_typed(command) for command in commands}
        plays = tuple(dict.fromkeys(line for line in typed.values() if line is not None))
        used, found = 0, None
        while found is None and used < steps:
            report = self.pool.run(jobs.Try(steps - used, 0, False, snapshot, plays))
            used, found = used + max(report.steps, 1), report.probe
            if report.halted:
                self.pool.share(Knowledge(banned=report.learned.banned))
        found = found or Probe((), frozenset(), 0)
        given = {line: command for command, line in reversed(typed.items())}
        effects = (replace(e, command=given.get(e.command, e.command)) for e in found.effects)
        idle = (c for c, line in typed.items() if line is None or line in found.idle)
        return Probe(tuple(effects), frozenset(idle), used)

    def search(
        self,
        line: Sequence[str],
        steps: int,
        *,
        ideas: Sequence[str] = (),
        onward: bool = False,
        stop: threading.Event | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Findings:
        """Search on. `line` is what has been played since the opening."""
        if self._replays is None:
            opening = self.pool.run(jobs.Replay(0, 0, False, (), b"", ())).opening
            assert opening is not None
            self._replays = ReplayCache(opening)
        replays, commands = self._replays, self._since_restart(line)
        replays.prune(commands)
        if commands != self._line:
            self._line = commands
            self.pool.share(Knowledge(forget=self.archive.forget_onward()))
        search = Search(self.pool, self.archive, self._planner, replays, max(steps, 0))
        played = search.replay(commands)
        goes_on = len(played) == len(commands) and not (played and played[-1].done)
        here = replays.state(played) if goes_on else None
        plain_ideas = tuple(i for i in map(self._as_typed, ideas) if i and len(i) <= SHORT_LINE)
        search.suggest(here or replays.state([]), plain_ideas, goes_on)
        search.explore(here, onward, plain_ideas, stop, progress)
        search.confirm_best()
        routes = search.onward_routes(here) if here else ()
        return Findings(search.used, replays.best, routes)

    def close(self) -> None:
        self.pool.close()

    def _as_typed(self, command: str) -> str | None:
        """None for what the game would turn away."""
        if PLAIN.fullmatch(command):
            return command
        line = clean(command, self._vocabulary)
        refused = any(self._meta_commands.kinds(line)) or (command.strip() and not line)
        return None if refused else line

    def _since_restart(self, line: Sequence[str]) -> tuple[str, ...]:
        commands = tuple(clean(command, self._vocabulary) for command in line)
        for index in reversed(range(len(commands))):
            if self._meta_commands.kinds(commands[index]) == ["restart"]:
                return commands[index + 1 :]
        return commands
