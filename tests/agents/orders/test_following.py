"""Notes and hints change the play of a real story."""

import pytest

from kibitz.agents.orders.order import Orders
from kibitz.agents.runner import commands, events
from tests.driving import (
    TO_DEATH,
    WALKTHROUGH,
    menu_of,
    new_game,
    old_game,
    prompt_of,
    reply,
    running,
    until,
)
from tests.fake_ollama import Stall

GOAT = "That goat is hungry, and it loves a turnip."
PAST_THE_GARDEN = ["north"] * 3 + ["east", "east", "west", "west", "south", "south"]
"""It sees the turnip and the goat, and leaves both behind."""


def auto(home, **options):
    return new_game(home, **{"lead": "auto"} | options)


def standing(run):
    return [order.standing for _, order in Orders.of(run.runner.play.state).all()]


async def pin(run, text):
    await run.edit_memory(pinned=text)
    await until(lambda: not run.runner.play.loaded.agent.has_notes_to_read())


async def until_over(run, most=30):
    for _ in range(most):
        if Orders.of(run.runner.play.state).notes[0].orders[0].is_over:
            return
        await run.step()


@pytest.mark.parametrize("aids", [(), ("state",)])
async def test_a_note_fetches_what_it_needs_goes_there_and_acts(home, ollama, aids):
    ollama.readings[GOAT] = {"do": ["feed the turnip to the goat"]}
    async with running(auto(home, aids=aids), ollama) as run:
        before = (await run.type(*PAST_THE_GARDEN)).score
        await pin(run, GOAT)
        assert standing(run) == ["waiting"]
        await until_over(run)
        played, gain = run.turns[len(PAST_THE_GARDEN) :], run.turns[-1].score - before
        assert standing(run) == [f"worked at turn {played[-1].number}: +{gain} points"]
    actions = [turn.action for turn in played]
    assert actions[:4] == ["north", "north", "east", "take turnip"]
    assert actions[4:] == ["east", "feed turnip to goat"]
    assert {turn.chosen_by for turn in played} == {"order"}
    assert run.summary["points_by"]["order"] == gain > 0
    assert (len(ollama.notes_read), ollama.requests) == (1, [])


async def test_commands_need_no_model_and_prose_says_that_it_does(home, ollama):
    async with running(auto(home, model="none"), ollama) as run:
        await pin(run, f"north, west, up, take rope\n{GOAT}")
        assert standing(run)[1] == "not understood: with no model, write it as commands"
        assert (await run.step(4)).action == "take rope"
        ollama.readings[GOAT] = {"do": ["give turnip to goat"]}
        await run.do(commands.Configure({"model": "fake"}), events.Answered)
        await until(lambda: standing(run)[1] == "waiting")


async def test_an_order_for_what_is_unseen_explores_and_the_rules_get_that_credit(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "take the boathook from the boathouse")
        await until_over(run, 20)
    moves = [(t.action, t.by, t.chosen_by) for t in run.turns if "boath" not in t.action]
    assert moves == [("north", "order", "rule"), ("west", "order", "rule")]
    assert (run.turns[-1].action, run.turns[-1].chosen_by) == ("take boathook", "order")


async def test_editing_or_deleting_the_line_changes_the_order_at_once(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "north, north, north")
        await run.step()
        await pin(run, "south")
        assert (await run.step()).action == "south"
        await pin(run, "jump, jump")
        await pin(run, "")
        assert standing(run) == []
        assert (await run.step()).by == "control"


async def test_a_hint_is_obeyed_before_the_memory_and_only_once(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "north")
        await run.do(commands.Hint("Take the lantern!"), events.Remarked)
        await run.step(2)
        await run.type("restart")
        await run.step()
    assert [each.action for each in run.turns] == [
        "take lantern",
        "north",
        "restart",
        "north",
    ]


@pytest.mark.parametrize("aids", ["state", "state,rewind", "state,scout"])
def test_a_prohibition_binds_rules_walks_skills_and_the_scout(cli, home, aids):
    memory = home / "memory/tidewater/memory.md"
    memory.parent.mkdir(parents=True)
    memory.write_text("Never go down.\nDon't take the boathook.\nat beach: never east")
    flags = (
        "--model=none",
        "--seed=1",
        "--json",
        "--aids",
        aids,
        *["--scout-steps=20000"] * ("scout" in aids),
    )
    *turns, _ = cli("play", *flags, "--turns=200").objects
    assert not [t for t in turns if t["action"] in ("down", "take boathook")]
    assert not [
        t for t in turns if "boathook: Taken" in t["observation"] or "quicksand" in t["observation"]
    ]
    assert turns[-1]["score"] > 5


