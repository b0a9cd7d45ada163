"""The `rewind` aid: promising turns to return to, and the tries that were made from them."""

from collections.abc import Iterator
from dataclasses import dataclass

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.world import World
from kibitz.agents.protocol import Back, RunInfo
from kibitz.saves.state import Model, State

TRIES = 3
TRY_TURNS = 12
_MOST_KEPT = 120
_DEEPEST = 64
_NOTED = 5
_REST = 3
"""Turns after a return before another is offered."""
_POORER = 0.25


class Checkpoint(Model):
    at: tuple[int, int]
    """Its branch and its turn."""
    standing: list[int | bool]
    age: int
    returns: int = 0


class Attempt(Model):
    turns: int = 0
    points: int = 0
    finds: int = 0
    moves: int = 0
    did: list[str] = []
    useful: int = 0
    """How many of those led up to its last gain."""
    killed: str = ""
    lost: str = ""

    @property
    def has_led_on(self) -> bool:
        """To a find, or so far away that another try would only walk there again."""
        return bool(self.finds or self.points > 0 or self.moves > TRY_TURNS / 3)


class Trial(Model):
    """Several tries from one turn."""

    at: tuple[int, int]
    place: str
    room: str = ""
    """Empty if it began by undoing a mishap."""
    tries: list[Attempt] = []

    def advice(self) -> str:
        """What the tries show, in a line for the guide; nothing if none did better than another."""
        best = max(self.tries, key=lambda one: (not one.killed, one.points, one.finds))
        parts = []
        if best.useful and not best.killed:
            gain = f"scored {best.points}" if best.points > 0 else "found something new"
            did = best.did[: best.useful]
            parts.append(f"{', '.join(did[:_NOTED])}{', ...' * (len(did) > _NOTED)} {gain}")
        for fate, words in (("killed", "ended in death"), ("lost", "lost points or a thing")):
            if causes := dict.fromkeys(filter(None, (getattr(one, fate) for one in self.tries))):
                parts.append(f"{' and '.join(causes)} {words}")
        return f"From {self.place}: {'; '.join(parts)}." if parts else ""


class Mishap(Model):
    clock: int
    depth: int


class ArchiveState(Model):
    turns: dict[str, Checkpoint] = {}
    """For each room, the turn at which the player stood there best off."""
    lifespan: int | None = None
    """In a story in which time kills."""
    returned_at: int = -_REST
    mishap: Mishap | None = None
    trial: Trial | None = None
    to_compare: Trial | None = None


@dataclass(frozen=True)
class Undo:
    """Why the agent goes back, when that is not to a kept room."""

    depth: int
    culprit: str
    was_fatal: bool


class Archive:
    def __init__(self, world: World, state: State, run: RunInfo) -> None:
        self._world, self._run = world, run
        self.kept = state.model(ArchiveState, "archive")

    def _standing(self) -> list[int]:
        scene = self._world.scene
        deeds = sum(bits.bit_count() for bits in scene.done.values())
        return [scene.score, bool(self._world.lights), len(scene.carried), deeds]

    def learn(self, number: int, turn: Outcome) -> None:
        scene, kept = self._world.scene, self.kept.turns
        age = number - scene.began
        self._follow_try(turn)
        if scene.died and scene.overdue:
            self.kept.lifespan = age
        if scene.dark or scene.died or scene.revived:
            return
        if scene.fight or scene.asked or scene.needs_a_look:
            return
        standing, old = self._standing(), kept.get(scene.room)
        closed = old and not self._run.undo_limit.allows(*old.at)
        if closed or (standing > old.standing if old else len(kept) < _MOST_KEPT):
            kept[scene.room] = Checkpoint((self._run.branch_id, number), standing, age)

    def promising(self) -> Iterator[tuple[str, float]]:
        """Each kept room, with how its turn compares with the present one."""
        kept, now = self.kept, self._standing()
        if self._world.story.clock < kept.returned_at + _REST:
            return
        for key, entry in kept.turns.items():
            if self._run.undo_limit.allows(*entry.at):
                share = 1.0 if entry.standing[:3] >= now[:3] else _POORER
                if kept.lifespan is not None and entry.age > kept.lifespan - 2 * TRY_TURNS:
                    share *= _POORER**2
                yield key, share / (1 + entry.returns / 2)

    def undoing(self, head: int) -> tuple[Back, str] | None:
        """After a death or a loss: where to go back to, further each time that it recurs."""
        scene, last = self._world.scene, self.kept.mishap
        if not scene.died and not scene.setback:
            return None
        depth = 1
        if scene.died and last and self._world.story.clock - last.clock <= last.depth + 3:
            depth = 2 * last.depth
        if scene.died and scene.overdue:
            depth = max(2 * depth, TRY_TURNS)
        if depth > min(head - self._run.undo_limit.number, _DEEPEST):
            return None
        why = "That was fatal." if scene.died else "That lost something for nothing."
        undo = Undo(depth, scene.culprit, scene.died)
        return Back(self._run.branch_id, head - depth, undo), why

    def next_try(self) -> tuple[Back, str] | None:
        """A try that has gained nothing gives way to another from the same turn."""
        trial = self.kept.trial
        if not trial or not trial.room or len(trial.tries) >= TRIES:
            return None
        last = trial.tries[-1]
        if last.turns < TRY_TURNS or last.has_led_on or not self._run.undo_limit.allows(*trial.at):
            return None
        why = f"That try found nothing. Try {len(trial.tries) + 1} of {TRIES} follows."
        return Back(*trial.at, trial.room), why

    def returned(self, at: tuple[int, int], why: Undo | str) -> None:
        """To undo something, or to the turn that was kept for a room."""
        world, kept, trial = self._world, self.kept, self.kept.trial
        kept.returned_at, room, tries = world.story.clock, "", []
        if isinstance(why, str):
            room = why
            kept.turns[room].returns += 1
        else:
            kept.mishap = Mishap(world.story.clock, why.depth)
            world.scene.avoid = why.culprit if why.depth == 1 else ""
            if trial and (trial.at != at or trial.room):
                return
            fatal, lost = (why.culprit, "") if why.was_fatal else ("", why.culprit)
            tries += [Attempt(turns=1, killed=fatal, lost=lost)] * bool(why.culprit)
        if not trial or trial.at != at:
            self._conclude()
            trial = kept.trial = Trial(at, world.label(world.scene.room), room, tries)
        trial.tries.append(Attempt())

    def _follow_try(self, turn: Outcome) -> None:
        if not (trial := self.kept.trial):
            return
        if turn.began:
            self._conclude()
            return
        one = trial.tries[-1]
        one.turns += 1
        one.points += turn.points
        one.finds += turn.new
        one.moves += turn.moved
        if turn.verdict is Verdict.KILLED:
            one.killed = turn.command
        elif turn.verdict is Verdict.WORKED and prose.kind_of(turn.command) != "look":
            one.did = [*one.did, turn.command][:TRY_TURNS]
            if turn.new or turn.points > 0:
                one.useful = len(one.did)
        last = one.has_led_on or len(trial.tries) >= TRIES or not trial.room
        if one.turns >= (TRY_TURNS if last else 2 * TRY_TURNS):
            self._conclude()

    def _conclude(self) -> None:
        trial, self.kept.trial = self.kept.trial, None
        if trial and len(trial.tries) > 1:
            self.kept.to_compare = trial
