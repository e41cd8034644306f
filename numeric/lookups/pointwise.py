"""Functions of the stability φ, to any number of digits: P(φ), Υ(φ) and the amplitude F(φ)."""

from collections.abc import Callable
from fractions import Fraction
from math import isqrt

import mpmath

from numeric.arithmetic import Number, wide_arithmetic
from numeric.lattice.posterior import ROUNDING_BITS, Diluted, Spherical, posterior
from numeric.limits import MAX_POINT_DILUTION
from numeric.precision import size_in_bits, to_digits
from symbolic.inputs.arguments import Real, exact, shown, significant_digits, unit_interval
from symbolic.inputs.errors import InputError
from symbolic.outputs.rows import over_lists
from symbolic.teachers import Teacher, read_prior


@over_lists
def density(m: Real, overlap: Real, phi: Real, *, digits: Real = 30) -> mpmath.mpf:
    """P(φ | m) = Σ w_k N(φ | Rμ_k, 1 − R²), eq. (4). For m = 'inf', 2 N(φ | 0, 1) H(−Rφ/√(1−R²)).

    At R = 1 it is the limit R → 1, which is infinite on a level and refused there.

    >>> mpmath.nstr(density(9, "0.99", "0.5", digits=20), 20)
    '0.67560523717612968373'
    """
    teacher, overlap, phi, digits = _read(m, overlap, phi, digits)
    if overlap == 1:
        if _is_level(teacher, phi):
            raise InputError(
                f"phi = {shown(phi)} is a level, where the density at overlap 1 is a delta "
                "function; take an overlap below 1"
            )
        if not teacher.spherical or phi < 0:
            return mpmath.mpf(0)

    def formula(law: Diluted | Spherical, _: Fraction) -> tuple[Number, Number]:
        [value] = law.along(law.ar.number(phi), law.ar.number(0), 1, density=True).density
        return value, value

    return _evaluate(formula, teacher, overlap, phi, digits)


@over_lists
def upsilon(m: Real, overlap: Real, phi: Real, *, digits: Real = 30) -> mpmath.mpf:
    """Υ(φ | R, m) = ⟨|b|⟩ − Rφ, eqs. (5) and (7); m may be 'inf'.

    At R = 1 it is the limit R → 1: the nearest level less φ.

    >>> mpmath.nstr(upsilon(9, "0.99", "0.5"), 30)
    '-0.159469888557152493392039739689'
    >>> upsilon(9, 1, "5/3")
    mpf('0.0')
    """
    teacher, overlap, phi, digits = _read(m, overlap, phi, digits)
    return _upsilon_over(Fraction(1), teacher, overlap, phi, digits)


@over_lists
def amplitude(m: Real, overlap: Real, phi: Real, *, digits: Real = 30) -> mpmath.mpf:
    """The learning amplitude F = Υ/R of eq. (6) at Q = 1; m may be 'inf'.

    >>> mpmath.nstr(amplitude(1, "0.5", -2), 5)
    '4.0'
    """
    teacher, overlap, phi, digits = _read(m, overlap, phi, digits)
    if overlap == 0:
        raise InputError(
            "overlap must be above 0, as the amplitude (6) divides by it; upsilon is finite there"
        )
    return _upsilon_over(overlap, teacher, overlap, phi, digits)


def _read(
    m: Real, overlap: Real, phi: Real, digits: Real
) -> tuple[Teacher, Fraction, Fraction, int]:
    return (
        read_prior("m", m, MAX_POINT_DILUTION),
        unit_interval("overlap", overlap),
        exact("phi", phi),
        significant_digits(digits),
    )


def _is_level(teacher: Teacher, phi: Fraction) -> bool:
    norm = isqrt(teacher.squared_norm)
    margin = phi * norm
    return norm**2 == teacher.squared_norm and margin % 1 == 0 and int(margin) in teacher.margins


def _upsilon_over(
    divisor: Fraction, teacher: Teacher, overlap: Fraction, phi: Fraction, digits: int
) -> mpmath.mpf:
    if (teacher.dilution == 1 and overlap * phi == 1) or (
        overlap == 1 and (phi >= 0 if teacher.spherical else _is_level(teacher, phi))
    ):
        return mpmath.mpf(0)

    def formula(law: Diluted | Spherical, overlap: Fraction) -> tuple[Number, Number]:
        value, scale = law.upsilon(overlap * phi)
        return value / law.ar.number(divisor), scale / law.ar.number(divisor)

    return _evaluate(formula, teacher, overlap, phi, digits)


def _evaluate(
    formula: Callable[[Diluted | Spherical, Fraction], tuple[Number, Number]],
    teacher: Teacher,
    overlap: Fraction,
    phi: Fraction,
    digits: int,
) -> mpmath.mpf:
    def evaluate(bits: int) -> tuple[Number, Number]:
        below_one = overlap
        if overlap == 1:
            # A fraction p/q that is not on a level or midway between two stays 1/(2m²q²) away
            # from those points. Against that distance this overlap is 1 to all `bits` bits.
            below_one -= Fraction(1, phi.denominator**2 << (bits + 64))
        variance = 1 - below_one**2
        exponents = (phi**2 + teacher.squared_norm) / variance
        with wide_arithmetic(bits + size_in_bits(exponents) + ROUNDING_BITS) as ar:
            return formula(posterior(ar, teacher, variance, bits), below_one)

    return to_digits(digits, evaluate)
