"""An interval around each root of the drift: step 9 of `docs/completeness.md`.

The float64 engine suggests where the roots are and how large the drift is. Nothing that is
certified depends on its being right.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from flint import arb
from gmpy2 import mpq

from numeric.arithmetic import Number, arb_precision, midpoint
from numeric.certified.balls import ball
from numeric.certified.completeness import proved_signs
from numeric.certified.trapezoid import Pair, SquaredError
from numeric.lattice.drift_profile import drift_profile
from numeric.lattice.engine import LatticeEngine
from numeric.lattice.product import Product
from numeric.limits import refuse_if_slow
from numeric.precision import bits_for, size_in_bits
from numeric.secant import refined
from symbolic.inputs.errors import AccuracyError

type Interval = tuple[Fraction, Fraction]

_ROUGH_DIGITS = 4
"""Of the suggested roots. The secant method supplies the rest."""

_LEAST_BITS = bits_for(8)
"""With fewer, the intervals of two roots could overlap."""

_HALF_WIDTH = 16
"""Of an interval, in units of its last bit. The refined root is good to about one."""

_SLOPE_STEP = 1e-5
"""In ln(1 − R²), for the central difference that gives the secant method its first slope."""

_SPARE_BITS = 64
"""For the rounding errors that the trapezoid rule's recurrences gather."""

_VALUES_PER_ROOT = 4
"""The secant's steps and the two ends cost about this many values at full precision."""


def certified_roots(product: Product, bits: int) -> tuple[int, list[Interval]]:
    """The drift's sign at R = 0, and an interval of overlaps for each of its roots below 1."""
    teacher, prior = product.teacher, product.first
    if teacher == prior:
        return 1, []  # the drift of the matched student is the mean of Υ²
    guesses = [v for v in LatticeEngine(teacher, prior).root_variances(_ROUGH_DIGITS) if v < 1]
    rate = drift_profile(product).rate

    def rough_drift(log_t: float) -> float:
        log_variance = -math.log1p(math.exp(log_t))
        return rate(log_variance) * math.exp(log_variance)

    signs = proved_signs(teacher, prior, rough_drift)
    if (count := len(signs) - 1) != len(guesses):
        raise AccuracyError(
            f"Arb proves that the number of roots is {count}, but {len(guesses)} were found"
        )
    found = [
        _bracket(product, float(guess), rate, max(bits, _LEAST_BITS), before)
        for guess, before in zip(guesses, signs, strict=False)
    ]
    if any(one[1] >= other[0] for one, other in pairwise(found)):
        raise AccuracyError("two roots are too close to be told apart; ask for more digits")
    return signs[0], found


def _bracket(
    product: Product, guess: float, rate: Callable[[float], float], bits: int, sign_before: int
) -> Interval:
    """An interval of overlaps near 1 − R² = `guess`, across which the drift loses that sign."""
    above, below = (rate(math.log(guess) + side) for side in (_SLOPE_STEP, -_SLOPE_STEP))
    slope = (above - below) / (2 * _SLOPE_STEP)  # of the drift against v
    # The interval is narrow against both R and 1 − R, so that it fixes the error's digits too.
    near_one, near_zero = size_in_bits(1 / guess), size_in_bits(1 / (1 - guess))
    places, flatness = bits + near_one + near_zero, size_in_bits(1 / slope)

    with arb_precision(places + flatness + near_one + _SPARE_BITS):
        pair = Pair(product.teacher, product.first)

        def planned(variance: Fraction, places: int) -> SquaredError:
            return SquaredError(pair, ball(1 / variance - 1), (places + flatness) * math.log(2))

        def drift(variance: Fraction, places: int) -> arb:
            return ball(variance) - planned(variance, places).value()

        def rounded_drift(variance: Number, bits: int, _final: bool) -> Number:
            exactly = Fraction(*map(int, variance.as_integer_ratio()))
            return midpoint(drift(exactly, bits + near_one + 2))

        refuse_if_slow(_VALUES_PER_ROOT * planned(Fraction(guess), places).seconds)
        nearby = guess / 2, min(2 * guess, 1)
        variance = refined(rounded_drift, guess, slope, nearby, places) or mpq(guess)
        scale = 2 ** (places - near_zero // 2)  # an error in R² is 1/2R times as large in R
        middle = math.isqrt(int((1 - variance) * scale**2))
        lower, upper = (Fraction(middle + side, scale) for side in (-_HALF_WIDTH, _HALF_WIDTH))
        before, after = (sign_before * drift(1 - end**2, places) for end in (lower, upper))
        if not (lower > 0 and upper < 1 and before > 0 > after):
            raise AccuracyError("Arb could not confirm that the drift changes sign at a root")
    return lower, upper
