"""The drift, its roots and the learning curve under rule (6)."""

import math
from fractions import Fraction

import mpmath
from gmpy2 import mpq
lazy import numpy as np

from numeric.arithmetic import FLOAT, Number
from numeric.lattice.averages import planned
from numeric.lattice.perfect_overlap import leak
from numeric.lattice.product import Product
from numeric.lattice.to_digits import average
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, bits_for, rounded_to_mpfr, size_in_bits
from numeric.secant import refined
from symbolic.inputs.arguments import exact
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher
lazy from numeric.courses import Course
lazy from numeric.floats import Floats
lazy from numeric.lattice.curves import SOLVER_ACCURACY, solve
lazy from numeric.lattice.drift_profile import Profile, Root, drift_profile
lazy from numeric.lattice.float_averages import float_average

_SHARP = 1e-10
"""A curve whose ln v is less certain than this, relative to it, is worth a refined root."""

_RAREST_LEAK = 7000
"""In e-folds. The disagreement at the root needs as many more digits of v as the leak has zeros."""

_LEAST_SQUARE = 1e-12
"""A root with a smaller R² is too close to v = 1 for float64 to start its refinement."""

_AVERAGES_PER_ROOT = 2.5
"""The secant's steps together cost about this many averages at full precision."""


class LatticeEngine:
    def __init__(self, teacher: Teacher, prior: Teacher) -> None:
        self.product = Product(teacher, prior)

    def drift(self, overlap: Fraction, digits: int) -> mpmath.mpf:
        return average(self.product, overlap, digits)

    def float_drift(self, overlap: Floats) -> Floats:
        return float_average(self.product, overlap)

    def root_variances(self, digits: int) -> list[Exact]:
        if self.product.matched:
            return []
        profile = drift_profile(self.product)
        roots = profile.roots()
        if roots and 1 - roots[0].variance < _LEAST_SQUARE:
            raise AccuracyError(
                "the noise so nearly stops all learning that the root is too close to overlap 0 "
                "to be found"
            )
        wanted = {root: _bits_to_refine(root, digits) for root in roots}
        stuck = [] if profile.escapes else [mpq(1)]
        last = []
        if (len(stuck) + len(wanted)) % 2 == self.product.attracts_to_one:
            last = [self._root_of_the_leak(profile, digits)]
        refuse_if_slow(sum(self._seconds(root, bits) for root, bits in wanted.items() if bits))
        return [*stuck, *(self._refined(root, bits) for root, bits in wanted.items()), *last]

    def course(self, alpha: Floats, start: Fraction | None) -> Course:
        profile, variance = drift_profile(self.product), float(1 - (start or 0) ** 2)
        if math.log(variance) < profile.floor and profile.rate(profile.floor) < 0:
            profile = drift_profile(self.product, variance)
        log_variance, uncertainty = solve(profile, alpha, start or Fraction(0))
        if (uncertainty > _SHARP * abs(log_variance)).any() and not self.product.matched:
            self._sharpen(profile, log_variance, uncertainty)
        return Course(log_variance, uncertainty)

    def _sharpen(self, profile: Profile, log_variance: Floats, uncertainty: Floats) -> None:
        """Where the curve has come to rest on a flat root, put in the root itself."""
        for root in profile.roots():
            resting = np.isclose(
                log_variance, math.log(root.variance), rtol=SOLVER_ACCURACY, atol=0
            )
            if resting.any() and root.slope > 0 and 1 - root.variance > _LEAST_SQUARE:
                bits = FLOAT.bits + size_in_bits(1 / (1 - root.variance))
                log_variance[resting] = _logarithm(self._refined(root, bits))
                uncertainty[resting] = SOLVER_ACCURACY * abs(log_variance[resting])

    def _root_of_the_leak(self, profile: Profile, digits: int) -> Exact:
        """The last root, which slight noise puts closer to R = 1 than the profile reaches."""
        if profile.log_leak == -math.inf:
            raise AccuracyError("the roots found do not match the sign of the drift near overlap 1")
        if self.product.first.spherical or profile.log_leak < -_RAREST_LEAK:
            raise AccuracyError(
                f"wrong labels are as rare as 1e{profile.log_leak / math.log(10):.0f}, which puts "
                "the root too close to overlap 1 to be found; raise the noise, or leave it out"
            )
        bits = bits_for(digits) + math.ceil(-profile.log_leak / math.log(2))
        return mpq(exact("leak", leak(self.product, bits)))

    def _seconds(self, root: Root, bits: int) -> float:
        with planned(self.product, mpq(root.variance), bits + _flatness(root)) as plan:
            return _AVERAGES_PER_ROOT * plan.seconds

    def _refined(self, root: Root, bits: int) -> Exact:
        if not bits:
            return mpq(root.variance)

        def drift(variance: Number, bits: int, final: bool) -> Number:
            with planned(self.product, mpq(variance), bits + _flatness(root)) as plan:
                value = plan.value(confirm=final)
            return rounded_to_mpfr(value)

        if variance := refined(drift, root.variance, root.slope, (root.lower, root.upper), bits):
            return variance
        overlap = math.sqrt(1 - root.variance)
        raise AccuracyError(f"the root near overlap {overlap:.9g} did not converge")


def _logarithm(variance: Exact) -> float:
    return math.log1p(variance - 1) if 2 * variance > 1 else math.log(variance)


def _bits_to_refine(root: Root, digits: int) -> int:
    """The bits of v that `digits` need, or 0 if float64 has them already.

    The disagreement is about exp(−1/2v), so it needs more digits of v than it shows. So does a
    small overlap, √(1 − v).
    """
    room = min(root.variance, 1 - root.variance)
    if root.error < room / 10 ** min(digits + 1, 20):
        return 0
    return bits_for(digits) + size_in_bits(1 / room)


def _flatness(root: Root) -> int:
    """The bits lost in turning an absolute error of the drift into a relative error of v."""
    return size_in_bits(1 / (root.slope * root.variance)) + 2
