import os

import pytest

from kibitz.games.adventure.story import BLORB_LIMIT, ZCODE_LIMIT, read_story
from kibitz.games.errors import BadGame
from tests.games.adventure.playing import TIDEWATER, blorb, patched, written

CODE = TIDEWATER.read_bytes()
WRAPPED = blorb((b"ZCOD", CODE))
BAD_FILES = {
    "empty": (b"", "is empty"),
    "half a header": (CODE[:30], "cut short"),
    "half a story": (CODE[: len(CODE) // 2], "cut short"),
    "half a blorb": (WRAPPED[: len(WRAPPED) // 2], "cut short"),
    "half a story in a blorb": (blorb((b"ZCOD", CODE[:5000])), "cut short"),
    "glulx": (b"Glul" + bytes(100), "Glulx"),
    "glulx in a blorb": (blorb((b"GLUL", b"Glul" + bytes(100))), "Glulx"),
    "pictures only": (blorb((b"PNG ", bytes(100))), "no Z-machine story"),
    "tads 2": (b"TADS2 bin\n\r\x1a" + bytes(100), "TADS"),
    "tads 3": (b"T3-image\r\n\x1a" + bytes(100), "TADS"),
    "zip": (b"PK\x03\x04" + bytes(100), "zip archive"),
    "html": (b"\n<!DOCTYPE html><title>404</title>", "web page"),
    "text": (b"north\r\ntake lamp\r\n" * 20, "text file"),
    "utf-16 text": ("north\n".encode("utf-16"), "text file"),
    "zeros": (bytes(1000), "not a Z-machine story"),
    "no tables": (b"\x05" + bytes(1000), "header is damaged"),
    **{f"version {n}": (patched(CODE, 0, bytes([n])), f"version {n} story") for n in (1, 2, 6, 7)},
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_file_that_cannot_be_played_is_refused_with_the_cause(start, tmp_path, kind):
    content, cause = BAD_FILES[kind]
    with pytest.raises(BadGame, match=cause) as raised:
        start(written(tmp_path / "story.z5", content))
    assert "story.z5" in raised.value.message


def test_a_missing_file_a_folder_and_a_pipe_are_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("absent.z5", "no file at"), ("", "is a folder"), ("pipe", "ordinary")):
        with pytest.raises(BadGame, match=cause):
            read_story(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "limit"), [(CODE, ZCODE_LIMIT), (WRAPPED, BLORB_LIMIT)], ids=["bare", "blorb"]
)
def test_a_file_past_the_limit_is_refused_with_the_limit(tmp_path, content, limit):
    path = written(tmp_path / "huge", content)
    os.truncate(path, limit + 1)
    with pytest.raises(BadGame, match=f"too large.* {limit >> 20} MB"):
        read_story(path)


def test_a_blorb_gives_its_story_and_its_title(tmp_path):
    record = b"<ifindex><bibliographic><title>Salt &amp; Light</title></bibliographic></ifindex>"
    story = read_story(written(tmp_path / "a", blorb((b"ZCOD", CODE), (b"IFmd", record))))
    assert (story.code, story.stated_title) == (CODE, "Salt & Light")
