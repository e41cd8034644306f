"""Narrow features of a user's rule, in R and in φ, against references that know where they are.

With the teacher 'inf' and F = √Q g(R), the averages are elementary:
dR/dα = √(2/π) (1 − R²) g − R g²/2.
"""

import logging
import math

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import brentq

import numeric
from numeric import PHI, Q, R, Rule, V
from numeric.arithmetic import FLOAT, array_arithmetic
from numeric.general.evaluation import evaluator
from numeric.general.features.in_phi import edges_in_phi
from numeric.general.features.intervals import bounds
from numeric.rules import FUNCTIONS
from symbolic import AccuracyError, InputError

ROOT, TENTH, GAIN = sp.sqrt(Q), sp.Rational(1, 10), math.sqrt(2 / math.pi)

BUMPS = {
    "gaussian": lambda x: sp.exp(-(x**2)),
    "expanded": lambda x: sp.exp(sp.expand(-(x**2), power_exp=False)),
    "tanh": lambda x: sp.tanh(x + 1) - sp.tanh(x - 1),
    "erf": lambda x: sp.erf(x + 1) - sp.erf(x - 1),
    "offset": lambda x: sp.exp(200) / (sp.exp(200 + x) + sp.exp(200 - x)),
    "sech": lambda x: 1 / sp.cosh(x),
    "rational": lambda x: 1 / (1 + x**8),
    "tent": lambda x: sp.Max(0, 1 - abs(x)),
    "parabola": lambda x: sp.Max(0, 1 - x**2),
    "window": lambda x: sp.Piecewise((1, (x > -1) & (x < 1)), (0, True)),
}
"""Each is about 1 at x = 0, and about 1 wide."""

shapes = st.sampled_from(sorted(BUMPS))


def thousandths(low, high):
    return st.integers(low, high).map(lambda n: sp.Rational(n, 1000))


def widths(narrowest):
    return st.integers(3, narrowest).map(lambda n: TENTH**n)


def as_function(shape):
    x = sp.Symbol("x", real=True)
    return sp.lambdify(x, BUMPS[shape](x), "mpmath")


def window(x, low, high, inside, outside=TENTH):
    return sp.Piecewise((inside, (x > low) & (x < high)), (outside, True))


def speed(overlap, g):
    return GAIN * (1 - overlap**2) * g - overlap * g**2 / 2


def time_between(low, high, g):
    return quad(lambda overlap: 1 / speed(overlap, g), low, high, epsabs=0, epsrel=1e-12)[0]


def close(got, true, digits):
    with mpmath.workdps(60):
        return abs(got - mpmath.mpf(true)) <= abs(got) * mpmath.mpf(10) ** -digits


def test_a_pause_a_spike_and_a_wall():
    pause = numeric.fixed_point("inf", ROOT * window(R, 0.55, 0.6, 0))
    spike = numeric.fixed_point("inf", ROOT * (0.1 + 5 * sp.exp(-(((R - 0.57) / 0.01) ** 2))))
    wall = numeric.curve("inf", ROOT * window(R, 0.51, 0.53, 5), 100)
    assert close(pause.overlap, "0.55", 30)
    assert close(pause.later_fixed_points[0], "0.6", 30)
    assert float(pause.error) == pytest.approx(0.3146, abs=5e-5)
    assert float(spike.error) == pytest.approx(0.311, abs=5e-4)
    assert wall.error == pytest.approx(math.acos(0.51) / math.pi, rel=1e-9)  # 0.330


@settings(max_examples=8)
@given(shape=shapes, centre=thousandths(400, 950), width=widths(6))
def test_a_bump_in_the_overlap_stops_learning(shape, centre, width):
    rule, bump = ROOT * (TENTH + 9 * BUMPS[shape]((R - centre) / width)), as_function(shape)
    c, w = float(centre), float(width)
    true = c + w * brentq(lambda x: speed(c + w * x, 0.1 + 9 * float(bump(x))), -30, 0, xtol=1e-9)
    assert float(numeric.fixed_point("inf", rule, digits=12).overlap) == pytest.approx(true, 1e-11)
    assert numeric.curve("inf", rule, 1000).overlap == pytest.approx(true, rel=1e-8)


