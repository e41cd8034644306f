"""Where a learning curve ends up, and how fast it is still moving.

Everything rests on each run's mean error over the last few octaves (doublings) of the examples.
The checkpoints of a run depend on each other, so every interval counts whole runs.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from numeric.floats import Floats
from simulation.statistics.extrapolation import rational_limits
from simulation.statistics.student_t import t_quantile
from simulation.statistics.uncertainty import CONFIDENCE, standard_error

OCTAVES = 4
"""The points that are extrapolated. Each further one amplifies the noise."""

DRAWS = 2000
"""Behind the interval of the extrapolation. About 50 then lie beyond each of its ends."""

MAX_SCATTER = 0.5
"""Errors are positive, so if their standard deviation is more than this share of their mean, they
are skewed: rare runs carry the mean, and a sample that lacks them cannot tell."""

MAX_FALL = 4
"""An error that falls by more than this factor in an octave, so faster than 1/α², is falling
exponentially. Then the runs spread over orders of magnitude, even if the few at hand do not."""

RUNS_FOR_TWO_STATES = 50
"""Runs whose weights have collapsed end at another error than those whose weights have not. Such
a mixture takes this many runs for Student's t to hold: at m_B = 1, m = 5, N = 51 and 16,000
examples, its 95% interval covers 64% of the time with 2 runs, 91% with 20 and 94% with 50."""

COLLAPSED, DISPERSED = 2, 10
"""A run has collapsed if its participation has fallen from above 10 weights to below 2."""


def late_time(
    examples: NDArray[np.int64],
    error: Floats,
    participation: Floats,
    may_have_split: Callable[[], bool] = lambda: False,
) -> dict[str, float]:
    """The late-time estimates from arrays [run, checkpoint], under their names in `simulate`.

    `may_have_split` asks the theory whether there is a second state that these runs could miss.
    """
    octaves = _octave_means(examples, error)
    estimates = {"tail_mean": _tail_mean(octaves), "bulirsch_stoer": _extrapolated(octaves)}
    normal = _nearly_normal(octaves)
    one_state = normal and not (_any_collapsed(examples, participation) or may_have_split())
    trusted = {
        "tail_mean": one_state or (normal and len(error) >= RUNS_FOR_TWO_STATES),
        "bulirsch_stoer": one_state,  # of a mixture, it covers only 78% even with 50 runs
    }
    found: dict[str, float] = {}
    for name, (estimate, *ends) in estimates.items():
        low, high = ends if trusted[name] and ends[0] < ends[1] else (math.nan, math.nan)
        found |= {name: estimate, f"{name}_low": low, f"{name}_high": high}
    change, change_se = _relative_change(octaves)
    return found | {"change": change, "change_se": change_se}


def _octave_means(examples: NDArray[np.int64], error: Floats) -> Floats:
    """[run, octave], oldest first; the last octave is examples/2 < t ≤ examples."""
    age = np.floor(np.log2(examples[-1] / examples))
    ages = [past for past in reversed(range(OCTAVES)) if past in age]
    return np.stack([error[:, age == past].mean(axis=1) for past in ages], axis=1)


def _nearly_normal(octaves: Floats) -> bool:
    """Whether nothing speaks against treating the mean of the last octave by Student's t."""
    means = octaves.mean(axis=0)
    scatter = standard_error(octaves[:, -1]) * math.sqrt(len(octaves))
    return bool(scatter <= MAX_SCATTER * means[-1] and means[-2:].max() <= MAX_FALL * means[-1])


def _any_collapsed(examples: NDArray[np.int64], participation: Floats) -> bool:
    late = participation[:, examples > examples[-1] / 2].mean(axis=1)
    return bool(np.any((participation > DISPERSED).any(axis=1) & (late < COLLAPSED)))


def _tail_mean(octaves: Floats) -> tuple[float, float, float]:
    """The mean of the last octave, and the ends of its t interval within the range of an error."""
    tails = octaves[:, -1]
    reach = t_quantile(len(tails), 1 - CONFIDENCE) * standard_error(tails)
    low, high = np.clip([tails.mean() - reach, tails.mean() + reach], 0, 1).tolist()
    return float(tails.mean()), low, high


def _extrapolated(octaves: Floats) -> tuple[float, float, float]:
    """The Bulirsch–Stoer limit of the octaves' means, and the ends of its interval.

    The means are redrawn from the multivariate t law that the runs give them, and each draw is
    extrapolated. An estimate outside the bulk of those draws lies next to a pole of the
    interpolant. It tells about the noise and not about the curve, so it is withheld.
    """
    runs, count = octaves.shape
    if count < OCTAVES:
        return math.nan, math.nan, math.nan
    steps, means = np.exp2(-np.arange(count, dtype=np.float64)), octaves.mean(axis=0)
    estimate = float(rational_limits(steps, means)[0].clip(0, 1))
    if runs == 1:
        return estimate, math.nan, math.nan
    root = np.linalg.qr(octaves - means, mode="r") / math.sqrt(runs * (runs - 1))  # of covariance
    draws = means + np.einsum("di,io->do", _t_draws(runs - 1)[:, : len(root)], root)
    limits = rational_limits(steps, draws)[0].clip(0, 1)
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(limits, [tail, 1 - tail]).tolist()
    withheld = low < high and not low <= estimate <= high
    return (math.nan, math.nan, math.nan) if withheld else (estimate, low, high)


@lru_cache(maxsize=8)
def _t_draws(freedom: int) -> Floats:
    """[draw, octave]. They serve as a quadrature rule, so they are the same for every seed."""
    generator = np.random.default_rng(0)
    spread = np.sqrt(generator.chisquare(freedom, (DRAWS, 1)) / freedom)
    return generator.standard_normal((DRAWS, OCTAVES)) / spread


def _relative_change(octaves: Floats) -> tuple[float, float]:
    """From the last octave but one to the last, and its standard error by the delta method."""
    if octaves.shape[1] < 2 or not (before := octaves[:, -2].mean()):
        return math.nan, math.nan
    ratio = octaves[:, -1].mean() / before
    return float(ratio - 1), float(standard_error(octaves[:, -1] - ratio * octaves[:, -2]) / before)
