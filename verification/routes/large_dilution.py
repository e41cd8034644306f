"""The two laws for large m, straight from their definitions, and the algebra that derives them.

`numeric.estimates` sums the theta form as a Fourier series. Here it is integrated by brute force.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import sympy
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


class Step(NamedTuple):
    """One step of a derivation: an identity for sympy to check, and what is neglected in it."""

    text: str
    left: Any
    right: Any
    neglects: str = ""

    @property
    def holds(self) -> bool:
        return bool(sympy.simplify(self.left - self.right) == 0)


_M, _TEACHER, _V, _Q, _R = sympy.symbols("m m_B v q R", positive=True)
_X, _Y, _A, _U, _N, _C, _PHI = sympy.symbols("x y a u n C phi", real=True)


def theta_steps(form: ThetaForm) -> list[Step]:
    m, v, x, y, a, pi = _M, _V, _X, _Y, _A, sympy.pi
    small = sympy.Symbol("epsilon", positive=True)  # 1/√m
    stirling = -(small**-2 + 1) * sympy.log(1 - (small * y) ** 2) / 2
    stirling += y**2 / 2 - y * sympy.atanh(small * y) / small
    log_envelope = (y**2 / 2 - y**4 / 12) / m
    wave = pi * _N * sympy.sqrt(m)
    density = sympy.exp(-((a - (1 - v) * x) ** 2) / (2 * v * (1 - v)))
    upsilon = v * log_envelope.diff(y).subs(y, x)
    envelope_drift = sympy.Poly(2 * v * (x * upsilon - upsilon.diff(x)), x)
    characteristic = sympy.cos(y / sympy.sqrt(_TEACHER)) ** _TEACHER
    return [
        Step(
            r"""With $a = R\phi$, completing the square in (4) gives
$\Upsilon = v\,\partial_a \ln \sum_k b_k\, e^{-(\mu_k - a)^2/2v}$: Gaussians on the levels, under
the envelope $b_k = w_k\, e^{\mu_k^2/2}$.""",
            -((_PHI - _R * y) ** 2) / (2 * (1 - _R**2)),
            y**2 / 2 - (y - _R * _PHI) ** 2 / (2 * (1 - _R**2)) - _PHI**2 / 2,
        ),
        Step(
            r"""By Stirling's formula the envelope is nearly flat:
$\ln b = \text{const} + (\mu^2/2 - \mu^4/12)/m$.""",
            sympy.series(stirling, small, 0, 4).removeO().subs(small, 1 / sympy.sqrt(m)),
            log_envelope,
            r"terms of order $1/m^2$",
        ),
        Step(
            r"""With a flat envelope and no edge, Poisson summation turns the sum into
$\vartheta(u)$. Its harmonic $n$ has the weight $q^{n^2}$, with $q = e^{-\pi^2 m v/2}$.""",
            -(y**2) / (2 * v) + sympy.I * wave * y,
            -((y - sympy.I * wave * v) ** 2) / (2 * v) - form.nome * _N**2 * pi**2 * m * v,
        ),
        Step(
            r"""Given the teacher's field $x$, $a$ is normal with mean $R^2 x$ and variance $R^2 v$.
Integrating by parts, any $\Upsilon$ has the drift
$\langle 2 v x \Upsilon - 2 R^2 v\, \partial_a \Upsilon - \Upsilon^2 \rangle$.""",
            (x - a) * density,
            v * x * density + v * (1 - v) * density.diff(a),
        ),
        Step(
            r"""The envelope alone gives $\Upsilon = v\,(a - a^3/3)/m$. Since
$\langle x^4 \rangle = 3 - 2/m_B$, its drift is $4v^2/(3\, m\, m_B)$.""",
            sum(
                coefficient * characteristic.diff(y, power).subs(y, 0) / sympy.I**power
                for (power,), coefficient in envelope_drift.terms()
            ),
            form.envelope * v**2 / (m * _TEACHER),
            r"a relative $O(v)$, in taking $a = x$",
        ),
    ]


def closed_steps(form: ClosedForm) -> list[Step]:
    m, v, q, u, pi = _M, _V, _Q, _U, sympy.pi
    theta = 1 - 2 * q * sympy.cos(u) + 2 * q**4 * sympy.cos(2 * u)
    upsilon = 2 * pi * v * sympy.sqrt(m) * q * sympy.sin(u)
    loss = -2 * v * pi * sympy.sqrt(m) * upsilon.diff(u) - upsilon**2
    harmonics = -2 * pi**2 * m * v**2 * q * (2 * sympy.cos(u) + q - q * sympy.cos(2 * u))
    k = sympy.Symbol("K", positive=True)
    solution = sympy.log(form.constant * pi**2 * m**2 * _TEACHER * k) / (pi**2 * m)
    return [
        Step(
            r"To first order in $q$, $\Upsilon = 2\pi v \sqrt{m}\, q \sin u$.",
            sympy.series(pi * v * sympy.sqrt(m) * theta.diff(u) / theta, q, 0, 2).removeO(),
            upsilon,
            r"a relative $O(q)$; at the root, $q$ is of order $1/m$",
        ),
        Step(
            r"""Its drift is
$-2\pi^2 m v^2 q\, \langle 2\cos u + q - q \cos 2u \rangle$.""",
            loss,
            harmonics,
            r"$\langle 2vx\Upsilon \rangle$, a relative $O(\sqrt{m_B/m})$; and $1 - R^2$ beside 1",
        ),
        Step(
            r"""The student's noise and the teacher's characteristic function give
$\langle \cos u \rangle = q \cos^{m_B}(\pi R^2 \sqrt{m/m_B})$, so the drift is
$-2\pi^2 m v^2 q^2 K$.""",
            harmonics.subs({sympy.cos(2 * u): 0}).subs(sympy.cos(u), q * _C),
            -2 * pi**2 * m * v**2 * q**2 * (1 + form.swing * _C),
            r"$\langle \cos 2u \rangle = O(q^4)$; and $q^{R^2}$ is taken as $q$",
        ),
        Step(
            r"This cancels the envelope's $4v^2/(3\, m\, m_B)$ at the stated $v$.",
            2 * pi**2 * m * sympy.exp(-(pi**2) * m * solution) * k,
            4 / (3 * m * _TEACHER),
            r"the edge, whose drift is of order $e^{-1/(4 v m_B)}$",
        ),
    ]
