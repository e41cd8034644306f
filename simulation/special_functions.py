"""exp and the scaled complementary error function on lanes, to a few units in the last place."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from simulation.compiling import inlined
from simulation.lanes import (
    REALS,
    Lanes,
    at_least,
    at_most,
    power_of_two,
    primitive,
    rint,
    where,
)

# ln 2 in two parts, the first so short that its multiples are exact.
_LN2_HEAD = 0.693147180369123816490
_LN2_TAIL = 1.90821492927058770002e-10

_PIVOT = 3.0


def _polynomial(function: Callable[[Any, Any], Any], radius: float, terms: int) -> Any:
    """The Chebyshev fit to `function(mpmath, x)` on |x| ≤ radius, made while compiling."""

    @cache
    def coefficients() -> list[float]:
        import mpmath

        context = mpmath.mp.clone()
        context.dps = 25
        fit = context.chebyfit(lambda x: function(context, x), [-radius, radius], terms)
        return [float(coefficient) for coefficient in reversed(fit)]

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
    if u == 1:
        return 1 / mp.sqrt(mp.pi)
    x = _PIVOT * (1 + u) / (1 - u)
    return (x + _PIVOT) * mp.exp(x * x) * mp.erfc(x)


_exp_near_zero = _polynomial(lambda mp, x: mp.exp(x), math.log(2) / 2, 12)
_erfcx_polynomial = _polynomial(_flattened_erfcx, 1, 22)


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
