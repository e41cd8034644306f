"""The paper's experiment of Section III, run again, and the same at other sizes."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
lazy from xarray import DataArray, Dataset

import simulation
from symbolic.teachers import INFINITE
from verification.claim import Settings

SIZE, EXAMPLES, RUNS = 51, 16_000, 50

NO_PLOTTED_POINTS = (
    "The paper's plotted points are not available, so the figure is compared with its caption "
    "and with the text."
)
SAFE_MARGIN = (
    "The thresholds are fixed, five or more standard errors from a typical result. That makes "
    "the nominal false-alarm rate less than $10^{-4}$; the run does not measure it."
)

Prediction = Callable[[int, int], float]
"""A residual error, from the teacher and the student."""


@cache
def experiment(
    settings: Settings,
    students: Sequence[int | str],
    *,
    teacher: int | str = 1,
    size: int = SIZE,
    examples: int = EXAMPLES,
    runs: int = RUNS,
    background: str = "binary",
) -> Dataset:
    """Learning runs, by default in the paper's setting. All claims see the same runs."""
    seed = settings.seed_for("experiments")
    return simulation.sweep(
        teacher, students, size, examples, runs, seed=seed, test_inputs=0, background=background
    )


def tail(curves: DataArray) -> DataArray:
    """The mean over the last doubling of the examples."""
    return curves.sel(examples=curves.examples > curves.examples[-1] / 2).mean("examples")


def tail_se(results: Dataset) -> DataArray:
    return tail(results.error).std("run", ddof=1) / float(np.sqrt(results.sizes["run"]))


def by_student(values: DataArray) -> Callable[..., float]:
    return lambda student: float(values.sel(student=student))


FIGURE_3_DILUTIONS = (1, 5, 9, 13, 25, 27)
FIGURE_3_STUDENTS = (*FIGURE_3_DILUTIONS, "hebb", INFINITE)
FIGURE_4_STUDENTS = range(1, SIZE + 1, 2)


def late_errors(settings: Settings) -> DataArray:
    return experiment(settings, FIGURE_4_STUDENTS)["tail_mean"]
