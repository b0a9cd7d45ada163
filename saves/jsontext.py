"""JSON for the paths that every turn takes, where the standard library's is a tenth of the time.

orjson refuses half a character, which a model's reply or a file's name can hold. Those go the
slow way.
"""

import json
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

import msgspec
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


def parts_of(text: bytes, keys: Collection[str]) -> dict[str, Any]:
    """Some values of a JSON object. The others are skipped, and not built."""
    try:
        parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        return {key: from_json(bytes(part)) for key, part in parts.items() if key in keys}
    except msgspec.DecodeError:
        return {key: part for key, part in from_json(text).items() if key in keys}
