"""Simulated curves against the ODE, and plateaus against the fixed point.

Each comparison allows for sampling error, at a false-alarm rate of 1e-7 (below 1e-4 for a whole
test in any profile), and for finite N, whose leading effect on the error is of order 1/N.
"""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import numeric
from simulation import simulate

SIZE, RUNS = 401, 32
FALSE_ALARM = 1e-7

seeds = st.integers(0, 2**32)


def odd(highest):
    return st.integers(0, highest // 2).map(lambda half: 2 * half + 1)


def excess(samples, expected, finite_size):
    """The largest gap of the mean over runs, as a multiple of what is allowed."""
    spread = stats.t.isf(FALSE_ALARM / 2 / np.size(expected), RUNS - 1) * stats.sem(samples)
    return np.max(np.abs(np.mean(samples, axis=0) - expected) / (spread + finite_size / SIZE))


def early_curve(teacher, student, seed):
    """α = 1/4, 1/2, 1, 2, 4, before the runs of a resonant student part ways."""
    results = simulate(teacher, student, SIZE, 4 * SIZE, RUNS, seed=seed, test_inputs=500)
    return results.sel(examples=np.ceil(SIZE * 2.0 ** np.arange(-2, 3)))


def plateau(teacher, student, seed):
    results = simulate(teacher, student, SIZE, 64 * SIZE, RUNS, seed=seed, test_inputs=0, ode=False)
    return results.error.sel(examples=slice(32 * SIZE, None)).mean("examples").values


@given(odd(9) | st.just("inf"), odd(21) | st.sampled_from(["hebb", "inf"]), seeds)
def test_curves_follow_the_ode(teacher, student, seed):
    results = early_curve(teacher, student, seed)
    assert excess(results.error.values, results.ode_error.values, finite_size=1) < 1
    # Rare disagreements are counted too few times for Student's t.
    common = results.sel(examples=results.ode_disagreement > 0.02)
    assert excess(common.disagreement.values, common.ode_disagreement.values, finite_size=2) < 1


@pytest.mark.parametrize(("student", "other"), [(3, 5), (9, "hebb"), (1, 3)])
def test_the_curve_of_another_rule_is_rejected(student, other):
    results = early_curve(1, student, seed=0)
    wrong = numeric.curve(1, other, results.alpha.values).error
    assert excess(results.error.values, wrong, finite_size=1) > 1


def test_the_error_is_rejected_as_the_disagreement():
    results = early_curve(1, 3, seed=0)
    assert excess(results.disagreement.values, results.ode_error.values, finite_size=2) > 1


@given(odd(7), odd(15), seeds)
def test_plateaus_lie_at_the_fixed_point(teacher, student, seed):
    residual = float(numeric.fixed_point(teacher, student, digits=8).error)
    assume(abs(numeric.curve(teacher, student, 32).error[0] - residual) < 1e-3 * residual)
    assert excess(plateau(teacher, student, seed), residual, finite_size=0.3) < 1


@pytest.mark.parametrize(("teacher", "student"), [(1, 3), (1, 7), (3, 5)])
def test_the_estimate_of_the_paper_is_rejected_as_the_plateau(teacher, student):
    estimate = float(numeric.estimated_error(teacher, student))
    assert excess(plateau(teacher, student, seed=0), estimate, finite_size=0.3) > 1
