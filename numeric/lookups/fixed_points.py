"""Where learning stops: the roots of eq. (10), to any number of digits."""

import math
from dataclasses import dataclass

import mpmath
from gmpy2 import mpq

from numeric.lattice.averages import Product, planned, refuse_if_slow
from numeric.lattice.drift_profile import Root, drift_profile
from numeric.limits import MAX_STUDENT, MAX_TEACHER, Dilution, read_dilution
from numeric.lookups.generalization import disagreement_at, error_at
from numeric.lookups.integrals import vanishes_at_one
from numeric.precision import Exact, as_mpf, bits_for, fast_arithmetic, magnitude, size_in_bits
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real, significant_digits
from symbolic.inputs.errors import AccuracyError
lazy from numeric.general.engine import rule_fixed_point

_MAX_STEPS = 40


@dataclass(frozen=True)
class FixedPoint:
    """The fixed point that the ODE (8) reaches from R = 0."""

    overlap: mpmath.mpf
    error: mpmath.mpf
    disagreement: mpmath.mpf
    later_fixed_points: tuple[mpmath.mpf, ...]
    """The overlaps of any further ones below R = 1, rising. They alternate: unstable, stable."""


def fixed_point(teacher: Real, student: StudentLike, *, digits: Real = 30) -> FixedPoint:
    """The first root R* of eq. (10), the residual error there, and any later roots.

    The overlap is exactly 1 if the drift stays positive all the way there.

    >>> point = fixed_point(1, 45, digits=10)
    >>> [mpmath.nstr(root, 10) for root in (point.overlap, *point.later_fixed_points)]
    ['0.9891206857', '0.9960014576', '0.9984574377']
    >>> fixed_point(1, 49).error
    mpf('0.0')
    """
    teacher = read_dilution("teacher", teacher, MAX_TEACHER)
    student, digits = read_student(student, MAX_STUDENT), significant_digits(digits)
    if not isinstance(student, int | str):
        return rule_fixed_point(teacher, student, digits=digits)
    # Hebb's drift ⟨|b|⟩² v² has no root below R = 1.
    first, *later = ([] if student == "hebb" else root_variances(teacher, student, digits)) or [0]
    return FixedPoint(
        _overlap(first, digits),
        error_at(first, digits),
        disagreement_at(teacher, first, digits),
        tuple(_overlap(variance, digits) for variance in later),
    )


def root_variances(teacher: Dilution, student: Dilution, digits: int) -> list[Exact]:
    """1 − R² at each root below R = 1, in order of rising overlap."""
    product, roots = Product(teacher, student), drift_profile(teacher, student).roots()
    if len(roots) % 2 == vanishes_at_one(product):
        raise AccuracyError("the roots found do not match the sign of the drift near overlap 1")
    seconds = 0.0
    for root in roots:
        if bits := _bits_to_refine(root, digits):
            with planned(product, mpq(root.variance), bits + _flatness(root)) as average:
                seconds += 2.5 * average.seconds
    refuse_if_slow(seconds)
    return [
        _refine(product, root, bits)
        if (bits := _bits_to_refine(root, digits))
        else mpq(root.variance)
        for root in roots
    ]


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


def _refine(product: Product, root: Root, bits: int) -> Exact:
    """The secant method inside the root's bracket, at a precision that rises as it converges.

    It ends only on a drift that the quadrature has confirmed, and that moves v by under 2^(−bits).
    """
    with fast_arithmetic(bits + 16) as ar:
        variance, slope = ar.number(mpq(root.variance)), root.slope
        before = None
        known, gain = 40, 30  # the bits of v that should be right, and that a step should add
        for _ in range(_MAX_STEPS):
            confirm = known >= bits
            precision = min(3 * known, bits) + _flatness(root)
            with planned(product, mpq(variance), precision) as average:
                drift = average.value(confirm=confirm)
            if before and abs(variance - before[0]) > variance / 2 ** (bits - 8):
                slope = (drift - before[1]) / (variance - before[0])
            before, step = (variance, drift), drift / slope
            variance -= step
            if not root.lower < variance < root.upper:
                break
            settled = max(-magnitude(step / variance) if step else bits, 10)
            if confirm and settled >= bits:
                return mpq(variance)
            known, gain = settled + gain, settled
    raise AccuracyError(
        f"the root near overlap {math.sqrt(1 - root.variance):.9g} did not converge"
    )


def _overlap(variance: Exact, digits: int) -> mpmath.mpf:
    with fast_arithmetic(bits_for(digits)) as ar:
        return as_mpf(ar.sqrt(ar.number(1 - variance)))