@settings(max_examples=10)
@given(shape=shapes, centre=thousandths(-2000, 2000), width=widths(25))
def test_a_bump_in_the_stability_has_its_weight(shape, centre, width):
    bump = as_function(shape)
    if shape == "expanded":  # its terms cancel to twice the digits of the width, which is slow
        width = max(width, TENTH**10)
    with mpmath.workdps(25):
        r, v, c, w = mpmath.mpf("0.6"), mpmath.mpf("0.64"), mpmath.mpf(centre), mpmath.mpf(width)

        def integrand(x):
            phi, f = c + w * x, bump(x)
            return mpmath.npdf(phi, r, v**0.5) * (2 * r * f * (1 - r * phi) - (r * f) ** 2)

        true = w * mpmath.quad(integrand, [-1000, -40, -4, -1, 0, 1, 4, 40, 1000])
    # The constant part hides the bump from a quadrature that merely looks for something not zero.
    small = width * TENTH**20
    got = numeric.drift(1, small + BUMPS[shape]((PHI - centre) / width), "0.6", digits=12)
    assert close(got, true, 11)


def test_a_tall_window_that_float64_cannot_open():
    # It adds 10¹⁸ · 10⁻²⁰ P(0.3) to ⟨f²⟩, and next to nothing to ⟨fΥ⟩.
    low = sp.Rational(3, 10)
    rule = ROOT * window(PHI, low, low + TENTH**20, 10**9)

    def drift(r):
        density = (
            math.exp(-0.045) / math.sqrt(math.tau) * math.erfc(-0.3 * r / (2 - 2 * r * r) ** 0.5)
        )
        return speed(r, 0.1) - r * density / 200

    got = numeric.fixed_point("inf", rule, digits=8).overlap
    assert float(got) == pytest.approx(brentq(drift, 0.5, 0.99), rel=1e-7)


def test_a_tall_bump_in_a_far_tail():
    rule = 1 + 10**75 * sp.exp(-((PHI - 20) ** 2) * 10**6)
    true = (
        -(10**150) * 0.36 * mpmath.npdf(20, 0.6, (0.64 + 1 / 4e6) ** 0.5) * (math.pi / 2e6) ** 0.5
    )
    assert close(numeric.drift(1, rule, "0.6", digits=10), true, 9)


def test_a_fast_ripple_in_the_stability():
    # sin(kφ) averages to nothing and its square to a half, up to exp(−k²v/2).
    assert close(numeric.drift(1, 1 + sp.sin(200 * PHI), "0.6", digits=12), 0.768 - 0.54, 11)


@pytest.mark.parametrize(
    ("g", "variance"),
    [
        (window(V, 0.5, 0.5 + TENTH**9, 0), 0.5 + 1e-9),
        (window(V, TENTH**30, 1.001 * TENTH**30, 0, V), 1.001e-30),
        (window(R, 1 - 2 * TENTH**20, 1 - TENTH**20, 0, V), 4e-20),
    ],
    ids=["middle", "deep", "deep in R"],
)
def test_a_pause_near_one(g, variance):
    true = math.asin(variance**0.5) / math.pi
    assert float(numeric.fixed_point("inf", ROOT * g, digits=12).error) == pytest.approx(
        true, 1e-10, 0
    )


def test_a_pause_near_zero():
    rule = ROOT * window(R, TENTH**14, 1.001 * TENTH**14, 0)
    assert close(numeric.fixed_point("inf", rule, digits=12).overlap, "1e-14", 12)
    assert numeric.curve("inf", rule, 1).overlap == pytest.approx(1e-14, rel=1e-9, abs=0)


@pytest.mark.parametrize(("width", "g"), [(1e-2, 1e-3), (1e-5, 1e-6)])
def test_a_slow_window_delays_the_curve(width, g):
    end = 0.5 + width
    alpha = time_between(0, 0.5, 0.1) + time_between(0.5, end, g) + time_between(end, 0.8, 0.1)
    got = numeric.curve("inf", ROOT * window(R, 0.5, end, g), alpha)
    assert got.overlap == pytest.approx(0.8, rel=1e-6)


