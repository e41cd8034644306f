"""A teacher's field and a student's posterior, as balls at the current flint precision.

The notation and the numbered steps are those of `docs/completeness.md`: t = R²/(1 − R²), the
student sees a = Rφ, and its guess of the teacher's field x is the posterior mean g = a + Υ.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from flint import arb, arb_poly

from numeric.certified.balls import FAR_OUT, ball, field_weights, nearest_odd
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher

PHASE_SPREAD = 1.3
"""The largest standard deviation that the phases of a sum's terms may have (step 2). Below √2 the
sum cannot vanish."""

_WHOLE_SUM = 10
"""With this few levels, leaving some out saves less than bounding them costs."""


def shrinkage() -> arb:
    """The least share of its size that a sum keeps, if its phases spread by `PHASE_SPREAD`."""
    return 1 - arb(PHASE_SPREAD) ** 2 / 2


class Level(NamedTuple):
    """A value that the teacher's aligned field takes."""

    x: arb
    weight: arb
    signed_square: Fraction
    """x|x|, exactly."""


class Snap(NamedTuple):
    """How g settles on the student's level that is nearest to a level x of the teacher (step 5)."""

    distance: arb
    size: arb
    decay: arb

    def stray(self, t: arb) -> arb:
        """ℓ: a bound on the mean square of g less that nearest level."""
        return self.size * (-t * self.decay).exp()


def field_levels(teacher: Teacher) -> list[Level]:
    """Every level; none for the sphere."""
    m = teacher.squared_norm
    return [
        Level(margin / arb(m).sqrt(), weight, Fraction(margin * abs(margin), m))
        for margin, weight in field_weights(teacher)
    ]


def mean_field(teacher: Teacher) -> arb:
    if teacher.spherical:
        return ball(1 - 2 * teacher.flip) * (2 / (arb.pi() * ball(1 + teacher.noise**2))).sqrt()
    return sum((level.weight * level.x for level in field_levels(teacher)), arb(0))


