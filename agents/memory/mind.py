"""What lies behind memory.md: one agent's episodes, facts, skills and working memory.

It is all in the agent's state, so it rewinds and branches with the timeline.
"""

from msgspec import field
from msgspec.structs import replace

from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.forgetting import Record, blurred
from kibitz.agents.memory.intention import Intention
from kibitz.saves.state import Model, State

MINDS, EPISODES, FACTS, SKILLS = "minds", "episodes", "facts", "skills"
INTENTIONS = "intentions"
AGENT = "agent"
"""The name of the mind in a game that has one player."""
_REFLECT_AT = 10
_ONE_VALUE = ("at",)
"""Of these predicates, a new fact replaces the old one about the same subject."""


class Note(Model, frozen=True):  # type: ignore[misc]
    """Something just noticed, in working memory."""

    record: Record = field(name="trace")
    facts: dict[str, str] = {}
    """What can be read off it, each with its words."""
    stored: bool = False
    """It has been reflected on, and stays only to keep the thread."""


class Skill(Model):
    task: str
    steps: list[str]
    by: str
    turn: int
    uses: int


class Names(Model):
    """Those that a fading memory loses."""

    people: list[str] = []
    places: list[str] = []


class SharedState(Model):
    """What all the minds of a game have in common."""

    clock: float = 0.0
    """In game hours."""
    names: Names = field(default_factory=Names, name="cast")
    wording: tuple[dict[str, str], ...] = ()
    """The arguments of `Atom.in_words`."""


class _NotStored:
    """Set by `mind_in`. Declared on a model, these would be fields."""

    name: str
    state: State
    shared: SharedState


class Mind(Model, _NotStored, dict=True):
    title: str = "The agent"
    rate: float = 0.3
    """How fast it forgets: ψ."""

    notes: list[Note] = []
    slots: dict[str, str] = {}
    """What the decision units have written. With the notes, it is the working memory."""

    episodes: dict[str, Record] = {}
    last_episode: int = field(default=0, name="kept")
    """Episodes and skills are numbered from 1, and no number is used twice."""
    written: list[str] = []
    """The keys of the episodes that a person has written."""
    heard_by: dict[str, list[str]] = {}
    """Who has heard each topic, as far as it knows."""

    facts: dict[str, Record] = {}
    inferred: dict[str, str] = {}
    """What last followed from the world's rules, each with its words."""
    rules_failed_at: float = field(default=-99.0, name="rules_failed")

    skills: dict[str, Skill] = {}
    last_skill: int = field(default=0, name="learned")
    splits: dict[str, list[str]] = {}
    """Tasks, with their subtasks."""

    intentions: dict[str, Intention] = {}
    last_intention: int = 0

    why_recalled: dict[str, str] = field(default_factory=dict, name="why")
    """By part and key, as in "episodes 7"."""
    amendments: int = field(default=0, name="amended")

    memory: str | None = None
    playbook: str | None = None
    """These two are the texts of a character's own files."""

    @property
    def now(self) -> float:
        return self.shared.clock

    @property
    def files(self) -> dict[str, str]:
        texts = {"memory": self.memory, "playbook": self.playbook}
        return {name: text for name, text in texts.items() if text is not None}

    @property
    def fresh_notes(self) -> list[Note]:
        return [note for note in self.notes if not note.stored]

    @property
    def wants_reflection(self) -> bool:
        return len(self.fresh_notes) >= _REFLECT_AT

    def records(self, part: str) -> dict[str, Record]:
        return self.facts if part == FACTS else self.episodes

    def remembers(self, record: Record) -> bool:
        return record.is_in_reach(self.now, self.rate)

    def in_reach(self, part: str) -> dict[str, Record]:
        return {key: each for key, each in self.records(part).items() if self.remembers(each)}

    def add_episode(self, episode: Record) -> str:
        self.last_episode += 1
        self.episodes[key := str(self.last_episode)] = episode
        return key

    def add_skill(self, skill: Skill) -> None:
        self.last_skill += 1
        self.skills[str(self.last_skill)] = skill

    def add_intention(self, intention: Intention) -> None:
        self.last_intention += 1
        self.intentions[str(self.last_intention)] = intention

    def believe(self, atom: Atom, fact: Record) -> None:
        """To learn again what it knows is to retrieve it."""
        if old := self.facts.get(str(atom)):
            sources = [*old.sources, *fact.sources][-5:]
            fact = replace(old, retrieved=fact.time, lost=0, sources=sources)
        elif atom.name in _ONE_VALUE:
            start = f"{atom.name}({atom.arguments[0]},"
            for key, other in list(self.facts.items()):
                if key.startswith(start) and not other.pinned:
                    del self.facts[key]
        self.facts[str(atom)] = fact

    def beliefs(self) -> list[Atom]:
        """For logic. A fact that has lost a detail is no longer one to reason from."""
        now, rate = self.now, self.rate
        return [parse_atom(key) for key, f in self.facts.items() if not f.details_lost(now, rate)]

    def strengthen(self, part: str, key: str) -> None:
        """Count a retrieval."""
        old = self.records(part)[key]
        if not old.pinned and old.retrieved != self.now:
            self.records(part)[key] = replace(
                old, retrieved=self.now, retrievals=old.retrievals + 1, lost=self.details_lost(old)
            )

    def details_lost(self, record: Record) -> int:
        return record.details_lost(self.now, self.rate)

    def blurred(self, record: Record, text: str) -> str:
        names = self.shared.names
        others = (name for name in names.people if name.lower() != self.title.lower())
        return blurred(text, self.details_lost(record), others, names.places)

    def as_remembered(self, record: Record) -> str:
        said = self.blurred(record, record.in_full)
        return f"{record.when}: {said}" if record.when else said


def mind_in(state: State, name: str = AGENT) -> Mind:
    mind = state.model(Mind, MINDS, name)
    mind.name, mind.state, mind.shared = name, state, state.model(SharedState)
    return mind


def minds_in(state: State) -> list[Mind]:
    """Those that have been stored. It is asked often, so it does not look for changes."""
    return [mind_in(state, name) for name in state.get((MINDS,), {})]
