"""From the lines of a memory to orders."""

import pytest

from kibitz.agents.orders.commands import VERBS
from kibitz.agents.orders.correcting import corrected
from kibitz.agents.orders.notes import Tip, persons_notes, plain_tip
from kibitz.agents.orders.reading import orders_from
from kibitz.saves.memory.text import Memory


class Words:
    has_dictionary = True

    def knows(self, word):
        return not word.startswith(("unicorn", "teleport", "gleaming"))

    def is_verb(self, word):
        return word in VERBS

    def is_unusual_verb(self, word):
        return word == "zapple"

    def is_play(self, command):
        return command != "restart"


def read(note, do=(), never=(), unless="", where=""):
    tip = corrected(Tip(where, list(do), list(never), unless), note)
    orders = orders_from(note, tip, Words())
    return [order.words if order.is_live else order.standing for order in orders]


@pytest.mark.parametrize(
    "text",
    [
        "Open the box.\nNever go down.",
        "- Open the box.\n\n- Never go down.",
        "# Tips\n1. Open the **box**.\n2) Never go `down`.\n---",
        "* [ ] Open   the box.\n\t* Never go down.\n<!-- mine -->\n- [x] Done.\n~~Gone~~",
        "- Open the\n  box.\n> Never go down.",
    ],
)
def test_notes_are_the_same_however_they_are_laid_out(text):
    assert persons_notes(Memory(pinned=text), ()) == ["Open the box.", "Never go down."]


def test_a_note_that_an_editor_has_wrapped_is_one_note():
    first = "The key of the garden shed is kept under the mat that lies by the"
    assert persons_notes(Memory(f"{first}\nback door"), ()) == [f"{first} back door"]


def test_what_the_agent_wrote_is_no_note():
    memory = Memory("mine", "- its own\n- mine too", "- its note")
    assert persons_notes(memory, {"- its own", "- its note"}) == ["mine", "mine too"]


@pytest.mark.parametrize(
    "note",
    [
        "at shed: unlock door with key, in",
        "never down without lamp",
        "at beach: never east",
        "always read sign",
        "take key, put key in box",
    ],
)
def test_an_order_as_it_is_shown_is_read_back_with_no_model(note):
    (order,) = orders_from(note, plain_tip(note, Words()), Words())
    assert order.words == note


@pytest.mark.parametrize(
    "note",
    [
        "the key is under the mat",
        "east kills",
        "East: quicksand!",
        "east, quicksand",
        "never go down in darkness",
        "go north 3 times",
        "wait 5 turns",
        "take everything except the lantern",
        "drop the lantern when done",
        "open the box if it is safe",
        "don't take the gem and open the box",
    ],
)
def test_prose_is_left_to_the_model(note):
    assert plain_tip(note, Words()) is None


def test_a_step_that_is_copied_from_the_examples_is_dropped():
    assert read("the box opens", do=["open box", "take pretzel"], where="sauna") == ["open box"]


def test_a_warning_is_never_turned_into_an_order():
    assert read("Whatever you do, don't open the box", do=["open box"]) == ["never open box"]
    assert read("the cave is deadly", do=["stay out of the cave"]) == ["never go to cave"]


def test_a_ban_of_what_the_note_asks_for_is_dropped():
    note = "The soap is slippery, but you can take it"
    assert read(note, do=["take soap"], never=["touch soap"]) == ["take soap"]


def test_an_exception_is_kept_wherever_the_model_has_put_it():
    note = "going down is fatal without a light"
    assert read(note, never=["go down"]) == read(note, never=["down without light"])
    assert read(note, never=["go down"]) == ["never down without light"]


def test_a_danger_beside_a_place_forbids_that_way_there():
    orders = read("The sand east of the beach is quicksand.", never=["walk on sand"])
    assert orders == ["at beach: never east"]


@pytest.mark.parametrize(
    ("note", "do", "order"),
    [
        ("the dog wants a bone", ["give dog bone"], "give bone to dog"),
        (
            "shake the pack and put it on the gum",
            ["shake pack", "put on gum"],
            "shake pack, put pack on gum",
        ),
        ("Ann loves pies", ["take pie", "give to Ann"], "take pie, give pie to ann"),
        (
            "The key opens the door. Get the cup inside",
            ["take cup", "open door"],
            "open door, take cup",
        ),
        (
            "zapple opens the gate, if you learn it",
            ["learn spell", "open gate"],
            "learn zapple, zapple gate",
        ),
        ("hit the ogre with your bare hands", ["hit ogre with bare hands"], "hit ogre"),
        ("the key opens the shed", ["unlock shed with key"], "unlock shed with key, open shed"),
        ("you should zapple the poem", ["read poem"], "zapple poem"),
        ("a box with a pen in it", ["open box", "take pen"], "open box, take pen"),
        ("Push the bed aside", ["push bed aside"], "push bed"),
        ("the valve needs closing", ["find valve", "close valve"], "close valve"),
        ("The gem comes off if you prod it. Keep it.", ["prod gem"], "prod gem, take gem"),
        ("every room has a sign. Read the red one", ["read sign"], "read sign"),
        (
            "look behind the rug in the unicorn room",
            ["look behind rug in unicorn room"],
            "look behind rug",
        ),
        (
            "The hatch is ajar. Open it and climb through.",
            ["open hatch"],
            "open hatch, enter hatch",
        ),
        (
            "the hat comes down if you poke it with the pole",
            ["take pole", "poke hat"],
            "take pole, poke hat with pole",
        ),
        ("the gleaming sword is useful", ["take gleaming sword"], "take sword"),
    ],
)
def test_what_a_small_model_leaves_out_is_taken_from_the_note(note, do, order):
    assert read(note, do=do) == [order]


@pytest.mark.parametrize(
    ("note", "do", "why"),
    [
        ("ride the unicorn", ["ride unicorn"], 'the game has no word "unicorn"'),
        ("teleport", ["teleport"], 'the game has no verb "teleport"'),
        ("restart", ["restart"], '"restart" is about the program, and is no move in the game'),
        ("have fun", [], "it names nothing to do or to avoid"),
    ],
)
def test_what_cannot_be_done_is_not_understood_and_says_why(note, do, why):
    assert read(note, do=do) == [f"not understood: {why}"]


@pytest.mark.parametrize(
    ("note", "orders"),
    [
        ("n n e", ["north, north, east"]),
        ("N -> N -> E", ["north, north, east"]),
        ("take the lamp and the rope and go up", ["take lamp, take rope, up"]),
        ("never take the lamp or the rope", ["never take lamp", "never take rope"]),
        ("never drop anything", ["never drop"]),
        ("put the rope down the well", ["put rope down well"]),
        ("Never go east from the beach", ["at beach: never east"]),
        ("at shed: never take lamp", ["at shed: never take lamp"]),
        ("never eat pie, never down without lamp", ["never eat pie", "never down without lamp"]),
        (", ".join(["up", "down"] * 6), [", ".join(["up", "down"] * 6)]),
    ],
)
def test_commands_as_people_list_them_lose_nothing(note, orders):
    assert [each.words for each in orders_from(note, plain_tip(note, Words()), Words())] == orders


def test_a_long_line_does_not_swallow_the_next():
    first = "remember that the quicksand to the east of the beach is really deadly"
    assert persons_notes(Memory(f"{first}\nnever take lamp"), ()) == [first, "never take lamp"]


def test_a_direction_in_a_note_does_not_replace_its_ban():
    note = "Don't eat the turnip, it grows north of the causeway"
    assert read(note, never=["eat turnip"], where="causeway") == ["never eat turnip"]
