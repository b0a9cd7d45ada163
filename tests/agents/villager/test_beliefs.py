"""A villager knows only what it saw or was told."""

import pytest

from kibitz.agents.memory.amendment import Amendment
from kibitz.agents.memory.mind import FACTS, INTENTIONS
from kibitz.agents.runner import commands, events
from kibitz.agents.villager import beliefs
from tests.agents.villager.talking import deeds, mind, play, village, wait_until
from tests.driving import running, until


@pytest.fixture
def eelmouth(mill):
    return mill(model="none", world="eelmouth")


async def order(run, who, text):
    run.send(commands.Amend(Amendment(who, INTENTIONS, "add", text=text)))
    await until(lambda: any(each.deed for each in mind(run, who).intentions.values()))


async def test_nothing_out_of_its_sight_changes_its_picture_of_the_village(eelmouth):
    async with running(eelmouth) as run:
        await run.step(60)
        world = run.runner.play.opened.game.world
        for who in world.characters:
            real, other = village(run), village(run).copy()
            here = real.people[who].place
            far = next(place for place in world.places if place != here)
            for key, person in other.people.items():
                if person.place != here:
                    person.place, person.has, person.asleep = far, {"spyglass": 7}, True
                if key != who:
                    person.free_at, person.has["coins"] = 9999, 0
            other.lying = {p: each if p == here else {"ore": 7} for p, each in other.lying.items()}
            pictures = [beliefs.imagined(mind(run, who), world, each) for each in (real, other)]
            assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    ("told", "walks"),
    [
        ("Good day.", ["go tower", "go marsh", "go quay", "go inn", "go smithy", "go cave"]),
        ("Is Ysolde at the cave?", ["go tower"]),
        ("Ysolde has gone to the cave.", ["go cave"]),
    ],
)
async def test_it_looks_for_somebody_where_it_believes_them_to_be(mill, told, walks):
    away = '"09:00": "get a tonic, then work"', '"08:00": go to the cave'
    async with running(mill(away, model="none", world="eelmouth")) as run:
        await play(run, f"Corvin, {told}")
        await order(run, "corvin", "visit Ysolde")
        await wait_until(run, "11:50")
        assert [each.status for each in mind(run, "corvin").intentions.values()] == ["kept"]
    assert deeds(run, "corvin")[: len(walks)] == walks


async def test_it_learns_that_a_dealer_is_sold_out_only_by_going_there(eelmouth):
    async with running(eelmouth) as run:
        await play(run, "become ysolde", "eat tonic")
        await order(run, "corvin", "get a tonic")
        await wait_until(run, "11:55")
        assert "has_only(ysolde,tonic,0)" in mind(run, "corvin").facts
    assert deeds(run, "corvin")[:2] == ["go tower", "go marsh"]


async def test_it_learns_that_a_buyer_cannot_pay_only_by_trying(eelmouth):
    async with running(eelmouth) as run:
        await play(run, "become mara", "drop 30 coins")
        await wait_until(run, "12:30")
        assert "I could not sell 2 eel to mara. Mara has no coins." in repr(mind(run, "finn"))
    assert [turn.action for turn in run.turns if turn.observation["refused"]] == [
        "sell 2 eel to mara"
    ]


@pytest.mark.parametrize(
    ("told", "status"), [("", "refused"), ("A spyglass is lying in the cave.", "kept")]
)
async def test_it_fetches_a_lost_thing_only_if_it_is_told_where(mill, told, status):
    async with running(mill(("price: 15", "price: 1"), model="none", world="eelmouth")) as run:
        await play(run, f"Corvin, {told} Fetch me the spyglass.")
        await wait_until(run, "11:00")
        assert mind(run, "corvin").intentions["1"].status == status


async def test_a_deleted_fact_is_no_longer_planned_with(mill):
    async with running(mill(model="none")) as run:
        for key in ("sells(petra,loaf,3)", "made_at(loaf,bakery)"):
            await run.do(commands.Amend(Amendment("odo", FACTS, "delete", key)), events.Remarked)
        await play(run, "Odo, fetch me a loaf")
        assert mind(run, "odo").intentions["1"].why == "I do not know where to get any loaf."


async def test_a_person_is_offered_only_what_can_be_done(mill):
    async with running(mill(model="none")) as run:
        await play(run, "buy 3 flour", "go bakery")
        offered = run.runner.play.loaded.agent.suggestions(run.runner.play.loaded.seen())
        assert {"make loaf", "buy loaf from petra"} <= {*offered}
        await play(run, "buy loaf", "drop 3 flour")
        offered = run.runner.play.loaded.agent.suggestions(run.runner.play.loaded.seen())
        assert not {"make loaf", "buy loaf from petra"} & {*offered}
