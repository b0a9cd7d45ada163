"""The metrics and solvers, against published values and against plain searches of the rules."""

import copy
import json
from collections import deque
from random import Random

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from kibitz.games.errors import GameError
from kibitz.games.levels import native
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import LOST, PLAYING, WON, SolverBudget
from kibitz.games.levels.files.formats import read_levels
from kibitz.games.levels.grid import Grid
from tests.reference_data import reference


def grid_of(text):
    return Grid.of(text.split())


def judged(domain, text, **effort):
    return DOMAINS[domain].evaluate(grid_of(text), SolverBudget(**effort))


def said(verdict):
    return " ".join(trouble.text for trouble in verdict.troubles)


def scattered(rng, width, height, pieces, tiles, weights):
    cells = [*pieces, *rng.choices(tiles, weights, k=width * height - len(pieces))]
    return Grid("".join(rng.sample(cells, len(cells))), width)


def published(name, domain):
    return read_levels(reference(f"levels/{name}").read_text(), DOMAINS[domain], name)


def cheapest_win(domain, grid, moves, counted):
    """Tries everything that a person could do."""
    waiting, seen = deque([DOMAINS[domain].play(grid)]), set()
    while waiting:
        play = waiting.popleft()
        if play.status == WON:
            return play.counts[counted]
        if play.status == LOST or (key := (play.at, play.picture().tiles)) in seen:
            continue
        seen.add(key)
        for move in moves:
            after = copy.copy(play)
            vars(after).update({k: v.copy() for k, v in vars(play).items() if hasattr(v, "copy")})
            if after.step(move):
                is_free = after.counts[counted] == play.counts[counted]
                (waiting.appendleft if is_free else waiting.append)(after)
    return None


class TestMazes:
    @pytest.mark.parametrize("domain", ["binary", "zelda"])
    def test_the_published_exact_values(self, domain):
        for level in json.loads(reference(f"levels/{domain}.json").read_text()):
            metrics = DOMAINS[domain].evaluate(Grid.of(level["rows"])).metrics
            exact = {key[6:]: value for key, value in level.items() if key.startswith("exact_")}
            assert {key: metrics[key] for key in exact} == exact

    def test_the_path_is_the_longest_between_any_two_cells(self):
        rng = Random(1)
        for _ in range(150):
            size = rng.randint(1, 11), rng.randint(1, 11)
            grid = scattered(rng, *size, ".", "#.", (rng.random(), 1))
            links = np.zeros((len(grid.tiles),) * 2)
            for cell in grid.find("."):
                links[cell, [c for c in grid.around(cell) if grid.tiles[c] == "."]] = 1
            far = shortest_path(links, unweighted=True)
            assert DOMAINS["binary"].evaluate(grid).metrics["path"] == far[np.isfinite(far)].max()

    def test_a_region_that_is_cut_off_is_located(self):
        verdict = judged("binary", "...#. ...#. ####.")
        assert (verdict.valid, verdict.metrics) == (False, {"regions": 2, "path": 3})
        assert said(verdict) == "A region of 3 tiles is cut off, at 4,0 to 4,2."
        assert verdict.troubles[0].cells == [4, 9, 14]

    def test_solid_wall_is_no_level(self):
        assert judged("binary", "## ##").metrics == {"regions": 0, "path": 0}
        assert not judged("binary", "## ##").valid

    @pytest.mark.parametrize(
        ("level", "path", "trouble"),
        [
            ("D#D .#. ...", 6, ""),
            ("D.. .D. ...", 2, "A door is not on the border, at 1,1."),
            ("D.. ... ...", -1, "It needs 2 doors and has 1, at 0,0."),
            ("D#D .#. .#.", -1, "A region of 3 tiles is cut off, at 2,0 to 2,2."),
        ],
    )
    def test_doors(self, level, path, trouble):
        verdict = judged("door", level)
        assert (verdict.valid, verdict.metrics["path"], said(verdict)) == (
            not trouble,
            path,
            trouble,
        )

    def test_the_door_blocks_the_way_to_the_key(self):
        assert "the door is in the way" in said(judged("zelda", "P.D.K"))
        play = DOMAINS["zelda"].play(grid_of("DPEK"))
        assert not play.step("l")
        assert play.follow("rrlll")
        assert (play.status, play.counts) == (WON, {"moves": 5, "kills": 1, "keys": 1})


