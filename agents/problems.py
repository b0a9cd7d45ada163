"""Finding where a run went wrong, from its stored turns alone. docs/trials.md has the rules."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from kibitz.agents.kinds import kind_named
from kibitz.agents.orders import news
from kibitz.agents.protocol import BRIEF, FALLBACK, MODEL
from kibitz.agents.signs import Signs, Symptoms
from kibitz.core.plaintext import one_line
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.saves.turn import Remark, Turn

LOOP, STALL, DEATH, DEFEAT = "loop", "stall", "death", "defeat"
LOST_POINTS, REFUSED, FALLBACKS, FAILED_ORDER = "lost_points", "refused", "fallback", "order"

_LONGEST_CYCLE, _LEAST_REPEATS = 12, 4
_LEAST_REFUSED, _LEAST_FALLBACKS, _LEAST_STUCK = 5, 3, 9
_NAMED = 4
"""Commands in a sentence."""


@dataclass(frozen=True, order=True)
class Problem:
    turn: int
    last_turn: int
    kind: str
    text: str

    @property
    def turns(self) -> str:
        return str(self.turn) if self.turn == self.last_turn else f"{self.turn}–{self.last_turn}"


@dataclass(frozen=True, slots=True)
class _Step:
    """The little of a turn that the rules need, so that a long run's can be kept in memory."""

    number: int
    actor: str
    by: str
    action: str
    answer: int
    place: str
    score: int
    outcome: str
    restarted: bool
    fallback: str
    remarks: tuple[Remark, ...]
    signs: Signs

    @classmethod
    def of(cls, turn: Turn, symptoms: Symptoms) -> "_Step":
        return cls(
            turn.number,
            turn.actor,
            turn.by,
            one_line(turn.action, 60),
            hash(turn.text),
            one_line(turn.observation["place"], 40),
            turn.score,
            turn.outcome,
            turn.observation["restarted"],
            next((each.text for each in turn.remarks if each.kind == FALLBACK), ""),
            tuple(each for each in turn.remarks if each.kind in (news.KIND, BRIEF)),
            symptoms.signs(turn),
        )


class Finder:
    """For one save. It reads each turn once, however often it is asked, on whichever branch."""

    def __init__(self) -> None:
        self._owned: dict[int, list[_Step]] = {}

    def problems(self, save: Save, branch: Branch) -> list[Problem]:
        timeline, steps = save.timeline, list[_Step]()
        symptoms = kind_named(save.about("spec")["kind"]).symptoms
        for owner, first, last in timeline.branches.spans(branch):
            known = self._owned.setdefault(owner, [])
            with save.store.decoding():
                unread = timeline.turns(branch, first + len(known), last)
                known += [_Step.of(turn, symptoms) for turn in unread]
            steps += known[: last - first + 1]
        loops = [each for own in _by_actor(steps) for each in _loops(own)]
        refusals = [each for own in _by_actor(steps) for each in _refusals(own)]
        stuck = list(_stuck(steps))
        return sorted(
            [
                *loops,
                *_not_within(refusals, loops),
                *stuck,
                *_not_within(_stalls(steps, symptoms), [*loops, *refusals, *stuck]),
                *_losses(steps, symptoms),
                *_fallbacks(steps),
                *_orders(steps, timeline.pending(branch).remarks),
            ]
        )


def _by_actor(steps: Sequence[_Step]) -> Iterable[list[_Step]]:
    own: dict[str, list[_Step]] = {}
    for step in steps[1:]:
        own.setdefault(step.actor, []).append(step)
    return own.values()


def _not_within(found: Iterable[Problem], others: Sequence[Problem]) -> Iterator[Problem]:
    """A problem that others mostly cover is a symptom of those."""
    for one in found:
        shared = (min(one.last_turn, o.last_turn) - max(one.turn, o.turn) + 1 for o in others)
        if 2 * sum(each for each in shared if each > 0) <= one.last_turn - one.turn + 1:
            yield one


def _runs(marked: Iterable[int], gap: int) -> Iterator[list[int]]:
    """Indexes with at most `gap` others between each two."""
    run: list[int] = []
    for at in marked:
        if run and at - run[-1] > gap + 1:
            yield run
            run = []
        run.append(at)
    if run:
        yield run


def _quoted(commands: Iterable[str]) -> str:
    names = list(dict.fromkeys(commands))
    more = f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
    return ", ".join(f'"{each}"' for each in names[:_NAMED]) + more


def _whose(step: _Step) -> str:
    return "" if step.actor == Turn.actor else f" by {step.actor}"


