from random import Random

import pytest

from kibitz.games.conformance import Conformance
from kibitz.games.errors import BadGame
from kibitz.games.levels.calls import AUTOMATIC, GENERATORS, tools_of
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.files.xsb import enclosed
from kibitz.games.levels.game import Workshop, workshop_spec
from kibitz.games.levels.grid import Box, Grid
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.tools.edit import CANVASES
from kibitz.games.protocol import Action

OPEN = " ".join(["." * 8] * 8)


def workshop(level=OPEN, seed=1, **terms):
    requirements = Requirements(**{"targets": {"path": 24}} | terms)
    domain = requirements.rules
    grid = Grid.of(level.split()) if level else domain.blank(*domain.size)
    return Workshop(workshop_spec(requirements, grid, seed))


def calls(text, **arguments):
    return [Action(each, each.split()[0], arguments) for each in text.split("; ")]


def design(game, text, **arguments):
    return game.act(calls(text, **arguments)).text


def type_(game, text):
    return game.act([Action(text)])


def rows(game):
    return game.design.draft.rows


@pytest.fixture
def quick(monkeypatch):
    for canvas in CANVASES.values():
        monkeypatch.setattr(canvas, "tries", 60)


class TestProtocol(Conformance):
    @pytest.fixture
    def spec(self):
        requirements = Requirements("zelda", {"player_key": 14}, acceptance="annealing")
        return workshop_spec(requirements, DOMAINS["zelda"].blank(8, 8), 3)

    @pytest.fixture
    def turns(self):
        typed = [[Action(text)] for text in ("lock 0 0 1 1", "target key_door=9", "undo")]
        return [calls("cellular"), calls("connect"), *typed, calls("bsp; connect"), calls("search")]

    @pytest.fixture
    def refused(self):
        return [calls("place 8 0 wall"), [Action("target key_door=900")], [Action("")], []]


class TestByHand:
    @pytest.mark.parametrize(
        ("call", "level"),
        [
            ("place 1 2 wall", ".... .... .#.."),
            ("fill 3 1 2 0 #", "..## ..## ...."),
            ("line 0 0 3 2 wall", "##.. .##. ..##"),
            ("paste 1 1 #.#/##", ".... .#.# .##."),
            ("paint wall 0,0 3,2", "#... .... ...#"),
        ],
    )
    def test_each_tool(self, call, level):
        game = workshop(".... .... ....", targets={})
        type_(game, call)
        assert rows(game) == level.split()

    @pytest.mark.parametrize(
        ("call", "why"),
        [
            ("place 8 0 wall", "8,0 is outside the level: x is from 0 to 7"),
            ("fill 0 0 3 -1 wall", "3,-1 is outside"),
            ("place 1 1 wal", "no tile 'wal'. Did you mean wall?"),
            ("line 1 1 2 wall", "the form is: line X1 Y1 X2 Y2 TILE"),
            ("paste 6 0 ###", "a patch of 3x1 at 6,0 runs outside"),
            ("paste 0 0 ##/#x", "row 2, column 2 of the patch has the unknown tile 'x'"),
            ("mase", "Did you mean maze?"),
            ("platforms", "is for levels seen from the side"),
            ("unlock", "only a person may unlock"),
            ("search", "search is switched off"),
        ],
    )
    def test_a_bad_call_spoils_its_whole_edit(self, call, why):
        game = workshop(search=False)
        answer = game.act(calls(f"line 1 0 1 6 wall; {call}"))
        assert (answer.refused, rows(game)) == (True, OPEN.split())
        assert why in answer.text

    def test_placing_the_player_moves_it(self):
        game = workshop("+$- ---", domain="sokoban", targets={})
        type_(game, "place 2 0 player")
        assert rows(game) == [".$@", "---"]

    def test_undo_takes_back_edits_one_by_one(self):
        game = workshop()
        design(game, "line 1 0 1 6 wall")
        after = rows(game)
        type_(game, "fill 0 0 7 7 wall")
        assert (type_(game, "undo").refused, rows(game)) == (False, after)
        assert (type_(game, "undo").refused, rows(game)) == (False, OPEN.split())
        assert type_(game, "undo").refused


