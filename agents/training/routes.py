"""The scout's best route, played again as if a model had chosen each command."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random
from typing import Any, cast

from kibitz.agents.adventure.agent import KibitzAgent
from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.strategy.policy import best_of
from kibitz.agents.models.replies import one_of
from kibitz.agents.protocol import HUMAN, SCOUT
from kibitz.agents.runner.loading import OPTIONS, playbook_of
from kibitz.agents.training.examples import ROUTES, Example
from kibitz.agents.training.scripted_model import ScriptedModel, reasoning_in
from kibitz.games.protocol import Action, Game, GameSpec
from kibitz.games.registry import open_game
from kibitz.saves.memory.text import Memory
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Call, Message, Turn

CHOICES = 6
_CUTS = (4, 2, 1)
_PARTICLES = {*"with in into on off to at from under behind up down out".split()}  # noqa: SIM905
_MENU = "\nMenu: "


@dataclass(frozen=True)
class Step:
    call: Call
    command: str
    is_offered: bool
    """The agent's own menu had it."""
    choices: tuple[str, ...]
    """It and the five that the agent rates highest, shuffled. Empty if it never thought of it."""
    controls: str
    """What `--model none` picks among those."""


def best_route(save: Save) -> list[str]:
    """From the last start to the best score. Empty unless the scout found it, with no person."""
    timeline = save.timeline
    best = Totals.of(timeline.state(timeline.branches.current())).best_at
    life: list[Turn] = []
    for turn in timeline.turns(timeline.branches.get(best[0]), 1, best[1]) if best else ():
        life = [] if turn.observation["restarted"] else [*life, turn]
    choosers = {turn.by for turn in life}
    if SCOUT not in choosers or HUMAN in choosers:
        return []
    return [turn.action for turn in life if not turn.observation["refused"]]


def pruned(game: Game, route: Sequence[str]) -> list[str]:
    """Without the commands that it can do without. A search leaves many."""
    commands, start = list(route), game.snapshot()

    def played(some: Sequence[str]) -> Iterator[bytes]:
        for command in some:
            yield game.snapshot()
            game.act([Action(command)])

    for size in _CUTS:
        game.restore(start)
        before, goal = list(played(commands)), game.observe().score
        for at in reversed(range(len(commands))):
            game.restore(before[at])
            answers = (game.act([Action(each)]) for each in commands[at + size :])
            last = game.observe()
            for last in answers:
                if last.done:
                    break
            if last.score >= goal:
                del commands[at : at + size]
    game.restore(start)
    return commands


def _means(option: str, command: str) -> bool:
    """The scout says `take lamp`, and the menu `take brass lamp`, or the other way round."""
    short, long = sorted((option.split(), prose.normal(command).split()), key=len)
    if len(short) < 2 or short[0] != long[0]:
        return short == long
    rest = iter(long[1:])
    return all(word in rest for word in short[1:]) and not ({*long} - {*short}) & _PARTICLES


async def steps_of(save: Save, spec: GameSpec, context: int) -> list[Step]:
    if spec.kind != "adventure" or not (route := best_route(save)):
        return []
    fields: dict[str, Any] = {}
    scripted = ScriptedModel(Memory(), lambda purpose, _: fields if purpose == "decide" else None)
    playbook = playbook_of(save, save.timeline.state(save.timeline.branches.current()))
    dice, steps, state = Random(spec.seed), [], State()
    state.set(OPTIONS, {"aids": ["state"]})
    with closing(open_game(spec)) as game:
        route = pruned(game, route)
        loaded = scripted.load_agent(spec, game, state, playbook, context)
        agent, tactics = cast(KibitzAgent, loaded.agent), loaded.tactics
        agent.learn(0, None, loaded.seen())
        for number, command in enumerate(route, 1):
            seen, options = loaded.seen(), agent.policy.menu.options()
            right = next((each for each in options if _means(each.command, command)), None)
            way = tactics.advised(tactics.facts(number, seen.score) | dict(agent.facts(seen)))
            tactic = way.to if way else tactics.name
            worded = right.command if right else command
            fields.update(
                reasoning=reasoning_in(loaded, tactic),
                tactic=tactic,
                action=worded,
            )
            decision = await loaded.decide(number)
            for call in scripted.taught:
                choices = _choices(right, options, dice)
                ranked = [each for each in options if each.command in choices]
                pick = best_of(ranked, tactics.tactic.prefer, dice).command if ranked else ""
                steps.append(Step(call, worded, worded in decision.offered, choices, pick))
            scripted.taught.clear()
            decision = replace(decision, actions=(Action(worded),), worded="", follow_up=None)
            tactics.advance(number, decision.transition, {})
            agent.learn(number, decision, loaded.visible(game.act([Action(command)])))
    return steps


def _choices(right: Option | None, options: Sequence[Option], dice: Random) -> tuple[str, ...]:
    others = [each.command for each in options if each is not right][: CHOICES - 1]
    if right is None or len(others) < CHOICES - 1:
        return ()
    return tuple(dice.sample([right.command, *others], CHOICES))


def with_choices(steps: Sequence[Step]) -> Iterator[tuple[Step, Example]]:
    """Each step that has `choices`, with those for its menu, and in its history too."""
    stored: tuple[Message, ...] = ()
    shown: tuple[Message, ...] = ()
    for step in steps:
        example = Example.of(ROUTES, step.call)
        *start, question = example.prompt
        if example.prompt[: len(stored)] == stored:
            start[: len(shown)] = shown
        if step.choices:
            text = question.content.rpartition(_MENU)[0] + _MENU + ", ".join(step.choices)
            question = replace(question, content=text)
        stored, shown = example.prompt, (*start, question)
        if step.choices:
            yield step, replace(example, prompt=shown)


def schema_with_choices(step: Step) -> Mapping[str, Any]:
    schema = dict(step.call.schema or {})
    action = one_of(step.choices)
    return schema | {"properties": schema["properties"] | {"action": action}}


def route_examples(steps: Sequence[Step]) -> Iterator[Example]:
    """Twice: with the real menu, and shuffled, or a model would learn only to take the first.

    A command that the agent never thought of was found by brute force, and teaches nothing.
    """
    yield from (Example.of(ROUTES, step.call) for step in steps if step.is_offered)
    yield from (example for _, example in with_choices(steps))
