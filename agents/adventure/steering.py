"""Choices beyond one command: those that need no thought, and those that are offered."""

from collections.abc import Sequence
from random import Random

from kibitz.agents.adventure import control, reading
from kibitz.agents.adventure.atlas import spoken
from kibitz.agents.adventure.errands import walk_to
from kibitz.agents.adventure.menu import Option
from kibitz.agents.adventure.planning import STALL, destination
from kibitz.agents.adventure.prospects import Prospect
from kibitz.agents.adventure.urges import URGENT
from kibitz.agents.adventure.wits import Wits
from kibitz.agents.playbook.format import Tactic
from kibitz.agents.protocol import CONTROL, RULE, SCOUT, SKILL, Back, Decision
from kibitz.games.adventure.game import RESTART
from kibitz.games.protocol import Action

_STICKING = 1.3
"""How much better another room must be, for the control to leave this one."""
_MOST_OFFERS = 3


class Steering:
    def __init__(self, wits: Wits) -> None:
        self._wits = wits
        self._scene = wits.scene

    def errand(self) -> Decision | None:
        """The next turn of the errand that is under way."""
        errands = self._wits.errands
        errand = errands.now
        command = errands.next_command(errand) if errand else None
        if errand is None or command is None:
            return None
        return Decision((Action(command),), errand["by"], errand["why"])

    def way_out(self, number: int) -> Prospect | None:
        """After a death, a loss or a try that found nothing."""
        scene, archive = self._scene, self._wits.archive
        found = archive and (archive.undoing(number - 1) or archive.next_try())
        if found:
            return _going_back(*found)
        if scene.get("revived") and self._wits.prospects.may_restart:
            return Prospect(RESTART.text, URGENT, "After a death, a new life loses less.")
        return None

    def after_the_end(self, number: int) -> Decision:
        archive = self._wits.archive
        if found := archive and archive.undoing(number - 1):
            return Decision((), RULE, found[1], back=found[0])
        return Decision((RESTART,), RULE, "The story is over, so it starts again.")

    def take(self, prospect: Prospect, by: str, why: str = "") -> Decision | None:
        """None if it turns out to have no first step."""
        why = why or prospect.why
        if prospect.back:
            return Decision((), by, why, back=prospect.back)
        if prospect.errand is None:
            return Decision((Action(prospect.label),), by, why)
        command = self._wits.errands.next_command(prospect.errand)
        if command is None:
            return None
        if by == CONTROL and prospect.errand["by"] in (SKILL, SCOUT):
            by = prospect.errand["by"]
        return Decision((Action(command),), by, why, errand=prospect.errand)

    def walk(self, command: str) -> Prospect | None:
        """What "go to the kitchen" means, if that is a room to which a way is known."""
        scene, rooms = self._scene, destination(self._scene, command)
        ways = self._wits.walker.graph().ways_from(scene.room) if rooms else {}
        for room, way in ways.items():
            if room in rooms and way.turns:
                errand = walk_to(scene, room)
                return Prospect(f"go to {spoken(scene.atlas.label(room))}", 0, "", errand)
        return None

    def offers(self, number: int, best_here: float) -> list[Prospect]:
        """For a model's menu. With lesser walks on it, a small model paces between two rooms."""
        scene = self._scene
        found = [*filter(None, [self.way_out(number)]), *self._wits.prospects.all()]
        stalled = scene.get("stale", 0) >= STALL
        wanted = [
            each
            for each in found
            if each.worth >= best_here
            and (each.errand or each.worth > (best_here if stalled else URGENT / 2))
            and self._breaks_new_ground(each)
        ]
        return wanted[:_MOST_OFFERS]

    def _breaks_new_ground(self, prospect: Prospect) -> bool:
        """It has a first step, and that is not one of a cycle's."""
        decision, rut = self.take(prospect, CONTROL), self._scene.ruts.now
        return bool(decision and not (rut and decision.action in rut.shunned))

    def control(
        self,
        number: int,
        options: Sequence[Option],
        tactic: Tactic,
        dice: Random,
        by: str,
        rejected: Sequence[str],
    ) -> Decision:
        may = tactic.may or reading.ACTIONS
        option = control.choose(
            [o for o in options if o.kind in may] or options, tactic.prefer, dice
        )
        found = [*filter(None, [self.way_out(number)])] if by == CONTROL else []
        if option.worth < URGENT and "move" in may and not found:
            to_beat = option.worth * _STICKING
            found = [each for each in self._wits.prospects.all(to_beat) if each.worth > to_beat]
        for prospect in found:
            if by != CONTROL and prospect.errand is None:
                continue  # A model's slip must not cost it the game in hand.
            decision = self.take(prospect, by)
            if decision and decision.action not in rejected:
                return decision
        return Decision((Action(option.command),), by, option.why)


def _going_back(back: Back, why: str) -> Prospect:
    return Prospect(f"go back to turn {back.number}", URGENT, why, back=back)
