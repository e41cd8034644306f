"""Interval arithmetic: bounds on an expression while its symbols range over intervals.

An interval is an array whose first axis holds the lower and the upper end. A truth value is one
too: [0, 1] means "either". The bounds may be too wide, but up to rounding never too narrow. They
serve to find features, not to certify, so rounding is not directed.
"""

import math
from functools import lru_cache, partial, reduce

import numpy as np
import sympy

from numeric.arithmetic import Arithmetic, Function, Number
from numeric.general import upsilon
from numeric.general.evaluation import Evaluator, constant, program

type Interval = Number


@lru_cache(maxsize=512)
def bounds(expression: sympy.Basic, ar: Arithmetic) -> Evaluator:
    """From an interval of shape [2, rows, columns] for each symbol, one for `expression`.

    For a `sympy.Tuple`, a tuple of them. Where it is not real, the bounds mean nothing.
    """
    return program(expression, partial(_operation, ar=ar))


def exactly(value: Number) -> Interval:
    return np.full((2, 1, 1), value)


def spanning(one: Number, other: Number) -> Interval:
    return np.array([np.minimum(one, other), np.maximum(one, other)])


def absolute(x: Interval) -> Interval:
    (low, high), sizes = x, spanning(*abs(x))
    return np.array([np.where((low < 0) & (high > 0), 0 * np.minimum(high, 1), sizes[0]), sizes[1]])


def signs(x: Interval) -> Interval:
    return (x > 0).astype(int) - (x < 0)


def _operation(node: sympy.Basic, ar: Arithmetic) -> Function:
    if node.is_Number or node.is_NumberSymbol or node == sympy.true:
        value = exactly(1 if node == sympy.true else constant(node, ar))
        return lambda: value
    match name := type(node).__name__:
        case "exp" | "sinh" | "tanh" | "atan" | "erf":
            return ar.function(name)
        case "erfc":
            return lambda x: ar.erfc(x[::-1])
        case "log":
            return lambda x: ar.log(np.maximum(x, 0))
        case "asin":
            return lambda x: ar.asin(np.clip(x, -1, 1))
        case "acos":
            return lambda x: ar.acos(np.clip(x[::-1], -1, 1))
        case "cosh":
            return lambda x: ar.cosh(absolute(x))
        case "sin" | "cos":
            return partial(_wave, ar.function(name), math.pi / 2 if name == "sin" else 0)
        case "Pow" if node.exp.is_Rational:
            return lambda x, _: _power(x, node.exp, ar)
        case "Pow":
            return lambda x, y: ar.exp(_product(y, ar.log(absolute(x))))
        case "Mul" if node.args[0].is_Rational:
            order = slice(None, None, 1 if node.args[0] > 0 else -1)
            return lambda factor, *rest: factor * reduce(_product, rest)[order]
        case "UpsilonAt" | "UpsilonSlope":
            bound = upsilon.value_bounds if name == "UpsilonAt" else upsilon.slope_bounds
            return lambda _, field, variance: bound(node.prior, ar, field, variance)
        case "sign":
            return lambda x: ar.number(signs(x))
        case _ if name in _FOLDS:
            return lambda *operands: reduce(_FOLDS[name], operands)
    return _OTHERS[name]


def _product(x: Interval, y: Interval) -> Interval:
    corners = x[:, None] * y
    corners[corners != corners] = 0  # 0 · ∞
    return np.array([corners.min(axis=(0, 1)), corners.max(axis=(0, 1))])


def _power(x: Interval, exponent: sympy.Rational, ar: Arithmetic) -> Interval:
    if not exponent.is_Integer:
        x = np.maximum(x, ar.number(0))
    elif exponent.is_even:
        x = absolute(x)
    low, high = power = x ** constant(abs(exponent), ar)
    if exponent > 0:
        return power
    pole = (low <= 0) & (high >= 0)
    return np.array(
        [
            np.where(pole & (low < 0), -math.inf, 1 / high),
            np.where(pole & (high > 0), math.inf, 1 / low),
        ]
    )


def _wave(function: Function, crest: float, x: Interval) -> Interval:
    """A sine or a cosine, which is 1 at `crest`."""
    low, high = spanning(*function(x))
    turns = (x.astype(float) - crest) / math.tau
    crests, troughs = np.floor(turns), np.floor(turns + 0.5)
    return np.array(
        [np.where(troughs[0] < troughs[1], -1, low), np.where(crests[0] < crests[1], 1, high)]
    )


def _cases(*cases: tuple[Interval, Interval]) -> Interval:
    result = cases[-1][0]
    for value, (surely, possibly) in reversed(cases[:-1]):
        either = np.array([np.minimum(value[0], result[0]), np.maximum(value[1], result[1])])
        result = np.where(surely, value, np.where(possibly, either, result))
    return result


_FOLDS: dict[str, Function] = {
    "Add": np.add,
    "Mul": _product,
    "Max": np.maximum,
    "Min": np.minimum,
    "And": np.minimum,
    "Or": np.maximum,
}
_OTHERS: dict[str, Function] = {
    "Abs": absolute,
    "Heaviside": lambda x, at_zero: (x > 0) + (x == 0) * at_zero,
    "Piecewise": _cases,
    "ExprCondPair": lambda *pair: pair,
    "Tuple": lambda *members: members,
    "StrictLessThan": lambda x, y: x[::-1] < y,
    "LessThan": lambda x, y: x[::-1] <= y,
    "StrictGreaterThan": lambda x, y: x > y[::-1],
    "GreaterThan": lambda x, y: x >= y[::-1],
    "Not": lambda x: np.logical_not(x[::-1]),
}
