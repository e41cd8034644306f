"""Panels for a quadrature over φ that hide none of a rule's features. See `gauges`."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from numpy.typing import NDArray

from numeric.arithmetic import Arithmetic, Number
from numeric.general.evaluation import Values, evaluator
from numeric.general.features.gauges import (
    Gauge,
    Kind,
    Mask,
    cut_until_calm,
    gauges,
    readings,
    slope,
)
from numeric.general.features.intervals import bounds, exactly
from numeric.general.quadrature import Panels, Unresolved, zeros
from numeric.rules import PHI

_REACH = 6.0
"""How far a gauge may move across a panel. A Gaussian bump then covers a fifteenth of the panel or
more, and the quadrature puts at least 20 points there."""

_ROUNDING_BITS = 5
"""The last bits of φ, which the few operations that lead to it may have rounded."""

_CLOSE, _WEIGHTLESS = 1e6, 1e-10
"""Between breaks that are fewer roundings apart, ∫f² dφ has under six digits. That is harmless
only if what rounding hides of it is below the second number."""

TOO_NARROW = "has a feature too narrow to resolve"

type Breaks = list[tuple[int, Number]]
"""Points x, each with the label of its panel."""


class Line(NamedTuple):
    """φ = centres[label] + spread · x, while a rule's other symbols have the values `given`."""

    given: Values
    centres: Number
    spread: Number
    blur: Number
    """For each label, how far rounding may move x. See `rounding`."""
    ar: Arithmetic

    def phi(self, label: NDArray[np.intp] | int, x: Number) -> Number:
        return self.centres[label] + self.spread * x

    def values(self, expression: sympy.Expr) -> Callable[[Number, Number], Number]:
        evaluate = evaluator(expression, self.ar)
        return lambda label, x: evaluate({**self.given, PHI: self.phi(label, x)})

    def box(self, panels: Panels) -> Values:
        ends = self.phi(panels.label, np.array([panels.low, panels.high]))
        return {key: exactly(x) for key, x in self.given.items()} | {PHI: ends.swapaxes(1, 2)}

    def blur_of(self, panels: Panels) -> Number:
        return np.maximum(self.blur[panels.label], rounding(abs(panels.low), self.ar))

    def too_short(self, panels: Panels) -> Mask:
        return np.asarray(panels.high - panels.low < 4 * self.blur_of(panels))[:, 0]


def rounding(magnitude: Number, ar: Arithmetic) -> Number:
    """The error to expect in a number that was computed from terms of this magnitude."""
    return magnitude * ar.number(2) ** (_ROUNDING_BITS - ar.bits)


def edges_in_phi(
    expression: sympy.Expr, given: Values, low: Number, high: Number, ar: Arithmetic
) -> Number:
    """Values of φ from `low` to `high`, between which `expression` is smooth and nothing is narrow.

    `given` holds the values of its other symbols. Call it within `array_arithmetic`.
    """
    blur = np.array([rounding(high - low, ar) / 2**_ROUNDING_BITS])
    line = Line(given, ar.number(np.zeros(1)), 1, blur, ar)
    panels, breaks = calm_panels(expression, line, [[low, high]])
    places = np.sort([x for _, x in breaks])
    close = np.diff(places) < _CLOSE * rounding(high - low, ar)
    if close.any():
        hidden, largest = largest_near(expression, line, [(0, x) for x in places[1:][close]])
        if (weights := largest**2 * (hidden.high - hidden.low)).max() > _WEIGHTLESS:
            raise Unresolved(TOO_NARROW, 0, hidden.low.flat[weights.argmax()])
    return np.unique([panels.low, panels.high])


def blurred(expression: sympy.Expr, line: Line) -> Line:
    """`line`, with more blur if the place of a break is a small difference of large terms."""
    sizes = [line.values(size)(0, 0) for size in _sizes_of_terms(expression)]
    largest = max((size for size in sizes if size < math.inf), default=0)
    extra = rounding(largest / line.spread, line.ar) / 2 ** (_ROUNDING_BITS - 2)
    return line._replace(blur=np.maximum(line.blur, extra))


@lru_cache(maxsize=256)
def _sizes_of_terms(expression: sympy.Expr) -> list[sympy.Expr]:
    sums = (sympy.expand_mul(position) for position in _sorted_gauges(expression)[0])
    return [
        sympy.Add(*(sympy.Abs(x, evaluate=False) for x in total.args))
        for total in sums
        if total.is_Add
    ]


