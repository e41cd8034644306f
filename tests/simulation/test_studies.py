"""What `simulate` and `sweep` return, and what they refuse."""

import io
import itertools
import os
from unittest.mock import Mock

import numpy as np
import pytest
import sympy
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import numeric
import simulation
from simulation import simulate, sweep, time_to_reach
from simulation.sweeps import scheduling
from simulation.sweeps.combinations import Conditions, read_conditions, read_grid
from simulation.sweeps.results import Results
from simulation.threads import read_threads
from symbolic.inputs.errors import AccuracyError, InputError
from symbolic.teachers import Teacher

SMALL = {"teacher": 1, "student": 3, "size": 21, "examples": 300, "runs": 5, "seed": 1}


@given(st.integers(1, 10**12))
def test_checkpoints_increase_from_one_to_the_last_example(examples):
    checkpoints = Conditions(examples, 0, 0).checkpoints
    assert (checkpoints[0], checkpoints[-1]) == (1, examples)
    assert np.all(np.diff(checkpoints) > 0)
    assert np.all(checkpoints[1:] <= 1.05 * checkpoints[:-1] + 2)


def test_the_runs_are_those_of_learn_and_the_statistics_are_theirs():
    results = simulate(**SMALL)
    runs = simulation.learn(1, 3, 21, results.examples.values, range(5), 1, test_inputs=10)
    assert results.error.dims == ("run", "examples")
    for name in ("error", "log10_error", "log_q", "participation", "disagreement"):
        np.testing.assert_array_equal(results[name], getattr(runs, name))
    for name in ("error", "disagreement"):
        np.testing.assert_allclose(results[f"{name}_mean"], results[name].mean("run"))
        spread = results[name].std("run", ddof=1)
        varied = spread > 1e-12
        np.testing.assert_allclose(results[f"{name}_se"][varied], spread[varied] / 5**0.5)
    np.testing.assert_allclose(results.error_median, results.error.median("run"))
    np.testing.assert_allclose(results.alpha, results.examples / 21)
    assert results.tail_mean == pytest.approx(results.error.sel(examples=slice(151, None)).mean())
    ode = numeric.curve(1, 3, results.alpha.values)
    np.testing.assert_allclose(results.ode_error, ode.error, rtol=1e-6)


def test_a_drawn_seed_is_recorded_and_repeats_the_numbers():
    first, second = (simulate(**SMALL | {"seed": None}, ode=False) for _ in range(2))
    assert first.seed != second.seed
    assert len(str(first.seed)) <= 10  # a spreadsheet keeps it
    xr.testing.assert_identical(first, simulate(**SMALL | {"seed": first.seed}, ode=False))


def test_a_member_of_a_sweep_equals_the_lone_simulation():
    axes = {"teacher": [3, 1], "student": [5, "hebb"], "size": [21, 33]}
    results = sweep(**SMALL | axes, threads=2, ode=False)
    for values in itertools.product(*axes.values()):
        member = dict(zip(axes, values, strict=True))
        alone = simulate(**SMALL | member, threads=1, ode=False)
        xr.testing.assert_identical(results.sel(member), alone)


def test_only_lists_become_dimensions():
    results = sweep(**SMALL | {"student": np.array([3, 3]), "size": range(21, 23)}, ode=False)
    assert dict(results.tail_mean.sizes) == {"student": 1, "size": 2}


def test_cutting_into_parts_changes_no_number(monkeypatch):
    whole = simulate(**SMALL | {"runs": 70}, ode=False)
    monkeypatch.setattr(scheduling, "PART_WORK", 1)
    learn = Mock(wraps=simulation.learn)
    monkeypatch.setattr(simulation, "learn", learn)
    xr.testing.assert_identical(simulate(**SMALL | {"runs": 70}, threads=1, ode=False), whole)
    assert learn.call_count == 9


def test_progress_adds_up_to_the_examples():
    told = []
    sweep(**SMALL | {"student": [1, 3]}, progress=told.append, ode=False)
    assert sum(told) == 2 * 5 * 300


@pytest.mark.parametrize(("examples", "runs", "size"), [(1, 1, 1), (2, 2, 2), (7, 1, 5)])
def test_the_smallest_experiments_work(examples, runs, size):
    results = simulate(1, 1, size, examples, runs, seed=0)
    assert results.examples[-1] == examples
    assert np.isfinite(results.error).all()


def test_a_rule_is_a_student_under_its_name():
    constant = numeric.Rule(sympy.Integer(1), name="constant")
    results = sweep(**SMALL | {"student": [constant, "hebb"]})
    assert list(results.student.values) == ["constant", "hebb"]
    np.testing.assert_allclose(*results.ode_error.values, rtol=1e-5, equal_nan=False)
    assert results.error_mean.sel(student="constant")[-1] < 0.1


