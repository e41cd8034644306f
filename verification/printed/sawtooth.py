"""What the paper builds on the sawtooth Υ: the offsets (22), their Gaussian cells, and (23)."""

import math
from typing import Any

import numpy as np

from numeric.floats import Floats

Pair = tuple[float, float]


def is_resonant(teacher: int, student: int) -> bool:
    """The condition (14)."""
    return any((2 * q + 1) ** 2 * teacher == student for q in range(student))


def over_levels(teacher: int, values: Any) -> float:
    """The sum of w_k times one value for each k, with the teacher's weights in (4)."""
    ways = [math.comb(teacher, teacher // 2 - k) for k in range(teacher // 2 + 1)]
    return float(np.dot(ways, values) / 2 ** (teacher - 1))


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


def nearest_offsets(teacher: int, m: int, *, capped: bool = False) -> Floats:
    """δ* of (22) for each k."""
    levels = [nearest_level(teacher, m, k, capped=capped) for k in range(teacher // 2 + 1)]
    return np.array([offset(teacher, m, level, k) for k, level in enumerate(levels)])


def covariance(m1: int, m2: int, overlap: float, *, correlation: float = 0.5) -> Floats:
    """Σ of (42)."""
    cross = correlation * math.sqrt(m1 * m2)
    scale = 2 * (1 - overlap**2) / overlap**2
    return np.array([[scale * m1, scale * cross], [scale * cross, scale * m2]])


def eq_23(teacher: int, student: int, power: float = -0.5, lowest_only: bool = False) -> float:
    """The residual error by (23)."""
    squares = nearest_offsets(teacher, student) ** 2
    mean = squares[0] if lowest_only else over_levels(teacher, squares)
    return math.acos((1 + mean) ** power) / math.pi
