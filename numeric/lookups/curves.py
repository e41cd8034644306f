"""The learning curve at N → ∞: the solution of the ODE (8) from R = 0."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import odeint
from scipy.special import ndtr

from numeric.floats import Floats, floats_within
from numeric.lattice.drift_profile import drift_profile
from numeric.lattice.float_posterior import levels
from numeric.limits import MAX_ALPHA, MAX_STUDENT, MAX_TEACHER, Dilution, read_dilution
from numeric.lookups.integrals import hebb_drift
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real
from symbolic.inputs.errors import AccuracyError
lazy from numeric.general.engine import rule_curve

_LINEAR_UNTIL = 1e-13
"""Up to this α the first term of the Taylor series is the curve."""


@dataclass(frozen=True)
class Curve:
    """A learning curve. Each field is a float64 array of the shape of `alpha`."""

    alpha: Floats
    overlap: Floats
    error: Floats
    disagreement: Floats
    log10_error: Floats
    """Stays finite and accurate where `error` falls below the range of float64."""


def curve(teacher: Real, student: StudentLike, alpha: ArrayLike | Real) -> Curve:
    """The overlap, error and disagreement after αN examples, by the ODE (8) from R = 0.

    The ODE is solved for ln(1 − R²), so the error keeps its relative accuracy as it decays.
    Hebb's curve, from J = 0, is R² = cα/(1 + cα) with c = ⟨|b|⟩². `alpha` may be in any order.

    >>> curve(1, 9, [1, 4, 16]).error.round(6)
    array([0.223499, 0.113576, 0.065379])
    >>> curve(1, 1, 10_000).log10_error.round(4)
    array([-2171.9696])
    """
    teacher = read_dilution("teacher", teacher, MAX_TEACHER)
    student = read_student(student, MAX_STUDENT)
    alpha = np.atleast_1d(floats_within("alpha", alpha, 0, MAX_ALPHA))
    if student == "hebb":
        log_variance = -np.log1p(float(hebb_drift(teacher, Fraction(1), 17)) * alpha)
    elif isinstance(student, int | str):
        log_variance = _solve(teacher, student, alpha)
    else:
        return rule_curve(teacher, student, alpha)
    return curve_through(teacher, alpha, log_variance)


def curve_through(teacher: Dilution, alpha: Floats, log_variance: Floats) -> Curve:
    """The curve on which ln(1 − R²) = `log_variance`."""
    overlap, log_width = np.sqrt(abs(np.expm1(log_variance))), np.maximum(log_variance / 2, -300)
    beyond = log_variance / 2 - log_width  # below e^(−300), the error is proportional to √v
    angle = np.arctan2(np.exp(log_width), overlap) / np.pi
    error = disagreement = angle * np.exp(beyond)
    if teacher != "inf":
        level, log_weight, *_ = levels(teacher)
        margin = overlap * np.exp(-log_width)
        disagreement = np.zeros_like(error)
        for mu, weight in zip(level, np.exp(log_weight), strict=True):
            disagreement += weight * ndtr(-mu * margin)
    return Curve(alpha, overlap, error, disagreement, np.log10(angle) + beyond / math.log(10))


def _solve(teacher: Dilution, student: Dilution, alpha: Floats) -> Floats:
    """ln(1 − R²) at each α."""
    rate = drift_profile(teacher, student).rate
    times, places = np.unique(np.append(_LINEAR_UNTIL, alpha), return_inverse=True)
    log_variance: Floats = -rate(0) * times
    later = times >= _LINEAR_UNTIL
    if later.sum() > 1:
        solution, report = odeint(
            lambda s, _: -rate(float(s[0])),
            [-rate(0) * _LINEAR_UNTIL],
            times[later],
            rtol=1e-13,
            atol=1e-30,
            mxstep=100_000,
            full_output=True,
        )
        if report["message"] != "Integration successful.":
            raise AccuracyError(f"the learning curve could not be integrated: {report['message']}")
        log_variance[later] = solution[:, 0]
    return log_variance[places[1:]].reshape(alpha.shape)
