"""The drift, its roots and the learning curve under rule (6)."""

import math
from fractions import Fraction

import mpmath
from gmpy2 import mpq
lazy import numpy as np
lazy from scipy.integrate import odeint

from numeric.arithmetic import Number
from numeric.lattice.averages import planned
from numeric.lattice.product import Product
from numeric.lattice.to_digits import average
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, bits_for, size_in_bits
from numeric.secant import refined
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import Teacher
lazy from numeric.courses import Course
lazy from numeric.floats import Floats
lazy from numeric.lattice.drift_profile import Root, drift_profile
lazy from numeric.lattice.float_averages import float_average

_LINEAR_UNTIL = 1e-13
"""Up to this α the first term of the Taylor series is the curve."""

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
        roots = drift_profile(self.product).roots()
        if len(roots) % 2 == self.product.vanishes_at_one:
            raise AccuracyError("the roots found do not match the sign of the drift near overlap 1")
        wanted = {root: _bits_to_refine(root, digits) for root in roots}
        refuse_if_slow(sum(self._seconds(root, bits) for root, bits in wanted.items() if bits))
        return [
            self._refined(root, bits) if bits else mpq(root.variance)
            for root, bits in wanted.items()
        ]

    def course(self, alpha: Floats, start: Fraction | None) -> Course:
        """The ODE is solved for ln(1 − R²), so the error keeps its relative accuracy."""
        rate = drift_profile(self.product).rate
        times, places = np.unique(np.append(_LINEAR_UNTIL, alpha), return_inverse=True)
        log_variance: Floats = -rate(0) * times
        later = times >= _LINEAR_UNTIL
        if later.sum() > 1:
            solution, report = odeint(
                lambda s, _: -rate(float(s[0])),
                [-rate(0) * _LINEAR_UNTIL],
                times[later],
                rtol=1e-13,
                atol=1e-30,
                mxstep=100_000,
                full_output=True,
            )
            if (message := report["message"]) != "Integration successful.":
                raise AccuracyError(f"the learning curve could not be integrated: {message}")
            log_variance[later] = solution[:, 0]
        return Course(log_variance[places[1:]].reshape(alpha.shape), 1e-9)

    def _seconds(self, root: Root, bits: int) -> float:
        with planned(self.product, mpq(root.variance), bits + _flatness(root)) as plan:
            return _AVERAGES_PER_ROOT * plan.seconds

    def _refined(self, root: Root, bits: int) -> Exact:
        def drift(variance: Number, bits: int, final: bool) -> Number:
            with planned(self.product, mpq(variance), bits + _flatness(root)) as plan:
                return plan.value(confirm=final)

        if variance := refined(drift, root.variance, root.slope, (root.lower, root.upper), bits):
            return variance
        overlap = math.sqrt(1 - root.variance)
        raise AccuracyError(f"the root near overlap {overlap:.9g} did not converge")


def _bits_to_refine(root: Root, digits: int) -> int:
    """The bits of v that `digits` need, or 0 if float64 has them already.

    The disagreement is about exp(−1/2v), so it needs more digits of v than it shows.
    """
    if root.error < root.variance / 10 ** min(digits + 1, 20):
        return 0
    return bits_for(digits) + size_in_bits(1 / root.variance)


def _flatness(root: Root) -> int:
    """The bits lost in turning an absolute error of the drift into a relative error of v."""
    return size_in_bits(1 / (root.slope * root.variance)) + 2
