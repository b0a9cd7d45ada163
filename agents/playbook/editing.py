"""Small edits to a playbook's text. They leave its comments and its layout alone."""

import re
from dataclasses import dataclass
from random import Random

import yaml

from kibitz.agents.playbook.reading import parse_playbook
from kibitz.core.errors import BadInput

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?![\w.])")
_PLAYED_BY_CODE = ("guard", "only_if", "action")
_FACTORS = (0.5, 0.7, 1.4, 2.0)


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


def turned_by_chance(text: str, dice: Random) -> str:
    knob = dice.choice(list(knobs_of(text).values()))
    old, factor = float(knob.value), dice.choice(_FACTORS)
    if "." in knob.value:
        return turned(text, knob, old * factor)
    step = max(1, round(abs(old * factor - old)))
    return turned(text, knob, old + step if factor > 1 or not old else old - step)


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
