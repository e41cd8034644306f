"""Runs that are long enough to leave the plateau of (10)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

import simulation
from numeric.floats import Floats
from verification.claim import Preset, Settings

SMALL = 41
EXAMPLES = Preset(400_000, 3_200_000)
RUNS = Preset(24, 48)
STUDENTS = Preset((5, 13, 17, 21), (5, 7, 13, 15, 17, 19, 21, 35))

COLLAPSED = 2
"""A run has collapsed once fewer than this many ignored inputs share its stray weight."""

TIMED_RUNS = 64
TIMED = Preset(
    {5: {41: 300, 61: 600, 81: 1500, 101: 3000}},
    {
        5: {41: 300, 61: 600, 81: 1500, 101: 3000, 121: 9000, 141: 25_000},
        7: {25: 3000, 31: 8000, 37: 20_000, 43: 50_000},
        21: {41: 4000, 61: 12_000, 81: 35_000, 101: 100_000},
    },
)
"""By student and size, the α for which to run: long enough for most runs to collapse."""


@dataclass(frozen=True)
class LongRuns:
    alpha: Floats
    error: Floats
    """[run, checkpoint]."""
    collapsed: NDArray[np.bool_]
    """[run, checkpoint]."""
    weights: Floats
    """[run, input], at the end."""

    @property
    def late_errors(self) -> Floats:
        """Of each run, over the last doubling."""
        return np.asarray(self.error[:, self.alpha > self.alpha[-1] / 2].mean(axis=1))


@cache
def long_runs(
    settings: Settings,
    teacher: int,
    student: int,
    *,
    background: str = "binary",
    size: int = SMALL,
    examples: int = 0,
    runs: int = 0,
) -> LongRuns:
    counts = np.unique(np.geomspace(size, examples or EXAMPLES[settings], 400).round().astype(int))
    seed, which = settings.seed_for("long runs"), range(runs or RUNS[settings])
    result = simulation.learn(teacher, student, size, counts, which, seed, background=background)
    return LongRuns(counts / size, result.error, result.participation < COLLAPSED, result.weights)


def lifetime(settings: Settings, student: int, size: int) -> tuple[float, int]:
    """The mean α to collapse with m_B = 1, and the number of runs that did.

    The mean is the total time on the plateau over that number, which allows for the runs that stay.
    """
    examples = size * TIMED[settings][student][size]
    runs = long_runs(settings, 1, student, size=size, examples=examples, runs=TIMED_RUNS)
    left = runs.collapsed.any(axis=1)
    stay = np.where(left, runs.alpha[runs.collapsed.argmax(axis=1)], runs.alpha[-1])
    return float(stay.sum() / max(left.sum(), 1)), int(left.sum())
