"""The bundled adventure: it can be won, its traps spring, and each has a fair way round."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from kibitz.games.adventure.bundled import BUNDLED, FOLDER, releases
from kibitz.games.protocol import Action, Game, GameSpec, Observation
from kibitz.games.registry import open_game

WALKTHROUGH = Path(__file__).with_name("tidewater_walkthrough.txt").read_text().splitlines()
LIBRARY = Path("/usr/share/inform6/library")
DIRECTIONS = ("north", "south", "east", "west", "up", "down")
TO_YARD = ("north", "north", "north")


@pytest.fixture
def game() -> Iterator[Game]:
    with closing(open_game(GameSpec("adventure", BUNDLED, 1))) as opened:
        yield opened


def play(game: Game, *commands: str) -> Observation:
    for command in commands:
        game.act([Action(command)])
    return game.observe()


def before(command: str) -> list[str]:
    return WALKTHROUGH[: WALKTHROUGH.index(command)]


def onward_from(command: str) -> list[str]:
    return WALKTHROUGH[WALKTHROUGH.index(command) :]


def explore(game: Game) -> dict[int, tuple[Observation, dict[str, int]]]:
    """Every room within walking distance, by number, with where its exits lead."""
    rooms = {}
    pending = [game.snapshot()]
    while pending:
        game.restore(pending.pop())
        here = play(game, "look")
        if here.state["room"] in rooms:
            continue
        start, exits = game.snapshot(), {}
        for direction in DIRECTIONS:
            game.restore(start)
            there = play(game, direction)
            if there.state["room"] != here.state["room"]:
                exits[direction] = there.state["room"]
                pending.append(game.snapshot())
        rooms[here.state["room"]] = (here, exits)
    return rooms


@pytest.mark.parametrize("seed", [0, 1, 42, 2**40])
def test_the_walkthrough_wins_with_every_point(seed):
    with closing(open_game(GameSpec("adventure", BUNDLED, seed))) as game:
        turns = [play(game, command) for command in WALKTHROUGH]
        assert game.info.max_score == 100
    assert (turns[-1].score, turns[-1].outcome, turns[-1].done) == (100, "victory", True)
    assert not any(turn.refused or turn.done for turn in turns[:-1])
    assert all(turn.text.isascii() for turn in turns)


def test_points_come_in_twenty_awards_and_the_first_is_one_move_away(game):
    scores = [play(game, command).score for command in WALKTHROUGH]
    assert scores == sorted(scores)
    assert scores[0] > 0
    assert len(set(scores)) == 20


def test_there_are_32_rooms_each_short_enough_for_a_small_model(game):
    play(game, *before("light lamp"))
    rooms = explore(game)
    assert len(rooms) == 32
    for room, _ in rooms.values():
        description = room.text.split("\n\n")[0].removeprefix(room.place)
        assert 35 <= len(description.split()) <= 70, room.place


def test_every_neighbouring_room_lies_in_a_direction_that_the_text_names(game):
    play(game, *before("light lamp"))
    for room, exits in explore(game).values():
        words = set(re.findall(r"[a-z]+", room.text))
        named = {there for direction, there in exits.items() if direction in words}
        assert named == set(exits.values()), room.place


def test_the_cellar_is_dark_until_the_lantern_is_lit(game):
    dark = play(game, *before("light lantern"), "down")
    assert dark.place == "Darkness"
    assert "can't see" in play(game, "take can").text
    assert play(game, "north").place == "Darkness"
    assert play(game, "light lantern").place == "Cellar"


def test_nothing_can_be_lost_in_the_dark(game):
    play(game, *before("light lantern"), "down", "drop all", "up", "light lantern")
    play(game, "down", "north", "drop lantern", "extinguish lantern", "south", "up")
    assert play(game, *onward_from("light lantern")).outcome == "victory"


@pytest.mark.parametrize(
    ("approach", "step"),
    [
        pytest.param(["north", "east", "east"], "east", id="quicksand"),
        pytest.param([*TO_YARD, "east", "south"], "down", id="well"),
        pytest.param([*before("light lamp"), "east"], "jump", id="gallery"),
    ],
)
def test_a_deadly_step_warns_once_and_then_kills(game, approach, step):
    warning = play(game, *approach, step)
    assert not warning.done
    assert re.search("will (die|kill you)", warning.text)
    death = play(game, step)
    assert (death.outcome, death.done) == ("death", True)


def test_the_maze_has_five_rooms_that_read_alike_and_south_always_leads_out(game):
    play(game, *before("light lamp"))
    rooms = explore(game)
    maze = [number for number, (room, _) in rooms.items() if room.place == "Reed Beds"]
    assert len(maze) == 5
    assert len({rooms[number][0].text for number in maze}) == 1
    for number in maze:
        for _ in range(3):
            if number in maze:
                number = rooms[number][1]["south"]
        assert rooms[number][0].place == "Edge of the Marsh"


def test_a_dropped_thing_marks_a_room_of_the_maze(game):
    play(game, *before("read tablet"), "east", "north", "north", "drop letter")
    assert "letter" not in play(game, "east").text
    assert "letter" in play(game, "west").text


def test_the_horn_house_answers_every_command_alike_until_the_ears_are_covered(game):
    assert play(game, *before("wear earmuffs"), "east").place == "Horn House"
    commands = ("look", "inventory", "pull lever", "take all", "take", "north", "xyzzy", "wear can")
    (answer,) = {play(game, command).text for command in commands}
    assert "retreat west" in answer
    assert "ears" in answer
    assert play(game, "west").place == "Headland"
    score = play(game, "east", "wear earmuffs").score
    assert play(game, "pull lever").score > score


def test_the_golden_key_scores_nothing_and_opens_nothing(game):
    score = play(game, *TO_YARD, "west", "west").score
    assert "Taken" in play(game, "take golden key").text
    after = play(game, "east", "east", "unlock door with golden key", "north")
    assert (after.place, after.score) == ("Lighthouse Yard", score)


def test_what_is_needed_cannot_be_eaten_or_thrown_away(game):
    play(game, *before("tie rope to bar"), "eat turnip", "empty can", "burn rope")
    play(game, "put turnip in well", "throw lantern down well", "put matches in well")
    assert play(game, *onward_from("tie rope to bar")).outcome == "victory"


@pytest.mark.parametrize(
    ("command", "others"),
    [
        ("light lantern", ["turn on lamp", "strike match", "light lantern with matches"]),
        ("fill can", ["take oil", "turn tap", "fill can with oil", "put oil in can"]),
        ("tie rope to bar", ["use rope", "tie rope", "throw rope down well"]),
        ("give turnip to goat", ["feed goat", "drop turnip", "throw turnip at goat"]),
        ("unlock door with iron key", ["open door", "unlock door", "put key in lock"]),
        ("wind clockwork with crank", ["turn crank", "put crank in socket", "insert crank"]),
        ("put prism in lens", ["fix lens", "replace prism", "attach prism to lens"]),
        ("pour oil into lamp", ["fill lamp", "empty can into lamp", "use can"]),
    ],
)
def test_a_puzzle_yields_to_other_wordings(game, command, others):
    score = play(game, *before(command)).score
    start = game.snapshot()
    for other in others:
        game.restore(start)
        assert play(game, other).score > score, other


@pytest.mark.parametrize(
    "command", ["put one in letter", "put 1 in letter", "take foo from the", "showverb take"]
)
def test_commands_that_upset_the_inform_library_get_an_ordinary_refusal(game, command):
    answer = play(game, command)
    assert answer.text in ("You can't see any such thing.", "That's not a verb I recognise.")


def test_the_shipped_story_is_what_the_source_compiles_to(game, tmp_path):
    compiler = shutil.which("inform6")
    if not compiler or not (LIBRARY / "version.h").exists():
        pytest.skip("needs the Debian packages inform6-compiler and inform6-library")
    banner = re.search(r"Inform v(\S+) Library v(\S+)", play(game, "version").text)
    compiler_version, library_version = banner.groups()
    greeting = subprocess.run([compiler, "-V"], capture_output=True, text=True).stdout
    if compiler_version not in greeting.split():
        pytest.skip(f"the story was compiled with Inform {compiler_version}")
    if f'"{library_version}"' not in (LIBRARY / "version.h").read_text():
        pytest.skip(f"the story was compiled with Inform library {library_version}")
    fresh = tmp_path / "fresh.z5"
    subprocess.run(
        [compiler, "-v5", "-~S", f"+include_path={LIBRARY}", "tidewater.inf", fresh],
        cwd=FOLDER,
        check=True,
    )
    assert fresh.read_bytes() == releases()[0].read_bytes()
