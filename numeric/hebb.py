"""Hebb's rule, which has a closed form: from J = 0, R² = cα/(1 + cα) with c = ⟨x⟩²."""

from dataclasses import dataclass
from fractions import Fraction

import mpmath
lazy import numpy as np

import symbolic
from numeric.arithmetic import Arithmetic, Number, wide_arithmetic
from numeric.precision import FLOAT_DIGITS, Exact, as_mpf, bits_for, size_in_bits
from symbolic.teachers import Teacher
lazy from numeric.courses import Course
lazy from numeric.floats import Floats, variance_at

_SPARE_BITS = 28
"""For the sum over the levels, in which those of opposite sign cancel if the noise is large."""


@dataclass(frozen=True)
class HebbEngine:
    teacher: Teacher

    @property
    def rate(self) -> float:
        """c, the square of the teacher's mean aligned field."""
        return float(self.drift(Fraction(0), FLOAT_DIGITS))

    def drift(self, overlap: Fraction, digits: int) -> mpmath.mpf:
        """c (1 − R²)², along the curve. Off it, the drift depends on Q too."""
        bits = bits_for(digits)
        with wide_arithmetic(
            bits + _SPARE_BITS + size_in_bits(1 / (1 - 2 * self.teacher.flip))
        ) as ar:
            rate = _mean_field(ar, self.teacher) ** 2
            return as_mpf(rate * ar.number((1 - overlap**2) ** 2), bits)

    def float_drift(self, overlap: Floats) -> Floats:
        return self.rate * variance_at(overlap) ** 2

    def root_variances(self, digits: int) -> list[Exact]:
        return []

    def course(self, alpha: Floats, start: Fraction | None) -> Course:
        """J·B grows by ⟨x⟩ for each unit of α, and the square of the rest of J by 1."""
        if start is None:
            odds = self.rate * alpha  # R²/(1 − R²)
        else:
            odds = (float(start) + self.rate**0.5 * alpha) ** 2 / (float(1 - start**2) + alpha)
        return Course(-np.log1p(odds), 0.0)


def _mean_field(ar: Arithmetic, teacher: Teacher) -> Number:
    """⟨x⟩."""
    if teacher.spherical:
        signal = ar.number((1 - 2 * teacher.flip) ** 2 / (1 + teacher.noise**2))
        return ar.sqrt(2 * signal / ar.pi)
    if teacher.in_the_paper:  # its square is a_0 of (32), which needs no sum
        return ar.sqrt(ar.number(symbolic.coefficient(teacher.squared_norm, 0)))
    total = sum(n * teacher.level_weight(ar, n) for n in teacher.margins)
    return total / ar.sqrt(teacher.squared_norm)