def test_a_ripple_in_the_overlap():
    rule = ROOT * (1 + sp.sin(300 * R) / 2) / 10
    alpha, _ = quad(lambda r: 1 / speed(r, 0.1 + math.sin(300 * r) / 20), 0, 0.5, limit=999)
    assert numeric.curve("inf", rule, alpha).overlap == pytest.approx(0.5, rel=1e-7)


NEAR = (R - sp.Rational(57, 100)) * 10**4


@pytest.mark.parametrize(
    "feature",
    [
        sp.Heaviside(1 - NEAR**2 - ((PHI - 0.3) * 10**4) ** 2),
        sp.Heaviside(1 - NEAR**2 - ((sp.tanh(PHI) - 0.3) * 10**4) ** 2),
        window(PHI + NEAR * 10, 0, 0.1, 1, 0) * window(PHI, -10, 10, 1, 0),
        window(PHI - R, -1e-4, 1e-4, 1, 0) * window(PHI, 0.5699, 0.5701, 1, 0),
        sp.exp(-(((PHI - R) * 10**5) ** 2)) * sp.exp(-(((PHI - 0.57) * 10**5) ** 2)),
    ],
    ids=["disc", "curved disc", "fast window", "crossing windows", "crossing bumps"],
)
def test_a_feature_in_both_stops_learning(feature):
    rule = ROOT * (TENTH + 1000 * feature)
    first = float(numeric.fixed_point("inf", rule, digits=10).overlap)
    assert first == pytest.approx(0.57, abs=3e-4)
    assert numeric.drift("inf", rule, first - 1e-8, digits=3) > 0
    assert numeric.drift("inf", rule, first + 1e-8, digits=3) < 0
    assert numeric.curve("inf", rule, 100).overlap == pytest.approx(first, rel=1e-7)


def test_a_window_in_the_length():
    # Hebb's rule has Q = α + 2α²/π, and R² = 2α²/(πQ). It is switched off at Q = 5.
    alpha = brentq(lambda a: a + (GAIN * a) ** 2 - 5, 0, 5)
    got = numeric.curve("inf", window(Q, 5, 5 + TENTH**8, 0, 1), 100)
    assert got.overlap == pytest.approx(GAIN * alpha / 5**0.5, rel=1e-7)


def test_a_curve_slides_along_a_jump_in_the_length():
    # Above Q = 1 the rule shrinks J, below it grows J. Mixed to hold Q = 1, they settle where:
    def balance(r):
        up = np.array([speed(r, 1), 2 * GAIN * r + 1])  # F = 1
        down = np.array([-r / 2, -1])  # F = −√Q φ
        return up[0] * down[1] - down[0] * up[1]

    got = numeric.curve("inf", sp.Piecewise((1, Q < 1), (-ROOT * PHI, True)), 1000)
    assert got.overlap == pytest.approx(brentq(balance, 0.1, 0.99), rel=1e-7)


def test_a_curve_leaves_a_wall_that_lets_go():
    # Beyond R = 1/2, F = 20 pushes back until Q has grown so far that the step is small.
    overlaps = numeric.curve("inf", sp.Piecewise((1, R < 0.5), (20, True)), [1, 2, 1e4]).overlap
    np.testing.assert_allclose(overlaps[:2], 0.5, rtol=1e-8)
    assert overlaps[2] > 0.999


@pytest.mark.parametrize("g", [sp.Max(0, 0.5 - R), abs(0.5 - R)], ids=str)
def test_a_curve_ends_where_the_rule_fades_out(g):
    assert numeric.curve("inf", ROOT * g, 1e6).overlap == pytest.approx(0.5, rel=1e-8)


def test_a_root_where_the_rule_fades_out():
    assert close(numeric.fixed_point("inf", ROOT * sp.Max(0, 0.5 - R)).overlap, "0.5", 30)


@pytest.mark.parametrize("g", [TENTH**5, TENTH**20, 10**4])
def test_a_rule_of_any_size_has_a_curve(g):
    overlap = min(GAIN * float(g), 1 / g)
    got = numeric.curve("inf", ROOT * g, time_between(0, float(overlap), float(g)))
    assert got.overlap == pytest.approx(float(overlap), rel=1e-6, abs=0)


