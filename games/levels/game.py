"""The workshop as a game. A turn is one edit, which is evaluated and then kept or rejected."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import msgspec
from msgspec import structs

from kibitz.games.errors import BadGame
from kibitz.games.levels.calls import MOST_CALLS, TOOLS, BadCall, Call, check_call, parse_call
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.human_commands import run_commands
from kibitz.games.levels.readings import Reading
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.session import Session
from kibitz.games.levels.state import KEPT, KIND, DesignState
from kibitz.games.protocol import Action, GameInfo, GameSpec, Legal, Observation, Restores
from kibitz.games.snapshots import pack_snapshot, unpack_snapshot

TYPED = Action("").kind
FOR_BRIEF = "for_brief"
"""An argument of the designer's actions."""
AIM = "aim"
"""The kind of the action that sets targets from words. Its argument is `readings`."""


class _Options(msgspec.Struct):
    requirements: Requirements = msgspec.field(name="commission")
    rows: list[str]


def workshop_spec(requirements: Requirements, grid: Grid, seed: int) -> GameSpec:
    options = _Options(requirements.checked(grid.width, grid.height), grid.rows)
    return GameSpec(KIND, requirements.domain, seed, options=msgspec.to_builtins(options))


def _readings(action: Action) -> list[Reading]:
    try:
        return msgspec.convert(action.args.get("readings"), list[Reading])
    except msgspec.ValidationError as error:
        raise BadCall(f"the readings are damaged: {error}.") from None


class Workshop:
    def __init__(self, spec: GameSpec) -> None:
        try:
            options = msgspec.convert(spec.options, _Options)
        except msgspec.ValidationError as error:
            raise BadGame("Bad terms for the design", f"{error}.") from None
        domain, rows = options.requirements.rules, options.rows
        if (
            len({*map(len, rows)}) != 1
            or not rows[0]
            or not domain.fits(len(rows[0]), len(rows))
            or not {*"".join(rows)} <= {*domain.tiles.values()}
        ):
            raise BadGame("Bad level", f"The first level is not a grid of {domain.name}'s tiles.")
        grid = Grid.of(rows)
        name, size = domain.name, f"{grid.width}x{grid.height}"
        title, fingerprint = f"Level workshop: {name}", f"{name}-{size}"
        self.info = GameInfo(f"level-{name}", title, size, 100, Restores.SNAPSHOT, fingerprint)
        if spec.fingerprint not in ("", fingerprint):
            raise BadGame("That is another level", f"The save is not of a {size} {name}.")
        self._seed, self._edition = spec.seed, spec.edition
        requirements = structs.replace(options.requirements, edition=spec.edition)
        self._session = Session.start(requirements.checked(grid.width, grid.height), grid)

    @property
    def design(self) -> DesignState:
        return self._session.design

    @property
    def is_from_scratch(self) -> bool:
        """No tile came from a file or from a person."""
        return len({*self._session.origin}) == 1

    def observe(self) -> Observation:
        design = self.design
        is_new = not self._session.turn or (design.fate == KEPT and design.edited)
        return Observation(
            "\n".join([design.says, *(design.draft.rows if is_new else [])]),
            design.score_of(design.draft.verdict),
            self._session.turn,
            "finished" if design.finished else f"step {design.step} of {design.requirements.steps}",
            done=design.finished,
            state=msgspec.json.decode(msgspec.json.encode(design)),
        )

    def legal(self) -> Legal:
        return Legal(open_ended=True)

    def check(self, text: str) -> Call:
        """One of the designer's calls, if it can be made."""
        call, requirements = parse_call(text), self.design.requirements
        if call.tool not in (*TOOLS, "pass"):
            raise BadCall(f"only a person may {call.tool}.")
        check_call(call, requirements.rules, self.design.draft.grid, search=requirements.search)
        return call

    def act(self, actions: Sequence[Action]) -> Observation:
        rng, session = Random(f"{self._seed}:{self._session.turn}"), self._session.next_turn()
        try:
            if all(action.kind == TYPED for action in actions):
                run_commands(session, "; ".join(action.text for action in actions), rng)
            elif [action.kind for action in actions] == [AIM]:
                session.aim(_readings(actions[0]))
            elif len(actions) > MOST_CALLS:
                raise BadCall(f"an edit has {MOST_CALLS} calls at most.")
            else:
                calls = [self.check(action.text) for action in actions]
                for_brief = any(action.args.get(FOR_BRIEF) for action in actions)
                session.step(calls, rng, for_brief=for_brief)
        except (BadCall, BadGame) as fault:
            return replace(self.observe(), text=f"Refused: {fault.message}", refused=True)
        self._session = session
        return self.observe()

    def snapshot(self) -> bytes:
        return pack_snapshot(self._session)

    def restore(self, snapshot: bytes) -> None:
        self._session = unpack_snapshot(snapshot, Session)
        design = self.design
        design.requirements = structs.replace(design.requirements, edition=self._edition)
        design.draft = design.draft.measured(design.requirements)

    def close(self) -> None:
        """It holds nothing open."""
