import json
import sys
from contextlib import closing

import pytest

from kibitz.agents.runner import commands, events
from kibitz.agents.training.routes import pruned
from kibitz.games.protocol import GameSpec
from kibitz.games.registry import open_game
from tests.driving import TO_DEATH, kibitz, menu_of, new_game, objects, reply, running

SCOUTED = ("--model=none", "--aids=state,rewind,scout", "--scout-steps=6000", "--seed=1", "--json")


@pytest.fixture
def exported(cli, tmp_path, monkeypatch):
    """The chats and the pairs. None of the extra can be imported meanwhile."""

    def export(*words):
        for name in ("torch", "peft", "transformers"):
            monkeypatch.setitem(sys.modules, name, None)
        ran = cli("train", *words, "--export", tmp_path / "d", "--fresh")
        assert ran.status == 0, ran.err
        files = (
            (tmp_path / "d" / name).read_text() for name in ("chat.jsonl", "preferences.jsonl")
        )
        chats, pairs = map(objects, files)
        return [chat["messages"] for chat in chats], pairs

    return export


@pytest.fixture
def typed(cli, tmp_path):
    def play(lines, *words):
        (tmp_path / "c").write_text("\n".join(lines))
        ran = cli(
            *words or ["play"], "--commands", tmp_path / "c", "--json", "--save=s", "--seed=1"
        )
        assert ran.status == 0, ran.err

    return play


def learned(chats):
    return [json.loads(said["content"]) for chat in chats for said in chat if said.get("weight")]


def test_a_takeover_gets_the_very_prompt_that_a_model_would(cli, ollama, typed, exported):
    typed(["take lantern", "north", "open gate"])
    chats, pairs = exported("s", "--use=takeovers")
    assert [each["action"] for each in learned(chats)] == ["take lantern", "north", "open gate"]
    cli("fork", "s", "--at=2")
    cli("resume", "s", "--model=fake", "--lead=model", "--turns=1", "--json")
    assert (chats[-1][:-1], pairs) == (ollama.requests[0]["messages"], [])


def test_a_fatal_turn_is_not_learned(typed, exported):
    typed(TO_DEATH)
    assert len(learned(exported("s")[0])) == len(TO_DEATH) - 1


@pytest.mark.parametrize("instead", [None, "take lantern"])
async def test_a_rejection_or_an_edit_is_a_preference_pair(ollama, home, instead):
    ollama.script.extend([reply("north"), reply("take lantern")])
    async with running(new_game(home), ollama) as run:
        run.send(commands.SetApproval(True))
        await run.do(commands.Step(), events.AtAction)
        if instead is None:
            await run.do(commands.Reject("Light first."), events.AtAction)
        await run.do(commands.Reject("", instead) if instead else commands.Approve(), events.Played)
    assert kibitz("train", "s", "--export", home / "d").returncode == 0
    (pair,) = objects((home / "d/preferences.jsonl").read_text())
    assert pair["prompt"] == ollama.requests[0]["messages"]
    sides = [json.loads(pair[side][0]["content"])["action"] for side in ("chosen", "rejected")]
    assert sides == ["take lantern", "north"]


def test_of_a_models_turns_only_those_that_led_to_points(cli, ollama, exported):
    ollama.script.extend(map(reply, ["look", "wait", "jump", "take lantern", "wait"]))
    cli("play", "--model=fake", "--agent=guide", "--turns=5", "--save=s", "--json")
    assert [each["action"] for each in learned(exported("s")[0])] == [
        "wait",
        "jump",
        "take lantern",
    ]


@pytest.mark.parametrize(
    ("lines", "start", "said"),
    [
        (["train probe"], ("play", "starcraft", "--arena"), "train probe"),
        (["place 1 1 wall"], ("level", "design", "--domain=binary"), '"tile": "wall"'),
    ],
)
def test_takeovers_count_in_other_kinds_of_game(typed, exported, lines, start, said):
    typed(lines, *start)
    assert said in json.dumps(learned(exported("s")[0]))


def test_a_route_loses_the_commands_that_it_does_not_need():
    with closing(open_game(GameSpec("adventure", "tidewater", 1))) as game:
        assert pruned(game, ["i", "north", "south", "take lantern", "look"]) == ["take lantern"]


def test_a_scouts_route_is_learned_and_asked_about(cli, ollama, exported):
    cli("play", *SCOUTED, "--save=s")
    chats, _ = exported("s", "--use=routes")
    assert len(learned(chats)) > 6
    assert all(each["action"] not in each["reasoning"].split() for each in learned(chats))
    answers = {json.dumps(c[at - 1]["content"]): c[at] for c in chats for at in range(2, len(c), 2)}
    ollama.answer = lambda body: answers[json.dumps(body["messages"][-1]["content"])]["content"]
    rows = cli("bench", "picks", "s", "--model=fake", "--json").objects
    shares = {row["picker"]: row["share"] for row in rows}
    assert (shares["fake"], shares["chance"]) == (1, 0.1667)
    assert {len(menu_of(each)) for each in ollama.requests} == {6}
    ollama.answer = lambda body: reply(menu_of(body)[0])
    assert cli("bench", "picks", "s", "--model=fake", "--json").objects[-1]["share"] < 0.7


def test_a_route_that_a_person_began_is_left_out(cli, typed):
    typed(["take lantern"], "play", *SCOUTED, "--turns=20")
    assert "The dataset is empty" in cli("train", "s", "--use=routes", "--export=/dev/null/d").err


def test_a_characters_skills_and_lines(cli, typed, exported):
    village = "play", "village", "--world=mill", "--embedder=none", "--model=none"
    typed(["become odo", "say to visitor: Mind the wheel."], *village, "--turns=40")
    assert any("make 1 loaf" in each["steps"] for each in learned(exported("s", "--use=skills")[0]))
    assert [each["say"] for each in learned(exported("s", "--voice=odo")[0])] == ["Mind the wheel."]


def test_sample_lines_become_a_characters_answers(exported, tmp_path):
    (tmp_path / "l").write_bytes("\ufeff> Any rooms?\r\n“Arr, one.”\r\n\r\n- Aye.\r\n".encode())
    chats, _ = exported("--voice=Mara", "--lines", tmp_path / "l")
    assert [each["say"] for each in learned(chats)] == ["Arr, one.", "Aye."]
    assert "Mara" in chats[0][0]["content"] and "Any rooms?" in chats[0][-2]["content"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Name some saves"),
        (["s"], "Take over and play"),
        (["s", "--use=route"], "Did you mean routes?"),
        (["s", "--voice=mara"], "no village"),
        (["--lines=a"], "--voice mara"),
        (["--blend=a=1"], "--blend takes only --name"),
    ],
)
def test_bad_input_says_what_to_do(cli, tmp_path, words, cause):
    cli("play", "--model=none", "--turns=0", "--save=s", "--json")
    ran = cli("train", *words, "--export", tmp_path / "d")
    assert (ran.status, cause in ran.err, (tmp_path / "d").exists()) == (2, True, False), ran.err
