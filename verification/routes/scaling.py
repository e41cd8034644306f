"""Simulated residual errors at several sizes N, extrapolated to N → ∞."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from verification.claim import Preset, Settings
from verification.routes.experiments import SIZE, experiment, tail_se

STUDENTS = {1: (3, 7, 13), 3: (1, 11, 19), 7: (1, 3, 27)}
"""The students that are simulated with each teacher."""
PAIRS = [(teacher, student) for teacher, students in STUDENTS.items() for student in students]
SIZES = Preset((51, 101, 201, 401), (51, 101, 201, 401, 801, 1601, 3201))
BACKGROUNDS = ("binary", "gaussian")
ALPHA = Preset(160, 320)


def runs_at(size: int) -> int:
    """The number of runs at a size. Large networks need few, since their runs differ little."""
    return 16 if size <= 401 else 8 if size <= 801 else 4


@dataclass(frozen=True)
class Scaling:
    """Late errors by size, and the line in 1/N through them."""

    sizes: NDArray[np.int64]
    error: NDArray[np.float64]
    error_se: NDArray[np.float64]
    limit: float
    limit_se: float
    slope: float


@cache
def scaling(settings: Settings, teacher: int, student: int, background: str = "binary") -> Scaling:
    sizes, alpha = SIZES[settings], ALPHA[settings]
    by_size = [
        experiment(
            settings,
            (student,),
            teacher=teacher,
            size=n,
            examples=alpha * n,
            runs=runs_at(n),
            background=background,
        )
        for n in sizes
    ]
    error = np.array([results.tail_mean.item() for results in by_size])
    error_se = np.array([tail_se(results).item() for results in by_size])
    # Variances fall as 1/N, and weights fixed in advance keep the fit linear in the data. N = 51
    # has no weight: there some students' weights collapse, which no power of 1/N describes.
    inverse = 1 / np.array(sizes)
    slope, limit = np.polyfit(inverse, np.eye(len(sizes)), 1, w=(inverse < 1 / SIZE) / inverse**0.5)
    limit_se = float(np.linalg.norm(limit * error_se))
    return Scaling(np.array(sizes), error, error_se, limit @ error, limit_se, slope @ error)