def _loops(steps: Sequence[_Step]) -> Iterator[Problem]:
    last_at: dict[Hashable, int] = {}
    answers: set[int] = set()
    repeats: dict[int, int] = {}
    """Each with the step that it repeats."""
    for at, step in enumerate(steps):
        key = _move(step)
        earlier = last_at.get(key, -_LONGEST_CYCLE - 1)
        is_recent = step.signs.spot is not None and at - earlier <= _LONGEST_CYCLE
        if is_recent and step.answer in answers:
            repeats[at] = earlier
        last_at[key] = at
        answers.add(step.answer)
    for run in _runs(repeats, 2):
        first, length = repeats[run[0]], run[0] - repeats[run[0]]
        # The first round may have answers of its own, as a new room has.
        while first and _move(steps[first - 1]) == _move(steps[first - 1 + length]):
            first -= 1
        span = steps[first : run[-1] + 1]
        cycle = {_move(steps[at]) for at in run}
        if len(run) >= _LEAST_REPEATS and len(span) >= 3 * len(cycle):
            places = {each.place for each in span}
            where = f" at {span[0].place}" * (len(places) == 1 and bool(span[0].place))
            commands = _quoted(each.action for each in span if _move(each) in cycle)
            text = f"{len(span)} turns{_whose(span[0])} repeated {commands}{where}, with no gain."
            yield Problem(span[0].number, span[-1].number, LOOP, text)


def _move(step: _Step) -> Hashable:
    return step.action.lower(), step.signs.spot, step.score


def _refusals(steps: Sequence[_Step]) -> Iterator[Problem]:
    for run in _runs((at for at, step in enumerate(steps) if step.signs.refusal), 1):
        first, last, count = steps[run[0]], steps[run[-1]], run[-1] - run[0] + 1
        if len(run) >= _LEAST_REFUSED and 3 * len(run) >= 2 * count:
            many = f"{len(run)} of {count} commands" if len(run) < count else f"{count} commands"
            why = one_line(first.signs.refusal, 150).rstrip(".")
            text = f"{many}{_whose(first)} were refused, starting with {why}."
            yield Problem(first.number, last.number, REFUSED, text)


def _stuck(steps: Sequence[_Step]) -> Iterator[Problem]:
    for words, group in groupby(steps[1:], lambda step: step.signs.stuck):
        if words and len(span := list(group)) >= _LEAST_STUCK:
            yield Problem(span[0].number, span[-1].number, STALL, f"For {len(span)} turns {words}.")


def _stalls(steps: Sequence[_Step], symptoms: Symptoms) -> Iterator[Problem]:
    seen, best, idle = set[Hashable]([None]), steps[0].score, []
    for at, step in enumerate(steps):
        if at and step.signs.novelty in seen and step.score <= best:
            idle.append(at)
        seen.add(step.signs.novelty)
        best = step.score if step.restarted else max(best, step.score)
    for run in _runs(idle, 0):
        if len(run) >= symptoms.stall:
            ((place, turns),) = Counter(steps[at].place for at in run).most_common(1)
            where = f", mostly at {place}" * (2 * turns > len(run) and bool(place))
            text = f"For {len(run)} turns {symptoms.lack}{where}."
            yield Problem(steps[run[0]].number, steps[run[-1]].number, STALL, text)


def _points(count: int) -> str:
    return f"{count} point{'s' * (count != 1)}"


def _losses(steps: Sequence[_Step], symptoms: Symptoms) -> Iterator[Problem]:
    for before, step in pairwise(steps):
        lost = (before.score - step.score) * symptoms.counts_losses * (not step.restarted)
        at = f" at {before.place}" * bool(before.place)
        if step.outcome == DEATH:
            cost = f", which cost {_points(lost)}" * (lost > 0)
            text = f'The player died{at} after "{step.action}"{cost}.'
            yield Problem(step.number, step.number, DEATH, text)
        elif step.outcome == DEFEAT:
            when = f" at {step.place}" * bool(step.place)
            yield Problem(step.number, step.number, DEFEAT, f"The game was lost{when}.")
        elif lost > 0:
            text = f'"{step.action}"{at} lost {_points(lost)}.'
            yield Problem(step.number, step.number, LOST_POINTS, text)


def _fallbacks(steps: Sequence[_Step]) -> Iterator[Problem]:
    """Turns that code was to play anyway do not end a run of these."""
    asked = [step for step in steps if step.by in (MODEL, FALLBACK)]
    for run in _runs((at for at, step in enumerate(asked) if step.by == FALLBACK), 1):
        if len(run) >= _LEAST_FALLBACKS:
            first, last = asked[run[0]], asked[run[-1]]
            why = first.fallback.partition("(")[2].rpartition(")")[0]
            cause = f", starting with this fault: {one_line(why, 120)}" * bool(why)
            text = (
                f"Code decided {len(run)} turns because the model's replies were unusable{cause}."
            )
            yield Problem(first.number, last.number, FALLBACKS, text)


def _orders(steps: Sequence[_Step], pending: Iterable[Remark]) -> Iterator[Problem]:
    """News of a failure is stored with the turn after it."""
    head = steps[-1].number
    remarks = [(step.number, each) for step in steps for each in step.remarks]
    readers = (news.failure_in, 1), (news.misreading_in, 0)
    found: dict[str, list[int]] = {}
    for number, remark in [*remarks, *((head + 1, each) for each in pending)]:
        for read, lag in readers:
            if text := read(remark):
                turn = min(number - lag, head)
                found.setdefault(text, [turn, turn])[1] = turn
    return (Problem(first, last, FAILED_ORDER, text) for text, (first, last) in found.items())
