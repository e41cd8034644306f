"""The size of a majority's level weights w_k, as floats: what both precisions plan their sums by.

A weight is a binomial times the label's probability. The binomial is log-concave in k, and stays so
with ties and field noise. Flips break that, but only by a bounded factor, the `slack`.
"""

import math
from functools import lru_cache

from numeric.arithmetic import FLOAT, wide_arithmetic
from symbolic.teachers import Teacher


def log_binomial(m: int, margin: int) -> float:
    """ln of twice the chance that m fair signs sum to `margin`."""
    against, agreeing = (m - margin) // 2, (m + margin) // 2
    ways = math.lgamma(m + 1) - math.lgamma(against + 1) - math.lgamma(agreeing + 1)
    return ways - (m - 1) * math.log(2)


@lru_cache(maxsize=1 << 15)
def log_label_probability(teacher: Teacher, margin: int) -> float:
    if teacher.in_the_paper:
        return 0.0
    with wide_arithmetic(FLOAT.bits) as ar:  # it may lie far below the range of float64
        level = margin / ar.sqrt(teacher.squared_norm)
        return float(ar.log(teacher.label_probability(ar, level)))


def concave_tilt(teacher: Teacher, margin: int) -> float:
    """The part of `log_label_probability` that counts in locating the likeliest level."""
    return 0.0 if teacher.flip or teacher.in_the_paper else log_label_probability(teacher, margin)


def slack(teacher: Teacher) -> float:
    """How many e-folds of ln w_k, at most, `concave_tilt` leaves out."""
    return math.log((1 - teacher.flip) / teacher.flip) if teacher.flip else 0.0
