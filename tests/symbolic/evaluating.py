"""What a term means, by plain arithmetic at one point. It shares no code with the kernel."""

import math
import operator
from fractions import Fraction
from functools import cache

import mpmath

mp = mpmath.MPContext()
mp.dps = 60
NOISE = mp.mpf("1e-45")
"""Roots and π are rounded. A difference below this is rounding; all else stays exact."""


class Undefined(Exception):
    pass


def _rounded(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _cleaned(x):
    if isinstance(x, Fraction):
        return x
    return Fraction(int(mp.nint(x))) if abs(x - mp.nint(x)) < NOISE else x


def _whole(x, least=-math.inf):
    if not isinstance(x, Fraction) or x.denominator != 1 or x < least:
        raise Undefined
    return int(x)


def _within(x, low, high):
    if not low <= x <= high:
        raise Undefined
    return _rounded(x)


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "pi": lambda: +mp.pi,
    "sqrt": lambda x: mp.sqrt(_within(x, 0, math.inf)),
    "arccos": lambda x: mp.acos(_within(x, -1, 1)),
    "sgn": lambda x: Fraction((x > 0) - (x < 0)),
    "floor": lambda x: Fraction(math.floor(x) if isinstance(x, Fraction) else int(mp.floor(x))),
    "factorial": lambda n: Fraction(math.factorial(_whole(n, 0))),
    "binomial": lambda n, k: Fraction(math.comb(_whole(n, _whole(k, 0)), int(k))),
}


def value(term, point, previous=None):
    head, *parts = term
    if head == "integer":
        return Fraction(parts[0])
    if head in ("whole", "real"):
        return point[term]
    numbers = [value(part, point, previous) for part in parts[head == "call" :]]
    if head == "call":
        return _called(parts[0], *numbers)
    if head == "previous":
        return previous(*numbers)
    try:
        if head == "^":
            return _cleaned(numbers[0] ** _whole(numbers[1]))
        if not all(isinstance(number, Fraction) for number in numbers):
            numbers = [_rounded(number) for number in numbers]
        return _cleaned(OPERATIONS[head](*numbers))
    except ZeroDivisionError:
        raise Undefined from None


@cache
def _called(function, *arguments):
    kind, _, (_, *parameters), *bodies = function
    point = dict(zip(parameters, arguments, strict=True))
    if kind == "explicit" or _whole(arguments[0], 0) == 0:
        return value(bodies[0], point)
    lower = arguments[0] - 1
    return value(
        bodies[1], point | {parameters[0]: lower}, lambda *rest: _called(function, lower, *rest)
    )


def is_true(statement, point):
    """For a relation, or several. `Undefined` if one is undefined at the point."""
    head, *parts = statement
    if head == "and":
        return all(is_true(part, point) for part in parts)
    gap = value(parts[1] - parts[0], point)
    return {"=": gap == 0, "<": gap > 0, "<=": gap >= 0}[head]
