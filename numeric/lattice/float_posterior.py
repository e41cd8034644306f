"""P(φ) and Υ(φ) in float64, for whole arrays. It shares no formula's code with `posterior`.

With y = Rφ and v = 1 − R², term k of (4) is proportional to exp(g_k − (μ_k − y)²/2v), where
g_k = ln w_k + μ_k²/2 is nearly flat for μ_k > 0. As v → 0 the steps of Υ grow steeper than a float
can follow, so y√m is carried as the sum of two floats.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.special import erfc, erfcx

from numeric.floats import Floats
from numeric.lattice.level_weights import concave_tilt, log_label_probability, slack
from symbolic.teachers import Teacher

type Indices = NDArray[np.intp]

_DEPTH = 37.0
"""A term this many e-folds below the largest is lost in its rounding: ln 2⁵³ = 36.7."""

_LARGEST_EXPONENT = 600
"""A Υ that is this many e-folds below 1 is as good as 0, and dividing by it cannot overflow."""

_BLOCK = 1 << 14
"""Terms summed at once: few enough to stay in the processor's cache."""


class Pair(NamedTuple):
    """The number high + low, to about 30 digits."""

    high: Floats
    low: Floats

    def times(self, high: Floats | float, low: float = 0.0) -> Pair:
        """Dekker's product: the halves of two floats multiply without rounding."""
        (a, b), (c, d) = _halves(self.high), _halves(high)
        product = self.high * high
        rounding = ((a * c - product) + a * d + b * c) + b * d
        return Pair(product, rounding + self.high * low + self.low * high)

    def times_root(self, square: Fraction | int) -> Pair:
        root = math.sqrt(square)
        return self.times(root, float(square - Fraction(root) ** 2) / (2 * root))

    def at(self, index: Indices | NDArray[np.bool_]) -> Pair:
        return Pair(self.high[index], self.low[index])

    def below(self, integer: Indices | Floats) -> Floats:
        """integer − self."""
        return (integer - self.high) - self.low


class Levels(NamedTuple):
    margin: Floats
    level: Floats
    log_weight: Floats
    flattened: Floats
    """g_k."""
    step_shift: Floats
    """m (g_{k+1} − g_k)/2, padded so that the steps beyond either end lie at ±∞."""


