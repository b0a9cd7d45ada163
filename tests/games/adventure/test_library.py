import pytest

from kibitz.games.adventure.library import BUNDLED, find_story, list_stories
from kibitz.games.errors import BadGame
from tests.games.adventure.playing import AWKWARD, blorb, written

CODE = AWKWARD.read_bytes()


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "stories", tmp_path / "downloads"


def test_a_name_means_a_path_then_the_shallowest_story_then_the_download(folders, tmp_path):
    stories, downloads = folders
    for path in (downloads / "cave.z3", stories / "a/b/cave.z5", stories / "z/Cave.z8"):
        written(path, CODE)
        assert find_story("cave", *folders) == str(path)
    assert find_story("cave.z5", *folders) == str(stories / "a/b/cave.z5")
    written(tmp_path / "cave", CODE)
    assert find_story("cave", *folders) == str(tmp_path / "cave")


def test_notes_and_folders_of_the_same_name_do_not_hide_a_story(folders, tmp_path):
    (tmp_path / "cave").mkdir()
    written(folders[0] / "cave.txt", b"north\n")
    story = written(folders[0] / "more/cave.z5", CODE)
    assert find_story("cave", *folders) == str(story)


def test_a_broken_story_is_found_so_that_opening_it_says_why(folders):
    broken = written(folders[0] / "cave.z5", CODE[:100])
    assert find_story("cave", *folders) == str(broken)


def test_the_bundled_story_needs_no_folder(folders):
    assert find_story("Tidewater", None, folders[1]) == BUNDLED


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("zork2", "kibitz games get zork2"),
        ("cavren", "Did you mean cavern"),
        ("tidewatr", "Did you mean tidewater"),
        ("qqq", "KIBITZ_STORIES"),
        ("", "KIBITZ_STORIES"),
        ("x" * 5000, "KIBITZ_STORIES"),
        ("elsewhere/zork1.z3", "no file at elsewhere/zork1.z3"),
        ("~no-such-user/a.z5", "no file at"),
        ("stories", "is a folder"),
    ],
    ids=lambda value: value[:20],
)
def test_a_story_that_is_not_found_gets_advice(folders, name, advice):
    written(folders[0] / "cavern.z5", CODE)
    with pytest.raises(BadGame, match=advice):
        find_story(name, *folders)


def test_the_list_has_the_bundled_story_first_and_each_playable_name_once(folders):
    stories, downloads = folders
    written(stories / "cave.zblorb", blorb((b"ZCOD", CODE), (b"IFmd", b"<title>Deep</title>")))
    written(stories / "notes.txt", b"north\n")
    written(stories / "broken.z5", CODE[:100])
    written(downloads / "cave.z5", CODE)
    written(downloads / "attic.z5", CODE)
    (stories / "loop").symlink_to(stories)
    entries = list_stories(*folders)
    assert [(entry.name, entry.title, entry.origin) for entry in entries] == [
        ("tidewater", "The Tidewater Light", "bundled"),
        ("attic", "attic", "downloads"),
        ("cave", "Deep", "stories"),
    ]
    assert entries[1].release == "Release 7 / 260101"
    assert all(find_story(entry.name, *folders) == entry.source for entry in entries)
