"""Rigorous bounds on the reference values, from Arb's ball arithmetic.

The uncertified value serves only to set the tolerance and to say where to look. Were it wrong,
the result would be an error or a wider interval, never an interval without the true value.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, SupportsInt

import mpmath
from flint import arb
from mpmath import libmp

from numeric.arithmetic import arb_precision, fast_arithmetic
from numeric.certified.balls import average_ball, upsilon_ball
from numeric.certified.costs import integration_seconds
from numeric.lattice.engine import LatticeEngine
from numeric.lattice.product import Product
from numeric.lattice.to_digits import average
from numeric.limits import MAX_POINT_DILUTION, MAX_STUDENT, MAX_TEACHER, refuse_if_slow
from numeric.lookups import integrals
from numeric.precision import bits_for, magnitude, size_in_bits
from symbolic.inputs.arguments import Real, exact, significant_digits, unit_interval
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher, TeacherLike, read_prior, read_teacher

_CLOSEST, _CLOSEST_FOR_INF = 1e-50, 1e-9
"""The least 1 − R², other than 0, at which an average is certified."""


class Enclosure(NamedTuple):
    """lower ≤ the true value ≤ upper. Both are exact binary numbers: round them outward."""

    lower: mpmath.mpf
    upper: mpmath.mpf


def upsilon(m: Real, overlap: Real, phi: Real, *, digits: Real = 30) -> Enclosure:
    """Bounds on Υ(φ | R, m) of eq. (7) that agree to `digits` digits.

    >>> [mpmath.nstr(bound, 12) for bound in upsilon(9, "0.99", "0.5")]
    ['-0.159469888557', '-0.159469888557']
    """
    teacher, overlap = read_prior("m", m, MAX_POINT_DILUTION), unit_interval("overlap", overlap)
    phi, digits = exact("phi", phi), significant_digits(digits)
    exponents = (phi**2 + teacher.squared_norm) / (1 - overlap**2 or 1)
    precision = bits_for(digits) + size_in_bits(exponents) + 32
    if teacher.dilution and overlap < 1:
        refuse_if_slow(teacher.dilution * 1e-5 * (1 + (precision / 1000) ** 1.8))
    return _tighten(lambda _: upsilon_ball(teacher, overlap, phi), digits, precision)


def integral(
    teacher: TeacherLike, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30
) -> Enclosure:
    """Bounds on the integral (20), over the whole real line, that agree to `digits` digits.

    >>> [mpmath.nstr(bound, 12) for bound in integral(1, 3, 3, "0.9", digits=15)]
    ['0.0328346720215', '0.0328346720215']
    """
    product = integrals.read_product(teacher, m1, m2)
    return _enclose(product, unit_interval("overlap", overlap), significant_digits(digits))


def drift(teacher: TeacherLike, student: Real, overlap: Real, *, digits: Real = 30) -> Enclosure:
    """Bounds on dR²/dα of eq. (8) that agree to `digits` digits, for an odd student or 'inf'.

    >>> drift(1, 3, "0.93", digits=3).upper < 0
    True
    """
    product = Product(
        read_teacher(teacher, MAX_STUDENT),
        read_prior("student", student, MAX_STUDENT),
    )
    return _enclose(product, unit_interval("overlap", overlap), significant_digits(digits))


def fixed_point(teacher: TeacherLike, student: Real, *, digits: Real = 30) -> Enclosure:
    """An interval of overlaps around `numeric.fixed_point` that holds a root of eq. (10).

    Certified: the drift is positive at `lower` and negative at `upper`; or both are 1, where the
    drift is exactly 0. That no root comes earlier is found numerically, and is not certified.

    >>> [mpmath.nstr(bound, 12) for bound in fixed_point(1, 3, digits=15)]
    ['0.926291373602', '0.926291373602']
    """
    teacher = read_teacher(teacher, MAX_TEACHER)
    prior, digits = read_prior("student", student, MAX_STUDENT), significant_digits(digits)
    _require_certifiable(teacher)
    engine, digits = LatticeEngine(teacher, prior), max(digits, 8)
    product, bits, roots = engine.product, bits_for(digits), engine.root_variances(1)
    if not roots:
        if _enclose(product, Fraction(1), 1) != (0, 0):
            raise AccuracyError("Arb could not confirm that the drift vanishes at overlap 1")
        return Enclosure(mpmath.mpf(1), mpmath.mpf(1))
    refuse_if_slow(2 * _seconds(product, roots[0], bits))
    variance = engine.root_variances(digits)[0]
    # The interval is narrow against 1 − R, so that it fixes the digits of the error too.
    places = bits + size_in_bits(1 / variance)
    with fast_arithmetic(places + 8) as ar:
        middle = int(ar.sqrt(ar.number(1 - variance)) * 2**places)
    lower, upper = middle - 16, middle + 16
    below, above = (_enclose(product, Fraction(end, 2**places), 0) for end in (lower, upper))
    if not below.lower > 0 > above.upper:
        raise AccuracyError("Arb could not confirm that the drift changes sign at the fixed point")
    return Enclosure(_binary(lower, -places), _binary(upper, -places))


def _require_certifiable(teacher: Teacher) -> None:
    if not teacher.in_the_paper:
        raise InputError(f"teacher {teacher} cannot be certified; ask for the value without bounds")


def _enclose(product: Product, overlap: Fraction, digits: int) -> Enclosure:
    _require_certifiable(product.teacher)
    bits, variance = bits_for(digits), 1 - overlap**2
    if overlap == 1:
        if product.teacher.spherical and not product.spherical_factors:
            raise InputError("overlap must be below 1 to certify an average for the teacher inf")
        return _tighten(lambda _: average_ball(product, overlap, arb(0)), digits, bits + 64)
    closest = _CLOSEST
    if product.spherical_factors and not product.teacher.spherical:
        # The peak is where two steep exponentials balance, which balls see only at close range.
        closest = _CLOSEST_FOR_INF / product.teacher.squared_norm
    if variance < closest:
        raise InputError(
            f"overlap is too close to 1 to certify; keep 1 − overlap² above {closest:.2g}"
        )
    size = magnitude(average(product, overlap, 1))
    # A product with Υ(m = ∞) is small because its integrand is. Any other has cancelled.
    cancelled = 0 if product.spherical_factors else max(-size, 0)
    refuse_if_slow(_seconds(product, variance, bits + cancelled))
    return _tighten(
        lambda extra: average_ball(product, overlap, arb(2) ** (size - bits - extra)),
        digits,
        bits + cancelled + size_in_bits(1 / variance) + 32,
    )


def _seconds(product: Product, variance: Fraction, bits: int) -> float:
    return integration_seconds(product.teacher, {*product.students}, float(variance), bits)


def _tighten(enclose: Callable[[int], arb], digits: int, precision: int) -> Enclosure:
    """Call `enclose` with ever more extra bits, until its ball has `digits` digits."""
    for extra in (0, 32, 128, 512, 2048, 8192, 40_000):
        with arb_precision(precision + extra):
            ball = enclose(extra)
            if ball.is_finite() and ball.rel_accuracy_bits() >= bits_for(digits) - 8:
                return Enclosure(*(_binary(*end.man_exp()) for end in (ball.lower(), ball.upper())))
    raise AccuracyError(f"Arb could not enclose the value to {digits} digits; ask for fewer")


def _binary(mantissa: SupportsInt, exponent: SupportsInt) -> mpmath.mpf:
    return mpmath.mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent)))
