"""Refusing an option that cannot change play, so that nobody believes that it has."""

from collections.abc import Collection
from dataclasses import dataclass

from kibitz.agents.kinds import Kind, kind_named, played_as
from kibitz.agents.options import AUTO, NO_MODEL, Options
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Playbook
from kibitz.core.errors import NoEffect

_USUAL = Options()
_NO_MODEL = "no model plays"
_BREAKS_ON = {"tactic": "playbook", "invalid": "temperature", "death": "death"}
"""Breakpoints that can stop a run only where that option has an effect."""
_MEMORYLESS = ("naive", "window")


def check_effects(
    kind: str,
    options: Options,
    given: Collection[str],
    playbook: Playbook | None = None,
    *,
    was: Options | None = None,
) -> None:
    """`given` names fields of `Options`, or `playbook`, `memory` or `hint`.

    To switch off what would do nothing anyway is harmless, except in a trial, which has `was`.
    """
    for name in given:
        if why := no_effect(kind, options, name, playbook, was=was):
            is_off = getattr(options, name, None) is False
            flag = f"--{'no-' * is_off}{name.replace('_', '-')}"
            raise NoEffect(flag, why)


def check_breakpoints(kind: str, options: Options, texts: Collection[str]) -> None:
    for text in texts:
        needs = _BREAKS_ON.get(text.partition(":")[0].strip().lower(), "")
        if needs and (why := no_effect(kind, options, needs)):
            raise NoEffect(f"--break {text}", why)


def no_effect(
    kind: str,
    options: Options,
    name: str,
    playbook: Playbook | None = None,
    *,
    was: Options | None = None,
) -> str:
    """The reason, or nothing if it may have one."""
    is_off = name in ("think", "recall", "scout_steps", "aids") and not getattr(options, name)
    if is_off and was is None and not (name == "recall" and kind == "village"):
        return ""
    player = _Player(played_as(kind), kind_named(kind), options, playbook, was)
    reason: str = getattr(player, name, "")
    return reason


@dataclass(frozen=True)
class _Player:
    """Each public property says why the option of its name does nothing."""

    _name: str
    _kind: Kind
    _options: Options
    _playbook: Playbook | None
    _was: Options | None

    @property
    def _is_own(self) -> bool:
        return self._options.agent == _USUAL.agent

    @property
    def _is_package(self) -> bool:
        return self._options.agent not in self._kind.agents

    @property
    def _code_leads(self) -> bool:
        """So that the model never sees a whole prompt."""
        return (
            self._name in ("adventure", "starcraft") and self._is_own and self._options.lead == AUTO
        )

    def _lacks(self, what: str) -> str:
        return "" if self._is_own else f"the {self._options.agent} agent {what}"

    @property
    def temperature(self) -> str:
        return _NO_MODEL * (self._options.model == NO_MODEL)

    think = context = temperature

    @property
    def playbook(self) -> str:
        return self._lacks("follows no playbook")

    @property
    def lead(self) -> str:
        if not self._kind.has_lead:
            return "a village has no choice of who leads"
        is_true = self._options.lead == AUTO and self._was is None
        return self._lacks("has no choice of who leads") or self.temperature * (not is_true)

    @property
    def variables(self) -> str:
        book = self._playbook
        is_unasked = self._kind.takes_orders and (self._code_leads or self.temperature)
        if book and is_unasked and not any(n.node.set for n in tree.nodes(book, *book.states)):
            return self.playbook or "code leads, and the playbook's tree sets no variable"
        return self.playbook

    @property
    def recall(self) -> str:
        if self._name == "village":
            return "villagers always recall"
        unled = "only a model that leads is reminded: add --lead model" * self._code_leads
        return self._lacks("is reminded of nothing") or self.temperature or unled

    @property
    def embedder(self) -> str:
        if self._name == "village":
            return ""
        return self.recall or "nothing is recalled: add --recall" * (not self._options.recall)

    @property
    def aids(self) -> str:
        if not self._kind.aids:
            return "this game has no aids"
        switched = {*self._options.aids} ^ {*(self._was.aids if self._was else ())}
        unused = sorted(switched - {"state"})
        return self._lacks(f"does not use the {unused[0]} aid") if unused else ""

    @property
    def scout_steps(self) -> str:
        if "scout" not in self._kind.aids:
            return "this game has no scout"
        is_off = "scout" not in self._options.aids
        return self._lacks("has no scout") or "the scout is off: add it to --aids" * is_off

    @property
    def death(self) -> str:
        return "nobody dies in this game" * (not self._kind.takes_orders)

    @property
    def hint(self) -> str:
        """With no model, code still follows a note that is a list of commands."""
        is_followed = self._is_package or (self._is_own and self._kind.has_lead)
        return f"{_NO_MODEL} to read it" * bool(self.temperature and not is_followed)

    @property
    def brief(self) -> str:
        return self.playbook

    @property
    def memory(self) -> str:
        is_blind = self._options.agent in _MEMORYLESS
        return self._lacks("does not read the memory") if is_blind else self.hint
