from random import Random

import pytest

from kibitz.agents.designer.briefs.reading import read_by_rule
from kibitz.agents.designer.briefs.sizes import size_of
from kibitz.agents.designer.briefs.vocabulary import domain_of
from kibitz.agents.designer.briefs.wishes import Setting
from kibitz.app.designs import design_spec
from kibitz.core.errors import KibitzError
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.targets import parse_targets


def read(name, brief):
    domain = DOMAINS[name]
    size = dict(zip(("width", "height"), domain.size, strict=True)) | size_of(brief, domain)
    parts = read_by_rule(brief, Setting(domain, size["width"], size["height"]), {})
    targets = {name: target for part in parts for name, target in part.targets.items()}
    return targets, [part.text for part in parts if part.problem]


@pytest.mark.parametrize(
    ("domain", "brief", "targets"),
    [
        ("binary", "longest route exactly 58, at most 8 dead ends", "path==58 dead_ends<=8"),
        ("binary", "between 35 and 45 percent walls, a path over 60", "walls=35..45 path>60"),
        ("binary", "TWO ROOMS, SOLUTION AROUND 40 MOVES", "rooms==2 path=40"),
        ("binary", "I don’t want any cul-de-sacs. Path of 30 or more.", "dead_ends==0 path>=30"),
        ("binary", "the path can't be more than forty-four", "path<=44"),
        ("binary", "path over 30 and under 50", "path=31..49"),
        ("binary", "a 12x10 maze", "width==12 height==10"),
        ("binary", "24 wide, 10 high", "width==24 height==10"),
        ("binary", "symmetric top to bottom", "symmetry_y==100"),
        ("binary", "mirrored left and right", "symmetry_x==100"),
        ("binary", "symmetric both ways", "symmetry_x==100 symmetry_y==100"),
        ("binary", "at least 70% floor", "walls<=30"),
        ("binary", "no more than a quarter of it should be wall", "walls<=25"),
        ("binary", "a solid wall all round the outside", "walls_in_border==100"),
        ("door", "doors on the west and east sides", "doors_in_left_edge>0 doors_in_right_edge>0"),
        ("door", "both doors along the bottom", "doors_outside_bottom_edge==0"),
        ("door", "door to door in 18", "path==18"),
        ("zelda", "20 steps to the key and another 25 to the door", "player_key==20 key_door==25"),
        ("zelda", "start to key to door should take 70+ moves", "moves>=70"),
        ("zelda", "two guards is plenty", "enemies<=2"),
        ("zelda", "3 enemies in the top half", "enemies==3 enemies_outside_top==0"),
        ("zelda", "6 enemies, none in the top half", "enemies==6 enemies_in_top==0"),
        ("zelda", "key and door in the top half", "key_outside_top==0 door_outside_top==0"),
        ("zelda", "hide the key far from the hero", "player_key>=36"),
        ("sokoban", "4 boxes, hard, twenty pushes minimum", "crates==4 min_pushes>=20"),
        ("sokoban", "3 crates, none already on a goal", "crates==3 crates_on_goals==0"),
        ("loderunner", "3 ladders, 12 rope tiles", "whole_ladders==3 ropes==12"),
        (
            "loderunner",
            "gold on the right, five to eight pieces",
            "gold=5..8 gold_outside_right==0",
        ),
        ("mario", "no pits, pipes or cannons", "pits==0 pipes==0 cannons==0"),
        ("mario", "collect 8 coins and stomp 2 enemies", "coins==8 kills==2"),
        ("mario", "64 tiles long with a pit at least 4 tiles wide", "width==64 widest_pit>=4"),
        ("mario", "5 pits, none wider than 3", "pits==5 widest_pit<=3"),
        ("mario", "3 pits 2 tiles wide", "pits==3 widest_pit==2"),
        ("mario", "5 goombas and 3 koopas", "enemies==8"),
        ("mario", "no enemies, just coins", "enemies==0 coins_placed=5..12"),
        ("zelda", "too many enemies", "enemies=1..2"),
        ("zelda", "I don't want a long path", "moves=9..18"),
        ("zelda", "the level isn't symmetric. enemies: none", "symmetry_x<=80 enemies==0"),
        ("zelda", "the key anywhere but the top half", "key_in_top==0"),
        ("zelda", "symmetric dungeon key in the top half", "symmetry_x==100 key_outside_top==0"),
        ("zelda", "some enemies, but fewer than five", "enemies=1..4"),
        ("zelda", "cap the enemies at three", "enemies<=3"),
        ("binary", "path=64 dead_ends>=12", "path=64 dead_ends>=12"),
        ("binary", "80% symmetric, wall density 0.3-0.4", "symmetry_x=80 walls=30..40"),
        ("binary", "a 64x64 maze, a path of 1,000", "width==64 height==64 path==1000"),
        ("binary", "15 on a side, a path in the fifties", "width==15 height==15 path=50..59"),
        ("door", "38 steps, give or take 2", "path=36..40"),
        ("binary", "exactly 50 walls", "wall_tiles==50"),
        ("door", "size: 20x12 / rooms: 3", "width==20 height==12 rooms==3"),
        ("mario", "the player has to jump at least 5 times", "jumps>=5"),
    ],
)
def test_plain_words_need_no_model(domain, brief, targets):
    assert read(domain, brief) == (parse_targets([targets]), [])


