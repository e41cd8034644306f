"""The drift at one overlap, by the trapezoid rule with proved bounds on all that it leaves out.

The proof that no root is missing needs hundreds of values, and Arb's own integrator is too
slow for that. This is steps 4 and 5 of `docs/completeness.md`. Floats choose the grid, and
every bound is then computed in balls from the grid that they chose.
"""

import math
from collections.abc import Iterator

from flint import arb, ctx

from numeric.certified.balls import ball
from numeric.certified.costs import slowdown
from numeric.certified.laws import (
    PHASE_SPREAD,
    LatticePosterior,
    Level,
    Snap,
    field_levels,
    posterior_for,
    shrinkage,
)
from symbolic.teachers import Teacher

_NODES_AT_ONCE = 128
"""Nodes this close together share the levels that are summed."""

_SECONDS_PER_GUESS, _SECONDS_PER_TERM = 2.5e-6, 1e-7
_SECONDS_PER_LEVEL_AND_NODE, _SECONDS_PER_SPHERE_NODE = 1.5e-6, 1e-5
"""Measured on a modest core, for refusing what would take minutes."""


class Pair:
    """A teacher and the student that is optimal for `prior`."""

    def __init__(self, teacher: Teacher, prior: Teacher) -> None:
        self.teacher, self.prior = teacher, prior
        self.levels = field_levels(teacher)
        self.student = student = posterior_for(prior)
        self.snaps = [
            student.snap(level) if isinstance(student, LatticePosterior) else None
            for level in self.levels
        ]

    def drift(self, t: arb, depth: float) -> arb:
        """A ball that holds the drift, with a radius of about exp(−`depth`)."""
        return 1 / (1 + t) - SquaredError(self, t, depth).value()


