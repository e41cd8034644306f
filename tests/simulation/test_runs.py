"""What `learn` promises: reproducible numbers, sound extremes, and prompt refusals and stops."""

import dataclasses
import math
import signal
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulation import learn
from symbolic import InputError


@given(
    teacher=st.sampled_from([1, 3, "inf"]),
    student=st.sampled_from([1, 9, 13, 45, 1001, "inf", "hebb", "adatron"]),
    size=st.integers(3, 150),
    checkpoints=st.sets(st.integers(1, 2999), max_size=30),
    first=st.integers(0, 18),
    count=st.integers(1, 19),
    threads=st.integers(1, 3),
)
def test_a_run_ignores_threads_company_and_checkpoints(
    teacher, student, size, checkpoints, first, count, threads
):
    shared, runs = (teacher, student, size), range(19)[first : first + count]
    whole = learn(*shared, [3000], range(19), 7, threads=1, test_inputs=20)
    part = learn(*shared, [*sorted(checkpoints), 3000], runs, 7, threads=threads, test_inputs=20)
    np.testing.assert_array_equal(part.weights, whole.weights[runs])
    for name in {field.name for field in dataclasses.fields(part)} - {"weights"}:
        np.testing.assert_array_equal(getattr(part, name)[:, -1], getattr(whole, name)[runs, -1])


def test_seeds_and_runs_differ():
    errors = [learn(1, 3, 51, [100], range(20), seed).error for seed in (0, 1, 2**64)]
    assert len(np.unique(errors)) == 60


def test_a_hundred_million_examples_neither_overflow_nor_drift():
    """Q leaves float64's range early on. The error must still be that of the weights."""
    checkpoints = np.arange(1, 101) * 10**6
    result = learn(1, 3, 24, checkpoints, range(1), 0)
    assert abs(result.log_q[0, -1]) > 10_000
    assert np.linalg.norm(result.weights) == pytest.approx(1, abs=1e-14)
    assert result.error[0, -1] == pytest.approx(
        math.acos(result.weights[0, 0]) / math.pi, rel=1e-13
    )
    early, late = result.error.reshape(2, 50)
    standard_error = math.sqrt((early.var() + late.var()) / 50)
    assert abs(early.mean() - late.mean()) < 5 * standard_error  # false alarms: 3e-6


def test_tiny_errors_are_reported_as_such():
    result = learn(1, 1, 51, [14_000, 10**6], range(8), 0, test_inputs=10)
    assert (result.error[:, 0] > 1e-70).all()
    np.testing.assert_allclose(result.error[:, 0], 10 ** result.log10_error[:, 0], rtol=1e-12)
    assert (result.error[:, 0] < 1e-55).all()
    assert (result.error[:, 1] == 0).all()
    np.testing.assert_allclose(result.log10_error[:, 1], -4400, rtol=0.1)
    assert np.isfinite(result.participation).all()
    assert (result.disagreement == 0).all()


@pytest.mark.parametrize("student", [1, 3, 9, 1001, "inf", "hebb", "perceptron", "adatron"])
@pytest.mark.parametrize(("teacher", "size"), [(1, 1), (1, 2), (3, 3), ("inf", 1), ("inf", 2)])
def test_the_smallest_networks_stay_finite(teacher, size, student):
    result = learn(teacher, student, size, [1, 2, 10, 5000], range(16), 0, test_inputs=10)
    assert ((result.error >= 0) & (result.error <= 1)).all()
    assert np.isfinite(result.log_q).all()
    np.testing.assert_allclose(np.linalg.norm(result.weights, axis=1), 1)


def test_the_first_step_is_hebbs():
    result = learn(1, 13, 51, [1], range(4), 0)
    np.testing.assert_allclose(result.error, math.acos(51**-0.5) / math.pi)
    np.testing.assert_allclose(result.log_q, -math.log(51))
    np.testing.assert_allclose(result.participation, 50)
    assert np.isnan(result.disagreement).all()


def test_progress_adds_up():
    reports = []
    learn(1, 3, 51, [10, 2500], range(21), 0, threads=2, progress=reports.append)
    assert sum(reports) == 21 * 2500


@pytest.mark.parametrize(("examples", "test_inputs"), [(10**15, 0), (1, 10**9)])
def test_ctrl_c_ends_work_that_would_take_days(examples, test_inputs):
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        learn(
            *(1, 3, 100_001, [examples], range(100), 0),
            threads=2,
            test_inputs=test_inputs,
            progress=lambda _: signal.raise_signal(signal.SIGINT),
        )
    assert threading.active_count() == before


@pytest.mark.parametrize(
    "change",
    [
        {"teacher": 2.5},
        {"teacher": 53},
        {"student": 4},
        {"student": "adaptive"},
        {"size": 0},
        {"size": 10**9},
        {"checkpoints": []},
        {"checkpoints": [0, 5]},
        {"checkpoints": [5, 5]},
        {"checkpoints": [2.5]},
        {"checkpoints": [[1, 2]]},
        {"checkpoints": [1, [2, 3]]},
        {"checkpoints": [10**30]},
        {"checkpoints": range(1, 10**12)},
        {"runs": 5},
        {"runs": range(0)},
        {"runs": range(-1, 3)},
        {"runs": range(10**12)},
        {"seed": -1},
        {"threads": 0},
        {"test_inputs": math.nan},
    ],
    ids=str,
)
def test_bad_arguments_are_named(change):
    good = {"teacher": 1, "student": 3, "size": 51, "checkpoints": [9], "runs": range(2), "seed": 0}
    with pytest.raises(InputError, match=f"^{next(iter(change))}"):
        learn(**good | change)
