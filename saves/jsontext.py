"""JSON for the paths that every turn takes, where the standard library's is a tenth of the time.

orjson refuses half a character, which a model's reply or a file's name can hold. Those go the
slow way.
"""

import json
from dataclasses import asdict
from typing import Any

import orjson


def to_json(value: Any) -> str:
    try:
        return orjson.dumps(value).decode()
    except TypeError:
        return json.dumps(value, separators=(",", ":"), default=asdict)


def from_json(text: str | bytes) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        return json.loads(text if isinstance(text, str) else text.decode(errors="replace"))