def calm_panels(
    expression: sympy.Expr, line: Line, edges: list[list[Number]]
) -> tuple[Panels, Breaks]:
    """The panels between each label's `edges`, cut at the breaks and until calm; and the breaks."""
    straight, curved, smooth = _sorted_gauges(expression)
    breaks: Breaks = []
    for position in straight:
        x = (line.values(position)(0, 0) - line.centres[: len(edges)]) / line.spread
        breaks += [(k, x[k]) for k, row in enumerate(edges) if min(row) <= x[k] <= max(row)]

    def panels() -> Panels:
        rows = [list(row) for row in edges]
        for label, x in breaks:
            rows[label].append(x)
        return Panels.between(rows)

    for switch in curved:  # inner ones first, so that each is smooth on the panels that it meets
        breaks += _zeros_of(switch, line, panels())
    if not smooth:
        return panels(), breaks

    def restless(pieces: Panels) -> Mask:
        ranges = readings(smooth, line.box(_inside(pieces, line)), line.ar)
        return np.any([(high - low)[0] > _REACH for low, high in ranges], axis=0)

    calm, slivers = cut_until_calm(panels(), restless, line.too_short, searching=False)
    return Panels.joined(calm, slivers), breaks + _ends(slivers)


def largest_near(expression: sympy.Expr, line: Line, breaks: Breaks) -> tuple[Panels, Number]:
    """The stretch around each break that rounding hides, and a bound on |`expression`| there.

    It is 0 where there is none: the quadrature itself sees a singularity, or that it is removable.
    """
    label, x = (np.array(column)[:, None] for column in zip(*breaks, strict=True))
    blur = line.blur_of(Panels(label, x, x))
    hidden = Panels(label, x - blur, x + blur)
    largest = abs(bounds(expression, line.ar)(line.box(hidden))).max(axis=0).T
    return hidden, np.where(largest < math.inf, largest, 0)


@lru_cache(maxsize=256)
def _sorted_gauges(
    expression: sympy.Expr,
) -> tuple[tuple[sympy.Expr, ...], tuple[Gauge, ...], tuple[Gauge, ...]]:
    """The zeros of the switches that are linear in φ, the other switches, and the other gauges."""
    in_phi = [gauge for gauge in gauges(expression) if gauge.expression.has(PHI)]
    switches = {gauge: zero_of(gauge.expression) for gauge in in_phi if gauge.kind is Kind.SWITCH}
    return (
        tuple(dict.fromkeys(zero for zero in switches.values() if zero is not None)),
        tuple(gauge for gauge, zero in switches.items() if zero is None),
        tuple(gauge for gauge in in_phi if gauge not in switches),
    )


def zero_of(expression: sympy.Expr) -> sympy.Expr | None:
    """The φ at which it vanishes, if it is linear in φ."""
    if not expression.is_polynomial(PHI):
        return None
    rise = slope(expression)
    return None if rise.has(PHI) or rise == 0 else -expression.subs(PHI, 0) / rise


def _zeros_of(switch: Gauge, line: Line, panels: Panels) -> Breaks:
    """Cut until the switch keeps its sign or is monotonic. No two zeros then share a piece."""
    pair = switch, Gauge(Kind.SWITCH, slope(switch.expression))

    def restless(pieces: Panels) -> Mask:
        sign, rise = readings(pair, line.box(_inside(pieces, line)), line.ar)
        return np.ravel((sign[0] < sign[1]) & (rise[0] < 0) & (rise[1] > 0))

    calm, slivers = cut_until_calm(panels, restless, line.too_short, searching=True)
    return zeros(line.values(switch.expression), calm, line.blur, line.ar) + _ends(slivers)


def _inside(pieces: Panels, line: Line) -> Panels:
    """Without the ends, which rounding may have put beyond a break."""
    margin = np.minimum(line.blur_of(pieces), (pieces.high - pieces.low) / 4)
    return Panels(pieces.label, pieces.low + margin, pieces.high - margin)


def _ends(slivers: Panels) -> Breaks:
    label, low, high = (column[:, 0] for column in slivers)
    return [*zip(label, low, strict=True), *zip(label, high, strict=True)]
