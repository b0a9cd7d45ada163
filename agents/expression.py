"""Conditions such as `score > 20 and tactic == "solve"`, interpreted here and never run."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any

from kibitz.core.plaintext import suggestion

MAX_LENGTH = 400

_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda part, whole: part in whole,
    ast.NotIn: lambda part, whole: part not in whole,
}
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
}
_OTHER_NODES = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.BinOp, ast.Compare),
    *(ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple),
)
_CONSTANTS = {"true": True, "false": False}


class Expression:
    def __init__(self, text: str, samples: Mapping[str, Any]) -> None:
        """`samples` holds a value of the right type for each name. A fault is a ValueError."""
        if len(text) > MAX_LENGTH:
            raise ValueError(f"it is longer than {MAX_LENGTH} characters.")
        try:
            self._tree = ast.parse(" ".join(text.split()), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(
                'it is not a condition like score > 20 and tactic == "solve".'
            ) from None
        for node in ast.walk(self._tree):
            _check_node(node, samples)
        # Each part is tried on its own, or `and` and `or` would hide a mistake until mid-game.
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Compare | ast.BinOp | ast.UnaryOp):
                try:
                    _check_types(node, samples)
                except TypeError:
                    raise ValueError(f"`{ast.unparse(node)}` mixes text and numbers.") from None

    def check_choices(self, choices: Mapping[str, Collection[str]]) -> None:
        """Refuse a comparison of a name with text that it can never be."""
        for node in ast.walk(self._tree):
            match node:
                case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [other]) | ast.Compare(
                    other, [ast.Eq() | ast.NotEq()], [ast.Name(name)]
                ) if name in choices:
                    given = [other]
                case ast.Compare(ast.Name(name), [_], [ast.List(given) | ast.Tuple(given)]) if (
                    name in choices
                ):
                    pass
                case _:
                    continue
            for text in (str(each.value) for each in given if isinstance(each, ast.Constant)):
                if text and text not in choices[name]:
                    raise ValueError(f"{name} is never {text}. {suggestion(text, choices[name])}")

    def holds(self, facts: Mapping[str, Any]) -> bool:
        try:
            return bool(_value(self._tree, facts))
        except (TypeError, ArithmeticError):
            return False


def _check_node(node: ast.AST, names: Collection[str]) -> None:
    if not isinstance(node, (*_OTHER_NODES, *_COMPARISONS, *_ARITHMETIC)):
        raise ValueError(
            "it may hold only names, numbers, quoted text, lists, comparisons, "
            "+ - * / %, in, and, or and not."
        )
    if isinstance(node, ast.Name) and node.id not in names and node.id not in _CONSTANTS:
        raise ValueError(f"nothing is called {node.id}. {suggestion(node.id, names)}")


def _check_types(node: ast.expr, samples: Mapping[str, Any]) -> None:
    try:
        _value(node, samples)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            sides = (_value(side, samples) for side in (node.left, node.comparators[0]))
            if len({isinstance(side, str) for side in sides}) > 1:
                raise TypeError
    except ArithmeticError:
        pass  # Dividing by a sample says nothing about dividing by the real value.


def _value(node: ast.expr, facts: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return facts[name] if name in facts else _CONSTANTS[name]
        case ast.List(items) | ast.Tuple(items):
            return [_value(item, facts) for item in items]
        case ast.BoolOp(word, parts):
            return (all if isinstance(word, ast.And) else any)(_value(p, facts) for p in parts)
        case ast.UnaryOp(sign, operand):
            value = _value(operand, facts)
            return not value if isinstance(sign, ast.Not) else -value
        case ast.BinOp(left, sign, right):
            numbers = _value(left, facts), _value(right, facts)
            if not all(isinstance(number, int | float) for number in numbers):
                raise TypeError  # "x" * 999999999 would fill the memory.
            return _ARITHMETIC[type(sign)](*numbers)
        case ast.Compare(left, signs, others):
            values = [_value(each, facts) for each in (left, *others)]
            return all(
                _COMPARISONS[type(sign)](values[at], values[at + 1])
                for at, sign in enumerate(signs)
            )
    raise TypeError
