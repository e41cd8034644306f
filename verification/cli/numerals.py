"""Exact and high-precision numbers as text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gmpy2 import mpq

    from numeric.certified import Enclosure


def significant(value: Any, digits: int) -> str:
    """An mpmath number to `digits` digits. Trailing zeros are digits too; 0 and 1 stand bare."""
    import mpmath

    if value in (0, 1):
        return str(int(value))
    text: str = mpmath.nstr(value, digits, strip_zeros=False, min_fixed=-5)
    return text.removesuffix(".").replace(".e", "e")


def outward(enclosure: "Enclosure", digits: int) -> dict[str, str]:
    """The bounds to `digits` digits, rounded so that they still hold."""
    return {
        "lower": _directed(enclosure.lower, digits, -1),
        "upper": _directed(enclosure.upper, digits, +1),
    }


def polynomial(coefficients: Sequence["mpq"]) -> str:
    """In rising powers of p, as Python and sympy read it."""
    terms = (
        ("" if coefficient == 1 else f"{coefficient}*") + ("p" if power == 1 else f"p**{power}")
        for power, coefficient in enumerate(coefficients)
        if coefficient
    )
    return " + ".join(terms).replace("+ -", "- ")


def _directed(bound: Any, digits: int, direction: int) -> str:
    from flint import arb

    if bound in (0, 1):
        return str(int(bound))
    middle, radius, exponent = map(int, arb(bound).mid_rad_10exp(digits + 3))
    mantissa = middle + direction * radius
    while (extra := len(str(abs(mantissa))) - digits) > 0:
        mantissa = -direction * (-direction * mantissa // 10**extra)
        exponent += extra
    sign, figures = "-" * (mantissa < 0), str(abs(mantissa))
    leading = exponent + len(figures) - 1
    if -5 < leading < 0:
        return f"{sign}0.{'0' * (-leading - 1)}{figures}"
    return f"{sign}{figures[0]}.{figures[1:]}".removesuffix(".") + (f"e{leading:+}" * bool(leading))
