import os
import signal
import subprocess
import sys

import psutil
import pytest

from kibitz.games.adventure import process
from kibitz.games.adventure.story import Header
from kibitz.games.errors import BadGame
from tests.games.adventure.playing import AWKWARD, patched, play, written
from tests.loopback import wait_until

PARENT = """
import signal, sys
from kibitz.games.adventure.game import Action, Adventure, GameSpec
signal.signal(signal.SIGINT, lambda *_: None)
game = Adventure(GameSpec("adventure", sys.argv[1], 1))
print(game.process.child.process.pid, flush=True)
for line in sys.stdin:
    print(game.act([Action(line)]).text, game.process.child.process.pid, flush=True)
"""


@pytest.fixture
def parent():
    """A Kibitz of its own, in its own process group, and its interpreter."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", PARENT, AWKWARD]
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, bufsize=1, start_new_session=True
    ) as running:
        yield running, psutil.Process(int(running.stdout.readline()))
        running.kill()


def is_gone(child):
    try:
        return child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("command", "fault"),
    [("loop", "hung"), ("divide", "crashed"), ("scribble", "crashed"), ("recurse", "crashed")],
)
def test_a_hang_or_a_crash_is_taken_back(start, capfd, command, fault):
    game = start(AWKWARD)
    play(game, "earn", "roll")
    before = game.snapshot()
    expected = play(game, "roll")
    game.restore(before)
    answer = play(game, command)
    assert (answer.refused, answer.score, game.snapshot()) == (True, 5, before)
    assert fault in answer.text
    assert play(game, "roll") == expected
    assert capfd.readouterr() == ("", "")


def test_an_interpreter_killed_between_turns_costs_no_turn(start):
    game = start(AWKWARD)
    play(game, "earn")
    for score in (10, 15, 20):
        psutil.Process(game.process.child.process.pid).kill()
        assert play(game, "earn").score == score


def test_an_interpreter_that_gets_no_processor_time_is_replaced(start, monkeypatch):
    game = start(AWKWARD)
    monkeypatch.setattr(process, "TIMEOUT_SECONDS", 0.2)
    os.kill(game.process.child.process.pid, signal.SIGSTOP)
    assert "hung" in play(game, "earn").text
    monkeypatch.undo()
    assert play(game, "earn").score == 5


def test_a_story_that_crashes_as_it_starts_is_a_bad_game(start, tmp_path):
    code = AWKWARD.read_bytes()
    path = written(tmp_path / "broken.z5", patched(code, Header(code).start, bytes(16)))
    with pytest.raises(BadGame, match="does not start"):
        start(path)


def test_closing_ends_the_interpreter(start):
    game = start(AWKWARD)
    child = psutil.Process(game.process.child.process.pid)
    game.close()
    assert not child.is_running()


def test_a_hung_interpreter_dies_with_its_killed_parent(parent):
    running, child = parent
    idle = sum(child.cpu_times()[:2])
    running.stdin.write("loop\n")
    assert wait_until(lambda: sum(child.cpu_times()[:2]) > idle + 0.05)
    running.kill()
    running.wait()
    assert wait_until(lambda: is_gone(child))


def test_ctrl_c_does_not_reach_the_interpreter(parent):
    running, child = parent
    os.killpg(running.pid, signal.SIGINT)
    child.send_signal(signal.SIGINT)
    running.stdin.write("look\n")
    assert running.stdout.readline() == f"Hall {child.pid}\n"
