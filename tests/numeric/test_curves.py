"""Learning curves at N → ∞."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import numeric
import symbolic
from numeric.lattice.averages import planned
from numeric.lattice.product import Product
from symbolic import InputError, Teacher
from tests.numeric.drawing import dilutions, dilutions_or_sphere, magnitudes

alphas = magnitudes(-30, 9)


@given(alphas)
def test_one_bit_learning_one_bit_has_v_equal_to_exp_minus_alpha(alpha):
    curve = numeric.curve(1, 1, alpha)
    assert curve.overlap**2 == pytest.approx(-math.expm1(-alpha), rel=1e-10, abs=0)
    error = math.atan2(math.exp(-alpha / 2), math.sqrt(-math.expm1(-alpha))) / math.pi
    assert curve.error == pytest.approx(error, rel=1e-9, abs=1e-320)
    logarithm = math.log(error) if alpha < 100 else -alpha / 2 - math.log(math.pi)
    assert curve.log10_error == pytest.approx(logarithm / math.log(10), rel=1e-10)


@pytest.mark.parametrize(
    ("teacher", "student", "alpha"),
    [(3, 5, 5), (1, 9, 60), (1, 49, 1100), (1, "inf", 1e9), ("inf", "inf", 1e9), (1, 9801, 1e7)],
)
def test_alpha_is_the_integral_of_one_over_the_drift(teacher, student, alpha):
    """By Gauss–Legendre panels in s = ln v, with the drift from the reference route."""

    def slowness(s):
        variance = Fraction(math.exp(s))
        with planned(Product(Teacher(teacher), Teacher(student)), variance, 60 - int(s)) as average:
            return math.exp(s) / float(average.value(confirm=False))

    def log_variance(log10_error):
        log_angle = log10_error * math.log(10) + math.log(math.pi)
        return 2 * (math.log(math.sin(math.exp(log_angle))) if log_angle > -30 else log_angle)

    start = 0.9 * alpha if student == 9801 else 0
    high, low = map(log_variance, numeric.curve(teacher, student, [start, alpha]).log10_error)
    dense = [s for s in np.arange(-0.2, -8, -0.2) if low < s < high]
    cuts = [high, *dense, *np.linspace(-8, low, 12)[: -1 if low < -8 else 0], low]
    nodes, weights = np.polynomial.legendre.leggauss(12)
    total = sum(
        (a - b) / 2 * weights @ [slowness((a + b + (a - b) * x) / 2) for x in nodes]
        for a, b in pairwise(cuts)
    )
    assert total == pytest.approx(alpha - start, rel=1e-8)


@given(dilutions_or_sphere(15), dilutions(101))
def test_the_curve_rises_to_the_first_fixed_point(teacher, student):
    curve = numeric.curve(teacher, student, np.geomspace(1e-3, 1e9, 25))
    point = numeric.fixed_point(teacher, student, digits=12)
    assert np.all(np.diff(curve.log10_error) < 1e-12)
    assert curve.error[-1] == pytest.approx(float(point.error), rel=1e-9, abs=0)


@given(dilutions_or_sphere(31), dilutions(31) | st.sampled_from(["inf", "hebb"]), st.floats(0, 8))
def test_the_columns_belong_to_the_overlap(teacher, student, alpha):
    curve = numeric.curve(teacher, student, alpha)
    [overlap] = curve.overlap
    assert curve.error == pytest.approx(float(numeric.error(overlap)), rel=1e-10)
    assert 10**curve.log10_error == pytest.approx(curve.error, rel=1e-13)
    expected = float(numeric.disagreement(teacher, overlap))
    assert curve.disagreement == pytest.approx(expected, rel=1e-8, abs=1e-300)


@given(dilutions(1001), alphas)
def test_hebb(teacher, alpha):
    rate = float(symbolic.coefficient(teacher, 0)) * alpha
    expected = math.atan2(1, math.sqrt(rate)) / math.pi
    assert numeric.curve(teacher, "hebb", alpha).error == pytest.approx(expected, rel=1e-13, abs=0)


def test_known_asymptotics_for_the_sphere():
    assert numeric.curve("inf", "inf", 1e9).error * 1e9 == pytest.approx(0.8834, abs=5e-5)
    assert numeric.curve("inf", "hebb", 1e8).error * 1e4 == pytest.approx(0.3989, abs=5e-5)


def test_alpha_in_any_order_shape_and_spelling():
    curve = numeric.curve(1, 5, [["16", 0], [Fraction(1, 2), "1.6e1"]])
    assert curve.error.shape == (2, 2)
    assert curve.error[0, 0] == curve.error[1, 1] < curve.error[1, 0] < curve.error[0, 1] == 0.5
    assert numeric.curve(1, 5, []).error.shape == (0,)


@pytest.mark.parametrize("alpha", [-1, 2e9, math.nan, [1, math.inf], "1e999999999", "x", 10**400])
def test_bad_alpha(alpha):
    with pytest.raises(InputError, match="alpha"):
        numeric.curve(1, 3, alpha)


def test_a_curve_at_rest_has_the_digits_of_its_fixed_point():
    """The disagreement there is 1e-260, and so magnifies an error of the root 600-fold."""
    curve, point = numeric.curve(5, 9773, 1e9), numeric.fixed_point(5, 9773, digits=15)
    assert curve.disagreement == pytest.approx(float(point.disagreement), rel=1e-11, abs=0)


@given(alphas)
def test_rounded_columns_keep_only_right_digits(alpha):
    rounded = numeric.curve(1, 1, alpha).rounded()
    with mpmath.workdps(60):
        overlap, width = mpmath.sqrt(-mpmath.expm1(-alpha)), mpmath.exp(-mpmath.mpf(alpha) / 2)
        error = mpmath.atan2(width, overlap) / mpmath.pi
        true = {"overlap": overlap, "error": error, "log10_error": mpmath.log10(error)}
        true["disagreement"] = mpmath.ncdf(-min(overlap / width, 100))
    for name, value in true.items():
        printed = Decimal(repr(float(rounded[name][0])))
        assert abs(printed - Decimal(float(value))) <= Decimal(10) ** printed.as_tuple().exponent


def test_the_drop_after_a_long_plateau_has_few_digits():
    """There the curve is right only up to a small shift in α, which the drop magnifies."""
    alpha = np.geomspace(1e6, 1e9, 40)
    curve = numeric.curve(1, 9801, alpha)
    after = np.argmax(curve.log10_error < -10)
    assert curve.uncertainty[0] < 1e-8 < 1e-4 < curve.uncertainty[after]


def test_the_floor_that_ties_leave_is_printed():
    assert numeric.curve(4, "matched", 1e9).rounded()["disagreement"] == 3 / 16
