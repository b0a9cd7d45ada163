import json

import pytest

from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.mind import EPISODES, FACTS
from kibitz.agents.runner import commands, events
from tests.agents.villager.talking import mind, play, says, talk
from tests.driving import asked, old_game, prompt_of, running, until
from tests.fake_ollama import FakeModel, Stall, Status, valid_answer


async def test_an_answer_asks_itself_then_recalls_by_logic_and_by_word(mill, fake):
    fake.script.extend(
        [{"questions": ["Who am I fond of?"]}, says("Nobody, I am sure.", mood="wary")]
    )
    async with running(mill(), fake) as run:
        turn = await talk(run, "Odo, who brings the flowers?")
        slots = mind(run, "odo").slots
    assert (turn.actor, turn.by, turn.action) == (
        "odo",
        "model",
        "say to visitor: Nobody, I am sure.",
    )
    assert list(asked(fake.requests[0])) == ["questions"]
    assert list(asked(fake.requests[1])) == ["reasoning", "mood", "intent", "say"]
    prompt, whys = prompt_of(fake.requests[1]), dict(turn.recalled)
    assert "It is Odo who leaves flowers on Petra's step. (This is a secret.)" in prompt
    assert whys["Odo fond of Petra."] == "fond_of(odo,petra) follows from the rules"
    assert (slots["mood"], slots["questions"].split("\n")[1]) == ("wary", "Who am I fond of?")


async def test_the_units_run_in_the_order_that_is_written(mill, fake):
    order = ("    forgetting: 0.6", "    units: [mood, recall, reply]")
    fake.script.extend([{"mood": "sad", "questions": []}, says("Go away, Gandalf.")])
    async with running(mill(order), fake) as run:
        assert "Gandalf" in (await talk(run, "Hello, Odo")).action
    assert [list(asked(each)) for each in fake.requests] == [
        ["mood", "questions"],
        ["reasoning", "say"],
    ]
    assert "You feel sad." in prompt_of(fake.requests[1])


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (says("It is I who leaves the flowers on her step."), "that gives away a secret"),
        (says("Here, take this loaf."), "you have no loaf to hand over"),
        (says("Ask my cousin Gandalf."), "you know of no Gandalf"),
        (says("Odo nodded, and smiled."), "no story about you"),
        (says(""), "must be words"),
        (says("Error: model not loaded"), "must be words"),
        ({"error": "out of memory"}, "must be words"),
        ("", "the reply is empty"),
    ],
)
async def test_a_bad_line_is_turned_back_and_never_spoken_or_remembered(mill, fake, reply, why):
    fake.script.extend([{"questions": ["Error: no"]}, reply, reply])
    async with running(mill(), fake) as run:
        turn = await talk(run, "Odo, where is the loaf")
        minds = json.dumps(run.runner.play.state.tree["minds"])
    assert (turn.by, turn.action) == ("fallback", "say to visitor: Is that so?")
    assert why in fake.requests[2]["messages"][-1]["content"]
    assert not [word for word in ("Error", "Gandalf", 'memory"}', "take this") if word in minds]


@pytest.mark.parametrize(
    ("rule", "gifts"), [("", ["nothing", "flour"]), ("forbidden(give, visitor).", None)]
)
async def test_only_a_gift_that_can_be_made_is_on_offer(mill, fake, rule, gifts):
    fake.script.extend([{"questions": []}, says("It is the best, try some.", give="flour")])
    async with running(mill(("rules: |", f"rules: |\n  {rule}")), fake) as run:
        turn = await talk(run, "Odo, what flour goes into a loaf?")
    assert asked(fake.requests[1]).get("give", {}).get("enum") == gifts
    assert (turn.action.endswith("; give flour to visitor"), len(fake.requests)) == (bool(gifts), 2)


async def test_an_intent_that_takes_another_tactic_changes_to_it_with_no_second_call(mill, fake):
    fake.answer = lambda body: (
        says(
            "Somebody left flowers on my step, 3 mornings running!", intent="chat", tactic="waiting"
        )
        if "intent" in asked(body)
        else valid_answer(body)
    )
    async with running(mill(("    forgetting: 0.6", "    model: none")), fake) as run:
        await play(run, "wait 10", "go bakery", "wait 90")
    turn = next(turn for turn in run.turns if turn.by == "model")
    assert (turn.actor, "flowers" in turn.action) == ("petra", True)
    assert "retry" not in [each.call.purpose for each in run.all(events.Answered)]


async def test_a_goal_with_no_way_to_it_is_not_on_offer(mill, fake):
    goals = "    playbook: gossip", "    goals: [give 50 coins to Odo]"
    async with running(mill(goals, ("    forgetting: 0.6", "    model: none")), fake) as run:
        await run.type("wait 30")
        await until(lambda: any(turn.actor == "petra" for turn in run.turns))
    assert fake.requests == []


