"""Building an agent from a stored state, and putting a game back at a stored turn."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from kibitz.agents.kinds import Kind, kind_named
from kibitz.agents.loop.advice import migrate
from kibitz.agents.models.asker import Asker, Connection, Watcher
from kibitz.agents.models.errors import PromptTooLong
from kibitz.agents.options import Options
from kibitz.agents.playbook.checking import fact_samples
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.playbook.tactics import Tactics
from kibitz.agents.plugin_agent import PluginAgent
from kibitz.agents.protocol import Agent, Decision, MemoryAccess, RunInfo, Runtime
from kibitz.agents.runner import events
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import suggestion
from kibitz.games import plugins
from kibitz.games.protocol import EDITION, Action, Game, GameSpec, Observation, RealTime, Restores
from kibitz.games.registry import open_game
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.totals import Totals
from kibitz.saves.turn import REOPENED, Remark, Turn

OPTIONS = ("options",)
PLAYBOOK = ("playbook",)
"""The id of its text in the save."""
DICE = ("dice",)
"""Set in a trial's run. Each value gives the agent other luck."""
_OVERFLOW_TRIES = 4


def spec_of(save: Save) -> GameSpec:
    """To play on with. A game that has no snapshots keeps the rules that it began by."""
    with save.store.decoding():
        spec = GameSpec(**{"edition": 1, **save.about("spec")})
        if save.about("game")["restores"] != Restores.SNAPSHOT:
            return spec
        return replace(spec, edition=max(spec.edition, EDITION))


def playbook_of(save: Save, state: State) -> Playbook:
    return parse_playbook(save.store.text(state.get(PLAYBOOK)), f"the playbook in {save.name}")


def check_agent(kind: str, name: str) -> None:
    agents = kind_named(kind).agents
    if name not in agents and name not in (guests := plugins.installed(plugins.AGENTS)):
        advice = suggestion(name, [*agents, *guests])
        raise BadInput("No such agent", f"There is no agent {name!r}. {advice}")


def fitted(kind: str, options: Options) -> Options:
    """The default aid is dropped for a game that has no use for it. Any other is refused."""
    check_agent(kind, options.agent)
    known = kind_named(kind).aids
    if unknown := [aid for aid in options.aids if aid not in (*known, *Options().aids)]:
        raise BadInput("No such aid", f"This game has no {unknown[0]} aid.")
    return replace(options, aids=tuple(aid for aid in options.aids if aid in known))


@dataclass(frozen=True)
class LoadedAgent:
    game: Game
    kind: Kind
    options: Options
    tactics: Tactics
    agent: Agent

    def visible(self, observation: Observation) -> Observation:
        return observation if "state" in self.options.aids else replace(observation, state={})

    def seen(self) -> Observation:
        return self.visible(self.game.observe())

    async def decide(self, number: int) -> Decision:
        for _ in range(_OVERFLOW_TRIES):
            try:
                return await self.agent.decide(number, self.seen())
            except PromptTooLong:
                continue  # The asker now counts tokens more warily, so the next prompt is shorter.
        return await self.agent.decide(number, self.seen())

    def configuration(self, state: State) -> events.Configured:
        aids = Totals.of(state).aids_with(self.options.aids)
        if not self.agent.follows_playbook:
            return events.Configured(self.options, None, "", {}, aids)
        tactics = self.tactics
        return events.Configured(
            self.options, tactics.playbook, tactics.name, tactics.recalled, aids, tactics.edits
        )


def load_agent(
    spec: GameSpec,
    game: Game,
    state: State,
    notes: MemoryAccess,
    playbook: Playbook,
    connection: Connection,
    watcher: Watcher,
    remark: Callable[[Remark], None],
    run: RunInfo,
) -> LoadedAgent:
    kind, options = kind_named(spec.kind), Options.stored(state.get(OPTIONS))
    check_agent(spec.kind, options.agent)
    migrate(state)
    tactics = Tactics(playbook, fact_samples(playbook, kind), state, remembers=options.variables)
    if kind.amend:
        tactics.play_by(*kind.amend(playbook, state))
    seed = spec.seed + state.get(DICE, 0) * 1_000_000_007
    asker = Asker(connection, options, state, seed, watcher)
    runtime = Runtime(game, seed, options, state, notes, tactics, asker, remark, run)
    agent = kind.agents.get(options.agent, kind.agents[Options.agent])(runtime)
    if options.agent not in kind.agents:
        agent = PluginAgent(runtime, agent)
    return LoadedAgent(game, kind, options, tactics, agent)


def check_restorable(title: str, restores: str) -> None:
    if restores == Restores.NEVER:
        raise BadInput(
            "Cannot go back",
            f"{title} cannot be put back at a stored turn. "
            "You can still look at any turn, and ask what if.",
        )


def restore_game(
    game: Game,
    save: Save,
    branch: Branch,
    turn: Turn,
    progress: Callable[[int], None] = lambda number: None,
) -> Turn | None:
    """Returns the first turn that a replay answered differently. The rest is replayed too."""
    check_restorable(game.info.title, game.info.restores)
    if game.info.restores is Restores.SNAPSHOT:
        game.restore(save.timeline.restore_points.snapshot(turn.id))
        return None
    game.restore(b"")
    diverged = None
    for played, answer in replay(game, save, branch, turn.number):
        progress(played.number)
        diverged = diverged or (played if _differs(played, answer) else None)
    return diverged


def replay(game: Game, save: Save, branch: Branch, last: int) -> Iterator[tuple[Turn, Observation]]:
    return ((turn, _answer(game, save, turn)) for turn in save.timeline.turns(branch, 0, last))


def _answer(game: Game, save: Save, turn: Turn) -> Observation:
    if any(remark.kind == REOPENED for remark in turn.remarks):
        game.restore(b"")
    if not turn.number:
        return game.observe()
    with save.store.decoding():
        actions = [Action(**action) for action in turn.actions]
    if isinstance(game, RealTime):
        game.run_to(turn.observation["moves"])
    return game.act(actions)


def _differs(turn: Turn, answer: Observation) -> bool:
    return (answer.text, answer.score, answer.done) != (turn.text, turn.score, turn.done)


def first_difference(spec: GameSpec, save: Save, branch: Branch) -> tuple[Turn, Observation] | None:
    """Replay a branch, each turn by the rules of its day, up to the first answer that differs."""
    with ExitStack() as stack:
        game, edition = None, 0
        for turn in save.timeline.turns(branch, 0, branch.head):
            if game is None or turn.edition != edition:
                snapshot, edition = game and game.snapshot(), turn.edition
                stack.close()
                game = stack.enter_context(closing(open_game(replace(spec, edition=edition))))
                if snapshot:
                    game.restore(snapshot)
            if _differs(turn, answer := _answer(game, save, turn)):
                return turn, answer
    return None
