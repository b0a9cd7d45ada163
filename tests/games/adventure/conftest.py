import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from kibitz.games.adventure.bundled import BUNDLED
from kibitz.games.adventure.game import Adventure
from kibitz.games.protocol import EDITION, GameSpec
from tests.games.adventure.playing import AWKWARD, AWKWARD_V3

LIBRARY = Path("/usr/share/inform6/library")


@pytest.fixture
def compiled(tmp_path):
    if not shutil.which("inform6") or not LIBRARY.exists():
        pytest.skip("needs the Debian packages inform6-compiler and inform6-library")

    def compiled(name, *options):
        source, story = AWKWARD.with_name(f"{name}.inf"), tmp_path / f"{name}.z5"
        command = ["inform6", "-v5", *options, f"+include_path={LIBRARY}", source, story]
        subprocess.run(command, check=True, capture_output=True)
        return story

    return compiled


@pytest.fixture
def start():
    """Opens adventures, and closes them after the test."""
    with ExitStack() as stack:

        def start(source=BUNDLED, seed=1, fingerprint="", edition=EDITION):
            spec = GameSpec("adventure", str(source), seed, fingerprint, edition=edition)
            return stack.enter_context(closing(Adventure(spec)))

        yield start


def _shared(source):
    with closing(Adventure(GameSpec("adventure", str(source), 1))) as game:
        yield game, game.snapshot()


@pytest.fixture(scope="module")
def _tidewater():
    yield from _shared(BUNDLED)


@pytest.fixture(scope="module", params=[AWKWARD, AWKWARD_V3], ids=["v5", "v3"])
def _awkward(request):
    yield from _shared(request.param)


@pytest.fixture
def tidewater(_tidewater):
    game, opening = _tidewater
    game.restore(opening)
    return game


@pytest.fixture
def awkward(_awkward):
    game, opening = _awkward
    game.restore(opening)
    return game
