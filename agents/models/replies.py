"""Getting the JSON out of a reply, whole or still being written."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from kibitz.agents.models.chat import Reply
from kibitz.saves.plaintext import one_line

_THOUGHTS = re.compile(r"\A.*?</think>", re.DOTALL)
_REASONING = re.compile(r'"reasoning"\s*:\s*"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*)')
_TAG = re.compile(r"\**\[([\w -]{1,30})\]\** ?[:=]\** *(?:<([^<>\n]{0,200})>\**|([^\n\[<]{1,200}))")
_NUMBERED = re.compile(r"\b\d{1,2} ?[:.] *<([^<>\n]{1,80})>")


class BadReply(Exception):
    """The model answered, but not usably. The text says why, to the model and to the user."""

    reply = ""


def text_schema(length: int) -> dict[str, Any]:
    return {"type": "string", "maxLength": length}


def sentence_schema(length: int) -> dict[str, Any]:
    """Left free, small models write a lone comma, and then copy it for the rest of the game."""
    return text_schema(length) | {"pattern": rf'^[A-Z][^"\\\n{{}}]{{8,{length - 1}}}$'}


def object_schema(properties: Mapping[str, Any], optional: Iterable[str] = ()) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in set(optional)],
        "additionalProperties": False,
    }


def json_object(reply: Reply) -> dict[str, Any]:
    """The first JSON object in the reply: a model that ignores the schema may wrap it in talk.

    With none, it is made of the reply's tags.
    """
    text = _THOUGHTS.sub("", reply.content)
    start = text.find("{")
    if start >= 0:
        try:
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            pass
        else:
            return _with_tags(found)
    if not reply.cut_short and (tagged := _from_tags(text)):
        return tagged
    if reply.cut_short:
        spent = "went on thinking" if reply.thinking and not text.strip() else "ran too long"
        raise BadReply(f"the reply {spent} and was cut off")
    raise BadReply("the reply is not a JSON object" if text.strip() else "the reply is empty")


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
    if found := _REASONING.search(content):
        try:
            return str(json.loads(f'"{found[1]}"', strict=False))
        except ValueError:
            return found[1]
    return "" if content.lstrip().startswith(("{", "`")) else content
