"""The drift, its roots and Hebb's curve, from `quadrature` alone: a second route to `numeric`."""

import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
lazy from scipy.integrate import solve_ivp
lazy from scipy.optimize import brentq
lazy from scipy.special import erfcx

from numeric.floats import Floats
from verification.comparing import Formula
from verification.routes.quadrature import average, levels, upsilon

SCANNED = np.sqrt(1 - np.geomspace(0.9, 1e-4, 90))
"""The overlaps between which roots are sought. From each to the next, 1 − R² falls by 10%."""


def gain(student: Any, teacher: Any) -> Any:
    """What (8) averages, from the student's Υ and the teacher's."""
    return student * (2 * teacher - student)


def mean(of: Formula, teacher: int, student: int, overlap: float) -> float:
    """The mean of `of(Υ_m, Υ_mB)` over the teacher's stabilities."""
    # Υ has no steps at m = 1. Otherwise the smaller dilution has the sharper ones.
    steps_of = min((m for m in (teacher, student) if m > 1), default=None)
    return average(
        teacher,
        overlap,
        lambda phi: of(upsilon(student, overlap, phi), upsilon(teacher, overlap, phi)),
        steps_of=steps_of,
    )


def roots(teacher: int, student: int, of: Formula = gain) -> Iterator[float]:
    """The overlaps among SCANNED at which that mean changes sign, in rising order."""
    drift = partial(mean, of, teacher, student)
    for (low, before), (high, after) in pairwise((r, drift(r) > 0) for r in SCANNED):
        if before != after:
            yield brentq(drift, low, high, xtol=1e-15)


@cache
def residual_error(teacher: int, student: int, of: Formula = gain) -> float:
    """The error at the first of those roots, or 0 if there is none."""
    return math.acos(next(roots(teacher, student, of), 1)) / math.pi


@cache
def count_roots(teacher: int, student: int) -> int:
    return len(list(roots(teacher, student)))


@cache
def rises_to_one(teacher: int, student: int) -> bool:
    """Whether the drift (8) is still positive at R = 1 − 10⁻⁹.

    This tests (14). `numeric.drift` at R = 1 could not, since it is computed from (14).
    """
    overlap = 1 - 1e-9

    def integrand(phi: Floats) -> Any:
        return gain(upsilon(student, overlap, phi), upsilon(teacher, overlap, phi))

    return average(teacher, overlap, integrand) > 0


@cache
def hebb_error(teacher: int, alpha: float) -> float:
    """The error of Hebb's rule, by integrating (3) for R together with the equation for Q."""

    def rates(log_alpha: float, state: Floats) -> list[float]:
        overlap, length = math.cos(state[0]), math.exp(state[1])  # arccos R, and ln √Q
        pull = average(teacher, overlap, partial(upsilon, teacher, overlap), steps_of=teacher)
        rise = pull / length - overlap / (2 * length**2)
        growth = average(teacher, overlap, np.asarray) / length + 1 / (2 * length**2)
        return [math.exp(log_alpha) * rate for rate in (-rise / math.sin(state[0]), growth)]

    start = math.log(1e-10)  # so early that R = 0 and Q = α
    span, first = (start, math.log(alpha)), [math.pi / 2, start / 2]
    solved = solve_ivp(rates, span, first, method="DOP853", rtol=1e-9, atol=1e-11)
    return float(solved.y[0, -1]) / math.pi


@cache
def limit_rule_drift(teacher: int, variance: float) -> float:
    """The drift (8) of the m → ∞ rule, at 1 − R² = `variance`.

    Integrating by parts over each Gaussian (Stein's lemma) removes the teacher's Υ from (8).
    """
    squared = 1 - variance
    mu, log_prior = (column[:, None] for column in levels(teacher))
    z, step = np.linspace(-25, 12, 371, retstep=True)
    x = squared * mu / np.sqrt(variance) + np.sqrt(squared) * z
    mills = np.sqrt(2 / np.pi) / erfcx(-x / np.sqrt(2))
    terms = mills * (2 * mu * np.sqrt(variance) + 2 * squared * (x + mills) - mills)
    return float(
        variance * np.sum(terms * np.exp(log_prior - z**2 / 2)) * step / np.sqrt(2 * np.pi)
    )
