"""Evaluating a rule's expression on arrays, in float64 or at any precision.

The expression tree is walked, so no source text is generated or run.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial, reduce
from itertools import combinations
from typing import Any

import flint
import gmpy2
import numpy as np
import scipy.special
import sympy

from numeric.precision import arb_precision
from numeric.rules import PHI

Numbers = Any
"""A number or a numpy array of them: float64, or gmpy2's mpfr as objects."""

_ELEMENTARY = ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "sin", "cos", "asin", "acos", "atan")
_SPECIAL = ("erf", "erfc")
_NOT_SMOOTH = (sympy.Abs, sympy.sign, sympy.Heaviside, sympy.Max, sympy.Min, sympy.Piecewise)


@dataclass(frozen=True)
class Precision:
    """A kind of number. Above 53 bits, use it only within `context`."""

    bits: int

    def context(self) -> Any:
        return gmpy2.context(precision=self.bits)

    def number(self, value: Any) -> Numbers:
        """From a Python or gmpy2 number, or an array of them."""
        if self.bits == 53:
            return np.asarray(value, dtype=np.float64)[()]
        return np.frompyfunc(gmpy2.mpfr, 1, 1)(value)

    def function(self, name: str) -> Callable[[Numbers], Numbers]:
        if self.bits == 53:
            return getattr(scipy.special if name in _SPECIAL else np, name)  # type: ignore[no-any-return]
        one = partial(_by_arb, name, self.bits) if name in _SPECIAL else getattr(gmpy2, name)
        return np.frompyfunc(one, 1, 1)

    @cache  # noqa: B019 - instances are a single integer
    def constant(self, value: sympy.Expr) -> Numbers:
        rounded = sympy.Rational(value.evalf(self.bits // 3 + 5))
        return self.number(gmpy2.mpq(rounded.p, rounded.q))


FLOAT = Precision(53)


def midpoint(ball: flint.arb) -> Numbers:
    """The centre of an Arb ball, as an mpfr of the current precision."""
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * gmpy2.exp2(int(exponent))


def _by_arb(name: str, bits: int, x: Numbers) -> Numbers:
    """MPFR's error functions take ten to a hundred times as long as Arb's."""
    if not gmpy2.is_finite(x):
        return getattr(gmpy2, name)(x)
    mantissa, exponent = x.as_mantissa_exp()
    with arb_precision(bits + 32):
        return midpoint(getattr(flint.arb((int(mantissa), int(exponent))), name)())


@lru_cache(maxsize=256)
def evaluator(
    expression: sympy.Expr, precision: Precision
) -> Callable[[Mapping[sympy.Symbol, Numbers]], Numbers]:
    """`expression` as a function of its symbols' values. What is not real comes out as NaN."""
    nodes = list(dict.fromkeys(sympy.postorder_traversal(expression)))
    places = {node: place for place, node in enumerate(nodes)}
    program = [
        (node if node.is_Symbol else None, _operation(node, precision), operands)
        for node in nodes
        for operands in [[places[argument] for argument in node.args]]
    ]

    def evaluate(values: Mapping[sympy.Symbol, Numbers]) -> Numbers:
        results: list[Numbers] = []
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


def _operation(node: sympy.Basic, precision: Precision) -> Callable[..., Numbers]:
    name = type(node).__name__
    if node.is_Number or node.is_NumberSymbol:
        value = precision.constant(node)
        return lambda: value
    if name in _ELEMENTARY + _SPECIAL:
        return precision.function(name)
    if name in _FOLDS:
        return lambda *operands: reduce(_FOLDS[name], operands)
    return _OTHERS[name]


def _where(condition: Numbers, then: Numbers, otherwise: Numbers) -> Numbers:
    chosen: Numbers = np.where(condition, then, otherwise)
    return chosen[()]


def _step(x: Numbers, at_zero: Numbers) -> Numbers:
    zero = 0 * at_zero
    return _where(x > 0, zero + 1, _where(x < 0, zero, at_zero + 0 * x))


def _first_true(*cases: tuple[Numbers, Numbers]) -> Numbers:
    return reduce(lambda rest, case: _where(case[1], case[0], rest), cases[::-1], np.nan)


_FOLDS: dict[str, Callable[[Numbers, Numbers], Numbers]] = {
    "Add": operator.add,
    "Mul": operator.mul,
    "Max": lambda x, y: _where((x > y) | (x != x), x, y),
    "Min": lambda x, y: _where((x < y) | (x != x), x, y),
    "And": np.logical_and,
    "Or": np.logical_or,
}
_OTHERS: dict[str, Callable[..., Numbers]] = {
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
