"""Reading a save for the screen: any moment of any branch, with no game and no model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.options import Options
from kibitz.agents.playbook.outline import Edit
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner import events
from kibitz.games.protocol import GameInfo
from kibitz.saves.branches import Branch
from kibitz.saves.memory.versions import Version
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Turn


@dataclass(frozen=True)
class Moment:
    """All that the panes show just after a turn."""

    turns: tuple[Turn, ...]
    configured: events.Configured
    memory: Version | events.MemoryChanged
    """A change, if the turn made one."""
    thoughts: str
    bookmark: str | None
    points: Mapping[str, int]


class SaveReader:
    def __init__(self, path: Path) -> None:
        self.save = Save.read(path)
        self.timeline = self.save.timeline

    def moment(self, branch: Branch, number: int) -> Moment:
        turns, versions = self.timeline.turns_to(branch, number), self.save.versions
        turn = turns[-1]
        amend = kind_named(self.save.about("spec")["kind"]).amend
        state = (
            self.timeline.restore_points.state(turn.id) if amend else self.timeline.settings(turn)
        )
        origin = f"the playbook in {self.save.name}"
        playbook = parse_playbook(self.playbook_text(state), origin) if turn.tactic else None
        edits: tuple[Edit, ...] = ()
        if playbook and amend:
            playbook, edits = amend(playbook, state)
        memory: Version | events.MemoryChanged
        memory = version = versions.get(turn.memory)
        if number and turns[-2].memory != turn.memory:
            memory = events.MemoryChanged(versions.get(turns[-2].memory).memory, version)
        options = self.options(state)
        aids = Totals.of(state).aids_with(options.aids)
        return Moment(
            turns,
            events.Configured(options, playbook, turn.tactic, dict(turn.variables), aids, edits),
            memory,
            self.timeline.calls.thoughts(turn.branch, number) if turn.by == "model" else "",
            self.timeline.marks.bookmark(turn),
            self.timeline.points_by(turn),
        )

    def options(self, state: State) -> Options:
        with self.save.store.decoding():
            return Options.stored(state.tree["options"])

    def playbook_text(self, state: State) -> str:
        with self.save.store.decoding():
            return self.save.store.text(state.tree["playbook"])

    def opened(self, branch: Branch) -> events.Opened:
        """As a runner would announce the branch."""
        save = self.save
        with save.store.decoding():
            kind, game = save.about("spec")["kind"], GameInfo(**save.about("game"))
        memory = save.versions.get(branch.memory)
        turns = self.timeline.turns_to(branch, branch.head)
        return events.Opened(save.path, kind, game, save.memory_path, memory, branch, turns, ())
