"""A sweep with a folder survives interruption, and never takes in what is not its own."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import numeric
from simulation import load, sweep
from simulation.sweeps import scheduling
from symbolic.inputs.errors import InputError

SMALL = {"teacher": 1, "student": [3, "hebb"], "size": 21, "examples": 300, "runs": 40, "seed": 1}
SMALL |= {"threads": 1, "ode": False}

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(scheduling, "PART_WORK", 1)


def part_files(out):
    return sorted(out.glob("parts/*.npz"))


def contents(out):
    return {file: file.read_bytes() for file in out.rglob("*") if file.suffix not in ("", ".lock")}


def script(prelude, arguments, out):
    """A process that runs `prelude`, which may set `progress`, and then the sweep."""
    call = f"simulation.sweep(**{arguments!r}, out={str(out)!r}, progress=progress)"
    code = f"import simulation\nprogress = None\n{textwrap.dedent(prelude)}\n{call}"
    return [sys.executable, "-c", code]


def test_numpy_alone_opens_a_part(tmp_path):
    results = sweep(**SMALL, out=tmp_path)
    with np.load(tmp_path / "parts/teacher-1_student-3_size-21_runs-0-39.npz") as part:
        about = json.loads(part["about"].item())
        np.testing.assert_array_equal(part["error"], results.error.sel(student=3))
        np.testing.assert_array_equal(part["examples"], results.examples)
    assert (about["format"], about["parameters"]["seed"]) == (2, 1)
    assert about["provenance"]["libraries"]["numpy"] == np.__version__


@pytest.mark.usefixtures("small_parts")
def test_only_what_is_missing_is_computed_again(tmp_path):
    unbroken = sweep(**SMALL, out=tmp_path)
    part_files(tmp_path)[1].unlink()
    kept = {file: file.stat().st_ino for file in part_files(tmp_path)}
    told = []
    resumed = sweep(**SMALL | {"threads": 2}, out=tmp_path, progress=told.append)
    xr.testing.assert_identical(resumed, unbroken)
    assert sum(told) == 2 * 40 * 300
    assert kept == {file: file.stat().st_ino for file in kept}
    assert len(part_files(tmp_path)) == len(kept) + 1


@pytest.mark.usefixtures("small_parts")
def test_overlapping_parts_count_each_run_once(tmp_path):
    unbroken = sweep(**SMALL, out=tmp_path / "one")
    sweep(**SMALL | {"threads": 2}, out=tmp_path / "two")
    shutil.copytree(tmp_path / "two", tmp_path / "one", dirs_exist_ok=True)
    assert len(part_files(tmp_path / "one")) == 2 * (5 + 2)  # parts of 8 runs, and two of 16
    xr.testing.assert_identical(sweep(**SMALL, out=tmp_path / "one"), unbroken)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_process_holds_the_folder_until_stopped_and_resumes_to_the_same_numbers(name, tmp_path):
    stop, arguments = signal.Signals[name], SMALL | {"seed": None, "start": 0.5}
    arguments["teacher"] = ["4 flip=0.1", "weights=2,1,1,1 noise=0.3"]
    prelude = f"""
        import pathlib, time

        def progress(_):  # so that the sweep cannot outrun the signal
            if len(list(pathlib.Path({str(tmp_path)!r}).glob("parts/*.npz"))) == 2:
                time.sleep(600)
    """
    command = script(prelude, arguments, tmp_path)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while len(part_files(tmp_path)) < 2 and process.poll() is None:
            time.sleep(0.005)
        try:
            with pytest.raises(InputError, match="in use by another sweep"):
                sweep(**arguments, out=tmp_path)
            assert load(tmp_path).finished.sum() == 2 * 40
        finally:
            process.send_signal(stop)
    assert (process.returncode, len(part_files(tmp_path))) == (-stop, 2)
    resumed = sweep(**arguments, out=tmp_path)
    xr.testing.assert_identical(resumed, sweep(**arguments | {"seed": resumed.seed}))


def test_a_file_half_written_by_a_killed_process_is_ignored_and_removed(tmp_path):
    unbroken = sweep(**SMALL, out=tmp_path)
    before = contents(tmp_path).keys()
    file = part_files(tmp_path)[0]
    staging = file.with_name(".twoteachers-writing-0a1b2c3d")
    staging.mkdir()
    (staging / "0").write_bytes(file.read_bytes()[:999])
    file.unlink()
    xr.testing.assert_identical(sweep(**SMALL, out=tmp_path), unbroken)
    assert contents(tmp_path).keys() == before
    assert not staging.exists()


@posix_only
def test_a_write_that_the_system_cuts_short_leaves_no_part(tmp_path):
    unbroken = sweep(**SMALL)  # also fills the compiler's cache, which the limit would hit first
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
    stopped = subprocess.run(script(prelude, SMALL, tmp_path), capture_output=True, text=True)
    assert "InputError: out must be a writable folder with free space" in stopped.stderr
    assert [file.name for file in contents(tmp_path)] == ["sweep.json"]
    xr.testing.assert_identical(sweep(**SMALL, out=tmp_path), unbroken)


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("files_that_fit", [0, 1, 4])
def test_a_full_disk_keeps_what_is_finished(files_that_fit, tmp_path, monkeypatch):
    room = iter(range(files_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        with pytest.raises(InputError, match="No space left on device"):
            sweep(**SMALL, out=tmp_path)
    assert len(contents(tmp_path)) == files_that_fit
    xr.testing.assert_identical(sweep(**SMALL, out=tmp_path), sweep(**SMALL))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("examples", 301),
        ("seed", 2),
        ("start", 0),
        ("background", "gaussian"),
        ("test_inputs", 7),
    ],
)
def test_other_parameters_are_named_and_nothing_is_touched(name, value, tmp_path):
    sweep(**SMALL, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=rf"other parameters \({name} "):
        sweep(**SMALL | {name: value}, out=tmp_path)
    assert contents(tmp_path) == before


def test_a_rule_is_known_by_its_formula_and_not_its_name(tmp_path):
    sweep(**SMALL | {"student": numeric.Rule(1, name="a/b")}, out=tmp_path)
    with pytest.raises(InputError, match="two rules of one name"):
        sweep(**SMALL | {"student": numeric.Rule(2, name="a/b")}, out=tmp_path)


def test_a_part_of_another_sweep_is_named(tmp_path):
    sweep(**SMALL, out=tmp_path / "ours")
    sweep(**SMALL | {"seed": 2}, out=tmp_path / "theirs")
    intruder = part_files(tmp_path / "theirs")[0]
    shutil.copy(intruder, tmp_path / "ours/parts")
    with pytest.raises(InputError, match=f"another sweep, .*{intruder.name}"):
        sweep(**SMALL, out=tmp_path / "ours")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    arguments = SMALL | {"student": 3, "examples": 4, "runs": 2}
    arguments["out"] = tmp_path_factory.mktemp("tiny")
    results = sweep(**arguments)
    (file,) = part_files(arguments["out"])
    return arguments, results, file, file.read_bytes()


@given(data=st.data())
def test_damage_anywhere_in_a_part_never_changes_a_number(tiny, data):
    arguments, unbroken, file, whole = tiny
    at = data.draw(st.integers(0, len(whole) - 1))
    flipped = whole[:at] + bytes([whole[at] ^ data.draw(st.integers(1, 255))]) + whole[at + 1 :]
    damaged = data.draw(st.sampled_from([flipped, whole[:at]]))
    file.write_bytes(damaged)
    try:
        outcome = sweep(**arguments)
    except InputError as refusal:
        outcome = str(refusal)
    if isinstance(outcome, str):
        assert f"a damaged part, {file}" in outcome
    else:  # the byte was one that carries nothing, such as a time stamp
        xr.testing.assert_identical(outcome, unbroken)
    assert file.read_bytes() == damaged


@pytest.mark.parametrize("manifest", ["", "[]", '{"format": 3, "parameters": {"seed": 1}}', None])
def test_parts_are_not_trusted_without_a_sound_manifest(manifest, tmp_path):
    sweep(**SMALL, out=tmp_path)
    file = tmp_path / "sweep.json"
    file.unlink() if manifest is None else file.write_text(manifest)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"sweep\.json"):
        sweep(**SMALL, out=tmp_path)
    assert contents(tmp_path) == before


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="out must be a writable folder"):
        sweep(**SMALL, out=tmp_path / "file")


def test_a_finished_sweep_opens_from_a_folder_that_cannot_be_written(tmp_path, monkeypatch):
    unbroken, opened = sweep(**SMALL, out=tmp_path), os.open

    def read_only(path, flags, *more, **options):  # root would ignore permissions
        if flags & (os.O_RDWR | os.O_WRONLY):
            raise OSError(errno.EROFS, "Read-only file system")
        return opened(path, flags, *more, **options)

    monkeypatch.setattr(os, "open", read_only)
    xr.testing.assert_identical(sweep(**SMALL, out=tmp_path), unbroken)
