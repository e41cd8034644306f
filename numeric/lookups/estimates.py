"""The paper's estimates (21) and (23), as printed, to any number of digits."""

import mpmath

import symbolic
from numeric.arithmetic import Number, wide_arithmetic
from numeric.lookups.generalization import error_at
from numeric.precision import as_mpf, to_digits
from symbolic.inputs.arguments import MAX_EXPONENT, Real, dilution, exact, significant_digits
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.nearest_levels import offset_product


def estimated_integral(
    teacher: Real, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30
) -> mpmath.mpf:
    """The paper's estimate (21) of the integral (20).

    >>> mpmath.nstr(estimated_integral(1, 3, 3, "0.9"), 10)
    '0.3346925639'
    """
    digits = significant_digits(digits)
    formula = symbolic.estimated_integral(teacher, m1, m2, overlap)
    value = formula.evalf(digits + 5, strict=True, maxn=4 * MAX_EXPONENT)
    return as_mpf(value) if value else mpmath.mpf(0)


def estimated_error(teacher: Real, student: Real, *, digits: Real = 30) -> mpmath.mpf:
    """The paper's estimate of the residual error: arccos(R*)/π, with R* of (23).

    >>> mpmath.nstr(estimated_error(1, 3), 10)
    '0.1272852051'
    """
    teacher = dilution("teacher", teacher, MAX_LISTED_DILUTION)
    student, digits = dilution("student", student, MAX_DILUTION), significant_digits(digits)
    if symbolic.is_resonant(teacher, student):
        return mpmath.mpf(0)
    pairs = offset_product(teacher, student, student, capped=False)

    # Not through sympy, whose import would take longer than finding the fixed point beside it.
    def evaluate(bits: int) -> tuple[Number, Number]:
        with wide_arithmetic(bits + 4) as ar:
            terms = [ar.number(factor) / ar.sqrt(radicand) for factor, radicand in pairs]
            return sum(terms), sum(map(abs, terms))

    mean_square = exact("offsets", to_digits(digits + 2, evaluate))
    return error_at(mean_square / (1 + mean_square), digits)
