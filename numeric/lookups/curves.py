"""The learning curve at N → ∞: the solution of the ODE (8)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr
lazy import pandas

from numeric.courses import Course, read_start
from numeric.dynamics import engine_for
from numeric.floats import Floats, floats_within, numpy_defaults
from numeric.lattice.float_posterior import levels
from numeric.limits import MAX_ALPHA, MAX_STUDENT, MAX_TEACHER
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real
from symbolic.outputs.rows import Rows, over_lists
from symbolic.teachers import Teacher, TeacherLike, read_teacher

_MOST_DIGITS = 12
"""The steps from ln(1 − R²) to a column cost the others, since they take its exponential."""

_TINY = float(np.finfo(np.float64).tiny)


@dataclass(frozen=True, repr=False)
class Curve:
    """A learning curve. Each field is a float64 array of the shape of `alpha`."""

    alpha: Floats
    overlap: Floats
    error: Floats
    disagreement: Floats
    log10_error: Floats
    """Stays finite and accurate where `error` falls below the range of float64."""
    uncertainty: Floats
    """About how far ln(1 − R²) may be off. The relative error of `error` is half of it, and that of
    `disagreement` is −ln(`disagreement`) times it."""

    def __repr__(self) -> str:
        return repr(self.rows)

    def _repr_html_(self) -> str:
        return self.rows._repr_html_()

    @property
    def rows(self) -> Rows:
        """One for each α, with the digits that are known."""
        columns = {name: column.ravel().tolist() for name, column in self.rounded().items()}
        lines = zip(*columns.values(), strict=True)
        return Rows(dict(zip(columns, line, strict=True)) for line in lines)

    def to_pandas(self) -> pandas.DataFrame:
        return self.rows.to_pandas()

    @numpy_defaults
    def rounded(self) -> dict[str, Floats]:
        """The columns, each cut to the digits that are known; NaN where none is."""
        u, square, wrong = self.uncertainty, self.overlap**2, self.disagreement + _TINY
        turn = u / 2 / np.maximum(abs(self.overlap), np.sqrt(u) + _TINY)  # δθ/sin θ
        relative = {
            "overlap": turn * (1 - square) / np.maximum(abs(self.overlap), _TINY),
            "error": turn,
            # Its slope against the error is below 2, so the floor that ties leave is exact.
            "disagreement": turn * np.minimum(1 - 2 * np.log(wrong), 2 * self.error / wrong),
            "log10_error": turn / np.maximum(abs(self.log10_error), _TINY),
        }
        cut = np.vectorize(_to_known_digits, otypes=[np.float64])
        columns = {name: cut(getattr(self, name), error) for name, error in relative.items()}
        return {"alpha": self.alpha} | columns


def _to_known_digits(value: float, relative_error: float) -> float:
    digits = min(math.floor(-math.log10(2 * relative_error + _TINY)), _MOST_DIGITS)
    return float(f"{value:.{max(digits, 1)}g}") if digits > 0 or not value else math.nan


@over_lists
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
        _, level, log_weight, *_ = levels(teacher)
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
        course.uncertainty + np.finfo(np.float64).eps * abs(log_variance),
    )
