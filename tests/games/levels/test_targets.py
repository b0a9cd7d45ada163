from random import Random

import pytest

from kibitz.games.errors import BadGame
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.game import Workshop, workshop_spec
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import metric_named, with_metrics
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.targets import Bounds, parse_targets, targets_in_words
from kibitz.games.protocol import Action

ROOMS = "...#... ....... ...#... #.#####"
STAGE = "---------- ---SS?--o- ---------- <>-------X []--E---XX XXX-XX--XX"


def workshop(domain, targets, **terms):
    rules, requirements = DOMAINS[domain], Requirements(domain, parse_targets([targets]), **terms)
    return Workshop(workshop_spec(requirements, rules.blank(*rules.size), 1))


def design(game, *calls):
    return [game.act([Action(call, call)]) for call in calls][-1].text


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("path=9", 9),
        ("PATH == 9", Bounds(9, 9)),
        ("path>9", Bounds(10, None)),
        ("path ≤ 9%", Bounds(None, 9)),
        ("path=3-9", Bounds(3, 9)),
        ("path>=3, path<10", Bounds(3, 9)),
    ],
)
def test_a_target_is_read_as_typed_and_written_back(typed, target):
    assert parse_targets([typed]) == {"path": target}
    assert parse_targets([targets_in_words({"path": target})]) == {"path": target}


@pytest.mark.parametrize(
    ("domain", "targets", "cause"),
    [
        ("binary", "path=9..3", "is not like path=64"),
        ("binary", "path>9 path<3", "path>=10 and path<=2 contradict each other"),
        ("binary", "dead_end=3", "Did you mean dead_ends"),
        ("binary", "regions=2", "It must be 1"),
        ("binary", "path>=150 walls>=50", "path>=150 together with walls>=50"),
        ("zelda", "enemies_in_attic=1", "The areas are left, right"),
        ("zelda", "rooms_in_top=1", "not rooms"),
        ("zelda", "enemies<=2 enemies_in_top>=3", "enemies_in_top>=3 together with enemies<=2"),
        ("zelda", "key_outside_top==0 key_outside_bottom==0", "together with key_outside_bottom"),
        ("zelda", "player_key>=20 key_door>=20 moves<=30", "together with moves<=30"),
        ("mario", "pits==0 widest_pit>=3", "pits==0 together with widest_pit>=3"),
    ],
)
def test_targets_that_no_level_meets_are_refused(domain, targets, cause):
    with pytest.raises(BadGame, match=cause):
        workshop(domain, targets)


@pytest.mark.parametrize(
    ("domain", "level", "values"),
    [
        ("binary", ROOMS, {"rooms": 2, "dead_ends": 1, "loops": 0, "walls": 28.6, "regions": 1}),
        ("binary", ROOMS, {"symmetry_x": 92, "walls_in_bottom_edge": 85.7, "walls_in_top": 7.1}),
        ("binary", "..... .#.#. .....", {"loops": 2, "symmetry_y": 100, "rooms": 0}),
        ("door", "#D# #.# #.D", {"dead_ends": 0, "bends": 1, "walls_in_border": 83.3}),
        ("zelda", "PE.K E##. E..D", {"moves": 5, "enemies_in_left": 3, "enemies_outside_top": 2}),
        ("sokoban", "@$.*", {"crates_on_goals": 1, "goals_in_right": 2, "moves": 1}),
        ("loderunner", "#-.# #--G bM.B", {"whole_ladders": 2, "whole_ropes": 2, "solids": 1}),
        ("mario", STAGE, {"pits": 2, "widest_pit": 2, "pipes": 1, "platforms": 1, "relief": 2}),
        ("mario", STAGE, {"pits_in_first_4": 1, "coins_placed_in_left": 0, "question_blocks": 1}),
    ],
)
def test_each_metric(domain, level, values):
    rules, grid = DOMAINS[domain], Grid.of(level.split())
    found = with_metrics(rules, grid, rules.evaluate(grid), values).metrics
    assert {name: found[name] for name in values} == values


@pytest.mark.parametrize("domain", ["binary", "zelda", "sokoban", "loderunner", "mario"])
def test_targets_that_a_valid_level_meets_are_never_called_impossible(domain):
    rng, rules = Random(2), DOMAINS[domain]
    for generator in ("flat", "bsp", "maze", "cellular"):
        game = workshop(domain, "")
        game.act([Action(f"{generator}; connect")])
        grid, draft = game.design.draft.grid, game.design.draft
        located = [
            f"{t}_{way}_{a}"
            for t in rules.things
            for way in ("in", "outside")
            for a in ("top", "left")
        ]
        metrics = with_metrics(rules, grid, draft.verdict, located).metrics
        names = [n for n in metrics if type(metrics[n]) is int and metric_named(domain, n)]
        for _ in range(30):
            targets = {name: Bounds(metrics[name], metrics[name]) for name in rng.sample(names, 6)}
            assert Requirements(domain, targets).checked(*rules.size)


def test_a_bound_has_no_tolerance():
    level = DOMAINS["binary"].evaluate(Grid("." * 40, 40))
    met = [
        Requirements("binary", parse_targets([t])).is_met(level) for t in ("path=40", "path>=40")
    ]
    assert met == [True, False]


@pytest.mark.parametrize(
    ("domain", "targets"),
    [
        ("binary", "symmetry_x==100 symmetry_y==100 dead_ends>=12 path>=50"),
        ("binary", "path<=20 walls_in_border==100"),
        ("door", "doors_outside_bottom_edge==0 dead_ends==0 rooms==3"),
        ("zelda", "enemies==5 enemies_outside_bottom==0 key_outside_top_left_corner==0 walls<=20"),
        ("sokoban", "crates==3 goals_outside_right==0 crates_outside_left==0 min_pushes>=9"),
        ("loderunner", "symmetry_x==100 gold==8 whole_ropes==2 player_outside_bottom_edge==0"),
        ("mario", "pits==2 widest_pit>=5 pipes==2 cannons==1 enemies==3 enemies_in_first_10==0"),
    ],
)
def test_the_search_meets_bounds_places_and_shapes(domain, targets):
    game = workshop(domain, targets)
    said = design(game, "platforms" if DOMAINS[domain].side_view else "bsp", "connect", "search")
    assert "Finished. The targets are met. Met: " in said
    if "symmetry_x" in targets:
        terrain = DOMAINS[domain].terrain(game.design.draft.grid).rows
        assert terrain == [row[::-1] for row in terrain]


def test_the_end_names_what_was_met_and_what_was_not():
    game = workshop("binary", "walls==0 loops>=0 path<=20", steps=1)
    said = design(game, "flat")
    assert "Met: walls 0 (target 0), loops 0 (target >=0). Not met: path 30 (target <=20)." in said


def test_a_mirror_spares_pieces_and_locks():
    requirements = Requirements("zelda")
    game = Workshop(workshop_spec(requirements, Grid.of(["#..P", "#..#", "#..."]), 1))
    game.act([Action("lock 3 2; mirror_x")])
    assert game.design.draft.rows == ["...P", "#..#", "...."]
