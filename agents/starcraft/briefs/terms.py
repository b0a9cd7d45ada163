"""What a brief can say, one thing at a time. Each term's words can be read back with no model."""

from kibitz.agents.starcraft.facts import PRODUCERS
from kibitz.games.starcraft.names import UPGRADES, plural
from kibitz.saves.state import Model

MAKE, ONLY, CAP, BASES, ATTACK, HOLD, RETREAT = (
    *("make", "only", "cap", "bases"),
    *("attack", "hold", "retreat"),
)
SUPPLY, ARMY, MINUTES = "supply", "army supply", "minutes"
NOW, OUTNUMBERED, AHEAD, AIR = STATES = ("now", "outnumbered", "ahead", "they go air")
WANTED_OFTEN = (*PRODUCERS, "assimilator", "photon cannon", "shield battery")


class When(Model, frozen=True):  # type: ignore[misc]
    of: str
    """One of the seven above, or a unit or a building to count."""
    number: float = 0

    @property
    def words(self) -> str:
        if self.of in STATES:
            return self.of if self.of == NOW else f"when {self.of}"
        is_measure = self.of in (SUPPLY, ARMY, MINUTES)
        return f"{self.number:g} {self.of if is_measure else _named(self.of, self.number)}"


class Term(Model, frozen=True):  # type: ignore[misc]
    verb: str
    """`HOLD` is not to attack. With no `when` that is for good, and `RETREAT` is then never to.
    `BASES` is to have exactly so many, of bases or of a building that trains."""
    what: str = ""
    count: int | None = None
    when: When | None = None
    """A cap lasts until then, and all else begins then."""
    needs: tuple[str, ...] = ()
    """The buildings that it takes, the first to be built first."""
    maker: str = ""
    is_more: bool = False
    """Until it is fitted to the match, its count is on top of what there is."""
    is_done: bool = False
    """Of an attack that is made only once."""

    @property
    def is_single_attack(self) -> bool:
        """The supply and the odds come round again. A time or a set of units is for one attack."""
        return self.verb == ATTACK and bool(self.when and self.when.of not in (SUPPLY, ARMY, AHEAD))

    @property
    def words(self) -> str:
        when, count = self.when, self.count
        is_figure = when and when.of not in STATES
        lead = {CAP: "until", HOLD: "before", RETREAT: "below"}.get(self.verb, "at")
        tail = "" if when is None else f" {lead} {when.words}" if is_figure else f" {when.words}"
        name = _named(self.what, 2 if count is None else count)
        if self.verb == MAKE and self.what == "nexus":
            return f"expand{f' to {count} {name}' * bool(count)}{tail}"
        if self.verb == MAKE:
            verb = "research" if self.what in UPGRADES else "make"
            return f"{verb} {name if count is None else f'{count} {name}'}{tail}"
        if self.verb == CAP:
            return f"at most {count} {name}{tail}" if count else f"no {name}{tail}"
        return {
            ONLY: f"only {name}",
            BASES: f"hold {count} {name}{tail}",
            ATTACK: f"attack{f' the {self.what}' * bool(self.what)}{tail}",
            HOLD: f"never attack{tail}",
            RETREAT: f"retreat{tail}" if when else "never retreat",
        }[self.verb]


def _named(what: str, count: float) -> str:
    name = "base" if what == "nexus" else what
    return name if count == 1 or what in UPGRADES or what.endswith("templar") else plural(name)
