"""Υ, the density and their integrals in Arb's ball arithmetic, at the current flint precision.

Every ball contains the true value. This is the second route to the reference values: it shares
no formula, library or quadrature rule with the first. Floats choose only how a sum is arranged.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from flint import acb, acb_poly, arb, ctx, fmpq

from numeric.lattice.product import Product
from symbolic.teachers import Teacher

_MAX_EVALUATIONS = 5_000_000
"""Arb's integrator gives up here, after minutes, and returns a wide ball."""

FAR_OUT = 1000
"""Beyond this argument, Arb's erfc of a ball loses every digit, so Kummer's U stands in."""


def ball(number: Fraction) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def label_chance(teacher: Teacher, field: arb, *, positive: bool) -> arb:
    """The chance of the label +1 at a field that is not 0. `positive` is its exact sign."""
    unflipped = arb(int(positive))
    if teacher.noise:
        unflipped = (-field / ball(2 * teacher.noise**2).sqrt()).erfc() / 2
    return ball(teacher.flip) + ball(1 - 2 * teacher.flip) * unflipped


def field_weights(teacher: Teacher) -> Iterator[tuple[int, arb]]:
    """Each value of τ B·S for a majority, rising, with its probability."""
    if not (m := teacher.dilution):
        return
    lowest, root = -m if teacher.noisy else m % 2, arb(m).sqrt()
    either_sign = arb.bin_uiui(m, (m + lowest) // 2) / arb(2) ** (m - 1)
    for margin in range(lowest, m + 1, 2):
        chance = label_chance(teacher, margin / root, positive=margin > 0) if margin else 0.5
        yield margin, either_sign * chance
        either_sign = either_sign * (m - margin) / (m + margin + 2)


def upsilon_ball(teacher: Teacher, overlap: Fraction, phi: Fraction) -> arb:
    """Eq. (7), summed over every level."""
    if not (m := teacher.dilution):
        if overlap == 1:
            return ball(max(-phi, Fraction(0)))
        return _Sphere(teacher, overlap).upsilon(acb(ball(phi))).real
    if overlap == 1:
        return _upsilon_at_one(m, phi)
    weighted = total = arb(0)
    for odd, weight in field_weights(teacher):
        distance = ball(phi) - ball(overlap * odd) / arb(m).sqrt()
        term = weight * (-distance * distance / ball(2 - 2 * overlap**2)).exp()
        weighted += term * _level_less(m, odd, overlap * phi)
        total += term
    return weighted / total


def average_ball(product: Product, overlap: Fraction, tolerance: arb) -> arb:
    """The average of `product`, by Arb's integrator on [−Z, Z] and a bound on the two tails.

    With c = √m for the largest m, |Υ| ≤ c + |φ|, so the integrand is at most 3 (c + |φ|)² P(φ).
    The field h is sub-Gaussian, so Prob(|φ| > z) ≤ 2 exp(−z²/2). Integrating by parts, the tails
    beyond Z ≥ 1 add at most 18 (c + Z)² exp(−Z²/2).
    """
    if overlap == 1:
        return _average_at_one(product)
    dilutions = {product.teacher, *product.students}
    laws = {m: _law(m, overlap) for m in dilutions}
    highest = math.isqrt(max(m.squared_norm for m in dilutions)) + 1

    def integrand(phi: acb, analytic: bool) -> acb:
        # The integrand is meromorphic, and a ball that holds a pole comes out non-finite.
        density, best = laws[product.teacher].density_and_upsilon(phi)
        values = {m: law.upsilon(phi) for m, law in laws.items() if m != product.teacher}
        values[product.teacher] = best
        if not analytic and phi.imag.is_zero():
            # On the real axis |Υ| ≤ c + |φ|. That lets Arb pass over a stretch where the density
            # is negligible, without resolving the steps of Υ there.
            crude = acb(arb(0, (highest + abs(phi)).upper()))
            values = {m: value if value.is_finite() else crude for m, value in values.items()}
        first = values[product.first]
        if product.second is None:
            return density * first * (2 * values[product.teacher] - first)
        return density * first * values[product.second]

    depth = max(-tolerance.log().mid(), arb(1))
    end = (2 * depth + 4 * (highest + depth).log() + 6).sqrt().upper().ceil()
    tails = 18 * (highest + end) ** 2 * (-end * end / 2).exp()
    return _integrate(integrand, end, tolerance).real + arb(0, tails.upper())


def _integrate(integrand: Callable[[acb, bool], acb], end: arb, tolerance: arb) -> acb:
    """acb.integral over [−end, end], made to stop on Ctrl-C.

    python-flint carries on integrating after an exception, and wraps it in SystemErrors.
    """
    failures: list[BaseException] = []

    def guarded(phi: acb, analytic: bool) -> acb:
        try:
            return acb(0) if failures else integrand(phi, analytic)
        except BaseException as failure:
            failures.append(failure)
            return acb(0)

    inside: acb = acb.integral(guarded, -end, end, abs_tol=tolerance, eval_limit=_MAX_EVALUATIONS)
    if failures:
        raise failures[0].__cause__ or failures[0]
    return inside


def _law(teacher: Teacher, overlap: Fraction) -> _Mixture | _Sphere:
    if teacher.spherical:
        return _Sphere(teacher, overlap)
    return (_Binomial if teacher.in_the_paper else _AnyWeights)(teacher, overlap)


class _Mixture(ABC):
    """Eq. (4) as a Laurent polynomial in t = exp(2R(φ − Rμ_k)/(v√m)), around a nearby level k.

    Any k gives a valid ball, and the likeliest gives the tightest.
    """

    def __init__(self, teacher: Teacher, overlap: Fraction) -> None:
        m, variance = teacher.squared_norm, 1 - overlap**2
        self.m, self.root = m, arb(m).sqrt()
        self.overlap, self.variance = ball(overlap), ball(variance)
        self.rate = 2 * self.overlap / (self.variance * self.root)
        self.curvature = ball(2 * overlap**2 / (variance * m))
        self.centres: dict[int, tuple[arb, arb, _Series, _Series]] = {}

    @abstractmethod
    def _nearby(self, phi: arb) -> int:
        """The index of a level whose term is about the largest."""

    @abstractmethod
    def _around(self, k: int) -> tuple[int, arb, _Series, _Series]:
        """Level k's margin and weight, and the series of the levels above and below it."""

    def upsilon(self, phi: acb) -> acb:
        return self._sums(phi)[0]

    def density_and_upsilon(self, phi: acb) -> tuple[acb, acb]:
        upsilon, distance, total = self._sums(phi)
        return total * (-distance * distance / (2 * self.variance)).exp(), upsilon

    def _sums(self, phi: acb) -> tuple[acb, acb, acb]:
        field = self.overlap * phi
        level, height, upward, downward = self._centre(self._nearby(phi.real.mid()))
        distance = phi - self.overlap * level
        exponent = self.rate * distance
        # The curvature is subtracted before exp is taken, since both exponents can be huge.
        higher, above = upward(exponent - self.curvature)
        lower, below = downward(-exponent - self.curvature)
        total = 1 + higher + lower
        return level - field + 2 * (above - below) / (total * self.root), distance, height * total

    def _centre(self, k: int) -> tuple[arb, arb, _Series, _Series]:
        if k not in self.centres:
            margin, weight, upward, downward = self._around(k)
            height = weight / (2 * arb.pi() * self.variance).sqrt()
            self.centres[k] = margin / self.root, height, upward, downward
        return self.centres[k]


class _AnyWeights(_Mixture):
    """A noisy or even majority. Its weights need not be log-concave, so every level is summed."""

    def __init__(self, teacher: Teacher, overlap: Fraction) -> None:
        super().__init__(teacher, overlap)
        self.margins, self.weights = zip(*field_weights(teacher), strict=True)
        self.bumps = [
            (float(self.overlap * margin / self.root), float(2 * self.variance * weight.log()))
            for margin, weight in field_weights(teacher)
        ]

    def _nearby(self, phi: arb) -> int:
        place = float(phi)
        heights = [height - (place - centre) ** 2 for centre, height in self.bumps]
        return heights.index(max(heights))

    def _around(self, k: int) -> tuple[int, arb, _Series, _Series]:
        def series(weights: Sequence[arb]) -> _Series:
            coefficients = [
                weight / self.weights[k] * (-self.curvature * j * (j - 1)).exp()
                for j, weight in enumerate(weights, 1)
            ]
            return _Series(coefficients, complete=True)

        above, below = self.weights[k + 1 :], self.weights[:k][::-1]
        return self.margins[k], self.weights[k], series(above), series(below)


class _Binomial(_Mixture):
    """An odd majority. Its weights are log-concave, so the far levels can be bounded."""

    def __init__(self, teacher: Teacher, overlap: Fraction) -> None:
        super().__init__(teacher, overlap)
        m = self.m
        self.spread = math.sqrt(float(self.variance) * (m + 1)) / 2
        """The posterior's standard deviation, in levels."""
        # A normal law falls below 2^(−precision) within √(2 ln 2 · precision) deviations.
        self.terms = math.ceil(self.spread * (math.sqrt(2 * math.log(2) * ctx.prec) + 3)) + 2
        shrunk, spread = ball(overlap**2) / self.root, self.variance * self.root
        self.ties = [
            (shrunk * even + spread * math.atanh(even / (m + 1))).mid() for even in range(2, m, 2)
        ]
        """The values of Rφ at which neighbouring levels are equally likely."""

    def _nearby(self, phi: arb) -> int:
        k = bisect_left(self.ties, (self.overlap * phi).mid())
        return k - k % (int(self.spread) or 1)  # levels within a deviation share their series

    def _around(self, k: int) -> tuple[int, arb, _Series, _Series]:
        index = self.m // 2 - k
        weight = arb.bin_uiui(self.m, index) / arb(2) ** (self.m - 1)
        return 2 * k + 1, weight, self._series(index, index), self._series(self.m - index, k)

    def _series(self, index: int, levels: int) -> _Series:
        """c_j = exp(−curvature · j(j−1)) C(m, index − j)/C(m, index), for j from 1 to `levels`."""
        coefficients, binomial = [], arb(1)
        for j in range(1, min(levels, self.terms + 2) + 1):
            binomial = binomial * (index - j + 1) / (self.m - index + j)
            coefficients.append(binomial * (-self.curvature * j * (j - 1)).exp())
        return _Series(coefficients, complete=len(coefficients) == levels)


class _Series:
    """Σ c_j tʲ and Σ j c_j tʲ over j ≥ 1, for log-concave c_j of which only the first are given."""

    def __init__(self, coefficients: list[arb], *, complete: bool) -> None:
        kept, self.beyond = (
            (coefficients, []) if complete else (coefficients[:-2], coefficients[-2:])
        )
        self.sum = acb_poly([0, *kept])
        self.moment = acb_poly([j * c for j, c in enumerate([arb(0), *kept])])
        self.first_omitted = len(kept) + 1

    def __call__(self, exponent: acb) -> tuple[acb, acb]:
        if self.first_omitted == 1:
            return acb(0), acb(0)
        t = exponent.exp()
        if not self.beyond:
            return self.sum(t), self.moment(t)
        # From term n on, each is at most r times the last: both tails are below n c_n |t|ⁿ/(1−r)².
        (first, second), n, size = self.beyond, self.first_omitted, t.abs_upper()
        ratio = size * second / first
        if not ratio < 1:
            return acb("nan"), acb("nan")
        bound = arb(0, (n * first * size**n / (1 - ratio) ** 2).upper())
        return self.sum(t) + acb(bound, bound), self.moment(t) + acb(bound, bound)


class _Sphere:
    """The density and Υ for a normal field. Noise in the field adds to the variance in erfc."""

    def __init__(self, teacher: Teacher, overlap: Fraction) -> None:
        variance, blur = ball(1 - overlap**2), ball(1 - overlap**2 + teacher.noise**2)
        self.flips, self.kept = ball(2 * teacher.flip), ball(1 - 2 * teacher.flip)
        self.unit = -ball(overlap) / (2 * blur).sqrt()
        self.height = self.kept * variance * (2 / (arb.pi() * blur)).sqrt()

    def upsilon(self, phi: acb) -> acb:
        x = self.unit * phi
        if x.real > FAR_OUT and self.flips.is_zero():
            # √π exp(x²) erfc(x) = U(½, ½, x²).
            return self.height * arb.pi().sqrt() / (x * x).hypgeom_u(acb(0.5), acb(0.5))
        return self.density_and_upsilon(phi)[1]

    def density_and_upsilon(self, phi: acb) -> tuple[acb, acb]:
        x = self.unit * phi
        tail = self.flips + self.kept * x.erfc()
        density = tail * (-phi * phi / 2).exp() / (2 * arb.pi()).sqrt()
        return density, self.height * (-x * x).exp() / tail


def _level_less(m: int, odd: int, number: Fraction) -> arb:
    """odd/√m − number, which is exactly 0 where they are equal."""
    if number > 0 and number**2 * m == odd**2:
        return arb(0)
    return odd / arb(m).sqrt() - ball(number)


def nearest_odd(m: int, square: Fraction) -> int:
    """2k + 1 for the level nearest to √square; at a tie, the higher."""
    return min(math.isqrt(int(square * m)) | 1, m)


def _upsilon_at_one(m: int, phi: Fraction) -> arb:
    odd = nearest_odd(m, max(phi, Fraction(0)) ** 2)
    if odd > 1 and phi**2 * m == (odd - 1) ** 2:
        # Midway between two levels, the odds of the higher tend to (w_k/w_{k−1}) exp(2k/m).
        odds = ball(Fraction(m - odd + 2, m + odd)) * ball(Fraction(odd - 1, m)).exp()
        return (odds - 1) / ((odds + 1) * arb(m).sqrt())
    return _level_less(m, odd, phi)


def _average_at_one(product: Product) -> arb:
    """At R = 1 the stability is a level of the teacher, where the teacher's own Υ vanishes."""
    if product.spherical_factors:
        return arb(0)
    teacher = product.teacher.squared_norm

    def offset(student: Teacher, odd: int) -> arb:
        m = student.squared_norm
        nearest = nearest_odd(m, Fraction(odd**2, teacher))
        if nearest**2 * teacher == odd**2 * m:
            return arb(0)
        return nearest / arb(m).sqrt() - odd / arb(teacher).sqrt()

    total = arb(0)
    for odd, weight in field_weights(product.teacher):
        first = offset(product.first, odd)
        total += (
            weight * first * (-first if product.second is None else offset(product.second, odd))
        )
    return total
