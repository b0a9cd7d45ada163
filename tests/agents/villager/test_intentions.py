import pytest

from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.mind import EPISODES, INTENTIONS
from kibitz.agents.runner import commands, events
from tests.agents.villager.talking import deeds, mind, play, says, talk, village, wait_until
from tests.driving import asked, old_game, prompt_of, running, until
from tests.fake_ollama import Stall

BESIDE_ODO = ("at: bakery\n    has", "at: mill\n    has")


def states(run, who):
    return [(each.words, each.status, each.why) for each in mind(run, who).intentions.values()]


def remembered(run, who):
    return " ".join(each.text for each in mind(run, who).episodes.values())


def amend(who, verb, key="", text="", part=INTENTIONS):
    return commands.Amend(Amendment(who, part, verb, key, text))


async def test_what_is_fetched_is_brought_to_wherever_the_asker_is_and_work_goes_on(mill):
    async with running(mill(model="none", world="eelmouth")) as run:
        await play(run, "Corvin, fetch me an eel", "go smithy")
        await wait_until(run, "11:50")
        assert states(run, "corvin") == [("bring 1 eel to the visitor", "kept", "")]
        assert "I promised the visitor to bring 1 eel" in remembered(run, "corvin")
    trip = ["go quay", "buy 1 eel from finn", "go smithy", "give 1 eel to visitor", "go square"]
    assert deeds(run, "corvin")[:5] == trip


async def test_what_is_at_hand_is_given_with_the_answer(mill):
    async with running(mill(model="none")) as run:
        turn = await talk(run, "Odo, give me two flour")
        assert states(run, "odo") == [("bring 2 flour to the visitor", "kept", "")]
    assert turn.observation["state"]["people"]["visitor"]["has"]["flour"] == 2


async def test_a_meeting_is_kept_on_time_though_long_work_falls_due_before_it(mill):
    async with running(mill(("get 2 flour", "get 9 flour"), model="none")) as run:
        await play(run, "Odo, meet me at the bakery at ten", "go bakery")
        await wait_until(run, "10:05")
        (greeting,) = (turn for turn in run.turns if "Here I am" in turn.action)
        assert greeting.observation["state"]["began"] == 600
        assert [each[1] for who in ("odo", "visitor") for each in states(run, who)] == ["kept"] * 2
        await wait_until(run, "11:30")
    assert deeds(run, "odo") == ["go bakery", "go mill", "make 9 flour"]


async def test_one_who_is_stood_up_drops_it_remembers_why_and_says_so(mill):
    async with running(mill(model="none")) as run:
        await play(run, "Odo, meet me at the bakery at ten")
        await wait_until(run, "12:30")
        why = "I waited, and the visitor did not come."
        assert states(run, "odo") == [("meet the visitor at the bakery at 10:00", "dropped", why)]
        assert why in remembered(run, "odo")
    assert sum(turn.action.endswith(why) and turn.actor == "odo" for turn in run.turns) == 1


async def test_a_fetch_that_fails_is_tried_again_and_then_dropped(mill):
    async with running(
        mill(("ribbon: 5, ", ""), ("find Brannoch", "work"), model="none", world="eelmouth")
    ) as run:
        await play(run, "find brannoch", "Brannoch, fetch me a ribbon")
        await wait_until(run, "17:00")
        _, status, why = states(run, "brannoch")[-1]
        assert (status, why) == ("dropped", "Corvin has no ribbon.")
        assert f"but I gave it up. {why}" in remembered(run, "brannoch")


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (["Odo, give me 50 coins"], "I have only 10 coins."),
        (["Odo, give me 9 coins"], "That is too much to ask."),
        (
            ["Odo, meet me here at noon", "Odo, go to the bakery at 12:10"],
            "I am to be elsewhere then.",
        ),
        (
            ["Odo, never give Petra anything", "Odo, give Petra a flour"],
            "I know better than to give anything to Petra.",
        ),
    ],
)
async def test_a_refusal_has_its_reason(mill, lines, why):
    async with running(mill(model="none")) as run:
        await play(run, *lines)
        assert states(run, "odo")[-1][1:] == ("refused", why)
    assert f"say to visitor: I will not. {why}" in [turn.action for turn in run.turns]


