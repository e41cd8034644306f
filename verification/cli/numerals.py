"""Exact and high-precision numbers as text."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

lazy import mpmath
lazy from flint import arb
lazy from gmpy2 import mpq

lazy from numeric.certified import Enclosure


def significant(value: Any, digits: int) -> str:
    """An mpmath number to `digits` digits. Trailing zeros are digits too; 0 and 1 stand bare."""
    if value in (0, 1):
        return str(int(value))
    if abs(mpmath.mag(value)) > 10**100:  # mpmath takes minutes over a long enough exponent
        return _rounded(value, digits, 0)
    text: str = mpmath.nstr(value, digits, strip_zeros=False, min_fixed=-5)
    return text.removesuffix(".").replace(".e", "e")


def outward(enclosure: Enclosure, digits: int) -> dict[str, str]:
    """The bounds to `digits` digits, rounded so that they still hold."""
    return {
        "lower": _rounded(enclosure.lower, digits, -1),
        "upper": _rounded(enclosure.upper, digits, +1),
    }


def polynomial(coefficients: Sequence[mpq]) -> str:
    """In rising powers of p, as Python and sympy read it."""
    terms = (
        ("" if coefficient == 1 else f"{coefficient}*") + ("p" if power == 1 else f"p**{power}")
        for power, coefficient in enumerate(coefficients)
        if coefficient
    )
    return " + ".join(terms).replace("+ -", "- ")


def _rounded(number: Any, digits: int, direction: int) -> str:
    """Down, to the nearest or up, for a `direction` of −1, 0 or +1."""
    from gmpy2 import mpz

    if number in (0, 1):
        return str(int(number))
    middle, radius, exponent = map(int, arb(number).mid_rad_10exp(digits + 3))
    mantissa = middle + direction * radius
    while (extra := len(str(abs(mantissa))) - digits) > 0:
        ratio = Fraction(mantissa, 10**extra)
        mantissa = (math.floor(ratio), round(ratio), math.ceil(ratio))[direction + 1]
        exponent += extra
    sign, figures = "-" * (mantissa < 0), str(abs(mantissa))
    leading = exponent + len(figures) - 1
    if -5 < leading < 0:
        return f"{sign}0.{'0' * (-leading - 1)}{figures}"
    power = f"e{mpz(leading):+d}" if leading else ""  # an int prints at most 4,300 digits
    return f"{sign}{figures[0]}.{figures[1:]}".removesuffix(".") + power
