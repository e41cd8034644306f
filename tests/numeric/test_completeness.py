"""The proof that no root is missing: each of its bounds holds, and it can say no."""

import math
from fractions import Fraction
from itertools import groupby

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import binom

import numeric
from numeric import Teacher, certified
from numeric.certified import brackets, completeness, ends
from numeric.certified.balls import average_ball, ball
from numeric.certified.laws import PHASE_SPREAD, LatticePosterior, field_levels
from numeric.certified.signs import Panel, Unresolved, _Interpolant, panel_signs
from numeric.certified.trapezoid import Pair
from numeric.lattice.engine import LatticeEngine
from numeric.lattice.product import Product
from symbolic import AccuracyError, InputError
from tests.numeric.drawing import assert_encloses, dilutions, dilutions_or_sphere

teachers = st.builds(
    Teacher,
    st.integers(1, 8) | st.just("inf"),
    flip=st.sampled_from([0, 0, "0.001", "0.05", "0.3"]),
    noise=st.sampled_from([0, 0, "0.3", "1"]),
)


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(128):
        yield


def levels(m):
    k = np.arange(m // 2 + 1)
    return (2 * k + 1) / math.sqrt(m), binom.logpmf(m // 2 - k, m, 0.5) + math.log(2)


def log_terms(m, t, a):
    """ln of the posterior's terms, as [a, level]."""
    y, log_weight = levels(m)
    return log_weight + y**2 / 2 - (1 + t) * (y - a[:, None]) ** 2 / 2


def deviation(p, f):
    return np.sqrt((p * (f - (p * f).sum(axis=1, keepdims=True)) ** 2).sum(axis=1)).max()


def drift_by_arbs_integrator(teacher, prior, overlap, tolerance=1e-14):
    return average_ball(Product(teacher, prior), overlap, arb(tolerance))


def overlap_at(log_t):
    return Fraction((1 + math.exp(-log_t)) ** -0.5)


@given(dilutions(301).filter(lambda m: m > 1), st.floats(-5, 9))
def test_the_posterior_is_as_narrow_as_the_lemmas_say(m, log_t):
    t, (y, log_weight), student = math.exp(log_t), levels(m), LatticePosterior(m)
    logs = log_terms(m, t, np.linspace(-10, math.sqrt(m) + 10, 3001))
    p = softmax(logs, axis=1)
    assert deviation(p, y) <= student.deviation(arb(t)) < 1.5 * max(deviation(p, y), 1)
    assert deviation(p, log_weight + y**2 / 2) <= student.roughness(arb(t))
    assert deviation(p, logs) ** 2 <= 1 + 8 / math.e**2


@pytest.mark.parametrize("m", [3, 45, 301])
def test_on_each_ellipse_the_sum_is_far_from_zero_and_the_drift_is_bounded(m):
    a, y = np.linspace(-12, math.sqrt(m) + 12, 4001), levels(m)[0]
    panels = list(completeness._panels(LatticePosterior(m), -2.0, 6.0))
    assert [panel.start for panel in panels] + [6] == [-2] + [panel.end for panel in panels]
    for panel in panels:
        half = float(panel.half)
        for angle in np.linspace(0.3, math.pi - 0.3, 3):
            offset = math.hypot(half, panel.height) * math.cos(angle)
            t = np.exp(panel.start + half + offset + 1j * panel.height * math.sin(angle))
            logs = log_terms(m, t, a)
            terms = softmax(logs.real, axis=1) * np.exp(1j * logs.imag)
            assert abs(terms.sum(axis=1)).min() >= 1 - PHASE_SPREAD**2 / 2
            density = (1 + t) / np.sqrt(2 * np.pi * t) * np.exp(-(((1 + t) * a - t) ** 2) / (2 * t))
            miss = 1 - terms @ y / terms.sum(axis=1)
            assert 1 + np.trapezoid(abs(density * miss**2), a) <= panel.size


def test_a_panel_that_reaches_a_pole_is_turned_down():
    assert completeness._panel(LatticePosterior(301), 3.0, 6.0, 1.0) is None


@given(dilutions(301), st.floats(-3, 7), st.integers(-50, 200), st.sampled_from([-6, -3, 0, 5]))
def test_a_guess_covers_the_levels_that_it_leaves_out(m, log_t, first, depth):
    t, nodes = math.exp(log_t), range(first, first + 5)
    found = LatticePosterior(m).guesses(arb(t), arb(1) / 32, nodes, depth)
    exact = softmax(log_terms(m, t, np.array(nodes) / 32), axis=1) @ levels(m)[0]
    assert all(guess.overlaps(arb(g, 1e-9)) for guess, g in zip(found, exact, strict=True))


@given(st.integers(1, 8), dilutions(101), st.floats(1, 60))
def test_near_a_level_the_guess_strays_no_more_than_its_bound(teacher, m, t_per_m):
    t, y, student = t_per_m * m, levels(m)[0], LatticePosterior(m)
    z = np.linspace(-14, 14, 1401)
    for level in field_levels(Teacher(teacher, flip=0.1)):
        a = (t * float(level.x) + math.sqrt(t) * z) / (1 + t)
        offsets = y - y[student.nearest(level)]
        stray = softmax(log_terms(m, t, a), axis=1) @ offsets
        assert softmax(-z * z / 2) @ stray**2 <= student.snap(level).stray(arb(t))


@given(teachers, dilutions_or_sphere(201), st.floats(-3, 7), st.sampled_from([0.5, 3, 8, 25]))
def test_the_trapezoid_ball_holds_the_drift_however_coarse(teacher, student, log_t, depth):
    overlap, prior = overlap_at(log_t), Teacher(student)
    found = Pair(teacher, prior).drift(ball(overlap**2 / (1 - overlap**2)), depth)
    assert found.overlaps(drift_by_arbs_integrator(teacher, prior, overlap))
    assert found.rad() < 2 * math.exp(-depth)


@given(teachers, dilutions_or_sphere(101))
def test_the_drift_has_the_proved_sign_at_both_ends(teacher, student):
    if teacher == (prior := Teacher(student)):
        return
    pair = Pair(teacher, prior)
    for end, outward in ((ends.near_zero(pair), -1), (ends.near_one(pair), 1)):
        for further in (0, 0.7):
            assert pair.drift(arb(end.place + outward * further).exp(), 25) * end.sign > 0


def signs_of(function):
    """For an entire function below 100 in the ellipse."""
    panel = Panel(-1.0, 1.0, 0.7, arb(100))
    signs = panel_signs(lambda x, _: function(x), panel, depth=10)
    return [sign for sign, _ in groupby(signs)]


def test_two_close_roots_are_counted_though_the_accuracy_first_asked_for_hides_them():
    assert signs_of(lambda x: (x - 0.3) * (x - 0.3001) * x.exp()) == [1, -1, 1]
    assert signs_of(lambda x: ((x - 0.3) ** 2 + 1e-9) * x.exp()) == [1]


@pytest.mark.parametrize("gap", [0, 1e-9])
def test_a_double_root_or_nearly_one_is_not_decided(gap):
    with pytest.raises(Unresolved):
        signs_of(lambda x: (x - 0.3) * (x - 0.3 - gap) * x.exp())


def test_the_remainder_covers_a_function_that_vanishes_at_every_node():
    """T_(n+1) − T_(n−1), made as large as the bound on the ellipse allows."""
    panel = Panel(-1.0, 1.0, 0.7, arb(1))
    n, found = panel.degree(8), _Interpolant(lambda *_: arb(0), panel, 8)
    amplitude = 1 / (panel.rho ** (n + 1) + panel.rho ** (n - 1))
    assert 2 * amplitude < found.error < 20 * amplitude
    assert 4 * n * amplitude < found.slope_error


@pytest.mark.parametrize("size", [0, 1e-12, 0.01])
def test_a_wrong_hint_changes_nothing(size):
    assert completeness.proved_signs(Teacher(1), Teacher(45), lambda _: size) == [1, -1, 1, -1]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda found: found[:1], "number of roots is 3, but 1"),
        (lambda found: found[2:], "number of roots is 3, but 1"),
        (lambda found: [], "number of roots is 3, but 0"),
        (lambda found: [found[0], found[1], found[0]], "too close"),
        (lambda found: [found[0], found[0], found[2]], "changes sign"),
    ],
)
@pytest.mark.parametrize("lookup", [certified.roots, certified.fixed_point])
def test_a_wrong_list_of_roots_is_not_certified(monkeypatch, lookup, spoil, words):
    found = LatticeEngine(Teacher(1), Teacher(45)).root_variances(30)
    monkeypatch.setattr(LatticeEngine, "root_variances", lambda *_: spoil(found))
    with pytest.raises(AccuracyError, match=words):
        lookup(1, 45)


