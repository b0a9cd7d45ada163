"""A person's changes to a mind: to its episodes, facts and skills."""

from msgspec.structs import replace

from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.forgetting import Trace
from kibitz.agents.memory.mind import EPISODES, FACTS, MINDS, SKILLS, WORDING, Mind
from kibitz.agents.memory.procedures import MOST_STEPS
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
    if part != EPISODES:
        (_atom if part == FACTS else _skill)(text)
    return text


def amend(state: State, change: Amendment, turn: int) -> str:
    """Returns what was done, in words."""
    mind, part, key = Mind(state, change.mind), change.part, change.key
    if change.mind not in state.get((MINDS,), {}) or part not in (EPISODES, FACTS, SKILLS):
        raise BadInput("No such memory", f"There is no mind {change.mind} with {part}.")
    if change.verb != ADD and key not in mind.part(part):
        raise BadInput("No such memory", "It is not there at the present turn.")
    if change.verb in (ADD, EDIT):
        _write(mind, change, checked(part, change.text), turn)
    elif change.verb == DELETE:
        state.delete(mind.at(part, key))
    elif part == SKILLS:
        raise BadInput("Nothing to pin", "Skills are not forgotten.")
    else:
        old = mind.trace(part, key)
        mind.put(part, key, replace(old, pinned=not old.pinned))
    state.add(mind.at("amended"))
    if part == FACTS and change.verb != PIN:  # It draws them again when it next acts.
        state.delete(mind.at("inferred"))
    verb = {ADD: "added to", EDIT: "edited one of", DELETE: "deleted one of"}.get(change.verb)
    pinning = "pinned one of" if mind.part(part).get(key, {}).get("pinned") else "unpinned one of"
    return f"You {verb or pinning} the {part} of {mind.title}."


def _write(mind: Mind, change: Amendment, text: str, turn: int) -> None:
    part, key, is_new = change.part, change.key, change.verb == ADD
    if part == SKILLS:
        mind.state.add(mind.at("learned"), is_new)
        task, steps = _skill(text)
        skill = {"task": task, "steps": steps, "by": "you", "turn": turn, "uses": 0}
        mind.state.set(mind.at(SKILLS, str(mind.get("learned")) if is_new else key), skill)
        return
    old = Trace(text, mind.now, 0.8, [turn]) if is_new else mind.trace(part, key)
    new = replace(old, text=text, retrieved=mind.now, lost=0, topic="")
    if part == FACTS:
        atom = _atom(text)
        if not is_new:
            mind.state.delete(mind.at(FACTS, key))
        mind.put(FACTS, str(atom), replace(new, text=atom.in_words(*mind.state.get(WORDING, ()))))
    elif is_new:
        mind.keep(new)
    else:
        mind.put(EPISODES, key, new)
