"""Playing on after a stored turn, in a copy of the save: what trials and cases are made of."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.options import Options
from kibitz.agents.protocol import HUMAN
from kibitz.agents.runner import commands
from kibitz.agents.runner.loading import DICE, OPTIONS, PLAYBOOK, check_restorable, spec_of
from kibitz.agents.runner.opening import SOURCE
from kibitz.agents.runner.plan import Continuation, NewGame, OldGame, Setup
from kibitz.agents.runner.what_if import CAME_BEFORE
from kibitz.core.errors import BadInput
from kibitz.games.outside.settings import WINDOW
from kibitz.games.protocol import Restores
from kibitz.saves.branches import Branch
from kibitz.saves.memory.working_copy import INHERITED, agents_lines_in
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.textfile import write_text
from kibitz.saves.timeline import Pending
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark, Turn

BEGAN_AFTER = "continued_after"
"""In a run's save: the id of the last branch that is older than the run."""
_BY_A_PERSON = ("hint", "rejected", "memory")


def _going_into(save: Save, branch: Branch, number: int) -> tuple[State, int, Pending]:
    """The state, the memory and the news with which the next turn was chosen, or would be."""
    timeline = save.timeline
    timeline.turn(branch, number)
    if number == branch.head:
        return timeline.state(branch), branch.memory, timeline.pending(branch)
    turn = timeline.turn(branch, number + 1)
    forced = [each for each in turn.transitions if each.by == HUMAN]
    remarks = [each for each in turn.remarks if each.kind in CAME_BEFORE]
    return (
        timeline.restore_points.state_before(turn),
        turn.memory_seen,
        Pending([], forced, remarks),
    )


def setup_after(save: Save, branch: Branch, number: int) -> Setup:
    state, version, _ = _going_into(save, branch, number)
    with save.store.decoding():
        options, playbook = Options.stored(state.get(OPTIONS)), save.store.text(state.get(PLAYBOOK))
    learned = tuple(sorted(agents_lines_in(save.store)))
    return Setup(options, playbook, save.versions.get(version).memory, learned)


def starts_afresh(save: Save, branch: Branch, number: int) -> bool:
    """Before the first turn a run can be a new game, so that the game's luck varies too."""
    news = _going_into(save, branch, number)[2]
    return not (number or news.transitions or any(r.kind in _BY_A_PERSON for r in news.remarks))


def check_can_go_on(save: Save, branch: Branch, number: int) -> None:
    game, kind, turn = save.about("game"), spec_of(save).kind, save.timeline.turn(branch, number)
    if kind == WINDOW:
        raise BadInput("Cannot play that again", "A window cannot be copied or taken back.")
    if game["restores"] == Restores.NEVER and not starts_afresh(save, branch, number):
        raise BadInput(
            "Cannot go back",
            f"{game['title']} cannot be put back at a stored turn. Start from turn 0, "
            "or play it with --repeatable.",
        )
    if turn.outcome == "victory" or (turn.done and not kind_named(kind).takes_orders):
        raise BadInput(
            "Nothing is left to play",
            f"The game is over at turn {number}. Start from an earlier one.",
        )


def request_for(start: Continuation, path: Path, source: str, seed: int) -> NewGame | OldGame:
    """For a run that is saved at `path`. With seed 0 it has the luck that the save had."""
    setup = start.setup
    with Save.read(Path(start.save)) as save:
        branch = save.timeline.branches.get(start.branch)
        if starts_afresh(save, branch, start.turn):
            spec = spec_of(save)
            spec = replace(spec, source=source, seed=spec.seed + seed)
            write_text(book := path.with_suffix(".first.yaml"), setup.playbook)
            memory = setup.memory, setup.learned
            return NewGame(spec, path.parent, None, setup.options, path.stem, book, *memory)
        save.copy_to(path)
    with Save.write(path) as copy, copy.store.transaction():
        _branch_off(copy, branch, start, seed)
    return OldGame(path, None, vars(setup.options), source=source)


def _branch_off(copy: Save, source: Branch, start: Continuation, seed: int) -> None:
    timeline, game = copy.timeline, copy.about("game")
    check_restorable(game["title"], game["restores"])
    state, memory, news = _going_into(copy, source, start.turn)
    copy.store.set_meta(BEGAN_AFTER, timeline.branches.all()[-1].id)
    copy.store.set_meta(SOURCE, None)  # Or an edit of that file would reach the run.
    copy.store.set_meta(INHERITED, list(start.setup.learned))
    branch = timeline.branches.fork(source, start.turn, "", memory)
    state.set(DICE, state.get(DICE, 0) + seed)
    if start.turn < source.head:
        Totals.of(state).count_aids(["rewind"])
    remark = Remark("rewind", f"The run {start.name}-{seed} starts after turn {start.turn}.")
    timeline.hold(branch, Pending(state.events, news.transitions, [remark, *news.remarks]), memory)


def commands_for(setup: Setup) -> Iterator[commands.Command]:
    """What gives a runner that setup, but for the options."""
    yield commands.EditPlaybook(setup.playbook)
    yield commands.EditMemory(setup.memory.markdown(), None)
    if setup.hint:
        yield commands.Hint(setup.hint)


def turns_of_run(save: Save) -> list[Turn]:
    """In the order played, on whichever branch."""
    timeline, older = save.timeline, save.store.meta(BEGAN_AFTER, 0)
    branches = (each for each in timeline.branches.all() if each.id > older)
    turns = (turn for each in branches for turn in timeline.turns(each, max(each.fork, 0) + 1))
    return sorted(turns, key=lambda turn: turn.id)
