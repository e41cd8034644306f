"""Counting digits, and the loop that raises the precision until every digit is right."""

import math
from collections.abc import Callable
from typing import Any

import gmpy2
import mpmath
from mpmath import libmp

from numeric.arithmetic import Number
from symbolic.inputs.errors import AccuracyError

type Exact = Any
"""An int, a Fraction or a gmpy2.mpq."""

GUARD_BITS = 12
"""Carried beyond the digits asked for, so that printing them is off by less than one unit."""

FLOAT_DIGITS = 17
"""As many as determine a float64."""

_MAX_BITS = 200_000


def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10)) + GUARD_BITS


def size_in_bits(exact: Exact) -> int:
    """An integer above log₂(1 + |exact|): what an exponent of that size costs in precision."""
    return (int(abs(exact)) + 1).bit_length()


class _Result(mpmath.mpf):  # type: ignore[misc]
    """An mpf that keeps its digits when pickled or copied. mpmath 1.4 would round them away."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return unrounded, (self._mpf_,)


def unrounded(raw: tuple[int, int, int, int]) -> mpmath.mpf:
    """The number with these parts, as `mpmath.libmp` has them, whatever the caller's precision."""
    number = object.__new__(_Result)
    number._mpf_ = raw
    return number


def as_mpf(number: Number, bits: int | None = None) -> mpmath.mpf:
    """`number` as an mpmath.mpf, rounded to `bits` and not to the caller's precision."""
    if isinstance(number, gmpy2.mpfr):
        if not gmpy2.is_finite(number):
            raise AccuracyError("a value became non-finite, so no digit of it is known")
        mantissa, exponent = number.as_mantissa_exp()
        raw = libmp.from_man_exp(int(mantissa), int(exponent))
    else:
        raw = number._mpf_
    return unrounded(libmp.mpf_pos(raw, bits or 0, libmp.round_nearest))


def rounded_to_mpfr(number: Number) -> Number:
    """An mpmath or MPFR `number` as an MPFR number of the current precision."""
    sign, mantissa, exponent, _ = as_mpf(number)._mpf_
    return gmpy2.mpfr(-mantissa if sign else mantissa) * gmpy2.exp2(exponent)


def magnitude(number: Number) -> int:
    """The least n with |number| < 2ⁿ, for a number that is not zero."""
    _, _, exponent, length = as_mpf(number)._mpf_
    return int(exponent + length)


def to_digits(
    digits: int, evaluate: Callable[[int], tuple[Number, Number]], spare_bits: int = 8
) -> mpmath.mpf:
    """A value that is not zero, to `digits` significant digits.

    `evaluate(bits)` returns the value and a scale, such that the error is below scale · 2^(−bits).
    Cancellation shows as a value far below its scale, and is paid for with more bits.
    """
    wanted = bits_for(digits)
    bits = wanted + spare_bits
    while bits <= _MAX_BITS:
        value, scale = evaluate(bits)
        lost = magnitude(scale) - magnitude(value) + 1 if value else bits
        if bits - lost >= wanted:
            return as_mpf(value, wanted)
        bits = wanted + lost + 4 if lost < bits - 2 else 2 * bits
    raise AccuracyError(
        f"the value cannot be told from zero with {_MAX_BITS:,} bits, so no digit of it is known"
    )
