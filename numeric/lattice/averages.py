"""Averages of products of Υ over the teacher's stabilities, at any precision.

The density is a row of bumps of width √v, where v = 1 − R². Only a window around each bump that
matters is integrated, by the cheapest of three methods:

- in closed form, where every Υ is a straight line across the window;
- by the trapezoid rule, with the step set by the poles of Υ nearest to the real axis;
- piece by piece, where Υ has steps so steep that the trapezoid rule would need too many nodes.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from numeric.arithmetic import Arithmetic, Number, arithmetic_for_tails
from numeric.lattice.level_weights import log_binomial, log_label_probability
from numeric.lattice.posterior import ROUNDING_BITS, Diluted, Spherical, level_offset, posterior
from numeric.lattice.product import Product
from numeric.lattice.quadrature import TanhSinh, Trapezoid
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, size_in_bits
from symbolic.teachers import Teacher


class _Bump(NamedTuple):
    k: int
    centre: Number
    depth: float
    """How many e-folds it stands above what may be neglected."""


class _Window(NamedTuple):
    start: Number
    end: Number
    bumps: list[_Bump]


@contextmanager
def planned(product: Product, variance: Exact, bits: int) -> Iterator[Average]:
    """The average of `product` where 1 − R² = `variance`, ready to be priced or evaluated."""
    teacher = product.teacher
    narrowest: Exact = 1
    if product.spherical_factors and not (teacher.spherical and teacher.in_the_paper):
        narrowest = variance if teacher.in_the_paper else variance / bits
    if teacher.noise and teacher.dilution and not teacher.flip:
        # The rarest label has a probability of about exp(−m/2σ²).
        narrowest = min(narrowest, 1000 * teacher.noise**2 / teacher.squared_norm)
    with arithmetic_for_tails(narrowest, _precision(product, variance, bits)) as ar:
        yield Average(ar, product, variance, bits)


def _precision(product: Product, variance: Exact, bits: int) -> int:
    """Nodes need more bits to resolve a width of v, unless they all lie next to φ = 0."""
    teacher = product.teacher
    at_zero = product.pulling_factors and teacher.spherical
    exponent = size_in_bits(teacher.squared_norm / teacher.noise**2) if teacher.noise else 0
    return bits + ROUNDING_BITS + exponent + (0 if at_zero else size_in_bits(1 / variance))


class Average:
    """One average at one precision. Its error stays below `scale` · 2^(−bits)."""

    def __init__(self, ar: Arithmetic, product: Product, variance: Exact, bits: int) -> None:
        self.ar, self.product, self.bits = ar, product, bits
        self.variance, self.overlap = ar.number(variance), ar.sqrt(ar.number(1 - variance))
        self.width, self.precision = ar.sqrt(self.variance), _precision(product, variance, bits)
        # The margin covers the factors of the integrand that are not exponentials.
        self.depth = bits * math.log(2) + math.log(bits) + 5
        self.laws = {
            m: posterior(ar, m, variance, bits) for m in {product.teacher, *product.students}
        }
        students = [self.laws[m] for m in set(product.students)]
        self.stepped = [law for law in students if isinstance(law, Diluted) and law.top]
        self.scale, windows = self._windows()
        self.straight: list[int] = []
        self.rules: list[Trapezoid | TanhSinh] = []
        # Field noise costs an error function for each level, even where the rest is in closed form.
        noisy_levels = bool(product.teacher.noise) * sum(len(window.bumps) for window in windows)
        self.seconds: float = noisy_levels * 2e-3 * (self.precision / 1000) ** 2.5
        for window in windows:
            self._plan(window)

    def value(self, *, confirm: bool = True) -> Number:
        """The average. Unconfirmed, it costs half as much and trusts the planned steps."""
        refuse_if_slow(self.seconds)
        tolerance = self.scale / ((len(self.rules) + 1) << self.bits)
        return sum(map(self._closed_form, self.straight)) + sum(
            rule.first_sum(self._integrand)
            if isinstance(rule, Trapezoid) and not confirm
            else rule.integrate(self._integrand, tolerance)
            for rule in self.rules
        )

    def _integrand(self, start: Number, step: Number, count: int) -> list[Number]:
        teacher, first, second = self.product.teacher, self.product.first, self.product.second
        values = {
            m: law.along(start, step, count, density=m == teacher) for m, law in self.laws.items()
        }
        other = values[second or teacher].upsilon
        nodes = zip(values[teacher].density, values[first].upsilon, other, strict=True)
        if second is None:
            return [density * used * (best + best - used) for density, used, best in nodes]
        return [density * one * two for density, one, two in nodes]

    def _closed_form(self, k: int) -> Number:
        """The share of level k where each Υ is μ − Rφ: w_k [(δ₁ + vμ_k)(δ₂ + vμ_k) + R²v]."""
        teacher = self.laws[self.product.teacher]
        assert isinstance(teacher, Diluted)
        level, margin = teacher.level(k), teacher.margins[k]
        square = Fraction(margin * abs(margin), teacher.m)

        def mean_upsilon(m: Teacher) -> Number:
            law = self.laws[m]
            assert isinstance(law, Diluted)
            nearest = law.likeliest(self.overlap**2 * level)
            return (
                level_offset(self.ar, law.m, law.margins[nearest], square) + self.variance * level
            )

        first, second = mean_upsilon(self.product.first), self.product.second
        other = 2 * self.variance * level - first if second is None else mean_upsilon(second)
        return teacher.weight(k) * (first * other + self.overlap**2 * self.variance)

    def _windows(self) -> tuple[Number, list[_Window]]:
        """The size of the integral before any cancellation, and the stretches of φ that matter."""
        teacher, factors = self.laws[self.product.teacher], self.product.pulling_factors
        reach = math.sqrt(2 * self.depth)
        if not isinstance(teacher, Diluted):
            end = reach * self.width if factors else reach * self.ar.number(1)
            start = -end if teacher.flip or teacher.width > 1 else -reach * teacher.width
            whole = _Window(start, end, [_Bump(0, 0 * end, self.depth)])
            # Each Υ(m = ∞), the teacher's too, brings a factor √v, and so does a narrow window.
            powers = factors and factors + 1 + (self.product.second is None)
            return self.width**powers, [whole]

        # Each factor Υ(m = ∞) falls like exp(−R²φ²/2v), which pulls the bumps towards φ = 0.
        pull = factors * self.overlap**2
        fall = pull * self.overlap**2 / ((1 + pull) * 2 * self.variance * teacher.m)
        # Where wrong labels or ties set the size, the bumps that it would pull are simply dropped.
        fading = self.product.spherical_factors and self.overlap**4 / (
            4 * self.variance * teacher.m
        )
        windows: list[_Window] = []
        for k, n in enumerate(teacher.margins):
            depth = self.depth + log_binomial(teacher.m, n) - float(fall * (n * n - 1))
            if n > 0 and (depth <= 0 or (not factors and fading * n * n > self.depth)):
                break
            if depth <= 0 or (depth := depth + log_label_probability(teacher.teacher, n)) <= 0:
                continue
            centre = self.overlap * teacher.level(k) / (1 + pull)
            half = math.sqrt(2 * depth) * self.width
            start, end, bumps = centre - half, centre + half, [_Bump(k, centre, depth)]
            while windows and start < windows[-1].end:
                last = windows.pop()
                start, end, bumps = min(start, last.start), max(end, last.end), last.bumps + bumps
            windows.append(_Window(start, end, bumps))
        return self.ar.exp(-fall) * self.width**factors, windows

    def _plan(self, window: _Window) -> None:
        spherical = self.product.teacher.spherical or self.product.spherical_factors
        if not spherical and all(
            self._is_straight(law, bump) for law in self.stepped for bump in window.bumps
        ):
            self.straight += [bump.k for bump in window.bumps]
            return
        nodes = float((window.end - window.start) / self.width) * self._frequency(window) / math.tau
        products, exponentials = self._node_seconds()
        uniform = 2 * nodes * products
        if nodes > 50 * self.depth:
            cuts = self._cuts(window)
            piecewise = len(cuts) * 1.5 * self.depth * math.log(self.depth) * exponentials
            if piecewise < uniform:
                self.rules.append(TanhSinh(self.ar, cuts, self.depth))
                self.seconds += piecewise
                return
        self.rules.append(Trapezoid(window.start, window.end, math.ceil(nodes)))
        self.seconds += uniform

    def _distance_to_step(self, law: Diluted, bump: _Bump) -> float:
        """From the bump's centre to the nearest step of Υ, in Rφ and in units of √v."""
        field = self.overlap * bump.centre
        k = law.likeliest(field)
        nearest = min(abs(law.boundary(j) - field) for j in (k - 1, k) if 0 <= j < law.top)
        nearest = max(nearest - law.slack / (law.sharpness * law.root), 0)
        return min(float(nearest / self.width), 1e100)

    def _is_straight(self, law: Diluted, bump: _Bump) -> bool:
        """Whether the exponential flank of the nearest step averages to nothing over the bump."""
        distance, spread = self._distance_to_step(law, bump), float(self.overlap**2)
        rate = min(float(law.sharpness * law.root * self.width), distance)
        return rate * distance - rate**2 * spread / 2 > bump.depth

    def _frequency(self, window: _Window) -> float:
        overlap = max(float(self.overlap), 1e-9)

        def exposed(law: Diluted, bump: _Bump) -> float:
            if self.product.teacher.spherical:
                return bump.depth
            return bump.depth - (self._distance_to_step(law, bump) / overlap) ** 2 / 2

        steps = (
            (max(float(self.width * law.root), 1e-100), exposed(law, bump))
            for law in self.stepped
            for bump in window.bumps
        )
        return float(self.product.frequency(overlap, self.depth, steps))

    def _cuts(self, window: _Window) -> list[Number]:
        """The ends of the window, and the middle and both feet of each step in it."""
        cuts = {window.start, window.end}
        if isinstance(teacher := self.laws[self.product.teacher], Spherical):
            reach = math.sqrt(2 * self.depth)
            cuts |= {x * width for x in (-reach, 0, reach) for width in (self.width, teacher.width)}
        for law in self.stepped:
            foot = self.depth / (law.sharpness * law.root)
            visible = foot * (1 << 2 * self.bits) > 1 > 2 * foot * law.root
            feet = (-foot, 0, foot) if visible else (0,)
            first, last = (law.likeliest(self.overlap * end) for end in (window.start, window.end))
            cuts |= {(law.boundary(k) + x) / self.overlap for k in range(first, last) for x in feet}
        return sorted(cut for cut in cuts if window.start <= cut <= window.end)

    def _node_seconds(self) -> tuple[float, float]:
        """The rough cost of a node on a uniform grid, and of one that stands alone."""
        size = self.precision / 1000
        product = 0.2e-6 * (1 + size**1.7 / 2)
        products = sum(
            15 + 4 * min(2 * law.reach, law.top) if isinstance(law, Diluted) else 300 + 1000 * size
            for law in self.laws.values()
        )
        return product * products, product * (products + 250 * len(self.laws))
