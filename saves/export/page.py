"""One HTML page that needs nothing else. Its data is JSON, which the script shows only as text."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any

import yaml

from kibitz.core.plaintext import plain, straighten
from kibitz.saves.branches import Branch
from kibitz.saves.memory.text import diff
from kibitz.saves.report import chooser_of, turn_object
from kibitz.saves.save import Save
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Turn

_HERE = Path(__file__).parent


def _states(playbook: str) -> list[str]:
    for text in (straighten(playbook), playbook):
        try:
            return [str(name) for name in yaml.load(text, yaml.BaseLoader)["states"]]
        except yaml.YAMLError:
            continue
    return []


def _data(save: Save, branch: Branch) -> dict[str, Any]:
    timeline = save.timeline
    turns, memories = [], {}
    before: Turn | None = None
    for turn in timeline.turns(branch):
        shown = turn_object(turn) | {
            "chooser": chooser_of(turn.by, turn.chosen_by),
            "memory": turn.memory,
            "bookmark": timeline.marks.bookmark(turn),
        }
        shown["remarks"] = [{"kind": each.kind, "text": each.words} for each in turn.remarks]
        shown["thinking"] = plain(timeline.calls.thoughts(turn.branch, turn.number))
        if before is None or any(each.kind in ("playbook", "options") for each in turn.remarks):
            state = timeline.restore_points.state(turn.id).tree
            shown["model"] = state["options"]["model"]
            shown["states"] = _states(save.store.text(state["playbook"])) if turn.tactic else []
        if before is None or turn.memory != before.memory:
            memory = save.versions.get(turn.memory).memory
            memories[turn.memory] = memory.markdown()
            shown["changes"] = (
                diff(save.versions.get(before.memory).memory, memory) if before else []
            )
        turns.append(shown)
        before = turn
    game = save.about("game")
    return {
        "title": game["title"],
        "release": game["release"],
        "max_score": game["max_score"],
        "branch": branch.name,
        "aids": Totals.of(timeline.state(branch)).aids,
        "turns": turns,
        "memories": memories,
    }


def html(save: Save, branch: Branch) -> str:
    parts = {name: (_HERE / f"page.{name}").read_text(encoding="utf-8") for name in ("css", "js")}
    parts["hash"] = base64.b64encode(hashlib.sha256(parts["js"].encode()).digest()).decode()
    # With no `<` in it, the data cannot close its element or open another.
    parts["data"] = json.dumps(_data(save, branch), separators=(",", ":")).replace("<", "\\u003c")
    page = (_HERE / "page.html").read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], page)