def test_rules_that_forget_the_start_slowly():
    tiny, hebb = (numeric.curve(3, rule, [1, 10]).error for rule in (Rule(TENTH**9), "hebb"))
    np.testing.assert_allclose(tiny, hebb, rtol=1e-7)
    alpha, _ = quad(lambda u: 2 * u / speed(u * u, u), 0, 0.5)  # R = u²
    assert numeric.curve("inf", sp.sqrt(Q * R), alpha).overlap == pytest.approx(0.25, rel=1e-6)


def test_a_root_very_near_zero():
    point = numeric.fixed_point("inf", ROOT * 10**12, digits=10)
    assert close(point.overlap, 2e-12 * GAIN, 10)


@pytest.mark.parametrize("lookup", [numeric.fixed_point, lambda *pair: numeric.curve(*pair, 100)])
@pytest.mark.parametrize(
    ("g", "kind", "words"),
    [
        (window(R, 0.57, sp.Rational(57, 100) + TENTH**20, 0), AccuracyError, r"R = 0\.57\b"),
        (TENTH + sp.exp(-((NEAR * 10**16) ** 2)) * 9, AccuracyError, r"R = 0\.57\b"),
        (TENTH + sp.sin(10**9 * PHI), AccuracyError, "changes too often near φ"),
    ],
    ids=["window", "bump", "ripple"],
)
def test_what_cannot_be_resolved_is_refused_with_its_place(lookup, g, kind, words):
    with pytest.raises(kind, match=words):
        lookup("inf", ROOT * g)


@pytest.mark.parametrize("g", [TENTH * (1 - sp.exp(-(NEAR**2))), (R - 0.57) ** 2], ids=str)
def test_a_drift_that_only_touches_zero_is_not_passed_over(g):
    with pytest.raises(AccuracyError, match=r"too close to zero near R = 0\.5(7|699)"):
        numeric.fixed_point("inf", ROOT * g)


@pytest.mark.parametrize("lookup", [numeric.fixed_point, lambda *pair: numeric.curve(*pair, 100)])
def test_long_work_is_reported_and_then_stopped(lookup, monkeypatch, caplog):
    monkeypatch.setattr("numeric.limits.MAX_SECONDS", 0.2)
    monkeypatch.setattr("numeric.general.work._REPORT_EVERY", 0.05)
    with caplog.at_level(logging.WARNING), pytest.raises(InputError, match=r"limit .* R = 0\.\d"):
        lookup("inf", ROOT * (2 + sp.sin(2000 * R)) / 10)
    assert "of the work limit used" in caplog.text


def test_edges_for_another_engine():
    with array_arithmetic(53) as ar:
        edges = edges_in_phi(sp.Heaviside(R - PHI**2), {R: ar.number(0.25)}, -9.0, 9.0, ar)
    assert all(abs(edges - place).min() < 1e-13 for place in (-9, -0.5, 0.5, 9))


BOUNDED = [
    *(f(PHI / 4 + R) for f in FUNCTIONS if f not in (sp.Piecewise, sp.Max, sp.Min)),
    sp.sin(9 * PHI) * sp.cos(5 * PHI) - 3 * PHI**3 / (PHI - 0.1) ** 2 + 1 / (PHI + 0.1),
    sp.Max(PHI, R) - sp.Min(PHI**2, R) + abs(PHI) ** -0.5 + 2**PHI,
    sp.Piecewise((PHI, (PHI < 0) & (PHI >= -1)), (5, ~((PHI > R) | (PHI <= 0.1))), (-PHI, True)),
]


@pytest.mark.parametrize("expression", BOUNDED, ids=str)
@given(ends=st.lists(st.floats(-1.9, 1.9), min_size=2, max_size=2).map(sorted))
def test_bounds_hold_every_value(expression, ends):
    with np.errstate(all="ignore"):
        values = evaluator(expression, FLOAT)({PHI: np.linspace(*ends), R: np.float64(0.5)})
        box = {PHI: np.reshape(ends, (2, 1, 1)), R: np.full((2, 1, 1), 0.5)}
        low, high = bounds(expression, FLOAT)(box).ravel()
    values = values[np.isfinite(values)]
    slack = 1e-12 * (1 + abs(values))
    assert np.all((low <= values + slack) & (values - slack <= high))
