"""⟨x⟩, the mean of a teacher's aligned field: all that a student can learn from at R = 0."""

from collections.abc import Hashable
from fractions import Fraction

from gmpy2 import comb

from numeric.arithmetic import Arithmetic, Number
from symbolic.teachers import Teacher


def mean_field(ar: Arithmetic, teacher: Teacher) -> Number:
    """⟨x⟩."""
    square, _ = squared_mean_field(teacher)
    if teacher.spherical:
        return ar.sqrt(2 * ar.number(square) / ar.pi)
    if not teacher.noise:
        return ar.sqrt(ar.number(square))
    unflipped = Teacher(teacher.dilution, noise=teacher.noise)
    total = sum(n * unflipped.level_weight(ar, n) for n in unflipped.margins)
    return total * ar.sqrt(ar.number(square / teacher.squared_norm))


def squared_mean_field(teacher: Teacher) -> tuple[Fraction, Hashable]:
    """⟨x⟩², as a fraction and the name of the irrational number that multiplies it, if any."""
    kept, m = (1 - 2 * teacher.flip) ** 2, teacher.dilution
    if not m:
        return kept / (1 + teacher.noise**2), "2/π"
    if teacher.noise:
        return kept, (m, teacher.noise)
    return kept * m * Fraction(int(comb(m - 1, m // 2)), 2 ** (m - 1)) ** 2, None
