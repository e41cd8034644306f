"""Reducing binomials and powers to a rational function, where zero and sign can be decided.

sympy's own simplifiers leave 4^(2M)/16^M standing, and its summation gets some binomial sums
wrong. The proofs ask of it only polynomial arithmetic and derivatives.
"""

from functools import cache

import sympy
from sympy import Expr, binomial, factorial


@cache
def normal_form(expression: Expr) -> Expr:
    """`expression`, factored, with a new variable for each factorial and symbolic power.

    It is NaN if the argument of a factorial may be negative, so no boundary case slips through.

    >>> n = sympy.Symbol("n", integer=True, nonnegative=True)
    >>> normal_form(binomial(2 * n + 2, n + 1) / binomial(2 * n, n) * 2 ** (2 * n) / 4**n)
    2*(2*n + 1)/(n + 1)
    >>> normal_form(binomial(n, 2 * n))
    nan
    """
    atoms = {
        term: _factorial(top) / (_factorial(bottom) * _factorial(top - bottom))
        for term in expression.atoms(binomial)
        for top, bottom in [term.args]
    }
    atoms |= {term: _factorial(*term.args) for term in expression.atoms(factorial)}
    powers = expression.atoms(sympy.Pow)
    atoms |= {term: _power(*term.args) for term in powers if not term.exp.is_Number}
    return sympy.factor(expression.xreplace(atoms))


def _factorial(argument: Expr) -> Expr:
    """(x + s)! = x! (x+1) ⋯ (x+s), for a constant s."""
    argument = sympy.expand(argument)
    shift, rest = argument.as_coeff_Add()
    if not (argument.is_integer and rest.is_nonnegative and shift.is_Integer and shift >= 0):
        return sympy.nan
    start = _variable(factorial(rest), positive=True) if rest else sympy.S.One
    return start * sympy.prod(rest + step for step in range(1, shift + 1))


def _power(base: Expr, exponent: Expr) -> Expr:
    """b^(c·n + s) = (b^n)^c b^s, for a whole n, with a rational b split into primes."""
    shift, rest = sympy.expand(exponent).as_coeff_Add()
    factors = sympy.factorrat(base) if base.is_Rational else {sympy.factor(base): 1}
    result = base**shift
    for index, times in rest.as_coefficients_dict().items():
        if not (index.is_integer and times.is_Integer):
            return sympy.nan
        for factor, multiplicity in factors.items():
            positive = sympy.S(factor).is_positive
            result *= _variable(factor**index, positive=positive) ** (times * multiplicity)
    return result


@cache
def _variable(meaning: Expr, *, positive: bool | None) -> sympy.Dummy:
    return sympy.Dummy(str(meaning), positive=positive)
