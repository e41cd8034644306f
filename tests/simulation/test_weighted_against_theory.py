"""Simulated teachers with unequal weights against the ODE with several order parameters.

Each comparison allows for sampling error, at a false-alarm rate of 1e-7, and for finite N.
"""

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import numeric
import simulation
from numeric import PHI, Q, Rule, Teacher
from verification.routes import few_inputs

SIZE, RUNS = 801, 48
ALPHA = np.array([1, 2, 4, 8])
FALSE_ALARM = 1e-7
FINITE_SIZE = 1.5 / SIZE

MARGIN = Rule(sympy.Max(0, 1 - sympy.sqrt(Q) * PHI) / 2, name="margin")

teachers = st.builds(
    Teacher,
    weights=st.lists(st.integers(1, 6), min_size=2, max_size=6).filter(lambda w: len(set(w)) > 1),
    flip=st.sampled_from([0, 0.05]),
    noise=st.sampled_from([0, 0.3]),
)
students = st.sampled_from([3, 7, "inf", "hebb", "matched", "perceptron", MARGIN])


def learn(teacher, student, seed=0, start=None):
    return simulation.learn(
        teacher, student, SIZE, ALPHA * SIZE, range(RUNS), seed, start=start, test_inputs=500
    )


def excess(samples, expected):
    """The largest gap of the mean over runs, as a multiple of what is allowed."""
    spread = stats.t.isf(FALSE_ALARM / 2 / len(ALPHA), RUNS - 1) * stats.sem(samples)
    return np.max(np.abs(np.mean(samples, axis=0) - expected) / (spread + FINITE_SIZE))


@settings(max_examples=12)
@given(teachers, students, st.sampled_from([None, 0.5]), st.integers(0, 2**32))
def test_runs_follow_the_ode(teacher, student, start, seed):
    runs = learn(teacher, student, seed, start)
    curve = numeric.curve(teacher, student, ALPHA, start=start)
    assert excess(runs.error, curve.error) < 1
    assert excess(runs.disagreement, curve.disagreement) < 1


@pytest.mark.parametrize(
    "wrong",
    [
        Teacher(weights=[3, 1, 1, 1]),
        Teacher(weights=[3, 2, 2, 2]),
        Teacher(weights=[2, 1, 1, 1], flip=0.02),
        Teacher(5),
    ],
    ids=str,
)
def test_the_curve_of_another_teacher_is_rejected(wrong):
    runs = learn(Teacher(weights=[2, 1, 1, 1]), 7)
    assert excess(runs.error, numeric.curve(wrong, 7, ALPHA).error) > 1


def test_the_scalar_ode_is_rejected():
    runs = learn(Teacher(weights=[2, 1, 1, 1]), 7)
    scalar = [few_inputs.error_if_parallel((2, 1, 1, 1), 7, alpha) for alpha in ALPHA]
    assert scalar[-1] == pytest.approx(0.0585, abs=1e-4)
    assert excess(runs.error, scalar) > 1
