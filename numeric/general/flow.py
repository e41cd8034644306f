"""The right-hand sides of the ODE (3) for R, and of its companion for Q, under any rule.

With f = F/√Q they are dR/dα = ⟨fΥ⟩ − R⟨f²⟩/2 and d ln Q/dα = 2⟨fφ⟩ + ⟨f²⟩. The overlap is
carried as y = artanh R, which resolves both R → 0 and R → ±1.
"""

import math
from typing import NamedTuple

import gmpy2

from numeric.arithmetic import Number, fast_arithmetic
from numeric.general.averages import DIGITS_IN_FLOAT, averages
from numeric.precision import Exact, bits_for
from numeric.rules import Rule
from symbolic.teachers import Teacher

_SPARE_DIGITS = 3
"""Cancellation may take this many of the digits asked for."""


class Flow(NamedTuple):
    rate: Number
    """dy/dα."""
    size: Number
    """The same with its two terms added in absolute value. The error is relative to this."""
    growth: Number
    """d ln Q/dα."""


def flow(
    teacher: Teacher,
    rule: Rule,
    y: Number,
    log_q: float = 0.0,
    log_alpha: float = 0.0,
    digits: int = DIGITS_IN_FLOAT,
) -> Flow:
    overlap, working = overlap_at(y, digits), digits
    while True:
        found = averages(teacher, rule, overlap, working, log_q, log_alpha)
        gain, square, stability, gain_size = found
        with fast_arithmetic(bits_for(working)):
            loss, variance = overlap * square / 2, 1 - overlap**2
            size = abs(gain) + abs(loss)
            lost = float(gmpy2.log10(gain_size / size)) if size else 0
            if working - lost >= digits - _SPARE_DIGITS:
                return Flow((gain - loss) / variance, size / variance, 2 * stability + square)
        working = digits + math.ceil(lost)


def overlap_at(y: Number, digits: int) -> Exact:
    """tanh y, with enough bits that 1 − R² has its digits too."""
    with fast_arithmetic(bits_for(digits + 10) + 3 * int(abs(y) + 1)):
        return gmpy2.mpq(gmpy2.tanh(y))
