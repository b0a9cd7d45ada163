"""The agent never restarts or rewinds past what a person played."""

import shlex
import sys

import pytest

from tests.driving import TO_DEATH, TO_LOSS, WALKTHROUGH, prompt_of, reply
from tests.stories import suite_story


@pytest.fixture
def typed(cli, tmp_path):
    def typed(commands, *game):
        (tmp_path / "c").write_text("\n".join(commands))
        flags = ("--seed=1", "--save=s", "--json", "--model=none")
        return cli("play", *game, *flags, "--commands", tmp_path / "c").summary

    return typed


def kept(cli, commands):
    """Whether the current branch begins with these, and never starts again."""
    turns = cli("show", "s", "--json").objects
    actions = [turn["action"] for turn in turns]
    return actions[: len(commands)] == list(commands) and "restart" not in actions


@pytest.mark.parametrize("aids", ["state", "state,rewind", "state,scout", "state,rewind,scout"])
@pytest.mark.parametrize("commands", [TO_LOSS, WALKTHROUGH[:12]], ids=["a loss", "a good start"])
def test_the_control_plays_on_from_a_persons_turns(cli, typed, aids, commands):
    typed(commands)
    ran = cli(
        "resume",
        "s",
        "--json",
        "--aids",
        aids,
        "--turns=120",
        *["--scout-steps=30000"] * ("scout" in aids),
    )
    assert ran.status == 0
    assert ran.summary["branch_turns"] > len(commands)
    assert kept(cli, commands)


def die_after_a_takeover(cli, typed, ollama, *flags):
    typed(TO_DEATH[:-1])
    ollama.script.append(reply(TO_DEATH[-1]))
    assert cli(
        "resume", "s", "--json", "--turns=1", "--model=fake", "--lead=model", *flags
    ).summary["done"]


def test_it_stops_where_only_a_restart_is_left_until_the_person_types_one(
    cli, typed, ollama, tmp_path
):
    die_after_a_takeover(cli, typed, ollama)
    summary = cli("resume", "s", "--json", "--turns=5", "--model=none").summary
    assert (summary["turns"], summary["done"]) == (len(TO_DEATH), True)
    assert "lose what you played" in summary["ended"]
    (tmp_path / "c").write_text("restart")
    cli("resume", "s", "--json", "--commands", tmp_path / "c")
    assert cli("resume", "s", "--json", "--turns=5").summary["turns"] == len(TO_DEATH) + 6


def test_it_undoes_its_own_death_as_far_as_the_persons_last_turn(cli, typed, ollama):
    die_after_a_takeover(cli, typed, ollama, "--aids=state,rewind")
    summary = cli("resume", "s", "--json", "--turns=1", "--model=none").summary
    assert (summary["rewinds"], summary["done"]) == (1, False)
    assert kept(cli, TO_DEATH[:-1])


@pytest.mark.parametrize("aids", ["state", "state,rewind"])
def test_points_are_kept_though_the_persons_own_last_move_was_fatal(cli, typed, aids):
    typed(["take lantern", *TO_DEATH])
    summary = cli("resume", "s", "--json", "--turns=5", "--aids", aids).summary
    assert (summary["score"], summary["done"], summary["rewinds"]) == (3, True, 0)


@pytest.mark.parametrize("command", ["Restart.", "load", "undo", "look. new game", "restore 1"])
def test_nothing_that_starts_afresh_is_typed_into_a_program(cli, typed, ollama, command):
    typed(["dig"], "--exec", shlex.join([sys.executable, "-c", "while True: input('Cave.\\n>')"]))
    ollama.script.extend([reply(command), reply("load the gun")])
    ran = cli("resume", "s", "--json", "--turns=1", "--model=fake", "--lead=model")
    assert ran.objects[0]["action"] == "load the gun"


def test_a_story_that_the_person_ended_with_no_points_starts_again(cli, typed):
    typed(TO_DEATH)
    assert cli("resume", "s", "--json", "--turns=1").objects[0]["action"] == "restart"


def test_a_model_that_restarts_is_asked_again(cli, typed, ollama):
    typed(WALKTHROUGH[:3])
    ollama.script.extend([reply("restart"), reply("look")])
    ran = cli("resume", "s", "--json", "--turns=1", "--model=fake", "--agent=naive")
    assert ran.objects[0]["action"] == "look"
    assert "would lose what the person" in prompt_of(ollama.requests[-1])


def test_hollywood_hijinx_keeps_its_points(cli, typed):
    import jericho

    story = suite_story("hollywood")
    commands = jericho.FrotzEnv(str(story)).get_walkthrough()[:250]
    score = typed(commands, story)["score"]
    assert score > 0
    assert cli("resume", "s", "--json", "--turns=300").summary["score"] >= score
