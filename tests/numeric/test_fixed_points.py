"""Fixed points: their digits, and that they are the right roots."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Chebyshev

import numeric
import symbolic
from numeric import certified
from numeric.lattice.drift_profile import Panel, Profile
from symbolic import AccuracyError, InputError
from tests.numeric import plain_formulas as plain
from tests.numeric.drawing import assert_digits, assert_encloses, dilutions, dilutions_or_sphere


@given(dilutions_or_sphere(15), dilutions(301), st.integers(1, 10) | st.integers(1, 40))
def test_two_precisions_agree(teacher, student, digits):
    point, finer = (numeric.fixed_point(teacher, student, digits=d) for d in (digits, digits + 15))
    for field in ("overlap", "error", "disagreement"):
        assert_digits(getattr(point, field), getattr(finer, field), digits)
    for later, reference in zip(point.later_fixed_points, finer.later_fixed_points, strict=True):
        assert_digits(later, reference, digits)


@given(dilutions(15), dilutions(201))
def test_against_arb(teacher, student):
    overlap = numeric.fixed_point(teacher, student, digits=25).overlap
    assert_encloses(certified.fixed_point(teacher, student, digits=15), overlap, 15)


@given(dilutions(31), dilutions(10_001))
def test_no_root_is_missed(teacher, student):
    """On a fine grid up to R = 1 − 10⁻¹⁵, the drift changes sign at the listed roots alone."""
    point = numeric.fixed_point(teacher, student, digits=8)
    assert (point.overlap == 1) == symbolic.is_resonant(teacher, student)
    overlaps = 1 - np.geomspace(1, 1e-15, 400)
    passed = np.searchsorted(np.array([point.overlap, *point.later_fixed_points], float), overlaps)
    assert np.array_equal(numeric.arrays.drift(teacher, student, overlaps) < 0, passed % 2 == 1)


@pytest.mark.parametrize("student", [49, 81, 121, 9801])
def test_a_drift_that_only_just_stays_positive(student):
    assert numeric.fixed_point(1, student) == numeric.FixedPoint(1, 0, 0, ())
    overlaps = np.sqrt(1 - np.geomspace(0.3, 10, 100) / student)
    rates = numeric.arrays.drift(1, student, overlaps) / (1 - overlaps**2)
    assert rates.min() < 1e-3
    assert certified.drift(1, student, overlaps[rates.argmin()], digits=2).lower > 0


def profile_of(polynomial):
    coefficients = Chebyshev.interpolate(polynomial, 5, domain=[-2, 0]).coef
    return Profile([Panel(-2.0, 0.0, coefficients.tolist(), 1e-14)])


def test_roots_a_millionth_apart_are_both_found():
    roots = profile_of(lambda s: (s + 1.7) * (s + 0.7) * (s + 0.700001)).roots()
    logs = [math.log(root.variance) for root in roots]
    assert logs == pytest.approx([-0.7, -0.700001, -1.7], abs=1e-8)


def test_a_drift_that_touches_zero_is_an_error():
    with pytest.raises(AccuracyError, match="touching zero"):
        profile_of(lambda s: (s + 0.7) ** 2).roots()


@given(dilutions(101), st.integers(1, 1000))
def test_the_one_bit_student_has_a_closed_form(teacher, digits):
    """Its drift is 2⟨|b|⟩ − 1 − R²."""
    point = numeric.fixed_point(teacher, 1, digits=digits)
    with mpmath.workdps(digits + 20):
        expected = mpmath.sqrt(2 * mpmath.fdot(plain.levels(teacher)) - 1)
    assert_digits(point.overlap, expected, digits)


def test_hundreds_of_digits():
    overlap = numeric.fixed_point(1, 3, digits=250).overlap
    assert_encloses(certified.fixed_point(1, 3, digits=240), overlap, 240)


@pytest.mark.parametrize(("teacher", "student"), [(1, 9999), (1, 9803), (201, 199), ("inf", 9)])
def test_far_pairs_against_arb(teacher, student):
    overlap = numeric.fixed_point(teacher, student, digits=18).overlap
    assert_encloses(certified.fixed_point(teacher, student, digits=8), overlap, 8)


def test_a_tiny_disagreement_has_all_its_digits():
    point = numeric.fixed_point(1, 51)
    assert 0 < point.disagreement < mpmath.mpf("1e-500")
    with mpmath.workdps(60):
        expected = plain.disagreement(1, numeric.fixed_point(1, 51, digits=50).overlap)
    assert_digits(point.disagreement, expected, 30)


@pytest.mark.parametrize("teacher", [1, 7, 1001, "inf"])
def test_inf_learns_every_teacher(teacher):
    assert numeric.fixed_point(teacher, "inf") == numeric.FixedPoint(1, 0, 0, ())


@pytest.mark.parametrize("teacher", [1, 7, "inf"])
def test_hebbs_fixed_point_is_where_the_general_ode_ends(teacher):
    """`Rule(1)` goes through quadrature and the ODE in R and Q, not through Hebb's closed form."""
    alpha = [1, 1e4, 1e9]
    solved = numeric.curve(teacher, numeric.Rule(1), alpha)
    assert numeric.curve(teacher, "hebb", alpha).error == pytest.approx(solved.error, rel=1e-6)
    point = numeric.fixed_point(teacher, "hebb")
    assert float(point.overlap) == pytest.approx(solved.overlap[-1], abs=1e-8)


@pytest.mark.parametrize(
    ("teacher", "student", "digits", "words"),
    [
        (1003, 3, 10, "teacher must be"),
        (1, 10_003, 10, "student must be"),
        (101, 10_001, 1000, "ask for fewer digits"),
    ],
)
def test_refusals(teacher, student, digits, words):
    with pytest.raises(InputError, match=words):
        numeric.fixed_point(teacher, student, digits=digits)
