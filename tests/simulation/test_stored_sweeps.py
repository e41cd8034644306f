"""Opening, extending and finishing a stored sweep, also one that an earlier release began."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import sympy
import xarray as xr

import numeric
from simulation import load, sweep, time_to_reach
from simulation.sweeps import scheduling
from simulation.sweeps.combinations import Experiment
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher

DATA = Path(__file__).parents[1] / "data"
BUMP = numeric.Rule(sympy.exp(-(numeric.PHI**2)), name="bump")
SMALL = {"teacher": [1], "student": [3], "size": [11], "examples": 50, "runs": 10, "seed": 1}
SMALL |= {"threads": 1, "ode": False}
UNFINISHED = {"teacher": 3, "student": ["adaptive", BUMP, "perceptron", 3], "size": 11}
UNFINISHED |= {"examples": 12, "runs": 10, "ode": False}
"""Release 0.1.0 began this with the seed 7, and was stopped after the first two students."""
FORMAT_2 = {"teacher": [Teacher(2, flip=0.1), Teacher(weights=[2, 1, 1], noise="1/3")], "size": 11}
FORMAT_2 |= {"student": ["matched", BUMP, "adaptive"], "examples": 12, "runs": 2, "seed": 2**100}
"""This made the folder sweep-format-2."""


@pytest.fixture
def computed(monkeypatch):
    """The (teacher, student, size, run) of every run that is carried out."""
    runs_done, measure = [], Experiment.measure

    def recording(each, runs, *options):
        runs_done.extend((each.teacher.label, each.student.label, each.size, run) for run in runs)
        return measure(each, runs, *options)

    monkeypatch.setattr(Experiment, "measure", recording)
    return runs_done


def copy_of(name, tmp_path):
    return shutil.copytree(DATA / name, tmp_path / name)


def contents(out):
    return {file: file.read_bytes() for file in out.rglob("*.*") if file.suffix != ".lock"}


def assert_holds_every_array(results, out):
    files = list(out.glob("parts/*.npz"))
    assert files
    for file in files:
        with np.load(file) as part:
            teacher, student, size = map(
                json.loads(part["about"].item())["parameters"].get, ("teacher", "student", "size")
            )
            student = student.split(":")[0] if isinstance(student, str) else student
            runs = results.sel(teacher=teacher, student=student, size=size, run=part["run"])
            assert runs.finished.all()
            for name in set(part) - {"about"}:
                np.testing.assert_array_equal(runs[name], part[name])


def test_load_gives_what_sweep_gave(tmp_path):
    arguments = SMALL | {"student": ["hebb", 11, 3, "perceptron"], "size": [21, 11], "ode": True}
    results = sweep(**arguments, start="1/3", background="gaussian", out=tmp_path)
    xr.testing.assert_identical(load(tmp_path), results)


def test_load_names_a_rule_and_never_evaluates_its_formula(tmp_path, monkeypatch):
    results = sweep(**SMALL | {"student": [numeric.Rule(1, name="a: F = b"), BUMP]}, out=tmp_path)
    monkeypatch.setattr(numeric, "curve", None)
    loaded = load(tmp_path)
    assert loaded.ode_error.isnull().all()
    xr.testing.assert_identical(loaded.drop_vars(["ode_error", "ode_disagreement"]), results)


def test_load_marks_what_is_missing_and_leaves_it_out(tmp_path, monkeypatch):
    monkeypatch.setattr(scheduling, "PART_WORK", 1)
    whole = sweep(**SMALL | {"student": [1, 3], "runs": 20}, out=tmp_path)
    for pattern in ("*student-1_*runs-8-15.npz", "*student-3_*"):
        for file in tmp_path.glob(f"parts/{pattern}"):
            file.unlink()
    before, loaded, kept = contents(tmp_path), load(tmp_path), [*range(8), *range(16, 20)]
    assert contents(tmp_path) == before
    assert np.flatnonzero(loaded.finished).tolist() == kept
    xr.testing.assert_equal(loaded.error, whole.error.where(loaded.finished))
    np.testing.assert_allclose(loaded.error_mean, loaded.error.mean("run"))
    assert not loaded.converged.sel(student=3)
    arrival = time_to_reach(loaded, "1e-9")
    assert arrival.never.values.ravel().tolist() == [len(kept), 0]
    assert arrival.time_median.sel(student=3).isnull()


def test_load_opens_a_sweep_that_has_finished_nothing_and_refuses_a_folder_without_one(tmp_path):
    with pytest.raises(InputError, match=r"no .*sweep\.json"):
        load(tmp_path)
    sweep(**SMALL, out=tmp_path)
    shutil.rmtree(tmp_path / "parts")
    assert not load(tmp_path).finished.any()


@pytest.mark.parametrize(
    ("more", "new"),
    [
        ({"runs": 12}, [(1, 3, 11, 10), (1, 3, 11, 11)]),
        ({"runs": 4}, []),
        ({"student": ["hebb", 3]}, [(1, "hebb", 11, run) for run in range(10)]),
        ({"teacher": [1, Teacher(2, flip=0.1)]}, [("2 flip=0.1", 3, 11, run) for run in range(10)]),
        ({"size": [13], "runs": 1}, [(1, 3, 13, 0)]),
    ],
    ids=["more runs", "fewer runs", "students", "teachers", "another size"],
)
def test_an_extension_computes_only_what_is_new(more, new, tmp_path, computed):
    first, expected = sweep(**SMALL, out=tmp_path), sweep(**SMALL | more)
    computed.clear()
    xr.testing.assert_identical(sweep(**SMALL | more | {"seed": None}, out=tmp_path), expected)
    xr.testing.assert_identical(sweep(**SMALL, out=tmp_path), first)
    assert computed == new
    assert load(tmp_path, ode=False).finished.sum() == 10 + len(new)


def test_an_extension_that_could_not_be_loaded_is_refused(tmp_path):
    sweep(**SMALL | {"size": range(11, 41)}, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="cannot extend: runs must be at most"):
        sweep(**SMALL | {"runs": 100_000}, out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", sorted(path.name for path in DATA.glob("sweep-format-*")))
def test_what_a_release_stored_opens_whole(name):
    assert_holds_every_array(load(DATA / name, ode=False), DATA / name)


def test_a_seed_gives_the_stored_runs_until_the_algorithm_is_said_to_have_changed():
    """If this fails, raise `file_format.algorithm` for the student, and store a new sweep here."""
    stored, fresh = load(DATA / "sweep-format-2", ode=False), sweep(**FORMAT_2, ode=False)
    for name in ("error", "disagreement", "inferred_flip"):
        xr.testing.assert_allclose(stored[name].squeeze("size"), fresh[name], rtol=1e-9)


def test_a_finished_sweep_of_format_1_is_read_and_left_alone(tmp_path, computed):
    out = copy_of("sweep-format-1", tmp_path)
    before = contents(out)
    assert_holds_every_array(sweep([1], [3, "adaptive"], [11], 20, 2, out=out), out)
    assert (computed, contents(out)) == ([], before)


def test_a_sweep_that_0_1_0_began_is_finished_with_its_own_runs(tmp_path, computed):
    out = copy_of("sweep-format-1-unfinished", tmp_path)
    (last_of_the_rule,) = out.glob("parts/*rule*8-9.npz")
    last_of_the_rule.unlink()
    results = sweep(**UNFINISHED, out=out)
    assert (len(computed), "adaptive" in {run[1] for run in computed}) == (2 + 10 + 10, False)
    old = load(DATA / out.name, ode=False).squeeze()
    for student in ("bump", "adaptive"):  # two of the rule's runs are new, and the same
        for name in ("error", "log_q", "disagreement"):
            np.testing.assert_allclose(*(x[name].sel(student=student) for x in (results, old)))


@pytest.mark.parametrize("more", [{"runs": 11}, {"size": [11, 13]}])
def test_runs_of_a_changed_student_are_set_aside_and_not_mixed(more, tmp_path):
    out = copy_of("sweep-format-1-unfinished", tmp_path)
    arguments = UNFINISHED | {"student": "adaptive"} | more
    old = load(out, ode=False).error.sel(student="adaptive")
    with pytest.warns(UserWarning, match="adaptive has changed.*before-algorithm-2"):
        results = sweep(**arguments, out=out)
    xr.testing.assert_identical(results, sweep(**arguments, seed=7))
    kept = load(out / "before-algorithm-2", ode=False)
    xr.testing.assert_identical(kept.error.sel(student="adaptive"), old)
    assert load(out, ode=False).finished.sel(student="bump").sum() == 10

    shutil.copy(next(out.glob("before-*/parts/*8-9.npz")), out / "parts" / "copied-back.npz")
    with pytest.raises(InputError, match="another version than its neighbours"):
        load(out)


@pytest.mark.parametrize(
    "changes",
    [
        {"seed": None},
        {"seed": 2**128 - 1},
        {"student": [7, "hebb", "inf", "adaptive", "matched", numeric.Rule(1, name="Υ")]},
        {"teacher": [1, "inf", Teacher(4, flip=0.1), Teacher(weights=[2, 1, 1], noise="1/3")]},
        {"teacher": 1, "student": "hebb", "size": 10**9, "start": 0, "background": "gaussian"},
    ],
    ids=["drawn seed", "long seed", "students", "teachers", "start"],
)
def test_every_result_makes_the_round_trip_through_netcdf(changes, tmp_path):
    results = sweep(**SMALL | changes)
    for each in (results, results.isel(student=0, missing_dims="ignore")):
        each.to_netcdf(tmp_path / "results.nc", engine="scipy")
        mixed = [axis for axis in ("teacher", "student") if results[axis].dtype == object]
        as_text = each.assign_coords({axis: each[axis].astype(str) for axis in mixed})
        xr.testing.assert_identical(xr.load_dataset(tmp_path / "results.nc"), as_text)


def test_a_saved_result_keeps_its_seed_and_its_numbers_as_labels(tmp_path):
    results = sweep(**SMALL | {"student": [7, "hebb"], "seed": 2**128 - 1})
    results.to_netcdf(tmp_path / "results.nc", engine="scipy")
    saved = xr.load_dataset(tmp_path / "results.nc")
    assert int(saved.seed) == 2**128 - 1
    np.testing.assert_array_equal(saved.error.sel(student="7"), results.error.sel(student=7))


def test_counts_beyond_32_bits_make_the_round_trip(tmp_path, monkeypatch):
    def made_up(experiment, runs, *_):
        shape = len(runs), len(experiment.conditions.checkpoints)
        return {"error": np.full(shape, 0.1)}

    monkeypatch.setattr(Experiment, "measure", made_up)
    results = sweep(**SMALL | {"examples": 10**15 - 1})
    results.to_netcdf(tmp_path / "results.nc", engine="scipy")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "results.nc"), results)
