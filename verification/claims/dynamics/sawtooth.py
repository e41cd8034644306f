"""The smoothed sawtooth (19), and the Gaussian cells (38) into which Appendix C splits it."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.special import ndtr, roots_legendre

import numeric
import symbolic
from verification.claims.dynamics.networks import Array, normal

Pair = tuple[float, float]


@cache
def gauss_nodes(count: int) -> tuple[Array, Array]:
    """Gauss–Legendre nodes and weights on (−1, 1)."""
    nodes, weights = roots_legendre(count)
    return nodes, weights


def smoothed(m: int, overlap: float, phi: Any, *, stretch: float | None = None) -> Array:
    """The teeth of (17), scaled by `stretch`, under a Gaussian of variance 1 − R², in closed form.

    The first line of (19) has stretch 1. The other lines and Appendix C have the default, R.
    """
    variance = 1 - overlap**2
    half_width = (overlap if stretch is None else stretch) / math.sqrt(m)
    centres = half_width * np.arange(1, m + 1, 2)
    at = np.asarray(phi, dtype=float)[..., None]

    def primitive(r: Array) -> Any:
        mass = ndtr((r - at) / math.sqrt(variance))
        return (centres - at) * mass + variance * normal(r, at, variance)

    return np.asarray(np.sum(primitive(centres + half_width) - primitive(centres - half_width), -1))


def average(
    teacher: int, overlap: float, function: Callable[[Array], Any], *, steps_of: int | None = None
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

    At R = 1 itself `numeric` takes its zeros from the condition (14), so it cannot test that.
    """
    overlap = 1 - 1e-9

    def gain(phi: Array) -> Any:
        own, true = (numeric.arrays.upsilon(m, overlap, phi) for m in (student, teacher))
        return 2 * own * true - own**2

    return average(teacher, overlap, gain) > 0


def offset(teacher: int, m: int, level: int, k: int) -> float:
    """δ_{ℓ,k} of (39)."""
    return (2 * level + 1) / math.sqrt(m) - (2 * k + 1) / math.sqrt(teacher)


def centre(teacher: int, m1: int, m2: int, levels: tuple[int, int], k: int) -> Pair:
    """The vector t_{ℓ₁,ℓ₂,k} of (38)."""
    return (
        math.sqrt(m1) * offset(teacher, m1, levels[0], k),
        math.sqrt(m2) * offset(teacher, m2, levels[1], k),
    )


def nearest_level(teacher: int, m: int, k: int, *, capped: bool = False) -> int:
    """ℓ* of (43), as printed or kept among the student's levels."""
    level = round(math.sqrt(m / teacher) * (2 * k + 1) / 2 - 1 / 2)
    return min(level, m // 2) if capped else level


def nearest_offsets(teacher: int, m: int, *, capped: bool = False) -> Array:
    """δ* of (22) for each k."""
    levels = [nearest_level(teacher, m, k, capped=capped) for k in range(teacher // 2 + 1)]
    return np.array([offset(teacher, m, level, k) for k, level in enumerate(levels)])


def over_levels(teacher: int, values: Array) -> float:
    """The mean of one value for each k, with the teacher's weights in (4)."""
    return float(np.array(symbolic.level_weights(teacher), dtype=float) @ values)


def covariance(m1: int, m2: int, overlap: float, *, correlation: float = 0.5) -> Array:
    """Σ of (42)."""
    cross = correlation * math.sqrt(m1 * m2)
    scale = 2 * (1 - overlap**2) / overlap**2
    return np.array([[scale * m1, scale * cross], [scale * cross, scale * m2]])


def bivariate(t1: Any, t2: Any, mean: Pair, sigma: Array) -> Any:
    (a, b), (_, c) = np.linalg.inv(sigma)
    x, y = t1 - mean[0], t2 - mean[1]
    return np.exp(-(a * x**2 + c * y**2) / 2 - b * x * y) * math.sqrt(a * c - b**2) / (2 * np.pi)


def cell(mean: Pair, sigma: Array, *, half_side: float = 1) -> float:
    """The integral of t₁ t₂ N(t | mean, Σ) over a square about the origin."""
    t, weights = gauss_nodes(
        32 * math.ceil(0.5 + half_side / math.sqrt(sigma.diagonal().min()) / 4)
    )
    t, moments = half_side * t, half_side**2 * weights * t
    return float(moments @ bivariate(t[:, None], t, mean, sigma) @ moments)
