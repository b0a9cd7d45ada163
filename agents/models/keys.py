"""The keys that servers ask for. Each is read as it is sent, so that no object holds one."""

import os
from urllib.parse import urlsplit

from kibitz.core.api_keys import KEYS
from kibitz.core.errors import BadInput


def _key(variable: str) -> str:
    return os.environ.get(variable, "").strip().strip("\"'").removeprefix("Bearer ").strip()


def authorization(url: str, variable: str) -> dict[str, str]:
    """The header for the key in `variable`. A login in the URL takes its place."""
    key = _key(variable)
    if not key or urlsplit(url).username is not None:
        return {}
    if not (key.isascii() and key.isprintable()):
        raise BadInput("Bad key", f"{variable} holds a line break or a letter that no key has.")
    return {"Authorization": f"Bearer {key}"}


def hidden(text: str) -> str:
    """For a server's words, which may repeat the key that it was sent."""
    for key in sorted(filter(None, map(_key, KEYS)), key=len, reverse=True):
        text = text.replace(key, "[key]")
    return text


def refused_key(variable: str) -> str:
    if _key(variable):
        return f"It does not accept the key in {variable}."
    return f"It wants a key: put that in {variable}."
