"""Averages over the stability by a plain trapezoid rule, as a second route to `numeric`."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.special import erfcx, roots_legendre

import numeric
import symbolic
from numeric.floats import Floats
from verification.comparing import Formula


def normal(x: Floats | float, mean: Floats | float, variance: float) -> Floats:
    return np.asarray(np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance))


@cache
def gauss_nodes(count: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre nodes and weights on (−1, 1)."""
    nodes, weights = roots_legendre(count)
    return nodes, weights


def over_levels(teacher: int, values: Floats) -> float:
    """The mean of one value for each k, with the teacher's weights in (4)."""
    return float(np.array(symbolic.level_weights(teacher), dtype=float) @ values)


def average(
    teacher: int, overlap: float, function: Callable[[Floats], Any], *, steps_of: int | None = None
) -> float:
    """The mean of function(φ) under (4): a plain trapezoid rule, as a second route to `numeric`.

    The nodes resolve each Gaussian and, if a dilution is given, the sharper steps of its Υ.
    """
    width = math.sqrt(1 - overlap**2)
    step = min(1, width * math.sqrt(steps_of or math.inf)) / 4
    z = np.arange(-9, 9, step)
    phi = overlap * np.arange(1, teacher + 1, 2)[:, None] / math.sqrt(teacher) + width * z
    return over_levels(teacher, function(phi) @ normal(z, 0, 1) * step)


@cache
def rises_to_one(teacher: int, student: int) -> bool:
    """Whether the drift (8) is still positive at R = 1 − 10⁻⁹.

    This tests (14). `numeric.drift` at R = 1 could not, since it is computed from (14).
    """
    overlap = 1 - 1e-9

    def gain(phi: Floats) -> Any:
        own, true = (numeric.arrays.upsilon(m, overlap, phi) for m in (student, teacher))
        return 2 * own * true - own**2

    return average(teacher, overlap, gain) > 0


def mean_of_upsilons(of: Formula, teacher: int, student: int, overlap: float) -> float:
    """The mean of `of(Υ_m, Υ_mB)` over the teacher's stabilities."""

    def integrand(phi: Floats) -> Any:
        return of(*(numeric.arrays.upsilon(m, overlap, phi) for m in (student, teacher)))

    return average(teacher, overlap, integrand, steps_of=min(teacher, student))


@cache
def limit_rule_drift(teacher: int, variance: float) -> float:
    """The drift (8) of the m → ∞ rule, at 1 − R² = `variance`.

    Integrating by parts over each Gaussian (Stein's lemma) removes the teacher's Υ from (8).
    """
    squared = 1 - variance
    mu = np.arange(1, teacher + 1, 2)[:, None] / np.sqrt(teacher)
    z, step = np.linspace(-25, 12, 371, retstep=True)
    x = squared * mu / np.sqrt(variance) + np.sqrt(squared) * z
    mills = np.sqrt(2 / np.pi) / erfcx(-x / np.sqrt(2))
    gain = mills * (2 * mu * np.sqrt(variance) + 2 * squared * (x + mills) - mills)
    weights = np.array(symbolic.level_weights(teacher), dtype=float)
    return float(variance * weights @ gain @ np.exp(-(z**2) / 2) * step / np.sqrt(2 * np.pi))
