"""The export formats. In each, what a game, a model or a person wrote stays text."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, plain
from kibitz.saves.branches import Branch
from kibitz.saves.export.page import html
from kibitz.saves.report import chooser_of, score_with_aids, turn_object
from kibitz.saves.save import Save
from kibitz.saves.textfile import check_target, write_out
from kibitz.saves.totals import Totals


def jsonl(save: Save, branch: Branch) -> str:
    return "".join(json.dumps(turn_object(turn)) + "\n" for turn in save.timeline.turns(branch, 1))


def _inline(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>&|~#!$]|(?<=\w):(?=//)", r"\\\g<0>", one_line(str(text)))


def _block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", plain(text)))])
    return f"{fence}text\n{plain(text).rstrip()}\n{fence}"


def _paragraphs(save: Save, branch: Branch) -> Iterator[str]:
    game, head = save.about("game"), save.timeline.turn(branch, branch.head)
    state = save.timeline.state(branch)
    options = state.tree["options"]
    score = score_with_aids(head.score, game["max_score"], Totals.of(state).aids)
    yield f"# {_inline(game['title'])}"
    yield _inline(
        f"Save {save.name}, branch {branch.name}: {branch.head} turns, score {score}. "
        f"Model {options['model'] or 'none'}, agent {options['agent']}. "
        f"{game['release']}."
    )
    for turn in save.timeline.turns(branch):
        if turn.number:
            yield f"## {turn.number}. {_inline(turn.action)}"
            facts = [
                f"By {chooser_of(turn.by, turn.chosen_by)}",
                turn.tactic,
                f"score {turn.score}",
                turn.outcome,
            ]
            yield _inline(" · ".join(filter(None, facts)))
            notes = [f"{remark.kind.capitalize()}: {remark.words}" for remark in turn.remarks]
            notes += [f"Tactic: {t.source} → {t.target} ({t.by})" for t in turn.transitions]
            notes += [f"Reasoning: {turn.reasoning}"] if turn.reasoning else []
            if notes:
                yield "\n".join(f"- {_inline(note)}" for note in notes)
        yield _block(turn.text)
    yield "## Memory at the end"
    yield _block(save.versions.get(branch.memory).memory.markdown())


def markdown(save: Save, branch: Branch) -> str:
    return "\n\n".join(_paragraphs(save, branch)) + "\n"


FORMATS: dict[str, Callable[[Save, Branch], str]] = {"html": html, "md": markdown, "jsonl": jsonl}


def export(save: Save, branch: Branch, form: str) -> str:
    with save.store.decoding():
        return FORMATS[form](save, branch)


def export_to(path: Path, save: Save, branch: Branch, form: str, to_replace: str) -> None:
    if path.resolve() in map(Path.resolve, (save.path, save.memory_path, save.playbook_path)):
        raise BadInput("Cannot export there", f"{path} is part of the save.")
    check_target(path, to_replace)
    write_out(path, export(save, branch, form).encode())
