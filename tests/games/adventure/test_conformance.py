import pytest

from kibitz.games.adventure.bundled import BUNDLED
from kibitz.games.conformance import Conformance
from kibitz.games.protocol import Action, GameSpec
from tests.games.adventure.playing import AWKWARD, WALKTHROUGH


class TestTheBundledStory(Conformance):
    @pytest.fixture
    def spec(self):
        return GameSpec("adventure", BUNDLED, 5)

    @pytest.fixture
    def turns(self):
        return [[Action(command)] for command in (*WALKTHROUGH, "restart", "look")]

    @pytest.fixture
    def refused(self):
        typed = [[Action(command)] for command in ("save", "north. quit", "look " * 100, "北")]
        return [*typed, [], [Action("north"), Action("south")], [Action("north", kind="order")]]


class TestAStoryWithDiceMenusAndALazyStatusLine(TestTheBundledStory):
    @pytest.fixture
    def spec(self):
        return GameSpec("adventure", str(AWKWARD), 5)

    @pytest.fixture
    def turns(self):
        commands = "roll earn roll north roll menu xq n q roll look relive roll vanish"
        return [[Action(command)] for command in commands.split()]