class SquaredError:
    """The mean of (x − g)², planned so that it can be priced before it is computed."""

    def __init__(self, pair: Pair, t: arb, depth: float) -> None:
        self.pair, self.t, self.depth = pair, t, depth
        self.squared = t / (1 + t)
        self.width = t.sqrt() / (1 + t)
        """The standard deviation of a, given x."""
        self.known = self._choose_step()
        """What needs no nodes: closed forms, and balls about 0 that cover the errors."""
        self.windows: list[tuple[Level | None, range]] = []
        if pair.teacher.spherical:
            amplitude = 2 * (4 + (1 + pair.student.ceiling) ** 2)
            self.windows.append((None, self._window(arb(0), self.squared.sqrt(), amplitude)))
        share = (-arb(depth)).exp() / (4 * len(pair.levels) or 1)
        for level, snap in zip(pair.levels, pair.snaps, strict=True):
            self._plan(level, snap, share)

    def _choose_step(self) -> arb:
        """Set the grid's step, and bound the error of the rule on the whole of that grid."""
        student, t = self.pair.student, self.t
        deviation = student.deviation(t)
        size = (2.5 + student.ceiling + deviation / shrinkage()) ** 2
        depth = self.depth + math.log(8 * float(size))
        # Higher up than this, the growth of the Gaussian outweighs the gain.
        height = (self.width * math.sqrt(2 * depth)).lower()
        if not deviation.is_zero():
            height = min(height, (PHASE_SPREAD / ((1 + t) * deviation)).lower())
        growth = (height / self.width) ** 2 / 2
        self.step = (2 * arb.pi() * height / (depth + growth)).mid()
        return _within(2 * size * growth.exp() / (2 * arb.pi() * height / self.step).expm1())

    def _plan(self, level: Level, snap: Snap | None, share: arb) -> None:
        """Bound this level's part to within `share` without nodes, or else give it a window."""
        student = self.pair.student
        amplitude = level.weight * (2 * abs(level.x) + 0.5 + student.ceiling) ** 2
        if amplitude < share:
            self.known += _within(amplitude)
            return
        if snap:
            distance, stray = snap.distance, snap.stray(self.t).upper()
            if (error := level.weight * (2 * distance * stray.sqrt() + stray)) < share:
                self.known += level.weight * distance * distance + _within(error)
                return
        self.windows.append((level, self._window(self.squared * level.x, self.width, amplitude)))

    def _window(self, centre: arb, width: arb, amplitude: arb) -> range:
        """The nodes that matter, for an integrand below amplitude · (1 + z²) times a normal law."""
        depth = max(self.depth + float((amplitude * (len(self.pair.levels) or 1)).log()), 1)
        reach = arb(math.sqrt(2 * (depth + math.log(depth) + 3)))
        density = (-reach * reach / 2).exp() / (2 * arb.pi()).sqrt()
        self.known += _within(2 * amplitude * (1 + reach**2) * density * (self.step / width + 2))
        low, high = ((centre + side * reach * width) / self.step for side in (-1, 1))
        return range(_whole(low.lower().floor()), _whole(high.upper().ceil()) + 1)

    @property
    def seconds(self) -> float:
        per_node = _SECONDS_PER_LEVEL_AND_NODE if self.pair.levels else _SECONDS_PER_SPHERE_NODE
        terms = self.pair.student.terms(float(self.t), self.depth)
        guesses = sum(map(len, self._stretches())) * (
            _SECONDS_PER_GUESS + _SECONDS_PER_TERM * terms
        )
        nodes = sum(len(nodes) for _, nodes in self.windows)
        return (guesses + nodes * per_node) * slowdown(ctx.prec)

    def value(self) -> arb:
        guesses: dict[int, arb] = {}
        for stretch in self._stretches():
            for start in range(0, len(stretch), _NODES_AT_ONCE):
                nodes = stretch[start : start + _NODES_AT_ONCE]
                found = self.pair.student.guesses(self.t, self.step, nodes, self.depth + 2)
                guesses.update(zip(nodes, found, strict=True))
        sums = (
            self._level_sum(level, nodes, guesses) if level else self._sphere_sum(nodes, guesses)
            for level, nodes in self.windows
        )
        return self.known + self.step * sum(sums, arb(0))

    def _stretches(self) -> Iterator[range]:
        """The nodes of all the windows, each once."""
        merged = range(0)
        for nodes in sorted((nodes for _, nodes in self.windows), key=lambda nodes: nodes.start):
            if merged and nodes.start <= merged.stop:
                merged = range(merged.start, max(merged.stop, nodes.stop))
            else:
                yield merged
                merged = nodes
        yield merged

    def _level_sum(self, level: Level, nodes: range, guesses: dict[int, arb]) -> arb:
        """The normal density on a uniform grid follows from two products a node."""
        x, stride = level.x, self.step / self.width
        z = (nodes.start * self.step - self.squared * x) / self.width
        density, ratio = (-z * z / 2).exp(), (-stride * (z + stride / 2)).exp()
        bend, total = (-stride * stride).exp(), arb(0)
        for j in nodes:
            miss = x - guesses[j]
            total += density * miss * miss
            density *= ratio
            ratio *= bend
        return total * level.weight / (self.width * (2 * arb.pi()).sqrt())

    def _sphere_sum(self, nodes: range, guesses: dict[int, arb]) -> arb:
        """Before its label is known x is normal given a, so the integral over x is closed."""
        teacher, variance, total = self.pair.teacher, 1 / (1 + self.t), arb(0)
        flip, kept = ball(teacher.flip), ball(1 - 2 * teacher.flip)
        blur = variance + ball(teacher.noise**2)
        unit, peak = -(2 * blur).rsqrt(), kept * variance / (2 * arb.pi() * blur).sqrt()
        for j in nodes:
            a = j * self.step
            upsilon, scaled = guesses[j] - a, a * unit
            mass = flip + kept * scaled.erfc() / 2
            shift = peak * (-scaled * scaled).exp()
            square = mass * (variance + upsilon * upsilon) - shift * (
                2 * upsilon + a * variance / blur
            )
            total += square * (-a * a / (2 * self.squared)).exp()
        return total * (2 / (arb.pi() * self.squared)).sqrt()


def _within(bound: arb) -> arb:
    return arb(0, bound.upper())


def _whole(number: arb) -> int:
    mantissa, exponent = number.man_exp()
    return int(mantissa) << int(exponent)
