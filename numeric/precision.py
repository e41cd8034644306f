"""Arithmetic at a private precision, and the loop that raises it until every digit is right."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from numbers import Rational
from typing import Any

import gmpy2
import mpmath
from mpmath import libmp
lazy from flint import ctx

from symbolic.inputs.errors import AccuracyError

type Number = Any
"""A float of one `Arithmetic`."""

type Exact = Any
"""An int, a Fraction or a gmpy2.mpq."""

GUARD_BITS = 12
"""Carried beyond the digits asked for, so that printing them is off by less than one unit."""

_MAX_BITS = 200_000
_thread = threading.local()
_arb_lock = threading.Lock()


@dataclass(frozen=True)
class Arithmetic:
    """The few functions that the formulas need, from either of two libraries."""

    number: Callable[[Exact], Number]
    exp: Callable[[Number], Number]
    sqrt: Callable[[Number], Number]
    erfc: Callable[[Number], Number]
    atan2: Callable[[Number, Number], Number]
    pi: Number


@contextmanager
def fast_arithmetic(bits: int) -> Iterator[Arithmetic]:
    """MPFR: ten times faster than mpmath, but anything below 10^(−3·10⁸) becomes 0."""
    with gmpy2.context(precision=bits):
        yield Arithmetic(
            lambda exact: gmpy2.mpfr(gmpy2.mpq(exact)),
            gmpy2.exp,
            gmpy2.sqrt,
            gmpy2.erfc,
            gmpy2.atan2,
            gmpy2.const_pi(),
        )


@contextmanager
def wide_arithmetic(bits: int) -> Iterator[Arithmetic]:
    """mpmath, whose exponents have no bound, in a context that no caller can see."""
    if not hasattr(_thread, "context"):
        _thread.context = mpmath.MPContext()
    context = _thread.context

    def number(exact: Rational) -> Number:
        return context.fdiv(int(exact.numerator), int(exact.denominator))

    def exp(x: Number) -> Number:
        # mpmath raises e to a huge whole number by squaring, which can take minutes.
        doublings = int(x / context.ln2) if abs(x) > 1e9 else 0
        return context.ldexp(context.exp(x - doublings * context.ln2), doublings)

    with context.workprec(bits), gmpy2.context():  # mpmath makes some choices in gmpy2 floats
        yield Arithmetic(number, exp, context.sqrt, context.erfc, context.atan2, +context.pi)


@contextmanager
def arb_precision(bits: int) -> Iterator[None]:
    """python-flint has one precision for the whole process: borrow it, one thread at a time."""
    with _arb_lock, ctx.workprec(bits):
        yield


def arithmetic_for_tails(variance: Exact, bits: int) -> AbstractContextManager[Arithmetic]:
    """The faster of the two in which exp(−1/`variance`) does not underflow."""
    return (wide_arithmetic if variance * 10**6 < 1 else fast_arithmetic)(bits)


def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10)) + GUARD_BITS


def size_in_bits(exact: Exact) -> int:
    """An integer above log₂(1 + |exact|): what an exponent of that size costs in precision."""
    return (int(abs(exact)) + 1).bit_length()


def as_mpf(number: Number, bits: int | None = None) -> mpmath.mpf:
    """`number` as an ordinary mpmath.mpf, rounded to `bits` and not to the caller's precision."""
    if isinstance(number, gmpy2.mpfr):
        if not gmpy2.is_finite(number):
            raise AccuracyError("a value became non-finite, so no digit of it is known")
        mantissa, exponent = number.as_mantissa_exp()
        raw = libmp.from_man_exp(int(mantissa), int(exponent))
    else:
        raw = number._mpf_
    return mpmath.mp.make_mpf(libmp.mpf_pos(raw, bits or 0, libmp.round_nearest))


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
