"""The integrals (20) and the drift (8), with their certified bounds."""

from fractions import Fraction

import flint
import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import numeric
import symbolic
from numeric import precision
from numeric.arithmetic import fast_arithmetic
from numeric.certified import balls
from numeric.lattice import averages
from numeric.lattice.quadrature import TanhSinh, Trapezoid
from symbolic import AccuracyError, InputError, Teacher
from tests.numeric import plain_formulas as plain
from tests.numeric.drawing import (
    assert_digits,
    assert_encloses,
    dilutions,
    dilutions_or_sphere,
    overlaps,
)

NEARLY_ONE = 1 - Fraction(1, 10**30)


@given(dilutions(15), dilutions_or_sphere(10_001), overlaps(40), st.integers(1, 40))
def test_two_precisions_agree(teacher, student, overlap, digits):
    finer = numeric.drift(teacher, student, overlap, digits=digits + 10)
    assert_digits(numeric.drift(teacher, student, overlap, digits=digits), finer, digits)


@given(dilutions_or_sphere(25), dilutions_or_sphere(201), overlaps(3), st.integers(1, 20))
def test_drift_against_arb(teacher, student, overlap, digits):
    value = numeric.drift(teacher, student, overlap, digits=digits + 10)
    assert_encloses(
        numeric.certified.drift(teacher, student, overlap, digits=digits), value, digits
    )


@given(dilutions(15), dilutions(201), dilutions(201), overlaps(30) | st.sampled_from([0, 1]))
def test_integral_against_arb(teacher, m1, m2, overlap):
    value = numeric.integral(teacher, m1, m2, overlap, digits=20)
    assert_encloses(numeric.certified.integral(teacher, m1, m2, overlap, digits=10), value, 10)


@pytest.mark.parametrize(
    ("arguments", "digits"),
    [
        ((1, 3, 3, "0.9"), 200),
        ((1, 9, 9, NEARLY_ONE), 30),  # a resonance: of order v
        ((1, 9, 7, NEARLY_ONE), 30),
        ((1, 3, 3, "0.999"), 60),  # the step of Υ shows only in the late digits
        ((1, 401, 403, "0.99999999"), 15),  # a level next to a steep step
        ((3, "inf", 5, "0.9999"), 15),
        ((1, "inf", "inf", "0.9999999"), 10),  # about 10^(−700,000)
        (("inf", "inf", "inf", NEARLY_ONE), 15),
        (("inf", 3, "inf", "0.999999"), 10),
        (("inf", 3, 1, NEARLY_ONE), 10),
        ((101, 10_001, 51, "0.99"), 10),
    ],
)
def test_extremes_against_arb(arguments, digits):
    value = numeric.integral(*arguments, digits=digits + 10)
    assert_encloses(numeric.certified.integral(*arguments, digits=digits), value, digits)


@pytest.mark.parametrize(("teacher", "m1", "m2"), [(3, 5, 1), ("inf", 3, "inf")])
def test_against_plain_quadrature(teacher, m1, m2):
    def integrand(phi):
        (density, _), (_, one), (_, two) = (
            plain.density_and_upsilon(m, mpmath.mpf(4) / 5, phi) for m in (teacher, m1, m2)
        )
        return density * one * two

    with mpmath.workdps(20):
        expected = mpmath.quad(integrand, mpmath.linspace(-7, 11, 10), method="gauss-legendre")
    assert_digits(numeric.integral(teacher, m1, m2, "0.8", digits=15), expected, 15)


@given(dilutions_or_sphere(25), dilutions_or_sphere(101), overlaps(2))
def test_the_drift_is_made_of_two_integrals(teacher, student, overlap):
    cross, square = (numeric.integral(teacher, m, student, overlap) for m in (teacher, student))
    with mpmath.workdps(40):
        assert_digits(numeric.drift(teacher, student, overlap, digits=15), 2 * cross - square, 15)


@given(overlaps(5000), st.integers(1, 1000))
def test_one_bit_learning_one_bit_has_drift_v(overlap, digits):
    with mpmath.workdps(digits + 20):
        expected = plain.number(1 - overlap**2)
    assert_digits(numeric.drift(1, 1, overlap, digits=digits), expected, digits)


@given(dilutions(101), dilutions(1001))
def test_drift_at_overlap_zero(teacher, student):
    with mpmath.workdps(40):
        best, used = (mpmath.fdot(plain.levels(m)) for m in (teacher, student))
        assert_digits(numeric.drift(teacher, student, 0), used * (2 * best - used), 30)


@given(dilutions(51), dilutions(1001))
def test_drift_at_overlap_one_is_minus_the_mean_square_offset(teacher, student):
    offsets = symbolic.offsets(teacher, student, capped=True)
    with mpmath.workdps(50):
        expected = -mpmath.fsum(
            weight * mpmath.mpf(offset.evalf(50)) ** 2
            for (weight, _), offset in zip(plain.levels(teacher), offsets, strict=True)
        )
    assert_digits(numeric.drift(teacher, student, 1), expected, 30)


def test_the_sphere_at_overlap_one():
    with mpmath.workdps(40):
        step, (low, high) = 2 / mpmath.sqrt(3), (mu for _, mu in plain.levels(3))
        expected = -2 * (
            mpmath.quad(lambda x: (low - x) ** 2 * mpmath.npdf(x), [0, step])
            + mpmath.quad(lambda x: (high - x) ** 2 * mpmath.npdf(x), [step, 5, 20])
        )
    assert_digits(numeric.drift("inf", 3, 1), expected, 30)
    assert numeric.drift("inf", "inf", 1) == numeric.drift(3, "inf", 1) == 0


