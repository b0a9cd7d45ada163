"""Playing commands through the full interpreter, as the game will: the caller's, or a route's."""

import zlib

from kibitz.games.adventure.interpreter import Refusal
from kibitz.games.adventure.scout.jobs import MOST_STEPS_A_TURN, PlayedTurn, Replay
from kibitz.games.adventure.scout.knowledge import Move
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.simulator import Simulator
from kibitz.games.adventure.scout.stepper import OutOfSteps, position_of, steps_left
from kibitz.games.adventure.snapshots import Moment


def replay(rollout: Rollout, job: Replay) -> None:
    simulator, report = rollout.simulator, rollout.report
    moment = simulator.interpreter.opening
    if job.snapshot:
        moment = simulator.snapshots.unpack(zlib.decompress(job.snapshot))
    node = rollout.node(position_of(moment.state), moment.observation.score, job.length)
    if not job.commands:
        packed, stay = engine.pack(node.position), Move("", node.room, node.room)
        report.played.append(PlayedTurn(b"", packed, stay, node.score, moment.observation.place))
    for command in job.commands:
        if (result := _play_in_full(simulator, moment, command)) is None:
            report.refused = True
            return
        moment, seen = result, result.observation
        position = position_of(moment.state)
        before, node = node, rollout.node(position, seen.score, node.length + 1)
        node.previous, changes = (
            before,
            engine.changes(before.position, position, before.room, None),
        )
        rollout.arrive(node, command, _named(rollout, before, command), changes)
        node.over = seen.done or seen.outcome == "death"
        node.won, node.dark = seen.outcome == "victory", engine.is_dark(seen.text.encode())
        if not seen.restarted:
            rollout.record(node)
        snapshot = zlib.compress(simulator.snapshots.pack(moment), 1)
        packed = engine.pack(position)
        report.played.append(
            PlayedTurn(snapshot, packed, node.move, seen.score, seen.place, seen.done, node.won)
        )


def _play_in_full(simulator: Simulator, moment: Moment, command: str) -> Moment | None:
    """None if the game would refuse the command."""
    machine = simulator.interpreter.machine
    is_key = moment.state.awaits_key and len(command) == 1
    if moment.observation.done or not (is_key or simulator.grammar.is_play(command)):
        return None
    if steps_left() < MOST_STEPS_A_TURN:
        raise OutOfSteps
    if not engine.announce(moment.state.memory, command):
        return None
    before = machine.steps
    try:
        return simulator.interpreter.play(moment, command)
    except Refusal:
        return None
    finally:
        engine.spend(machine.steps - before)


def _named(rollout: Rollout, node: Node, command: str) -> tuple[int, ...]:
    words = set(command.lower().split()[1:])
    names_for = rollout.simulator.names_for
    return tuple(
        n
        for n in engine.within(node.position, node.room)
        if any(name in words for name in names_for(n))
    )