def test_a_bracket_just_beside_the_root_is_not_certified(monkeypatch):
    first = LatticeEngine(Teacher(1), Teacher(13)).root_variances(40)[0]
    monkeypatch.setattr(brackets, "refined", lambda *_: first)
    assert certified.roots(1, 13)
    monkeypatch.setattr(brackets, "refined", lambda *_: first + Fraction(1, 10**32))
    with pytest.raises(AccuracyError, match="changes sign"):
        certified.roots(1, 13)


def test_a_root_at_a_resonance_is_not_certified(monkeypatch):
    monkeypatch.setattr(LatticeEngine, "root_variances", lambda *_: [Fraction(1, 50)])
    with pytest.raises(AccuracyError, match="number of roots is 0, but 1"):
        certified.roots(1, 49)


@given(dilutions_or_sphere(9), dilutions_or_sphere(121))
def test_the_listed_roots_are_the_certified_ones(teacher, student):
    found = numeric.roots(teacher, student, digits=20)
    for root, bounds in zip(found, certified.roots(teacher, student, digits=12), strict=True):
        assert_encloses(bounds, root.overlap, 12)
    assert [root.stable for root in found] == [i % 2 == 0 for i in range(len(found))]


@pytest.mark.parametrize("pair", [(1, 1), (1, 49), (3, 27), (101, "inf"), ("inf", "inf")])
def test_a_pair_with_no_root_is_proved_to_have_none(pair):
    assert certified.roots(*pair) == []
    assert certified.fixed_point(*pair) == (1, 1)


