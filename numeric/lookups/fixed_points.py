"""Where learning stops: the roots of eq. (10), to any number of digits."""

import math
from dataclasses import dataclass
from fractions import Fraction

import mpmath

from numeric.arithmetic import fast_arithmetic, wide_arithmetic
from numeric.dynamics import Engine, engine_for
from numeric.limits import MAX_STUDENT, MAX_TEACHER
from numeric.lookups.generalization import disagreement_at, error_at
from numeric.precision import Exact, as_mpf, bits_for, size_in_bits
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real, significant_digits
from symbolic.inputs.errors import AccuracyError
from symbolic.outputs.rows import over_lists
from symbolic.teachers import TeacherLike, read_teacher

_RATE_MARGINS = (4, 8, 16)
"""Digits by which a difference's step is shorter than a well-behaved drift needs; tried in turn."""


@dataclass(frozen=True)
class FixedPoint:
    """The fixed point that the ODE (8) reaches from R = 0."""

    overlap: mpmath.mpf
    error: mpmath.mpf
    disagreement: mpmath.mpf
    later_fixed_points: tuple[mpmath.mpf, ...]
    """The overlaps of any further ones below R = 1, rising. They alternate: unstable, stable."""


@dataclass(frozen=True)
class Root:
    """A root of eq. (10)."""

    overlap: mpmath.mpf
    error: mpmath.mpf
    stable: bool
    rate: mpmath.mpf
    """−d(drift)/d(R²): a small departure from the root changes as exp(−rate · α)."""


@over_lists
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


@over_lists
def roots(teacher: TeacherLike, student: StudentLike, *, digits: Real = 30) -> list[Root]:
    """Every root of eq. (10) below R = 1, in order of rising overlap.

    >>> [(mpmath.nstr(root.overlap, 6), root.stable) for root in roots(1, 45, digits=6)]
    [('0.989121', True), ('0.996001', False), ('0.998457', True)]
    >>> roots(1, 49)
    []
    """
    teacher = read_teacher(teacher, MAX_TEACHER)
    student, digits = read_student(student, MAX_STUDENT), significant_digits(digits)
    engine = engine_for(teacher, student)
    for margin in _RATE_MARGINS:
        variances = [v for v in engine.root_variances(digits + 2 * margin) if v < 1]
        rates = [_rate(engine, variance, digits, margin) for variance in variances]
        if all(rates):
            return [
                Root(_overlap(variance, digits), error_at(variance, digits), rate > 0, rate)
                for variance, rate in zip(variances, rates, strict=True)
            ]
    raise AccuracyError("a root has no rate, since the drift has a kink or is flat there")


def _rate(engine: Engine, variance: Exact, digits: int, margin: int) -> mpmath.mpf:
    """The rate by a central difference; 0 if the drift is not straight enough for one.

    Over a step of 10^(−digits/2), a central difference errs by about the square of its bend.
    """
    half = math.ceil(digits / 2)
    scale = size_in_bits(1 / variance) + size_in_bits(1 / (1 - variance))
    places = scale + bits_for(digits + 2 * margin)
    overlap = Fraction(math.isqrt(int((1 - variance) * 4**places)), 2**places)
    step = Fraction(1, 10 ** (half + margin) << scale)
    below, above = (engine.drift(overlap + side, digits + 2) for side in (-step, step))
    with wide_arithmetic(bits_for(digits + 2)) as ar:
        fall, bend = ar.fsub(below, above), ar.fadd(below, above)
        if abs(bend) * 10 ** (half + 1) >= abs(fall):
            return mpmath.mpf(0)
        return as_mpf(fall / ar.number(4 * overlap * step), bits_for(digits))


def _overlap(variance: Exact, digits: int) -> mpmath.mpf:
    with fast_arithmetic(bits_for(digits)) as ar:
        return as_mpf(ar.sqrt(ar.number(1 - variance)))
