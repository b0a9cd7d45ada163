"""Reading a playbook."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from kibitz.agents.playbook.checking import faults
from kibitz.agents.playbook.format import COMPOSITES, Playbook
from kibitz.agents.yamlfile import YamlFile
from kibitz.saves.textfile import read_text

MAX_BYTES = 64 * 1024


def read_playbook(path: Path) -> str:
    return read_text(path, "playbook", MAX_BYTES)


@lru_cache(maxsize=32)
def parse_playbook(text: str, origin: str, game: str | None = None) -> Playbook:
    file = YamlFile(text, origin, "playbook", "name, start and states")
    playbook = file.validated(Playbook, _explain)
    file.check(faults(playbook, game))
    return playbook


def _explain(fault: Mapping[str, Any]) -> str:
    key = fault["loc"][-1]
    if key == "[key]":
        return f"{fault['loc'][-2]!r} is not a name: use up to 30 letters, digits, spaces, - and _."
    if fault["type"] == "list_type" and key in COMPOSITES:
        return f"{key} needs a list of nodes, each beginning with a dash."
    return ""
