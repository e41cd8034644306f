"""Refining a simple root from float64 to any precision."""

from collections.abc import Callable

from gmpy2 import mpq

from numeric.arithmetic import Number, fast_arithmetic
from numeric.precision import Exact, magnitude

_MAX_STEPS = 40
_FIRST_BITS, _FIRST_GAIN = 40, 30
"""About how many bits of a float64 root are right, and how many its float64 slope then adds."""
_LEAST_BITS = 10


def refined(
    function: Callable[[Number, int, bool], Number],
    guess: float,
    slope: float,
    bracket: tuple[float, float],
    bits: int,
) -> Exact | None:
    """The root near `guess` to `bits` bits, by the secant method; None if it does not converge.

    `function(x, bits, final)` must be accurate enough to fix that many bits of the root. They rise
    as the method converges, so early steps are cheap. It ends only on a `final` value that moves
    the root by a relative 2^(−bits) or less.
    """
    with fast_arithmetic(bits + 16) as ar:
        x, before = ar.number(guess), None
        known, gain = _FIRST_BITS, _FIRST_GAIN
        for _ in range(_MAX_STEPS):
            final = known >= bits
            value = function(x, min(3 * known, bits), final)
            if before and abs(x - before[0]) > x / 2 ** (bits - 8):  # or else rounding sets it
                slope = (value - before[1]) / (x - before[0])
            before, step = (x, value), value / slope
            x -= step
            if not bracket[0] < x < bracket[1]:
                break
            settled = max(-magnitude(step / x) if step else bits, _LEAST_BITS)
            if final and settled >= bits:
                return mpq(x)
            known, gain = settled + gain, settled  # the secant's errors multiply
    return None
