"""Filling in the prompt templates, which lie in `prompts` folders beside the code."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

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
