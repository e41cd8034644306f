"""Samples from the simulator against (1), (4) and (8).

Each comparison has a false-alarm rate of at most 1e-7, and is shown to reject a wrong formula.
"""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import numeric
import simulation
import symbolic

FALSE_ALARMS = 1e-7
SIZE = 4001
SAMPLES = 100_000

seeds = st.integers(0, 2**32)


def odd(limit):
    return st.integers(0, limit // 2).map(lambda half: 2 * half + 1)


def flips_fit(m, size, flips, seed, rate):
    """An exact binomial test: (1) holds at finite N, so there is nothing to allow for."""
    count = simulation.sample_sensitivity(m, size, flips, SAMPLES - 3, seed)
    return stats.binomtest(count, SAMPLES - 3, float(rate)).pvalue > FALSE_ALARMS


@given(odd(131), st.integers(0, 100), st.floats(0, 1), seeds)
def test_bit_flips_follow_the_exact_sensitivity(m, spare, share, seed):
    size = m + spare
    flips = round(share * size)
    assert flips_fit(m, size, flips, seed, symbolic.finite_sensitivity(m, size, flips))


def test_bit_flips_reject_the_wrong_teacher_and_the_limit_of_large_size():
    assert flips_fit(5, 8, 2, 0, symbolic.finite_sensitivity(5, 8, 2))
    assert not flips_fit(5, 8, 2, 0, symbolic.finite_sensitivity(3, 8, 2))
    assert not flips_fit(5, 8, 2, 0, symbolic.sensitivity(5, "1/4"))


def stabilities_fit(teacher, overlap, seed, assumed):
    """Kolmogorov's distance, within the Dvoretzky–Kiefer–Wolfowitz bound plus Berry–Esseen's.

    The latter, 0.56 Σ|P_i|³/|P|³, bounds how far the noise is from Gaussian at this N.
    """
    samples = simulation.sample_stabilities(teacher, SIZE, overlap, SAMPLES, seed)
    grid = np.linspace(-7, 7, 14_001)
    density = numeric.arrays.density(assumed, overlap, grid)
    expected = integrate.cumulative_simpson(density, x=grid, initial=0)
    observed = np.searchsorted(np.sort(samples), grid) / SAMPLES
    weights = np.linspace(1, 2, SIZE - teacher)
    finite_size = 0.56 * (np.linalg.norm(weights, 3) / np.linalg.norm(weights)) ** 3
    sampling = math.sqrt(math.log(2 / FALSE_ALARMS) / (2 * SAMPLES))
    return np.abs(observed - expected).max() < sampling + finite_size


@given(odd(101), st.floats(0, 0.999), seeds)
def test_stabilities_follow_eq_4(teacher, overlap, seed):
    assert stabilities_fit(teacher, overlap, seed, assumed=teacher)


@pytest.mark.parametrize(("teacher", "wrong"), [(1, 3), (9, 11)])
def test_stabilities_reject_the_wrong_teacher(teacher, wrong):
    assert not stabilities_fit(teacher, 0.995, 0, assumed=wrong)


def drift_fits(teacher, student, overlap, seed, assumed):
    """A z-test with an allowance for finite N.

    With f = F/√Q, one step gives exactly N ΔR² = (g + f² b²/N)/(1 + (2fφ + f²)/N), and (8) is the
    mean of g. Here f is at most about 1/R, so the terms in 1/N come to less than 4/(R⁴ N).
    """
    gains = simulation.sample_drift(teacher, student, SIZE, overlap, SAMPLES, seed)
    expected = float(numeric.drift(teacher, assumed, overlap, digits=8))
    sampling = stats.norm.isf(FALSE_ALARMS / 2) * stats.sem(gains)
    return abs(gains.mean() - expected) < sampling + 4 / (overlap**4 * SIZE)


@given(
    st.one_of(odd(15), st.just("inf")),
    st.one_of(odd(201), st.just("inf")),
    st.floats(0.5, 0.995),
    seeds,
)
def test_single_steps_follow_eq_8(teacher, student, overlap, seed):
    assert drift_fits(teacher, student, overlap, seed, assumed=student)


@pytest.mark.parametrize(("student", "wrong"), [(1, 3), (3, 5), (9, "inf")])
def test_single_steps_reject_the_wrong_rule(student, wrong):
    assert drift_fits(1, student, 0.99, 0, assumed=student)
    assert not drift_fits(1, student, 0.99, 0, assumed=wrong)


@pytest.mark.parametrize(
    ("probe", "arguments", "name"),
    [
        ("sample_sensitivity", (5, 3, 1, 10, 0), "m"),
        ("sample_sensitivity", (3, 5, 6, 10, 0), "flips"),
        ("sample_stabilities", (3, 3, 0.5, 10, 0), "size"),
        ("sample_stabilities", (3, 9, 1.5, 10, 0), "overlap"),
        ("sample_drift", (3, 3, 9, 0.5, 0, 0), "samples"),
    ],
)
def test_bad_arguments_are_named(probe, arguments, name):
    with pytest.raises(symbolic.InputError, match=f"^{name} must"):
        getattr(simulation, probe)(*arguments)


def test_shapes_that_do_not_broadcast_are_named():
    with pytest.raises(symbolic.InputError, match="do not broadcast"):
        simulation.upsilon(3, [0.1, 0.2], [1, 2, 3])
