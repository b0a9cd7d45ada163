from kibitz.screens.results import traces
from kibitz.screens.results.plot import draw
from kibitz.screens.results.runs import Result
from kibitz.screens.results.scores import rows_of
from kibitz.screens.results.traces import Trace, mean_points
from tests.benches import bench_of, run_of


def test_a_mean_line_keeps_the_score_of_a_run_that_has_ended():
    died = Result(turns=4, curve=((0, 0), (2, 10), (3, 0)))
    late = Result(turns=9, curve=((0, 2), (6, 30)))
    both = [(died, 0.5), (late, 0.5)]
    assert dict(mean_points(both, best=True)) == {0: 1, 2: 6, 3: 6, 4: 6, 6: 20, 9: 20}
    assert dict(mean_points(both, best=False)) == {0: 1, 2: 6, 3: 1, 4: 1, 6: 15, 9: 15}


def test_a_model_is_plotted_with_its_control_and_a_mean_over_games_in_percent():
    scores = {run_of(): 10, run_of(model="big"): 30}
    rows = rows_of(
        bench_of(scores | {run_of("moor", most=10): 5, run_of("moor", "big", most=10): 1})
    )

    def ends(found):
        return {trace.label: trace.points[-1][1] for trace in found}

    assert ends(traces.of_row(rows[1], rows, best=True)) == {"mean": 30, "control": 10}
    assert ends(traces.of_row(rows[0], rows, best=True)) == {"no model": 10, "big": 30}
    assert ends(traces.of_row(rows[-1], rows, best=True)) == {"mean": 20, "control": 30}
    assert ends(traces.of_run(rows[-1].runs[1], rows[-1], best=True)) == {"seed 1": 1, "control": 5}


def test_a_step_is_drawn_where_the_axes_say():
    line = Trace("[/x]", "", ((0, -5), (10, 10), (20, 10)))
    assert draw([line], "", 23, 7).plain.split("\n") == [
        "10┤          ⡏⠉⠉⠉⠉⠉⠉⠉⠉⠉",
        " 5┤          ⡇         ",
        " 0┤          ⡇         ",
        "-5┤⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⡇         ",
        "  └┬─────────┬────────┬",
        "   0        10       20",
        "━━ [/x]",
    ]
