"""`converged` is true when a hundred times the examples change nothing, and not otherwise."""

import dataclasses
import math

import pytest
import sympy

import numeric
from numeric import Q, Rule, Teacher
from simulation import simulate
from simulation.statistics import convergence


def run(teacher, student, size, examples=16_000, runs=50, seed=0, **options):
    return simulate(teacher, student, size, examples, runs, seed=seed, test_inputs=0, **options)


@pytest.mark.parametrize("ode", [True, False])
def test_a_plateau_that_will_collapse_is_named_beside_its_end(ode):
    results = run(1, 21, 51, ode=ode)
    assert float(results.tail_mean) == pytest.approx(0.0657, rel=0.01)
    assert (bool(results.converged), results.status.item()) == (False, "plateau may not last")
    assert float(results.later_error) == pytest.approx(0.076375, abs=1e-5)


def test_the_data_alone_would_have_missed_it(monkeypatch):
    monkeypatch.setattr(numeric, "plateau_exits", lambda *_, **__: [])
    assert run(1, 21, 51).converged


@pytest.mark.parametrize(
    ("teacher", "student", "size", "examples", "options"),
    [
        (1, 13, 51, 16_000, {}),  # no other state
        (1, 21, 401, 160_000, {"runs": 16}),  # too high a barrier
        (1, 5, 41, 200_000, {"runs": 8}),  # collapsed already
        (3, 9, 41, 200_000, {"runs": 8}),  # its equal weights have parted already
        (1, 21, 51, 32_000, {"background": "gaussian"}),
        (1, 9, 51, 16_000, {"runs": 1}),  # at zero
        (Teacher(1, flip=0.05), "perceptron", 101, 32_000, {"ode": False}),
        ("inf", 5, 51, 16_000, {}),
        (Teacher(weights=[2, 1, 1, 1]), 3, 101, 16_000, {}),
        (1, Rule(sympy.sqrt(Q)), 51, 16_000, {}),
    ],
    ids=str,
)
def test_states_that_last_are_recognised(teacher, student, size, examples, options):
    results = run(teacher, student, size, examples, **options)
    assert (bool(results.converged), results.status.item()) == (True, "converged")
    assert math.isnan(results.later_error)


@pytest.mark.parametrize(
    ("teacher", "student", "size", "background", "lasts"),
    [
        (1, 7, 101, "binary", True),
        (1, 7, 41, "binary", False),
        (1, 5, 101, "binary", False),
        (Teacher(1, noise=0.25), 5, 101, "binary", False),
        (3, 7, 71, "binary", True),
        (3, 11, 71, "binary", False),
        (3, 11, 71, "gaussian", False),  # the teacher's own inputs are ±1 still
    ],
)
def test_a_hundred_times_the_examples_bear_the_verdict_out(
    teacher, student, size, background, lasts
):
    short = run(teacher, student, size, 4000, background=background)
    long = run(teacher, student, size, 400_000, 48, seed=1, background=background)
    assert bool(short.converged) == lasts
    assert (abs(short.tail_mean / long.tail_mean - 1) < convergence.TOLERANCE) == lasts


def test_a_bottleneck_of_the_ode_is_a_plateau_that_does_not_last(monkeypatch):
    assert run(1, 3, 51, 4000).converged
    curve = numeric.curve

    def with_a_late_drop(teacher, student, alpha, start):
        true = curve(teacher, student, alpha, start=start)
        return dataclasses.replace(true, error=true.error * (alpha < 10_000))

    monkeypatch.setattr(numeric, "curve", with_a_late_drop)
    results = run(1, 3, 51, 4000, ode=False)
    assert (results.status.item(), float(results.later_error)) == ("plateau may not last", 0)


def test_few_runs_cannot_keep_the_promise():
    assert run(1, 3, 41, runs=6).status.item() == "flat, but too few runs"


def test_a_curve_that_has_hardly_begun_has_not_converged():
    results = run(1, "hebb", 100_001, 16, ode=False)
    assert abs(results.change) < 0.005
    assert results.status.item() == "not converged"


def test_without_a_theory_nothing_is_promised():
    results = run(Teacher(weights=range(1, 14)), 3, 51, ode=False)
    assert (bool(results.converged), results.status.item()) == (False, "flat, lifetime unknown")
