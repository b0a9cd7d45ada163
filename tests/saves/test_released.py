"""What a released Kibitz stored still opens. Each folder in `released` is a KIBITZ_HOME.

A folder is never rewritten. A new format gets a new one.
"""

import json
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def format_1(home):
    shutil.copytree(RELEASED / "format-1", home, dirs_exist_ok=True)


@pytest.mark.usefixtures("format_1")
class TestFormat1:
    def test_its_branches_read_and_replay(self, cli):
        branches = cli("branches", "format-1", "--json").objects
        assert [(b["branch"], b["turns"], b["score"]) for b in branches] == [
            ("main", 19, 9),
            ("drowned", 8, 0),
        ]
        last = cli("show", "format-1", "--branch", "main", "--json").objects[-1]
        assert (last["action"], last["remarks"][0]["text"]) == ("up", "Try the tower.")
        for name in ("main", "drowned"):
            assert cli("verify", "format-1", "--branch", name, "--json").objects[0]["same"]

    def test_the_agent_plays_on_with_its_history_and_memory(self, cli, ollama):
        ran = cli("resume", "format-1", "--branch", "main", "--json", "--turns", 2)
        assert (ran.status, ran.summary["turns"], ran.summary["human_turns"]) == (0, 21, 12)
        prompt = json.dumps(ollama.requests[0]["messages"])
        assert "Keep the lantern lit." in prompt
        assert "Try the tower." in prompt

    def test_any_turn_can_be_played_on_from(self, cli):
        for turn in (0, 5, 15):
            assert cli("fork", "format-1", "--branch", "main", "--at", turn).status == 0
            ran = cli("resume", "format-1", "--json", "--model", "none", "--turns", 3)
            assert ran.summary["turns"] == turn + 3

    def test_a_new_game_starts_with_the_games_memory(self, cli, ollama):
        cli("play", "--json", "--model", "fake", "--lead", "model", "--turns", 1)
        assert "Keep the lantern lit." in json.dumps(ollama.requests[0]["messages"])


@pytest.mark.parametrize(("name", "turns"), [("match", 12), ("design", 3), ("mill", 30)])
def test_a_match_a_design_and_a_village_replay_and_play_on(cli, home, name, turns):
    shutil.copytree(RELEASED / "format-1-kinds", home, dirs_exist_ok=True)
    assert cli("branches", name, "--json").objects[0]["turns"] == turns
    assert cli("verify", name, "--json").objects[0]["same"]
    assert cli("fork", name, "--at", 1).status == 0
    ran = cli("resume", name, "--json", "--turns", 1)
    assert (ran.status, ran.summary["turns"]) == (0, 2)
