"""Where the approximations (19) and (21) can be trusted, and how to test them there."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from verification.claim import Preset, Settings
from verification.comparing import Point
from verification.printed import sawtooth

Error = Callable[[int, int, float], float]
"""A relative error, given m_B, m and R."""

PAIRS = [(9, 9), (1, 27), (1, 13), (1, 3), (3, 11), (7, 1)]
TESTED = Preset(PAIRS, list(product(range(1, 8, 2), range(1, 52, 2))))
PARAMETERS = np.geomspace(1e-3, 1, 13).tolist()
"""Values of m(1 − R²)/R², which (16) takes to be small."""
TOLERANCE = 0.05
REGION = r"""$m_B \le m + 2$, $R \ge 0.999$ and $m(1-R^2)/R^2 \le \epsilon^2/25$, where
$\epsilon = 1 - \max_k\sqrt m\,|\delta^\star_{m,k}|$ says how far the teacher's levels keep from the
jumps of the student's $\Upsilon$"""
SCOPE = r"""Six pairs $(m_B, m)$ (with `--full`, all with $m_B \le 7$ and
$m \le 51$), and $m(1-R^2)/R^2$ from 0.001 to 1. Within the stated region the error must be below
5%."""


def overlap_at(m: int, parameter: float) -> float:
    return 1 / math.sqrt(1 + parameter / m)


def is_trusted(teacher: int, m: int, parameter: float) -> bool:
    """Whether the point lies in REGION."""
    epsilon = 1 - math.sqrt(m) * float(abs(sawtooth.nearest_offsets(teacher, m)).max())
    return teacher <= m + 2 and overlap_at(m, parameter) >= 0.999 and parameter <= epsilon**2 / 25


def points(settings: Settings) -> list[Point]:
    """The tested points that lie in REGION."""
    return [
        {"teacher": teacher, "m": m, "overlap": overlap_at(m, parameter)}
        for (teacher, m), parameter in product(TESTED[settings], PARAMETERS)
        if is_trusted(teacher, m, parameter)
    ]
