import re
import sys
from dataclasses import replace

import pytest

from kibitz.agents import kinds
from kibitz.agents.villager.world_file import WORLDS
from kibitz.app.designs import design_spec
from kibitz.app.villages import village_spec
from kibitz.games import registry
from kibitz.games.protocol import GameSpec
from tests.driving import ROOT, new_game

PAGE = (ROOT / "docs/loop.md").read_text()


@pytest.fixture
def game_of(home, tmp_path, monkeypatch):
    """A new game of any kind. `nim` is the manual's example, and `any` is that with no agent."""
    (tmp_path / "nim.yaml").write_text(re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1])
    (tmp_path / "nim.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "nim", raising=False)
    monkeypatch.setitem(kinds.KINDS, "nim", "nim")
    for name in ("nim", "any"):
        monkeypatch.setitem(registry.KINDS, name, "nim:Nim")
    specs = {
        "adventure": lambda: GameSpec("adventure", "tidewater", 1),
        "starcraft": lambda: GameSpec("starcraft", "arena", 1, options={"level": 1}),
        "levels": lambda: design_spec({"domain": "binary", "targets": ["path=40"]}, 1),
        "village": lambda: village_spec(str(WORLDS["mill"]), 1),
        "any": lambda: GameSpec("any", "nim", 1),
        "nim": lambda: GameSpec("nim", "nim", 1),
    }
    yield lambda kind, **options: replace(new_game(home, **options), spec=specs[kind]())
    sys.modules.pop("nim", None)
