"""What every kind of game gets from the loop."""

import pytest

from kibitz.agents.loop.advice import Advice, Hint, migrate
from kibitz.agents.memory.history import History
from kibitz.agents.runner import commands, events
from kibitz.saves.state import State
from tests.driving import TO_DEATH, asked, old_game, prompt_of, running

every_kind = pytest.mark.parametrize(
    "kind", ["adventure", "starcraft", "levels", "village", "any", "nim"]
)


async def until_asked(run):
    while True:
        turn = await run.step()
        is_reading = turn.action.startswith("aim")
        if (
            turn.by in ("model", "fallback")
            and turn.actor not in ("odo", "petra")
            and not is_reading
        ):
            return turn


@every_kind
async def test_a_hint_and_the_memory_reach_the_model_and_the_inspector(game_of, fake, kind):
    async with running(game_of(kind), fake) as run:
        await run.edit_memory(pinned="Mind the gap.")
        await run.do(commands.Hint("Try the blue one."), events.Remarked)
        turn = await until_asked(run)
    prompt = prompt_of(fake.requests[-1])
    assert (prompt.count("Mind the gap."), prompt.count("whispers: Try the blue one.")) == (1, 1)
    assert "The person watching whispers: Try the blue one." in dict(turn.recalled)


@every_kind
async def test_two_bad_replies_fall_back_to_rules_which_get_the_credit(game_of, fake, kind):
    fake.answer = lambda body: "I cannot say."
    async with running(game_of(kind), fake) as run:
        turn = await until_asked(run)
    assert (turn.by, turn.chosen_by) == ("fallback", "rule")
    assert "Two bad replies (the reply is not a JSON object)" in turn.remarks[-1].text
    assert "That reply was not used" in fake.requests[-1]["messages"][-1]["content"]
    assert (run.summary["chosen_by"]["model"], run.summary["points_by"]["model"]) == (0, 0)


@every_kind
async def test_no_prompt_exceeds_a_small_context(game_of, fake, kind):
    async with running(game_of(kind, context=2560), fake) as run:
        await run.edit_memory(guide="\n".join(f"- Fact {n} is worth knowing." for n in range(400)))
        await until_asked(run)
    sizes = [fake.count_tokens(r["messages"]) + r["options"]["num_predict"] for r in fake.requests]
    assert max(sizes) <= 2560


async def test_a_hint_lasts_for_the_models_decisions_however_many_turns_pass(game_of, fake):
    async with running(game_of("starcraft"), fake) as run:
        await run.do(commands.Hint("Go air later."), events.Remarked)
        await run.type(*["wait"] * 13)
        await run.step(13)
    assert ["Go air later." in each["messages"][-1]["content"] for each in fake.requests[1:]] == [
        True
    ] * 12 + [False]


async def test_long_hints_do_not_crowd_a_small_context(game_of, fake):
    async with running(game_of("adventure", context=2048), fake) as run:
        for word in ("red", "green", "blue"):
            await run.do(commands.Hint(f"Try the {word} one. " * 25), events.Remarked)
        await run.step(20)
    assert "Try the blue one." in prompt_of(fake.requests[0])
    assert sum("add" in asked(each) for each in fake.requests) <= 8


async def test_a_new_hint_reaches_the_revision_of_the_guide(game_of, fake):
    async with running(game_of("adventure"), fake) as run:
        await run.type(*TO_DEATH, "restart")
        await run.do(commands.Hint("Keep off the sand."), events.Remarked)
        await run.step()
    assert "add" in asked(fake.requests[0])
    assert "Keep off the sand." in prompt_of(fake.requests[0])


async def test_with_no_history_the_reason_for_a_rejection_is_repeated(game_of, fake):
    async with running(game_of("nim"), fake) as run:
        await run.do(commands.SetApproval(True), events.ApprovalSet)
        await run.do(commands.Step(), events.AtAction)
        await run.do(commands.Reject("Too few."), events.AtAction)
        await run.do(commands.SetApproval(False), events.ApprovalSet)
        assert (await run.step()).action == "take 2"
        await run.step(2)
    assert "Their reason: Too few." in prompt_of(fake.requests[-1])


async def test_the_manuals_game_is_won_by_its_rule_and_resumes(game_of, home, cli):
    async with running(game_of("nim", model="none")) as run:
        await run.step(2)
    async with running(old_game(home)) as run:
        await run.do(commands.Resume(), events.Finished)
    summary = run.summary
    assert (summary["score"], summary["points_by"]["rule"], summary["turns"]) == (1, 1, 6)
    assert cli("verify", "s").status == 0


def test_hints_and_news_of_format_1_are_kept():
    whispered = ["The person watching whispers: Ask Odo.", 2]
    state = State(
        {
            "totals": {"by": {"model": 9}},
            "history": {"hints": [[4, "Go up."], [10, "Wait."]]},
            "news": ["Meanwhile: a raid.", "The person watching whispers: Wait."],
            "minds": {"visitor": {"hint": whispered, "rejected": [10, ["wait 45"]]}},
        }
    )
    migrate(state)
    events = list(state.events)
    migrate(state)
    assert state.events == events
    assert state.model(Advice).hints == [Hint(4, "Go up.", 5), Hint(10, "Wait.")]
    assert state.model(Advice, "minds", "visitor", "loop") == Advice(
        [Hint(9, "Ask Odo.", 2)], ["wait 45"]
    )
    assert [each.text for each in state.model(History, "history").news] == ["Meanwhile: a raid."]
