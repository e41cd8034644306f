"""Where a rule has features in R, Q and α, along a scan or a learning curve. See `gauges`.

The drift is an average over φ, so a gauge that involves φ too makes a feature of the drift in one
of three ways, and each is watched:

- Its feature in φ moves quickly. The *centres* of the features are gauges themselves.
- It runs into another feature. The rule along each centre has gauges that are free of φ.
- It appears or vanishes on the spot. Its range over each of a few fixed cells of φ must stay put.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from numpy.typing import ArrayLike

from numeric.arithmetic import FLOAT, Arithmetic, Number, array_arithmetic
from numeric.floats import Floats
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
from numeric.general.features.in_phi import zero_of
from numeric.general.features.intervals import absolute, spanning
from numeric.general.quadrature import Panels
from numeric.rules import ALPHA, PHI, Q, R, V

_REACH = 1.5
"""How far a gauge may move between two samples. A Gaussian bump is then sampled above a tenth of
its height, and a sine four times a period."""

_CELLS = np.array([-40, -4, -1.9, -0.9, 0.1, 1.1, 2.1, 4, 40])
"""Edges in φ, a standard deviation apart where examples are common, and off the round numbers."""

SLIVER = 2.0**-46
"""The least relative change that is resolved: 64 roundings of float64."""

_FLOAT_UNTIL = 9.0
"""Beyond this artanh R, where 1 − R = 3e-8, float64 has fewer than half the digits of 1 − R."""

_SCALES = 1e-60, 1e-3, 20
"""Where a feature near R = 0 or α = 0 is looked for, in steps of a thousand."""

type Path = Callable[[Floats], Floats]
"""From values of a parameter, the rows artanh R, ln Q and ln α: a *state* in each column."""


class Watch(NamedTuple):
    """Gauges to be read along a path."""

    gauges: tuple[Gauge, ...]

    def restless(self, before: Floats, after: Floats) -> Mask:
        """For each column, whether the rule may do something unseen between the two states."""
        result = np.zeros(before.shape[1], bool)
        if not self.gauges:
            return result
        with array_arithmetic(_bits_for(before, after)) as ar:
            ends = [_symbols_at(state[:, None], ar) for state in (before, after)]
            box = {symbol: spanning(ends[0][symbol], ends[1][symbol]) for symbol in ends[0]}
            box[V] = 1 / ar.cosh(absolute(ar.number(spanning(before[:1], after[:1])))[::-1]) ** 2
            plain, mixed = _by_phi(self.gauges)
            for low, high in readings(plain, box, ar) if plain else ():
                result |= (high - low > _REACH)[0]
            if mixed:
                cells = {PHI: ar.number(np.array([_CELLS[:-1], _CELLS[1:]]))[..., None]}
                thrice = {s: np.dstack([box[s], *([end[s]] * 2 for end in ends)]) for s in box}
                for reading in readings(mixed, thrice | cells, ar):
                    between, *at_ends = np.split(reading, 3, axis=2)
                    result |= (abs(between - at_ends) > _REACH).any(axis=(0, 1, 2))
        return result

    def where(self, keep: Callable[[Gauge], bool]) -> Watch:
        return Watch(tuple(filter(keep, self.gauges)))

    @property
    def switches(self) -> Watch:
        return self.where(lambda gauge: gauge.kind is Kind.SWITCH)

    @property
    def smooth(self) -> Watch:
        return self.where(lambda gauge: gauge.kind is not Kind.SWITCH)

    def too_narrow(self, path: Path, slivers: Floats) -> Floats:
        """The starts of those `slivers` of the smooth gauges that hold a feature.

        The others only lie beside a zero of a base, which is a break.
        """
        solid = self.smooth.where(
            lambda gauge: gauge.kind is not Kind.BASE or bool(gauge.expression.is_nonzero)
        )
        return slivers[solid.restless(*map(path, slivers.T)), 0] if len(slivers) else np.empty(0)

    def cut(self, path: Path, points: Floats) -> tuple[Floats, Floats]:
        """`points` with more among them, so that each gap is calm or a sliver; and the slivers.

        The slivers are rows (low, high), in order. Adjacent ones are joined.
        """

        def states(pieces: Panels) -> list[Floats]:
            return np.hsplit(path(np.append(pieces.low, pieces.high)), 2)

        def too_short(pieces: Panels) -> Mask:
            before, after = states(pieces)
            still = (abs(after - before) <= SLIVER * magnitudes(before)).all(axis=0)
            return np.asarray(still | (pieces.high - pieces.low <= SLIVER * abs(pieces.high))[:, 0])

        calm, slivers = cut_until_calm(
            Panels.between([points]),
            lambda pieces: self.restless(*states(pieces)),
            too_short,
            searching=not self.smooth.gauges,
        )
        lows, highs = (
            np.setdiff1d(slivers.low, slivers.high),
            np.setdiff1d(slivers.high, slivers.low),
        )
        return np.unique([calm.low, calm.high]), np.column_stack([lows, highs])

    def least_scale(self) -> float:
        """About the least R or α below 1 at which a gauge moves, or 1.

        One that moves all the way down is a power law, which has no scale.
        """
        decades = np.geomspace(*_SCALES)
        states = np.array([decades, 0 * decades, np.log(decades)])
        least = 1.0
        for gauge in self.gauges if self.restless(states[:, :1], states[:, -1:]).any() else ():
            restless = Watch((gauge,)).restless(states[:, :-1], states[:, 1:])
            if restless.any() and not restless[0]:
                least = min(least, decades[restless.argmax()])
        return least


class StateFeatures:
    """The gauges of an amplitude that depend on the student's state."""

    def __init__(self, expression: sympy.Expr) -> None:
        own = gauges(expression)
        found = [_without_phi(gauge) for gauge in own]
        if any(gauge.expression.has(PHI) and _moves(gauge) for gauge in own):
            for centre in _centres(own):
                found += [Gauge(Kind.ARGUMENT, centre), *_along(own, centre)]
        self.watch = Watch(tuple(dict.fromkeys(found))).where(_moves)
        self.schedule = self.watch.where(lambda gauge: gauge.expression.free_symbols == {ALPHA})
        self.walls = [switch for kind, switch in _by_phi(own)[0] if kind is Kind.SWITCH]
        """The switches that are free of φ. The drift itself may jump where one is zero."""

    def walls_between(self, before: Floats, after: Floats) -> list[sympy.Expr]:
        """Those that have other signs at the two states."""
        states = np.column_stack([before, after])
        return [wall for wall in self.walls if np.ptp(np.sign(heights(wall, states))) > 0]


