"""The error, the disagreement and the closed forms beside them."""

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import numeric
import symbolic
from tests.numeric import plain_formulas as plain
from tests.numeric.drawing import assert_digits, dilutions, overlaps


@given(overlaps(100), st.integers(1, 1000))
def test_angles_against_arccos(number, digits):
    with mpmath.workdps(digits + 250):
        error = mpmath.acos(plain.number(number)) / mpmath.pi
        limit = mpmath.acos(1 - 2 * plain.number(number)) / mpmath.pi
    assert_digits(numeric.error(number, digits=digits), error, digits)
    assert_digits(numeric.disagreement("inf", number, digits=digits), error, digits)
    assert_digits(numeric.sensitivity_limit(number, digits=digits), limit, digits)


@given(dilutions(301), overlaps(35), st.integers(1, 100))
def test_disagreement_against_the_plain_sum(teacher, overlap, digits):
    with mpmath.workdps(digits + 100):
        expected = plain.disagreement(teacher, plain.number(overlap))
    assert_digits(numeric.disagreement(teacher, overlap, digits=digits), expected, digits)


def test_disagreement_tends_to_the_error_as_one_over_the_dilution():
    near, nearer = (
        numeric.disagreement(m, "0.8") - numeric.error("0.8") for m in (10_001, 100_001)
    )
    assert near / nearer == pytest.approx(10, rel=1e-3)


def test_estimated_integral_by_hand():
    """One bit and m = 3: δ* = 1/√3 − 1."""
    with mpmath.workdps(120):
        expected = 1 - mpmath.mpf("0.81") * (1 - (1 / mpmath.sqrt(3) - 1) ** 2)
    assert_digits(numeric.estimated_integral(1, 3, 3, "0.9", digits=100), expected, 100)
    assert numeric.estimated_integral(1, 9, 3, 1) == 0


def test_the_ends_are_exact():
    assert [numeric.error(overlap) for overlap in (0, 1)] == [0.5, 0]
    assert [numeric.disagreement(7, overlap) for overlap in (0, 1)] == [0.5, 0]
    assert [numeric.sensitivity_limit(p) for p in (0, "1/2", 1)] == [0, 0.5, 1]


@given(dilutions(51), dilutions(10_001))
def test_estimated_error_against_the_printed_formula(teacher, student):
    value = numeric.estimated_error(teacher, student, digits=40)
    if symbolic.is_resonant(teacher, student):
        assert value == 0
        return
    with mpmath.workdps(80):
        root = mpmath.sqrt(student)
        mean_square = mpmath.fsum(
            weight * ((2 * mpmath.nint((root * level - 1) / 2) + 1) / root - level) ** 2
            for weight, level in plain.levels(teacher)
        )
        assert_digits(value, mpmath.atan(mpmath.sqrt(mean_square)) / mpmath.pi, 40)
