"""The smoothed sawtooth (19), and the Gaussian cells (38) into which Appendix C splits it."""

import math
from functools import cache
from itertools import product
from typing import Any

import numpy as np
lazy from scipy.special import ndtr

import symbolic
from numeric.floats import Floats
from verification.printed import sawtooth
from verification.printed.sawtooth import Pair
from verification.routes import quadrature
from verification.routes.quadrature import gauss_nodes, normal


def smoothed(m: int, overlap: float, phi: Any, *, stretch: float | None = None) -> Floats:
    """The teeth of (17), scaled by `stretch`, under a Gaussian of variance 1 − R², in closed form.

    The first line of (19) has stretch 1. The other lines and Appendix C have the default, R.
    """
    variance = 1 - overlap**2
    half_width = (overlap if stretch is None else stretch) / math.sqrt(m)
    centres = half_width * np.arange(1, m + 1, 2)
    at = np.asarray(phi, dtype=float)[..., None]

    def primitive(r: Floats) -> Any:
        mass = ndtr((r - at) / math.sqrt(variance))
        return (centres - at) * mass + variance * normal(r, at, variance)

    return np.asarray(np.sum(primitive(centres + half_width) - primitive(centres - half_width), -1))


def bivariate(t1: Any, t2: Any, mean: Pair, sigma: Floats) -> Any:
    (a, b), (_, c) = np.linalg.inv(sigma)
    x, y = t1 - mean[0], t2 - mean[1]
    return np.exp(-(a * x**2 + c * y**2) / 2 - b * x * y) * math.sqrt(a * c - b**2) / (2 * np.pi)


def cell(mean: Pair, sigma: Floats, *, half_side: float = 1) -> float:
    """The integral of t₁ t₂ N(t | mean, Σ) over a square about the origin."""
    t, weights = gauss_nodes(
        32 * math.ceil(0.5 + half_side / math.sqrt(sigma.diagonal().min()) / 4)
    )
    t, moments = half_side * t, half_side**2 * weights * t
    return float(moments @ bivariate(t[:, None], t, mean, sigma) @ moments)


@cache
def smoothed_integral(teacher: int, m1: int, m2: int, overlap: float) -> float:
    return quadrature.average(
        teacher,
        overlap,
        lambda phi: smoothed(m1, overlap, phi) * smoothed(m2, overlap, phi),
    )


def sum_of_cells(
    teacher: int, m1: int, m2: int, overlap: float, power: float = 0.5, correlation: float = 0.5
) -> float:
    """The sum (38) over all cells. `power` and `correlation` make wrong variants."""
    sigma = sawtooth.covariance(m1, m2, overlap, correlation=correlation)
    total = sum(
        float(weight) * cell(sawtooth.centre(teacher, m1, m2, levels, k), sigma)
        for k, weight in enumerate(symbolic.level_weights(teacher))
        for levels in product(range(m1 // 2 + 1), range(m2 // 2 + 1))
    )
    return float(overlap**2 / (m1 * m2) ** power * total)
