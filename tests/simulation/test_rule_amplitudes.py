"""A user's rule, compiled: every function that a rule may use, and every way it can fail."""

import numpy as np
import pytest
import sympy
from sympy import Heaviside, Max, Min, Piecewise, Rational, exp, pi, sqrt

import numeric
import simulation
from numeric import ALPHA, PHI, Q, R, Rule, Upsilon, V
from numeric.rules import FUNCTIONS
from symbolic import AccuracyError, InputError

WIDE = 12 * PHI - 5

AMPLITUDES = [
    *(f(sympy.tanh(PHI) / 2) for f in (sympy.asin, sympy.acos, sympy.erf)),
    sympy.sin(PHI) + sympy.cos(3 * PHI) * sympy.atan(PHI) + sympy.sinh(PHI) / sympy.cosh(2 * PHI),
    sympy.log(1 + PHI**2) * sympy.sign(PHI - 1) + abs(PHI - R) ** Rational(1, 3) + 2**PHI,
    sympy.erfc(WIDE) * exp(Min(WIDE, 20) * Max(WIDE, 0)),
    exp(-200 * PHI**2) + 1 / (1 + exp(900 * PHI)),
    (1 + PHI**2) ** Rational(-5, 2) + sqrt(V) * PHI**3 / R + sympy.E * Q / pi,
    Max(0, 0.5 - PHI, PHI - 2) * Min(R, PHI) + Heaviside(0.3 - PHI),
    Piecewise((1, (PHI > 0) & (PHI <= 1)), (sqrt(-PHI), PHI < 0), (-R, True)),
    Piecewise((2, ~((PHI >= 1) | (PHI < -0.2))), (PHI, True)),
    sympy.Integer(2),
    sympy.tanh(PHI) ** 65 + (2 + sympy.sin(PHI)) ** PHI + Max(0, PHI) ** Rational(7, 5),
]


def test_the_amplitudes_cover_every_function():
    assert all(any(amplitude.has(f) for amplitude in AMPLITUDES) for f in FUNCTIONS)


@pytest.mark.parametrize("amplitude", AMPLITUDES, ids=range(len(AMPLITUDES)))
def test_a_compiled_rule_takes_the_steps_that_mpmath_computes(amplitude):
    size, overlap, samples = 40, 0.6, 200
    phi = simulation.sample_stabilities(1, size, overlap, samples, 0)
    gains = simulation.sample_drift(1, Rule(amplitude), size, overlap, samples, 0)
    rule = sympy.lambdify(PHI, amplitude.subs({R: overlap, V: 1 - overlap**2, Q: 1}), "mpmath")
    f = np.array([float(rule(x)) for x in phi.tolist()])
    stepped = (overlap + f / size) ** 2 / (1 + (2 * f * phi + f * f) / size)
    np.testing.assert_allclose(gains, size * (stepped - overlap**2), rtol=1e-11, atol=1e-12)


def test_the_limiting_rule_written_out_is_the_built_in_one():
    x = R * PHI / sqrt(2 * V)
    written = Rule(sqrt(2 * Q * V / pi) / R * exp(-(x**2)) / sympy.erfc(-x))
    gains = [simulation.sample_drift(3, rule, 51, 0.9, 1000, 0) for rule in (written, "inf")]
    np.testing.assert_allclose(*gains, atol=1e-12)


def test_upsilon_is_that_of_the_built_in_rules():
    size, overlap, samples = 51, 0.9, 200
    phi = simulation.sample_stabilities(1, size, overlap, samples, 0)
    mixed = Upsilon(9) - Upsilon(301) / 3 + Upsilon("inf").subs(PHI, PHI - 1) + Upsilon(1) ** 2
    gains = simulation.sample_drift(1, Rule(mixed), size, overlap, samples, 0)
    nine, many, one = (numeric.arrays.upsilon(m, overlap, phi) for m in (9, 301, 1))
    f = nine - many / 3 + numeric.arrays.upsilon("inf", overlap, phi - 1) + one**2
    stepped = (overlap + f / size) ** 2 / (1 + (2 * f * phi + f * f) / size)
    np.testing.assert_allclose(gains, size * (stepped - overlap**2), rtol=1e-11, atol=1e-12)


def test_runs_follow_a_schedule_of_upsilon():
    rule = Rule(sqrt(Q) * Upsilon(3) * Piecewise((1, ALPHA < 2), (0, ALPHA < 3), (2 / ALPHA, True)))
    runs = simulation.learn(1, rule, 400, [800, 1199, 2400], range(32), 0).error
    np.testing.assert_allclose(runs[:, 0], runs[:, 1], rtol=1e-12)  # the 800th example has α = 2
    theory = numeric.curve(1, rule, [2, 3, 6]).error
    np.testing.assert_allclose(runs.mean(axis=0), theory, rtol=0.05)
    with pytest.raises(InputError, match="independent of α"):
        simulation.sample_drift(1, rule, 11, 0.5, 10, 0)


def test_a_scale_free_rule_outlives_the_range_of_q():
    result = simulation.learn("inf", Rule(sqrt(Q) * Heaviside(PHI)), 11, [50_000], range(2), 0)
    assert (result.log_q > 1500).all()


@pytest.mark.parametrize(
    ("amplitude", "cause"),
    [
        (sqrt(PHI), "F is undefined at φ = -"),
        (PHI ** Rational(1, 3), "F is undefined at φ = -"),
        (Max(0, sympy.log(PHI + 1)), "F is undefined at φ = -"),
        (Heaviside(sympy.acos(PHI) - 1), "F is undefined at φ = "),
        (Piecewise((1, sqrt(PHI) > 1), (0, True)), "F is undefined at φ = -"),
        (exp(1000 * PHI**2), "F overflows at φ = "),
        (Q, "F overflows at φ = "),
    ],
    ids=str,
)
def test_a_non_finite_rule_stops_with_the_cause(amplitude, cause):
    with pytest.raises(AccuracyError, match=f"student mine went non-finite: {cause}"):
        simulation.learn(1, Rule(amplitude + 0.1, name="mine"), 12, [10**5], range(3), 0)


def test_a_non_finite_single_step_is_refused():
    with pytest.raises(AccuracyError, match="non-finite step at overlap 0"):
        simulation.sample_drift(1, Rule(1 / R), 11, 0, 10, 0)


@pytest.mark.parametrize(
    "constant", [sympy.asin(2), sympy.Integer(10) ** 400, (-1) ** Rational(1, 3)]
)
def test_a_constant_that_cannot_be_compiled_is_named(constant):
    with pytest.raises(InputError, match=r"^the rule.*real"):
        simulation.learn(1, Rule(constant * PHI), 11, [10], range(1), 0)
