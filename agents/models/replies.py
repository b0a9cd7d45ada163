"""Getting the JSON out of a reply, whole or still being written."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from kibitz.agents.models.chat import Reply
from kibitz.core.errors import Failure
from kibitz.core.plaintext import one_line

_THOUGHTS = re.compile(r"\A(?:.*?</think>|\s*<think>.*)", re.DOTALL)
_OPENING = re.compile(r'\{(?!["\s]*\{)')
"""A brace that another follows at once is a stray one."""
_HALF_AN_ESCAPE = re.compile(r"\\(u\w{0,3})?\Z")
_PADDING = re.compile(r"\s{8}\Z")
_TAG = re.compile(r"\**\[([\w -]{1,30})\]\** ?[:=]\** *(?:<([^<>\n]{0,200})>\**|([^\n\[<]{1,200}))")
_NUMBERED = re.compile(r"\b\d{1,2} ?[:.] *<([^<>\n]{1,80})>")
_DECODER = json.JSONDecoder(strict=False)

THOUGHT_ON = "the reply went on thinking and was cut off"
ONLY_THOUGHT = "the reply has thoughts but no answer"
RAN_ON = "the reply ran too long and was cut off"
NOT_JSON = "the reply is not a JSON object"
EMPTY = "the reply is empty"


class BadReply(Failure):
    """The model answered, but not usably. The text says why, to the model and to the user."""

    reply = ""


def text_schema(length: int) -> dict[str, Any]:
    return {"type": "string", "maxLength": length}


def sentence_schema(length: int) -> dict[str, Any]:
    """Left free, small models write a lone comma, and then copy it for the rest of the game."""
    return text_schema(length) | {"pattern": rf'^[A-Z][^"\\\n{{}}]{{8,{length - 1}}}$'}


def one_of(choices: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


def list_schema(items: Mapping[str, Any], most: int, least: int = 0) -> dict[str, Any]:
    return {
        "type": "array",
        "items": items,
        **({"minItems": least} if least else {}),
        "maxItems": most,
    }


def object_schema(properties: Mapping[str, Any], optional: Iterable[str] = ()) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in set(optional)],
        "additionalProperties": False,
    }


def split_thoughts(reply: Reply) -> tuple[str, str]:
    """Its thoughts and the rest. A server with no parser for the model leaves both in one text."""
    text = _THOUGHTS.sub("", reply.content)
    return reply.thinking + reply.content.removesuffix(text), text


def json_object(reply: Reply) -> dict[str, Any]:
    """The reply's JSON object, mended if need be. With none, it is made of the reply's tags."""
    thoughts, text = split_thoughts(reply)
    # What was cut off in mid-word would be mended into an answer that the model never gave.
    found = first_object(text, mend=not reply.cut_short or bool(_PADDING.search(text)))
    if found is None and not text.strip() and not reply.cut_short:
        found = last_object(thoughts)
    if found is not None:
        return _with_tags(found)
    if not reply.cut_short and (tagged := _from_tags(text)):
        return tagged
    if thoughts.strip() and not text.strip():
        raise BadReply(THOUGHT_ON if reply.cut_short else ONLY_THOUGHT)
    raise BadReply(RAN_ON if reply.cut_short else NOT_JSON if text.strip() else EMPTY)


def first_object(text: str, *, mend: bool = True) -> dict[str, Any] | None:
    """A model that ignores the schema may wrap its object in talk, or write it carelessly."""
    opening = _OPENING.search(text)
    if opening is None:
        return None
    with suppress(ValueError, RecursionError):
        return dict(_DECODER.raw_decode(text, opening.start())[0])
    return _mended(text[opening.start() :]) if mend else None


def last_object(thoughts: str) -> dict[str, Any] | None:
    """Thoughts that stand in for an answer end with it, perhaps after drafts."""
    found, at = None, 0
    while opening := _OPENING.search(thoughts, at):
        try:
            found, at = _DECODER.raw_decode(thoughts, opening.start())
        except (ValueError, RecursionError):
            mended = _mended(thoughts[opening.start() :], last=True)
            return mended or found
    return found


def _mended(text: str, *, last: bool = False, unfinished: bool = False) -> dict[str, Any] | None:
    from json_repair import loads

    try:
        found = loads(text, skip_json_loads=True, stream_stable=unfinished)
    except (ValueError, RecursionError):
        return None
    values = found if isinstance(found, list) else [found]
    objects = [each for each in values if each and isinstance(each, dict)]
    return objects[-1 if last else 0] if objects else None


def _from_tags(text: str) -> dict[str, Any]:
    """The reply that `[Tactic]:<defensive> [Action]:<wait>` stands for. The rest are variables."""
    found: dict[str, Any] = {}
    actions = []
    for name, inside, bare in _TAG.findall(text):
        key, value = name.strip(), (inside or bare).strip(" *`")
        if re.fullmatch(r"(?i)(action|order|decision)s?", key):
            actions.append(value)
        elif key.lower() in ("tactic", "reasoning"):
            found[key.lower()] = value
        else:
            found.setdefault("variables", {})[key] = value
    rest = _TAG.sub(" ", text)
    if actions := actions + _NUMBERED.findall(rest):
        found |= {"action": actions[0], "orders": actions}
    return found and {"reasoning": one_line(_NUMBERED.sub(" ", rest)) or one_line(text)} | found


def _with_tags(reply: dict[str, Any]) -> dict[str, Any]:
    """A model may also write tags in its reasoning. The reply's own fields go first."""
    said = reply.get("reasoning")
    tagged = _from_tags(said) if isinstance(said, str) and "]" in said else {}
    if tagged.get("variables") and isinstance(reply.get("variables"), dict):
        reply["variables"] = tagged["variables"] | reply["variables"]
    return tagged | reply


def as_json(reply: Mapping[str, Any]) -> str:
    return json.dumps(reply, ensure_ascii=False)


def text_of(value: object, limit: int) -> str:
    return one_line(value, limit) if isinstance(value, str) else ""


def reasoning_so_far(content: str) -> str:
    """What to show of a reply that is still arriving."""
    if opening := _OPENING.search(content):
        text = _HALF_AN_ESCAPE.sub("", content[opening.start() :])
        said = (_mended(text, unfinished=True) or {}).get("reasoning")
        if isinstance(said, str):
            # An escaped emoji comes in halves.
            return said.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return "" if content.lstrip().startswith(("{", "`")) else content
