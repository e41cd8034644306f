"""Evaluating a rule's expression on arrays, in float64 or at any precision.

The expression tree is walked, so no source text is generated or run.
"""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, partial, reduce

import gmpy2
import numpy as np
import sympy

from numeric.arithmetic import Arithmetic, Function, Number
from numeric.general import upsilon
from numeric.rules import PHI, UpsilonAt

_ELEMENTARY = ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "sin", "cos", "asin", "acos", "atan")
_SPECIAL = ("erf", "erfc")

type Values = Mapping[sympy.Symbol, Number]
type Evaluator = Callable[[Values], Number]


@lru_cache(maxsize=256)
def evaluator(expression: sympy.Expr, ar: Arithmetic) -> Evaluator:
    """`expression` as a function of its symbols' values. What is not real comes out as NaN."""
    evaluate = program(expression, partial(_operation, ar=ar))
    return lambda values: evaluate(values) + 0 * values[PHI]


def program(expression: sympy.Basic, operation: Callable[[sympy.Basic], Function]) -> Evaluator:
    """Applies `operation(node)` to the results of each node's arguments, from the leaves up.

    A subexpression that occurs several times is computed once.
    """
    nodes = list(dict.fromkeys(sympy.postorder_traversal(expression)))
    places = {node: place for place, node in enumerate(nodes)}
    steps = [
        (node, None if node.is_Symbol else operation(node), [places[arg] for arg in node.args])
        for node in nodes
    ]

    def evaluate(values: Values) -> Number:
        results: list[Number] = []
        for node, apply, operands in steps:
            results.append(apply(*[results[i] for i in operands]) if apply else values[node])
        return results[-1]

    return evaluate


@lru_cache(maxsize=4096)
def constant(value: sympy.Expr, ar: Arithmetic) -> Number:
    rounded = sympy.Rational(value.evalf(ar.bits // 3 + 5))
    return ar.number(gmpy2.mpq(rounded.p, rounded.q))


@lru_cache(maxsize=1024)
def operations(expression: sympy.Basic) -> int:
    """What its `program` costs, in units of one ordinary step."""
    steps = len(set(sympy.postorder_traversal(expression)))
    return steps + upsilon.OPERATIONS * len(expression.atoms(UpsilonAt))


def _operation(node: sympy.Basic, ar: Arithmetic) -> Callable[..., Number]:
    name = type(node).__name__
    if node.is_Number or node.is_NumberSymbol:
        value = constant(node, ar)
        return lambda: value
    if isinstance(node, UpsilonAt):
        return lambda _, field, variance: upsilon.values(node.prior, ar, field, variance)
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
}
