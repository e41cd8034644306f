"""The independent route for sensitivity: counting over every input, with no Fourier analysis."""

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from verification.claim import Settings

Signs = NDArray[np.int64]


def dilutions(settings: Settings) -> range:
    """As far as pairs of inputs can be counted."""
    return range(1, 12 if settings.full else 10, 2)


DILUTIONS = r"odd $m \le 9$ (11 with `--full`)"


@cache
def inputs(size: int) -> Signs:
    """Every ±1 input, one to a row."""
    return 1 - 2 * (np.arange(2**size)[:, None] >> np.arange(size) & 1)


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


@cache
def moment(m: int, degree: int, start: int = 0) -> Fraction:
    """The mean of S_1 ⋯ S_degree Θ(S_1 + … + S_m − start), for an even `start`."""
    above = inputs(m)[inputs(m).sum(axis=1) > start]
    return Fraction(int(above[:, :degree].prod(axis=1).sum()), 2**m)
