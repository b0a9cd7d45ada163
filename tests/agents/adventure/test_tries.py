"""What the agent remembers of its tries, and how it notices that it is stuck."""

import pytest

from kibitz.agents.adventure.menu.ranking import PROMISING
from tests.driving import TO_DEATH

HALL = "Hall\nYou are in a hall. There is a chest here, and an iron door to the north."


def test_a_failure_is_not_repeated_until_something_here_has_changed(me):
    me.imagine("west", HALL, "Hall")
    assert me.worth("north") > PROMISING
    me.imagine("north", "The iron door is closed.")
    assert (me.worth("north") < 0.01, me.here.blocked) == (True, ("north",))
    me.imagine("wait", "Time passes.")
    assert me.worth("north") < 0.01
    me.imagine("open iron door", "You open the iron door.")
    assert me.worth("north") > PROMISING


def test_failures_and_deaths_are_remembered_through_a_restart(me):
    me.type("pull post", *TO_DEATH, "restart")
    assert me.here.tries["pull post"] == "nothing"
    me.type(*TO_DEATH[:-1])
    assert me.here.tries[TO_DEATH[-1]] == "killed"
    assert me.worth(TO_DEATH[-1]) < 0.001


def test_a_thing_that_the_parser_does_not_see_is_given_up(me):
    me.imagine("west", HALL, "Hall")
    assert me.worth("open chest") > PROMISING
    me.imagine("examine chest", "You can't see any such thing.")
    assert me.worth("open chest") == 0


def test_a_verb_that_the_parser_keeps_refusing_is_given_up(me):
    me.imagine("west", HALL, "Hall")
    me.imagine("search chest", "That's not a verb I recognise.")
    me.imagine("search iron door", "That's not a verb I recognise.")
    me.type("restart")
    assert me.worth("examine storm lantern") > me.worth("search storm lantern") == 0


def test_which_do_you_mean_is_answered_and_counts_as_the_whole_command(me):
    me.imagine("west", "Hall\nYou are in a hall.\nThere is a key here.", "Hall")
    me.imagine("take key", "Which do you mean, the iron key or the brass key?")
    assert me.best == "iron key"
    outcome = me.imagine("iron key", "Taken.")
    assert (outcome.command, me.scene.carried) == ("take iron key", ["iron key"])
    assert "key" not in me.world.things


def test_a_verb_that_worked_is_tried_on_new_things(me):
    me.imagine("west", HALL, "Hall")
    assert me.worth("rub chest") == 0
    me.imagine("rub iron door", "Rubbing it reveals a brass key.")
    assert me.worth("rub chest") > me.worth("pull chest")


def test_what_is_held_is_followed_through_take_all_drop_and_inventory(me):
    me.type("take all")
    assert me.scene.carried == ["storm lantern"]
    me.type("inventory", "north", "drop storm lantern")
    assert me.scene.carried == ["letter"]
    assert me.world.things["storm lantern"] is True


def test_in_the_dark_it_makes_a_light_or_goes_back(me):
    me.imagine("down", "Darkness\nIt is pitch dark.", "Darkness")
    assert me.best == "up"
    me.type("restart", "take lantern")
    me.imagine("down", "Darkness\nIt is pitch dark.", "Darkness")
    assert me.best == "turn on lantern"


@pytest.mark.parametrize(
    ("commands", "kind", "words"),
    [
        (["north", *["south", "north"] * 3], "cycle", "south, north, 3 times"),
        (
            [f"{verb} post" for verb in ("push", "pull", "open", "take", "turn", "eat", "climb")],
            "fixation",
            "7 tries on the post",
        ),
    ],
)
def test_a_rut_is_noticed_and_named(me, commands, kind, words):
    me.type(*commands[:-1])
    assert me.scene.loop is None
    me.type(commands[-1])
    assert me.scene.loop.kind == kind
    assert [words in r.text for r in me.remarks if r.kind == "stuck"] == [True]


def test_a_room_that_answers_everything_alike_is_left(me):
    me.imagine("west", HALL, "Hall")
    for command in ("take chest", "wait", "push door", "jump", "listen"):
        word = command.split()[-1]
        me.imagine(command, f"{word} {word} ...")
    assert "Hall answers everything alike" in me.remarks[-1].text
    assert me.best == "north"
