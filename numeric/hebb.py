"""Hebb's rule, which has a closed form: from J = 0, R² = cα/(1 + cα) with c = ⟨x⟩²."""

from dataclasses import dataclass
from fractions import Fraction

import mpmath
lazy import numpy as np

from numeric.arithmetic import wide_arithmetic
from numeric.mean_field import mean_field
from numeric.precision import FLOAT_DIGITS, Exact, as_mpf, bits_for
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
        with wide_arithmetic(bits + _SPARE_BITS) as ar:
            rate = mean_field(ar, self.teacher) ** 2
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
