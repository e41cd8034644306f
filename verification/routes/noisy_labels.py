"""Runs with teachers beyond the paper, reduced to an error with its uncertainty."""

import math
from functools import cache

import numpy as np

import simulation
from numeric.floats import Floats
from simulation.statistics.student_t import t_quantile
from symbolic import Teacher
from verification.claim import Outcome, Preset, Settings
from verification.comparing import Formula, Point, close

SIZE, RUNS = Preset(1000, 4000), Preset(16, 64)
FALSE_ALARM = 1e-5
FINITE_SIZE = 15
"""Over N, the bias allowed in ln(error). At N = 500 we measured up to 6/N on the plateaus. On the
falling curves it reaches about 60/N, but there the margin for sampling is ten times that."""

METHOD = rf"""Against the mean of $\ln e_g$ over {RUNS} runs at $N$ = {SIZE}, with a Gaussian
background, so that no weight collapses. Allowed: Student's $t$ at a false-alarm rate of
$10^{{-5}}$, and ${FINITE_SIZE}/N$ for the finite size."""


@cache
def log_errors(
    settings: Settings, teacher: Teacher, student: Teacher, alpha: float, start: float | None
) -> tuple[float, float]:
    """The mean of ln(error) from α/2 to α, and how far chance and finite N may move it."""
    size, runs, seed = SIZE[settings], RUNS[settings], settings.seed_for("noisy labels")
    examples = (window(alpha) * size).round()
    errors = simulation.learn(
        teacher, student, size, examples, range(runs), seed, start=start, background="gaussian"
    ).error
    logs = np.log(errors).mean(axis=1)
    sampling = t_quantile(runs, FALSE_ALARM) * logs.std(ddof=1) / math.sqrt(runs)
    return float(logs.mean()), float(sampling + FINITE_SIZE / size)


def window(alpha: float) -> Floats:
    return np.linspace(alpha / 2, alpha, 26)


def matches_runs(
    error: Formula,
    settings: Settings,
    points: list[Point],
    alpha: float,
    start: float | None = None,
) -> Outcome:
    """Whether `error(teacher, student)` is the geometric mean of the runs from α/2 to α."""

    def measured(teacher: Teacher, student: Teacher) -> float:
        return math.exp(log_errors(settings, teacher, student, alpha, start)[0])

    def allowed(teacher: Teacher, student: Teacher) -> float:
        return measured(teacher, student) * math.expm1(
            log_errors(settings, teacher, student, alpha, start)[1]
        )

    return close(error, measured, points, absolute=allowed, of="the error", by="simulation")
