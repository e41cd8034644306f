"""Standard errors and confidence limits from independent runs. NaN means that none can be given."""

import math

import numpy as np
from scipy.special import betaincinv

from numeric.floats import Floats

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


def upper_bound(shares: Floats) -> Floats:
    """An upper confidence limit for the mean of numbers in [0, 1], over the first axis.

    It allows for runs unlike any that were seen. One more run is imagined, at the worst value 1,
    and all are averaged with random weights, uniform on the simplex. The bound is the quantile of
    that average, taken from the beta law with the same mean and variance. For runs that are all
    0 or 1 this is exactly the binomial bound of Clopper and Pearson.

    >>> upper_bound(np.zeros(20)).round(3).item()  # 1 − 0.05^(1/20)
    0.139
    """
    count = len(shares) + 1
    mean = (shares.sum(axis=0) + 1) / count
    variance = (np.square(shares - mean).sum(axis=0) + (1 - mean) ** 2) / (count * (count + 1))
    with np.errstate(invalid="ignore"):  # 0/0 if every run is 1
        weight = mean * (1 - mean) / variance - 1
    return np.where(mean == 1, 1, betaincinv(mean * weight, (1 - mean) * weight, CONFIDENCE))
