"""P(φ) and Υ(φ) in float64, for whole arrays. It shares no formula's code with `posterior`.

With y = Rφ and v = 1 − R², term k of (4) is proportional to exp(g_k − (μ_k − y)²/2v), where
g_k = ln w_k + μ_k²/2 is nearly flat. As v → 0 the steps of Υ grow steeper than a float can
follow, so y√m is carried as the sum of two floats.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.limits import Dilution

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

_BLOCK = 1 << 14
"""Terms summed at once: few enough to stay in the processor's cache."""


class Pair(NamedTuple):
    """The number high + low, to about 30 digits."""

    high: Floats
    low: Floats

    def times(self, high: Floats | float, low: float = 0.0) -> "Pair":
        """Dekker's product: the halves of two floats multiply without rounding."""
        (a, b), (c, d) = _halves(self.high), _halves(high)
        product = self.high * high
        rounding = ((a * c - product) + a * d + b * c) + b * d
        return Pair(product, rounding + self.high * low + self.low * high)

    def times_root(self, square: Fraction | int) -> "Pair":
        root = math.sqrt(square)
        return self.times(root, float(square - Fraction(root) ** 2) / (2 * root))

    def below(self, integer: Indices | Floats) -> Floats:
        """integer − self."""
        return (integer - self.high) - self.low


class Levels(NamedTuple):
    level: Floats
    log_weight: Floats
    flattened: Floats
    """g_k."""


@lru_cache(maxsize=64)
def levels(m: int) -> Levels:
    even = np.arange(2.0, m, 2)
    rises = 2 * even / m - 2 * np.arctanh(even / (m + 1))
    level = np.arange(1.0, m + 1, 2) / math.sqrt(m)
    flattened = np.concatenate([[0], np.cumsum(rises)])
    flattened -= math.log(np.exp(flattened - level**2 / 2).sum())
    return Levels(level, flattened - level**2 / 2, flattened)


def past_step(m: int, k: Indices, position: Pair, variance: Floats) -> Floats:
    """How far y√m = `position` lies beyond the point where the terms k and k+1 are equal."""
    flattened = levels(m).flattened
    return variance * (m / 2) * (flattened[k + 1] - flattened[k]) - position.below(2 * k + 2)


def likeliest(m: int, position: Pair, variance: Floats) -> Indices:
    """The index of the largest term, by bisection: the terms are log-concave."""
    top = m // 2
    k = np.zeros(np.broadcast(*position, variance).shape, np.intp)
    for power in reversed(range(top.bit_length())):
        trial = np.minimum(k + (1 << power), top)
        k = np.where(past_step(m, trial - 1, position, variance) > 0, trial, k)
    return k


def posterior(m: Dilution, field: Pair, unit: int, variance: Floats) -> tuple[Floats, Floats]:
    """Υ, and P(φ) exp(φ²/2), where Rφ = field/√unit. The arrays are flat and of one length."""
    if m == "inf":
        from scipy.special import erfc, erfcx  # only the sphere pays for loading SciPy

        x = -(field.high + field.low) / np.sqrt(2 * unit * variance)
        return np.sqrt(2 * variance / np.pi) / erfcx(x), erfc(x) / math.sqrt(2 * np.pi)

    position = field if m == unit else field.times_root(Fraction(m, unit))
    mode = likeliest(m, position, variance)
    # The terms fall by e^(−40) within this many levels. Rounding it up leaves few kinds of block.
    reach = np.sqrt(20 * variance * (m + 1) + 0.25) - 0.5
    grades = np.ceil(3 * np.log2(np.clip(reach, 1, m // 2 + 1)))
    pull, total = np.empty_like(variance), np.empty_like(variance)
    for grade in np.unique(grades):
        members, half = np.flatnonzero(grades == grade), math.ceil(2 ** (grade / 3))
        count = min(2 * half + 1, m // 2 + 1)
        for block in np.array_split(members, min(members.size, 1 + members.size * count // _BLOCK)):
            first = np.clip(mode[block] - half, 0, m // 2 + 1 - count)
            part = Pair(position.high[block], position.low[block])
            window = first + np.arange(count)[:, None]
            pull[block], total[block] = _sums(m, window, mode[block], part, variance[block])
    offset = position.below(2 * mode + 1)
    largest = np.exp(levels(m).flattened[mode] - offset**2 / (2 * m * variance))
    return (offset + 2 * pull) / math.sqrt(m), largest * total / np.sqrt(2 * np.pi * variance)


def _sums(
    m: int, window: Indices, mode: Indices, position: Pair, variance: Floats
) -> tuple[Floats, Floats]:
    """The mean index, counted from the mode, and the sum of the terms over the mode's."""
    flattened, steps = levels(m).flattened, (window - mode).astype(np.float64)
    terms = position.below(2.0 * mode + 1 + steps)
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
