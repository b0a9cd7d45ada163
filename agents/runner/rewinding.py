"""Starting a branch from an earlier turn. It needs the save alone: no game and no model."""

from dataclasses import dataclass

from kibitz.agents.kinds import kind_named
from kibitz.agents.runner.loading import OPTIONS, PLAYBOOK, check_restorable, spec_of
from kibitz.saves.branches import Branch
from kibitz.saves.memory.text import Memory
from kibitz.saves.memory.working_copy import SaveMemory
from kibitz.saves.save import Save
from kibitz.saves.timeline import Pending
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark


@dataclass(frozen=True)
class Keep:
    """What comes along from the present. A person's edits of the memory always do."""

    learned: bool = False
    """The guide, and what the agent knows of the game's world."""
    options: bool = False
    """The model, its options and the playbook."""
    mind: bool = False
    """The whole memory, the totals, and all but the moment in the game. For the agent's rewinds."""


def rewind(
    save: Save,
    notebook: SaveMemory,
    source: Branch,
    number: int,
    name: str,
    keep: Keep,
    *,
    along: Branch | None = None,
    why: str = "",
) -> Branch:
    """Make a current branch that goes on after turn `number`. Call it in a transaction.

    The turn is one of `along`, if that is given; what is kept comes from `source` either way.
    """
    timeline, game = save.timeline, save.about("game")
    check_restorable(game["title"], game["restores"])
    turn, kind = timeline.turn(along or source, number), kind_named(spec_of(save).kind)
    state, present = timeline.restore_points.state(turn.id), timeline.state(source)
    branch = timeline.branches.fork(along or source, number, name, turn.memory)
    notebook.go_to(source.memory if keep.mind else turn.memory)
    edits = 0 if keep.mind else notebook.redo_edits(turn.memory, source.memory)
    kept = ["your memory edits"] if edits else []
    remarks = []
    if keep.learned:
        now = save.versions.get(source.memory).memory
        learned = Memory(now.pinned, now.guide, notebook.memory.run)
        notebook.change(learned, "kibitz", "kept the guide through a rewind")
        for key in kind.lasting:
            if (value := present.get((key,))) is not None:
                state.set((key,), value)
        kept.append("what the agent has learned")
    if keep.mind:
        for key in [key for key in state.tree | present.tree if key not in kind.momentary]:
            state.set((key,), present.get((key,)))
        Totals.of(state).rewinds += 1
        remarks += timeline.pending(source).remarks
    # A turn that a person played before any model was chosen has no model to go back to.
    if keep.options or not state.get((*OPTIONS, "model")):
        carried = (OPTIONS, PLAYBOOK) if keep.options else ((*OPTIONS, "model"),)
        if any(state.get(each) != present.get(each) for each in carried):
            remarks.append(
                Remark("options", "The model and the playbook are as before the rewind.")
            )
        for address in carried:
            state.set(address, present.get(address))
    if number < source.head or keep.mind:
        Totals.of(state).count_aids(["rewind"])
    keeping = f", keeping {' and '.join(kept)}" if kept else ""
    words = f"Branch {branch.name} starts after turn {number}"
    remark = Remark("rewind", f"{why} {words}." if why else f"{words}{keeping}.")
    notebook.commit(number)
    timeline.hold(
        branch,
        Pending(state.events, [], [*remarks, remark] if why else [remark, *remarks]),
        notebook.version.id,
    )
    return timeline.branches.get(branch.id)