def test_the_adaptive_student_adds_recovered():
    results = sweep(3, ["adaptive", 3], 51, 400, 8, seed=0)
    adaptive, matched = results.sel(student="adaptive"), results.sel(student=3)
    assert (adaptive.recovered_mean[0], adaptive.recovered_mean[-1]) == (0, 1)
    assert adaptive.converged
    assert adaptive.ode_error.isnull().all()
    assert matched.recovered.isnull().all()


def test_start_and_background_reach_the_runs_and_the_ode():
    options = {"start": 0.9, "background": "gaussian"}
    results = simulate(3, "matched", 10**9, 300, 5, seed=1, **options)
    runs = simulation.learn(3, "matched", 10**9, results.examples.values, range(5), 1, **options)
    np.testing.assert_array_equal(results.error, runs.error)
    for name in ("error_mean", "ode_error"):
        np.testing.assert_allclose(results[name], np.arccos(0.9) / np.pi, rtol=1e-4)


def test_parts_are_cut_by_the_weights_that_are_held():
    def parts(size, background):
        grid = read_grid([3], [3], [size], 64, read_conditions(10**4, 0, 0, None, background))
        return len(scheduling.missing_parts(Results(grid), threads=1))

    assert (parts(10**9, "gaussian"), parts(10**6, "binary")) == (1, 8)


def test_a_noisy_teacher_goes_by_its_label():
    noisy = Teacher(4, flip=0.1, noise=0.3)
    results = sweep(**SMALL | {"teacher": [4, noisy, "4 flip=0.10 noise=0.3"]}, ode=False)
    assert (results.flip.values.tolist(), results.noise.values.tolist()) == ([0, 0.1], [0, 0.3])
    runs = simulation.learn(noisy, 3, 21, results.examples.values, range(5), 1)
    np.testing.assert_array_equal(results.error.sel(teacher=noisy.label), runs.error)


@pytest.mark.parametrize(("name", "value"), [("start", 0), ("background", "gaussian")])
def test_the_adaptive_student_refuses_what_it_would_ignore(name, value):
    with pytest.raises(InputError, match=f"{name} does not apply"):
        sweep(**SMALL | {"student": [3, "adaptive"], name: value})


def test_a_failing_ode_does_not_lose_the_runs(monkeypatch):
    def fail(*_, **__):
        raise AccuracyError("too stiff")

    monkeypatch.setattr(numeric, "curve", fail)
    with pytest.warns(UserWarning, match="too stiff"):
        results = simulate(**SMALL)
    assert results.ode_error.isnull().all()
    assert np.isfinite(results.error).all()


def test_an_error_below_float64_keeps_its_logarithm():
    results = simulate(1, 1, 11, 30_000, 4, seed=0)
    assert results.error_mean[-1] == 0
    assert -1e4 < results.log10_error_median[-1] < -400
    assert results.converged
    assert time_to_reach(results, "1e-400").never == 0


def test_runs_that_never_arrive_are_counted_and_not_dropped():
    log10_error = [[-1, -3, -1], [-1, -2, -4], [-1, -1, -2]]
    results = xr.Dataset(
        {"log10_error": (("run", "examples"), log10_error)}, {"alpha": ("examples", [1.0, 2, 4])}
    )
    reached = time_to_reach(results, "1e-3")
    assert list(reached.time.values) == [2, 4, np.inf]
    assert (reached.time_median, reached.never) == (4, 1)
    assert time_to_reach(results, "1e-4").time_median == np.inf


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("teacher", 2.5),
        ("teacher", 23),
        ("teacher", []),
        ("student", "hebbian"),
        ("student", [numeric.Rule(1, name="same"), numeric.Rule(2, name="same")]),
        ("size", 0),
        ("size", range(21, 10**12)),
        ("examples", "nan"),
        ("examples", "1e30"),
        ("runs", 0),
        ("runs", 10**7),
        ("seed", -1),
        ("threads", 0),
        ("test_inputs", -1),
        ("start", 1.5),
        ("background", "normal"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(name, value, tmp_path):
    with pytest.raises(InputError, match=name):
        sweep(**SMALL | {name: value}, out=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_cpu_quota_is_the_default_number_of_threads(monkeypatch):
    """joblib reads the container's quota from these files."""
    quota, exists, opened = "/sys/fs/cgroup/cpu.max", os.path.exists, open
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or exists(path))
    monkeypatch.setattr(
        "builtins.open",
        lambda path, *more, **options: (
            io.StringIO("300000 100000") if path == quota else opened(path, *more, **options)
        ),
    )
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    assert read_threads(None) == 3