@pytest.mark.parametrize(
    ("domain", "brief"),
    [
        ("zelda", "no enemies near the player"),
        ("zelda", "no small rooms"),
        ("zelda", "three 4x4 rooms"),
        ("zelda", "half the enemies on the left"),
        ("zelda", "an enemy in each corner"),
        ("zelda", "the last design had 9 enemies"),
        ("binary", "only one solution"),
        ("binary", "corridors 2 tiles wide"),
        ("door", "3 doors"),
        ("door", "doors not on the same side"),
        ("mario", "no enemies on platforms"),
        ("mario", "pipes 3 tiles high"),
        ("mario", "leave the enemies out"),
    ],
)
def test_words_that_only_look_plain_set_no_target(domain, brief):
    targets, unscored = read(domain, brief)
    assert (targets, len(unscored)) == ({}, 1)


@pytest.mark.parametrize(
    ("brief", "target"),
    [("add 3 enemies", "==10"), ("remove two enemies", "==5"), ("too many enemies", "<=4")],
)
def test_a_change_counts_from_the_level_as_it_stands(brief, target):
    (part,) = read_by_rule(brief, Setting(DOMAINS["zelda"], 16, 16, {"enemies": 7}), {})
    assert part.targets == parse_targets([f"enemies{target}"])


def test_what_is_not_read_is_kept_apart_and_the_rest_stands():
    targets, unscored = read("zelda", "a spooky crypt with 4 enemies, twice as many rooms as loops")
    assert targets == parse_targets(["enemies==4"])
    assert unscored == ["a spooky crypt", "twice as many rooms as loops"]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"brief": "no enemies, and five guards"}, '"5 guards": it contradicts "no enemies"'),
        ({"brief": "path over 50 and under 30"}, 'it contradicts "path at least 51"'),
        ({"brief": "easy but hard"}, '"hard": it contradicts "easy"'),
        ({"brief": "an open, cramped maze"}, 'it contradicts "an open"'),
        ({"brief": "a 5x5 maze with a path of 200"}, "no 5x5 binary level has path==200"),
        ({"brief": "no walls and a path of 100"}, "path==100 together with walls==0"),
        ({"brief": "40 crates on 5x5"}, "crates==40. It must be from 1 to 23"),
        ({"brief": "a 90x90 maze"}, "up to 64x64, not 90x90"),
        (
            {"brief": "a 9x9 maze", "size": "12x12"},
            "The level is 12x12, and the brief gives another",
        ),
        (
            {"brief": "stomp 3 goombas", "targets": ["enemies<2"]},
            "kills==3 together with enemies<=1",
        ),
        ({"brief": "key in the top half, key in the bottom half"}, "with key_in_bottom>=1"),
        ({"brief": "no walls, 5 loops"}, "loops==5 together with walls==0"),
        ({"brief": "doors on opposite sides, path of 3"}, "together with path==3"),
        ({"targets": ["path=9"]}, "Add --domain"),
    ],
)
def test_a_brief_that_cannot_be_met_is_refused_before_it_starts(asked, cause):
    with pytest.raises(KibitzError) as raised:
        design_spec(asked, 1)
    assert cause in raised.value.message


@pytest.mark.parametrize(
    ("brief", "domain"),
    [
        ("a twisty maze", "binary"),
        ("two doors far apart", "door"),
        ("a key, a door and 3 enemies", "zelda"),
        ("three crates", "sokoban"),
        ("gold, ladders and enemies", "loderunner"),
        ("A MARIO level with gold", "mario"),
    ],
)
def test_a_brief_tells_its_domain(brief, domain):
    assert domain_of(brief) == domain


@pytest.mark.parametrize("domain", DOMAINS)
def test_any_jumble_of_words_gives_targets_that_the_workshop_takes(domain):
    rng = Random(1)
    words = [
        "no",
        "not",
        "a",
        "few",
        "many",
        "0",
        "1",
        "3",
        "40",
        "999999",
        "99999999999",
        "%",
        "at",
        "least",
        "over",
        "under",
        "between",
        "and",
        "or",
        ",",
        "with",
        "than",
        "more",
        "top",
        "left",
        "corner",
        "opposite",
        "first",
        "0",
        "columns",
        "of",
        "them",
        "each",
        "walls",
        "floor",
        "path",
        "key",
        "door",
        "doors",
        "player",
        "enemies",
        "crates",
        "goals",
        "pushes",
        "ladders",
        "gold",
        "pits",
        "wide",
        "long",
        "coins",
        "stomp",
        "far",
        "near",
        "symmetric",
        "open",
        "easy",
        "hard",
        "flat",
        "safe",
        "half",
        "rooms",
        "٣",
        "[b]",
        "\\1",
        "-",
        "2.5",
        "x",
    ]
    rules = DOMAINS[domain]
    for _ in range(400):
        brief = " ".join(rng.choices(words, k=rng.randint(1, 9)))
        parts = read_by_rule(brief, Setting(rules, *rules.size), {})
        targets = {name: target for part in parts for name, target in part.targets.items()}
        assert Requirements(domain, targets).checked(*rules.size), brief
