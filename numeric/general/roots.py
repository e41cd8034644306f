"""Where learning stops under a rule F = √Q f(φ, R), to any number of digits.

The drift is sampled along y = artanh R, on a grid that `features.in_state` has refined around the
rule's features. A root is where it stops being positive, whether it crosses zero or jumps.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import sympy
from gmpy2 import mpq
from scipy.optimize import brentq, minimize_scalar

from numeric.arithmetic import Number, array_arithmetic
from numeric.floats import Floats
from numeric.general.averages import expected_seconds
from numeric.general.evaluation import evaluator
from numeric.general.features.in_state import SLIVER, scan_path, state_features
from numeric.general.flow import Flow, flow, overlap_at
from numeric.general.quadrature import Unresolved
from numeric.general.work import Work, counted
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, bits_for
from numeric.rules import PHI, R, Rule, V
from numeric.secant import refined
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher

_LEAST_OVERLAPS = 1e-9, 1e-30, 1e-90
"""The scan begins at the first of these at which the rule raises the overlap."""

_LATER_ROOTS_END = 7.5
"""Roots after the first are sought only up to this y, where 1 − R² = 1e-6."""

_GRID = np.linspace(0.1, _LATER_ROOTS_END, 75)
_DEEP_GRID = np.array([*np.linspace(_LATER_ROOTS_END, 9.5, 21), *range(10, 20), *range(20, 117, 4)])
"""On to 1 − R² = 1e-100. Far out only powers of 1 − R² compete, so the steps can be long."""

_STANDSTILL = 1e-100
"""Past the rule's features, the scan ends at a drift this small: no α takes a curve any further."""

_NOISE = 1e-7
"""A drift this small, relative to its terms nearby, has no sign that float64 can be sure of."""

_SHALLOW_DIP = 10
"""A minimum of the samples cannot hide a root if it is this many times its depth above zero."""

_NEARBY = 1e-4
"""The slope at a root is measured over this fraction of the grid's step."""

_AVERAGES_PER_ROOT = 6
"""The secant's steps and the final check together cost about this many at full precision."""

type Bracket = tuple[float, float]


def rule_root_variances(teacher: Teacher, rule: Rule, digits: int) -> list[Exact]:
    """1 − R² at the first root of the drift, and at any later ones."""
    if not rule.scale_free:
        raise InputError(
            f"student {rule} has no fixed point that is independent of Q, since F is not √Q times "
            "a function of φ and R; ask for its curve instead"
        )
    with counted(f"the fixed point of the rule {rule}") as work:
        search = _Search(teacher, rule, work)
        brackets = search.brackets()
        seconds = expected_seconds(teacher, rule, digits + 20)
        refuse_if_slow(_AVERAGES_PER_ROOT * len(brackets) * seconds)
        return [1 - search.overlap_within(bracket, digits) ** 2 for bracket in brackets]


