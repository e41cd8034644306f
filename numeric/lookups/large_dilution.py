"""The two laws for the residual error at large m, which replace the paper's (23).

For large m the student's levels are a lattice under a nearly Gaussian envelope. The drift is then
the sum of three terms: the lattice's, the envelope's, and that of the lattice's edge at φ = 0.
The claims `theta-law` and `closed-law` derive them. Throughout, v = 1 − R² and γ = π²mv/2.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import mpmath
import numpy as np
from gmpy2 import mpq

from numeric.arithmetic import FLOAT, Arithmetic, Number, fast_arithmetic
from numeric.dynamics import engine_for
from numeric.floats import Floats, numpy_defaults
from numeric.precision import Exact, as_mpf, bits_for, size_in_bits
from numeric.secant import refined
from numeric.students import Optimal
from symbolic.inputs.arguments import exact
from symbolic.inputs.errors import AccuracyError
from symbolic.teachers import SPHERE, Teacher

type _Balance = Callable[[Arithmetic, Number], Number]
"""A function of v with the sign of an approximate drift, in float64 arrays or in MPFR."""

_SCAN_STEP = 0.04
"""In ln v. The lattice term changes by e in a step of 1/2γ, and γ is below 14 at any root."""

_HIGHEST_VARIANCE = 0.9

_SETTLED_SOFTNESS = 0.008
"""Below this v·m, a resonant pair has the drift v to the accuracy of float64."""

_ZOOMS, _ZOOM_POINTS = 3, 33
"""A cell of the scan is divided this often, to 10⁻⁶ in ln v."""


def theta_variance(teacher: int, student: int, mismatch: float, digits: int) -> Exact:
    """v at the first zero of the theta form, or 0 if it has none.

    As v → 0 the form tends to v less the `mismatch` ⟨δ*²⟩, so it is negative well below that.
    """
    edge = engine_for(Teacher(teacher), Optimal(SPHERE))

    def drift(ar: Arithmetic, v: Number) -> Number:
        if ar is FLOAT:
            at_edge: Number = edge.float_drift(np.sqrt(1 - v))
        # The edge's term is below exp(−1/(4 v m_B)), and costs nothing where that cannot show.
        elif 4 * v * teacher * ar.bits < 1:
            at_edge = 0
        else:
            overlap = Fraction(exact("overlap", ar.sqrt(1 - v)))
            at_edge = ar.number(exact("drift", edge.drift(overlap, round(ar.bits / math.log2(10)))))
        envelope = 4 * v**2 / (3 * student * teacher)
        return (_lattice_drift(ar, teacher, student, v) + envelope + at_edge) / v

    lowest = min(mismatch / 4 or 1, _SETTLED_SOFTNESS / student)
    return _first_zero(drift, lowest, student * teacher, digits) or 0


def closed_variance(teacher: int, student: int, digits: int) -> Exact | None:
    """The largest v with π²mv = ln(3π² m² m_B K/2), or None if there is none."""

    def balance(ar: Arithmetic, v: Number) -> Number:
        k = 1 + 2 * ar.cos(ar.pi * ar.sqrt(student) / ar.sqrt(teacher) * (1 - v)) ** teacher
        return 1 - 3 * ar.pi**2 * student**2 * teacher * k * ar.exp(-(ar.pi**2) * student * v) / 2

    return _first_zero(balance, _SETTLED_SOFTNESS / student, student * teacher, digits)


def closed_k(teacher: int, student: int, variance: Exact, digits: int) -> mpmath.mpf:
    """K at the closed form's solution. It is taken from the equation, where nothing cancels."""
    with fast_arithmetic(bits_for(digits) + 8) as ar:
        growth = ar.exp(ar.pi**2 * student * ar.number(variance))
        return as_mpf(2 * growth / (3 * ar.pi**2 * student**2 * teacher))


