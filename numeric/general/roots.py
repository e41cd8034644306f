"""Where learning stops under a rule F = √Q f(φ, R), to any number of digits."""

import math
from collections.abc import Callable
from itertools import pairwise

import gmpy2
import numpy as np
from scipy.optimize import brentq, minimize_scalar

from numeric.general.averages import expected_seconds
from numeric.general.flow import flow, overlap_at
from numeric.lattice.averages import refuse_if_slow
from numeric.limits import Dilution
from numeric.lookups.fixed_points import FixedPoint
from numeric.lookups.generalization import disagreement_at, error_at
from numeric.precision import Exact, as_mpf, bits_for, fast_arithmetic
from numeric.rules import Rule
from symbolic.inputs.errors import AccuracyError, InputError

_SCAN = [*np.geomspace(1e-9, 0.1, 9), *np.arange(0.2, 9.5, 0.1), *range(10, 20), *range(20, 117, 4)]
"""Values of artanh R: from R = 1e-9 to 1 − R² = 1e-100."""

_LATER_ROOTS_END = 7.5
"""Roots after the first are sought only to here, where 1 − R² = 1e-6."""

_STANDSTILL = 1e-100
"""The scan also ends where the drift is this small: no α takes the curve any further."""

_NOISE = 1e-7
_MAX_STEPS = 40


def rule_fixed_point(teacher: Dilution, rule: Rule, *, digits: int) -> FixedPoint:
    """The first root of the drift, and any later ones. Without a root, the overlap is 1."""
    if not rule.scale_free:
        raise InputError(
            f"student {rule} has no fixed point that is independent of Q, since F is not √Q times "
            "a function of φ and R; ask for its curve instead"
        )
    roots = _roots(teacher, rule)
    refuse_if_slow(6 * len(roots) * expected_seconds(teacher, rule, digits + 20))
    first, *later = [_refine(teacher, rule, y, digits) for y in roots] or [1]
    with fast_arithmetic(bits_for(digits)) as ar:
        overlap, *others = (as_mpf(ar.number(root)) for root in (first, *later))
    variance = 1 - first**2
    return FixedPoint(
        overlap, error_at(variance, digits), disagreement_at(teacher, variance, digits), (*others,)
    )


def _roots(teacher: Dilution, rule: Rule) -> list[float]:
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


def _refine(teacher: Dilution, rule: Rule, estimate: float, digits: int) -> Exact:
    """R at the root, by the secant method. It is accepted only with a sign change around it."""
    digits += 4 + math.ceil(estimate)  # the disagreement is about exp(−1/2v)
    working = digits + 10

    def rate(y: gmpy2.mpfr, useful_digits: int = working) -> gmpy2.mpfr:
        return flow(teacher, rule, y, digits=min(useful_digits, working)).rate

    with fast_arithmetic(bits_for(working)) as ar:
        old, new = ar.number(estimate * (1 + 1e-7)), ar.number(estimate)
        at_old, width, useful_digits = rate(old, 30), new / 10**digits, 30
        for _ in range(_MAX_STEPS):
            at_new = rate(new, useful_digits)
            step = at_new * (old - new) / (at_new - at_old)
            old, at_old, new = new, at_new, new + step
            if not abs(new / estimate - 1) < 1e-4:
                break
            if abs(step) < width:
                if rate(new - width) * rate(new + width) < 0:
                    return overlap_at(new, digits)
                if useful_digits >= working:
                    break
            useful_digits = 10 + 4 * int(1 - gmpy2.log10((abs(step) + width) / new))
    raise AccuracyError(
        f"the fixed point of the rule {rule} near R = {math.tanh(estimate):.9g} did not converge; "
        "the drift may jump or be flat there"
    )
