"""Where a finite network goes when it leaves the plateau of (10), and when."""

import math
from dataclasses import dataclass

import mpmath
import numpy as np

from numeric.arithmetic import fast_arithmetic
from numeric.courses import read_start
from numeric.dynamics import engine_for
from numeric.floats import floats_within, numpy_defaults
from numeric.limits import MAX_ALPHA, MAX_STUDENT, MAX_TEACHER
from numeric.lookups.generalization import error_at
from numeric.precision import as_mpf, bits_for
from numeric.students import Hebb, Optimal, StudentLike, read_student
from numeric.vector.collapse import collapse
from numeric.vector.exits import Exit, exits_from
from numeric.vector.patterns import groups_of, patterns_of
from numeric.vector.steps import step_of
from numeric.vector.trajectories import trajectory
from symbolic.inputs.arguments import Real, exact, significant_digits, whole
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.inputs.limits import MAX_SIZE
from symbolic.outputs.rows import over_lists
from symbolic.teachers import TeacherLike, read_teacher

_ARRIVED = math.log(1e-12)
"""Below this ln(1 − R²), a curve is on its way to zero and not on a plateau."""


@dataclass(frozen=True)
class CollapsedState:
    """A stable fixed point in which one input that the teacher ignores has a finite weight."""

    error: mpmath.mpf
    share: mpmath.mpf
    """Of the stray weight 1 − R², held by that input."""


@over_lists
@numpy_defaults
def collapsed_state(
    teacher: TeacherLike, student: StudentLike, *, digits: Real = 30
) -> CollapsedState | None:
    """The state that the plateau of (10) gives way to when one ignored input gathers weight.

    It is None if no stable state lies that way, or if there is no plateau.

    >>> mpmath.nstr(collapsed_state(1, 21, digits=10).error, 10)
    '0.07637509306'
    >>> collapsed_state(1, 13) is None
    True
    """
    teacher = read_teacher(teacher, MAX_TEACHER)
    student = read_student(student, MAX_STUDENT).facing(teacher)
    digits = significant_digits(digits)
    if teacher.spherical or teacher.weights or not isinstance(student, Optimal | Hebb):
        raise InputError(
            "the collapsed state is a reference value only for a majority teacher and rule (6); "
            "in Python, numeric.plateau_exits estimates it for the others"
        )
    roots = engine_for(teacher, student).root_variances(8)
    if isinstance(student, Hebb) or not roots or roots[0] == 1:
        return None
    bits = bits_for(digits)
    if not (state := collapse(teacher, student.prior, float(roots[0]), bits)):
        return None
    with fast_arithmetic(bits) as ar:
        share = as_mpf(ar.number(state.held / sum(state)))
    return CollapsedState(error_at(sum(state), digits), share)


@numpy_defaults
def plateau_exits(
    teacher: TeacherLike,
    student: StudentLike,
    size: Real,
    *,
    alpha: Real = 10**6,
    start: Real | None = None,
    gaussian_background: bool = False,
) -> list[Exit]:
    """The ways in which a network of `size` weights can leave the plateau that the curve is on at
    `alpha`, the quickest first. They are float64 estimates.

    >>> for way in plateau_exits(3, 11, size=101):
    ...     print(f"{way.error:.4f}", way.event)
    0.0797 the weights on 3 equal inputs part, 2 up and 1 down
    0.0778 one ignored input takes the stray weight
    """
    teacher = read_teacher(teacher, MAX_TEACHER)
    student = read_student(student, MAX_STUDENT).facing(teacher)
    size = whole("size", size, teacher.dilution or 1, MAX_SIZE)
    time, overlap = (
        floats_within("alpha", exact("alpha", alpha), 0, MAX_ALPHA).reshape(1),
        read_start(start),
    )
    engine = engine_for(teacher, student)
    ignored = 0 if gaussian_background else size - (teacher.dilution or 0)
    # Hebb's weights are independent random walks, which nothing draws together.
    if isinstance(student, Hebb):
        return []
    if not ignored and all(group.inputs == 1 for group in groups_of(teacher)):
        return []
    if step_of(student).scheduled:
        raise InputError(f"the rule {student} depends on α, so it has no plateau to leave")
    if teacher.weights:
        patterns = patterns_of(teacher, groups_of(teacher))
        [x], [log_variance] = trajectory(patterns, step_of(student), time, overlap)
    else:
        course = engine.course(time, overlap)
        log_variance = course.log_variance[0]
        x = course.sign * np.sqrt(np.expm1(-np.maximum([log_variance], _ARRIVED)))
    if log_variance < _ARRIVED or not x.any():
        return []
    try:
        return sorted(exits_from(teacher, student, x, size, ignored), key=lambda way: way.lifetime)
    except AccuracyError as failure:
        raise AccuracyError(
            f"student {student} does not come to rest with teacher {teacher}, "
            "so it has no plateau whose exits can be followed"
        ) from failure
