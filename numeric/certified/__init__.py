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

from numeric.arithmetic import arb_precision
from numeric.certified.balls import average_ball, upsilon_ball
from numeric.certified.costs import integration_seconds
from numeric.lattice.product import Product
from numeric.lattice.to_digits import average
from numeric.lattice.zero_overlap import hears_half_its_signal
from numeric.limits import MAX_POINT_DILUTION, MAX_STUDENT, MAX_TEACHER, refuse_if_slow
from numeric.lookups import integrals
from numeric.precision import bits_for, magnitude, size_in_bits, unrounded
from numeric.students import Optimal, StudentLike, read_student
from symbolic.inputs.arguments import Real, exact, significant_digits, unit_interval
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.outputs.rows import over_lists
from symbolic.teachers import Teacher, TeacherLike, read_prior, read_teacher
lazy from numeric.certified.brackets import certified_roots

_CLOSEST, _CLOSEST_FOR_INF = 1e-50, 1e-9
"""The least 1 − R², other than 0, at which an average is certified."""

_EXTRA_BITS = (0, 32, 128, 512, 2048, 8192, 40_000)
"""Tried in turn. The last covers the cancellation that an argument of 10,000 digits can cause."""


class Enclosure(NamedTuple):
    """lower ≤ the true value ≤ upper. Both are exact binary numbers: round them outward."""

    lower: mpmath.mpf
    upper: mpmath.mpf


@over_lists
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


@over_lists
def integral(
    teacher: TeacherLike, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30
) -> Enclosure:
    """Bounds on the integral (20), over the whole real line, that agree to `digits` digits.

    >>> [mpmath.nstr(bound, 12) for bound in integral(1, 3, 3, "0.9", digits=15)]
    ['0.0328346720215', '0.0328346720215']
    """
    product = integrals.read_product(teacher, m1, m2)
    return _enclose(product, unit_interval("overlap", overlap), significant_digits(digits))


@over_lists
def drift(
    teacher: TeacherLike, student: StudentLike, overlap: Real, *, digits: Real = 30
) -> Enclosure:
    """Bounds on dR²/dα of eq. (8) that agree to `digits` digits, for a student of rule (6).

    >>> drift(1, 3, "0.93", digits=3).upper < 0
    True
    """
    product = _read_pair(teacher, student, MAX_STUDENT)
    return _enclose(product, unit_interval("overlap", overlap), significant_digits(digits))


@over_lists
def roots(teacher: TeacherLike, student: StudentLike, *, digits: Real = 30) -> list[Enclosure]:
    """An interval of overlaps for each of `numeric.roots`, and the proof that none is missing.

    Certified: each interval holds exactly one root of eq. (10), and 0 ≤ R < 1 holds no other.

    >>> [mpmath.nstr(root.lower, 6) for root in roots(1, 45, digits=8)], roots(1, 49)
    (['0.989121', '0.996001', '0.998457'], [])
    """
    return _roots(_read_pair(teacher, student, MAX_TEACHER), significant_digits(digits))[1]


@over_lists
def fixed_point(teacher: TeacherLike, student: StudentLike, *, digits: Real = 30) -> Enclosure:
    """An interval of overlaps around `numeric.fixed_point`, where learning from R = 0 stops.

    Certified: it holds exactly one root of eq. (10), and the drift is positive at all lower
    overlaps. Both bounds are 1 if the drift is positive on all of 0 ≤ R < 1, and 0 if it is
    negative at R = 0.

    >>> [mpmath.nstr(bound, 12) for bound in fixed_point(1, 3, digits=15)]
    ['0.926291373602', '0.926291373602']
    """
    rises, found = _roots(_read_pair(teacher, student, MAX_TEACHER), significant_digits(digits))
    return found[0] if rises and found else Enclosure(mpmath.mpf(rises), mpmath.mpf(rises))


def _read_pair(teacher: TeacherLike, student: StudentLike, limit: int) -> Product:
    teacher = read_teacher(teacher, limit)
    student = read_student(student, MAX_STUDENT).facing(teacher)
    if not isinstance(student, Optimal):
        raise InputError(
            f"student must be an odd number, inf or matched to be certified; got {student}"
        )
    return Product(_with_equal_weights(teacher), student.prior)


def _with_equal_weights(teacher: Teacher) -> Teacher:
    if teacher.weights:
        raise InputError(
            "teacher must have equal weights to be certified, since others need several order "
            "parameters; ask for the value without bounds"
        )
    return teacher


def _roots(product: Product, digits: int) -> tuple[int, list[Enclosure]]:
    """1 if the drift is positive at R = 0 and else 0; and an interval for each root."""
    sign, intervals = certified_roots(product, bits_for(digits))
    return int(sign > 0), [Enclosure(*map(_dyadic, interval)) for interval in intervals]


def _enclose(product: Product, overlap: Fraction, digits: int) -> Enclosure:
    teacher, bits, variance = _with_equal_weights(product.teacher), bits_for(digits), 1 - overlap**2
    if overlap == 1:
        if not teacher.in_the_paper or (teacher.spherical and not product.spherical_factors):
            raise InputError(
                f"overlap must be below 1 to certify an average for the teacher {teacher}"
            )
        return _tighten(lambda _: average_ball(product, overlap, arb(0)), digits, bits + 64)
    if overlap == 0 and hears_half_its_signal(product):  # an identity of fractions
        return Enclosure(mpmath.mpf(0), mpmath.mpf(0))
    closest = _CLOSEST
    if product.spherical_factors and not teacher.spherical:
        # The integrand peaks where a steeply falling Υ meets a steeply rising density. Arb finds
        # that peak only by cutting the whole slope into very short pieces.
        closest = _CLOSEST_FOR_INF / teacher.squared_norm
    if variance < closest:
        raise InputError(
            f"overlap is too close to 1 to certify; keep 1 − overlap² above {closest:.2g}"
        )
    size = magnitude(average(product, overlap, 1))
    # A small average costs extra bits if its terms cancel. With Υ(m = ∞) they are small themselves.
    cancelled = 0 if product.spherical_factors and teacher.in_the_paper else max(-size, 0)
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
    for extra in _EXTRA_BITS:
        with arb_precision(precision + extra):
            value = enclose(extra)
            if value.is_finite() and value.rel_accuracy_bits() >= bits_for(digits) - 8:
                return Enclosure(
                    *(_binary(*end.man_exp()) for end in (value.lower(), value.upper()))
                )
    raise AccuracyError(f"Arb could not enclose the value to {digits} digits; ask for fewer")


def _binary(mantissa: SupportsInt, exponent: SupportsInt) -> mpmath.mpf:
    return unrounded(libmp.from_man_exp(int(mantissa), int(exponent)))


def _dyadic(number: Fraction) -> mpmath.mpf:
    return _binary(number.numerator, 1 - number.denominator.bit_length())
