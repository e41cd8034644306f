"""The paper's estimates (21) and (23), as printed, to any number of digits."""

import mpmath

import symbolic
from numeric.precision import as_mpf
from symbolic.arguments import MAX_EXPONENT, Real, significant_digits


def estimated_integral(
    teacher: Real, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30
) -> mpmath.mpf:
    """The paper's estimate (21) of the integral (20).

    >>> mpmath.nstr(estimated_integral(1, 3, 3, "0.9"), 10)
    '0.3346925639'
    """
    digits = significant_digits(digits)
    exact = symbolic.estimated_integral(teacher, m1, m2, overlap)
    value = exact.evalf(digits + 5, strict=True, maxn=4 * MAX_EXPONENT)
    return as_mpf(value) if value else mpmath.mpf(0)
