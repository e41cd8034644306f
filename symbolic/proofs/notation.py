"""The symbols that the proofs share. Throughout, m = 2M + 1 and ρ = 1 − 2p."""

import sympy
from sympy import Expr, binomial

from symbolic.proofs.steps import Formula, named

M, j, k, m, n, q = sympy.symbols("M j k m n q", integer=True, nonnegative=True)
ell = sympy.Symbol(r"\ell", integer=True, nonnegative=True)
p, rho = sympy.symbols("p rho", real=True)
x = sympy.Symbol("x", positive=True)

HALF = sympy.Rational(1, 2)

ODD = {m: 2 * M + 1}
IN_RANGE = ODD | {M: n + k}
"""Every coefficient: 0 ≤ n ≤ M."""
PAST_THE_FIRST = IN_RANGE | {n: j + 1}
"""1 ≤ n ≤ M."""

u = named("u_{{{0}}}", lambda j: binomial(2 * j, j) / 4**j)
w = named("w_{{{0}}}", lambda k: binomial(2 * M + 1, M - k) / 4**M)
"""The weights of (4), at dilution 2M + 1."""

SPOT_DILUTIONS = (1, 3, 5, 9, 21)


def coefficient_symbol(formula: Formula) -> Formula:
    """a(m, n), typeset as in (32) and defined by the candidate `formula`."""
    return named("a_{{{1}}}^{{{0}}}", formula)


def at(formula: Formula, *numbers: object) -> Expr:
    """A candidate's exact value at Python or sympy numbers."""
    return sympy.S(formula(*(sympy.Rational(number) for number in numbers)))
