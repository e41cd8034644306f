"""The drift of one pair at every overlap, as a piecewise Chebyshev series in s = ln(1 − R²).

The series gives the rate −ds/dα = drift/(1 − R²) to the accuracy of float64. All its extrema
are known, so no pair of roots can hide between grid points; and it makes the ODE cheap to solve.
"""

import math
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import mpmath
import numpy as np
from numpy.polynomial import Polynomial, chebyshev, polynomial

from numeric.arithmetic import FLOAT
from numeric.floats import Floats, numpy_defaults
from numeric.lattice.float_averages import LIMIT_VARIANCE, float_averages
from numeric.lattice.perfect_overlap import leak
from numeric.lattice.product import Product
from numeric.lattice.zero_overlap import initial_drift
from symbolic.inputs.errors import AccuracyError

_POINTS = chebyshev.chebpts1(24)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_POINTS, _POINTS.size - 1)).T
_TOLERANCE = 1e-11
_WIDEST_PANEL = 1.5
_MAX_SPLITS = 8

_STANDSTILL = 35
"""A rate of exp(−35) moves ln v by less than 10⁻⁶ within the largest α."""

_CLEARANCE = 0.008
"""At a resonance with v·m below this, the steps of Υ lie 11 widths from the bumps of the density.
They do not show in float64, and the drift is v."""

_DEEPEST = 600
"""Roots are sought where the drift is up to this many e-folds below 1, within float64's range."""

_SLIGHT_LEAK = 1e-6
"""At a resonance, a leak D with D·m below this puts the root at v = D to any number of digits: the
steps of Υ add only exp(−1/(2 D m))."""

_SETTLED = 0.01
"""No lowest v is taken above this for a teacher beyond the paper, whose mismatch may be large."""

_FAINT = 1e8
"""A rate at R = 0 below this many times its panel's error is taken from the closed form."""

_TAYLOR_REACH = 1 / 8
"""Of the last panel. This near its end, a series of 24 terms loses no digits as a Taylor series."""


class Panel(NamedTuple):
    start: float
    end: float
    coefficients: list[float]
    error: float
    """A generous bound, for telling signs."""
    accuracy: float = 0.0
    """The likely size of the error."""

    def __call__(self, s: float) -> float:
        # Clenshaw's recurrence, since chebval takes ten times as long on one number.
        x = (2 * s - self.start - self.end) / (self.end - self.start)
        current = previous = 0.0
        for coefficient in reversed(self.coefficients):
            current, previous = coefficient + 2 * x * current - previous, current
        return current - x * previous

    def taylor(self) -> list[float]:
        """The coefficients of its powers of s."""
        series = chebyshev.Chebyshev(self.coefficients, domain=[self.start, self.end])
        return list(map(float, series.convert(kind=Polynomial).coef))

    def extrema(self) -> list[float]:
        roots = chebyshev.chebroots(chebyshev.chebder(self.coefficients))
        inside = np.sort(roots.real[(abs(roots.imag) < 1e-6) & (abs(roots.real) < 1)])
        return [self.start + float(x + 1) * (self.end - self.start) / 2 for x in inside]


class Root(NamedTuple):
    """A simple root at v = `variance`: the only one between `lower` and `upper`."""

    lower: float
    variance: float
    upper: float
    slope: float
    """Of the drift against v."""
    error: float
    """Of `variance`, relative to it."""


class Profile:
    """If the rate at R = 0 is lost in the last panel's rounding, it is given as `initial`."""

    def __init__(
        self, panels: list[Panel], log_leak: float = -math.inf, initial: float | None = None
    ) -> None:
        self.panels, self.log_leak = sorted(panels), log_leak
        self._starts = [panel.start for panel in self.panels]
        self.floor = self._starts[0]
        self._taylor = [] if initial is None else [initial, *self.panels[-1].taylor()[1:]]

    def rate(self, s: float, nudge: float = 0.0) -> float:
        """−ds/dα, plus `nudge` times its accuracy. Below the panels only the leak's D/v changes."""
        inside = min(max(s, self.floor), 0.0)
        panel = self._panel(inside)
        if self._taylor and inside > _TAYLOR_REACH * self._starts[-1]:
            # Exact at s = 0. By Markov's inequality, the error's slope is at most 2n² times it.
            share = min(2 * _POINTS.size**2 * inside / panel.start, 1)
            return float(polynomial.polyval(inside, self._taylor)) + nudge * panel.accuracy * share
        rate = panel(inside) + nudge * panel.accuracy
        if s < inside:  # capped, since the solver's trial steps overshoot
            rate -= math.exp(min(self.log_leak - s, _STANDSTILL)) - math.exp(self.log_leak - inside)
        return rate

    @property
    def escapes(self) -> bool:
        """Whether the overlap grows from R = 0. With much noise it may not."""
        return (self.rate(0) or self.rate(-_CLEARANCE)) > 0

    def _panel(self, s: float) -> Panel:
        return self.panels[bisect_right(self._starts, s) - 1]

    @numpy_defaults
    def roots(self) -> list[Root]:
        """Every root, in order of rising overlap. The rate is monotonic between test points."""
        points = [self._starts[0]]
        for panel in self.panels:
            if abs(panel.coefficients[0]) < sum(map(abs, panel.coefficients[1:])) + panel.error:
                extrema = panel.extrema()
                if any(abs(panel(s)) < panel.error for s in extrema):
                    raise AccuracyError("the drift comes too close to touching zero to find roots")
                points += extrema
            if abs(panel(panel.end)) > panel.error or not panel.end:
                points.append(panel.end)
        brackets = [(a, b) for a, b in pairwise(points) if self.rate(a) * self.rate(b) < 0]
        return [self._root(*bracket) for bracket in reversed(brackets)]

    def _root(self, start: float, end: float) -> Root:
        low, high, rising = start, end, self.rate(end) > 0
        while high - low > 1e-14 * (1 - low):
            middle = (low + high) / 2
            low, high = (low, middle) if (self.rate(middle) > 0) == rising else (middle, high)
        above = min(low + 1e-5, 0)
        slope = (self.rate(above) - self.rate(above - 2e-5)) / 2e-5
        error = self._panel(low).error / abs(slope) + high - low
        return Root(math.exp(start), math.exp(low), math.exp(end), slope, error)


