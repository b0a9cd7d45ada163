import pytest

from kibitz.app.bench.schedule import LocalMachine
from tests.benches import run_of

PLAIN, MODEL, TIMED = run_of(), run_of(model="big"), run_of(seconds=5, cores=8)


@pytest.mark.parametrize(
    ("jobs", "run", "playing", "admitted"),
    [
        (None, PLAIN, [PLAIN, MODEL], True),
        (None, PLAIN, [PLAIN] * 8, False),
        (2, PLAIN, [PLAIN] * 2, False),
        (None, MODEL, [PLAIN], True),
        (None, TIMED, [], True),
        (None, TIMED, [TIMED], False),
        (2, TIMED, [TIMED], True),
        (2, TIMED, [PLAIN], False),
        (None, PLAIN, [TIMED], False),
    ],
)
def test_runs_take_a_core_each_and_timed_runs_go_alone(jobs, run, playing, admitted):
    assert LocalMachine(8, jobs).admits(run, playing) is admitted


def test_a_run_gets_its_share_of_the_cores():
    assert [LocalMachine(8, None).cores_for(PLAIN, left) for left in (20, 2, 1)] == [1, 4, 8]
    assert LocalMachine(8, 2).cores_for(PLAIN, 20) == LocalMachine(8, 2).timed_cores == 4
    assert LocalMachine(8, None).cores_for(TIMED, 20) == LocalMachine(8, None).timed_cores == 8
