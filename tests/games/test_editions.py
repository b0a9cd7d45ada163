"""A released edition's answers never change, or saves made with it would not verify.

To change what the arena or a design tool does, raise `EDITION` and keep the old way for the old.
"""

import asyncio
import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from kibitz.agents.runner import commands, events
from kibitz.games.protocol import EDITION, Action, GameSpec, RealTime
from kibitz.games.registry import open_game
from kibitz.saves.save import Save
from tests.driving import new_game, running
from tests.games.answers.record import FOLDER, digest

TONGUES = Path(__file__).parent / "adventure/stories/tongues-default.z5"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.jsonl")), ids=lambda path: path.stem)
def test_the_game_answers_as_it_did(path):
    spec, *turns = map(json.loads, path.read_text().splitlines())
    with closing(open_game(GameSpec(**spec))) as game:
        assert digest(game.observe()) == turns[0][1]
        for number, (moves, expected, actions) in enumerate(turns[1:], 1):
            if isinstance(game, RealTime):
                game.run_to(moves)
            answer = game.act([Action(**action) for action in actions])
            assert digest(answer) == expected, f"turn {number}: {answer.text}"


async def play_by_the_first_edition(home):
    spec = GameSpec("adventure", str(TONGUES), 1, edition=1)
    async with running(replace(new_game(home, model="none"), spec=spec)) as run:
        assert (await run.do(commands.Play("œuf"), events.Played)).turn.text == "Unknown."


def test_an_old_save_plays_on_by_the_new_rules_and_verifies_by_both(cli, home, tmp_path):
    asyncio.run(play_by_the_first_edition(home))
    (tmp_path / "c").write_text("œuf", "utf-8")
    assert (
        cli("resume", "s", "--json", "--commands", tmp_path / "c").objects[0]["observation"]
        == "Known: œuf"
    )
    assert cli("verify", "s", "--json").objects[0] == {"branch": "main", "turns": 2, "same": True}


def test_a_newer_editions_save_is_refused(cli, home):
    cli("play", "--model=none", "--turns=1", "--json", "--save=s")
    with Save.write(home / "saves/s.db") as save:
        save.store.set_meta("spec", {**save.about("spec"), "edition": EDITION + 1})
    assert "from a newer Kibitz" in cli("resume", "s", "--json").err
