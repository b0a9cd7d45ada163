"""Changes out of sight: in other rooms, or in variables. They are slow to find."""

from kibitz.games.adventure.scout.knowledge import NOISY, Kind
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout


def add_hidden_changes(
    rollout: Rollout, after: Node, idle: Node | None, subject: int | str
) -> None:
    """Add what changed out of sight, less what changes on an `idle` turn too."""
    node = after.previous
    if node is None or after.room != node.room:
        return
    old, new = node.position, after.position
    facts = engine.changes(old, new, node.room, (idle or node).position)
    facts = [f for f in facts if f not in rollout.known.background and f not in after.facts]
    for address in _changed_variables(rollout, node, idle, new):
        subjects = rollout.learned.changed_by.setdefault(address, {})
        subjects[subject] = None
        if len(subjects) < NOISY:
            facts.append((Kind.VARIABLE, address, *new[address : address + 2]))
    if facts:
        after.set_facts((*after.facts, *facts[:3]))


def add_variable_change(rollout: Rollout, after: Node, address: int) -> None:
    """Count it as a fact if the move changed this variable."""
    word = slice(address, address + 2)
    now = after.position[word]
    if after.previous and now != after.previous.position[word]:
        after.set_facts((*after.facts, (Kind.VARIABLE, address, *now)))


def note_noise(rollout: Rollout, node: Node, idle: Node | None) -> None:
    """The command that the copy has just played did nothing, so what it changed means nothing."""
    for address in _changed_variables(rollout, node, idle, engine.save()):
        rollout.learned.changed_by[address] = dict.fromkeys(range(-NOISY, 0))


def _changed_variables(rollout: Rollout, node: Node, idle: Node | None, new: bytes) -> list[int]:
    old, idled = node.position, (idle or node).position
    changed_by, mine = rollout.known.changed_by, rollout.learned.changed_by
    return [
        address
        for address in engine.variables(idled, new)
        if len(changed_by.get(address, ())) < NOISY
        and len(mine.get(address, ())) < NOISY
        and old[address : address + 2] == idled[address : address + 2]
    ]
