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
"""For each term, besides one for each bit, which is what closing in on a singularity takes."""

_PATIENCE, _LEAST_GAIN, _LARGEST_ERROR = 40, 16, 1e-3
"""In so many rounds of halving the error must fall by this factor, and below this size. Otherwise
the integral is taken to diverge."""

_WORST_FIRST = 1e6
"""A panel waits while another's error is this much larger: resolving that may change the sums."""

_END_MARGIN = 4096
"""No point is moved further than this fraction of a half panel to keep it off the end."""

_SEARCH_POINTS = 9
"""Samples in a panel, which give the search for a zero a close bracket to start from."""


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

    @classmethod
    def joined(cls, *groups: Panels) -> Panels:
        return cls(*map(np.concatenate, zip(*groups, strict=True)))

    def only(self, chosen: NDArray[np.bool_]) -> Panels:
        return Panels(*(column[chosen] for column in self))

    def cut(self, parts: int) -> Panels:
        """Each into so many equal ones."""
        inner = self.low + (self.high - self.low) * np.arange(1, parts) / parts
        columns = (
            self.label.repeat(parts),
            np.hstack([self.low, inner]),
            np.hstack([inner, self.high]),
        )
        return Panels(*(column.reshape(-1, 1) for column in columns))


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
        margin = np.minimum(blur[label], half / _END_MARGIN)
        points = np.clip(low + half * (1 + nodes), low + margin, high - margin)
        values = integrand(label, points) * half
        parts, sizes = values @ fine, abs(values) @ fine
        if not np.all(sizes < math.inf):
            _, panel, node = np.argwhere(~(abs(values) < math.inf))[0]
            raise Unresolved("is not a finite real number", label[panel, 0], points[panel, node])
        return np.array([parts, sizes, abs(parts - values @ coarse)])

    measured, error_before = measure(*panels), math.inf
    most_panels = 4 * len(panels.label) + (_MAX_NEW_PANELS + ar.bits) * (panels.label.max() + 1)
    for halvings in count(1):
        total, size, _ = measured.sum(axis=2)
        errors = (measured[2] / np.where(size > 0, size, 1)[:, None]).max(axis=0)
        if errors.sum() <= tolerance:
            break
        halved = errors > max(tolerance / (2 * len(errors)), errors.max() / _WORST_FIRST)
        label, low, high = panels
        stalled = False
        if halvings % _PATIENCE == 0:
            stalled = errors.sum() > min(error_before / _LEAST_GAIN, _LARGEST_ERROR)
            error_before = errors.sum()
        if stalled or len(label) > most_panels or np.any((high - low < 2 * blur[label])[halved]):
            worst = np.argmax(errors)
            raise Unresolved(
                "is singular or too rough", label[worst, 0], (low + high)[worst, 0] / 2
            )
        halves = panels.only(halved).cut(2)
        measured = np.concatenate([measured[..., ~halved], measure(*halves)], axis=2)
        panels = Panels.joined(panels.only(~halved), halves)
    return total, size


def zeros(
    function: Integrand, panels: Panels, blur: Number, ar: Arithmetic
) -> list[tuple[int, Number]]:
    """A zero, as (label, point), in each panel over which `function` changes sign."""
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
    degree = 8 + 3 * digits // 5  # about what a Gaussian needs on a panel two deviations wide
    # The degrees differ by an odd number, so that only one rule has a node at 0. Otherwise both
    # would make the same error at a jump near the middle, and their difference would not show it.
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
