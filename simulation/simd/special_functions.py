"""Transcendental functions on lanes, to a few units in the last place."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

lazy import mpmath

from simulation.simd.compiling import inlined
from simulation.simd.lanes import (
    REALS,
    Lanes,
    at_least,
    at_most,
    binary_exponent,
    power_of_two,
    primitive,
    rint,
    sqrt,
    where,
)

# ln 2 in two parts, the first so short that its multiples are exact.
_LN2_HEAD = 0.693147180369123816490
_LN2_TAIL = 1.90821492927058770002e-10

_PIVOT = 3.0


def _polynomial(function: Callable[[Any, Any], Any], radius: float, terms: int) -> Any:
    """`function(mpmath, x)` interpolated at Chebyshev nodes in |x| < radius, while compiling."""

    @cache
    def coefficients() -> list[float]:
        mp = mpmath.mp.clone()
        mp.dps = 50
        # Not mpmath's chebyfit: 1.4 deprecates the only order of coefficients that 1.3 has.
        nodes = [radius * mp.cospi(mp.mpf(k + 0.5) / terms) for k in range(terms)]
        powers = [[x**n for n in range(terms)] for x in nodes]
        return list(map(float, mp.lu_solve(powers, [function(mp, x) for x in nodes])))

    @primitive(REALS, REALS)
    def evaluate(builder: Any, x: Any) -> Any:
        # Estrin's scheme: its chain of dependent operations is much shorter than Horner's.
        parts = [x.type(coefficient) for coefficient in coefficients()]
        while len(parts) > 1:
            for high in range(1, len(parts), 2):
                product = builder.fmul(parts[high], x, flags=["contract"])
                parts[high - 1] = builder.fadd(parts[high - 1], product, flags=["contract"])
            parts, x = parts[::2], builder.fmul(x, x)
        return parts[0]

    return evaluate


def _flattened_erfcx(mp: Any, u: Any) -> Any:
    x = _PIVOT * (1 + u) / (1 - u)
    return (x + _PIVOT) * mp.exp(x * x) * mp.erfc(x)


_exp_near_zero = _polynomial(lambda mp, x: mp.exp(x), math.log(2) / 2, 12)
_erfcx_polynomial = _polynomial(_flattened_erfcx, 1, 22)
# Odd functions near 0, as f(x)/x in terms of x².
_atan_ratio = _polynomial(lambda mp, t: mp.hyp2f1(0.5, 1, 1.5, -t), 0.172, 15)
_atanh_ratio = _polynomial(lambda mp, t: mp.hyp2f1(0.5, 1, 1.5, t), 0.03, 9)
_erf_ratio = _polynomial(lambda mp, t: 2 / mp.sqrt(mp.pi) * mp.hyp1f1(0.5, 1.5, -t), 0.25, 10)
_sin_ratio = _polynomial(lambda mp, t: mp.pi * mp.hyp0f1(1.5, -(mp.pi**2) * t / 4), 0.25, 10)
_sinh_ratio = _polynomial(lambda mp, t: mp.hyp0f1(1.5, t / 4), 1, 8)


@inlined
def bounded_exp(x: Lanes) -> Lanes:
    """eˣ for |x| ≤ 708."""
    n = rint(x * (1 / math.log(2)))
    return _exp_near_zero(x - n * _LN2_HEAD - n * _LN2_TAIL) * power_of_two(n)


@inlined
def exp(x: Lanes) -> Lanes:
    """eˣ, taken as 0 below x = −708 and as ∞ above 709."""
    inside = bounded_exp(at_most(at_least(x, -708), 709))
    return where(x < -708, 0, where(x > 709, math.inf, inside))


@inlined
def erfcx(x: Lanes) -> Lanes:
    """exp(x²) erfc(x) for x ≥ 0. Times x + 3, it is a smooth function of (x − 3)/(x + 3)."""
    inverse = 1 / (x + _PIVOT)
    return _erfcx_polynomial(1 - 2 * _PIVOT * inverse) * inverse


@inlined
def erfc(x: Lanes) -> Lanes:
    """Rounding x² adds a relative error of up to x² units."""
    tail = exp(-x * x) * erfcx(abs(x))
    return where(x < 0, 2 - tail, tail)


@inlined
def erf(x: Lanes) -> Lanes:
    return where(abs(x) < 0.5, x * _erf_ratio(x * x), 1 - erfc(x))


@inlined
def sin_pi(x: Lanes) -> Lanes:
    """sin πx for |x| ≤ ½."""
    return x * _sin_ratio(x * x)


@inlined
def cosh(x: Lanes) -> Lanes:
    return 0.5 * (exp(x) + 1 / exp(x))


@inlined
def sinh(x: Lanes) -> Lanes:
    return where(abs(x) < 1, x * _sinh_ratio(x * x), 0.5 * (exp(x) - 1 / exp(x)))


@inlined
def tanh(x: Lanes) -> Lanes:
    x = at_most(at_least(x, -20), 20)
    return sinh(x) / cosh(x)


@inlined
def log(x: Lanes) -> Lanes:
    """n ln 2 + 2 atanh((y − 1)/(y + 1)), for x = 2ⁿ y with y² between ½ and 2."""
    shift = where(x < 1, 60, -60)  # away from both ends of the range
    scaled = x * power_of_two(shift)
    n = binary_exponent(scaled * math.sqrt(2))
    y = scaled * power_of_two(-n)
    s = (y - 1) / (y + 1)
    inside = (n - shift) * math.log(2) + 2 * s * _atanh_ratio(s * s)
    return where(x > 0, where(x < math.inf, inside, x), where(x == 0, -math.inf, math.nan))


@inlined
def atan(x: Lanes) -> Lanes:
    """From the nearest multiple of π/4."""
    size = abs(x)
    low, high = size < math.sqrt(2) - 1, size > math.sqrt(2) + 1
    u = where(low, size, where(high, -1, size - 1)) / where(low, 1, where(high, size, size + 1))
    angle = where(low, 0, where(high, math.pi / 2, math.pi / 4)) + u * _atan_ratio(u * u)
    return where(x < 0, -angle, angle)


@inlined
def asin(x: Lanes) -> Lanes:
    return atan(x / sqrt((1 - x) * (1 + x)))


@inlined
def acos(x: Lanes) -> Lanes:
    return 2 * atan(sqrt((1 - x) / (1 + x)))
