"""The cache of compiled code, tried on a copy of the package in fresh processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import simulation

SCRIPT = """
import simulation
from simulation.kernel.amplitudes import _built_in, _diluted
print(simulation.upsilon(1, 0.5, 1), _built_in(_diluted).cache_hits)
"""


@pytest.fixture
def package(tmp_path):
    source = Path(simulation.__file__).parent
    return shutil.copytree(source, tmp_path / "simulation", ignore=shutil.ignore_patterns("__py*"))


def upsilon_and_cache_hits(package):
    # A home beneath a plain file cannot be written even by root, who ignores permissions.
    nowhere = str(package / "py.typed" / "home")
    environment = os.environ | {"HOME": nowhere, "XDG_CACHE_HOME": nowhere, "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).split()


def test_the_cache_is_used_until_another_file_changes(package):
    assert upsilon_and_cache_hits(package) == ["0.5", "0"]
    assert upsilon_and_cache_hits(package) == ["0.5", "1"]
    ledger = package / "kernel" / "learning_step.py"
    ledger.write_bytes(ledger.read_bytes().replace(b"-crosswise, crosswise", b"0, 0"))
    assert upsilon_and_cache_hits(package) == ["1.0", "0"]


def test_a_read_only_install_with_a_read_only_home_works(package):
    (package / "kernel" / "__pycache__").touch()
    (package / "__pycache__").touch()
    assert upsilon_and_cache_hits(package) == ["0.5", "0"]
    assert not list(package.rglob("*.nbi"))  # or a folder was writable after all


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_cache_file_is_replaced(package, suffix):
    upsilon_and_cache_hits(package)
    files = list(package.rglob(f"*.{suffix}"))
    assert len(files) >= 2  # a callback's and a function's
    for file in files:
        os.truncate(file, file.stat().st_size // 2)
    assert upsilon_and_cache_hits(package) == ["0.5", "0"]
    assert upsilon_and_cache_hits(package) == ["0.5", "1"]


def test_a_disabled_jit_stays_disabled_only_for_the_callers_own_code(package):
    script = """
import numba, simulation
print(simulation.learn(1, 3, 5, 9, range(1), 0).error.item())
print(simulation.learn_adaptive(1, 5, 9, range(1), 0).error.item())
print(type(numba.njit(lambda: 0)).__name__)
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, cwd=package.parent, env=environment, text=True)
    runs = (
        simulation.learn(1, 3, 5, 9, range(1), 0),
        simulation.learn_adaptive(1, 5, 9, range(1), 0),
    )
    assert printed.split() == [*(str(run.error.item()) for run in runs), "function"]