class TestSokoban:
    def test_the_fewest_pushes_are_those_of_trying_everything(self):
        rng, solved = Random(2), 0
        for _ in range(120):
            grid = scattered(rng, 5, 4, rng.choice(["@$.", "@$$..", "+$*"]), "#-", (1, 9))
            metrics = DOMAINS["sokoban"].evaluate(grid).metrics
            fewest = cheapest_win("sokoban", grid, "lrud", "pushes")
            assert (metrics["solvable"], metrics["min_pushes"]) == (fewest is not None, fewest)
            solved += fewest is not None
        assert 20 < solved < 100

    def test_microbans_published_fewest_pushes(self):
        levels = published("sokoban/microban_155.xsb", "sokoban")
        assert (len(levels), levels[43].title) == (155, "44 'Duh!'")
        for known in json.loads(reference("levels/sokoban/microban_optimal.json").read_text()):
            verdict = DOMAINS["sokoban"].evaluate(levels[known["level"] - 1].grid)
            assert verdict.metrics["min_pushes"] == known["min_pushes"]

    def test_all_of_boxoban_is_solved(self):
        levels = published("sokoban/boxoban-unfiltered-test-000.txt", "sokoban")
        assert [DOMAINS["sokoban"].evaluate(each.grid).valid for each in levels] == [True] * 1000

    def test_a_crate_in_a_corner_is_named(self):
        verdict = judged("sokoban", "$-- -@- --.")
        assert (verdict.valid, verdict.metrics["min_pushes"]) == (False, None)
        assert said(verdict) == "No pushing can bring the crate at 0,0 to a goal."

    def test_a_level_that_starts_solved_takes_no_push(self):
        assert judged("sokoban", "@-*").metrics["min_pushes"] == 0


class TestLodeRunner:
    def test_it_is_solvable_exactly_if_trying_everything_wins(self):
        rng, solved = Random(3), 0
        for _ in range(150):
            grid = scattered(rng, 5, 4, "MGG", ".bB#-", (4, 4, 0.5, 1.5, 1))
            wins = cheapest_win("loderunner", grid, "lrud<>.", "moves") is not None
            assert DOMAINS["loderunner"].evaluate(grid).valid is wins, grid.rows
            solved += wins
        assert 20 < solved < 130

    def test_buried_gold_takes_a_wide_pit(self):
        verdict = judged("loderunner", "M.... bbbbb bbbbb BBGBB")
        assert verdict.valid
        assert verdict.moves.count("<") + verdict.moves.count(">") == 3

    def test_solid_ground_is_not_dug(self):
        assert said(judged("loderunner", "M.. BBB .G.")) == "The gold at 1,2 cannot be reached."

    def test_two_pits_with_no_way_back_exclude_each_other(self):
        verdict = judged("loderunner", ".M. .B. GBG")
        assert (verdict.valid, verdict.metrics["reachable_gold"]) == (False, 2)
        assert "0,2 and 2,2, neither can be reached from the other" in said(verdict)

    def test_a_hole_closes_on_whoever_waits_in_it(self):
        play = DOMAINS["loderunner"].play(grid_of("M.G bbb"))
        assert play.follow(">r.")
        assert play.status == LOST

    def test_the_published_levels_are_won(self):
        for number in range(1, 6):
            (level,) = published(f"vglc/loderunner-{number}.txt", "loderunner")
            assert DOMAINS["loderunner"].evaluate(level.grid).valid


def course(wall=0, gap=0, row=""):
    """A run-up of ten, then a wall or a gap."""
    rows = [("-" * 10 + "X" * (8 - y <= wall)).ljust(26, "-") for y in range(8)]
    rows[-1] = row.ljust(26, "-") if row else rows[-1]
    return " ".join([*rows, ("X" * 10 + "-" * gap).ljust(26, "X")])


