"""Commands as people and models write them."""

import pytest

from kibitz.agents.orders.commands import parse, rewordings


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
