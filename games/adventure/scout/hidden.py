"""Changes out of sight: in other rooms, or in variables. They are slow to find."""

from kibitz.games.adventure.scout.lore import NOISY, Fact, Kind
from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.walker import Walker


def look_deeper(walker: Walker, after: Spot, idle: Spot | None, subject: int | str) -> None:
    """Add what changed out of sight, less what changes on an `idle` turn too."""
    spot, world = after.previous, walker.world
    if spot is None or after.room != spot.room:
        return
    old, new = spot.position.memory, after.position.memory
    other = idle.position.memory if idle else old
    facts: list[Fact] = []
    if bits := (after.table ^ spot.table) & (after.table ^ (idle or spot).table):
        facts = world.changes(old, new, bits, spot.room, world.player(new))[1]
        facts = [f for f in facts if f not in walker.lore.ambient and f not in after.facts]
    for address in _stirred(walker, old, new, other):
        subjects = walker.lesson.stirred.setdefault(address, {})
        subjects[subject] = None
        if len(subjects) < NOISY:
            facts.append((Kind.VARIABLE, address, *new[address : address + 2]))
    if facts:
        after.set_facts((*after.facts, *facts[:3]))


def watch(walker: Walker, after: Spot, address: int) -> None:
    """Count it as a fact if the move changed this variable."""
    word = slice(address, address + 2)
    now = after.position.memory[word]
    if after.previous and now != after.previous.position.memory[word]:
        after.set_facts((*after.facts, (Kind.VARIABLE, address, *now)))


def note_noise(walker: Walker, spot: Spot, idle: Spot | None) -> None:
    """The command that Frotz has just played did nothing, so what it changed means nothing."""
    old = spot.position.memory
    other = idle.position.memory if idle else old
    for address in _stirred(walker, old, bytes(walker.stepper.memory), other):
        walker.lesson.stirred[address] = dict.fromkeys(range(-NOISY, 0))


def _stirred(walker: Walker, old: bytes, new: bytes, idle: bytes) -> list[int]:
    stirred, mine = walker.lore.stirred, walker.lesson.stirred
    return [
        address
        for address in walker.world.variables(idle, new)
        if len(stirred.get(address, ())) < NOISY
        and len(mine.get(address, ())) < NOISY
        and old[address : address + 2] == idle[address : address + 2]
    ]
