"""The theory of any rule, against the built-in rules and against closed forms."""

from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import numeric
import symbolic
from numeric import PHI, Q, R, Rule, V
from numeric.arithmetic import FLOAT, arb_precision, array_arithmetic
from numeric.general.quadrature import Panels, integrate
from symbolic.inputs.errors import AccuracyError, InputError

ROOT = sp.sqrt(Q)
ALPHA = np.array([30, 0, 0.01, 1, 1e3, 1e6])


def written_out(student):
    """A built-in student as an expression: eq. (6), its limit, or Hebb's constant."""
    if student == "hebb":
        return Rule(1)
    if student == "inf":
        x = R * PHI / sp.sqrt(2 * V)
        return Rule(sp.sqrt(2 * Q * V / sp.pi) / R * sp.exp(-(x**2)) / sp.erfc(-x))
    levels = symbolic.levels(student)
    terms = [
        sp.binomial(student, student // 2 - k) * sp.exp(-((PHI - R * level) ** 2) / (2 * V))
        for k, level in enumerate(levels)
    ]
    mean = sum(level * term for level, term in zip(levels, terms, strict=True)) / sum(terms)
    return Rule(ROOT / R * (mean - R * PHI))


@pytest.fixture(autouse=True)
def enough_digits():
    with mpmath.workdps(130):
        yield


def assert_digits(got, true, digits):
    assert abs(got - true) <= abs(true) * mpmath.mpf(10) ** -digits


@given(
    teacher=st.sampled_from([1, 3, 7, "inf"]),
    student=st.sampled_from([1, 3, 9, "inf"]),
    overlap=st.fractions(0, Fraction(999, 1000), max_denominator=10**6),
)
def test_drift_of_built_in_rules(teacher, student, overlap):
    got = numeric.drift(teacher, written_out(student), overlap, digits=20)
    assert_digits(got, numeric.drift(teacher, student, overlap), 20)


@pytest.mark.parametrize(
    ("teacher", "student"),
    [(3, "hebb"), ("inf", "hebb"), (1, 1), (1, 3), (5, 3), ("inf", "inf"), (1, "inf")],
)
def test_curves_of_built_in_rules(teacher, student):
    got, true = (numeric.curve(teacher, each, ALPHA) for each in (written_out(student), student))
    for name in ("overlap", "log10_error"):
        np.testing.assert_allclose(getattr(got, name), getattr(true, name), rtol=1e-7)
    np.testing.assert_allclose(got.disagreement, true.disagreement, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize(("teacher", "student"), [(1, 3), (3, 7), (3, 3), (1, "inf")])
def test_fixed_points_of_built_in_rules(teacher, student):
    got, true = (numeric.fixed_point(teacher, each) for each in (written_out(student), student))
    for name in ("overlap", "error", "disagreement"):
        assert_digits(getattr(got, name), getattr(true, name), 30)


def sphere_moments(overlap):
    """⟨ΘΥ⟩, ⟨Θ²⟩, ⟨−φΘΥ⟩ and ⟨φ²Θ⟩ for Θ = Θ(−φ), from two correlated normal variables."""
    angle, v = mpmath.acos(overlap), 1 - overlap**2
    moments = v * mpmath.sqrt(mpmath.pi / 2), angle, v**1.5, angle - overlap * mpmath.sqrt(v)
    return [moment / mpmath.pi for moment in moments]


@pytest.mark.parametrize("overlap", ["1e-20", "0.3", "0.99", "0." + "9" * 20])
def test_a_jump_and_a_kink_in_closed_form(overlap):
    r = mpmath.mpf(overlap)
    gain, square, kinked_gain, kinked_square = sphere_moments(r)
    for student, true in (
        ("perceptron", 2 * r * gain - r**2 * square),
        ("adatron", 2 * r * kinked_gain - r**2 * kinked_square),
    ):
        assert_digits(numeric.drift("inf", student, overlap, digits=40), true, 40)


@pytest.mark.parametrize(("step", "digits"), [("1", 100), ("1e-6", 20)])
def test_fixed_point_with_a_jump(step, digits):
    def balance(angle):
        gain, square, *_ = sphere_moments(mpmath.cos(angle))
        return 2 * gain / square - mpmath.mpf(step) * mpmath.cos(angle)

    true = mpmath.findroot(balance, 0.4 * mpmath.mpf(step)) / mpmath.pi
    rule = sp.Rational(step) * ROOT * sp.Heaviside(-PHI)
    assert_digits(numeric.fixed_point("inf", rule, digits=digits).error, true, digits)


def test_a_fixed_point_very_near_one():
    # For small steps η the residual angle is η/√(2π).
    point = numeric.fixed_point("inf", ROOT * sp.Heaviside(-PHI) / 10**30, digits=15)
    assert_digits(point.error, 1 / (10**30 * mpmath.pi * mpmath.sqrt(2 * mpmath.pi)), 15)


def window_drift(overlap, low, high):
    """For m_B = 1 and F = 1 where low < φ < high."""
    r = mpmath.mpf(overlap)
    deviation = mpmath.sqrt(1 - r**2)
    a, b = ((edge - r) / deviation for edge in (low, high))
    mass = mpmath.ncdf(b) - mpmath.ncdf(a)
    gain = deviation**2 * mass + r * deviation * (mpmath.npdf(b) - mpmath.npdf(a))
    return 2 * r * gain - r**2 * mass


def test_a_rule_that_acts_only_in_a_far_tail():
    true = window_drift("0.9999", -mpmath.inf, 0)
    assert true < mpmath.mpf("1e-1000")
    assert_digits(numeric.drift(1, "perceptron", "0.9999"), true, 30)


@pytest.mark.parametrize(
    ("rule", "low", "high"),
    [
        (sp.Piecewise((1, (PHI - 0.3) ** 2 < 1e-8), (0, True)), "0.2999", "0.3001"),
        (sp.Heaviside(1e-4 - abs(PHI - 0.3)), "0.2999", "0.3001"),
        (sp.Heaviside(sp.cosh(sp.Rational(1, 10**4)) - sp.cosh(PHI - 0.3)), "0.2999", "0.3001"),
        (sp.Heaviside(sp.exp(sp.S.Half) - sp.exp(PHI)), "-inf", "0.5"),
    ],
)
def test_narrow_windows_and_curved_switches(rule, low, high):
    true = window_drift("0.8", mpmath.mpf(low), mpmath.mpf(high))
    assert_digits(numeric.drift(1, rule, "0.8"), true, 30)


@given(jump=st.floats(0.01, 0.99), digits=st.integers(5, 10))
def test_a_jump_that_no_switch_announced(jump, digits):
    panels, blur = Panels.between([[0.0, 1.0]]), np.array([1e-15])
    (got,), _ = integrate(lambda _, x: 1.0 * (x < jump)[None], panels, digits, blur, FLOAT)
    assert got == pytest.approx(jump, rel=10.0 ** (3 - digits))  # callers ask for 3 to spare


def test_a_steep_step_at_the_edge_of_a_panel():
    # Υ is even under the sphere's P(φ), so only ⟨tanh²⟩ = 1 − ⟨sech²⟩ remains.
    narrow = mpmath.quad(lambda x: mpmath.npdf(x / 10**6) * mpmath.sech(x) ** 2, [-60, 0, 60])
    got = numeric.drift("inf", sp.tanh(10**6 * PHI), "0.5", digits=15)
    assert_digits(got, (narrow / 10**6 - 1) / 4, 15)


def test_two_roots_between_grid_points():
    # F = √Q g(R) has the drift Rg (2v − Rg) for m_B = 1, so the roots are where the bump vanishes.
    bump = (R - sp.Rational(800, 1000)) * (R - sp.Rational(801, 1000))
    point = numeric.fixed_point(1, ROOT * V * (2 - bump) / R, digits=20)
    assert_digits(point.overlap, mpmath.mpf("0.8"), 20)
    assert_digits(*point.later_fixed_points, mpmath.mpf("0.801"), 20)


def test_exact_values_at_the_ends():
    assert numeric.drift(3, "adatron", 0) == numeric.drift(3, "adatron", 1) == 0
    assert numeric.drift("inf", "adatron", 1) == numeric.drift(1, Rule(0), "0.5") == 0
    assert_digits(numeric.drift(3, ROOT * PHI, 1), -1, 30)
    assert_digits(numeric.drift("inf", ROOT * PHI, 1), -1, 30)


def test_a_rule_that_depends_on_q():
    # Least squares on a one-bit teacher: R√Q = 1 − e^(−α) = Q.
    alpha = np.array([0.1, 1, 10])
    curve = numeric.curve(1, 1 - ROOT * PHI, alpha)
    np.testing.assert_allclose(curve.error, np.arcsin(np.exp(-alpha / 2)) / np.pi, rtol=1e-6)
    # On the sphere it settles at Q = 1, where ln Q has no scale of its own.
    assert numeric.curve("inf", 1 - ROOT * PHI, 1e9).overlap == pytest.approx(np.sqrt(2 / np.pi))


def test_a_rule_that_works_against_the_teacher():
    against, hebb = numeric.curve(3, Rule(-1), ALPHA), numeric.curve(3, "hebb", ALPHA)
    np.testing.assert_allclose(against.overlap, -hebb.overlap, rtol=1e-7)
    np.testing.assert_allclose(against.disagreement, 1 - hebb.disagreement, rtol=1e-7)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: numeric.fixed_point(1, "perceptron"), InputError, "independent of Q"),
        (lambda: numeric.fixed_point(1, -ROOT), AccuracyError, "does not raise the overlap"),
        (lambda: numeric.drift(1001, "adatron", 0.5, digits=1000), InputError, "fewer digits"),
        (lambda: numeric.curve(1, sp.log(PHI), 1), AccuracyError, "not a finite real number"),
        (lambda: numeric.drift(1, 1 / PHI, 0.5), AccuracyError, "singular .* near φ = 0,"),
        (lambda: numeric.drift(1, sp.exp(PHI**4), 0.5), AccuracyError, "grows too fast"),
        (lambda: numeric.drift(1, "adatron", 1 - 1e-12), AccuracyError, "rarer than"),
        (lambda: numeric.drift(1, ROOT * 3, Fraction(1, 2)), AccuracyError, "told from zero"),
        (lambda: numeric.drift(1, 1 / V, 1), AccuracyError, "just below 1"),
        (lambda: numeric.curve(1, ROOT * R, 1), AccuracyError, "depends on N"),
        (lambda: numeric.curve(1, 1 - ROOT * PHI, 100), AccuracyError, "more digits of Q"),
    ],
)
def test_refusals_name_the_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


