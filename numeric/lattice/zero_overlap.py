"""The drift at R = 0, in closed form: c (2⟨x⟩ − c), where c is the ⟨x⟩ that the student expects."""

from collections.abc import Hashable
from fractions import Fraction

from gmpy2 import comb

from numeric.arithmetic import Arithmetic, Number, wide_arithmetic
from numeric.lattice.product import Product
from symbolic.teachers import Teacher

_BITS = 256
"""Enough to leave a float64 where 2⟨x⟩ and c agree to 60 digits."""


def mean_field(ar: Arithmetic, teacher: Teacher) -> Number:
    """⟨x⟩."""
    square, _ = _squared_mean_field(teacher)
    if teacher.spherical:
        return ar.sqrt(2 * ar.number(square) / ar.pi)
    if not teacher.noise:
        return ar.sqrt(ar.number(square))
    unflipped = Teacher(teacher.dilution, noise=teacher.noise)
    total = sum(n * unflipped.level_weight(ar, n) for n in unflipped.margins)
    return total * ar.sqrt(ar.number(square / teacher.squared_norm))


def initial_drift(product: Product) -> float:
    """The drift at R = 0, to the relative accuracy of float64."""
    if hears_half_its_signal(product):
        return 0.0
    with wide_arithmetic(_BITS) as ar:
        expected = mean_field(ar, product.first)
        return float(expected * (2 * mean_field(ar, product.teacher) - expected))


def hears_half_its_signal(product: Product) -> bool:
    """Whether it is a drift with 2⟨x⟩ = c exactly."""
    if product.second or not product.teacher.noisy:
        return False
    square, unit = _squared_mean_field(product.teacher)
    return (4 * square, unit) == _squared_mean_field(product.first)


def _squared_mean_field(teacher: Teacher) -> tuple[Fraction, Hashable]:
    """⟨x⟩², as a fraction and the name of the irrational number that multiplies it, if any."""
    kept, m = (1 - 2 * teacher.flip) ** 2, teacher.dilution
    if not m:
        return kept / (1 + teacher.noise**2), "2/π"
    if teacher.noise:
        return kept, (m, teacher.noise)
    return kept * m * Fraction(int(comb(m - 1, m // 2)), 2 ** (m - 1)) ** 2, None