async def test_a_sale_of_several_is_made_once(mill):
    async with running(
        mill(("sells: [loaf]", "sells: [loaf]\n    buys: [flour]"), model="none")
    ) as run:
        await play(run, "Odo, sell 2 flour to Petra", "wait 50")
        assert (states(run, "odo")[0][1], village(run).people["petra"].has["flour"]) == ("kept", 2)


async def test_ids_of_several_words_are_acted_on(mill):
    swaps = (
        ("  petra:", "  old_petra:"),
        ("bakery: {", "bake_house: {"),
        ("[bakery]", "[bake_house]"),
    )
    swaps += ("at: bakery", "at: bake_house"), ("loaf", "rye_loaf")
    async with running(mill(*swaps, model="none")) as run:
        await play(run, "Odo, fetch me a rye loaf", "wait 90")
        assert states(run, "odo") == [("bring 1 rye loaf to the visitor", "kept", "")]


async def test_a_message_is_delivered(mill):
    async with running(mill(model="none")) as run:
        await play(run, "Odo, tell Petra that the brook is rising", "wait 30")
        assert states(run, "odo")[0][1] == "kept"
        assert "A message from the visitor: the brook is rising" in repr(mind(run, "petra").notes)


async def test_the_asker_can_let_it_off(mill):
    async with running(mill(model="none")) as run:
        await play(run, "Odo, bring me a loaf at noon", "Odo, never mind the loaf")
        assert states(run, "odo")[0][1:] == ("dropped", "The visitor let me off.")


async def test_the_model_reads_what_is_not_plain_and_then_answers_with_no_recall(mill, fake):
    fake.script.extend([{"request": "bring a thing to me"}, {"thing": "loaf"}])
    fake.script.append(says("If I must...", agree="yes"))
    async with running(mill(), fake) as run:
        turn = await talk(run, "Odo, I could do with some bread by noon")
        (promise,) = mind(run, "odo").intentions.values()
    assert (promise.words, promise.reader) == ("bring 1 loaf to the visitor by 12:00", "fake")
    assert (turn.chosen_by, len(fake.requests)) == ("model", 3)


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (says("No, I cannot leave the wheel.", agree="yes"), "refused"),
        (says("Aye, I will be there.", agree="no"), "waiting"),
        (says("The wheel needs me...", agree="no"), "refused"),
    ],
)
async def test_its_words_count_for_more_than_its_yes_or_no(mill, fake, reply, status):
    fake.script.append(reply)
    async with running(mill(), fake) as run:
        await talk(run, "Odo, meet me at the bakery at noon")
        assert states(run, "odo")[0][1] == status


async def test_what_cannot_be_done_is_not_put_to_the_model_and_costs_no_second_call(mill, fake):
    fake.script.append(says("Of course, with pleasure."))
    async with running(mill(), fake) as run:
        turn = await talk(run, "Odo, give me 50 coins")
    assert [list(asked(each)) for each in fake.requests] == [["reasoning", "mood", "say"]]
    assert (turn.action, turn.chosen_by) == (
        "say to visitor: I will not. I have only 10 coins.",
        "rule",
    )


async def test_a_yes_in_words_that_it_cannot_say_stands_and_costs_no_second_call(mill, fake):
    fake.script.append(says("Here, take this loaf meanwhile.", agree="yes"))
    async with running(mill(), fake) as run:
        turn = await talk(run, "Odo, meet me at the bakery at noon")
    assert turn.action.startswith("say to visitor: I will meet you at the bakery at 12:00.")
    assert (turn.chosen_by, len(fake.requests)) == ("rule", 1)


async def test_asked_a_favour_it_is_not_shown_its_last_line_or_promise(mill, fake):
    fake.script.extend([says(f"Aye, {word}...", agree="yes") for word in ("willingly", "gladly")])
    async with running(mill(), fake) as run:
        await talk(run, "Odo, meet me at the bakery at noon")
        await talk(run, "Odo, give me a flour")
    assert not any(each in prompt_of(fake.requests[-1]) for each in ("willingly", "You promised"))


