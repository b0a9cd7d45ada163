"""The turns of a save that are worth learning: a person's, those that scored, and new skills."""

from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import pairwise
from typing import Any

from kibitz.agents.kinds import kind_named
from kibitz.agents.memory.mind import mind_in
from kibitz.agents.models.replies import as_json
from kibitz.agents.protocol import CONTROL, HUMAN, MODEL, ORDER, RULE
from kibitz.agents.runner.loading import playbook_of, replay
from kibitz.agents.runner.offline import StoredGame
from kibitz.agents.training.examples import (
    CORRECTIONS,
    POINTS,
    SKILLS,
    TAKEOVERS,
    Example,
    fields_of,
    tidy,
)
from kibitz.agents.training.scripted_model import ScriptedModel, reasoning_in
from kibitz.games.protocol import Game, GameSpec, Restores
from kibitz.games.registry import open_game
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.saves.turn import Call, Turn

LEADING = 3
"""So many turns count as having led to points, the scoring one included."""


def led_to_points(turns: Sequence[Turn]) -> set[int]:
    """Their numbers. The turns begin with the opening."""
    found: set[int] = set()
    since: list[int] = []
    for before, turn in pairwise(turns):
        if turn.observation["restarted"] or turn.outcome == "death" or turn.score < before.score:
            since = []
        elif not turn.observation["refused"]:
            since = [*since, turn.number][-LEADING:]
            found |= {*since} if turn.score > before.score else set()
    return found


class Miner:
    """Of the current branch. A turn that no model was asked about gets its prompt built again."""

    def __init__(self, save: Save, spec: GameSpec, branch: Branch, stack: ExitStack) -> None:
        self._save, self._spec, self._branch, self._stack = save, spec, branch, stack
        self._kind, self._turns = kind_named(spec.kind), list(save.timeline.turns(branch))
        self._game: Game | None = None
        self._replayed: Iterator[tuple[Turn, object]] = iter(())

    async def examples(self, sources: Collection[str]) -> AsyncIterator[Example]:
        scored = led_to_points(self._turns) if POINTS in sources else set()
        for turn in self._turns[1:]:
            if turn.observation["refused"] or turn.outcome == "death":
                continue
            calls = self._save.timeline.calls.of(turn.branch, turn.number)
            was_asked = turn.by == MODEL and any(each.chose for each in calls)
            found = list(self._corrections(turn, calls)) if CORRECTIONS in sources else []
            if not found and turn.by == HUMAN and TAKEOVERS in sources:
                found = await self._chosen_again(TAKEOVERS, turn)
            if not found and turn.number in scored and was_asked:
                found = [Example.of(POINTS, each) for each in calls if each.chose][-1:]
            elif not found and turn.number in scored and turn.by in (CONTROL, RULE, ORDER, MODEL):
                found = await self._chosen_again(POINTS, turn)
            if SKILLS in sources and any(remark.kind == "skill" for remark in turn.remarks):
                found += await self._skill(turn, calls)
            for example in found:
                yield example

    def _fields(self, turn: Turn) -> Mapping[str, Any] | None:
        return self._kind.as_reply([each["text"] for each in turn.actions])

    def _corrections(self, turn: Turn, calls: Sequence[Call]) -> Iterator[Example]:
        """Each reply that the person stopped, against what was played in the end."""
        chose, fields = [each for each in calls if each.chose], self._fields(turn)
        if not fields or not any(remark.action for remark in turn.remarks):
            return
        for call in chose[: -1 if turn.by == MODEL else None]:
            worse = fields_of(call.answer)
            if turn.by == MODEL:
                better = fields_of(chose[-1].answer)
            else:  # Its reasoning was for the other action.
                better = worse | {"reasoning": "There is a better choice than the obvious one."}
                better |= fields
            if worse and better and any(worse.get(name) != better.get(name) for name in fields):
                yield Example.of(CORRECTIONS, call, as_json(better), as_json(worse))

    async def _chosen_again(self, source: str, turn: Turn) -> list[Example]:
        fields = self._fields(turn)
        taught = await self._asked_again(turn, "decide", fields) if fields else []
        return [Example.of(source, call) for call in taught]

    async def _skill(self, turn: Turn, calls: Sequence[Call]) -> list[Example]:
        mind = mind_in(self._save.timeline.restore_points.state(turn.id), turn.actor)
        new = [each for each in mind.skills.values() if each.turn == turn.number]
        if not new:
            return []
        steps, asked = new[-1].steps, [each for each in calls if each.purpose == "compose"]
        if not asked:
            asked = await self._asked_again(turn, "compose", {"steps": steps})
        for call in asked[:1]:
            offered = (call.schema or {})["properties"]["steps"]["items"]["enum"]
            right = [step for step in steps if step in offered]
            given = fields_of(call.answer).get("steps", right)
            failed = given[: len(right)] != right and (new[-1].by != MODEL or len(asked) > 1)
            return [Example.of(SKILLS, call, as_json({"steps": right}), tidy(call.answer) * failed)]
        return []

    async def _asked_again(self, turn: Turn, purpose: str, fields: Mapping[str, Any]) -> list[Call]:
        def script(asked: str, wanted: Mapping[str, Any]) -> Mapping[str, Any] | None:
            words = dict.fromkeys(wanted.keys() & {"reasoning", "plan"}, reasoning_in(loaded))
            return {**words, **fields} if asked == purpose else None

        save = self._save
        scripted = ScriptedModel(save.versions.get(turn.memory_seen).memory, script)
        # Not `state_before`, which has what the agent did on its way to another choice.
        state = save.timeline.restore_points.state(self._turns[turn.number - 1].id)
        if purpose == "decide":
            state = save.timeline.restore_points.state_before(turn)
        game = self._game_before(turn)
        loaded = scripted.load_agent(self._spec, game, state, playbook_of(save, state))
        await loaded.decide(turn.number)
        return scripted.taught[:1]

    def _game_before(self, turn: Turn) -> Game:
        """Turns must come in their order."""
        save, before = self._save, self._turns[turn.number - 1]
        if not self._kind.needs_game:
            return StoredGame(save, before, turn)
        if self._game is None:
            self._game = self._stack.enter_context(closing(open_game(self._spec)))
            self._replayed = replay(self._game, save, self._branch, self._branch.head)
        if self._game.info.restores is Restores.SNAPSHOT:
            self._game.restore(save.timeline.restore_points.snapshot(before.id))
        else:
            next(played for played, _ in self._replayed if played.number >= before.number)
        return self._game
