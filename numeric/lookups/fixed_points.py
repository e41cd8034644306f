"""Where learning stops: the roots of eq. (10), to any number of digits."""

from dataclasses import dataclass

import mpmath

from numeric.arithmetic import fast_arithmetic
from numeric.dynamics import engine_for
from numeric.limits import MAX_STUDENT, MAX_TEACHER
from numeric.lookups.generalization import disagreement_at, error_at
from numeric.precision import Exact, as_mpf, bits_for
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real, significant_digits
from symbolic.teachers import TeacherLike, read_teacher


@dataclass(frozen=True)
class FixedPoint:
    """The fixed point that the ODE (8) reaches from R = 0."""

    overlap: mpmath.mpf
    error: mpmath.mpf
    disagreement: mpmath.mpf
    later_fixed_points: tuple[mpmath.mpf, ...]
    """The overlaps of any further ones below R = 1, rising. They alternate: unstable, stable."""


def fixed_point(teacher: TeacherLike, student: StudentLike, *, digits: Real = 30) -> FixedPoint:
    """The first root R* of eq. (10), the residual error there, and any later roots.

    The overlap is exactly 1 if the drift stays positive all the way there.

    >>> point = fixed_point(1, 45, digits=10)
    >>> [mpmath.nstr(root, 10) for root in (point.overlap, *point.later_fixed_points)]
    ['0.9891206857', '0.9960014576', '0.9984574377']
    >>> fixed_point(1, 49).error
    mpf('0.0')
    """
    teacher = read_teacher(teacher, MAX_TEACHER)
    student, digits = read_student(student, MAX_STUDENT), significant_digits(digits)
    first, *later = engine_for(teacher, student).root_variances(digits) or [0]
    return FixedPoint(
        _overlap(first, digits),
        error_at(first, digits),
        disagreement_at(teacher, first, digits),
        tuple(_overlap(variance, digits) for variance in later),
    )


def _overlap(variance: Exact, digits: int) -> mpmath.mpf:
    with fast_arithmetic(bits_for(digits)) as ar:
        return as_mpf(ar.sqrt(ar.number(1 - variance)))