state_features = lru_cache(maxsize=64)(StateFeatures)


def scan_path(y: ArrayLike, log_q: ArrayLike = 0.0, log_alpha: ArrayLike = 0.0) -> Floats:
    """The path on which one coordinate moves, and the others are single numbers."""
    return np.array(np.broadcast_arrays(y, log_q, log_alpha))


def heights(expression: sympy.Expr, states: Floats) -> Floats:
    """The values of an expression that is free of φ, at each column of `states`."""
    with array_arithmetic(_bits_for(states)) as ar:
        values = _symbols_at(states, ar)
        return np.asarray(evaluator(expression, ar)({**values, PHI: values[R]}), dtype=float)


def magnitudes(states: Floats) -> Floats:
    """What the rounding of each coordinate is relative to. ln Q and ln α feel that of Q and α."""
    return np.concatenate([abs(states[:1]), np.maximum(abs(states[1:]), 1)])


def _symbols_at(state: Floats, ar: Arithmetic) -> Values:
    y, log_q, log_alpha = ar.number(state)
    return {R: ar.tanh(y), V: 1 / ar.cosh(y) ** 2, Q: ar.exp(log_q), ALPHA: ar.exp(log_alpha)}


def _bits_for(*states: Floats) -> int:
    """1 − R is 2 exp(−2y), so each unit of y = artanh R takes three more bits."""
    deepest: Number = max(abs(state[0]).max() for state in states)
    return FLOAT.bits if deepest <= _FLOAT_UNTIL else 64 * math.ceil(1 + 3 * deepest / 64)


@lru_cache(maxsize=256)
def _by_phi(chosen: tuple[Gauge, ...]) -> tuple[tuple[Gauge, ...], tuple[Gauge, ...]]:
    """Those without φ, and those with it."""
    mixed = tuple(gauge for gauge in chosen if gauge.expression.has(PHI))
    return tuple(gauge for gauge in chosen if gauge not in mixed), mixed


def _moves(gauge: Gauge) -> bool:
    return bool(gauge.expression.free_symbols - {PHI})


def _without_phi(gauge: Gauge) -> Gauge:
    """What to watch in place of a gauge whose centre and steepness in φ tell all about it.

    That saves the cells for a gauge that is linear in φ, and for a quadratic argument.
    """
    kind, expression = gauge
    if not expression.has(PHI):
        return gauge
    if zero_of(expression) is not None:
        return Gauge(kind, slope(expression))
    if kind is Kind.ARGUMENT and zero_of(slope(expression)) is not None:
        return Gauge(kind, slope(slope(expression)))
    return gauge


def _simple_parts(expression: sympy.Expr, degree: int) -> Iterator[tuple[sympy.Expr, sympy.Expr]]:
    """Its largest parts of this degree in φ, 1 or 2, each with the φ where it vanishes or turns."""
    parts = sympy.preorder_traversal(expression)
    for part in parts:
        if not part.has(PHI):
            parts.skip()
        elif isinstance(part, sympy.Expr) and part.is_polynomial(PHI):
            centre = zero_of(part if degree == 1 else slope(part))
            if centre is not None:
                yield part, centre
                parts.skip()


def _centres(own: tuple[Gauge, ...]) -> list[sympy.Expr]:
    """The values of φ at which a linear part of a gauge vanishes, or a quadratic one turns."""
    found = (*_simple_parts(gauge.expression, degree) for gauge in own for degree in (1, 2))
    return list(dict.fromkeys(sympy.expand_mul(centre) for _, centre in found))


def _along(own: tuple[Gauge, ...], centre: sympy.Expr) -> Iterator[Gauge]:
    """The gauges at φ = `centre`, but for those that are not real there."""
    for kind, expression in own:
        # Linear parts are multiplied out, so that what cancels does so exactly, not in intervals.
        linear = {
            part: sympy.factor_terms(sympy.expand_mul(part.xreplace({PHI: centre})))
            for part, _ in _simple_parts(expression, 1)
        }
        there = expression.xreplace(linear).subs(PHI, centre)
        if not there.has(sympy.zoo, sympy.nan, sympy.I, sympy.oo, -sympy.oo):
            yield Gauge(kind, there)
