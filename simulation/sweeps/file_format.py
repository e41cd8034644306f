"""The manifest and the parts of a stored sweep, as bytes. `docs/studies.md` has their layout.

Each part repeats its own parameters and the zip format checksums its arrays, so a foreign or
damaged part is recognised by itself. What is written is format 2; format 1 is read as well.
"""

import hashlib
import io
import json
import re
import zipfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from numeric.students import Adaptive, Student, read_student
from simulation.kernel.memory import MAX_STUDENT
from simulation.networks import MAX_GAUSSIAN_SIZE
from simulation.sweeps.combinations import (
    AXES,
    MAX_VALUES,
    Conditions,
    Experiment,
    Grid,
    Measurements,
    StoredRule,
    quantities,
    read_conditions,
)
from simulation.sweeps.results import Part
from symbolic.inputs.arguments import whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_INPUTS
from symbolic.outputs.provenance import provenance
from symbolic.teachers import read_teacher

FORMAT = 2

_LABELS = ("about", "run", "examples")


class StoredPart(NamedTuple):
    part: Part
    measured: Measurements
    algorithm: int


def algorithm(student: Student) -> int:
    """Which edition of the simulator makes this student's runs. Runs of two editions never mix.

    Raise it with any change that gives a seed other numbers, beyond rounding.
    """
    return 2 if student == Adaptive() else 1


def manifest_bytes(grid: Grid) -> bytes:
    parameters = {
        "teacher": [teacher.label for teacher in grid.teachers],
        "student": [student.description for student in grid.students],
        "size": grid.sizes,
        "runs": grid.runs,
    }
    return json.dumps(_about(parameters, grid.conditions), indent=2).encode()


def read_manifest(file: Path) -> Grid:
    content = file.read_bytes()
    try:
        parameters = _parameters(json.loads(content))
        teachers, students, sizes = (parameters[axis] for axis in AXES)
        grid = Grid(
            tuple(read_teacher(teacher, MAX_INPUTS) for teacher in teachers),
            tuple(map(_student, students)),
            tuple(whole("size", size, 1, MAX_GAUSSIAN_SIZE) for size in sizes),
            whole("runs", parameters["runs"], 1, MAX_VALUES),
            _conditions(parameters),
        )
    except ValueError, LookupError, TypeError, ZeroDivisionError:
        raise InputError(
            f"out has a manifest that is damaged or of a format after {FORMAT}, {file}; "
            "choose another folder, or a later version of twoteachers"
        ) from None
    return grid


def part_name(part: Part) -> str:
    """For people only: a part is known by its contents."""
    words = (
        f"{axis}-{_word(each)}" for axis, each in zip(AXES, part.experiment.place, strict=True)
    )
    return f"{'_'.join(words)}_runs-{part.runs[0]}-{part.runs[-1]}.npz"


def part_bytes(part: Part, measured: Measurements) -> bytes:
    experiment, conditions = part.experiment, part.experiment.conditions
    about = _about(dict(zip(AXES, experiment.place, strict=True)), conditions)
    about["algorithm"] = algorithm(experiment.student)
    labels = (json.dumps(about), np.array(part.runs), conditions.checkpoints)
    arrays: dict[str, Any] = dict(zip(_LABELS, labels, strict=True)) | measured
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def read_part(file: Path, grid: Grid, experiments: dict[Any, Experiment]) -> StoredPart:
    """A part of `grid`, whose `experiments` are given by their place."""
    try:
        with zipfile.ZipFile(file) as archive:
            # ZipFile.read verifies the checksum, which numpy's partial reads can skip.
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        text, run, examples = map(arrays.pop, _LABELS)
        about = json.loads(text.item())
        parameters, edition = _parameters(about), int(about.get("algorithm", 1))
        experiment = experiments.get(tuple(parameters[axis] for axis in AXES))
        conditions, runs = _conditions(parameters), range(int(run[0]), int(run[-1]) + 1)
    except Exception:  # zipfile alone raises half a dozen kinds, depending on the byte that is hit
        raise bad_part("a damaged part", file) from None
    if experiment is None or conditions != grid.conditions or runs.stop > grid.runs:
        raise bad_part("a part of another sweep", file)
    if about["format"] == 1 and experiment.student == Adaptive():
        arrays["inferred_flip"] = np.full((len(runs), len(examples)), np.nan)
    shapes = {name: values.shape for name, values in arrays.items()}
    if (
        shapes != dict.fromkeys(quantities(experiment.student), (len(runs), len(examples)))
        or not np.array_equal(examples, grid.conditions.checkpoints)
        or not 0 <= runs.start < runs.stop
    ):
        raise bad_part("a damaged part", file)
    return StoredPart(Part(experiment, runs), arrays, edition)


def bad_part(what: str, file: Path) -> InputError:
    return InputError(f"out holds {what}, {file}; move it away and run the same sweep again")


def _about(parameters: dict[str, Any], conditions: Conditions) -> dict[str, Any]:
    shared = conditions.described
    return {"format": FORMAT, "parameters": parameters | shared, "provenance": _versions()}


@cache
def _versions() -> dict[str, Any]:
    everything = provenance({})
    return {name: everything[name] for name in ("version", "python", "libraries")}


def _parameters(about: dict[str, Any]) -> dict[str, Any]:
    """The parameters of a manifest or a part, as format 2 has them."""
    parameters: dict[str, Any] = about["parameters"]
    if about["format"] == 1:  # its lists are in alphabetical order: 1, 11, 3
        lists = {axis: parameters[axis] for axis in AXES if isinstance(parameters[axis], list)}
        ordered = {axis: sorted(lists[axis], key=_numbers_first) for axis in lists}
        return parameters | ordered | {"start": None, "background": "binary"}
    if about["format"] != FORMAT:
        raise ValueError(about["format"])
    return parameters


def _numbers_first(label: int | str) -> tuple[bool, int | str]:
    return isinstance(label, str), label


def _conditions(parameters: dict[str, Any]) -> Conditions:
    # As text, so that a null is refused and not replaced by a default.
    examples, tests, seed = (str(parameters[name]) for name in ("examples", "test_inputs", "seed"))
    return read_conditions(examples, tests, seed, parameters["start"], parameters["background"])


def _student(description: int | str) -> Student:
    if StoredRule.SEPARATOR not in str(description):
        return read_student(description, MAX_STUDENT, Adaptive())
    rule = StoredRule(str(description))
    if rule.label in ("perceptron", "adatron"):
        built_in = read_student(rule.label, MAX_STUDENT)
        return built_in if built_in.description == description else rule
    return rule


def _word(label: int | str) -> str:
    """A label as part of a file name. One that is long, or unfit for that, goes by its hash."""
    word = str(label).replace(" ", "+")
    fit = re.fullmatch(r"[a-z0-9=.,+]{1,60}", word)
    return word if fit else hashlib.sha256(str(label).encode()).hexdigest()[:16]
