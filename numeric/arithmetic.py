"""The number systems behind one interface, so that a formula is written once for all of them."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import gmpy2
import mpmath
lazy import flint
lazy import numpy as np
lazy from scipy import special

type Number = Any
"""A number of one `Arithmetic`, or an array of them."""

type Function = Callable[..., Number]

_ERROR_FUNCTIONS = ("erf", "erfc")

_QUICK_ERFC_BITS = 2000
"""Beyond this, mpmath's erfc can take seconds, and Arb's is worth its import."""

_thread = threading.local()
_arb_lock = threading.RLock()


@dataclass(frozen=True)
class Arithmetic:
    """Numbers of `bits` bits, with their functions by name, such as `ar.exp`. These are MPFR's."""

    bits: int

    def number(self, exact: Any) -> Number:
        return gmpy2.mpfr(gmpy2.mpq(exact))

    @property
    def pi(self) -> Number:
        return gmpy2.const_pi()

    def function(self, name: str) -> Function:
        return cast(Function, getattr(gmpy2, name))

    def __getattr__(self, name: str) -> Function:
        return self.function(name)


class _Mpmath(Arithmetic):
    def number(self, exact: Any) -> Number:
        return _thread.context.fdiv(int(exact.numerator), int(exact.denominator))

    @property
    def pi(self) -> Number:
        return +_thread.context.pi

    def function(self, name: str) -> Function:
        return cast(Function, getattr(_thread.context, name))

    def exp(self, x: Number) -> Number:
        # mpmath raises e to a huge whole number by squaring, which can take minutes.
        context = _thread.context
        doublings = int(x / context.ln2) if abs(x) > 1e9 else 0
        return context.ldexp(context.exp(x - doublings * context.ln2), doublings)

    def erfc(self, x: Number) -> Number:
        if self.bits <= _QUICK_ERFC_BITS:
            return _thread.context.erfc(x)
        with arb_precision(self.bits + 32):
            mantissa, exponent = flint.arb(x).erfc().mid().man_exp()
        return _thread.context.ldexp(int(mantissa), int(exponent))


class _MpfrArrays(Arithmetic):
    def number(self, exact: Any) -> Number:
        return np.frompyfunc(gmpy2.mpfr, 1, 1)(exact)

    def function(self, name: str) -> Function:
        one = partial(self._by_arb, name) if name in _ERROR_FUNCTIONS else super().function(name)
        return np.frompyfunc(one, 1, 1)

    def _by_arb(self, name: str, x: Number) -> Number:
        """MPFR's error functions take ten to a hundred times as long as Arb's."""
        if not gmpy2.is_finite(x):
            return getattr(gmpy2, name)(x)
        mantissa, exponent = x.as_mantissa_exp()
        with arb_precision(self.bits + 32):
            return midpoint(getattr(flint.arb((int(mantissa), int(exponent))), name)())


class _Float64(Arithmetic):
    pi = math.pi

    def number(self, exact: Any) -> Number:
        return np.asarray(exact, dtype=np.float64)[()]

    def function(self, name: str) -> Function:
        return cast(Function, getattr(special if name in _ERROR_FUNCTIONS else np, name))


FLOAT: Arithmetic = _Float64(53)
"""numpy's arrays of float64."""


@contextmanager
def fast_arithmetic(bits: int) -> Iterator[Arithmetic]:
    """MPFR: ten times faster than mpmath, but anything below 10^(−3·10⁸) becomes 0."""
    with gmpy2.context(precision=bits):
        yield Arithmetic(bits)


@contextmanager
def wide_arithmetic(bits: int) -> Iterator[Arithmetic]:
    """mpmath, whose exponents have no bound, in a context that no caller can see."""
    if not hasattr(_thread, "context"):
        _thread.context = mpmath.MPContext()
    with _thread.context.workprec(bits), gmpy2.context():  # mpmath makes some choices in gmpy2
        yield _Mpmath(bits)


@contextmanager
def array_arithmetic(bits: int) -> Iterator[Arithmetic]:
    """numpy arrays: of float64 for its 53 bits, and else of MPFR numbers. Faults become NaN."""
    with gmpy2.context(precision=bits), np.errstate(all="ignore"):
        yield FLOAT if bits == FLOAT.bits else _MpfrArrays(bits)


def arithmetic_for_tails(variance: Any, bits: int) -> AbstractContextManager[Arithmetic]:
    """The faster of MPFR and mpmath in which exp(−1/`variance`) does not underflow."""
    return (wide_arithmetic if variance * 10**6 < 1 else fast_arithmetic)(bits)


@contextmanager
def arb_precision(bits: int) -> Iterator[None]:
    """python-flint has one precision for the whole process: borrow it, one thread at a time."""
    with _arb_lock, flint.ctx.workprec(bits):
        yield


def midpoint(ball: flint.arb) -> Number:
    """The centre of an Arb ball, as an MPFR number of the current precision."""
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * gmpy2.exp2(int(exponent))
