"""The true residual error beside the estimate (23), for the teachers of Figure 2."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

import numeric
from verification.claim import Preset, Settings
from verification.comparing import Point, grid

TEACHERS = (1, 3, 7)
LARGEST = Preset(85, 301)
RANGE = f"$m_B = 1, 3, 7$ and every odd $m$ up to {LARGEST}"
TRUSTED, TOLERANCE = 0.05, 0.02
"""Where the parameter of (16) at the paper's R* is below TRUSTED, (23) is within TOLERANCE."""


@dataclass(frozen=True)
class Residual:
    teacher: int
    student: int
    error: float
    """At the root of (10) that learning reaches."""
    estimate: float
    """By (23), as printed."""
    later: tuple[float, ...]
    """The errors at any further roots."""

    @property
    def ratio(self) -> float:
        return math.sqrt(self.student / self.teacher)

    @property
    def miss(self) -> float:
        """The relative error of (23), for a pair that is not resonant."""
        return self.estimate / self.error - 1

    def parameter(self, error: float) -> float:
        """m(1 − R²)/R² of (16), at the overlap with that error."""
        return self.student * math.tan(math.pi * error) ** 2


@cache
def residual(teacher: int, student: int) -> Residual:
    point = numeric.fixed_point(teacher, student, digits=8)
    return Residual(
        teacher,
        student,
        float(point.error),
        float(numeric.estimated_error(teacher, student, digits=15)),
        tuple(math.acos(overlap) / math.pi for overlap in point.later_fixed_points),
    )


def pairs(settings: Settings, teachers: Iterable[int] = TEACHERS) -> list[Point]:
    return grid(teacher=teachers, student=range(1, LARGEST[settings] + 1, 2))


def residuals(settings: Settings, teachers: Iterable[int] = TEACHERS) -> list[Residual]:
    return [residual(pair["teacher"], pair["student"]) for pair in pairs(settings, teachers)]


def imperfect(settings: Settings, teachers: Iterable[int] = TEACHERS) -> list[Residual]:
    """The pairs that keep a residual error."""
    return [pair for pair in residuals(settings, teachers) if pair.error]


def root(teacher: int, student: int) -> float:
    """The error at the first root of (10)."""
    return residual(teacher, student).error


@cache
def final_error(teacher: int, student: int) -> float:
    """The error in the collapsed state or, if there is none, at the first root."""
    state = numeric.collapsed_state(teacher, student, digits=10)
    return float(state.error) if state else root(teacher, student)


def is_trusted(pair: Residual) -> bool:
    """Whether the pair is near enough to a resonance for (23) to be accurate."""
    return pair.parameter(pair.estimate) <= TRUSTED


@cache
def estimate(teacher: int, student: int) -> float:
    """The error by (23), as printed."""
    return float(numeric.estimated_error(teacher, student, digits=8))


@cache
def final_overlap(teacher: int, student: int) -> float:
    """R* at the first root of (10)."""
    return float(numeric.fixed_point(teacher, student, digits=17).overlap)


@cache
def ode_error(teacher: int | str, student: int | str, alpha: float) -> float:
    """The error after αN examples, by the equation of motion."""
    return float(numeric.curve(teacher, student, alpha).error[0])


@cache
def estimates(teacher: int, student: int) -> numeric.Estimates:
    """The error by the root of (10), by (23), and by our two laws."""
    return numeric.estimates(teacher, student, digits=6)


@cache
def ode_arrival(student: int) -> float:
    """The α at which the error falls below 0.001 with m_B = 1, by the equation of motion."""
    alpha = np.geomspace(1, 1e4, 4000)
    return float(alpha[numeric.curve(1, student, alpha).error < 1e-3][0])
