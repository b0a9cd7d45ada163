"""Laying out, routing and drawing a map, with no screen."""

import random
from collections import defaultdict
from itertools import pairwise

import pytest
from rich.cells import cell_len
from textual.geometry import Region

from kibitz.agents.adventure.language.prose import OPPOSITE
from kibitz.agents.adventure.world.chart import Chart, Place
from kibitz.screens.adventure.map.details import details
from kibitz.screens.adventure.map.drawing import draw, shortened
from kibitz.screens.adventure.map.geometry import LARGE, SMALL, STEPS, between, distance, reverse
from kibitz.screens.adventure.map.layout import lay_out
from kibitz.screens.adventure.map.model import MapModel
from kibitz.screens.adventure.map.passages import point_of


def place(name, exits=(), one_way=(), untried=(), blocked=(), things=(), tries=(), dark=False):
    exits, one_way = dict(exits), frozenset(one_way)
    return Place(name, name, exits, one_way, untried, blocked, things, dict(tries), dark, 1)


def chart(*places, heading_for=""):
    return Chart(
        {each.id: each for each in places}, places[0].id, heading_for, (), "", (), 0, (), ()
    )


def picture(shown, scale=SMALL):
    model = MapModel().following(shown)
    window = Region.from_union([scale.room(cell) for cell in model.cells.values()])
    rows = draw(model, scale, window.grow((2, 2, 2, 2)))
    return "\n".join("".join(text for text, _ in row) for row in rows)


def wanderings(seed, rooms):
    """A world that no sheet of paper could hold, each time that it has gained a room."""
    dice, exits = random.Random(seed), {"0": {}}
    while len(exits) < rooms:
        start, way = dice.choice(list(exits)[-8:]), dice.choice([*OPPOSITE, "pray"])
        new = dice.random() < 0.7
        if way not in exits[start]:
            end = exits[start][way] = str(len(exits)) if new else dice.choice(list(exits))
            exits.setdefault(end, {}).setdefault(OPPOSITE.get(way, "leave"), start)
            if new:
                yield {name: place(name, ways) for name, ways in exits.items()}


@pytest.mark.parametrize("seed", range(4))
def test_no_two_rooms_overlap_and_a_new_room_leaves_its_area_in_shape(seed):
    layout, still = lay_out({}), 0
    for places in wanderings(seed, 110):
        before, layout = layout, lay_out(places, layout)
        assert len(set(layout.cells.values())) == len(places)
        still += before.cells.items() <= layout.cells.items()
        for room, area in before.areas.items():
            was, now = (between(each.cells[area], each.cells[room]) for each in (before, layout))
            assert sum(map(abs, between(was, now))) <= 1
    assert still > 70
    assert len(set(lay_out(places).cells.values())) == 110


def test_lines_join_their_rooms_and_meet_only_to_cross():
    *_, places = wanderings(7, 110)
    model = MapModel().following(chart(*places.values()))
    rooms, passing = set(map(point_of, model.cells.values())), defaultdict(list)
    assert len(model.routes) > 0.6 * len(model.passages)
    for passage, route in model.routes.items():
        ends = [point_of(model.cells[room]) for room in (passage.start, passage.end)]
        steps = [between(*pair) for pair in pairwise(route)]
        assert [route[0], route[-1]] == ends and not rooms & set(route[1:-1])
        assert steps[0] == STEPS.get(passage.way, steps[0])
        assert reverse(steps[-1]) == STEPS.get(passage.back, reverse(steps[-1]))
        for point, pair in zip(route[1:], pairwise(steps), strict=False):
            passing[point].append(pair)
    for lines in (lines for lines in passing.values() if len(lines) > 1):
        assert all(came == went for came, went in lines)
        assert len({max(came, reverse(came)) for came, _ in lines}) == len(lines)


