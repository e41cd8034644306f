"""The paper's estimate of the residual error, (21) to (23), in exact algebraic numbers.

These are the formulas as the paper offers them: approximations to (20) and to the root of (10).
"""

import sympy

from symbolic.inputs.arguments import Real, dilution, unit_interval
from symbolic.inputs.limits import MAX_DILUTION, MAX_LISTED_DILUTION
from symbolic.nearest_levels import nearest_odd, offset_product


def offsets(teacher: Real, student: Real, *, capped: bool = False) -> list[sympy.Expr]:
    """δ*_k of (22): from each level of the teacher to the nearest odd multiple of 1/√m.

    As printed, that multiple may lie above the student's top level √m; `capped` stops it there.

    >>> offsets(1, 3) == [1 / sympy.sqrt(3) - 1]
    True
    >>> offsets(9, 1), offsets(9, 1, capped=True)
    ([2/3, 0, -2/3, 2/3, 0], [2/3, 0, -2/3, -4/3, -2])
    """
    teacher = dilution("teacher", teacher, MAX_LISTED_DILUTION)
    student = dilution("student", student, MAX_DILUTION)
    teacher_unit, student_unit = 1 / sympy.sqrt(teacher), 1 / sympy.sqrt(student)
    return [
        nearest * student_unit - (2 * k + 1) * teacher_unit
        for k, nearest in enumerate(nearest_odd(teacher, student, capped))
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


def _mean_product(teacher: int, m1: int, m2: int, capped: bool) -> sympy.Expr:
    return sum(
        sympy.Rational(int(factor.numerator), int(factor.denominator)) / sympy.sqrt(radicand)
        for factor, radicand in offset_product(teacher, m1, m2, capped)
    )
