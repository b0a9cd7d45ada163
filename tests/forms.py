"""The ways in which people and their editors save one and the same text."""

import codecs
import re

import pytest


def curly(text):
    return re.sub(r'"([^"\n]*)"', r"“\1”", text).replace("'", "’")


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-no-mark": lambda text: text.encode("utf-16-le"),
    "curly": lambda text: curly(text).encode(),
    "curly-cp1252": lambda text: curly(text).encode("cp1252"),
    "no-last-newline": lambda text: text.rstrip("\n").encode(),
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
