"""Counting the roots of an analytic function on an interval: step 8 of `docs/completeness.md`.

The function is interpolated at Chebyshev points. A bound on its size around the interval bounds
the error of the interpolant and of its slope. The interval is then cut into cells, on each of
which the function provably keeps its sign or is monotonic.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb, arb_mat, arb_poly, ctx, fmpq, fmpz_poly

_SAMPLES = 16
"""A panel's accuracy is chosen from this many intervals of the hint."""

_SLOPE_PENALTY = 1000
"""The slope of an interpolant of degree n errs by about n² times as much as its value."""

_MARGIN = 3
"""The interpolant is made this many times more accurate than the hint says is needed."""

_ROUNDING = 1e-16
"""A hint of exactly 0 has lost its digits, and is taken for this."""

_RETRIES = (0, 5, 15)
"""How many e-folds more accurate each attempt is."""

_LEAST_DEGREE, _MAX_HALVINGS = 4, 40


class Unresolved(Exception):
    """Near this place, neither the function nor its slope could be told from zero."""


class Panel(NamedTuple):
    """On [start, end] the function is real. Within the ellipse that has those foci and the minor
    semi-axis `height`, it is analytic and at most `size` in modulus."""

    start: float
    end: float
    height: float
    size: arb

    @property
    def half(self) -> arb:
        return (arb(self.end) - self.start) / 2

    @property
    def rho(self) -> arb:
        """Chebyshev coefficient k is at most 2 · size/ρᵏ (Bernstein)."""
        return (self.height / self.half).asinh().exp()

    def at(self, x: arb) -> arb:
        return self.start + (1 + x) * self.half

    def depth(self, hint: Callable[[float], float]) -> float:
        """The e-folds of accuracy that will do, if the function is about as large as `hint`."""
        width = (self.end - self.start) / _SAMPLES
        values = [hint(self.start + i * width) for i in range(_SAMPLES + 1)]
        needed = min(
            max(min(abs(a), abs(b)) * (a * b > 0), abs(a - b) * _SAMPLES / 2 / _SLOPE_PENALTY)
            for a, b in pairwise(values)
        )
        return math.log(_MARGIN / (needed or _ROUNDING))

    def degree(self, depth: float) -> int:
        rho = self.rho
        degree = float(((4 * self.size / (rho - 1)).log() + depth) / rho.log())
        return max(math.ceil(degree), _LEAST_DEGREE)


def panel_signs(function: Callable[[arb, float], arb], panel: Panel, depth: float) -> list[int]:
    """The signs of the cells that keep one, in order. The function is monotonic on all the others.

    `function(x, depth)` is a ball that holds the value, with a radius of about exp(−depth).
    """
    for extra in _RETRIES:
        try:
            return list(_Interpolant(function, panel, depth + extra).signs(arb(0), arb(1), 0))
        except Unresolved as failure:
            place = failure.args[0]
    raise Unresolved(place)


class _Interpolant:
    """A polynomial on [−1, 1], and bounds on how far the function and its slope are from it."""

    def __init__(self, function: Callable[[arb, float], arb], panel: Panel, depth: float) -> None:
        self.panel, n, rho = panel, panel.degree(depth), panel.rho
        points, transform, basis = _chebyshev(n, ctx.prec)
        values = [[function(panel.at(x), depth + math.log(2 * n))] for x in points]
        self.error = 4 * panel.size / (rho**n * (rho - 1))
        # Σ k²/ρᵏ over k > n falls at least as fast as its first two terms do.
        remaining = 1 - (arb(n + 2) / (n + 1)) ** 2 / rho
        self.slope_error = 4 * panel.size * (n + 1) ** 2 / (rho ** (n + 1) * remaining)
        if not remaining > 0:
            raise Unresolved(panel.start)
        self.polynomial = arb_poly([])
        for k, coefficient in enumerate((transform * arb_mat(values)).entries()):
            self.polynomial += basis[k] * coefficient.mid()
            self.error += coefficient.rad()
            self.slope_error += k * k * coefficient.rad()

    def signs(self, centre: arb, radius: arb, halvings: int) -> Iterator[int]:
        """Those of the cell centre ± radius, halved until each part is decided."""
        local = self.polynomial(arb_poly([centre, radius]))
        value, slope = _range(local), _range(local.derivative()) / radius
        if value.abs_lower() > self.error:
            yield 1 if value > 0 else -1
        elif not slope.abs_lower() > self.slope_error:
            hopeful = abs(local[0]) > self.error or abs(local[1]) / radius > self.slope_error
            if not hopeful or halvings == _MAX_HALVINGS:
                raise Unresolved(float(self.panel.at(centre)))
            for side in (-1, 1):
                yield from self.signs(centre + side * radius / 2, radius / 2, halvings + 1)


def _range(polynomial: arb_poly) -> arb:
    """A ball that holds its values on [−1, 1]."""
    return polynomial[0] + arb(0, sum(map(abs, polynomial.coeffs()[1:]), arb(0)).upper())


@lru_cache(maxsize=128)
def _chebyshev(n: int, precision: int) -> tuple[list[arb], arb_mat, list[arb_poly]]:
    """The points cos(jπ/n), the map from values there to coefficients, and the T_k."""
    cosines = [arb.cos_pi_fmpq(fmpq(j, n)) for j in range(2 * n)]
    halves = [0.5, *[1] * (n - 1), 0.5]
    rows = [
        [cosines[j * k % (2 * n)] * (2 * outer * inner) for j, inner in enumerate(halves)]
        for k, outer in enumerate(halves)
    ]
    basis = [arb_poly(fmpz_poly.chebyshev_t(k)) for k in range(n + 1)]
    return cosines[: n + 1], arb_mat(rows) / n, basis
