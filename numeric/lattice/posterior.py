"""What a stability φ says about the teacher's field: P(φ) and Υ(φ) at any precision.

Throughout, v = 1 − R². A dilution m has the levels μ_k = n_k/√m with the weights w_k of (4).
In the paper the margins are n_k = 2k+1; with ties or noise they begin lower.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate, repeat
from operator import mul
from typing import NamedTuple

from numeric.arithmetic import Arithmetic, Number
from numeric.lattice.level_weights import concave_tilt, slack
from numeric.precision import Exact
from symbolic.teachers import Teacher

ROUNDING_BITS = 28
"""What the recurrences and sums of this module may lose to rounding."""

_LONGEST_RECURRENCE = 1024
"""Products are restarted from a fresh exponential this often, which bounds their rounding."""

_STEEPEST_SLICE = 100
"""Where H grows by more e-folds than this in one step, a series would take longer than an erfc."""


class Values(NamedTuple):
    upsilon: list[Number]
    density: list[Number]


def level_offset(ar: Arithmetic, m: int, margin: int, square: Exact) -> Number:
    """margin/√m − x, where x|x| = `square`. Nothing cancels, and equal ones give exactly 0."""
    scaled = square * m
    other = ar.sqrt(ar.number(abs(scaled))) * (1 if scaled > 0 else -1)
    if margin * scaled <= 0:
        return (margin - other) / ar.sqrt(m)
    return ar.number(margin**2 - abs(scaled)) / (margin + other) / ar.sqrt(m)


class Diluted:
    """The mixture (4) for one m at one overlap, summed outward from its largest term.

    The terms are log-concave in k, with a curvature of at least 4/(v(m+1)). So the levels within
    `reach` of the largest give the sum to `bits` bits, whatever m is. Relative to the largest,
    those above it form a polynomial in one exponential of φ, and those below it in another.
    """

    def __init__(self, ar: Arithmetic, teacher: Teacher, variance: Exact, bits: int) -> None:
        m, self.margins = teacher.squared_norm, teacher.margins
        self.ar, self.teacher, self.m, self.top = ar, teacher, m, len(self.margins) - 1
        self.variance, self.overlap_squared = ar.number(variance), ar.number(1 - variance)
        self.overlap, self.root = ar.sqrt(self.overlap_squared), ar.sqrt(m)
        self.sharpness = 2 / (self.variance * m)
        self.slack = slack(teacher)
        spread = ((bits + 16) * math.log(2) + self.slack) * float(variance) * (m + 1) / 2
        self.reach = min(self.top, max(1, math.ceil(math.sqrt(spread + 0.25) - 0.5)))
        decay = ar.exp(-2 * self.sharpness * self.overlap_squared)
        self._decays = list(accumulate(repeat(decay, self.reach), mul, initial=ar.number(1)))
        self._polynomials: dict[int, tuple[list[Number], list[Number]]] = {}
        self._weights: dict[int, Number] = {}
        self._boundaries: dict[int, Number] = {}
        self._label_probabilities: dict[int, Number] = {}

    def level(self, k: int) -> Number:
        return self.margins[k] / self.root

    def weight(self, k: int) -> Number:
        if k not in self._weights:
            self._weights[k] = self.teacher.level_weight(self.ar, self.margins[k])
        return self._weights[k]

    def boundary(self, k: int) -> Number:
        """The Rφ at which the terms k and k+1 are equal, up to the `slack`."""
        if k not in self._boundaries:
            n = self.margins[k]
            tilt = concave_tilt(self.teacher, n + 2) - concave_tilt(self.teacher, n)
            shift = (math.log((self.m + n + 2) / (self.m - n)) - tilt) / self.sharpness
            self._boundaries[k] = (self.overlap_squared * (n + 1) + shift) / self.root
        return self._boundaries[k]

    def likeliest(self, field: Number) -> int:
        """The index of the largest term where Rφ = `field`."""
        return bisect_left(range(self.top), field, key=self.boundary)

    def upsilon(self, field: Exact) -> tuple[Number, Number]:
        """Υ where Rφ = `field`, and the size of the terms that may cancel in it."""
        rounded = self.ar.number(field)
        k = self.likeliest(rounded)
        [total], [above], [below] = self._sums(k, rounded, 0, 1)
        offset = level_offset(self.ar, self.m, self.margins[k], field * abs(field))
        unit = 2 / (self.root * total)
        return offset + unit * (above - below), abs(offset) + unit * (above + below)

    def along(self, start: Number, step: Number, count: int, *, density: bool) -> Values:
        """Υ, and P if asked, at φ = start + i·step for i below `count`."""
        values = Values([], [])
        stride, spacing = self.overlap * step, 2 / self.root
        while (done := len(values.upsilon)) < count:
            phi = start + done * step
            field = self.overlap * phi
            k = self.likeliest(field)
            run = min(count - done, _LONGEST_RECURRENCE)
            if k < self.top and self.boundary(k) < field + (run - 1) * stride:
                run = int((self.boundary(k) - field) / stride) + 1
            totals, aboves, belows = self._sums(k, field, stride, run)
            offsets = accumulate(repeat(-stride, run - 1), initial=self.level(k) - field)
            values.upsilon.extend(
                offset + spacing * (above - below) / total
                for offset, total, above, below in zip(offsets, totals, aboves, belows, strict=True)
            )
            if density:
                distance = phi - self.overlap * self.level(k)
                largest = _normal(self.ar, self.weight(k), distance, self.variance, step, run)
                values.density.extend(map(mul, largest, totals, strict=True))
        return values

    def _sums(
        self, k: int, field: Number, stride: Number, count: int
    ) -> tuple[list[Number], list[Number], list[Number]]:
        """The sum of the terms over term k, and its first moments in the index above and below."""
        upward, downward = self._polynomial(k)
        position = field * self.root - self.margins[k] * self.overlap_squared
        rate = self.sharpness * self.root * stride
        up = self.sharpness * (position - self.overlap_squared)
        down = -self.sharpness * (position + self.overlap_squared)
        higher, above = self._horner(upward, up, rate, count)
        lower, below = self._horner(downward, down, -rate, count)
        one = self.ar.number(1)
        return [one + a + b for a, b in zip(higher, lower, strict=True)], above, below

    def _horner(
        self, coefficients: list[Number], exponent: Number, rate: Number, count: int
    ) -> tuple[list[Number], list[Number]]:
        """Σ c_j tʲ and Σ j c_j tʲ over j ≥ 1, at t = exp(exponent + i·rate)."""
        if not coefficients:
            zeros = [self.ar.number(0)] * count
            return zeros, zeros
        leading, *others = coefficients
        sums, moments = [], []
        for t in _geometric(self.ar, 1, exponent, rate, count):
            total = moment = leading * t
            for coefficient in others:
                total = (total + coefficient) * t
                moment = moment * t + total
            sums.append(total)
            moments.append(moment)
        return sums, moments

    def _polynomial(self, k: int) -> tuple[list[Number], list[Number]]:
        """The coefficients for the levels above and below k, the farthest level first."""
        if k not in self._polynomials:
            above, below = self.top - k, self.m - self.top + k  # the inputs against and for
            decays = list(enumerate(self._decays[: self.reach]))
            upward = (decay * (above - j) / (below + j + 1) for j, decay in decays[:above])
            downward = (decay * (below - j) / (above + j + 1) for j, decay in decays[:k])
            self._polynomials[k] = self._products(k, upward, 1), self._products(k, downward, -1)
        return self._polynomials[k]

    def _products(self, k: int, ratios: Iterable[Number], direction: int) -> list[Number]:
        products = list(accumulate(ratios, mul))
        if not self.teacher.in_the_paper:
            own = self._label_probability(k)
            products = [
                product * self._label_probability(k + direction * distance) / own
                for distance, product in enumerate(products, 1)
            ]
        return products[::-1]

    def _label_probability(self, k: int) -> Number:
        if k not in self._label_probabilities:
            self._label_probabilities[k] = self.teacher.label_probability(self.ar, self.level(k))
        return self._label_probabilities[k]


class Spherical:
    """The limit m → ∞, in which the teacher's field is normal. With x = Rφ/√v,

    P(φ) = 2 N(φ | 0, 1) H(−x)   and   Υ(φ) = √v N(x | 0, 1) / H(−x).

    With noise σ and flips f, x = Rφ/√(v + σ²), H(−x) becomes f + (1 − 2f) H(−x), and the factor √v
    becomes (1 − 2f) v/√(v + σ²).
    """

    def __init__(self, ar: Arithmetic, teacher: Teacher, variance: Exact, bits: int) -> None:
        self.ar, self.negligible = ar, 1 / ar.number(1 << (bits + ROUNDING_BITS))
        blurred, self.flip = variance + teacher.noise**2, ar.number(teacher.flip)
        self.overlap, self.width = ar.sqrt(ar.number(1 - variance)), ar.sqrt(ar.number(blurred))
        self.height = ar.sqrt(ar.number(((1 - 2 * teacher.flip) * variance) ** 2 / blurred))

    def upsilon(self, field: Exact) -> tuple[Number, Number]:
        [value], _ = self.along_field(self.ar.number(field), 0, 1)
        return value, value

    def along(self, start: Number, step: Number, count: int, *, density: bool) -> Values:
        upsilon, tails = self.along_field(self.overlap * start, self.overlap * step, count)
        if not density:
            return Values(upsilon, [])
        return Values(
            upsilon, list(map(mul, _normal(self.ar, 1, start, 1, step, count), tails, strict=True))
        )

    def along_field(
        self, field: Number, stride: Number, count: int
    ) -> tuple[list[Number], list[Number]]:
        """Υ and 2H(−x) at Rφ = field + i·stride.

        An erfc is slow, so on a fine grid each H but the first adds a slice to the one before.
        """
        x, step = field / self.width, stride / self.width
        slopes = _normal(self.ar, 2, x, 1, step, count)
        direct = count if step > 1 or -x * step > _STEEPEST_SLICE else 1
        tails = [self.ar.erfc(-(x + i * step) / self.ar.sqrt(2)) for i in range(direct)]
        for i in range(direct - 1, count - 1):
            height, linear = slopes[i] * step, (x + i * step) * step
            tails.append(self._add_slice(tails[i], height, linear, step**2))
        if self.flip:
            tails = [2 * self.flip + (1 - 2 * self.flip) * tail for tail in tails]
        upsilon = [self.height * slope / tail for slope, tail in zip(slopes, tails, strict=True)]
        return upsilon, tails

    def _add_slice(self, total: Number, height: Number, linear: Number, square: Number) -> Number:
        """total + height ∫₀¹ exp(−linear·s − square·s²/2) ds, by Taylor's series."""
        enough, term, previous, n = total * self.negligible, height, 0 * height, 1
        while abs(term) > enough or abs(previous) > enough:
            total += term / n
            term, previous, n = -(linear * term + square * previous) / n, term, n + 1
        return total


