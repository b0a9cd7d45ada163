"""Playing commands through the full interpreter, as the game will: the caller's, or a route's."""

import zlib

from kibitz.games.adventure.interpreter import MOST_PAUSES, RESTART_ANSWERS, Refusal
from kibitz.games.adventure.moment import Moment
from kibitz.games.adventure.scout.jobs import Played, Replay, Report
from kibitz.games.adventure.scout.lore import Move
from kibitz.games.adventure.scout.outpost import Outpost
from kibitz.games.adventure.scout.spot import is_dark
from kibitz.games.adventure.scout.stepper import Spent, position_of
from kibitz.games.adventure.scout.walker import Walker

MOST_STEPS_A_TURN = (MOST_PAUSES + 1) * (len(RESTART_ANSWERS) + 2) + 4
"""The interpreter takes further steps to see whether the story is over, or to ask for the score."""


def replay(walker: Walker, job: Replay, report: Report) -> None:
    outpost = walker.outpost
    moment = outpost.interpreter.opening
    if job.snapshot:
        moment = outpost.snapshots.unpack(zlib.decompress(job.snapshot))
    spot = walker.spot(position_of(moment.state), moment.observation.score, len(job.line))
    if not job.commands:
        packed, stay = walker.stepper.pack(spot.position), Move("", spot.room, spot.room)
        report.opening = Played(b"", packed, stay, spot.score, moment.observation.place)
    for command in job.commands:
        result = play_in_full(outpost, moment, command)
        if result is None:
            report.refused = True
            return
        moment, seen = result, result.observation
        position = position_of(moment.state)
        named = _named(walker, command, walker.world.within(spot.position.memory, spot.room))
        spot = walker.arrive(spot, position, seen.score, command, named)
        spot.over = seen.done or seen.outcome == "death"
        spot.won, spot.dark = seen.outcome == "victory", is_dark(seen.text.encode())
        if not seen.restarted:
            walker.record(spot)
        snapshot = zlib.compress(outpost.snapshots.pack(moment), 1)
        packed = walker.stepper.pack(position)
        report.played.append(
            Played(snapshot, packed, spot.move, seen.score, seen.place, seen.done, spot.won)
        )


def play_in_full(outpost: Outpost, moment: Moment, command: str) -> Moment | None:
    """None if the game would refuse the command."""
    stepper, machine = outpost.stepper, outpost.interpreter.machine
    is_key = moment.state.awaits_key and len(command) == 1
    if moment.observation.done or not (is_key or outpost.phrasebook.is_play(command)):
        return None
    if stepper.left < MOST_STEPS_A_TURN:
        raise Spent
    if not stepper.begin(moment.state.memory, command):
        return None
    before = machine.steps
    try:
        result = outpost.interpreter.play(moment, command)
    finally:
        stepper.left -= machine.steps - before
    return None if isinstance(result, Refusal) else result


def _named(walker: Walker, command: str, at_hand: list[int]) -> tuple[int, ...]:
    words = set(command.lower().split()[1:])
    namings = walker.outpost.namings
    return tuple(n for n in at_hand if any(name in words for name in namings(n)))
