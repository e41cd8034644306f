"""Our two laws for large m, straight from their statements.

`numeric.estimates` sums the theta form as a Fourier series. Here it is integrated by brute force.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import erfcx, softmax

_NOISE = np.linspace(-9, 9, 181)
_NOISE_WEIGHTS = softmax(-(_NOISE**2) / 2)
_SCAN = np.concatenate([np.geomspace(4, 0.2, 60), np.geomspace(0.1, 1e-6, 12)])
"""Values of m·v, in the order in which learning meets them. Above 4 the lattice does not show,
and below 0.2 the drift is nearly a straight line."""


class ThetaForm(NamedTuple):
    """The theta form, with the constants that a wrong variant changes."""

    nome: Fraction = Fraction(1, 2)
    """q = exp(−nome · π²mv)."""
    envelope: Fraction = Fraction(4, 3)
    edge: int = 1

    @cache  # noqa: B019 (a few constant instances)
    def error(self, teacher: int, student: int) -> float:
        """The residual error at its first zero; 0 if there is none."""
        agreeing = np.arange(teacher // 2 + 1, teacher + 1)
        fields = ((2 * agreeing - teacher) / math.sqrt(teacher))[:, None]
        weights = np.array([math.comb(teacher, k) / 2 ** (teacher - 1) for k in agreeing])

        def drift(v: float) -> float:
            a = (1 - v) * fields + math.sqrt(v * (1 - v)) * _NOISE

            def drift_of(upsilon: Any) -> float:
                return float(weights @ (upsilon * (2 * (fields - a) - upsilon)) @ _NOISE_WEIGHTS)

            stretch = 2 * float(self.nome)
            lattice = _lattice_upsilon(a, student, stretch * v) / stretch
            edge = math.sqrt(2 * v / math.pi) / erfcx(-a / math.sqrt(2 * v))
            envelope = float(self.envelope) * v**2 / (student * teacher)
            return drift_of(lattice) + self.edge * drift_of(edge) + envelope

        return _error(_first_zero(drift, student))


class ClosedForm(NamedTuple):
    """The closed form, with the constants that a wrong variant changes."""

    constant: Fraction = Fraction(3, 2)
    swing: int = 2
    """K = 1 + swing · cos^(m_B)."""

    def k(self, teacher: int, student: int, v: float) -> float:
        angle = math.pi * math.sqrt(student / teacher) * (1 - v)
        return 1 + self.swing * math.cos(angle) ** teacher

    def variance(self, teacher: int, student: int) -> float:
        """Its largest solution v; 0 if there is none."""
        size = float(self.constant) * (math.pi * student) ** 2 * teacher
        return _first_zero(
            lambda v: (
                1 - size * self.k(teacher, student, v) * math.exp(-(math.pi**2) * student * v)
            ),
            student,
        )

    def error(self, teacher: int, student: int) -> float:
        return _error(self.variance(teacher, student))


def _lattice_upsilon(a: Any, m: int, v: float) -> Any:
    """v ∂/∂a of ln ϑ(π√m a), with ϑ as a sum of Gaussians on the odd multiples of 1/√m."""
    if m * v > 1:  # the Gaussians overlap, and the cosines converge faster
        n = np.arange(1, 5)
        terms, u = (-1) ** n * np.exp(-((math.pi * n) ** 2) * m * v / 2), math.pi * math.sqrt(m) * a
        slope = -2 * np.sin(u[..., None] * n) @ (n * terms)
        return math.pi * v * math.sqrt(m) * slope / (1 + 2 * np.cos(u[..., None] * n) @ terms)
    offsets = (np.arange(-9, 12, 2) - a[..., None] * math.sqrt(m) % 2) / math.sqrt(m)
    return (offsets * softmax(-(offsets**2) / (2 * v), axis=-1)).sum(axis=-1)


def _first_zero(function: Callable[[float], float], m: int) -> float:
    for above, below in pairwise(_SCAN[m > _SCAN] / m):
        if function(below) < 0 < function(above):
            return float(brentq(function, below, above, xtol=1e-20, rtol=1e-10))
    return 0.0


def _error(v: float) -> float:
    return math.asin(math.sqrt(v)) / math.pi
