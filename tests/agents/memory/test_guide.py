"""memory.md in play: who changes which part, and what survives."""

import pytest

from kibitz.agents.memory.guide import Revision, content_words, read_revision, revised
from kibitz.agents.runner import commands, events
from kibitz.saves.memory.text import Memory
from kibitz.saves.save import Save
from tests.driving import TO_DEATH, new_game, old_game, prompt_of, reply, running, until
from tests.fake_ollama import Say
from tests.forms import every_form

LESSON = "The sand east of the beach is quicksand and kills."
NOTE = "The storm lantern came from the post."


def game_file(home):
    return home / "memory/tidewater/memory.md"


async def die_and_learn(game, ollama, revision):
    await game.type(*TO_DEATH, "restart")
    ollama.script.append(revision)
    await game.step()


async def test_death_empties_this_run_and_revises_the_guide(home, ollama):
    ollama.script.append(reply("take lantern", note=NOTE))
    async with running(new_game(home), ollama) as game:
        await game.do(commands.EditMemory("Be bold.", None), events.MemoryChanged)
        await game.step()
        assert game.memory == Memory("Be bold.", "", f"- {NOTE}")
        await die_and_learn(game, ollama, {"add": [LESSON, "I have the storm lantern.", "%%%"]})
        assert game.memory == Memory("Be bold.", f"- {LESSON}", "")
    assert "You died" in ollama.requests[1]["messages"][-1]["content"]
    assert LESSON in ollama.requests[2]["messages"][0]["content"]
    with Save.read(game.opened.save) as save:
        assert [version.author for version in save.versions.newest(9)] == [
            *("agent", "kibitz", "agent", "user", "kibitz")
        ]