def _lattice_drift(ar: Arithmetic, teacher: int, student: int, v: Number) -> Number:
    """The drift of Υ = πv√m ϑ′(u)/ϑ(u), averaged term by term in its Fourier series.

    ϑ′/ϑ = Σ sin(nu)/sinh(nγ), and the heat equation gives its square as a cosine series. The
    student's noise damps term n by exp(−n²γR²), and the teacher's field enters by its
    characteristic function, cos^(m_B).
    """
    gamma, squared = ar.pi**2 * student * v / 2, 1 - v
    angle = ar.pi * ar.sqrt(student) / ar.sqrt(teacher) * squared
    total = -_mean_square(ar, gamma)
    for n in range(1, _terms(ar, gamma * squared, power=2) + 1):
        power, cosine = ar.exp(-n * gamma), ar.cos(n * angle)
        gap = -ar.expm1(-2 * n * gamma)
        cosech, coth = 2 * power / gap, (2 - gap) / gap
        gain = 2 * ar.sqrt(teacher) / (ar.pi * ar.sqrt(student)) * ar.sin(n * angle)
        loss = ((2 * squared - 1) * n + coth) * cosine
        damping = ar.exp(-n * n * gamma * squared)
        total = total + damping * cosech * cosine ** (teacher - 1) * (gain - loss)
    return 2 * gamma * v * total


def _mean_square(ar: Arithmetic, gamma: Number) -> Number:
    """The mean of (ϑ′/ϑ)² over a period: Σ 2n/(exp(2nγ) − 1).

    For γ < π the series is slow, and the modular transformation of E₂ takes γ to π²/γ.
    """
    dual = ar.pi**2 / gamma
    fast = np.maximum(gamma, dual)
    terms = range(1, _terms(ar, 2 * fast, power=1) + 1)
    series = sum(-2 * n * ar.exp(-2 * n * fast) / ar.expm1(-2 * n * fast) for n in terms)
    transformed = ((gamma + dual) / 12 - 0.5 - dual * series) / gamma
    return np.where(gamma < dual, transformed, series)[()]


def _terms(ar: Arithmetic, rate: Number, power: int) -> int:
    """How many terms of size exp(−rate · n^power) can show at this precision."""
    return math.ceil(math.pow(ar.bits / float(np.min(rate)), 1 / power))


@numpy_defaults
def _first_zero(balance: _Balance, lowest: float, size: int, digits: int) -> Exact | None:
    """The largest v above `lowest` where `balance` turns negative. `size` is m·m_B."""
    logs = np.arange(math.log(_HIGHEST_VARIANCE), math.log(lowest) - _SCAN_STEP, -_SCAN_STEP)
    if not (cell := _crossing(lambda logs: balance(FLOAT, np.exp(logs)), logs, _ZOOMS)):
        return None
    (high, above), (low, below) = ((math.exp(log), value) for log, value in cell)
    slope = (above - below) / (high - low)

    def precise(v: Number, bits: int, _final: bool) -> Number:
        # The terms cancel to about v/size of themselves, and the angles are as large as √size.
        with fast_arithmetic(bits + 2 * size_in_bits(size / v) + 32) as ar:
            return balance(ar, ar.number(mpq(v)))

    bracket = low * (1 - _SCAN_STEP), high * (1 + _SCAN_STEP)
    if variance := refined(precise, low - below / slope, slope, bracket, bits_for(digits)):
        return variance
    raise AccuracyError(f"an estimate's root near 1 − overlap² = {low:.6g} did not converge")


def _crossing(
    function: Callable[[Floats], Floats], grid: Floats, zooms: int
) -> list[tuple[float, float]] | None:
    """The points, with their values, on either side of the first fall through zero along `grid`.

    Each dip on the way is looked at closely too, since two zeros could hide in it.
    """
    values = function(grid)
    for i in range(1, grid.size):
        if values[i] <= 0 < values[i - 1]:
            cell = [(float(grid[j]), float(values[j])) for j in (i - 1, i)]
            finer = np.linspace(grid[i - 1], grid[i], _ZOOM_POINTS)
            return (zooms and _crossing(function, finer, zooms - 1)) or cell
        before, here, after = values[i - 1], values[i], values[min(i + 1, grid.size - 1)]
        if zooms and 0 < here < min(before, after) and here < max(before, after) - here:
            finer = np.linspace(grid[i - 1], grid[i + 1], _ZOOM_POINTS)
            if found := _crossing(function, finer, zooms - 1):
                return found
    return None
