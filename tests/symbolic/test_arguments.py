import math
from decimal import Decimal
from fractions import Fraction

import gmpy2
import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symbolic import InputError
from symbolic.inputs.arguments import dilution_or, exact, unit_interval, whole


@pytest.mark.parametrize(
    "value",
    [
        *["-0.75", "−0.75", " -3/4 ", "-3 / 4", "-7.5e-1", "-75E−2", "-.75", "-7_5/1_00"],
        *[-0.75, Fraction(-3, 4), Decimal("-0.75"), np.float32(-0.75), np.float64(-0.75)],
        *[mpmath.mpf(-0.75), gmpy2.mpq(-3, 4), gmpy2.mpfr(-0.75), sympy.Rational(-3, 4)],
    ],
)
def test_every_spelling_gives_the_same_number(value):
    assert exact("phi", value) == Fraction(-3, 4)


def test_text_never_passes_through_a_float():
    assert 1 - exact("overlap", "0." + "9" * 5000) == Fraction(1, 10**5000)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_is_read_at_its_binary_value(value):
    assert exact("phi", value) == exact("phi", mpmath.mpf(value)) == Fraction(value)


@pytest.mark.parametrize(
    "value",
    [
        *["", "nan", "inf", "1/0", "1/2/3", "x", "1e999999999", "1e-999999999", "1\n2"],
        *[math.nan, math.inf, mpmath.nan, mpmath.inf, mpmath.mpf(2) ** 10**9, None, True, 1j, [1]],
    ],
)
def test_what_is_not_a_finite_number_is_refused_in_one_line(value):
    with pytest.raises(InputError, match=r"\Aphi [^\n]*\Z"):
        exact("phi", value)


def test_a_decimal_comma_is_named():
    with pytest.raises(ValueError, match="decimal comma"):
        unit_interval("overlap", "0,99")


@pytest.mark.parametrize("value", ["1e4", "10_000", "10000.0", 1e4, np.int64(10_000)])
def test_whole_numbers_as_people_write_them(value):
    assert whole("examples", value, 1, 10**9) == 10_000


@pytest.mark.parametrize("value", ["inf", "Inf", " ∞ ", "Infinity", math.inf, mpmath.inf, sympy.oo])
def test_infinity_as_people_write_it(value):
    assert dilution_or("m", value, 99, "inf") == "inf"


@pytest.mark.parametrize(
    "value", [0, -1, 2, "2.5", 101, "hebb", "inf", pytest.param(10**5000, id="")]
)
def test_a_dilution_is_odd_positive_and_within_its_limit(value):
    with pytest.raises(InputError, match="m must be an odd number from 1 to 99; got"):
        dilution_or("m", value, 99)


@given(st.text() | st.text("0123456789eE.-+/_, −"))
def test_any_text_is_read_or_refused(text):
    try:
        number = exact("phi", text)
    except InputError as refusal:
        message = str(refusal)
    else:
        message = f"phi {number.denominator > 0}"
        if text.isascii() and "_" not in text and "/" not in text and abs(number) < 1e300:
            assert float(number) == float(text)
    assert message.startswith("phi ")
    assert len(message.splitlines()) == 1