class LatticePosterior:
    """The student m. Its levels are y_k = (k + ½) d, with the weights w_k of (4)."""

    def __init__(self, m: int) -> None:
        self.m, self.top, self.spacing = m, m // 2, 2 / arb(m).sqrt()
        self.ceiling = arb(m).sqrt()
        """g is at most |a| plus this."""
        self.ratios = [arb(self.top - k) / (self.top + k + 2) for k in range(self.top)]
        """w_(k+1)/w_k."""
        lowest = arb.bin_uiui(m, self.top) / arb(2) ** (m - 1)
        self.weights = list(accumulate(self.ratios, arb.__mul__, initial=lowest))
        self.mean = sum((w * self.level(k) for k, w in enumerate(self.weights)), arb(0))

    def level(self, k: int) -> arb:
        return self.spacing * (k + 0.5)

    def nearest(self, level: Level) -> int:
        """The index of the student's level that is nearest to this one of the teacher's."""
        return nearest_odd(self.m, max(level.signed_square, Fraction(0))) // 2

    def deviation(self, t: arb) -> arb:
        """σ of step 1: a bound on the posterior's standard deviation, which falls with t."""
        if not self.top:
            return arb(0)
        return self.spacing / (2 - 2 * self._edges[0][1] * self._softening(t)).sqrt()

    def roughness(self, t: arb) -> arb:
        """B of step 1: a bound on the standard deviation of ln b, which falls with t."""
        softening = self._softening(t)
        squares = ((slope / (1 - bend * softening)).upper() for slope, bend in self._edges)
        return (max(squares, default=arb(0)) / 2).sqrt()

    def _softening(self, t: arb) -> arb:
        return (-2 * t / self.m).exp()

    @cached_property
    def _edges(self) -> list[tuple[arb, arb]]:
        """(Δ ln b_j)² and exp(−c_j/2), between the levels j and j + 1."""
        n, edges = self.top, []
        for j, ratio in enumerate(self.ratios):
            slope = ratio.log() + arb(4 * (j + 1)) / self.m
            edges.append((slope * slope, (ratio * (n + j + 1) / (n - j + 1)).sqrt()))
        return edges

    def snap(self, level: Level) -> Snap:
        k, d = self.nearest(level), self.spacing
        offset = level.x - self.level(k)
        pull = offset if k == 0 else -offset if k == self.top else abs(offset)
        size = self.m * (self.top / self.weights[k]).sqrt() if self.top else arb(0)
        return Snap(abs(offset), size, d * (d - 4 * pull) / 8)

    def guesses(self, t: arb, step: arb, nodes: range, depth: float) -> list[arb]:
        """g at a = j · `step` for each j of `nodes`, to about exp(−`depth`).

        The posterior's terms are a polynomial in ζ = exp((1 + t) d a).
        """
        d, ends = self.spacing, (step * nodes[0], step * nodes[-1])
        first, last, omitted = self._window(t, ends, depth)
        bend = (-t * d * d).exp()
        terms, factor = [arb(1)], bend**first
        for ratio in self.ratios[first:last]:
            factor *= bend
            terms.append(terms[-1] * ratio * factor)
        total = arb_poly(terms)
        moment = (
            total * self.level(first) + total.derivative().left_shift(1) * d
        ) + total * omitted
        zeta, stride = ((1 + t) * d * ends[0]).exp(), ((1 + t) * d * step).exp()
        guesses = []
        for _ in nodes:
            guesses.append(moment(zeta) / total(zeta))
            zeta *= stride
        return guesses

    def terms(self, t: float, depth: float) -> float:
        """About how many levels `guesses` sums."""
        return min(self.top + 1, max(_WHOLE_SUM, 3 * math.sqrt(2 * depth * self.m / (1 + t))))

    def _window(self, t: arb, ends: tuple[arb, arb], depth: float) -> tuple[int, int, arb]:
        """The first and last level to sum, and a ball that covers what the others add to g."""
        if self.top < _WHOLE_SUM:
            return 0, self.top, arb(0)
        depth += 2 * math.log(self.m)
        first, below = self._cut(t, ends[0], depth, -1)
        last, above = self._cut(t, ends[1], depth, 1)
        return first, last, arb(0, (self.ceiling * (below + above)).upper())

    def _cut(self, t: arb, a: arb, depth: float, direction: int) -> tuple[int, arb]:
        """The last level to keep in one direction, and a bound on the posterior's mass beyond it.

        The posterior is log-concave, so once it has fallen below its value at a kept level it
        goes on falling. It moves up with a, so the outermost node is the worst.
        """
        logs, pull, bend = (
            self._log_weights,
            float((1 + t) * a * self.spacing),
            2 * float(t) / self.m,
        )

        def height(k: int) -> float:
            return logs[k] + pull * k - bend * k * (k + 1)

        mode = bisect_left(range(self.top), True, key=lambda k: height(k + 1) < height(k))
        beyond = range(mode + direction, self.top + 1 if direction > 0 else -1, direction)
        kept = bisect_left(beyond, True, key=lambda k: height(mode) - height(k) > depth)
        if kept == len(beyond):
            return mode + direction * kept, arb(0)
        k = beyond[kept]
        gap = self.level(k) - self.level(mode)
        exponent = gap * ((1 + t) * a - t * (self.level(mode) + gap / 2))
        return k - direction, self.top * self.weights[k] / self.weights[mode] * exponent.exp()

    @cached_property
    def _log_weights(self) -> list[float]:
        return [float(weight.log()) for weight in self.weights]


class HalfNormalPosterior:
    """The student m = ∞. Its posterior is a normal law cut off below 0, and its b is constant."""

    def __init__(self) -> None:
        self.ceiling, self.mean = arb(1), (2 / arb.pi()).sqrt()

    def deviation(self, t: arb) -> arb:
        return (1 + t).rsqrt()

    def roughness(self, t: arb) -> arb:
        return arb(0)

    def guesses(self, t: arb, step: arb, nodes: range, depth: float) -> list[arb]:
        def scaled_erfc(x: arb) -> arb:
            if x > FAR_OUT:
                return (x * x).hypgeom_u(arb(0.5), arb(0.5)) / arb.pi().sqrt()
            return (x * x).exp() * x.erfc()

        unit, height = ((1 + t) / 2).sqrt() * step, self.mean * self.deviation(t)
        return [j * step + height / scaled_erfc(-unit * j) for j in nodes]

    def terms(self, t: float, depth: float) -> float:
        """An error function costs about as much as a sum of this many levels."""
        return 200 + depth


type Posterior = LatticePosterior | HalfNormalPosterior


def posterior_for(prior: Teacher) -> Posterior:
    """The student made for `prior`. The proof's bounds hold only for the paper's own students."""
    if not prior.in_the_paper:
        raise InputError(
            "student must be an odd number, inf or matched for its roots to be certified; "
            f"got one made for the teacher {prior}"
        )
    return LatticePosterior(prior.dilution) if prior.dilution else HalfNormalPosterior()