@lru_cache(maxsize=256)
@numpy_defaults
def drift_profile(product: Product, lowest: float = 1.0) -> Profile:
    """The profile down to where the drift's sign has settled, and at least to v = `lowest`."""
    log_leak = _log_leak(product)
    floor = math.log(min(_lowest_variance(product, log_leak), lowest))
    edges = np.linspace(floor, 0, math.ceil(-floor / _WIDEST_PANEL) + 1)
    starts, ends = edges[:-1], edges[1:]
    panels: list[Panel] = []
    for _ in range(_MAX_SPLITS):
        coefficients, allowed, rounding = _fit(product, starts, ends)
        tail = abs(coefficients[:, -3:]).max(axis=1)
        good, accuracy = tail <= allowed, np.maximum(tail, rounding)
        columns = (x[good].tolist() for x in (starts, ends, coefficients, 10 * allowed, accuracy))
        panels += map(Panel, *columns, strict=True)
        if good.all():
            faint = abs((last := max(panels))(0)) < _FAINT * last.error
            return Profile(panels, log_leak, initial_drift(product) if faint else None)
        middles = (starts + ends)[~good] / 2
        starts, ends = np.append(starts[~good], middles), np.append(middles, ends[~good])
    raise AccuracyError(f"the drift could not be resolved near 1 − R² = {math.exp(starts[0]):.3g}")


def _fit(product: Product, starts: Floats, ends: Floats) -> tuple[Floats, Floats, Floats]:
    """Each panel's Chebyshev coefficients, the size at which they may end, and their rounding."""
    variance = np.exp(starts[:, None] + (ends - starts)[:, None] * (_POINTS + 1) / 2)
    rate, size = (
        part.reshape(variance.shape) / variance
        for part in float_averages(product, variance.ravel())
    )
    # A diluted student's Υ can be far smaller than the terms of (5), whose rounding remains.
    rounding = 1e-14 * size.max(axis=1) + (0 if product.first.spherical else 2e-16)
    return (
        rate @ _TO_COEFFICIENTS,
        np.maximum(_TOLERANCE * abs(rate).min(axis=1), rounding),
        rounding,
    )


def _log_leak(product: Product) -> float:
    """ln D, for a pair that only wrong labels keep from R = 1."""
    if not product.leaks:
        return -math.inf
    mantissa, exponent = mpmath.frexp(leak(product, FLOAT.bits))
    return math.log(mantissa) + int(exponent) * math.log(2)


def _lowest_variance(product: Product, log_leak: float) -> float:
    """A v below which `Profile.rate` needs no panels, and no root lies but the leak's."""
    teacher, student = product.teacher, product.first
    m = student.squared_norm
    if student.spherical and not teacher.spherical:
        # The rate is about exp(−1/(4 v m_B)), less what ties and wrong labels take.
        depth = _STANDSTILL - log_leak if -log_leak < _DEEPEST else _STANDSTILL
        return 1 / (4 * depth * teacher.squared_norm)
    if student.spherical and product.vanishes_at_one:
        return 1e-20  # the rate is √v or less, so no curve gets this far
    if product.vanishes_at_one or -math.inf < log_leak < math.log(_SLIGHT_LEAK / m):
        return _CLEARANCE / m
    if teacher.spherical and not student.spherical:
        return 0.1 / m  # Υ is a sawtooth of mean square 1/(3m), which outweighs this v
    # The drift is at most v less the mean square mismatch of (9), which has settled to its limit.
    limit = float_averages(product, np.array([LIMIT_VARIANCE])).value
    return min(-float(limit[0]) / 8, 1 if teacher.in_the_paper else _SETTLED)