@pytest.mark.parametrize(("m1", "m2"), [(1, 1), (3, 27), (5, 13)])
def test_the_sawtooth_in_closed_form_is_the_limit_of_the_quadrature(m1, m2):
    nearly = numeric.integral("inf", m1, m2, NEARLY_ONE, digits=12)
    assert_digits(numeric.integral("inf", m1, m2, 1, digits=12), nearly, 12)


def test_a_fine_sawtooth_needs_no_quadrature(monkeypatch):
    """By Poisson's sum its mean square is 1/(3m), up to exp(−π²m/2) and the tail past √m."""
    monkeypatch.delattr(averages.Average, "value")
    with mpmath.workdps(120):
        assert_digits(numeric.drift("inf", 10_001, 1, digits=100), -1 / mpmath.mpf(30_003), 100)


def test_a_resonance_next_to_overlap_one_costs_no_bits(monkeypatch):
    monkeypatch.setattr(precision, "_MAX_BITS", 200)
    overlap = 1 - Fraction(1, 10**9000)
    with mpmath.workdps(50):
        assert_digits(numeric.drift(101, 909, overlap), plain.number(1 - overlap**2), 30)


def test_a_value_far_below_the_range_of_mpfr():
    """For the student inf, Laplace's method gives a drift of exp(−1/(4 v m_B)) to leading order."""
    with mpmath.workdps(60):
        exponent = mpmath.log(numeric.drift(3, "inf", NEARLY_ONE))
        assert abs(exponent * 12 * plain.number(1 - NEARLY_ONE**2) + 1) < 1e-25


def test_a_resonant_integral_in_proportion_to_v():
    """With 200 digits this overlap is integrated as it stands; with 10, by proportion."""
    arguments = 3, 27, 7, 1 - Fraction(1, 10**100)
    finer = numeric.integral(*arguments, digits=200)
    assert_digits(numeric.integral(*arguments, digits=10), finer, 10)


def test_precision_rises_next_to_the_root():
    overlap = "0.92629137360207359452160324464448780343324686386828"
    value = numeric.drift(1, 3, overlap, digits=30)
    assert 0 < abs(value) < 1e-49
    assert_encloses(numeric.certified.drift(1, 3, overlap, digits=20), value, 20)


@pytest.mark.parametrize("teacher", [1, 5, "inf"])
def test_hebbs_drift_is_the_slope_of_its_curve(teacher):
    before, at, after = numeric.curve(teacher, "hebb", [1.9999, 2, 2.0001]).overlap
    slope = (after**2 - before**2) / 0.0002
    assert float(numeric.drift(teacher, "hebb", at)) == pytest.approx(slope, rel=1e-7)


def test_a_step_planned_too_coarse_is_caught_and_halved(monkeypatch):
    expected = numeric.drift(1, 13, "0.97")
    planned = averages.Average._frequency
    monkeypatch.setattr(averages.Average, "_frequency", lambda *given: planned(*given) / 5)
    assert_digits(numeric.drift(1, 13, "0.97"), expected, 30)


def test_quadrature_that_does_not_converge_is_an_error():
    def kink(start, step, count):
        return [abs(3 * (start + i * step) - 1) for i in range(count)]

    with fast_arithmetic(100) as ar:
        zero, one = ar.number(0), ar.number(1)
        for rule in (Trapezoid(zero, one, 10), TanhSinh(ar, [zero, one], 60)):
            with pytest.raises(AccuracyError, match="had not converged"):
                rule.integrate(kink, one / 10**20)


@pytest.mark.parametrize("tolerance", [1, 1e-3, 1e-8])
def test_a_loose_ball_still_holds_the_value(tolerance):
    with flint.ctx.workprec(64):
        ball = balls.average_ball(
            averages.Product(Teacher(7), Teacher(27)), Fraction(9, 10), flint.arb(tolerance)
        )
        assert ball.contains(flint.arb(mpmath.nstr(numeric.drift(7, 27, "0.9"), 30)))


@pytest.mark.parametrize("terms", [1, 3, 8])
def test_levels_left_out_of_a_ball_are_bounded(terms):
    with flint.ctx.workprec(200):
        mixture = balls._Binomial(Teacher(101), Fraction(9, 10))
        mixture.terms = terms
        ball = mixture.upsilon(flint.acb(1)).real
        assert ball.rad() > 1e-9
        assert ball.contains(balls.upsilon_ball(Teacher(101), Fraction(9, 10), Fraction(1)))


def test_ctrl_c_stops_arb(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(balls._Mixture, "upsilon", interrupt)
    with pytest.raises(KeyboardInterrupt):
        numeric.certified.drift(1, 3, "0.9")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: numeric.drift(1, 10_001, "0.5", digits=1000), "ask for fewer digits"),
        (lambda: numeric.certified.drift(1, 10_001, "0.5", digits=1000), "ask for fewer digits"),
        (lambda: numeric.certified.drift(3, "inf", NEARLY_ONE), "overlap is too close to 1"),
        (lambda: numeric.certified.drift("inf", 3, 1), "overlap must be below 1"),
        (lambda: numeric.certified.drift(1, "hebb", "0.5"), "student must be"),
        (lambda: numeric.drift(1, 10_003, "0.5"), "student must be"),
        (lambda: numeric.integral(1, 3, 2, "0.5"), "m2 must be"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_steep_steps_under_the_sphere_are_certified_and_not_refused():
    """Arb needs about a second for this, though the uncertified route's plan is long."""
    value = numeric.drift("inf", 101, "0.999999", digits=35)
    assert_encloses(numeric.certified.drift("inf", 101, "0.999999"), value, 30)
