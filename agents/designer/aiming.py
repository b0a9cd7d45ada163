"""The turn in which the brief, a hint or a note in the memory is read into targets."""

from collections.abc import Sequence

import msgspec

from kibitz.agents.designer.briefs.reading import read_by_rule, read_with, usual_part
from kibitz.agents.designer.briefs.wishes import Setting
from kibitz.agents.designer.edit_log import LESSONS
from kibitz.agents.orders.notes import persons_notes
from kibitz.agents.protocol import CONTROL, MODEL, RULE, Decision, Runtime
from kibitz.core.plaintext import one_line
from kibitz.games.levels.game import AIM
from kibitz.games.levels.readings import BRIEF, HINT, NOTE, Part, Reading, targets_of
from kibitz.games.levels.requirements import LONGEST_BRIEF
from kibitz.games.levels.state import DesignState
from kibitz.games.levels.targets import Targets, targets_in_words
from kibitz.games.protocol import Action

FAULT = "fault"
"""An argument of the action: why play should rest before a step is spent."""
_MOST_NOTES = 10


async def aim(
    runtime: Runtime, design: DesignState, hints: Sequence[str], *, from_scratch: bool
) -> Decision | None:
    """None if all has been read. `hints` are the new ones."""
    notebook, options, old = runtime.notebook, runtime.options, design.readings
    notes = persons_notes(notebook.memory, notebook.agents_lines)
    # A memory file that was copied has lost the record of who wrote each line.
    notes = [text for text in notes if not text.startswith(LESSONS)][:_MOST_NOTES]
    wanted = [(text, NOTE) for text in notes]
    wanted += [(design.requirements.brief, BRIEF)] * bool(design.requirements.brief)
    wanted += [(each.text, HINT) for each in old if each.source == HINT]

    def stands(each: Reading) -> bool:
        """A model gets its try at what was read with none."""
        is_stale = options.has_model and not each.reader and each.unscored
        return (each.text, each.source) in wanted and not is_stale and each.text not in hints

    readings = [each for each in old if stands(each)]
    known = [(each.text, each.source) for each in readings]
    unread = [*dict.fromkeys(p for p in (*wanted, *((t, HINT) for t in hints)) if p not in known)]
    if not unread and readings == old:
        return None
    for text, source in unread:
        own = {} if source == HINT else design.own_targets
        parts = [_beside(part, own) for part in await _read(runtime, design, text, own)]
        if source == BRIEF and from_scratch and not design.step and not design.requirements.targets:
            earlier = [part for each in readings for part in each.parts]
            parts += usual_part([*earlier, *parts], _setting(design))
        readings.append(Reading(text, source, parts, options.model * options.has_model))
    return _decision(readings, readings[len(known) :], has_model=options.has_model)


def _setting(design: DesignState) -> Setting:
    grid = design.draft.grid
    now = design.draft.metrics if design.draft.valid else {}
    return Setting(design.requirements.rules, grid.width, grid.height, now)


def _beside(part: Part, own: Targets) -> Part:
    """A target that the person has typed stands."""
    if not (
        typed := {n: own[n] for n, target in part.targets.items() if own.get(n, target) != target}
    ):
        return part
    targets = {name: target for name, target in part.targets.items() if name not in typed}
    problem = f"your own target, {targets_in_words(typed)}, stands"
    return msgspec.structs.replace(part, targets=targets, problem=problem, is_aside=True)


async def _read(runtime: Runtime, design: DesignState, text: str, others: Targets) -> list[Part]:
    if len(text) > LONGEST_BRIEF:
        return [Part(one_line(text, 60), problem=f"it has more than {LONGEST_BRIEF} characters")]
    if runtime.options.has_model:
        return await read_with(runtime.model, text, _setting(design), others)
    return read_by_rule(text, _setting(design), others)


def _decision(readings: list[Reading], new: list[Reading], *, has_model: bool) -> Decision:
    parts = [part for each in new for part in each.parts]
    faults = [p for each in new if each.source != NOTE for p in each.parts if p.is_fault]
    read = targets_in_words(targets_of(parts))
    args = {"readings": msgspec.to_builtins(readings)}
    if faults:
        args[FAULT] = f'"{faults[0].text}": {faults[0].problem}'
    by = MODEL if any(part.by_model and part.targets for part in parts) else RULE
    action = Action(f"{AIM} {read}".strip(), AIM, args)
    return Decision((action,), by if has_model else CONTROL, "Read the words into targets.")
