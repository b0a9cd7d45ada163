"""Small edits to a playbook's text. They leave its comments and its layout alone."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from kibitz.agents.playbook.reading import parse_playbook
from kibitz.core.errors import BadInput

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?![\w.])")
_PLAYED_BY_CODE = ("guard", "only_if", "action")

Keys = tuple[str | int, ...]
"""Down to a part of the YAML."""


@dataclass(frozen=True)
class Knob:
    """A number in a guard or an action."""

    label: str
    start: int
    end: int
    value: str


def knobs_of(text: str) -> dict[str, Knob]:
    """By their labels, such as `46: army_supply >= [16]`."""
    found, keys = {}, ["", ""]
    for token in yaml.scan(text, yaml.SafeLoader):
        if isinstance(token, yaml.ScalarToken) and keys[0] in _PLAYED_BY_CODE and keys[1] == ":":
            first, last = token.start_mark.index, token.end_mark.index
            for number in _NUMBER.finditer(text, first, last):
                before = " ".join(text[first : number.start()].split()[-5:])
                after = " ".join(text[number.end() : last].split()[:2])
                line = text.count("\n", 0, number.start()) + 1
                label = re.sub(r'["\\]', "", f"{line}: {before} [{number[0]}] {after}".strip())
                found[label] = Knob(label, *number.span(), number[0])
        keys = [keys[1], ":" if isinstance(token, yaml.ValueToken) else getattr(token, "value", "")]
    return found


def turned(text: str, knob: Knob, value: float) -> str:
    """A whole number stays whole."""
    return f"{text[: knob.start]}{round(value, 2 * ('.' in knob.value)):g}{text[knob.end :]}"


def with_numbers(words: str, change: Callable[[float], float]) -> str:
    """A whole number stays whole."""
    return _NUMBER.sub(lambda old: f"{round(change(float(old[0])), 2 * ('.' in old[0])):g}", words)


def _entry(text: str, keys: Keys) -> tuple[yaml.Node, yaml.Node, yaml.CollectionNode]:
    """The node that it starts with, which in a mapping is its key; its value; and its parent."""
    value: Any = yaml.compose(text, yaml.SafeLoader)
    for key in keys:
        parent = value
        if isinstance(key, int):
            first = value = parent.value[key]
        else:
            first, value = next(
                (each for each in parent.value if each[0].value == key), (None, None)
            )
        if value is None:  # It comes from a merge key.
            raise LookupError(key)
    return first, value, parent


def _end(text: str, node: yaml.Node) -> int:
    """A block's own mark lies past the comments and blank lines that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(text, last[1] if isinstance(last, tuple) else last)
    return len(text[: node.end_mark.index].rstrip())


def with_value(text: str, keys: Keys, value: str | list[str]) -> str:
    """If the keys lead nowhere, the text is as it was. So too for `without`."""
    with suppress(LookupError):
        key, old, _ = _entry(text, keys)
        flow = yaml.safe_dump([value], default_flow_style=True, width=10**6, allow_unicode=True)
        return f"{text[: key.end_mark.index]}: {flow.strip()[1:-1]}{text[_end(text, old) :]}"
    return text


def without(text: str, keys: Keys) -> str:
    """A list that would be left empty goes too, with the node that it makes up."""
    try:
        first, value, parent = _entry(text, keys)
    except LookupError:
        return text
    if isinstance(keys[-1], int) and len(parent.value) == 1:
        return without(text, keys[:-2] or keys[:-1])
    start, end = first.start_mark.index, _end(text, value)
    if parent.flow_style:
        before, after = text[:start], text[end:]
        if after.lstrip().startswith(","):
            return before + after.lstrip()[1:].lstrip(" ")
        return before.rstrip().removesuffix(",") + after
    line = text.rfind("\n", 0, start) + 1
    rest = text[end:].partition("\n")[2]
    if isinstance(keys[-1], str) and text[line:start].strip():  # It follows a list's dash.
        return text[:start] + rest.lstrip(" ")
    return text[:line] + rest


def spliced(text: str, line: int, new: str, *, keep: bool) -> str:
    """`new` takes the line's place, or with `keep` follows it, at its indent."""
    lines = text.split("\n")
    if not 1 <= line <= len(lines):
        raise BadInput("Bad edit", f"there is no line {line}.")
    old = lines[line - 1]
    indent = old[: len(old) - len(old.lstrip())]
    lines[line - 1 : line] = [*[old] * keep, *[indent + new.strip()] * bool(new.strip())]
    return "\n".join(lines)


def essence(text: str, kind: str, *, with_words: bool) -> str:
    """Two playbooks with the same essence play the same. With no model, words do nothing."""
    wordy = {"do", "when", "about", "rules", "name"}

    def stripped(value: object) -> object:
        if isinstance(value, dict):
            return {
                key: bool(each) if key == "condition" else stripped(each)
                for key, each in value.items()
                if key not in wordy
            }
        return list(map(stripped, value)) if isinstance(value, list) else value

    whole = parse_playbook(text, "the edited playbook", kind).model_dump()
    return repr(whole if with_words else stripped(whole))
