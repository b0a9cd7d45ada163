"""Commands as people and models write them."""

import pytest

from kibitz.agents.orders.commands import parse
from kibitz.agents.orders.wordings import opening, rewordings, uncovering


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("Pick up the Brass Key.", "take brass key"),
        ("pick the key up", "take key"),
        ("place the coin into the slot", "put coin in slot"),
        ("use the knife to cut the rope", "cut rope with knife"),
        ("cut the rope using my knife", "cut rope with knife"),
        ("open the box to find the map", "open box"),
        ("open window (north then east)", "open window"),
        ("Head north-east", "northeast"),
        ("go downstairs", "down"),
        ("climb inside", "in"),
        ("go into the shed", "enter shed"),
        ("walk to the old mill", "go to old mill"),
        ("switch the lamp on", "turn on lamp"),
        ("look beneath the mat", "look under mat"),
        ("say the magic word “plover”", "say plover"),
        ("knock the hat off the peg with a pole", "knock hat with pole"),
        ("turn_dial to 12", "turn dial to 12"),
        ("Keep the lantern lit.", "light lantern"),
        ("keep your torch on", "turn on torch"),
        ("keep the iron gate shut", "close iron gate"),
        ("keep going north", "north"),
        ("keep the iron key", "take iron key"),
        ("take the e\u0301pe\u0301e", "take épée"),
        ("?!", ""),
    ],
)
def test_a_command_has_one_usual_wording(written, mended):
    assert str(parse(written)) == mended


@pytest.mark.parametrize(
    ("command", "tools", "target"),
    [
        ("unlock shed with key", ["key"], "shed"),
        ("give turnip to goat", ["turnip"], "goat"),
        ("wear hat", ["hat"], ""),
        ("ask clerk about weather", [], "clerk"),
        ("turn dial to 12", [], "dial"),
        ("say plover", [], ""),
    ],
)
def test_a_command_says_what_to_hold_and_where_to_be(command, tools, target):
    assert (parse(command).tools, parse(command).target) == (tools, target)


def test_rewordings_begin_with_the_command_itself():
    assert [str(each) for each in rewordings(parse("say plover"))] == ["say plover", "plover"]


@pytest.mark.parametrize(
    ("step", "answer", "first"),
    [
        ("east", "Too bad, but the lab door is closed.", "open door"),
        ("put coal in stove", "The iron stove is closed.", "open stove"),
        ("search box", "It's closed.", "open box"),
        ("search box", "You'll have to open it first.", "open box"),
        ("close box", "It is closed already.", "None"),
        ("search box", "You find nothing.\n\nFar off, the gate is shut.", "None"),
    ],
)
def test_what_an_answer_calls_shut_is_opened_first(step, answer, first):
    assert str(opening(parse(step), answer)) == first


def test_a_step_that_lacks_its_second_thing_gets_one_of_the_note():
    found = list(map(str, rewordings(parse("fill the stove"), ["coal"])))
    assert found == ["fill stove", "fill stove with coal", "put coal in stove"]
    assert list(map(str, rewordings(parse("learn spell"), ["coal"]))) == ["learn spell"]


def test_a_note_says_where_to_look_for_a_thing():
    note = "The key is under the old mat. A coin lies in the jar."
    assert list(map(str, uncovering("brass key", note))) == ["look under old mat", "move old mat"]
    assert list(map(str, uncovering("coin", note))) == ["open jar", "search jar"]
