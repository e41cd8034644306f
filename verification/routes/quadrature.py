"""Υ and averages over the stability, in plain floating point: a second route to `numeric`.

Nothing here calls the lower layers, and nothing is tuned for speed or for extreme arguments.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
lazy from scipy.special import gammaln, roots_legendre, softmax

from numeric.floats import Floats

REACH = 9
"""In standard deviations. A Gaussian has less than 1e-18 of its mass further out."""
FINEST_STEP = 1 / 128
"""In standard deviations. Steps of Υ that would need a finer one lie far out in the tails."""


def normal(x: Floats | float, mean: Floats | float, variance: float) -> Floats:
    return np.asarray(np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance))


@cache
def gauss_nodes(count: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre nodes and weights on (−1, 1)."""
    return roots_legendre(count)


def levels(m: int) -> tuple[Floats, Floats]:
    """The values of |b| for a teacher of dilution m, and the logarithms of their probabilities."""
    agreeing = np.arange(m // 2 + 1, m + 1)
    ways = gammaln(m + 1) - gammaln(agreeing + 1) - gammaln(m - agreeing + 1)
    return (2 * agreeing - m) / math.sqrt(m), ways - (m - 1) * math.log(2)


def upsilon(m: int, overlap: float, phi: Any) -> Floats:
    """Υ of (7) for R < 1, by Bayes' rule over the levels."""
    fields, log_prior = levels(m)
    phi = np.asarray(phi)
    log_likelihood = -((phi[..., None] - overlap * fields) ** 2) / (2 * (1 - overlap**2))
    return np.asarray(softmax(log_prior + log_likelihood, axis=-1) @ fields - overlap * phi)


def nodes(teacher: int, overlap: float, steps_of: int | None = None) -> tuple[Floats, Floats]:
    """Stabilities φ and their weights, for the trapezoid rule on each Gaussian of (4).

    They resolve each Gaussian and, if a dilution is given, the sharper steps of its Υ.
    """
    width = math.sqrt(1 - overlap**2)
    step = max(FINEST_STEP, min(1, width * math.sqrt(steps_of or math.inf)) / 4)
    z = np.arange(-REACH, REACH, step)
    fields, log_prior = levels(teacher)
    weights = np.outer(np.exp(log_prior), normal(z, 0, 1) * step)
    return overlap * fields[:, None] + width * z, weights


def average(
    teacher: int, overlap: float, function: Callable[[Floats], Any], *, steps_of: int | None = None
) -> float:
    """The mean of function(φ) under (4)."""
    phi, weights = nodes(teacher, overlap, steps_of)
    return float(np.sum(weights * function(phi)))


def damped_integral(integrand: Callable[[Floats, Floats], Any]) -> complex:
    """Appendix A's ∫₀^∞ dη ∫ dη̂ by the midpoint rule, for frequencies up to 4.

    A factor exp(−(η̂/10)²/2) makes it converge. The ranges end where that has died away.
    """
    step, hat_step = 0.1, 0.5
    eta, hat = np.arange(step / 2, 6, step)[:, None], np.arange(hat_step / 2 - 70, 70, hat_step)
    return complex(np.sum(integrand(eta, hat) * np.exp(-((hat / 10) ** 2) / 2)) * step * hat_step)