async def test_the_players_line_goes_ahead_of_a_villager_who_is_thinking(mill, fake):
    fake.script.extend([Stall(), {"questions": []}, says("Good day, stranger."), Stall()])
    async with running(mill(), fake) as run:
        await run.type("wait 5")
        await until(lambda: fake.requests)
        run.send(commands.Play("Odo, good morning"))
        await until(lambda: len(fake.requests) == 4)
    assert [(turn.actor, turn.by) for turn in run.turns[:3]] == [
        ("visitor", "human"),
        ("visitor", "human"),
        ("odo", "model"),
    ]
    assert "Good day, stranger." in run.turns[2].text


async def test_a_failing_server_pauses_a_takeover(mill, fake):
    fake.answer, _ = valid_answer, fake.script.extend([Status(500)] * 5)
    async with running(mill(), fake) as run:
        run.send(commands.Play("Odo, good morning"))
        await until(lambda: run.all(events.Failed))
        assert (run.all(events.ModeChanged)[-1].mode, len(run.turns)) == (events.Mode.PAUSED, 1)


@pytest.mark.parametrize(
    ("given", "by"), [(["go mill"], "search"), (["go mill", "make 2 flour", "go mill"], "model")]
)
async def test_a_skill_takes_one_call_is_mended_by_code_and_is_reused(mill, fake, given, by):
    alone = ('routine: {"09:00": get 2 flour', 'routine: {"08:00": "get 2 flour; drop 2 flour"')
    fake.answer = lambda body: {"steps": given} if "steps" in asked(body) else valid_answer(body)
    quiet = [("has: {flour: 3}", "playbook: recluse"), ("playbook: gossip", "model: none")]
    rival = "has: {loaf: 1}\n    sells: [loaf]", "has: {loaf: 1}\n    sells: [loaf, flour]"
    async with running(mill(alone, rival, *quiet), fake) as run:
        await run.type("go bakery", "wait 1440", "wait 60")
        await until(lambda: sum(turn.action == "make 2 flour" for turn in run.turns) == 2)
        odo = mind(run, "odo")
    assert sum("steps" in asked(each) for each in fake.requests) == 1
    assert [(s.steps, s.by, s.uses) for s in odo.skills.values()] == [
        (["go mill", "make 2 flour"], by, 2)
    ]
    assert any("It failed" in each.text for each in odo.episodes.values()) == (by == "search")


async def test_a_task_with_one_way_to_it_takes_no_call(mill, fake):
    swaps = ("09:00", "08:00"), ("get 2 flour", "get 5 flour"), ("playbook: gossip", "model: none")
    async with running(mill(*swaps), fake) as run:
        await run.type("go bakery")
        turn = await until(lambda: next((t for t in run.turns if t.actor == "odo"), None))
    assert (turn.action, turn.chosen_by) == ("make 5 flour", "search")
    assert not any("steps" in asked(each) for each in fake.requests)


async def test_a_task_in_free_words_is_split_by_the_model(mill, fake):
    fake.answer = lambda body: (
        {"subtasks": ["fly to the moon", "go to the mill"]}
        if "subtasks" in asked(body)
        else valid_answer(body)
    )
    async with running(
        mill(('"10:00": get a loaf', '"08:00": spy on the neighbours')), fake
    ) as run:
        await run.type("wait 5")
        await until(
            lambda: ("petra", "go mill") in [(turn.actor, turn.action) for turn in run.turns]
        )
        assert mind(run, "petra").splits == {"spy on the neighbours": ["go to the mill"]}


async def test_a_model_reflects_and_only_facts_that_were_stated_are_kept(mill, fake):
    facts = [
        {"subject": "the brook", "relation": "hides", "object": "trout"},
        {"subject": "Petra", "relation": "is", "object": "a witch"},
    ]
    fake.answer = lambda body: (
        {"matter": [1], "facts": facts} if "matter" in asked(body) else valid_answer(body)
    )
    async with running(mill(("    forgetting: 0.6", "    playbook: recluse")), fake) as run:
        told = await run.type("whisper to odo: The brook hides some very large trout.")
        await until(lambda: len(run.turns) > 1)
        await run.type("go bakery", "wait 600")
        await until(lambda: "hides(brook,trout)" in mind(run, "odo").facts)
        odo, petra = (repr(mind(run, who)) for who in ("odo", "petra"))
        assert mind(run, "odo").facts["hides(brook,trout)"].sources == [told.number]
    assert ("witch" in odo, "trout" in petra) == (False, False)


