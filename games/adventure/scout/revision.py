"""Making new lines out of old ones: joining what two have done, and leaving parts out."""

from kibitz.games.adventure.scout.errands import follow
from kibitz.games.adventure.scout.jobs import Line, Revise, Splice
from kibitz.games.adventure.scout.lore import Kind, Move
from kibitz.games.adventure.scout.spot import moves_between
from kibitz.games.adventure.scout.walker import Walker

MOST_MISSES = 10


def splice(walker: Walker, job: Splice) -> None:
    spot, own = walker.resume(job.start), job.start.line
    for other in job.others:
        if other and other[-1].points and any(move.points == other[-1].points for move in own):
            continue
        after = follow(walker, spot, _lacking(walker, other, own))
        if after.score > spot.score or (other and not other[-1].points):
            own += moves_between(spot, after)
            spot = after


def revise(walker: Walker, job: Revise) -> None:
    chance, line = walker.random, job.line
    opening = walker.outpost.interpreter.opening.observation
    spot = walker.spot(walker.outpost.opening, opening.score, 0)
    cut = chance.randrange(len(line)) if line and chance.random() < 0.7 else 0
    for move in line[:cut]:
        if (after := walker.play(spot, move.command, move.things)) is None or after.over:
            return
        after.move = after.move._replace(fact=move.fact)
        spot = after
    if not (rest := _deeds(walker, line[cut:])):
        return
    if job.other:
        follow(walker, spot, _lacking(walker, job.other, line[:cut]) + rest)
        return
    best, misses = (job.score, -len(line)), 0
    while misses < MOST_MISSES:
        end = follow(walker, spot, _thinned(walker, rest, job.errand))
        if job.errand:
            better = end.previous and end.move.points == rest[-1].points and -end.length > best[1]
        else:
            better = (end.score, -end.length) > best
        if better:
            best, misses = (end.score, -end.length), 0
            if not (rest := _deeds(walker, moves_between(spot, end))):
                return
        else:
            misses += 1


def _thinned(walker: Walker, moves: list[Move], errand: bool) -> list[Move]:
    """Without some moves, and without all that is done with some things."""
    chance, worth = walker.random, walker.lore.worth
    rate = chance.choice((0.05, 0.15, 0.4, 1))
    things = dict.fromkeys(thing for move in moves for thing in move.things)
    dull = {thing for thing in things if chance.random() < rate * (0.3 if thing in worth else 2)}
    scoring = [move for move in moves if move.points and not errand] + moves[-1:]
    dull -= {thing for move in scoring for thing in move.things}
    dull -= walker.lore.lamps.keys()
    kept, seen = [], set()
    for move in moves[:-1]:
        idle = not move.fact or move.fact[0] in (Kind.DROPPED, Kind.STOWED) or move.fact in seen
        odds = rate * (0.05 if move.fact in walker.lore.useful and not idle else 3 if idle else 1)
        if (move.points and not errand) or not (
            dull.intersection(move.things) or chance.random() < odds
        ):
            kept.append(move)
        seen.add(move.fact)
    return [*kept, moves[-1]]


def _deeds(walker: Walker, line: Line) -> list[Move]:
    """The moves that are more than walking, and the last. Spells are learned anew as needed."""
    learning = tuple(p.partition("{")[0] for p in walker.phrasebook.learning)
    return [
        move
        for index, move in enumerate(line, 1)
        if move.command
        and not (move.command.startswith(learning) and not move.points)
        and (move.room == move.leads_to or move.points or index == len(line))
    ]


def _lacking(walker: Walker, other: Line, own: Line) -> list[Move]:
    """What the other line did and this one has not."""
    deeds = _deeds(walker, other)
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
