"""What a metric is asked to be, and its spelling: `path=64`, `path>=40`, `crates=2..4`."""

import math
import re
from collections.abc import Iterable, Mapping

import msgspec

from kibitz.games.errors import BadGame


class Bounds(msgspec.Struct, frozen=True):
    """Both ends are inside. No tolerance applies."""

    least: int | None = None
    most: int | None = None


Target = int | Bounds
"""A bare number may be missed by the tolerance."""
Targets = dict[str, Target]

_TARGET = re.compile(r"([\w-]+)\s*(==|[<>]=?|[=:≤≥≈])\s*([^\s,;]*)|([^\s,;]+)")
_VALUE = re.compile(r"(-?[0-9]{1,9})%?(?:(?:\.\.|[-–])([0-9]{1,9})%?)?")


def ends(target: Target | None) -> tuple[float, float]:
    if isinstance(target, int):
        return target, target
    least, most = (target.least, target.most) if target else (None, None)
    return least or 0, math.inf if most is None else most


def lack(target: Target, value: float) -> float:
    """How much is to be added. It is negative if there is too much."""
    least, most = ends(target)
    value = round(value) if least == most and most not in (0, 100) else value
    return min(max(value, least), most) - value


def overlap(one: Target, other: Target) -> Target | None:
    """What meets both, if anything does."""
    least, most = max(ends(one)[0], ends(other)[0]), min(ends(one)[1], ends(other)[1])
    if least > most:
        return None
    same = [each for each in (one, other) if ends(each) == (least, most)]
    return same[0] if same else Bounds(int(least), int(most))


def parse_targets(texts: Iterable[str]) -> Targets:
    """From `path=64`, or several of them. `path>30 path<50` is one range."""
    targets: Targets = {}
    for typed, sign, value, stray in _TARGET.findall(" ".join(texts)):
        found, name = _VALUE.fullmatch(value), typed.lower().replace("-", "_")
        if not found or (found[2] and (sign not in "==:" or int(found[1]) > int(found[2]))):
            shown = (stray or f"{typed}{sign}{value}")[:40]
            cause = f"{shown!r} is not like path=64, path==64, path>=40, path<=80 or path=40..80."
            raise BadGame("Bad target", cause)
        target = Bounds(int(found[1]), int(found[2])) if found[2] else _signed(sign, int(found[1]))
        if isinstance(target, Bounds) and isinstance(before := targets.get(name), Bounds):
            if (both := overlap(before, target)) is None:
                pair = " and ".join(targets_in_words({name: each}) for each in (before, target))
                raise BadGame("That target is impossible", f"{pair} contradict each other.")
            target = both
        targets[name] = target
    return targets


def _signed(sign: str, number: int) -> Target:
    if sign[0] in ">≥":
        return Bounds(least=number + (sign == ">"))
    if sign[0] in "<≤":
        return Bounds(most=number - (sign == "<"))
    return Bounds(number, number) if sign == "==" else number


def target_in_words(target: Target) -> str:
    """As it is typed after a name."""
    if isinstance(target, int):
        return f"={target}"
    if target.most is None:
        return f">={target.least or 0}"
    if target.least is None:
        return f"<={target.most}"
    return f"=={target.most}" if target.least == target.most else f"={target.least}..{target.most}"


def targets_in_words(targets: Mapping[str, Target]) -> str:
    return " ".join(name + target_in_words(target) for name, target in targets.items())