@dataclass(frozen=True)
class _Search:
    teacher: Teacher
    rule: Rule
    work: Work

    def flow(self, y: Number, **digits: int) -> Flow:
        self.work.place = _place(y)
        return flow(self.teacher, self.rule, y, **digits)

    def brackets(self) -> list[Bracket]:
        """Pairs of y between which the drift stops being positive, or starts to."""
        samples: dict[float, Flow] = {}
        found = False
        for y, featureless in self._grid():
            samples[y] = here = self.flow(y)
            found = found or here.rate <= 0
            if (found and y >= _LATER_ROOTS_END) or (featureless and 0 < here.size < _STANDSTILL):
                break
        samples |= self._dips(samples)
        return [
            (low, high)
            for low, high in pairwise(sorted(samples))
            if (samples[low].rate > 0) != (samples[high].rate > 0)
        ]

    def _grid(self) -> Iterator[tuple[float, bool]]:
        """Each y to sample, and whether the rule has no feature in view beyond it."""
        scale = state_features(self.rule.relative_step).watch.least_scale()
        least = next((y for y in scale * np.array(_LEAST_OVERLAPS) if self.flow(y).rate > 0), None)
        if least is None:
            raise AccuracyError(f"the rule {self.rule} does not raise the overlap from R = 0")
        decades = np.geomspace(least, _GRID[0], round(math.log10(_GRID[0] / least)) + 1)
        for plain in np.union1d(decades, _GRID), _DEEP_GRID:
            grid = self._refined(plain)
            last_feature = max(np.setdiff1d(grid, plain), default=0)
            yield from ((y, y > last_feature) for y in grid.tolist())

    def _refined(self, grid: Floats) -> Floats:
        """`grid`, with points on both sides of each break, and enough for each smooth feature."""
        features = state_features(self.rule.relative_step)
        try:
            edges, unresolved = features.watch.smooth.cut(scan_path, grid)
            _, breaks = features.watch.switches.cut(scan_path, grid)
        except Unresolved as failure:
            raise InputError(
                f"the rule {self.rule} {failure.problem} near {_place(failure.point)} to be "
                "searched for roots; make it smoother"
            ) from None
        crowded = [low for low, high in breaks if len(self._walls((low, high))) > 1]
        for y in [*crowded, *features.watch.too_narrow(scan_path, unresolved)]:
            raise AccuracyError(
                f"the rule {self.rule} has a feature near {_place(y)} that is narrower than "
                "float64 can resolve; widen it"
            )
        # A switch may be exactly 0 at the end of a sliver, where the rule has neither side's value.
        sides = breaks * [1 - SLIVER, 1 + SLIVER]
        between = (breaks[:-1, 1] + breaks[1:, 0]) / 2
        on_break = (sides[:, :1] < edges) & (edges < sides[:, 1:])
        return np.unique([*edges[~on_break.any(axis=0)], *sides.flat, *between])

    def _walls(self, bracket: Bracket) -> list[sympy.Expr]:
        return state_features(self.rule.relative_step).walls_between(
            *scan_path(np.array(bracket)).T
        )

    def _dips(self, samples: dict[float, Flow]) -> dict[float, Flow]:
        """The extrema that point towards zero, where two roots could hide between samples."""
        dips, points = {}, list(samples)
        for around in zip(points, points[1:], points[2:], strict=False):
            sign = 1 if samples[around[1]].rate > 0 else -1
            scale = sign * max(samples[y].size for y in around)
            if not scale:
                continue
            before, here, after = (float(samples[y].rate / scale) for y in around)
            depth = max(before, after) - here
            if not 0 < here <= min(before, after) or here >= _SHALLOW_DIP * depth:
                continue
            y = self._lowest(around[0], around[2], scale)
            dips[y] = self.flow(y)
        return dips

    def _lowest(self, low: float, high: float, scale: Number) -> float:
        """Where the drift, divided by `scale`, is least."""
        dip = minimize_scalar(
            lambda share: float(self.flow(low + share * (high - low)).rate / scale),
            bounds=(0, 1),
            options={"xatol": _NOISE / 10},
        )
        y = low + float(dip.x) * (high - low)
        if abs(dip.fun) < _NOISE:
            raise AccuracyError(
                f"the drift of the rule {self.rule} comes too close to zero near {_place(y)} "
                "to tell whether learning stops there"
            )
        return y

    def overlap_within(self, bracket: Bracket, digits: int) -> Exact:
        """R at the root. It is accepted only if the drift is positive on just one side of it."""
        digits += 4 + math.ceil(bracket[1])  # the disagreement, near exp(−1/2v), magnifies errors
        bits = bits_for(digits)

        def rate(y: Number, bits: int = bits, _final: bool = True) -> Number:
            return self.flow(y, digits=math.ceil(bits * math.log10(2)) + 6).rate

        def candidates() -> Iterator[Exact | None]:
            """The quickest ways first. The last always works."""
            for wall in self._walls(bracket):
                yield _bisected(partial(_is_above, wall, bits), bracket, bits)
            yield self._by_secant(rate, bracket, bits)
            yield _bisected(lambda y: rate(y) > 0, bracket, bits)

        for y in filter(None, candidates()):
            if (rate(y - y / 10**digits) > 0) != (rate(y + y / 10**digits) > 0):
                return overlap_at(y, digits)
        raise AccuracyError(
            f"the fixed point of the rule {self.rule} near {_place(bracket[0])} did not converge"
        )

    def _by_secant(self, rate: Callable[..., Number], bracket: Bracket, bits: int) -> Exact | None:
        low, high = bracket
        scale = self.flow(low).size + self.flow(high).size

        def scaled(y: float) -> float:
            return float(self.flow(y).rate / scale)

        estimate, step = brentq(scaled, low, high, xtol=SLIVER * low), _NEARBY * (high - low)
        slope = (scaled(estimate + step) - scaled(estimate - step)) / (2 * step)
        if not slope:
            return None
        return refined(lambda *point: rate(*point) / scale, estimate, slope, bracket, bits)


def _bisected(holds: Callable[[Exact], bool], bracket: Bracket, bits: int) -> Exact:
    """Where `holds` changes, to `bits` bits."""
    low, high = map(mpq, bracket)
    at_low = holds(low)
    while high - low > high / 2**bits:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) == at_low else (low, middle)
    return low


def _is_above(wall: sympy.Expr, bits: int, y: Exact) -> bool:
    with array_arithmetic(2 * bits + 3 * int(y)) as ar:
        y = ar.number(y)
        return bool(evaluator(wall, ar)({R: ar.tanh(y), V: 1 / ar.cosh(y) ** 2, PHI: y}) > 0)


def _place(y: Number) -> str:
    y = float(y)
    return (
        f"R = {math.tanh(y):.9g}" if y < _LATER_ROOTS_END else f"1 − R² = {math.cosh(y) ** -2:.6g}"
    )
