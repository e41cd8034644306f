"""The paper's estimates (21) and (23) as printed, and ours, to any number of digits."""

import math
from dataclasses import dataclass

import mpmath

import symbolic
from numeric.arithmetic import Number, wide_arithmetic
from numeric.limits import MAX_STUDENT, MAX_TEACHER
from numeric.lookups.fixed_points import fixed_point
from numeric.lookups.generalization import error_at
from numeric.precision import as_mpf, to_digits
from symbolic.inputs.arguments import MAX_EXPONENT, Real, dilution, exact, significant_digits
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.nearest_levels import offset_product
from symbolic.outputs.rows import over_lists
from symbolic.teachers import Teacher, TeacherLike
lazy from numeric.lookups.large_dilution import closed_k, closed_variance, theta_variance


@dataclass(frozen=True)
class Estimates:
    """The residual error arccos(R*)/π, and three estimates of it."""

    error: mpmath.mpf
    """At the first root of (10)."""
    eq23_error: mpmath.mpf
    """By the paper's (23)."""
    theta_error: mpmath.mpf
    """By the theta form; 0 where that has no root."""
    closed_error: mpmath.mpf | None
    """By the closed form; None where that has no root."""
    closed_k: mpmath.mpf | None
    """The closed form's K. Trust the form only where K > 0.3."""


@over_lists
def estimates(teacher: TeacherLike, student: Real, *, digits: Real = 30) -> Estimates:
    """The true residual error beside (23) and the two laws that replace it at large m.

    `digits` is how precisely each formula is evaluated, not how near it comes to the truth.

    >>> [mpmath.nstr(value, 4) for value in vars(estimates(1, 333, digits=6)).values()]
    ['0.02177', '0.0131', '0.02176', '0.02175', '2.743']
    """
    teacher = dilution("teacher", _as_dilution(teacher), MAX_TEACHER)
    student, digits = dilution("student", student, MAX_STUDENT), significant_digits(digits)
    error = fixed_point(teacher, student, digits=digits).error
    eq23_error = estimated_error(teacher, student, digits=digits)
    mismatch = math.tan(math.pi * float(eq23_error)) ** 2
    theta_error = error_at(theta_variance(teacher, student, mismatch, digits), digits)
    if not (closed := closed_variance(teacher, student, digits)):
        return Estimates(error, eq23_error, theta_error, None, None)
    k = closed_k(teacher, student, closed, digits)
    return Estimates(error, eq23_error, theta_error, error_at(closed, digits), k)


def _as_dilution(teacher: TeacherLike) -> Real:
    """The estimates are for the paper's teachers, which an odd number names in full."""
    return str(teacher) if isinstance(teacher, Teacher) else teacher


@over_lists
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


@over_lists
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