class TestMario:
    @pytest.mark.parametrize(
        ("level", "finished", "jumps"),
        [
            (course(), True, 0),
            (course(wall=4), True, 1),
            (course(gap=8), True, 1),
            (course(wall=6), False, None),
            (course(gap=12), False, None),
        ],
    )
    def test_how_high_and_how_far_the_player_jumps(self, level, finished, jumps):
        verdict = judged("mario", level)
        assert verdict.valid is finished
        if finished:
            assert verdict.metrics["jumps"] == jumps
        else:
            assert verdict.metrics["columns"] in (10, 11)
            assert "gets no farther than" in said(verdict)

    def test_coins_count_only_on_the_way(self):
        level = course(row="----oo--o").replace("-", "o", 1)
        assert judged("mario", level).metrics["coins"] == 3

    def test_an_enemy_walks_up_to_a_player_who_waits(self):
        play = DOMAINS["mario"].play(grid_of(course(row="------E")))
        play.follow("n" * 10)
        assert play.status == PLAYING
        assert play.picture().rows[7].index("E") == 4
        play.follow("n" * 30)
        assert play.status == LOST

    def test_landing_on_an_enemy_kills_it(self):
        play = DOMAINS["mario"].play(grid_of(course(row="--E")))
        assert play.follow("NNNN" + "n" * 12)
        assert (play.status, play.counts["kills"]) == (PLAYING, 1)

    def test_letting_go_of_the_jump_cuts_it_short(self):
        tops = [min(DOMAINS["mario"].trail(grid_of(course()), m)) // 26 for m in ("Nnnn", "NNNNNN")]
        assert tops == [5, 3]

    def test_every_run_of_the_solver_wins_under_the_rules(self):
        rng, mario, verdicts = Random(4), DOMAINS["mario"], []
        for _ in range(80):
            sky = scattered(rng, 24, 7, "", "-XE?o", (30, 3, 1.5, 1, 1))
            ground = "XXX" + "".join(rng.choices("X-", (3, 1), k=21))
            verdicts.append(mario.evaluate(Grid.of([*sky.rows, ground]), SolverBudget(20_000)))
        assert sum(each.valid is True for each in verdicts) > 50
        assert sum(each.metrics["kills"] for each in verdicts if each.valid) > 20

    @pytest.mark.parametrize("name", ["1-1", "1-2", "1-3"])
    def test_the_published_levels_are_finished(self, name):
        (level,) = published(f"vglc/mario-{name}.txt", "mario")
        assert DOMAINS["mario"].evaluate(level.grid).metrics["columns"] == level.grid.width


@pytest.mark.parametrize(
    ("domain", "level"),
    [
        ("sokoban", "------- -@$--.- --$--.- -------"),
        ("loderunner", "M.... bbbbb bbbbb BBGBB"),
        ("mario", course(gap=8)),
    ],
)
def test_a_solver_out_of_budget_never_says_unsolvable(domain, level):
    answers = [judged(domain, level, states=states).valid for states in (*range(0, 400, 3), 10**6)]
    assert (answers[0], answers[-1], False in answers) == (None, True, False)
    assert judged(domain, level, seconds=-1).metrics["solvable"] is None
    assert "Unknown" in said(judged(domain, level, states=0))


def test_a_solution_that_does_not_win_is_an_error(monkeypatch):
    monkeypatch.setattr(native, "sokoban", lambda *arguments: (True, "R", 1))
    with pytest.raises(GameError, match="disagree"):
        judged("sokoban", "@$-.")


@pytest.mark.parametrize("arguments", [(b"", 1, 0), (b"@$.", 2, 0), (b"@$.", 3, 3), (b"@$.", 0, 0)])
def test_the_compiled_solvers_check_their_bounds(arguments):
    with pytest.raises(ValueError, match="out of range"):
        native.sokoban(*arguments, 10, 1.0)
