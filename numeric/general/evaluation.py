"""Evaluating a rule's expression on arrays, in float64 or at any precision.

The expression tree is walked, so no source text is generated or run.
"""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from itertools import combinations

import gmpy2
import numpy as np
import sympy

from numeric.arithmetic import Arithmetic, Number
from numeric.rules import PHI

_ELEMENTARY = ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "sin", "cos", "asin", "acos", "atan")
_SPECIAL = ("erf", "erfc")
_NOT_SMOOTH = (sympy.Abs, sympy.sign, sympy.Heaviside, sympy.Max, sympy.Min, sympy.Piecewise)


@lru_cache(maxsize=4096)
def _constant(value: sympy.Expr, ar: Arithmetic) -> Number:
    rounded = sympy.Rational(value.evalf(ar.bits // 3 + 5))
    return ar.number(gmpy2.mpq(rounded.p, rounded.q))


@lru_cache(maxsize=256)
def evaluator(
    expression: sympy.Expr, ar: Arithmetic
) -> Callable[[Mapping[sympy.Symbol, Number]], Number]:
    """`expression` as a function of its symbols' values. What is not real comes out as NaN."""
    nodes = list(dict.fromkeys(sympy.postorder_traversal(expression)))
    places = {node: place for place, node in enumerate(nodes)}
    program = [
        (node if node.is_Symbol else None, _operation(node, ar), operands)
        for node in nodes
        for operands in [[places[argument] for argument in node.args]]
    ]

    def evaluate(values: Mapping[sympy.Symbol, Number]) -> Number:
        results: list[Number] = []
        for symbol, operation, operands in program:
            results.append(
                operation(*[results[i] for i in operands]) if symbol is None else values[symbol]
            )
        return results[-1] + 0 * values[PHI]

    return evaluate


@lru_cache(maxsize=256)
def switches(expression: sympy.Expr) -> tuple[sympy.Expr, ...]:
    """Functions of φ whose zeros mark the kinks and jumps of `expression`."""
    found = []
    for node in sympy.postorder_traversal(expression):
        if isinstance(node, sympy.Abs | sympy.sign | sympy.Heaviside):
            found.append(node.args[0])
        elif isinstance(node, sympy.Max | sympy.Min | sympy.core.relational.Relational):
            found += [left - right for left, right in combinations(node.args, 2)]
    # A switch turns or has a kink between two close zeros. Finding that first exposes them both.
    turns = [switch.diff(PHI) for switch in found if not switch.has(*_NOT_SMOOTH)]
    return tuple(dict.fromkeys(switch for switch in turns + found if switch.has(PHI)))


def _operation(node: sympy.Basic, ar: Arithmetic) -> Callable[..., Number]:
    name = type(node).__name__
    if node.is_Number or node.is_NumberSymbol:
        value = _constant(node, ar)
        return lambda: value
    if name in _ELEMENTARY + _SPECIAL:
        return ar.function(name)
    if name in _FOLDS:
        return lambda *operands: reduce(_FOLDS[name], operands)
    return _OTHERS[name]


def _where(condition: Number, then: Number, otherwise: Number) -> Number:
    chosen: Number = np.where(condition, then, otherwise)
    return chosen[()]


def _step(x: Number, at_zero: Number) -> Number:
    zero = 0 * at_zero
    return _where(x > 0, zero + 1, _where(x < 0, zero, at_zero + 0 * x))


def _first_true(*cases: tuple[Number, Number]) -> Number:
    return reduce(lambda rest, case: _where(case[1], case[0], rest), cases[::-1], np.nan)


_FOLDS: dict[str, Callable[[Number, Number], Number]] = {
    "Add": operator.add,
    "Mul": operator.mul,
    "Max": lambda x, y: _where((x > y) | (x != x), x, y),
    "Min": lambda x, y: _where((x < y) | (x != x), x, y),
    "And": np.logical_and,
    "Or": np.logical_or,
}
_OTHERS: dict[str, Callable[..., Number]] = {
    "Pow": operator.pow,
    "Abs": abs,
    "sign": lambda x: _where(x == 0, x, x / abs(x)),
    "Heaviside": _step,
    "Piecewise": _first_true,
    "ExprCondPair": lambda *pair: pair,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "Not": np.logical_not,
    "BooleanTrue": lambda: True,
    "Symbol": lambda: None,
}