@pytest.mark.parametrize(
    ("line", "choice", "words"),
    [
        (
            "Mara, would you mention to your brother that the pump leaks?",
            "pass a message to Brannoch",
            "tell Brannoch: the pump leaks",
        ),
        (
            "Mara, Finn's cough is worse. An ale would do him good.",
            "bring ale to Finn",
            "bring 1 ale to Finn",
        ),
        (
            "Mara, that stew smells good. I would be glad to have two bowls.",
            "bring stew to me",
            "bring 2 stew to the visitor",
        ),
        (
            "whisper to mara: I fled my wedding. I would die if that got out.",
            "keep a secret",
            "keep secret: I fled my wedding. I would die if that got out.",
        ),
    ],
)
async def test_a_line_is_read_with_choices_made_from_its_words(mill, fake, line, choice, words):
    fake.script.extend([{"request": choice}, says("Very well, my duck.", agree="yes")])
    start = "at: square\n    coins: 12", "at: inn\n    coins: 12"
    async with running(mill(start, world="eelmouth"), fake) as run:
        await talk(run, line)
        assert states(run, "mara")[0][0] == words


@pytest.mark.parametrize(
    "line",
    [
        "Your flour is the best I have ever had.",
        "I think Petra has been using too much flour.",
        "I'm off to the bakery now. Wish me luck.",
        "I'd like to buy some flour.",
    ],
)
async def test_a_remark_is_not_read_for_a_request(mill, fake, line):
    async with running(mill(), fake) as run:
        await talk(run, f"Odo, {line}")
    assert not any("request" in asked(each) for each in fake.requests)


async def test_a_promise_that_nobody_asked_for_binds_too_and_stays_in_its_prompt(mill, fake):
    fake.script.extend([{"questions": []}, says("Hungry? I'll bring you a loaf.")])
    async with running(mill(), fake) as run:
        await talk(run, "Hello, Odo")
        assert states(run, "odo") == [("bring 1 loaf to the visitor", "waiting", "")]
        await talk(run, "Odo, what now?")
    assert "You promised the visitor to bring 1 loaf" in prompt_of(fake.requests[-1])


@pytest.mark.parametrize(
    ("lines", "spreads"),
    [
        (["I buried my savings under the willow."], True),
        (["I buried my savings under the willow.", "Keep that quiet, please."], False),
        (["Can you keep a secret?", "I buried my savings under the willow."], False),
    ],
)
async def test_a_gossip_keeps_the_secret_that_it_has_promised_to(mill, lines, spreads):
    async with running(mill(BESIDE_ODO, model="none")) as run:
        await play(run, *(f"whisper to petra: {line}" for line in lines))
        await play(run, "become odo", "Petra, where are the savings buried?", "wait 600")
    assert any("willow" in turn.action for turn in run.turns if turn.actor == "petra") == spreads


async def test_a_secret_is_shown_to_the_model_only_for_the_ears_that_know_it(mill, fake):
    fake.script.append(says("I will not tell a soul.", agree="yes"))
    async with running(mill(BESIDE_ODO, ("playbook: gossip", "model: none")), fake) as run:
        turn = await talk(run, "whisper to odo: I buried my savings under the willow. Tell nobody.")
        assert (turn.action.split()[0], states(run, "odo")[0][1]) == ("whisper", "standing")
        for verb in ("say", "whisper"):
            await talk(run, f"{verb} to odo: Where are my savings?")
            assert ("willow" in prompt_of(fake.requests[-1])) == (verb == "whisper")
        for line in ("become odo", "The savings are under the willow!"):
            await run.do(commands.Play(line, in_passing=True), events.Played)
        assert states(run, "odo")[0][1:] == ("dropped", "I let it out to Petra.")