def test_the_rate_has_its_digits():
    """Against Arb's drift, by a difference so short that its own error cannot show."""
    rates = [root.rate for root in numeric.roots(1, 45, digits=25)]
    for rate, root in zip(rates, numeric.roots(1, 45, digits=45), strict=True):
        with mpmath.workdps(70):
            step = mpmath.mpf(10) ** -18
            low, high = (certified.drift(1, 45, root.overlap + h).lower for h in (-step, step))
            assert abs(rate * 4 * root.overlap * step / (low - high) - 1) < 1e-25


def test_the_one_bit_student_has_the_rate_one():
    """Its drift is 2⟨x⟩ − 1 − R²."""
    (root,) = numeric.roots(7, 1, digits=300)
    assert abs(root.rate - 1) < mpmath.mpf(10) ** -300


def test_a_users_rule_has_roots_and_rates():
    """F = √Q/10 has the drift R (1 − R²)/5 − R²/100 for the teacher 1."""
    (root,) = numeric.roots(1, numeric.Q**0.5 / 10, digits=15)
    overlap = (math.sqrt(1601) - 1) / 40
    assert float(root.overlap) == pytest.approx(overlap, rel=1e-14)
    assert float(root.rate) == pytest.approx(
        0.01 - (1 - 3 * overlap**2) / (10 * overlap), rel=1e-13
    )


@pytest.mark.parametrize(
    ("teacher", "student", "words"),
    [
        (1, "hebb", "student must be an odd number, inf or matched"),
        (Teacher(weights=[2, 1, 1, 1]), 3, "teacher must have equal weights"),
        (1003, 3, "teacher must be"),
    ],
)
def test_refusals(teacher, student, words):
    with pytest.raises(InputError, match=words):
        certified.roots(teacher, student)


@pytest.mark.parametrize("lookup", [certified.roots, certified.fixed_point])
@pytest.mark.parametrize(
    ("teacher", "guess"),
    [
        (1, Teacher(3, flip=0.01)),
        (1, Teacher(9, flip=0.1)),
        (1, Teacher(6)),
        (Teacher(1, flip=0.05), Teacher(3, flip=0.05)),
    ],
)
def test_a_student_made_for_flips_or_ties_is_not_taken_for_the_papers(lookup, teacher, guess):
    with pytest.raises(InputError, match=f"made for the teacher {guess}"):
        lookup(teacher, guess)
    assert certified.roots(guess, guess) == []
