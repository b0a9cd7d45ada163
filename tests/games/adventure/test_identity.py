import re
from pathlib import Path

from kibitz.games.adventure.identity import identify
from kibitz.games.adventure.story import Story
from tests.games.adventure.playing import AWKWARD, AWKWARD_V3, TIDEWATER, patched, written

CODE = AWKWARD.read_bytes()
RELEASE = "\nRelease 3 / Serial number 010101"


def test_an_unknown_story_takes_its_title_from_its_banner(start, tmp_path):
    game = start(written(tmp_path / "x.z5", patched(TIDEWATER.read_bytes(), 2, b"\0\x63")))
    assert game.info.title.lower() == "the tidewater light"


def test_releases_of_one_story_share_a_key(start):
    assert start(AWKWARD).info.key == start(AWKWARD_V3).info.key


def test_unrelated_stories_of_one_file_name_or_title_do_not_share_a_key():
    path = Path("game.z5")
    keys = {
        identify(Story(CODE), path, "", "").key,
        identify(Story(CODE + b"\0"), path, "", "").key,
        identify(Story(CODE), path, "Cave\nAn adventure\nby Ann" + RELEASE, "").key,
        identify(Story(CODE), path, "Cave\nAn adventure\nby Bob" + RELEASE, "").key,
    }
    assert len(keys) == 4


def test_a_title_comes_from_the_blorb_then_the_banner_then_the_file_name():
    path, banner = Path("cave.z5"), 'Type "help" for help.\nThe Cave\nby Ann' + RELEASE
    assert identify(Story(CODE, "Stated\x1b"), path, banner, "").title == "Stated"
    assert identify(Story(CODE), path, banner, "").title == "The Cave"
    assert identify(Story(CODE), path, "You wake up.", "").title == "cave"


def test_a_key_is_safe_as_a_file_name():
    key = identify(Story(CODE), Path("a"), "../Élan: 50/50?\nby Ann" + RELEASE, "").key
    assert re.fullmatch("elan-50-50-[0-9a-f]{8}", key)


def test_another_release_of_an_infocom_story_is_known_by_its_banner():
    banner = "ZORK II: The Wizard of Frobozz\nCopyright 1981 Infocom, Inc." + RELEASE
    assert identify(Story(CODE), Path("a"), "", banner).key == "zork2"