async def test_a_line_in_its_memory_file_is_read_in_a_pause_and_goes_with_its_line(mill, home):
    async with running(mill(model="none")) as run:
        file = await until(lambda: (path := home / "saves/s.minds/odo.md").exists() and path)
        file.write_text(
            "- Take Petra 2 flour, or else.\n- Give Petra 2 flour\n- Never go to the bakery\n"
        )
        await until(
            lambda: [s[1] for s in states(run, "odo")] == ["not understood", "waiting", "standing"]
        )
        file.write_text("- Give Petra 2 flour\n")
        await until(lambda: len(states(run, "odo")) == 1)
        await play(run, "wait 40")
        assert states(run, "odo") == [("bring 2 flour to Petra", "kept", "")]
        assert village(run).people["petra"].has["flour"] == 2


async def test_a_daily_note_is_carried_out_each_day_and_credited_to_the_order(mill):
    note = "    forgetting: 0.6", "    memory: Every day at noon, go to the bakery."
    async with running(mill(note, model="none")) as run:
        await wait_until(run, "13:00", day=2)
        assert states(run, "odo")[0][1:] == ("waiting", "Kept on day 2.")
    walks = [turn for turn in run.turns if (turn.actor, turn.action) == ("odo", "go bakery")]
    assert [(turn.observation["state"]["began"] % 1440, turn.chosen_by) for turn in walks] == [
        (710, "order")
    ] * 2


async def test_an_added_episode_a_hint_and_the_visitors_memory_are_notes_too(mill):
    async with running(mill(model="none")) as run:
        run.send(amend("petra", "add", text="I must visit Odo at noon", part=EPISODES))
        run.send(commands.Hint("Be brave."))
        run.send(commands.Hint("buy a loaf"))
        await until(lambda: states(run, "visitor") == [("get 1 loaf", "waiting", "")])
        await run.edit_memory(pinned="Give Odo 3 coins")
        await until(lambda: len(states(run, "visitor")) == 2)
        await run.step(16)
        assert [each[1] for each in states(run, "visitor")] == ["kept", "kept"]
        assert states(run, "petra")[0][0] == "meet Odo at 12:00"


async def test_a_note_that_is_not_plain_waits_for_a_model_and_is_read_once(mill, fake):
    note = "    forgetting: 0.6", "    memory: Petra would be glad of some flour."
    fake.script.extend([Stall(), {"request": "bring flour to Petra"}])
    async with running(mill(note, model="none"), fake) as run:
        await until(lambda: "with no model" in str(states(run, "odo")))
        run.send(commands.Configure({"model": "fake"}))
        await until(lambda: fake.requests)
        run.send(commands.Hint("Hm."))  # It cuts the reading short.
        await until(lambda: states(run, "odo") == [("bring 1 flour to Petra", "waiting", "")])
        await run.step(2)
    assert sum("request" in asked(each) for each in fake.requests) == 2


async def test_a_person_cancels_or_corrects_one_and_it_rewinds_and_resumes(mill, home):
    async with running(mill(model="none")) as run:
        await talk(run, "Odo, meet me at the bakery at noon")
        await run.step()
        await run.do(amend("odo", "delete", "1"), events.Remarked)
        assert "not open" in await run.refusal(amend("odo", "delete", "1"))
        await wait_until(run, "13:00")
        assert (states(run, "odo")[0][1], deeds(run, "odo")) == ("cancelled", [])
        await run.rewind(2)
        run.send(amend("odo", "edit", "1", "go to the bakery at 11:00"))
        await until(lambda: states(run, "odo")[-1][0] == "go to the bakery at 11:00")
    async with running(old_game(home)) as run:
        await wait_until(run, "13:00")
        assert [each[1] for each in states(run, "odo")] == ["cancelled", "kept"]


async def test_a_step_that_the_person_rejects_is_put_off(mill):
    async with running(mill(model="none")) as run:
        await run.do(commands.Hint("go to the bakery"), events.Remarked)
        run.send(commands.SetApproval(True))
        assert (await run.do(commands.Step(), events.AtAction)).action == "go bakery"
        assert (await run.do(commands.Reject("No."), events.AtAction)).action != "go bakery"
        assert states(run, "visitor")[0][1:] == ("waiting", "Something held me back.")
