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
from symbolic import Teacher
from tests.numeric.drawing import teachers_beyond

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


def escapes_briskly(teacher, student):
    """Rule (6) leaves R = 0 as the ODE says only if it does so at a fair pace."""
    return numeric.drift(teacher, student, 0, digits=3) > 0.3


@given(teachers_beyond(9), odd(21) | st.sampled_from(["hebb", "inf", "matched"]), seeds)
def test_so_do_those_of_noisy_and_even_teachers(teacher, student, seed):
    assume(student == "hebb" or escapes_briskly(teacher, student))
    results = early_curve(teacher, student, seed)
    assert excess(results.error.values, results.ode_error.values, finite_size=2) < 1
    common = results.sel(examples=results.ode_disagreement > 0.02)
    assert excess(common.disagreement.values, common.ode_disagreement.values, finite_size=4) < 1


@pytest.mark.parametrize("student", [3, "inf", "matched"])
@pytest.mark.parametrize(
    ("teacher", "other"),
    [
        (Teacher(3, flip=0.05), Teacher(3, flip=0.1)),
        (Teacher(3, noise=0.3), Teacher(3, noise=0.6)),
        (Teacher("inf", flip=0.1), Teacher("inf", noise=0.1)),
        (Teacher(2), Teacher(3)),
    ],
)
def test_the_curve_of_another_noise_is_rejected(teacher, other, student):
    results = early_curve(teacher, student, seed=0)
    wrong = numeric.curve(other, student, results.alpha.values).error
    assert excess(results.error.values, wrong, finite_size=2) > 1


@given(teachers_beyond(9) | odd(9), odd(21) | st.just("hebb"), st.floats(0.7, 0.99), seeds)
def test_so_do_curves_from_a_start(teacher, student, start, seed):
    results = simulate(teacher, student, SIZE, SIZE // 2, RUNS, seed=seed, start=start)
    late = results.isel(examples=[-17, -1])
    assert excess(late.error.values, late.ode_error.values, finite_size=2) < 1
    assert results.ode_error[0] == pytest.approx(np.arccos(start) / np.pi, abs=0.02)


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
