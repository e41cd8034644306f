"""Hebb's rule, which has a closed form: from J = 0, R² = cα/(1 + cα) with c = ⟨x⟩²."""

from dataclasses import dataclass
from fractions import Fraction

import mpmath
lazy import numpy as np

import symbolic
from numeric.arithmetic import wide_arithmetic
from numeric.precision import FLOAT_DIGITS, Exact, as_mpf, bits_for
from symbolic.teachers import Teacher
lazy from numeric.floats import Floats, variance_at


@dataclass(frozen=True)
class HebbEngine:
    teacher: Teacher

    @property
    def rate(self) -> float:
        """c, the square of the teacher's mean aligned field."""
        return float(self.drift(Fraction(0), FLOAT_DIGITS))

    def drift(self, overlap: Fraction, digits: int) -> mpmath.mpf:
        """c (1 − R²)², along the curve. Off it, the drift depends on Q too."""
        bits, m = bits_for(digits), self.teacher.dilution
        with wide_arithmetic(bits + 8) as ar:
            rate = ar.number(symbolic.coefficient(m, 0)) if m else 2 / ar.pi
            return as_mpf(rate * ar.number((1 - overlap**2) ** 2), bits)

    def float_drift(self, overlap: Floats) -> Floats:
        return self.rate * variance_at(overlap) ** 2

    def root_variances(self, digits: int) -> list[Exact]:
        return []

    def course(self, alpha: Floats) -> tuple[Floats, float]:
        return -np.log1p(self.rate * alpha), 1.0
