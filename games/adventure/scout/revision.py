"""Making new lines out of old ones: joining what two have done, and leaving out what is not needed."""

from kibitz.games.adventure.scout.errands import Errands
from kibitz.games.adventure.scout.jobs import Line, Revise, Splice
from kibitz.games.adventure.scout.lore import Kind, Move
from kibitz.games.adventure.scout.walker import Spot, Walker


def splice(walker: Walker, job: Splice) -> None:
    errands, spot, own = Errands(walker), walker.resume(job.start), job.start.line
    for other in job.others:
        after = errands.follow(spot, _lacking(walker, other, own))
        if after.score > spot.score:
            own += _moves_between(spot, after)
            spot = after


def revise(walker: Walker, job: Revise) -> None:
    errands, chance, line = Errands(walker), walker.random, job.line
    opening = walker.outpost.interpreter.opening.observation
    spot = walker.spot(walker.outpost.opening, opening.score, 0)
    cut = chance.randrange(len(line)) if line and chance.random() < 0.85 else 0
    for move in line[:cut]:
        if (after := walker.play(spot, move.command, move.things)) is None or after.over:
            return
        after.move = after.move and after.move._replace(fact=move.fact)
        spot = after
    if not (rest := _deeds(line[cut:])):
        return
    for _ in range(8):
        if job.other:
            errands.follow(spot, _lacking(walker, job.other, line[:cut]) + rest)
            return
        rate = chance.choice((0.05, 0.15, 0.4))
        dull = {thing for move in rest for thing in move.things if chance.random() < rate}
        dull -= {thing for move in rest if move.points for thing in move.things}
        kept = [
            move
            for move in rest[:-1]
            if move.points
            or not (dull.intersection(move.things) or chance.random() < _slack(move) * rate)
        ]
        errands.follow(spot, [*kept, rest[-1]])


def _slack(move: Move) -> float:
    """How likely a move is to be needless, next to others."""
    if not move.fact or move.fact[0] in (Kind.DROPPED, Kind.STOWED, Kind.VARIABLE):
        return 3
    return 0.5


def _deeds(line: Line) -> list[Move]:
    """The moves that are more than walking, and the last."""
    return [
        move
        for index, move in enumerate(line, 1)
        if move.command and (move.room == move.leads_to or move.points or index == len(line))
    ]


def _lacking(walker: Walker, other: Line, own: Line) -> list[Move]:
    """What the other line did and this one has not."""
    deeds = _deeds(other)
    done = {move.fact for move in own} | {move.points for move in own}
    used = {thing for move in deeds if move.points not in done for thing in move.things}
    used.update(n for move in deeds if move.fact not in done for n in move.things)
    again = walker.random.choice((0, 0, 0.5, 1))
    return [
        move
        for move in deeds[:-1]
        if not move.fact
        or move.fact not in done
        or (move.fact[0] == Kind.HELD and move.fact[1] in used)
        or walker.random.random() < again
    ] + deeds[-1:]


def _moves_between(start: Spot, end: Spot) -> Line:
    moves = []
    while end is not start and end.previous and end.move:
        moves.append(end.move)
        end = end.previous
    return tuple(reversed(moves))
