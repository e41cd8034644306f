"""The paper's estimate of the residual error, (21) to (23), in exact algebraic numbers.

These are the formulas as the paper offers them: approximations to (20) and to the root of (10).
"""

from math import isqrt

import sympy

from symbolic.arguments import Real, dilution, unit_interval
from symbolic.field_levels import level_weights
from symbolic.limits import MAX_DILUTION, MAX_LISTED_DILUTION


def offsets(teacher: Real, student: Real, *, capped: bool = False) -> list[sympy.Expr]:
    """δ*_k of (22): from each level of the teacher to the nearest odd multiple of 1/√m.

    As printed, that multiple may lie above the student's top level √m; `capped` stops it there.

    >>> offsets(1, 3)
    [-1 + sqrt(3)/3]
    >>> offsets(9, 1), offsets(9, 1, capped=True)
    ([2/3, 0, -2/3, 2/3, 0], [2/3, 0, -2/3, -4/3, -2])
    """
    teacher = dilution("teacher", teacher, MAX_LISTED_DILUTION)
    student = dilution("student", student, MAX_DILUTION)
    teacher_unit, student_unit = 1 / sympy.sqrt(teacher), 1 / sympy.sqrt(student)
    return [
        nearest * student_unit - (2 * k + 1) * teacher_unit
        for k, nearest in enumerate(_nearest_odd(teacher, student, capped))
    ]


def estimated_integral(
    teacher: Real, m1: Real, m2: Real, overlap: Real, *, capped: bool = False
) -> sympy.Expr:
    """Eq. (21): 1 − R² (1 − ⟨δ*_1 δ*_2⟩), averaged with the teacher's weights w_k.

    >>> estimated_integral(1, 3, 3, "0.9")
    127/100 - 27*sqrt(3)/50
    """
    teacher = dilution("teacher", teacher, MAX_LISTED_DILUTION)
    m1, m2 = dilution("m1", m1, MAX_DILUTION), dilution("m2", m2, MAX_DILUTION)
    squared = sympy.Rational(unit_interval("overlap", overlap)) ** 2
    return 1 - squared * (1 - _mean_product(teacher, m1, m2, capped))


def estimated_overlap(teacher: Real, student: Real, *, capped: bool = False) -> sympy.Expr:
    """R* of (23): 1 / √(1 + ⟨δ*²⟩).

    >>> estimated_overlap(1, 3)
    1/sqrt(7/3 - 2*sqrt(3)/3)
    >>> estimated_overlap(3, 27)
    1
    """
    teacher = dilution("teacher", teacher, MAX_LISTED_DILUTION)
    student = dilution("student", student, MAX_DILUTION)
    return 1 / sympy.sqrt(1 + _mean_product(teacher, student, student, capped))


def _nearest_odd(teacher: int, student: int, capped: bool) -> list[int]:
    """2ℓ* + 1 of (43) for each k: the odd number nearest to (2k+1) √(m/m_B). It is never a tie."""
    nearest = [isqrt(odd * odd * student // teacher) | 1 for odd in range(1, teacher + 1, 2)]
    return [min(odd, student) for odd in nearest] if capped else nearest


def _mean_product(teacher: int, m1: int, m2: int, capped: bool) -> sympy.Expr:
    """⟨δ*_1 δ*_2⟩, multiplied out so that the sums over k run over rationals alone."""
    weights = level_weights(teacher)

    def mean_of_levels(first: int, second: int) -> sympy.Expr:
        odds = (_nearest_odd(teacher, m, capped) for m in (first, second))
        mean = sum(weight * (a * b) for weight, a, b in zip(weights, *odds, strict=True))
        return sympy.Rational(int(mean.numerator), int(mean.denominator)) / sympy.sqrt(
            first * second
        )

    return (
        mean_of_levels(m1, m2)
        - mean_of_levels(m1, teacher)
        - mean_of_levels(teacher, m2)
        + mean_of_levels(teacher, teacher)
    )
