"""Filling in the prompt templates, which lie in `prompts` folders beside the code."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kibitz.saves.turn import Message

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(name: str, **values: Any) -> str:
    """`memory/revise` is agents/memory/prompts/revise.jinja. Values go in as plain text."""
    folder, template = name.split("/")
    return _TEMPLATES.get_template(f"{folder}/prompts/{template}.jinja").render(values).strip()


def conversation(name: str, **values: Any) -> list[Message]:
    """Rules, worked examples and a question, parted by `{{ USER }}` and `{{ MODEL }}`."""
    # Outside text is cleaned of control characters, so it cannot start a message.
    text = render(name, USER="\0user\0", MODEL="\0assistant\0", **values)
    rules, *parts = re.split("\0(user|assistant)\0", text)
    *examples, question = zip(parts[::2], parts[1::2], strict=True)
    return [
        Message("system", rules.strip(), "rules"),
        *(Message(role, said.strip(), "examples") for role, said in examples),
        Message("user", question[1].strip(), "turn"),
    ]
