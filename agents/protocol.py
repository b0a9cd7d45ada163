"""What an agent is given, and what the runner asks of it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from kibitz.agents.models.asker import Asker
from kibitz.agents.options import Options
from kibitz.agents.playbook.tactics import Tactics
from kibitz.games.protocol import Action, Game, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import Address, State
from kibitz.saves.turn import Remark, Transition, Turn

HUMAN = "human"
MODEL = "model"
CONTROL = "control"
FALLBACK = "fallback"
RULE = "rule"
WALK = "walk"
SKILL = "skill"
SCOUT = "scout"
ORDER = "order"
PLAYERS = (MODEL, HUMAN, CONTROL, FALLBACK, RULE, WALK, SKILL, SCOUT, ORDER)
BRIEF, UNDO, DISAGREEMENT = "brief", "undo", "disagreement"
"""Kinds of remark."""


@dataclass(frozen=True)
class Back:
    """An earlier turn that the agent wants to go on from."""

    branch: int
    number: int
    then: Any = None
    """Whatever the agent wants to be told on arriving."""


@dataclass(frozen=True)
class UndoLimit:
    """The last turn that a person played. The agent undoes nothing up to it."""

    branch: int = 0
    number: int = 0
    blocks_restart: bool = False
    """So a restart would lose it."""

    def allows(self, branch: int, number: int) -> bool:
        """Going back to that turn. An older branch does not have the person's."""
        return branch >= self.branch and number >= self.number


@dataclass(frozen=True)
class Decision:
    actions: tuple[Action, ...]
    by: str
    reasoning: str = ""
    transition: Transition | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    """Only those that change."""
    note: str = ""
    """A line for the This run part of the memory."""
    remarks: tuple[Remark, ...] = ()
    question: str = ""
    """What the model was asked, if it was: it joins the history once the action is played."""
    offered: tuple[str, ...] = ()
    """The menu that it had."""
    recalled: tuple[tuple[str, str], ...] = ()
    """What was brought to mind for the model, each with why."""
    back: Back | None = None
    """In place of actions. Going back is no turn, for the game is sent nothing."""
    worded: str = ""
    """The model's own words for it, if it is more than one command: "go to kitchen"."""
    follow_up: Any = None
    """What the agent goes on to do, with no further decision, if this action is played."""
    path: Mapping[str, str] = field(default_factory=dict)
    """Through the behaviour tree."""
    has_own_playbook: bool = False
    """It is that of a character who has a playbook of its own."""
    chooser: Chooser | None = None
    """Who really chose the command, where that does not follow from `by`."""
    foreseen: tuple[int, ...] = ()
    """The gains that a search has shown to be within one command's reach."""

    @property
    def chosen_by(self) -> Chooser:
        return self.chooser or Chooser.of(self.by)

    @property
    def action(self) -> str:
        if self.back:
            return f"go back to turn {self.back.number}"
        return "; ".join(action.text for action in self.actions)


class MemoryAccess(Protocol):
    """memory.md, as an agent has it."""

    @property
    def memory(self) -> Memory: ...

    @property
    def agents_lines(self) -> Collection[str]:
        """Those that an agent has written. All others are a person's."""

    def change(self, memory: Memory, author: str, reason: str) -> None: ...


@dataclass(frozen=True)
class Search:
    """How far the scout has got."""

    steps: int
    """In the whole run."""
    steps_a_second: float
    states: int
    rooms: int
    best_score: int


class RunInfo(Protocol):
    """The branch that the agent is on."""

    @property
    def branch_id(self) -> int: ...

    @property
    def seconds_left(self) -> float:
        """Of the run's time limit; infinite if it has none."""

    @property
    def undo_limit(self) -> UndoLimit: ...

    def turns_from(self, number: int) -> Iterator[Turn]: ...

    def searching(self, search: Search | None) -> None:
        """Tells the user of the scout's progress; None when it has stopped."""


@dataclass(frozen=True)
class Runtime:
    """An agent keeps nothing of its own outside `state` and `notebook`, so those restore it."""

    game: Game
    seed: int
    options: Options
    state: State
    notebook: MemoryAccess
    tactics: Tactics
    model: Asker
    remark: Callable[[Remark], None]
    """Tells the user of something on the way to a turn. It is stored with that turn."""
    run: RunInfo
    home: Address = ()
    """Where in the state the loop keeps its own, if several agents share one state."""


class Agent(Protocol):
    follows_playbook: bool

    async def decide(self, number: int, seen: Observation) -> Decision:
        """Choose turn `number`. A pause cancels this at any `await`: leave the state whole."""

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        """Take in a turn, whoever chose it. Turn 0, the opening, has no decision."""

    def hear(self, number: int, remark: Remark) -> None:
        """Take in a word from the person watching, ahead of turn `number`.

        It is a `hint`, a forced `tactic`, or an action that was `rejected` or `edited`.
        """

    def returned(self, decision: Decision, seen: Observation) -> None:
        """Take in that the game is back at the turn that a decision asked for."""
        raise AssertionError("this agent never goes back")

    def earner(self, decision: Decision) -> Chooser:
        """Who has earned the points of the turn that it has just taken in."""
        return decision.chosen_by

    def has_notes_to_read(self) -> bool:
        """A person has written, changed or deleted a note since it last read them."""
        return False

    async def read_notes(self) -> None:
        """It can be cancelled, as `decide` can."""
        return

    def wants_review(self) -> bool:
        """The game has ended for good, or has come to rest, and it has lessons to draw."""
        return False

    async def review(self) -> None:
        """It can be cancelled, as `decide` can."""
        raise AssertionError("this agent has no review")

    def stop_search(self) -> None:
        """Make do with what the scout has found so far."""
        return

    def has_spent_its_budget(self) -> bool:
        """With no model: the scout has used all its steps, and its finds have been played."""
        return False

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        """The values of this kind of game's `Kind.facts`."""
        return {}

    def suggestions(self, seen: Observation) -> list[str]:
        """Whole actions to complete a person's typing with, the likeliest first."""
        return []

    def words(self) -> list[str]:
        """Single words to complete a person's typing with."""
        return []
