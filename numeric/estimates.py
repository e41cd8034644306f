"""The paper's estimates (21) and (23), as printed, to any number of digits."""

import mpmath
import sympy

import symbolic
from numeric.generalization import error_at
from numeric.precision import as_mpf
from symbolic.arguments import MAX_EXPONENT, Real, exact, significant_digits


def estimated_integral(
    teacher: Real, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30
) -> mpmath.mpf:
    """The paper's estimate (21) of the integral (20).

    >>> mpmath.nstr(estimated_integral(1, 3, 3, "0.9"), 10)
    '0.3346925639'
    """
    digits = significant_digits(digits)
    return _rounded(symbolic.estimated_integral(teacher, m1, m2, overlap), digits)


def estimated_error(teacher: Real, student: Real, *, digits: Real = 30) -> mpmath.mpf:
    """The paper's estimate of the residual error: arccos(R*)/π, with R* of (23).

    >>> mpmath.nstr(estimated_error(1, 3), 10)
    '0.1272852051'
    """
    digits = significant_digits(digits)
    variance = _rounded(1 - symbolic.estimated_overlap(teacher, student) ** 2, digits)
    return error_at(exact("variance", variance), digits)


def _rounded(number: sympy.Expr, digits: int) -> mpmath.mpf:
    value = number.evalf(digits + 5, strict=True, maxn=4 * MAX_EXPONENT)
    return as_mpf(value) if value else mpmath.mpf(0)