async def test_a_character_has_its_own_model_and_files(mill, fake, home):
    fake.models["other"] = FakeModel()
    own = "    model: other\n    memory: You hate Mondays."
    async with running(mill(("    forgetting: 0.6", own)), fake) as run:
        file = await until(lambda: (path := home / "saves/s.minds/odo.md").exists() and path)
        file.write_text(file.read_text().replace("Mondays", "Fridays"))
        await run.expect(events.Remarked)
        (home / "saves/s.minds/odo.yaml").write_text("states: 7")
        assert "odo.yaml, line 1" in (await run.expect(events.Refused)).problem.message
        await talk(run, "Hello, Odo")
    assert {each["model"] for each in fake.requests} == {"other"}
    assert "You hate Fridays." in prompt_of(fake.requests[-1])


async def test_a_persons_changes_to_a_mind_count_rewind_and_resume(mill, home):
    async with running(mill(model="none")) as run:
        await run.step()
        await run.step()
        await run.do(
            commands.Amend(Amendment("odo", EPISODES, "add", text="The key is in the well.")),
            events.Remarked,
        )
        assert "in the well" in (await talk(run, "Odo, where is the key?")).action
        await run.rewind(2)
        assert "in the well" not in (await talk(run, "Odo, where is the key?")).action
        await run.do(commands.Switch("main"), events.Opened)
    async with running(old_game(home)) as run:
        assert mind(run, "odo").episodes["2"].text == "The key is in the well."


async def test_a_person_can_take_any_character_over(mill):
    async with running(mill(model="none")) as run:
        await run.type("become odo")
        turn = await run.type("drop flour")
        await run.type("wait 20")
        await until(
            lambda: any(each.actor == "visitor" and each.by != "human" for each in run.turns)
        )
    assert (turn.actor, turn.text) == ("odo", "Odo drops 1 flour.")


WEATHER = "What fine weather for baking bread."
FLOWERS = "Somebody left flowers on my step, 3 mornings running!"


async def test_an_answer_may_leave_its_news_for_later_and_nothing_is_said_twice(mill, fake):
    fake.script.extend([{"questions": []}, says(WEATHER, intent="chat"), {"questions": []}])
    fake.script.extend([says(WEATHER), says(FLOWERS, intent="chat")])
    async with running(mill(("at: bakery\n    has", "at: mill\n    has")), fake) as run:
        assert WEATHER in (await talk(run, "Petra, good morning")).action
        assert len(fake.requests) == 2
        assert FLOWERS in (await talk(run, "Petra, how odd")).action
    assert "has just been said" in fake.requests[4]["messages"][-1]["content"]


async def test_gossip_that_it_starts_must_carry_its_news(mill, fake):
    fake.script.extend([says(WEATHER, intent="chat"), says(FLOWERS, intent="chat")])
    swaps = ("at: bakery\n    has", "at: mill\n    has"), ("forgetting: 0.6", "model: none")
    async with running(mill(*swaps), fake) as run:
        await play(run, "wait 1")
    assert "does not tell your news" in fake.requests[1]["messages"][-1]["content"]
    assert any(FLOWERS in turn.action for turn in run.turns)


async def test_a_missed_bedtime_is_not_made_up_for_by_day(mill):
    guest = (
        "characters:\n  visitor: {name: Guest, role: guest, persona: Tired., at: mill,"
        ' routine: {"22:00": sleep}}\n'
    )
    async with running(mill(("characters:\n", guest), model="none")) as run:
        while (turn := await run.step()).actor != "visitor":
            pass
        assert turn.action != "sleep"


async def test_a_forbidden_place_is_not_reached_by_finding_somebody(mill):
    rule = "fond_of(P, Q) :- leaves_gifts(P, Q).", "forbidden(go, bakery) :- me(odo)."
    async with running(mill(rule, ("get 2 flour", "find petra"), model="none")) as run:
        await run.step(30)
        assert "go bakery" not in [turn.action for turn in run.turns if turn.actor == "odo"]
        assert "I know better" in repr(mind(run, "odo"))


async def test_an_added_fact_has_the_worlds_words_and_voids_old_conclusions(mill):
    wording = "rules: |", 'wording: {owes: "{1} owes {2} {3} coins"}\nrules: |'
    async with running(mill(wording, model="none")) as run:
        await talk(run, "Odo, whom are you fond of?")
        assert mind(run, "odo").inferred
        change = Amendment("odo", FACTS, "add", text="owes(odo, petra, 5)")
        await run.do(commands.Amend(change), events.Remarked)
        assert mind(run, "odo").facts["owes(odo,petra,5)"].text == "Odo owes Petra 5 coins."
        assert not mind(run, "odo").inferred


async def test_a_rejected_action_is_not_chosen_again(mill):
    async with running(mill(model="none")) as run:
        run.send(commands.SetApproval(True))
        chosen = [await run.do(commands.Step(), events.AtAction)]
        chosen += [await run.do(commands.Reject("No."), events.AtAction) for _ in range(6)]
    assert len({each.action for each in chosen}) == 7
