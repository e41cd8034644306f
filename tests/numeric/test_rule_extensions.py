"""A user's rule with noisy and even teachers, from a given overlap, on a schedule, and with Υ."""

import math
import pickle

import mpmath
import numpy as np
import pytest
import sympy as sp
from scipy.integrate import quad, solve_ivp

import numeric
from numeric import ALPHA, PHI, Q, R, Rule, Teacher, Upsilon, V
from symbolic import AccuracyError, InputError

ROOT, GAIN = sp.sqrt(Q), math.sqrt(2 / math.pi)
TIMES = [0, 0.5, 4, 30]

TEACHERS = [
    Teacher(4),
    Teacher(3, flip=0.1),
    Teacher(2, flip=0.05, noise=0.3),
    Teacher("inf", flip=0.1),
    Teacher("inf", noise=0.3),
    Teacher("inf", flip=0.05, noise=3),
]


def paper(m):
    return Rule(ROOT * Upsilon(m) / R)


def assert_digits(got, true, digits):
    with mpmath.workdps(2 * digits):
        assert abs(got - true) <= abs(true) * mpmath.mpf(10) ** -digits


def assert_same_curve(got, true):
    np.testing.assert_allclose(got.log10_error, true.log10_error, rtol=1e-7)


@pytest.mark.parametrize("teacher", [1, "inf", *TEACHERS], ids=str)
@pytest.mark.parametrize(("m", "overlap"), [(3, "0.3"), ("inf", "0.99")])
def test_drift_agrees_with_the_engine_for_rule_6(teacher, m, overlap):
    got, true = (numeric.drift(teacher, each, overlap, digits=20) for each in (paper(m), m))
    assert_digits(got, true, 20)


@pytest.mark.parametrize(
    ("teacher", "m"), [(1, 9), (TEACHERS[2], 3), (TEACHERS[3], "inf")], ids=str
)
def test_roots_and_curves_agree_with_the_engine_for_rule_6(teacher, m):
    pair = paper(m), m
    assert_same_curve(*(numeric.curve(teacher, each, TIMES) for each in pair))
    if m != "inf":
        assert_digits(*(numeric.fixed_point(teacher, each, digits=15).error for each in pair), 15)


@pytest.mark.parametrize("teacher", TEACHERS, ids=str)
@pytest.mark.parametrize("start", [None, 0.9])
def test_hebb_has_its_closed_form(teacher, start):
    assert_same_curve(*(numeric.curve(teacher, s, TIMES, start=start) for s in (Rule(1), "hebb")))


@pytest.mark.parametrize("start", [0, "0.999999999999"])
def test_the_ends_of_start(start):
    assert_same_curve(*(numeric.curve("inf", s, TIMES, start=start) for s in (Rule(1), "hebb")))


def test_a_start_in_the_basin_of_the_third_root():
    got = numeric.curve(1, paper(45), 1e4, start=0.997).overlap
    assert got == pytest.approx(0.9984574377, abs=1e-9)


def test_the_perceptron_with_flips_in_closed_form():
    # With flips, the true mistakes are learnt with the chance 1 − ε, and the rest unlearnt with ε.
    with mpmath.workdps(50):
        r, flip = mpmath.mpf("0.9"), mpmath.mpf("0.1")
        gain = (1 - 2 * flip) * (1 - r * r) / mpmath.sqrt(2 * mpmath.pi)
        true = 2 * r * gain - r * r * (flip + (1 - 2 * flip) * mpmath.acos(r) / mpmath.pi)
    assert_digits(numeric.drift(Teacher("inf", flip=0.1), "perceptron", "0.9", digits=40), true, 40)


@pytest.mark.parametrize("teacher", [Teacher(3, flip=0.125), Teacher("inf", flip=0.125)], ids=str)
def test_at_overlap_one_only_the_flips_are_mistakes(teacher):
    assert_digits(numeric.drift(teacher, "perceptron", 1), -0.125, 30)


