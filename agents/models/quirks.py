"""Finding out how a model on a server has to be asked, from the replies that play needs anyway.

A request starts out as a chat with a schema. If a reply shows that the schema was not enforced,
the next goes round the server's chat handling (`raw`), where that can be done. If that does not
help, the schema is put in words at the end of the prompt (`described`).
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from kibitz.agents.models.chat import ModelCard, Reply, Request
from kibitz.agents.models.replies import split_thoughts

_ENFORCED_EVERYWHERE = ("type", "properties", "required", "enum", "additionalProperties", "items")


@dataclass
class Quirks:
    raw: bool | None
    """None while it can be tried and has not been needed."""
    described: bool
    settled: bool = False
    thinks_anyway: bool = False
    """It thinks when told not to, so its replies need room for that."""

    @classmethod
    def of(cls, card: ModelCard) -> "Quirks":
        known = card.keeps_schemas is not None
        return cls(None if card.has_raw else False, card.keeps_schemas is False, settled=known)

    def learn(self, request: Request, reply: Reply, *, usable: bool) -> None:
        thoughts, text = split_thoughts(reply)
        if not request.think and thoughts.strip() and reply.cut_short and not text.strip():
            self.thinks_anyway = True
        may_go_raw = self.raw is None and not request.think
        if self.settled or (usable and not may_go_raw) or not ignores_schema(request, reply):
            return
        if may_go_raw:
            self.raw = True
        elif request.raw:
            self.give_up_raw()
        else:
            self.described = True

    def give_up_raw(self) -> None:
        self.raw, self.described = False, True


def ignores_schema(request: Request, reply: Reply) -> bool:
    """Whether a server that enforced the request's schema could not have sent this reply."""
    text = reply.content.strip()
    if reply.cut_short:
        return not text.startswith("{") if text else not request.think
    try:
        return not _validator()(request.schema).is_valid(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return True


@cache
def _validator() -> Any:
    """Servers differ on lengths and patterns, so those prove nothing."""
    from jsonschema import Draft202012Validator as Standard
    from jsonschema.validators import create

    keywords = {name: Standard.VALIDATORS[name] for name in (*_ENFORCED_EVERYWHERE, "anyOf")}
    return create(Standard.META_SCHEMA, keywords)


def sketch(schema: Mapping[str, Any], *, brief: bool = False) -> str:
    """A reply with blanks in it. Shown a JSON schema, a small model replies with that schema."""
    if "const" in schema or "enum" in schema:
        choices = schema.get("enum") or [schema.get("const")]
        if brief and len(choices) > 3:
            return '"<one of those offered>"'
        return " or ".join(json.dumps(each, ensure_ascii=False) for each in choices)
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(dict.fromkeys(sketch(each, brief=brief) for each in branches))
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {}).items()
            inside = (f'"{name}": {sketch(each, brief=brief)}' for name, each in fields)
            return f"{{{', '.join(inside)}}}"
        case "array":
            return f"[{sketch(schema.get('items', {}), brief=brief)}, ...]"
        case "integer" | "number":
            ends = schema.get("minimum"), schema.get("maximum")
            return "<number>" if None in ends else "<{} to {}>".format(*ends)
        case "boolean":
            return "true or false"
    return '"<a few words>"' if schema.get("maxLength", 100) < 100 else '"<one sentence>"'
