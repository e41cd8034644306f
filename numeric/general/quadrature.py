"""Adaptive Gauss–Lobatto quadrature on many panels at once, for integrands with kinks and jumps.

The built-in rules are analytic, and the trapezoid rule serves them far better. Lobatto's nodes
include a panel's ends, so a steep step cannot hide between an end and the first node.
"""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import flint
import numpy as np
import scipy.special
from numpy.typing import NDArray

from numeric.arithmetic import Arithmetic, Number, arb_precision, midpoint

Integrand = Callable[[NDArray[np.intp], Number], Number]
"""From a column of labels and a row of points for each, values [..., panel, point]."""

_MAX_NEW_PANELS = 200
_PATIENCE = 40
"""Halvings in which the error must fall, or the integral is taken to diverge."""
_SEARCH_POINTS = 9


class Panels(NamedTuple):
    """Intervals, as columns. `label` tells the integrand which of its terms each belongs to."""

    label: NDArray[np.intp]
    low: Number
    high: Number

    @classmethod
    def between(cls, edges: Iterable[Iterable[Number]]) -> Panels:
        """The intervals between the edges of each term."""
        ordered = [np.array(sorted(set(row))) for row in edges]
        labels = [np.full(len(row) - 1, label) for label, row in enumerate(ordered)]
        columns = labels, [row[:-1] for row in ordered], [row[1:] for row in ordered]
        return cls(*(np.concatenate(column)[:, None] for column in columns))


class Unresolved(ArithmeticError):
    """The integrand is not finite, or does not settle, near a point."""

    def __init__(self, problem: str, label: int, point: Number) -> None:
        self.problem, self.label, self.point = problem, label, point


def integrate(
    integrand: Integrand, panels: Panels, digits: int, blur: Number, ar: Arithmetic
) -> tuple[Number, Number]:
    """The integrals of the rows of `integrand` and of their absolute values.

    The error of the first is below 10^−digits times the second, by comparing two orders. Points
    keep `blur`[label] from the ends of a panel, so that rounding cannot carry them over a jump.
    """
    nodes, fine, coarse = _rules(digits, ar)
    tolerance = ar.number(10) ** -digits

    def measure(label: NDArray[np.intp], low: Number, high: Number) -> Number:
        half = (high - low) / 2
        margin = np.minimum(blur[label], half / 4096)
        points = np.clip(low + half * (1 + nodes), low + margin, high - margin)
        values = integrand(label, points) * half
        parts, sizes = values @ fine, abs(values) @ fine
        if not np.all(sizes < math.inf):
            _, panel, node = np.argwhere(~(abs(values) < math.inf))[0]
            raise Unresolved("is not a finite real number", label[panel, 0], points[panel, node])
        return np.array([parts, sizes, abs(parts - values @ coarse)])

    label, low, high = panels
    measured, milestone = measure(*panels), math.inf
    most_panels = 4 * len(label) + (_MAX_NEW_PANELS + ar.bits) * (label.max() + 1)
    for halvings in count(1):
        total, size, _ = measured.sum(axis=2)
        errors = (measured[2] / np.where(size > 0, size, 1)[:, None]).max(axis=0)
        if errors.sum() <= tolerance:
            break
        # The worst first: the sums may yet change, once a steep panel is resolved.
        halved = errors > max(tolerance / (2 * len(errors)), errors.max() / 1e6)
        middle, stalled = (low + high) / 2, False
        if halvings % _PATIENCE == 0:
            stalled, milestone = errors.sum() > min(milestone / 16, 1e-3), errors.sum()
        if stalled or len(label) > most_panels or np.any((middle - low < blur[label])[halved]):
            worst = np.argmax(errors)
            raise Unresolved("is singular or too rough", label[worst, 0], middle[worst, 0])
        halves = [
            np.concatenate([left[halved], right[halved]])
            for left, right in ((label, label), (low, middle), (middle, high))
        ]
        measured = np.concatenate([measured[..., ~halved], measure(*halves)], axis=2)
        label, low, high = (
            np.concatenate([old[~halved], new])
            for old, new in zip((label, low, high), halves, strict=True)
        )
    return total, size


def zeros(
    function: Integrand, panels: Panels, blur: Number, ar: Arithmetic
) -> list[tuple[int, Number]]:
    """Where `function` changes sign, as (label, point). They are hints, which save halving."""
    steps = ar.number(np.linspace(0, 1, _SEARCH_POINTS))
    points = panels.low + (panels.high - panels.low) * steps
    values = function(panels.label, points)
    panel, step = np.nonzero((values[:, :-1] < 0) != (values[:, 1:] < 0))
    label, panel, step = panels.label[panel], panel[:, None], step[:, None]
    old, new = points[panel, step], points[panel, step + 1]
    at_old, at_new = values[panel, step], values[panel, step + 1]
    for _ in range(4 * ar.bits.bit_length()):  # the Illinois method
        move = np.where(at_new == 0, at_new, at_new * (old - new) / (at_new - at_old))
        if not np.any(abs(move) > blur[label] / 8):
            break
        value = function(label, new + move)
        crossed = (value < 0) != (at_new < 0)
        old, at_old = np.where(crossed, new, old), np.where(crossed, at_new, at_old / 2)
        new, at_new = new + move, value
    return [pair for pair in zip(label[:, 0], new[:, 0], strict=True) if abs(pair[1]) < math.inf]


@lru_cache(maxsize=32)
def _rules(digits: int, ar: Arithmetic) -> tuple[Number, Number, Number]:
    """The nodes of two rules on [−1, 1], and the weights of each among them."""
    degree = 8 + 3 * digits // 5
    # Just one has a node at 0. Otherwise they would agree on a jump near the middle, and be wrong.
    finer = degree + 3 + 2 * (degree // 32)
    fine, coarse = (_lobatto(n, ar.bits) for n in (finer, degree))
    return (
        ar.number(np.array(fine[0] + coarse[0])),
        ar.number(np.array(fine[1] + [0] * len(coarse[1]))),
        ar.number(np.array([0] * len(fine[1]) + coarse[1])),
    )


def _lobatto(n: int, bits: int) -> tuple[list[Number], list[Number]]:
    """The zeros of (1 − x²) Pₙ′(x), by Newton's method from scipy's, and their weights."""
    nodes, weights = [], []
    with arb_precision(bits + 32):
        for guess in (-1, *scipy.special.roots_jacobi(n - 1, 1, 1)[0], 1):
            x = flint.arb(float(guess))
            for _ in range((bits // 16).bit_length()):
                value = x.legendre_p(n)
                x = (x - (x * value - x.legendre_p(n - 1)) / ((n + 1) * value)).mid()
            nodes.append(midpoint(x))
            weights.append(midpoint(2 / (n * (n + 1) * x.legendre_p(n) ** 2)))
    return nodes, weights