@pytest.mark.parametrize("way", STEPS)
def test_a_room_lies_the_way_that_led_to_it(way):
    cells = lay_out(chart(place("A", {way: "B"}), place("B")).places).cells
    assert between(cells["A"], cells["B"]) == STEPS[way]


def test_a_room_makes_way_for_one_that_lies_before_it():
    path, yard = place("Path", {"east": "Yard"}), place("Yard", {"west": "Hall"})
    cells = lay_out(chart(path, yard, place("Hall")).places).cells
    assert sorted(cells, key=cells.get) == ["Path", "Hall", "Yard"]
    assert len({row for _, row in cells.values()}) == 1


def test_a_loft_stays_by_its_hall_when_the_halls_area_gives_way():
    layout, places = lay_out({}), {}

    def go(start, way, end):
        nonlocal layout
        places[start] = place(start, {**places.get(start, place(start)).exits, way: end})
        places[end] = place(end)
        layout = lay_out(places, layout)

    go("Hall", "up", "Loft")
    for at in range(5):
        go(f"Yard {at - 1}" if at else "Hall", "west", f"Yard {at}")
    go("Hall", "down", "Cave 0")
    first = layout.cells["Hall"]
    for at, way in enumerate(["south"] * 8 + ["west"] * 3 + ["north"] * 12):
        go(f"Cave {at}", way, f"Cave {at + 1}")
    assert layout.cells["Hall"] != first
    assert distance(between(layout.cells["Hall"], layout.cells["Loft"])) == 1


def test_going_through_the_past_moves_nothing():
    history = list(wanderings(1, 40))
    layout = lay_out(history[-1])
    assert lay_out(history[-1], lay_out(history[10], layout)) == layout


def test_every_kind_of_exit_has_its_sign():
    ways = {"east": "Pit", "up": "Loft", "southeast": "Pond", "southwest": "Hall"}
    hall = place("Hall", ways, ["east"], ("west",), ("south",), ("lamp", "rope"))
    others = place("Pit", dark=True), place("Loft", {"down": "Hall"}), place("Pond")
    shown = chart(hall, *others, heading_for="Pond")
    assert [line.rstrip() for line in picture(shown).split("\n")][2:-2] == [
        "     Loft",
        "   ↓   ┆  ↑",
        " ?  Hall•   ──▶   ░Pit",
        " ↺     ×     ╲",
        "                 ⚑Pond",
    ]
    large = picture(shown, LARGE)
    assert not [sign for sign in ("•lamp +1", "┃──▶╎", "╔⚑═", " u ", " d ") if sign not in large]


def test_a_passage_too_long_to_follow_gets_a_sign_at_each_end():
    row = [place(str(at), {"east": str(at + 1)}) for at in range(20)]
    row[0] = place("0", {"east": "1", "north": "19"})
    row[19] = place("19", {"north": "0", "west": "18"})
    assert picture(chart(*row)).count("○") == 2


@pytest.mark.parametrize("name", ["灯台の部屋の奥の階段", "e\u0301" * 30, "[/x]\x1b[31m\nred", ""])
def test_no_name_bends_the_rows(name):
    for scale in (SMALL, LARGE):
        drawn = picture(chart(place(name, {"east": "B"}), place("B")), scale)
        assert len(set(map(cell_len, drawn.split("\n")))) == 1 and "\x1b" not in drawn


def test_a_shortened_name_keeps_its_number():
    assert shortened("Twisty Little Maze 12", 10) == "Twisty…12"
    assert shortened("Top of the Tower", 10) == "Top Tower"


def test_details_say_what_came_of_each_try():
    tries = {"east": "worked", "jump": "killed", "dig": "nothing", "sing": "nothing"}
    hall = place("Hall", {"east": "Pit"}, ["east"], things=("lamp",), tries=tries)
    assert [line.plain for line in details(hall, chart(hall, place("Pit")).places)][1:] == [
        *("Things: lamp", "east → Pit (one way)", "Killed: jump", "Did nothing: dig, sing")
    ]
