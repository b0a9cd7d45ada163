"""The map, built from the text alone."""

from tests.driving import WALKTHROUGH

TO_THE_MARSH = WALKTHROUGH[: WALKTHROUGH.index("poke nest with boathook") - 5]


def is_true_to_the_game(trail):
    return len(set(trail)) == len({ours for ours, _ in trail}) == len({real for _, real in trail})


def test_the_whole_walkthrough_is_mapped_room_for_room_outside_the_maze(me):
    me.type(*TO_THE_MARSH)
    assert len(set(me.trail)) == 19
    assert is_true_to_the_game(me.trail)


def test_a_room_has_its_exits_tried_and_untried_and_its_things(me):
    assert me.here.things == ("storm lantern",)
    me.type("north", "south", "north", "down")
    slipway = me.here
    assert {way: me.chart.places[to].name for way, to in slipway.exits.items()}["south"] == (
        "Causeway"
    )
    assert {"west", "east", "north"} <= set(slipway.untried)
    assert "south" not in slipway.untried


def test_things_dropped_in_a_maze_tell_its_rooms_apart(me):
    me.type(*TO_THE_MARSH)
    start = len(me.trail)
    me.type("north", "drop crank", "east", "drop can", "north", "drop matches", "south", "south")
    maze = [step for step in me.trail[start:] if step[0].startswith("Reed")]
    assert 3 <= len(set(maze)) < len(maze) - 3
    assert is_true_to_the_game(maze)
    assert {"Reed Beds", "Reed Beds 2", "Reed Beds 3"} <= {p.name for p in me.chart.places.values()}


def test_in_a_maze_it_wants_to_drop_a_spare_thing_but_not_its_light(me):
    me.type(*TO_THE_MARSH, "inventory", "north", "east", "north")
    assert me.best.startswith("drop ")
    assert "lantern" not in me.best


def test_rooms_that_share_a_name_are_told_apart_by_their_descriptions(me):
    pines, oaks = "You are among pines. A path leads east.", "You are among oaks, east of a hill."
    me.imagine("west", f"Forest\n{pines}", "Forest")
    first = me.scene.room
    me.imagine("east", f"Forest\n{oaks}", "Forest")
    assert me.here.name == "Forest 2"
    me.imagine("west", "Forest", "Forest")
    assert me.scene.room == first
    me.imagine("east", "Forest\nA bird sings.", "Forest")
    assert me.here.name == "Forest 2"


def test_a_look_alike_is_split_off_when_an_exit_belies_the_map(me):
    forest = "Forest\nYou are among trees."
    me.imagine("west", forest, "Forest")
    first = me.scene.room
    me.imagine("north", "Glade\nYou are in a glade.", "Glade")
    me.imagine("east", forest, "Forest")
    assert me.scene.room == first
    me.imagine("north", "Cliff\nYou are on a cliff.", "Cliff")
    places = {place.name: place for place in me.chart.places.values()}
    assert places["Glade"].exits == {"east": places["Forest 2"].id}
    assert places["Forest"].exits == {"north": places["Glade"].id}
    assert places["Forest 2"].exits == {"north": places["Cliff"].id}


def test_a_passage_is_one_way_once_the_way_back_has_failed(me):
    start = me.scene.room
    me.imagine("down", "Pit\nYou are in a pit.", "Pit")
    assert start in me.policy.router.ways
    assert not me.chart.places[start].one_way
    me.imagine("up", "You can't go that way.")
    assert start not in me.policy.router.ways
    assert me.chart.places[start].one_way == {"down"}


def test_a_walk_opens_again_what_it_had_to_open_the_first_time(me):
    me.imagine("west", "The gate is closed.")
    me.imagine("open gate", "You open the gate.")
    me.imagine("west", "Garden\nYou are in a garden.", "Garden")
    garden = me.scene.room
    me.type("restart")
    assert me.policy.router.step_to(garden) == "open gate"
    me.imagine("open gate", "You open the gate.")
    assert me.policy.router.step_to(garden) == "west"
