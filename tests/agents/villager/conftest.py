from dataclasses import replace

import pytest

from kibitz.agents.villager.world_file import WORLDS
from kibitz.app.villages import village_spec
from tests.driving import new_game


@pytest.fixture
def mill(home, tmp_path):
    """Or another shipped world, with some of its text swapped."""

    def request(*swaps, model="fake", world="mill"):
        text = WORLDS[world].read_text()
        for old, new in swaps:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "w.yaml").write_text(text)
        return replace(new_game(home, model=model), spec=village_spec(str(tmp_path / "w.yaml"), 1))

    return request