async def test_a_prohibition_lapses_with_the_thing_in_hand_and_binds_a_leading_model(home, ollama):
    ollama.script.extend(map(reply, ["go north", "take lantern", "north"]))
    async with running(new_game(home), ollama) as run:
        await pin(run, "never go north without a light")
        await run.step()
        assert standing(run) == ['fired at turn 1: held back "go north"']
        await run.step()
    assert [turn.action for turn in run.turns] == ["take lantern", "north"]
    assert "north" not in menu_of(ollama.requests[0]) and "north" in menu_of(ollama.requests[2])
    assert "has forbidden that (never north without light)" in prompt_of(ollama.requests[1])


async def test_a_leading_model_is_offered_the_order_and_gets_no_credit_for_it(home, ollama):
    async with running(new_game(home), ollama) as run:
        await run.type("north")
        await pin(run, "take the lantern")
        await run.step(2)
    assert [(t.by, t.chosen_by) for t in run.turns[1:]] == [("model", "order")] * 2
    assert "The person's notes call for: south" in prompt_of(ollama.requests[0])
    assert run.summary["points_by"]["order"] == 3


async def test_orders_survive_resume_and_go_back_with_a_rewind(home, ollama):
    ollama.readings[GOAT] = {"do": ["give turnip to goat"]}
    async with running(auto(home), ollama) as run:
        await run.type(*PAST_THE_GARDEN)
        await pin(run, GOAT)
        midway = (await run.step(2)).number
    async with running(old_game(home), ollama) as run:
        await until_over(run)
        end = run.turns[-1]
        await run.rewind(midway)
        assert standing(run) == [f"fired at turn {midway}"]
        await until_over(run)
        assert (run.turns[-1].number, run.turns[-1].score) == (end.number, end.score)
        assert len(ollama.notes_read) == 1
        await run.rewind(2)
        await until(lambda: standing(run) == ["waiting"])


@pytest.mark.parametrize(
    ("notes", "statuses"),
    [
        ("go north\nnever go north", ['contradicted: by "never go north"', "fired"]),
        ("take the lantern\ndrop the lantern", ["contradicted"] * 2),
        ("take the unicorn", ['not understood: the game has no word "unicorn"']),
        ("eat the post", ["failed at turn 1: eat"]),
        ("always take the lantern\nat slipway: always drop the lantern", ["", ""]),
        ("go to the moon", ["waiting: has not found the moon"]),
        ("[bold]x[/] {{ USER }} \0 " * 40, ["not understood: it has more than 500"]),
    ],
)
async def test_a_bad_note_is_marked_and_play_goes_on(home, notes, statuses):
    async with running(auto(home, model="none")) as run:
        await pin(run, notes)
        await run.step(60)
        for found, expected in zip(standing(run), statuses, strict=True):
            assert found.startswith(expected)
    assert "order" not in {turn.by for turn in run.turns[40:]}


async def test_an_order_that_kills_is_not_played_again(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, ", ".join(TO_DEATH))
        await run.step(len(TO_DEATH) + 4)
        assert standing(run) == [f'failed at turn {len(TO_DEATH)}: "east" was fatal']
    assert "order" not in {turn.by for turn in run.turns[len(TO_DEATH) :]}


async def test_a_rejected_order_is_not_proposed_again(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "jump")
        await run.do(commands.SetApproval(on=True), events.ApprovalSet)
        assert (await run.do(commands.Step(), events.AtAction)).action == "jump"
        assert (await run.do(commands.Reject(""), events.AtAction)).action != "jump"
        assert standing(run) == ["failed: you stopped it"]


async def test_a_reading_that_is_stopped_or_fails_loses_no_note(home, ollama):
    ollama.readings |= {GOAT: Stall(), "Whatever.": "no JSON"}
    async with running(auto(home), ollama) as run:
        await run.edit_memory(pinned=f"{GOAT}\nWhatever.")
        await until(lambda: ollama.notes_read)
        await run.do(commands.Pause(), events.Answered)
        ollama.readings[GOAT] = {"do": ["give turnip to goat"]}
        await run.step()
        assert standing(run)[0].startswith("waiting")
        assert standing(run)[1] == "not understood: the reply is not a JSON object"


async def test_the_agents_own_lines_are_no_orders_in_this_save_or_the_next(home, ollama):
    lesson = "The sand east of the beach is quicksand."
    async with running(new_game(home), ollama) as run:
        await run.type(*TO_DEATH)
        ollama.script.append({"add": [lesson]})
        await run.step(2)
        await run.edit_memory(guide=f"{run.memory.guide}\n- take the lantern")
    async with running(auto(home, name="next"), ollama) as run:
        assert lesson in run.memory.guide
        assert (await run.step()).chosen_by == "order"
    assert ollama.notes_read == []


