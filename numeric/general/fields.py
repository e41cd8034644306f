"""The joint law of the stability φ and the teacher's aligned field, laid out for a quadrature.

Either law is a sum of terms, each a density in a variable x with φ = centres[term] + spread · x.
"""

import math
from abc import ABC, abstractmethod
from functools import lru_cache

import gmpy2
import numpy as np
from numpy.typing import NDArray

from numeric.arithmetic import Arithmetic, Number, fast_arithmetic
from symbolic.teachers import Teacher

_PANELS_A_SIDE = 4
"""Of a Gaussian peak. Each is then about two standard deviations wide."""

_WIDENING = 3
"""Away from the edge of the sphere's law at φ = 0, each panel ends this many times further out."""


class Fields(ABC):
    centres: Number
    spread: Number

    def __init__(self, overlap: gmpy2.mpq, ar: Arithmetic) -> None:
        self.ar = ar
        self.overlap, self.variance = ar.number(overlap), ar.number(1 - overlap**2)
        self.deviation = self.variance**0.5

    def normal(self, x: Number) -> Number:
        peak = 1 / self.ar.sqrt(2 * self.ar.pi)
        return peak * self.ar.exp(-x * x / 2)

    @abstractmethod
    def edges(self, depth: float) -> tuple[list[list[Number]], Number]:
        """Panel edges for each term, out to a probability exp(−depth).

        Also, for each term, the magnitude to which the rounding of x is relative.
        """

    @abstractmethod
    def densities(self, term: NDArray[np.intp], x: Number) -> tuple[Number, Number]:
        """The density of x, and the same times the mean there of the teacher's field less Rφ."""


def fields_of(teacher: Teacher, overlap: gmpy2.mpq, ar: Arithmetic) -> Fields:
    return (_Sphere if teacher.spherical else _Levels)(teacher, overlap, ar)


class _Levels(Fields):
    """Eq. (4): with probability w_k the field is μ_k, and φ = Rμ_k + x √(1−R²) for a normal x."""

    def __init__(self, teacher: Teacher, overlap: gmpy2.mpq, ar: Arithmetic) -> None:
        super().__init__(overlap, ar)
        self.levels, self.weights, self.log_weights = _levels(teacher, ar)
        self.centres, self.spread = self.overlap * self.levels, self.deviation

    def edges(self, depth: float) -> tuple[list[list[Number]], Number]:
        reach = np.sqrt(2 * (depth + self.log_weights[self.log_weights > -depth]))
        edges = self.ar.number(np.outer(reach, np.linspace(-1, 1, 2 * _PANELS_A_SIDE + 1)))
        return [list(row) for row in edges], abs(self.centres) / self.spread + reach[0]

    def densities(self, term: NDArray[np.intp], x: Number) -> tuple[Number, Number]:
        density = self.weights[term] * self.normal(x)
        upsilon = self.variance * self.levels[term] - self.overlap * self.deviation * x
        return density, density * upsilon


class _Sphere(Fields):
    """A normal field. With s² = 1 − R² + noise², x = φ has the density

        2 N(φ) [flip + (1 − 2 flip) H(−Rφ/s)].

    By Stein's lemma, the mean of the field less Rφ is (1 − R²)/R times the bracket's log slope.
    """

    def __init__(self, teacher: Teacher, overlap: gmpy2.mpq, ar: Arithmetic) -> None:
        super().__init__(overlap, ar)
        self.centres, self.spread = ar.number(np.zeros(1)), 1
        self.flip, self.signal = (
            ar.number(gmpy2.mpq(p)) for p in (teacher.flip, 1 - 2 * teacher.flip)
        )
        self.width = ar.number(1 - overlap**2 + teacher.noise**2) ** 0.5

    def edges(self, depth: float) -> tuple[list[list[Number]], Number]:
        reach = self.ar.number(math.copysign(math.sqrt(2 * depth), self.overlap))
        unit = reach * min(self.width or 1, 1) / _PANELS_A_SIDE
        right = [unit * step for step in range(_PANELS_A_SIDE)]
        while abs(_WIDENING * right[-1]) < abs(reach):
            right.append(_WIDENING * right[-1])
        right.append(reach)
        if self.flip:
            wrong = right
        else:  # only the blurred edge reaches over to the wrong side
            wrong = [unit * step for step in range(_PANELS_A_SIDE + 1 if self.width else 0)]
        return [right + [-edge for edge in wrong]], np.array([abs(unit)])

    def densities(self, term: NDArray[np.intp], x: Number) -> tuple[Number, Number]:
        normal, scaled = self.normal(x), self.overlap * x / self.width
        tail = self.ar.erfc(-scaled * self.ar.sqrt(self.ar.number(0.5)))
        pull = 2 * self.signal * (self.variance / self.width if self.width else 0)
        return normal * (2 * self.flip + self.signal * tail), pull * normal * self.normal(scaled)


@lru_cache(maxsize=32)
def _levels(teacher: Teacher, ar: Arithmetic) -> tuple[Number, Number, NDArray[np.float64]]:
    """μ_k, w_k and ln w_k, the likeliest first, so that those within a given depth come first."""
    with fast_arithmetic(ar.bits + 32) as precise:
        pairs = sorted(
            ((teacher.level_weight(precise, n), n) for n in teacher.margins), reverse=True
        )
    weights, margins = zip(*pairs, strict=True)
    levels = ar.number(np.array(margins, float)) / ar.number(teacher.squared_norm) ** 0.5
    logs = np.array([float(gmpy2.log(weight)) for weight in weights])
    return levels, ar.number(np.array(weights)), logs
