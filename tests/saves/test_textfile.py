import errno

import pytest

from kibitz.core.errors import BadInput, StorageError
from kibitz.core.plaintext import plain, straighten
from kibitz.saves.textfile import read_text, write_text
from tests.forms import every_form


@every_form
def test_every_form_reads_as_the_clean_text(tmp_path, form):
    text = 'say "café"\nit\'s two lines\n'
    (tmp_path / "f").write_bytes(form(text))
    assert straighten(read_text(tmp_path / "f", "file", 1000)).strip() == text.strip()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no file"),
        (b"x" * 2049, "limit of 2 KB"),
        (b"\x89PNG\0\0\x81" + b"a" * 30, "not a text"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "f").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        read_text(tmp_path / "f", "file", 2048)


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    write_text(tmp_path / "f", "old")

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(StorageError, match="disk is full"):
        write_text(tmp_path / "f", "new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("f", b"old")]


def test_terminal_escapes_and_half_characters_are_stripped():
    assert plain("a\x1b[31mb\x1b]0;title\x07c\x00\ud800\n\td[/x]") == "abc\n\td[/x]"
