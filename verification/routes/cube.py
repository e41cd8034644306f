"""A second route to the sensitivity: counting over every input, with no Fourier analysis."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from verification.claim import Preset, Settings

Signs = NDArray[np.int64]

LARGEST_DILUTION = Preset(9, 11)
"""The count runs over all 4^m pairs of inputs, so m has to stay small."""
DILUTIONS = f"odd $m$ up to {LARGEST_DILUTION}"


def dilutions(settings: Settings) -> range:
    return range(1, LARGEST_DILUTION[settings] + 1, 2)


@cache
def inputs(size: int) -> Signs:
    """Every ±1 input, one to a row."""
    return np.array(list(product((-1, 1), repeat=size)))


def labels(m: int, size: int) -> Signs:
    """The labels from the teacher that uses the first m entries."""
    signs: Signs = np.sign(inputs(size)[:, :m].sum(axis=1))
    return signs


@cache
def distances(size: int) -> Signs:
    """The number of entries in which two inputs differ, for every pair."""
    rows = np.arange(2**size)
    return np.bitwise_count(rows[:, None] ^ rows).astype(np.int64)


@cache
def _changes(m: int) -> list[int]:
    """The number of ordered pairs of m bits with different labels, by distance."""
    label = labels(m, m)
    return [int(count) for count in np.bincount(distances(m)[label[:, None] != label])]


def noisy_change(m: int, p: Fraction) -> Fraction:
    """The probability that the label changes when each input flips with probability p."""
    terms = (count * p**flips * (1 - p) ** (m - flips) for flips, count in enumerate(_changes(m)))
    return sum(terms, Fraction(0)) / (1 << m)


def finite_change(m: int, size: int, flips: int) -> Fraction:
    """Eq. (1). Each pattern of flips among the teacher's m entries has a hypergeometric share."""
    ways = (
        math.perm(flips, inside) * math.perm(size - flips, m - inside) for inside in range(m + 1)
    )
    total = sum(count * way for count, way in zip(_changes(m), ways, strict=True))
    return Fraction(total, math.perm(size, m) << m)


@cache
def moment(m: int, degree: int, start: int = 0) -> Fraction:
    """The mean of S_1 ⋯ S_degree Θ(S_1 + … + S_m − start), for an even `start`."""
    above = inputs(m)[inputs(m).sum(axis=1) > start]
    return Fraction(int(above[:, :degree].prod(axis=1).sum()), 2**m)