def hebb_on_schedule(rate, alpha, points=None):
    """J·B gains ⟨x⟩ η for each unit of α, and the square of the rest of J gains η²."""
    total, squares = (quad(lambda a, n=n: rate(a) ** n, 0, alpha, points=points)[0] for n in (1, 2))
    return math.atan2(math.sqrt(squares), GAIN * total) / math.pi


@pytest.mark.parametrize(
    ("rate", "points"),
    [
        (2 / (1 + ALPHA), None),
        (sp.Piecewise((1, ALPHA < 1), (0.1, True)), [1]),
        (sp.Piecewise((1000, (ALPHA > 3) & (ALPHA < 3.0001)), (1, True)), [3, 3.0001]),
        (1 + 1000 * sp.exp(-(((ALPHA - 3) * 10**4) ** 2)), [2.999, 3, 3.001]),
        (sp.Heaviside(ALPHA - 2), [2]),
    ],
    ids=["decay", "drop", "window", "bump", "wait"],
)
def test_hebb_on_a_schedule(rate, points):
    true = hebb_on_schedule(sp.lambdify(ALPHA, rate, "math"), 10, points)
    assert numeric.curve("inf", rate, [0.5, 10]).error[1] == pytest.approx(true, rel=1e-7)


@pytest.mark.parametrize("start", [None, 0.9])
def test_a_step_of_one_over_alpha(start):
    # The first steps are so large that they wipe out the start, and hold R at 2⟨x⟩α.
    def speed(alpha, r):
        return GAIN * (1 - r**2) / alpha - r / (2 * alpha**2)

    true = solve_ivp(speed, (1e-3, 10), [0], method="Radau", rtol=1e-10, atol=1e-12).y[0, -1]
    got = numeric.curve("inf", ROOT / ALPHA, 10, start=start).overlap
    assert got == pytest.approx(true, rel=1e-7)


def test_a_late_drop_of_the_rate_leads_from_one_fixed_point_to_another():
    rate = sp.Piecewise((1, ALPHA < 10**8), (0.5, True))
    true = [float(numeric.fixed_point(3, ROOT * eta, digits=10).error) for eta in (1, 0.5)]
    np.testing.assert_allclose(numeric.curve(3, ROOT * rate, [1e7, 1e9]).error, true, rtol=1e-7)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: numeric.drift(1, ROOT / ALPHA, 0.5), InputError, "no drift that is independent"),
        (lambda: numeric.fixed_point(1, ROOT / ALPHA), InputError, "independent of α"),
        (lambda: numeric.curve(1, 2 + sp.sin(ALPHA), 1e9), InputError, "changes too often"),
        (
            lambda: numeric.curve(1, 1 + sp.Heaviside(1e-12 - abs(ALPHA - 2)), 3),
            AccuracyError,
            "α = 2,",
        ),
        (lambda: numeric.drift(1, paper(3), 1), AccuracyError, "just below 1"),
        (lambda: numeric.drift("inf", paper(3), 1), AccuracyError, "at R = 1"),
        (lambda: Upsilon(4), InputError, "m must be"),
    ],
)
def test_refusals_name_the_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


@pytest.mark.parametrize(
    "shape",
    [lambda u: sp.Max(-0.1, sp.Min(u, 0.1)), lambda u: sp.tanh(50 * u)],
    ids=["cut", "tanh"],
)
def test_a_function_of_upsilon(shape):
    # For m = 3 the posterior mean of |b| is a logistic step between the two levels.
    low, high = 1 / sp.sqrt(3), sp.sqrt(3)
    odds = 3 * sp.exp(((PHI - R * high) ** 2 - (PHI - R * low) ** 2).expand() / (2 * V))
    written = low + (high - low) / (1 + odds) - R * PHI
    pair = (numeric.drift(1, shape(u), "0.95", digits=12) for u in (Upsilon(3), written))
    assert_digits(*pair, 12)


def test_a_rule_with_upsilon_is_named_and_pickled():
    rule = pickle.loads(pickle.dumps(Rule(Upsilon("∞") + Upsilon(3).subs(PHI, PHI - 1))))
    assert str(rule) == "Upsilon(inf) + Upsilon(3, R*(phi - 1), V)"
