"""Standard errors and confidence limits from independent runs. NaN means that none can be given."""

import math

import numpy as np
from scipy.special import betaincinv

from numeric.floats import Floats
from simulation.statistics.student_t import t_quantile

CONFIDENCE = 0.95

ROUNDING = 1e-12
"""Runs whose relative scatter is below this differ only by the rounding of float64."""


def standard_error(samples: Floats) -> Floats:
    """Of the mean over the first axis.

    One sample gives none. Nor do samples that all agree, since the next one may not.

    >>> standard_error(np.array([[1.0, 5.0], [3.0, 5.0]])).round(9).tolist()
    [1.0, nan]
    """
    if len(samples) < 2:
        return np.full(samples.shape[1:], np.nan)
    # Scaled first: the square of an error of 1e-200 underflows.
    scale = np.maximum(np.abs(samples).max(axis=0), np.finfo(np.float64).tiny)
    scatter = (samples / scale).std(axis=0, ddof=1)
    error = scale * scatter / math.sqrt(len(samples))
    return np.where((scatter > ROUNDING) & (error > 0), error, np.nan)


def share_standard_error(shares: Floats, trials: int) -> Floats:
    """`standard_error` of shares that were each counted in `trials` independent trials.

    Where all runs agree, as they do if none saw an event, the noise of the counting remains. It
    is binomial, at the rate (events + 1)/(trials + 2) of Laplace's rule, which is never 0 or 1.
    """
    error = standard_error(shares)
    if len(shares) < 2 or not trials:
        return error
    total = len(shares) * trials
    rate = (total * shares.mean(axis=0) + 1) / (total + 2)
    return np.where(np.isnan(error), np.sqrt(rate * (1 - rate) / total), error)


def upper_bound(shares: Floats, trials: int) -> Floats:
    """An upper confidence limit for the mean of shares that were each counted in `trials` trials.

    It is the larger of two. Clopper and Pearson's, on all trials together, holds for the mean of
    these very runs however they differ, since unequal rates only narrow the law of the count.
    Student's t adds the scatter between runs, and so speaks for the runs that were not made.

    >>> upper_bound(np.zeros(20), 20).round(4).item()  # 1 − 0.05^(1/400)
    0.0075
    """
    runs, mean = len(shares), shares.mean(axis=0)
    events, total = mean * runs * trials, runs * trials
    counted = np.where(mean == 1, 1, betaincinv(events + 1, total - events, CONFIDENCE))
    scattered = mean + t_quantile(runs, 2 * (1 - CONFIDENCE)) * standard_error(shares)
    return np.minimum(np.fmax(counted, scattered), 1)
