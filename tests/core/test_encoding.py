import codecs

import pytest

from kibitz.core.encoding import decode

WESTERN = ["look\n", "take käse\n", "say café", "it’s\n", "say “a”\n", "####\n#@$.#\n####\n"]


@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_short_text_is_read_in_every_usual_encoding(text, encoding):
    assert decode(text.encode(encoding), "strict") == text


@pytest.mark.parametrize("bits", [16, 32])
def test_a_big_endian_mark_is_followed(bits):
    mark = getattr(codecs, f"BOM_UTF{bits}_BE")
    assert decode(mark + "é".encode(f"utf-{bits}-be")) == "é"


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "n",
            "é",
            "“a”\n",
            "你好",
            "go 😀",
            "Ã© is mojibake",
            "a\ufffdb",
            "+AGE-x",
            "~{ a ~}",
        ),
        *("\x1b[31mred\x1b[0m", "north\r\n\x1a", "GIF89a", "# coding: latin-1\ncafé\n"),
    ],
)
def test_valid_utf_8_is_never_misread(text):
    assert decode(text.encode(), "strict") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_text_counts(encoding):
    text = "go north\n" * 100_000 + "café\n"
    assert decode(text.encode(encoding), "strict") == text


def test_bytes_that_are_no_text_are_replaced():
    assert decode(b"\x89PNG\0\0\x81") == "\ufffdPNG\0\0\ufffd"