class TestAcceptance:
    def test_greedy_keeps_a_gain_and_says_where_a_loss_lies(self):
        game = workshop()
        assert "Kept: it is nearer the targets" in design(game, "line 1 0 1 6 wall")
        kept = rows(game)
        said = design(game, "place 1 7 wall")
        assert "Rejected: it breaks the level" in said
        assert "cut off, at 0,0 to 0,7" in said
        assert "path 21 → 14 (target 24)" in design(game, "line 1 0 1 6 floor")
        assert (rows(game), game.design.stalled) == (kept, 2)

    def test_a_persons_edit_is_kept_whatever_it_does(self):
        game = workshop()
        type_(game, "line 3 0 3 7 wall")
        assert (game.design.draft.valid, game.design.step) == (False, 0)

    def test_annealing_takes_chances_and_ends_with_the_best(self):
        taken = 0
        for seed in range(30):
            game = workshop(seed=seed, acceptance="annealing", steps=3)
            design(game, "line 1 0 1 6 wall")
            best = rows(game)
            taken += "annealing takes a chance" in design(game, "line 1 0 1 6 floor")
            assert game.design.result.rows == best
            assert game.act(calls("pass")).done
            assert (rows(game), game.design.met) == (best, False)
        assert 3 < taken < 27

    def test_the_best_level_outlives_a_lock_unless_it_would_break_it(self):
        game = workshop(acceptance="annealing")
        design(game, "line 1 0 1 6 wall")
        while not game.design.best:
            design(game, "place 1 6 floor")
        type_(game, "lock 7 7; accept greedy")
        assert game.design.result.metrics["path"] == 21
        type_(game, "lock 1 6")
        assert game.design.best is None

    def test_the_search_digs_on_from_a_drawn_corridor(self):
        game = workshop("", targets={"path": 64})
        type_(game, "fill 3 3 12 3 floor")
        assert "Finished" in design(game, "search")

    def test_the_search_keeps_a_ragged_sokoban_closed(self):
        game = workshop(
            "--#####- ###---#- #@$--.## #------# ########",
            domain="sokoban",
            targets={"min_pushes": 30},
        )
        design(game, "search")
        assert enclosed(game.design.draft.grid) == rows(game)

    def test_the_change_budget_binds_every_tool_and_no_person(self):
        game = workshop(changes=5)
        assert "7 tiles would be changed, and the budget is 5" in design(game, "line 1 0 1 6 wall")
        type_(game, "line 6 1 6 3 wall")
        before = game.design.draft.grid
        assert "Kept" in design(game, "search")
        assert 0 < len(before.differences(game.design.draft.grid)) == game.design.changes <= 5

    def test_finish_needs_the_targets_met(self):
        game = workshop(targets={"path": 22})
        assert "Not finished" in design(game, "finish")
        assert game.act(calls("line 1 0 1 6 wall; finish")).done

    def test_new_targets_open_a_finished_design_again(self):
        game = workshop(targets={"path": 21})
        assert game.act(calls("line 1 0 1 6 wall")).score == 100
        assert game.design.finished
        assert not type_(game, "target path=30; brief a cave; damp").done
        assert (game.design.met, game.design.requirements.brief) == (False, "a cave; damp")

    def test_an_impossible_target_is_refused_up_front(self):
        with pytest.raises(BadGame, match=r"No 8x8 binary level has path=500\. It must be from 1"):
            workshop(targets={"path": 500})


class TestBrief:
    def test_its_edit_may_cost_the_tolerance_and_no_more(self):
        game = workshop(targets={"path": 14}, brief="a pier", tolerance=25)
        assert "further from the targets" in design(game, "line 1 0 1 4 wall")
        assert "Kept: it is for the brief" in design(game, "line 1 0 1 4 wall", for_brief=True)
        assert game.design.draft.metrics["path"] == 17
        assert "more than 25% from its target" in design(game, "line 1 0 1 6 wall", for_brief=True)
        assert "must leave the level valid" in design(game, "line 5 0 5 7 wall", for_brief=True)

    def test_the_automatic_tools_leave_it_alone_until_the_brief_changes(self):
        game = workshop(targets={"path": 30}, brief="a hall")
        design(game, "paste 2 2 #..#/..../#..#", for_brief=True)
        design(game, "search")
        design(game, "maze; connect; search")
        assert game.design.draft.metrics["path"] > 20
        assert [row[2:6] for row in rows(game)[2:5]] == ["#..#", "....", "#..#"]
        type_(game, "brief a cave")
        assert game.design.draft.spared == []


@pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)
class TestEveryDomain:
    def start(self, domain, seed=1, size=None):
        size = size or domain.size
        requirements = Requirements(domain.name, domain.usual_targets(*size))
        return Workshop(workshop_spec(requirements, domain.blank(*size), seed))

    def test_any_generator_and_connect_make_a_valid_level(self, domain):
        generators = set(tools_of(domain, search=False)) & set(GENERATORS)
        for seed, generator in enumerate(sorted(generators) * 2):
            game = self.start(domain, seed)
            assert "Kept" in design(game, generator)
            design(game, "connect")
            assert game.design.draft.valid, (generator, rows(game))

    def test_the_search_reaches_the_usual_targets_from_nothing(self, domain):
        game = self.start(domain)
        design(game, "platforms" if domain.side_view else "bsp")
        design(game, "search; search")
        assert game.design.met

    @pytest.mark.usefixtures("quick")
    def test_no_tool_changes_a_locked_tile_or_works_outside_its_rectangle(self, domain):
        rng = Random(5)
        tools = [tool for tool in tools_of(domain, search=True) if tool in AUTOMATIC]

        def box(grid):
            return grid.box_of(rng.sample(range(len(grid.tiles)), 3))

        for size in (domain.size, (3, 3), (9, 4), (4, 9)):
            game = self.start(domain, size=size)
            type_(game, f"{tools[0]}; connect")
            for tool in [*tools, "fill"] * 2:
                before = game.design.draft.grid
                lock, area = box(before), box(before)
                type_(game, "unlock; lock {} {} {} {}".format(*lock))
                call = "{} {} {} {} {}".format(tool, *area) + f" {domain.wall}" * (tool == "fill")
                assert not type_(game, call).refused
                allowed = set(before.cells_in(area)) - set(before.cells_in(lock))
                assert set(before.differences(game.design.draft.grid)) <= allowed, call

    def test_a_level_that_is_all_locked_says_so(self, domain):
        game = self.start(domain)
        type_(game, "lock")
        whole = Box(0, 0, domain.size[0] - 1, domain.size[1] - 1)
        assert f"Every tile in {whole} is locked" in design(game, "search")
