"""Writing statements: variables, functions, sums, and reading a candidate that uses sympy."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from numbers import Rational
from operator import mul
from typing import Any

lazy import sympy

from symbolic.proofs.kernel.terms import Number, Refused, Term, apply, for_all, free, tends

__all__ = ["Term", "tends"]

type Formula = Callable[..., Any]

pi, HALF = Term("pi"), apply("/", 1, 2)
arccos, binomial, equals, factorial, floor, previous, sgn, slope, sqrt, together = (
    partial(apply, head)
    for head in "arccos binomial = factorial floor previous sgn slope sqrt and".split()  # noqa: SIM905
)


def wholes(names: str) -> list[Term]:
    """Variables that range over all whole numbers, negative ones too. A name is its LaTeX."""
    return [Term("whole", name) for name in names.split()]


def reals(names: str) -> list[Term]:
    return [Term("real", name) for name in names.split()]


def every(conditions: Iterable[Term], *conclusions: Term) -> Term:
    """The conclusions hold at all values of all their variables that meet the conditions."""
    domain = together(*conditions)
    conclusion = conclusions[0] if len(conclusions) == 1 else together(*conclusions)
    return for_all(_in_order(free(domain) | free(conclusion)), domain[1:], conclusion)


def define(name: str, parameters: Iterable[Term], body: Number) -> Term:
    """A function given by a formula. In its name, <0> and <1> mark where the arguments go."""
    return Term("explicit", name, Term("bound", *parameters), number(body))


def recursive(name: str, parameters: Iterable[Term], base: Number, step: Term) -> Term:
    """f(0, …) = base and f(j+1, …) = step, in which `previous(…)` stands for f(j, …)."""
    return Term("recursive", name, Term("bound", *parameters), number(base), step)


def partial_sums(name: str, parameters: Iterable[Term], summand: Term) -> Term:
    """f(j, …) = the sum of the summand over the first j values 0, 1, … of the first parameter.

    With no name it is printed as that sum.
    """
    index, *rest = parameters
    return recursive(name, [index, *rest], 0, previous(*rest) + summand)


def unknown(name: str) -> Term:
    """Any differentiable function of one real variable, and so also any sequence."""
    return Term("unknown", name)


def number(value: Any) -> Term:
    """A term, or an exact number of Python or sympy as one."""
    return value if isinstance(value, Term) else _translated(value, {})


def read(formula: Formula, *arguments: Term, imaginary: Term | None = None) -> Term:
    """A Python function of sympy expressions, at these arguments.

    It is called on symbols that have no assumptions, with sympy's evaluation switched off, so the
    kernel sees it as written: x/x keeps its pole. `imaginary` is what to put for sympy's I.
    """
    symbols = [sympy.Dummy() for _ in arguments]
    with sympy.evaluate(False):
        expression = formula(*symbols)
    meanings = dict(zip(symbols, arguments, strict=True))
    return _translated(expression, meanings | ({} if imaginary is None else {sympy.I: imaginary}))


def _in_order(variables: Iterable[Term]) -> list[Term]:
    return sorted(variables, key=lambda variable: (variable[0] == "real", variable[1]))


def _translated(expression: Any, meanings: Mapping[Any, Term]) -> Term:
    if isinstance(expression, Rational):
        top, bottom = int(expression.numerator), int(expression.denominator)
        size = Term("integer", abs(top)) if bottom == 1 else apply("/", abs(top), bottom)
        return -size if top < 0 else size
    if expression in meanings:
        return meanings[expression]
    name, arguments = type(expression).__name__, getattr(expression, "args", ())
    match name, [_translated(argument, meanings) for argument in arguments]:
        case "Add", terms:
            return reduce(_plus, terms)
        case "Mul", factors:
            return _fraction(factors)
        case "Pow", [base, exponent]:
            return _power(base, exponent)
        case "Pi", []:
            return pi
        case "binomial" | "factorial" | "floor", terms:
            return Term(name, *terms)
        case "acos", [x]:
            return arccos(x)
        case "asin", [x]:
            return pi / 2 - arccos(x)
        case "sign", [x]:
            return sgn(x)
        case "Abs", [x]:
            return x * sgn(x)
    raise Refused(f"{name} is outside the kernel's language")


def _plus(left: Term, right: Term) -> Term:
    return left - right[2] if right[:2] == ("-", ("integer", 0)) else left + right


def _power(base: Term, exponent: Term) -> Term:
    if exponent[:2] == ("-", ("integer", 0)) and not free(exponent):
        return 1 / _power(base, exponent[2])
    if exponent == HALF:
        return sqrt(base)
    return base if exponent == ("integer", 1) else base**exponent


def _fraction(factors: list[Term]) -> Term:
    """sympy writes −a/b as (−1)·a·b⁻¹. This puts it back, and cancels nothing."""
    above, below, signs = [], [], []
    for factor in factors:
        if factor[:2] == ("-", ("integer", 0)):
            signs.append(-1)
            factor = factor[2]
        if factor[:2] == ("/", ("integer", 1)):
            below.append(factor[2])
        elif factor != ("integer", 1):
            above.append(factor)
    product: Term = reduce(mul, above) if above else number(1)
    quotient = product / reduce(mul, below) if below else product
    return quotient if math.prod(signs) > 0 else -quotient
