"""A wrong formula in any lower layer makes `verify` exit 1 and name the claim."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

CORRUPTIONS = {
    "symbolic/fourier_weights.py": ("(2 * n + 1) ** 2 * rest", "(2 * n + 1) * rest", "eq-33"),
    "numeric/lattice/posterior.py": ("unit = 2 / (self.root", "unit = 1 / (self.root", "eq-7"),
    "simulation/kernel/amplitudes.py": ("upsilon * (1 / along)", "upsilon * (2 / along)", "eq-8"),
}


@pytest.mark.parametrize("file", CORRUPTIONS)
def test_verify_names_the_claim(program, tmp_path, file):
    right, wrong, claim = CORRUPTIONS[file]
    layer = Path(file).parts[0]
    shutil.copytree(
        ROOT / layer, tmp_path / layer
    )  # with its compiled cache, which must not hide it
    source = (ROOT / file).read_text("utf-8")
    assert source.count(right) == 1
    (tmp_path / file).write_text(source.replace(right, wrong), "utf-8")
    done = subprocess.run(
        [program, "verify", claim, "eq-42"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert f"FAILED {claim}: It fails" in done.stdout
    assert "1 of 2" in done.stdout
