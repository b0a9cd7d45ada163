"""A person's changes to a mind: to its episodes, facts, skills and intentions."""

from msgspec.structs import replace

from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.intention import Intention, Origin, Status
from kibitz.agents.memory.mind import (
    EPISODES,
    FACTS,
    INTENTIONS,
    MINDS,
    SKILLS,
    Mind,
    Skill,
    mind_in,
)
from kibitz.agents.memory.skills import MOST_STEPS
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, straighten
from kibitz.saves.state import State

ADD, EDIT, PIN, DELETE = "add", "edit", "pin", "delete"
LONGEST = 1000


def _atom(text: str) -> Atom:
    try:
        return parse_atom(text)
    except ValueError as error:
        raise BadInput("That is not a fact", str(error)) from None


def _skill(text: str) -> tuple[str, list[str]]:
    task, _, rest = text.partition(":")
    steps = [step.strip() for step in rest.split(";") if step.strip()]
    if not task.strip() or not 0 < len(steps) <= 2 * MOST_STEPS:
        raise BadInput("That is not a skill", "Write it as: get ore: go cave; make ore")
    return task.strip(), steps


def checked(part: str, text: str) -> str:
    text = one_line(straighten(text))
    if not 0 < len(text) <= LONGEST:
        raise BadInput("Cannot keep that", f"It must have from 1 to {LONGEST:,} characters.")
    if part in (FACTS, SKILLS):
        (_atom if part == FACTS else _skill)(text)
    return text


def amend(state: State, change: Amendment, turn: int) -> str:
    """Returns what was done, in words."""
    part, key = change.part, change.key
    if change.mind not in state.tree.get(MINDS, {}) or part not in (
        EPISODES,
        FACTS,
        SKILLS,
        INTENTIONS,
    ):
        raise BadInput("No such memory", f"There is no mind {change.mind} with {part}.")
    mind = mind_in(state, change.mind)
    if part == INTENTIONS:
        return _amend_intentions(mind, change)
    entries = mind.skills if part == SKILLS else mind.records(part)
    if change.verb != ADD and key not in entries:
        raise BadInput("No such memory", "It is not there at the present turn.")
    if change.verb in (ADD, EDIT):
        _write(mind, change, checked(part, change.text), turn)
        done = "added to" if change.verb == ADD else "edited one of"
    elif change.verb == DELETE:
        del entries[key]
        done = "deleted one of"
    elif part == SKILLS:
        raise BadInput("Nothing to pin", "Skills are not forgotten.")
    else:
        old = mind.records(part)[key]
        mind.records(part)[key] = replace(old, pinned=not old.pinned)
        done = "unpinned one of" if old.pinned else "pinned one of"
    mind.amendments += 1
    if part == FACTS and change.verb != PIN:  # It draws them again when it next acts.
        mind.inferred = {}
    return f"You {done} the {part} of {mind.title}."


def _amend_intentions(mind: Mind, change: Amendment) -> str:
    """What is typed is read later, as a note is. It replaces the one that was edited."""
    old = mind.intentions.get(change.key)
    if change.verb == PIN:
        raise BadInput("Nothing to pin", "Intentions do not fade.")
    if change.verb != ADD and not (old and (old.is_open or change.verb == EDIT)):
        raise BadInput("Nothing to cancel", "That intention is not open at the present turn.")
    if change.verb in (ADD, EDIT):
        text = checked(INTENTIONS, change.text)
        mind.add_intention(Intention(text, Origin.TYPED, old.to if old else ""))
    if old and old.is_open:
        old.status, old.why = Status.CANCELLED, "You replaced it." * (change.verb == EDIT)
    mind.amendments += 1
    done = {ADD: "added to", EDIT: "edited one of"}.get(change.verb, "cancelled one of")
    return f"You {done} the intentions of {mind.title}."


def _write(mind: Mind, change: Amendment, text: str, turn: int) -> None:
    part, key, is_new = change.part, change.key, change.verb == ADD
    if part == SKILLS:
        skill = Skill(*_skill(text), by="you", turn=turn, uses=0)
        if is_new:
            mind.add_skill(skill)
        else:
            mind.skills[key] = skill
        return
    old = Record(text, mind.now, 0.8, [turn]) if is_new else mind.records(part)[key]
    new = replace(old, text=text, retrieved=mind.now, lost=0, topic="")
    if part == FACTS:
        atom = _atom(text)
        if not is_new:
            del mind.facts[key]
        mind.facts[str(atom)] = replace(new, text=atom.in_words(*mind.shared.wording))
    elif is_new:
        mind.written.append(mind.add_episode(new))
    else:
        mind.episodes[key] = new