async def test_lines_are_followed_from_the_top(home):
    async with running(auto(home, model="none")) as run:
        await run.type(*WALKTHROUGH[:-3])
        await pin(run, "\n".join(WALKTHROUGH[-3:]))
        assert (await run.step(3)).outcome == "victory"


async def test_a_ban_for_a_place_does_not_bind_where_that_is_only_mentioned(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "at slipway: never north\nat slipway: never up")
        await run.step(25)
    places = {turn.observation["place"] for turn in run.turns}
    assert "Slipway" in places and "Cliff Path" not in places


async def test_an_order_that_is_forbidden_for_now_waits_and_does_not_call_the_agent_back(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "take lantern\nnever take lamp without rope")
        await run.step(12)
        assert standing(run)[0] == 'waiting: another order forbids "take lantern" now'
        assert {turn.by for turn in run.turns} <= {"control", "walk"}
        await run.type("restart", "north", "west", "up", "take rope")
        assert (await run.step(4)).action == "take lantern"


@pytest.mark.parametrize("command", ["get lamp", "take it", "look. take lantern", "take all"])
async def test_a_leading_model_cannot_word_its_way_round_a_ban(home, ollama, command):
    ollama.script.extend([reply(command), reply("wait")])
    async with running(new_game(home), ollama) as run:
        await pin(run, "never take the lantern")
        assert (await run.step()).action == "wait"


async def test_a_leading_model_that_rewords_an_order_has_still_not_found_it(home, ollama):
    ollama.script.append(reply("get the lamp"))
    async with running(new_game(home), ollama) as run:
        await pin(run, "take lantern")
        assert (await run.step()).chosen_by == "order"
        assert standing(run) == ["worked at turn 1: +3 points"]


async def test_directions_go_on_from_where_the_order_left_off(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "north, east")
        await run.step()
        await run.type("west")
        assert (await run.step(2)).observation["place"] == "Shingle Beach"


@pytest.mark.parametrize(
    ("after", "note", "do", "played"),
    [
        (11, "The matches are in the drawer.", ["take matches"], "open drawer, take matches"),
        (11, "take matches from drawer", [], "open drawer, take matches"),
        (42, "The goat likes turnips.", ["feed goat"], "feed goat"),
        (42, "The goat would trade the way for a turnip.", ["kiss goat"], "use turnip on goat"),
        (0, "take brass lantern", [], "take brass lantern, take lantern"),
        (11, "open the drawer in the kitchen", [], "open drawer"),
    ],
)
async def test_a_step_is_completed_and_reworded_until_it_works(
    home, ollama, after, note, do, played
):
    ollama.readings[note] = {"do": do or [note]}
    async with running(auto(home), ollama) as run:
        await run.type(*WALKTHROUGH[:after], "look")
        await pin(run, note)
        await until_over(run, 6)
        assert standing(run)[0].startswith("worked")
    assert ", ".join(turn.action for turn in run.turns[after + 1 :]).endswith(played)
    assert {turn.chosen_by for turn in run.turns[after + 1 :]} == {"order"}


async def test_a_step_is_tried_once_where_the_note_was_written_before_any_search(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "open drawer")
        await run.step(3)
        assert standing(run) == ["waiting: has not found the drawer"]
    assert [turn.action == "open drawer" for turn in run.turns] == [True, False, False]


async def test_a_whole_file_of_notes_is_not_tried_where_it_was_read(home):
    async with running(auto(home, model="none")) as run:
        await pin(run, "open drawer\nopen chest\npull lever\nread logbook")
        assert (await run.step()).action == "north"


async def test_what_is_not_where_the_note_says_fails_and_is_not_waited_for(home):
    async with running(auto(home, model="none")) as run:
        await run.type(*WALKTHROUGH[:11])
        await pin(run, "open drawer, take prism")
        await until_over(run, 4)
        assert standing(run)[0].startswith("failed at turn 13: take prism: ")


def test_a_fork_goes_on_with_the_orders_of_its_turn(cli, home):
    memory = home / "memory/tidewater/memory.md"
    memory.parent.mkdir(parents=True)
    memory.write_text("jump, north, jump, wait, south")
    cli("play", "--model=none", "--seed=1", "--json", "--turns=8", "--save=s")
    cli("fork", "s", "--at=2", "--name=other")
    *turns, _ = cli("resume", "s", "--json", "--turns=4").objects
    assert [turn["action"] for turn in turns if turn["by"] == "order"] == ["jump", "wait", "south"]
