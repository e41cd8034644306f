"""A wrong formula in any lower layer makes `verify` exit 1 and name the claim."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

AMPLITUDES = "simulation/kernel/amplitudes.py"
CORRUPTIONS = {
    # name: (file, right, wrong, the claim that notices)
    "coefficients": (
        "symbolic/fourier_weights.py",
        "(2 * n + 1) ** 2 * rest",
        "(2 * n + 1) * rest",
        "coefficient-formula",
    ),
    "level spacing": (
        "numeric/lattice/posterior.py",
        "unit = 2 / (self.root",
        "unit = 1 / (self.root",
        "eq-7",
    ),
    "step doubled": (AMPLITUDES, "upsilon * (1 / along)", "upsilon * (2 / along)", "eq-8"),
    "ratio of weights in the disagreement": (
        "numeric/lookups/generalization.py",
        "/ (m + n + 2)",
        "/ (m + n + 1)",
        "wrong-labels",
    ),
    "weights reversed in the curve": (
        "numeric/lookups/curves.py",
        "np.exp(log_weight), strict",
        "np.exp(log_weight)[::-1], strict",
        "wrong-labels",
    ),
    "measured disagreement doubled": (
        "simulation/kernel/training.py",
        "record[DISAGREEMENT] = ",
        "record[DISAGREEMENT] = 2 * ",
        "wrong-labels",
    ),
    "limiting amplitude 10% larger": (
        AMPLITUDES,
        "(1 / math.sqrt(math.pi)) * gaussian",
        "(1.1 / math.sqrt(math.pi)) * gaussian",
        "amplitude-limit",
    ),
    "sign of the step at no overlap": (
        AMPLITUDES,
        ", sqrt(along * along + spread), step)",
        ", -sqrt(along * along + spread), step)",
        "zero-overlap-step",
    ),
}


@pytest.mark.parametrize("name", CORRUPTIONS)
def test_verify_names_the_claim(program, tmp_path, name):
    file, right, wrong, claim = CORRUPTIONS[name]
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
