"""Where a learning curve ends up, and whether it has arrived.

Everything rests on each run's mean error over the last few octaves (doublings) of the examples.
Runs are independent and checkpoints are not, so the bootstrap resamples whole runs.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

from numeric.floats import Floats
from simulation.statistics.extrapolation import rational_limits

OCTAVES = 4
CONFIDENCE = 0.95
RESAMPLES = 1000

MAX_GROUPS = 500
"""More runs than this are resampled in groups, which are just as independent, and cheaper."""

NEGLIGIBLE_ERROR = 1e-9
"""A tail mean below this has arrived at zero, though it goes on falling."""

NEGLIGIBLE_CHANGE = 0.005
"""A relative change per octave that does not count as motion, however well it is measured."""

RESOLVED_CHANGE = 0.05
"""A curve has not converged until the data rule out a relative change per octave this large."""

MOTION_FALSE_ALARM = 1e-3


def late_time(examples: NDArray[np.int64], error: Floats, seed: int) -> dict[str, float | bool]:
    """The late-time estimates from `error` [run, checkpoint], under their names in `simulate`."""
    octaves = _octave_means(examples, error)
    runs, count = octaves.shape
    # Row 0 is the sample itself, so that each estimate and its replicates share one formula.
    means = np.vstack([octaves.mean(axis=0), _resampled_means(octaves, seed)])
    limits = np.full(len(means), np.nan)
    if count == OCTAVES:
        steps = np.exp2(-np.arange(count, dtype=np.float64))
        limits = rational_limits(steps, means)[0].clip(0, 1)  # the range of an error
    change, change_se = _relative_change(octaves)
    return {
        **_with_interval("tail_mean", means[:, -1], runs),
        **_with_interval("bulirsch_stoer", limits, runs),
        "change": change,
        "change_se": change_se,
        "converged": bool(means[0, -1] < NEGLIGIBLE_ERROR or _is_flat(change, change_se, runs)),
    }


def standard_error(samples: Floats) -> Floats:
    """Of the mean over the first axis; NaN for one sample."""
    if len(samples) < 2:
        return np.full(samples.shape[1:], np.nan)
    # Scaled first: the square of an error of 1e-200 underflows.
    scale = np.maximum(np.abs(samples).max(axis=0), np.finfo(np.float64).tiny)
    return np.asarray(scale * (samples / scale).std(axis=0, ddof=1) / math.sqrt(len(samples)))


def _octave_means(examples: NDArray[np.int64], error: Floats) -> Floats:
    """[run, octave], oldest first; the last octave is examples/2 < t ≤ examples."""
    age = np.floor(np.log2(examples[-1] / examples))
    ages = [past for past in reversed(range(OCTAVES)) if past in age]
    return np.stack([error[:, age == past].mean(axis=1) for past in ages], axis=1)


def _resampled_means(octaves: Floats, seed: int) -> Floats:
    groups = np.array_split(octaves, min(len(octaves), MAX_GROUPS))
    sums, sizes = np.array([group.sum(axis=0) for group in groups]), [*map(len, groups)]
    chances = np.full(len(groups), 1 / len(groups))
    counts = np.random.default_rng(seed).multinomial(len(groups), chances, RESAMPLES)
    return np.asarray(np.einsum("rg,go->ro", counts, sums) / (counts @ sizes)[:, None])


def _with_interval(name: str, estimates: Floats, runs: int) -> dict[str, float]:
    """The percentile interval, widened to Student's t since few runs make it too narrow."""
    estimate, replicates = estimates[0], estimates[1:]
    low = high = math.nan
    if runs > 1:
        tail = ndtr(math.sqrt(runs / (runs - 1)) * stdtrit(runs - 1, (1 - CONFIDENCE) / 2))
        low, high = np.quantile(replicates, [tail, 1 - tail], method="nearest")
    return {name: float(estimate), f"{name}_low": float(low), f"{name}_high": float(high)}


def _relative_change(octaves: Floats) -> tuple[float, float]:
    """From the last octave but one to the last, and its standard error by the delta method."""
    if octaves.shape[1] < 2 or not (before := octaves[:, -2].mean()):
        return math.nan, math.nan
    ratio = octaves[:, -1].mean() / before
    return float(ratio - 1), float(standard_error(octaves[:, -1] - ratio * octaves[:, -2]) / before)


def _is_flat(change: float, change_se: float, runs: int) -> bool:
    """No motion is detected, and there are runs enough to have detected it."""
    detected = change_se * stdtrit(runs - 1, 1 - MOTION_FALSE_ALARM / 2)
    possible = abs(change) + change_se * stdtrit(runs - 1, (1 + CONFIDENCE) / 2)
    return bool(abs(change) <= max(detected, NEGLIGIBLE_CHANGE) and possible < RESOLVED_CHANGE)