@pytest.mark.parametrize(
    ("amplitude", "words"),
    [
        (sp.Heaviside(1 - PHI), "jumps"),  # its value gives −1/4, and the limit is −1/2
        (sp.sign(PHI - R), "jumps"),
        (sp.Piecewise((1, PHI < 1), (0, True)), "jumps"),
        (sp.Piecewise((1, PHI / V < 1), (0, True)), "not a finite real"),
        (sp.Max(0, (1 - PHI) / V), "not a finite real"),
    ],
)
def test_a_rule_without_a_value_on_a_level_is_refused_at_overlap_one(amplitude, words):
    with pytest.raises(AccuracyError, match=words):
        numeric.drift(1, amplitude, 1)


@pytest.mark.parametrize(
    "amplitude",
    [2 + (1 - PHI) * sp.Heaviside(1 - PHI), sp.Piecewise((2, PHI < 1), (2 * PHI, True))],
)
def test_a_kink_on_a_level_has_its_value_at_overlap_one(amplitude):
    assert numeric.drift(1, amplitude, 1) == -4


def test_a_rule_waits_while_another_thread_has_arbs_precision():
    with array_arithmetic(256) as ar, ThreadPoolExecutor(1) as pool, arb_precision(20):
        call = pool.submit(ar.erf, ar.number(1))
        assert not wait([call], timeout=0.2).done
    assert float(call.result()) == pytest.approx(float(mpmath.erf(1)), rel=1e-14)
