"""The laws that replace (23): their digits, and their accuracy."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import numeric
from numeric.lookups.large_dilution import _crossing
from symbolic import InputError
from tests.numeric.drawing import assert_digits, dilutions
from verification.printed.large_dilution import ThetaForm


@given(dilutions(15), dilutions(10_001), st.integers(1, 40))
def test_two_precisions_agree(teacher, student, digits):
    found, finer = (numeric.estimates(teacher, student, digits=d) for d in (digits, digits + 15))
    for name, value in vars(found).items():
        if value is None:
            assert getattr(finer, name) is None
        else:
            assert_digits(value, getattr(finer, name), digits)


@given(dilutions(7), dilutions(10_001).filter(lambda m: m >= 11))
def test_the_laws_have_their_stated_accuracy(teacher, student):
    found = numeric.estimates(teacher, student, digits=5)
    assert abs(found.theta_error - found.error) <= found.error * 0.05
    if student > 2001 and found.closed_k and found.closed_k > 0.3:
        assert abs(found.closed_error - found.error) <= found.error * 0.01


@pytest.mark.parametrize("pair", [(1, 3), (1, 45), (1, 51), (3, 233), (7, 57), (15, 2001)])
def test_the_fourier_series_is_the_integral(pair):
    theta = numeric.estimates(*pair, digits=10).theta_error
    assert float(theta) == pytest.approx(ThetaForm().error(*pair), rel=1e-7)


def test_the_closed_form_solves_its_equation():
    found = numeric.estimates(3, 9001, digits=200)
    with mpmath.workdps(220):
        v, pi = mpmath.sinpi(found.closed_error) ** 2, mpmath.pi
        k = 1 + 2 * mpmath.cospi(mpmath.sqrt(mpmath.mpf(9001) / 3) * (1 - v)) ** 3
        assert_digits(found.closed_k, k, 199)
        assert_digits(v, mpmath.log(3 * pi**2 * 9001**2 * 3 * k / 2) / (pi**2 * 9001), 199)


def test_a_resonance_has_no_error_by_any_estimate():
    assert numeric.estimates(numeric.Teacher(1), 49) == numeric.Estimates(0, 0, 0, None, None)


def test_two_zeros_between_grid_points_are_seen():
    grid = np.linspace(1, 0, 11)
    (before, _), (after, _) = _crossing(lambda s: (s - 0.531) * (s - 0.53) * (s - 0.1), grid, 3)
    assert before > 0.531 >= after > 0.53


@pytest.mark.parametrize(
    ("teacher", "student", "words"),
    [
        ("inf", 3, "teacher must be"),
        (4, 3, "teacher must be"),
        (numeric.Teacher(3, flip=0.1), 3, "teacher must be"),
        (1003, 3, "teacher must be"),
        (1, "hebb", "student must be"),
        (1, 10_003, "student must be"),
    ],
)
def test_refusals(teacher, student, words):
    with pytest.raises(InputError, match=words):
        numeric.estimates(teacher, student)
