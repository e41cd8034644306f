"""Where learning stops under a rule F = √Q f(φ, R), to any number of digits."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from numeric.arithmetic import Number
from numeric.general.averages import expected_seconds
from numeric.general.flow import flow, overlap_at
from numeric.limits import refuse_if_slow
from numeric.precision import Exact, bits_for
from numeric.rules import Rule
from numeric.secant import refined
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher

_SCAN = [*np.geomspace(1e-9, 0.1, 9), *np.arange(0.2, 9.5, 0.1), *range(10, 20), *range(20, 117, 4)]
"""Values of artanh R: from R = 1e-9 to 1 − R² = 1e-100."""

_LATER_ROOTS_END = 7.5
"""Roots after the first are sought only to here, where 1 − R² = 1e-6."""

_STANDSTILL = 1e-100
"""The scan also ends where the drift is this small: no α takes the curve any further."""

_NOISE = 1e-7
_NEARBY = 1e-4
"""A refined root lies within this of the float64 one, relative to it."""


def rule_root_variances(teacher: Teacher, rule: Rule, digits: int) -> list[Exact]:
    """1 − R² at the first root of the drift, and at any later ones."""
    if not rule.scale_free:
        raise InputError(
            f"student {rule} has no fixed point that is independent of Q, since F is not √Q times "
            "a function of φ and R; ask for its curve instead"
        )
    roots = _roots(teacher, rule)
    refuse_if_slow(6 * len(roots) * expected_seconds(teacher, rule, digits + 20))
    return [1 - _refine(teacher, rule, y, digits) ** 2 for y in roots]


def _roots(teacher: Teacher, rule: Rule) -> list[float]:
    """artanh R at each sign change of the drift, to float64's accuracy."""
    stopped = False

    def balance(y: float) -> float:
        nonlocal stopped
        rate, size, _ = flow(teacher, rule, y)
        stopped = 0 < size < _STANDSTILL
        return float(rate / size) if size else 0.0

    scanned: dict[float, float] = {}
    for y in _SCAN:
        scanned[y] = balance(y)
        if not scanned[_SCAN[0]] > 0:
            raise AccuracyError(f"the rule {rule} does not raise the overlap from R = 0")
        if stopped or (y > _LATER_ROOTS_END and min(scanned.values()) <= 0):
            break
    points = sorted((scanned | _dips(balance, scanned)).items())
    return [
        brentq(balance, low, high, xtol=1e-300, rtol=1e-9)
        for (low, at_low), (high, at_high) in pairwise(points)
        if (at_low > 0) != (at_high > 0)
    ]


def _dips(balance: Callable[[float], float], scanned: dict[float, float]) -> dict[float, float]:
    """The extrema that point towards zero, where two roots could hide between grid points."""
    grid, values, dips = list(scanned), np.array(list(scanned.values())), {}
    for i in range(1, len(grid) - 1):
        sign = math.copysign(1, values[i])
        before, here, after = sign * values[i - 1 : i + 2]
        if here <= min(before, after) and here < 10 * (max(before, after) - here):
            dip = minimize_scalar(
                lambda y, sign=sign: sign * balance(y), bounds=(grid[i - 1], grid[i + 1])
            )
            if abs(dip.fun) < _NOISE:
                raise AccuracyError("the drift comes too close to touching zero to find roots")
            dips[float(dip.x)] = float(sign * dip.fun)
    return dips


def _refine(teacher: Teacher, rule: Rule, estimate: float, digits: int) -> Exact:
    """R at the root. It is accepted only with a sign change around it."""
    digits += 4 + math.ceil(estimate)  # the disagreement is about exp(−1/2v)
    bits = bits_for(digits)

    def rate(y: Number, bits: int = bits, _final: bool = True) -> Number:
        return flow(teacher, rule, y, digits=math.ceil(bits * math.log10(2)) + 6).rate

    low, high = estimate * (1 - _NEARBY), estimate * (1 + _NEARBY)
    slope = float(flow(teacher, rule, high).rate - flow(teacher, rule, low).rate) / (high - low)
    y = slope and refined(rate, estimate, slope, (low, high), bits)
    if y and rate(y - y / 10**digits) * rate(y + y / 10**digits) < 0:
        return overlap_at(y, digits)
    raise AccuracyError(
        f"the fixed point of the rule {rule} near R = {math.tanh(estimate):.9g} did not converge; "
        "the drift may jump or be flat there"
    )