@lru_cache(maxsize=64)
def levels(teacher: Teacher) -> Levels:
    m, margins = teacher.squared_norm, teacher.margins
    margin = np.array(margins, np.float64)
    level, between = margin / math.sqrt(m), margin[1:] - 1
    rises = 2 * between / m - 2 * np.arctanh(between / (m + 1))
    # The binomial is even, and is summed from its middle, where it matters most.
    flattened = np.append(0, np.cumsum(rises[between > 0]))[abs(margin).astype(np.intp) // 2]
    if not teacher.in_the_paper:
        flattened += [log_label_probability(teacher, n) for n in margins]
        rises += np.diff([concave_tilt(teacher, n) for n in margins])
    flattened -= math.log(np.exp(flattened - level**2 / 2).sum())
    step_shift = np.append(m / 2 * rises, [-np.inf, np.inf])
    return Levels(margin, level, flattened - level**2 / 2, flattened, step_shift)


def past_step(teacher: Teacher, k: Indices, position: Pair, variance: Floats) -> Floats:
    """How far y√m = `position` lies beyond the point where the terms k and k+1 are equal."""
    table = levels(teacher)
    return variance * table.step_shift[k] - position.below(2.0 * k + (table.margin[0] + 1))


def likeliest(teacher: Teacher, position: Pair, variance: Floats) -> Indices:
    """The index of the largest term: mostly the nearest level, and else found by bisection."""
    top, lowest = len(teacher.margins) - 1, teacher.margins[0]
    mode = np.clip((position.high + (1 - lowest)) / 2 + position.low / 2, 0, top).astype(np.intp)
    wrong = (past_step(teacher, mode - 1, position, variance) < 0) | (
        past_step(teacher, mode, position, variance) > 0
    )
    position, variance = position.at(wrong), np.broadcast_to(variance, mode.shape)[wrong]
    k = np.zeros(variance.size, np.intp)
    for power in reversed(range(top.bit_length() if k.size else 0)):
        trial = np.minimum(k + (1 << power), top)
        k = np.where(past_step(teacher, trial - 1, position, variance) > 0, trial, k)
    mode[wrong] = k
    return mode


def posterior(teacher: Teacher, field: Pair, unit: int, variance: Floats) -> tuple[Floats, Floats]:
    """Υ, and P(φ) exp(φ²/2), where Rφ = field/√unit. The arrays are flat and of one length."""
    if not (m := teacher.dilution):
        blurred, flip = variance + float(teacher.noise**2), float(teacher.flip)
        x = -(field.high + field.low) / np.sqrt(2 * unit * blurred)
        mass, ratio = erfc(x), erfcx(x)
        if flip:
            mass = 2 * flip + (1 - 2 * flip) * mass
            ratio = mass / (1 - 2 * flip) * np.exp(np.minimum(x**2, _LARGEST_EXPONENT))
        height = np.sqrt(2 * variance / np.pi * (variance / blurred))
        return height / ratio, mass / math.sqrt(2 * np.pi)

    position = field if m == unit else field.times_root(Fraction(m, unit))
    table, mode = levels(teacher), likeliest(teacher, position, variance)
    pull, total = np.zeros_like(variance), np.ones_like(variance)
    for block, reach in _blocks(teacher, variance):
        count = min(2 * reach + 1, len(table.margin))
        window = (
            np.clip(mode[block] - reach, 0, len(table.margin) - count) + np.arange(count)[:, None]
        )
        pull[block], total[block] = _sums(
            teacher, window, mode[block], position.at(block), variance[block]
        )
    offset = position.below(table.margin[mode])
    largest = np.exp(table.flattened[mode] - offset**2 / (2 * m * variance))
    return (offset + 2 * pull) / math.sqrt(m), largest * total / np.sqrt(2 * np.pi * variance)


def _blocks(teacher: Teacher, variance: Floats) -> Iterator[tuple[Indices, int]]:
    """Groups of points, each with a number of levels beyond which its terms are negligible.

    The terms have a curvature of at least 4/(v(m+1)), so j levels from the largest they have fallen
    by 2j(j−1)/(v(m+1)) e-folds.
    """
    needed = (_DEPTH + slack(teacher)) / 2 * (teacher.squared_norm + 1)
    top, reach, limit, highest = len(teacher.margins) - 1, 0, 0.0, variance.max(initial=0)
    while reach < top and limit < highest:
        reach = min(top, max(reach + 1, reach * 5 // 4))
        previous, limit = (
            limit,
            reach * (reach + 1) / needed if reach < top else 1.0,
        )
        members = np.flatnonzero((previous < variance) & (variance <= limit))
        size = max(_BLOCK // (2 * reach), 16)
        for done in range(0, members.size, size):
            yield members[done : done + size], reach


def _sums(
    teacher: Teacher, window: Indices, mode: Indices, position: Pair, variance: Floats
) -> tuple[Floats, Floats]:
    """The mean index, counted from the mode, and the sum of the terms over the mode's."""
    m, (margin, _, _, flattened, _) = teacher.squared_norm, levels(teacher)
    steps = (window - mode).astype(np.float64)
    terms = position.below(margin[mode] + steps)
    terms *= steps
    terms *= -2 / (m * variance)
    terms += flattened[window] - flattened[mode]
    np.exp(terms, out=terms)
    total = terms.sum(axis=0)
    return np.einsum("kn,kn->n", terms, steps) / total, total


def _halves(x: Floats | float) -> tuple[Floats | float, Floats | float]:
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high
