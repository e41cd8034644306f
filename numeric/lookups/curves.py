"""The learning curve at N → ∞: the solution of the ODE (8)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from numeric.courses import Course, read_start
from numeric.dynamics import engine_for
from numeric.floats import Floats, floats_within, numpy_defaults
from numeric.lattice.float_posterior import levels
from numeric.limits import MAX_ALPHA, MAX_STUDENT, MAX_TEACHER
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real
from symbolic.teachers import Teacher, TeacherLike, read_teacher


@dataclass(frozen=True)
class Curve:
    """A learning curve. Each field is a float64 array of the shape of `alpha`."""

    alpha: Floats
    overlap: Floats
    error: Floats
    disagreement: Floats
    log10_error: Floats
    """Stays finite and accurate where `error` falls below the range of float64."""


@numpy_defaults
def curve(
    teacher: TeacherLike,
    student: StudentLike,
    alpha: ArrayLike | Real,
    *,
    start: Real | None = None,
) -> Curve:
    """The overlap, error and disagreement after αN examples, by the ODE (8).

    It begins at J = 0, or at the overlap `start` with Q = 1. The error keeps its relative accuracy
    as it decays. `alpha` may be in any order.

    >>> curve(1, 9, [1, 4, 16]).error.round(6)
    array([0.223499, 0.113576, 0.065379])
    >>> curve(1, 1, 10_000).log10_error.round(4)
    array([-2171.9696])
    """
    teacher = read_teacher(teacher, MAX_TEACHER)
    student = read_student(student, MAX_STUDENT)
    alpha = np.atleast_1d(floats_within("alpha", alpha, 0, MAX_ALPHA))
    course = engine_for(teacher, student).course(alpha, read_start(start))
    return _curve_through(teacher.noiseless, alpha, course)


def _curve_through(teacher: Teacher, alpha: Floats, course: Course) -> Curve:
    log_variance, sign = course.log_variance, course.sign
    overlap, log_width = np.sqrt(abs(np.expm1(log_variance))), np.maximum(log_variance / 2, -300)
    beyond = log_variance / 2 - log_width  # below e^(−300), the error is proportional to √v
    angle = np.arctan2(np.exp(log_width), overlap) / np.pi
    error = disagreement = angle * np.exp(beyond)
    if teacher.dilution and course.disagreement is None:
        level, log_weight, *_ = levels(teacher.dilution)
        margin = overlap * np.exp(-log_width)
        disagreement = np.zeros_like(error)
        for mu, weight in zip(level, np.exp(log_weight), strict=True):
            disagreement += weight * ndtr(-mu * margin)
    against = np.less(sign, 0)  # a rule that works against the teacher has the mirror image
    disagreement = np.where(against, 1 - disagreement, disagreement)
    return Curve(
        alpha,
        np.copysign(overlap, sign),
        np.where(against, 1 - error, error),
        disagreement if course.disagreement is None else course.disagreement,
        np.where(against, np.log10(1 - error), np.log10(angle) + beyond / math.log(10)),
    )