def posterior(ar: Arithmetic, teacher: Teacher, variance: Exact, bits: int) -> Diluted | Spherical:
    return (Spherical if teacher.spherical else Diluted)(ar, teacher, variance, bits)


def _geometric(
    ar: Arithmetic, factor: Number, exponent: Number, rate: Number, count: int
) -> list[Number]:
    """factor · exp(exponent + i·rate) for i below `count`."""
    if count < 3 or abs(rate) > 1000:  # a steep progression would underflow and never recover
        return [factor * ar.exp(exponent + i * rate) for i in range(count)]
    return list(accumulate(repeat(ar.exp(rate), count - 1), mul, initial=factor * ar.exp(exponent)))


def _normal(
    ar: Arithmetic, factor: Number, start: Number, variance: Number, step: Number, count: int
) -> list[Number]:
    """factor · N(start + i·step | 0, variance), at two products a node."""
    values: list[Number] = []
    factor = factor / ar.sqrt(2 * ar.pi * variance)
    for done in range(0, count, _LONGEST_RECURRENCE):
        x, run = start + done * step, min(count - done, _LONGEST_RECURRENCE)
        ratios = _geometric(
            ar, 1, -(x + step / 2) * step / variance, -(step**2) / variance, run - 1
        )
        values += accumulate(ratios, mul, initial=factor * ar.exp(-(x**2) / (2 * variance)))
    return values
