"""Eqs. (31) and (32) as printed, and wrong variants of them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import sympy
from sympy import binomial, pi, sqrt

from verification.comparing import Formula, Point

EQ_31 = r"$$d^{(m)}(p) = \frac12 - \frac12 \sum_{n=0}^{(m-1)/2} a_n^m\,(1-2p)^{2n+1}.$$"
EQ_32 = r"""$$a_n^m = \frac{1}{4^{m-1}} \binom{m}{2n+1}
\left[\binom{2n}{n} \binom{m-1-2n}{(m-1)/2-n} \binom{(m-1)/2}{n}^{-1}\right]^2.$$"""

SHARES = tuple(Fraction(k, 12) for k in range(13))
"""Enough values of p to tell apart any two polynomials of degree 12 or less."""


def bracket(m: Any, n: Any) -> sympy.Expr:
    """The product of binomials that (30) and (32) share."""
    half = sympy.S(m - 1) / 2
    return binomial(2 * n, n) * binomial(m - 1 - 2 * n, half - n) / binomial(half, n)


@cache
def eq_32(m: Any, n: Any) -> sympy.Expr:
    return binomial(m, 2 * n + 1) * bracket(m, n) ** 2 / 4 ** (m - 1)


class Series(NamedTuple):
    """½ − ½ Σ coefficient(m, n) · base(p)^power(n), in parts, so that a proof can read it."""

    coefficient: Formula
    power: Formula
    base: Formula

    def __call__(self, m: int, p: Fraction) -> sympy.Expr:
        rho = sympy.Rational(self.base(p))
        terms = (self.coefficient(m, n) * rho ** self.power(n) for n in range(m // 2 + 1))
        return (1 - sum(terms)) / 2


eq_31 = Series(eq_32, lambda n: 2 * n + 1, lambda p: 1 - 2 * p)


def unsquared(m: Any, n: Any) -> sympy.Expr:
    return eq_32(m, n) / bracket(m, n)


def alternating(m: Any, n: Any) -> sympy.Expr:
    return (-1) ** n * eq_32(m, n)


def quartered(m: Any, n: Any) -> sympy.Expr:
    return eq_32(m, n) / 4


def indices(dilutions: Iterable[int]) -> list[Point]:
    """Every coefficient at these dilutions."""
    return [{"m": m, "n": n} for m in dilutions for n in range(m // 2 + 1)]


def proved_rate(m: Any) -> sympy.Expr:
    """The proved bound on the distance from d^(m) to its limit."""
    return 2 / (pi * sqrt(pi * (2 * m - 1)))