async def test_pinned_and_guide_reach_the_next_run_and_this_run_does_not(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.do(commands.EditMemory("Be bold.", None), events.MemoryChanged)
        await die_and_learn(game, ollama, {"add": [LESSON]})
        ollama.script.append(reply("north", note=NOTE))
        await game.step()
        assert game.memory.run == f"- {NOTE}"
    async with running(new_game(home, "next"), ollama) as later:
        assert later.memory == Memory("Be bold.", f"- {LESSON}", "")
    assert (game.summary["prior_memory"], later.summary["prior_memory"]) == (False, True)


async def test_two_saves_at_once_both_add_to_the_games_memory_but_keep_their_own(home, ollama):
    async with running(new_game(home, "a"), ollama) as a, running(new_game(home, "b"), ollama) as b:
        await a.do(commands.EditMemory("## Guide\n- from a", None), events.MemoryChanged)
        await b.do(commands.EditMemory("## Guide\n- from b", None), events.MemoryChanged)
        await a.step()
        await b.step()
        assert (a.memory.guide, b.memory.guide) == ("- from a", "- from b")
    assert set(Memory.parse(game_file(home).read_text()).guide.split("\n")) == {
        "- from a",
        "- from b",
    }


@pytest.mark.parametrize("which", ["the save's file", "the game's file"])
@pytest.mark.parametrize("heading", ["## Pinned", "## Guide", "## This run"])
async def test_an_outside_edit_is_in_the_very_next_prompt(home, ollama, which, heading):
    async with running(new_game(home), ollama) as game:
        await game.step(2)
        path = game.opened.memory_file if which == "the save's file" else game_file(home)
        path.write_text(path.read_text().replace(heading, f"{heading}\nGo west."))
        await game.step()
    assert "Go west." in prompt_of(ollama.requests[-1])


async def test_an_edit_made_while_kibitz_is_closed_is_taken_on_resume(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.step()
    for path, text in ((game.opened.memory_file, "Go west."), (game_file(home), "Be bold.")):
        path.write_text(path.read_text().replace("## Pinned", f"## Pinned\n{text}"))
    async with running(old_game(home), ollama) as game:
        await game.step()
        assert set(game.memory.pinned.split("\n")) == {"Go west.", "Be bold."}


@every_form
async def test_every_form_of_a_memory_file_reads_the_same(home, form):
    memory = Memory('Say "hello".', "- It's dark below.\n- Café is east.", "")
    game_file(home).parent.mkdir(parents=True)
    game_file(home).write_bytes(form(memory.markdown()))
    async with running(new_game(home, model="none")) as game:
        assert game.memory == memory


async def test_an_editors_stale_buffer_does_not_undo_the_agents_revision(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.step()
        path = game.opened.memory_file
        buffer = path.read_text()
        await game.type("restart")
        await die_and_learn(game, ollama, {"add": [LESSON]})
        for line in ("- First thought.", "- Second thought."):
            path.write_text(buffer.replace("## Guide", f"## Guide\n{line}"))
            await game.step()
            assert set(game.memory.guide.split("\n")) == {line, f"- {LESSON}"}
        # Deleting the agent's line from a fresh buffer is a real deletion.
        path.write_text(path.read_text().replace(f"- {LESSON}\n", ""))
        await game.step()
        assert game.memory.guide == "- Second thought."


async def test_the_user_wins_when_both_change_a_line_at_once(home, ollama):
    old, mine = "- The sand east of the beach is safe.", "- The sand east of the beach is mine."
    correction = {
        "add": ["The slipway ramp has lobster pots."],
        "correct": [{"line": 1, "text": LESSON}],
    }
    async with running(new_game(home), ollama) as game:
        await game.do(commands.EditMemory(f"## Guide\n{old}", None), events.MemoryChanged)
        await game.type(*TO_DEATH)
        await game.step()
        ollama.chunk_delay = 0.03
        ollama.script.append(Say(correction))
        before = game.memory
        await game.do(commands.Step(), events.MemoryChanged)
        await game.do(commands.EditMemory(f"## Guide\n{mine}", before), events.MemoryChanged)
        await until(lambda: len(game.turns) == len(TO_DEATH) + 2)
        assert game.memory.guide == f"{mine}\n- The slipway ramp has lobster pots."


@pytest.mark.parametrize(
    "revision",
    [
        "junk",
        {"add": "everything"},
        {"add": [], "correct": [{"line": 1, "text": ""}, {"line": 2, "text": "the the the"}]},
        {"add": ["Lorem ipsum dolor sit amet."], "correct": [{"line": 2, "text": LESSON}, 7]},
        {"add": [], "guide": "", "pinned": ""},
    ],
)
async def test_a_bad_revision_changes_nothing(home, ollama, revision):
    memory = Memory("Be bold.", "- The goat likes turnips.\n- The keeper is in bed.", "")
    async with running(new_game(home), ollama) as game:
        await game.do(commands.EditMemory(memory.markdown(), None), events.MemoryChanged)
        await die_and_learn(game, ollama, revision)
        assert game.memory == memory


def test_a_full_guide_takes_a_line_only_in_place_of_another():
    guide, seen = ["- goat likes turnips", "- keeper is in bed"], content_words(LESSON + NOTE)
    asked = {"add": [LESSON, NOTE], "correct": [{"line": 1, "text": ""}]}
    revision = read_revision(asked, guide, seen, full=True)
    assert revised("\n".join(guide), revision, full=True) == f"{guide[1]}\n- {LESSON}"
    assert revised("\n".join(guide), Revision((f"- {NOTE}",), ()), full=True) == "\n".join(guide)


async def test_an_unreadable_memory_file_is_reported_once_and_left_alone(home, ollama):
    async with running(new_game(home), ollama) as game:
        await game.do(commands.EditMemory("Be bold.", None), events.MemoryChanged)
        await game.step()
        game.opened.memory_file.write_bytes(huge := b"x" * 300_000)
        refused = await game.expect(events.Refused)
        ollama.script.append(reply("north", note=NOTE))
        await game.step(2)
    assert "limit of 256 KB" in refused.problem.message
    assert len(game.all(events.Refused)) == 1
    assert "Be bold." in prompt_of(ollama.requests[-1])
    assert game.opened.memory_file.read_bytes() == huge
