"""Reading arguments exactly. Python and the command line share these checks and their words."""

import math
import re
from decimal import Context, Decimal, Inexact, InvalidOperation
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any, SupportsFloat

from symbolic.inputs.errors import InputError

Real = str | SupportsFloat
"""An int, Fraction, Decimal, float (at its binary value), mpmath number, or text like '99/100'."""

MAX_EXPONENT = 10_000
"""Numbers lie within 10^±MAX_EXPONENT and have at most this many digits."""

MAX_DIGITS = 1000

_MAX_BITS = math.ceil(2 * MAX_EXPONENT * math.log2(10))
_INFINITY = {"inf", "+inf", "infinity", "∞", "oo"}


def unwrapped(value: Any) -> Any:
    """What a 0-d array or an xarray scalar holds; any other value as it is."""
    return value.item() if getattr(value, "shape", None) == () else value


def exact(name: str, value: Real) -> Fraction:
    """The finite number `value`, with no rounding.

    >>> exact("phi", "−9.9e-1")
    Fraction(-99, 100)
    """
    value = unwrapped(value)
    if isinstance(value, str):
        return _from_text(name, value)
    if isinstance(value, Decimal):
        return _from_text(name, str(value))
    if isinstance(value, Rational) and not isinstance(value, bool):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif hasattr(value, "_mpf_"):
        number = _from_binary(name, value, *value._mpf_)
    elif hasattr(value, "as_integer_ratio") and not isinstance(value, bool):
        if not math.isfinite(value):
            raise _not_a_number(name, value)
        number = Fraction(*value.as_integer_ratio())
    else:
        raise _not_a_number(name, value)
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > _MAX_BITS:
        raise _too_long(name)
    return number


def as_typed(name: str, value: Real) -> Fraction:
    """Like `exact`, but a float is the decimal that it prints as.

    >>> as_typed("flip", 0.1)
    Fraction(1, 10)
    """
    # numpy's scalars print with the digits of their own width, which unwrapping would forget.
    is_float = isinstance(unwrapped(value), float)
    return exact(name, str(getattr(value, "values", value)) if is_float else value)


def unit_interval(name: str, value: Real) -> Fraction:
    """An overlap or a probability."""
    number = exact(name, value)
    if not 0 <= number <= 1:
        raise InputError(f"{name} must lie between 0 and 1, such as 0.25; got {shown(value)}")
    return number


def whole(name: str, value: Real, low: int, high: int) -> int:
    """An integer from `low` to `high`, however it is spelled ('1e4', '16_000')."""
    number = exact(name, value)
    if number.denominator != 1 or not low <= number <= high:
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}; got {shown(value)}"
        )
    return int(number)


def significant_digits(value: Real) -> int:
    return whole("digits", value, 1, MAX_DIGITS)


def dilution(name: str, value: Real, limit: int) -> int:
    """An odd m from 1 to `limit`."""
    number = dilution_or(name, value, limit)
    assert isinstance(number, int)
    return number


def dilution_or[Word: str](
    name: str, value: Real, limit: int, *words: Word, odd: bool = True
) -> int | Word:
    """An m from 1 to `limit`, or one of `words` in any case. '∞' and math.inf mean 'inf'.

    >>> dilution_or("student", "∞", 99, "inf", "hebb")
    'inf'
    """
    value = unwrapped(value)
    value = getattr(value, "label", value)  # a `Teacher` that is only a dilution is that number
    word_given = "" if isinstance(value, Rational) else str(value).strip().lower()
    for word in words:
        if word == ("inf" if word_given in _INFINITY else word_given):
            return word
    if word_given not in _INFINITY and not word_given.isalpha() and "=" not in word_given:
        number = exact(name, value)
        if number.denominator == 1 and 1 <= number <= limit and (number % 2 or not odd):
            return int(number)
    others = f", or {' or '.join(words)}" if words else ""
    kind = "an odd number" if odd else "a whole number"
    raise InputError(f"{name} must be {kind} from 1 to {limit:,}{others}; got {shown(value)}")


def spelled(number: Fraction, *, as_ratio: bool = False) -> str:
    """`number` exactly: as a decimal if it has one, otherwise as a ratio."""
    numerator, denominator = Decimal(number.numerator), Decimal(number.denominator)
    # No exact quotient is longer than this; a fixed precision would slow down long ranges.
    context = Context(prec=number.numerator.bit_length() + number.denominator.bit_length())
    decimal = context.divide(numerator, denominator)
    if denominator != 1 and (as_ratio or context.flags[Inexact]):
        return f"{numerator}/{denominator}"
    if decimal.adjusted() > 20:
        decimal = decimal.normalize(context)
    return str(decimal).lower()


def shown(value: object) -> str:
    """`value` as it goes into a one-line message: short, and with no control characters."""
    value = unwrapped(value)
    if isinstance(value, Rational) and not isinstance(value, bool):
        # str() refuses integers of more than 4300 digits; Decimal does not.
        text = str(Decimal(int(value.numerator)))
        if not isinstance(value, Integral) and value.denominator != 1:
            text += f"/{Decimal(int(value.denominator))}"
    else:
        text = repr(str(value).strip())[1:-1] or "nothing"
    return text if len(text) <= 40 else text[:39] + "…"


def _from_text(name: str, text: str) -> Fraction:
    if re.fullmatch(r"\s*[-+−]?\d+,\d+(e[-+−]?\d+)?\s*", text, re.IGNORECASE):
        raise InputError(
            f"{name} has a decimal comma or a thousands separator; write numbers like 0.99 "
            f"or 16000; got {shown(text)}"
        )
    try:
        parts = [Decimal(part) for part in re.sub("[−–]", "-", text).split("/", 1)]
    except InvalidOperation:
        raise _not_a_number(name, text) from None
    if not all(part.is_finite() for part in parts) or 0 in parts[1:]:
        raise _not_a_number(name, text)
    if any(max(abs(part.adjusted()), len(part.as_tuple().digits)) > MAX_EXPONENT for part in parts):
        raise _too_long(name)
    numerator, *denominator = map(Fraction, parts)
    return numerator / math.prod(denominator)


def _from_binary(
    name: str, value: object, sign: int, mantissa: int, exponent: int, _bits: int
) -> Fraction:
    if not mantissa and exponent:  # mpmath's encoding of NaN and the infinities
        raise _not_a_number(name, value)
    if abs(exponent) > _MAX_BITS:
        raise _too_long(name)
    return (-1 if sign else 1) * int(mantissa) * Fraction(2) ** int(exponent)


def _not_a_number(name: str, value: object) -> InputError:
    return InputError(
        f"{name} must be a finite number, written like 3, 0.99, 99/100 or 9.9e-1; "
        f"got {shown(value)}"
    )


def _too_long(name: str) -> InputError:
    return InputError(
        f"{name} is too large, too small or too long; keep within 1e±{MAX_EXPONENT} "
        f"and {MAX_EXPONENT:,} digits"
    )
